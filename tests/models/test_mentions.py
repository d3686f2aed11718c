from dataclasses import replace

import pandas as pd
import pytest

import hpner
from hpner.models.point import Choice, Evidence, Point, TypePromise
from hpner.models.settings import Settings
from hpner.system.errors import InputError

TEXTS = [
    "😀😀 Anna Berg left Oslo.\r\n\r\nThen <b>Tova</b> Lind came to Paris.\r\n",
    "",
    "  “Germany” beat France, said John\r\nSmith of Reuters.",
]


@pytest.fixture(scope="module")
def tagger():
    return hpner.load("crf", "cpu")


def test_each_row_indexes_its_own_whole_text_and_is_one_of_tags_spans(tagger):
    table = tagger.mentions(TEXTS)
    assert list(table) == ["document", "start", "end", "text", "type", "score", "promised"]
    assert len(table) > 5 and set(table.document) == {0, 2} and not table.promised.any()
    assert [TEXTS[row.document][row.start : row.end] for row in table.itertuples()] == [*table.text]
    spans = [span for record in tagger.tag(TEXTS) for span in record["spans"]]
    expected = [[span["start"], span["end"], span["label"], span["score"]] for span in spans]
    assert table[["start", "end", "type", "score"]].to_numpy().tolist() == expected


def test_a_document_is_named_by_its_key_or_its_position(tagger):
    named = {"x": "Anna Berg left.", ("y", 1): ["Oslo", "won", "."]}
    assert [*tagger.mentions(named).document] == [*named]
    assert [*tagger.mentions(pd.Series(["Anna Berg left."], index=[7])).document] == [7]
    assert [*tagger.mentions("Anna Berg left.").document] == [0]
    assert [*tagger.mentions(iter(["", "Anna Berg left."])).document] == [1]


def test_what_is_no_text_is_refused_by_name(tagger):
    with pytest.raises(InputError, match="in the document 'b', a text is a string"):
        tagger.mentions({"a": "Oslo won.", "b": None})
    with pytest.raises(InputError, match="cannot be a DataFrame"):
        tagger.mentions(pd.DataFrame({"text": TEXTS}))


def test_a_document_is_no_context_for_its_neighbour(sample_dev):
    tagger = hpner.load("distilled", "cpu")
    texts = [" ".join(sentence.tokens) for sentence in sample_dev[:12]]
    texts += ["Pakistan", "BONN 1996-12-06", "WESTERN DIVISION", "BALTIMORE AT CINCINNATI"]
    alone = pd.concat([tagger.mentions({n: text}) for n, text in enumerate(texts)])
    assert [*tagger.mentions(texts).score] == [*alone.score]
    assert [*tagger.mentions(" ".join(texts)).score] != pytest.approx([*alone.score], abs=1e-3)


def exported(tagger, **more):
    choice = Choice(0.0, 0.99, 0.9)
    promises = {"LOC": TypePromise(0.9, choice, choice), "ORG": TypePromise(0.9, None, None)}
    evidence = Evidence("dev", "", 10, 100, None, 0, False)
    point = Point("crf", Settings({"LOC": 0.0}, left_out=("ORG",)), 0.9, promises, evidence, **more)
    return replace(tagger, point=point)


def test_only_what_a_promise_is_about_is_promised(tagger):
    text = "Anna Berg flew from Germany to the city of Zorbinka, Reuters said."
    table = exported(tagger).mentions(text)
    assert dict(zip(table.text, table.promised, strict=True)) == {
        "Anna Berg": False,
        "Germany": True,
        "Zorbinka": True,
    }
    table = exported(tagger, on="new-names").mentions(text)
    assert [*table.text[table.promised]] == ["Zorbinka"]
