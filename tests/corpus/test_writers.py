import json
from pathlib import Path

import pytest

from hpner.corpus.writers import as_columns
from hpner.system.errors import InputError
from hpner.text.records import as_line
from hpner.text.sentences import Invented, Mention, Sentence

TOKENS = ("Bank", "of", "Oslo")
NESTED = Sentence(TOKENS, (Mention(0, 2, "ORG"), Mention(2, 2, "LOC")), line=7)
INVENTING = Sentence(TOKENS, line=7, invented=(Invented("Zed", "PER", 0.5),))


@pytest.mark.parametrize(
    ("sentence", "cause"),
    [
        (NESTED, "overlap, such as ORG 'Bank of Oslo' and LOC 'Oslo'"),
        (INVENTING, "'Zed', a string that is not in the text"),
    ],
)
def test_columns_refuse_what_tags_cannot_hold(sentence, cause):
    with pytest.raises(InputError, match=f"in.jsonl:7: .*{cause}; use --to jsonl"):
        as_columns(Path("in.jsonl"), [Sentence(TOKENS), sentence])


def test_json_lines_hold_nested_mentions_and_invented_strings():
    spans = json.loads(as_line(NESTED))["spans"]
    assert [(span["start"], span["end"]) for span in spans] == [(0, 12), (8, 12)]
    invented = json.loads(as_line(INVENTING))["invented"]
    assert invented == [{"text": "Zed", "label": "PER", "score": 0.5}]
