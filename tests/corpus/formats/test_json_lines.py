import json

import pytest

from hpner.corpus.files import read_file
from hpner.system.errors import InputError

SPAN = {"token_start": 0, "token_end": 1, "label": "ORG"}


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"spans": [SPAN, SPAN | {"label": "LOC"}]}, "overlapping spans"),
        ({"spans": [SPAN | {"token_end": 2}]}, "not within the tokens"),
        ({"spans": [SPAN | {"score": "high"}]}, "must be a number"),
        ({"spans": None}, 'no list of "spans"'),
        ({"answer": "accept", "_view_id": "ner"}, "yes or no to one span"),
        ({"ner_tags": ["B-X", "ORG"], "spans": None}, "'ORG' is not a tag"),
        ({"ner_tags": [], "spans": None}, "differ in length: 2 and 0"),
        ({"spans": [SPAN | {"label": "\ud83d"}]}, "half of a UTF-16 pair"),
        ({"tokens": ["a", "\ud83d"]}, "half of a UTF-16 pair"),
    ],
)
def test_a_bad_record_is_refused_by_line_and_cause(write, changes, cause):
    good = {"tokens": ["a", "b"], "spans": [SPAN]}
    with pytest.raises(InputError, match=rf"a\.jsonl:2: .*{cause}"):
        read_file(write(f"{json.dumps(good)}\n{json.dumps(good | changes)}\n", "a.jsonl"))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("[\n{good},\n\n{bad}\n]", ":4: the record has no list"),
        ("[\n{good}\n{good}\n]", ":2: invalid JSON: the list of records needs a comma"),
        ("[\n{good},\n{good},\n", ":4: invalid JSON: the list of records needs a comma"),
        ("{good}\n{good} {good}\n", ":2: invalid JSON at column 31; write one record a line"),
    ],
)
def test_a_fault_among_records_is_named_by_its_line(write, text, message):
    content = text.format(good='{"tokens": ["a"], "spans": []}', bad='{"tokens": ["a"]}')
    with pytest.raises(InputError, match=message):
        read_file(write(content, "a.json"))


@pytest.mark.parametrize("names", [("report-7", "memo"), ("0", "1"), (0, 1)])
@pytest.mark.parametrize(
    "record",
    [
        lambda name: {"text": "Oslo won", "spans": [], "meta": {"document": name}},
        lambda name: {"tokens": ["Oslo"], "ner_tags": ["B-LOC"], "meta": {"document": name}},
        lambda name: {"tokens": ["Oslo"], "ner_tags": ["B-LOC"], "document_id": name},
    ],
    ids=["text", "tokens", "document_id"],
)
def test_records_with_the_same_name_or_number_are_one_document(write, record, names):
    first, second = names
    lines = (json.dumps(record(name)) for name in (first, first, second, first))
    sentences = read_file(write("\n".join(lines), "a.jsonl"))
    assert [sentence.document for sentence in sentences] == [0, 0, 1, 0]
