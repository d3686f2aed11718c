import pytest

from hpner.corpus.files import read_file
from hpner.corpus.reading.options import ReadOptions
from hpner.corpus.reading.tags import REPAIRED
from tests.corpus.exports import (
    MENTIONS,
    TOKENS,
    lines,
)


@pytest.mark.parametrize(
    "text",
    [
        "a B-X 0.9\nb I-X 0.6\nc O\nd O\ne O 1\nf O 1\n",
        "a\tO\tB-X\t9e-1\nb\tO\tI-X\t.6\n",
        "word;gold;predicted;confidence\na;O;B-X;0,9\nb;B-Y;I-X;60%\nc;O;O;\n",
    ],
)
def test_a_predictions_score_is_the_mean_of_its_confidences(write, text):
    [mention] = read_file(write(text), role="predictions")[0].mentions
    assert (mention.first, mention.last, mention.type, mention.score) == (0, 1, "X", 0.75)


@pytest.mark.parametrize(("opening", "repairs"), [("B", [(REPAIRED, 1, 5)]), ("I", [])])
def test_a_stray_i_is_counted_as_repaired_unless_the_scheme_opens_so(write, opening, repairs):
    notes = []
    read_file(write(f"a {opening}-X\nb O\n" * 2 + "c I-X\n"), ReadOptions(hear=notes.append))
    assert [(note.what, note.count, note.line) for note in notes] == repairs


def test_names_without_prefixes_are_types(read):
    content = lines({"tokens": TOKENS, "ner_tags": [1, 1, 0, 2, 0]})
    assert read(content, labels="O,PER,LOC")[0] == MENTIONS
