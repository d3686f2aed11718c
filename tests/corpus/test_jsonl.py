import json

import pytest

from hpner.corpus.files import read_file
from hpner.system.errors import InputError
from hpner.text.records import as_line, as_record
from hpner.text.sentences import Mention, Sentence

SENTENCE = Sentence(("🙂", "Kestrel", "Rail"), (Mention(1, 2, "ORG", 0.5),), document=3)
SPAN = {"token_start": 0, "token_end": 1, "label": "ORG"}


def test_a_record_has_prodigys_shape():
    record = as_record(SENTENCE)
    assert record["text"] == "🙂 Kestrel Rail"
    assert record["tokens"][1] == {"text": "Kestrel", "start": 2, "end": 9, "id": 1}
    expected = {"start": 2, "end": 14, "token_start": 1, "token_end": 2, "label": "ORG"}
    assert record["spans"] == [expected | {"score": 0.5}]


def test_a_record_is_one_line_whatever_its_tokens_hold():
    assert len(as_line(Sentence(("a\u2028b", "c\x85d"))).splitlines()) == 1


@pytest.mark.parametrize("parse_int", [int, float])
def test_writing_then_reading_gives_the_sentence_back(write, parse_int):
    line = json.dumps(json.loads(as_line(SENTENCE), parse_int=parse_int))
    [read] = read_file(write(line, "no-suffix"))
    assert (read.tokens, read.mentions, read.document) == (SENTENCE.tokens, SENTENCE.mentions, 3)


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
