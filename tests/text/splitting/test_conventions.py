import json

import pytest

import hpner
from hpner.text.sentences import Sentence
from hpner.text.splitting.conventions import FOR_RAW_TEXT, convention_of
from hpner.text.splitting.splitter import Splitter
from hpner.text.splitting.typed import typed

# A sentence as a corpus splits it, and as a person types it.
STYLES = {
    "news": (
        "Oslo-based Acme Inc. did n't lose Anna 's 1,200 jobs .",
        "Oslo-based Acme Inc. didn't lose Anna's 1,200 jobs.",
    ),
    "biomedical": (
        "Huntington ' s T - cell and / or rose by 0 . 5 .",
        "Huntington's T-cell and/or rose by 0.5.",
    ),
    "german": (
        "Am 3. Mai gibt's bzw. gab's „ Rhein-Wein “ in Köln/Bonn .",
        "Am 3. Mai gibt's bzw. gab's „Rhein-Wein“ in Köln/Bonn.",
    ),
    "french": ("l' Europe d' Anna et l' Italie .", "l'Europe d'Anna et l'Italie."),
    "tweets": ("@anna loves #oslo", "@anna loves #oslo"),
    "chinese": ("她 1 9 9 0 年 到 北 京 工 作 。", "她1990年到北京工作。"),
    "chinese with whole numbers": ("她 1990 年 到 北 京 工 作 。", "她1990年到北京工作。"),
    "chinese words": ("她 到 北京 工作 。", "她 到 北京 工作 。"),
}


def corpus(line):
    return [Sentence((start, *line.split())) for start in "甲乙丙丁戊"]


@pytest.mark.parametrize("style", STYLES)
def test_a_corpuss_convention_gives_its_tokens_back_from_typed_text(style):
    line, text = STYLES[style]
    convention, tokens = convention_of(corpus(line)), tuple(line.split())
    [rebuilt] = typed([Sentence(tokens)], convention)
    assert rebuilt.source.text == text
    assert [sentence.tokens for _, sentence in convention.split(rebuilt.source.text)] == [tokens]


def test_a_corpus_that_shows_nothing_has_the_usual_convention():
    assert convention_of([Sentence(("Anna", "left"))]) == Splitter()


def test_an_abbreviation_of_one_sentence_is_not_stored_however_often_it_is_copied():
    assert convention_of([Sentence(("Ask", "Zorb.", "now"))] * 9).abbreviations == ()


def test_labelled_raw_text_is_split_at_hyphens(write):
    record = {"text": "Oslo-based", "label": [[0, 4, "LOC"]]}
    assert convention_of(hpner.read(write(json.dumps(record), "a.jsonl"))) == FOR_RAW_TEXT


def test_the_shipped_models_have_their_corpuss_convention(corpora):
    convention = convention_of(hpner.read(corpora / "conll2003/eng.train"))
    assert hpner.load("distilled").splitter == hpner.load("crf").splitter == convention
