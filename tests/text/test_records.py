import json

import pytest

from hpner.corpus.files import read_file
from hpner.text.records import as_line, as_record
from hpner.text.sentences import Mention, Sentence

SENTENCE = Sentence(("🙂", "Kestrel", "Rail"), (Mention(1, 2, "ORG", 0.5),), document=3)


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
