import pytest

from hpner.system.errors import InputError
from tests.corpus.exports import MENTIONS, TEXT, TRIPLES, annotation, lines, task, values


@pytest.mark.parametrize("shift", [0, 2], ids=["code points", "UTF-16"])
def test_offsets_after_an_emoji_are_read_in_the_unit_that_fits(read, shift):
    text, triples = f"🎉🎉 {TEXT}", [[a + 3 + shift, b + 3 + shift, t] for a, b, t in TRIPLES]
    quoted = [v | {"start": a, "end": b} for v, (a, b, _) in zip(values(), triples, strict=True)]
    for record in ({"text": text, "label": triples}, task(annotation(quoted), data={"text": text})):
        mentions, said = read(lines(record))
        assert mentions == MENTIONS and ("UTF-16" in said) == bool(shift)


def test_offsets_that_fit_either_way_follow_the_file_or_are_asked_about(read):
    either = {"text": "🎉🎉 A B C", "label": [[5, 6, "X"]]}
    with pytest.raises(InputError, match=r":1: .*--offsets"):
        read(lines(either))
    assert read(lines(either), offsets="code-points")[0] == [("B", "X")]
    assert read(lines(either), offsets="utf-16")[0] == [("A", "X")]
    assert read(lines(either, {"text": "🎉 Oslo", "label": [[3, 7, "X"]]}))[0][0] == ("A", "X")


def test_a_browser_may_have_counted_crlf_as_one(read):
    content = task(annotation(values([[2, 6, "LOC"]], "a\nOslo b")), data={"text": "a\r\nOslo b"})
    assert read(lines(content))[0] == [("Oslo", "LOC")]


def test_prodigys_offsets_count_code_points_unless_the_user_says_otherwise(read):
    record = {"text": "🎉🎉 A B C", "spans": [{"start": 5, "end": 6, "label": "X"}]}
    assert read(lines(record)) == ([("B", "X")], "")
    assert read(lines(record), offsets="utf-16")[0] == [("A", "X")]
