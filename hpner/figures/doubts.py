"""Doubtful gold labels, as a table and as sentences to correct."""

from collections.abc import Sequence

import pandas as pd

from hpner.evaluation.measures.doubtful_gold import Doubt
from hpner.evaluation.measures.findings import Kind
from hpner.evaluation.ranked_doubts import RankedDoubts
from hpner.figures.sentence_cards import Cards
from hpner.figures.tables import GOLD_TYPE, TYPE, Row, frame
from hpner.text.sentences import Sentence


def table(ranked: RankedDoubts) -> pd.DataFrame:
    """List the doubts, the best supported first."""
    rows = []
    for doubt in ranked.doubts:
        sentence = ranked.split.sentences[doubt.sentence]
        stop = doubt.first + doubt.length
        gold = [m for m in sentence.mentions if m.first < stop and m.last >= doubt.first]
        gold_names = [" ".join(sentence.name_of(mention)) for mention in gold]
        row: Row = {"Sentence": doubt.sentence + 1, "Line": sentence.line}
        if doubt.kind == Kind.MISSED:
            row |= {"Models say": "", TYPE: ""}
        else:
            row |= {"Models say": _name(doubt, sentence), TYPE: doubt.type}
        row |= {"Gold says": " / ".join(gold_names), GOLD_TYPE: doubt.gold_type}
        row["Support"] = round(100 * doubt.support, 2)
        row["From"] = ", ".join(ranked.names[index] for index in doubt.models)
        rows.append(row | {"Text": sentence.text_and_offsets().text})
    return frame(rows)


def card(cards: Cards, doubts: Sequence[Doubt]) -> str:
    """Show the sentence of some doubts, with their words in bold."""
    index = doubts[0].sentence
    heading = []
    for doubt in doubts:
        named = f"“{_name(doubt, cards.split.sentences[index])}”"
        claim = "is no mention" if doubt.kind == Kind.MISSED else f"is {doubt.type}"
        heading.append(f"{named} {claim}, with support {100 * doubt.support:.2f}")
    bold = {token for doubt in doubts for token in range(doubt.first, doubt.first + doubt.length)}
    return cards.of(index, heading, bold)


def _name(doubt: Doubt, sentence: Sentence) -> str:
    return " ".join(sentence.tokens[doubt.first : doubt.first + doubt.length])
