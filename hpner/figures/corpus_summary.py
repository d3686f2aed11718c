"""Tables of what a corpus holds."""

from collections import defaultdict
from collections.abc import Mapping
from itertools import combinations

import pandas as pd

from hpner.corpus.reading.tags import REPAIRED
from hpner.evaluation.measures.counts import LENGTH_LABELS, LONGEST_LENGTH
from hpner.figures.tables import TYPE, Row, frame
from hpner.workspace.uploads import Read


def sizes(splits: Mapping[str, Read]) -> pd.DataFrame:
    rows = []
    for name, read in splits.items():
        lengths = [len(sentence.tokens) for sentence in read.sentences]
        documents = {sentence.document for sentence in read.sentences}
        rows.append(
            {
                "Split": name,
                "Documents": None if documents == {None} else len(documents),
                "Sentences": len(lengths),
                "Tokens": sum(lengths),
                "Longest sentence": max(lengths),
                "Mentions": sum(len(sentence.mentions) for sentence in read.sentences),
                "Repaired tags": sum(note.count for note in read.notes if note.what == REPAIRED),
            }
        )
    return frame(rows)


def mentions(splits: Mapping[str, Read]) -> pd.DataFrame:
    """Count each type's mentions in each split, and then by length over all of them."""
    columns = [*(f"In {name}" for name in splits), *(f"Length {n}" for n in LENGTH_LABELS)]
    rows: dict[str, Row] = defaultdict(lambda: dict.fromkeys(columns, 0))
    for name, read in splits.items():
        for mention in (mention for sentence in read.sentences for mention in sentence.mentions):
            length = LENGTH_LABELS[min(mention.last - mention.first, LONGEST_LENGTH - 1)]
            rows[mention.type][f"In {name}"] += 1
            rows[mention.type][f"Length {length}"] += 1
    return frame([{TYPE: type_} | rows[type_] for type_ in sorted(rows)])


def shared(splits: Mapping[str, Read]) -> pd.DataFrame:
    """Count a later split's sentences that an earlier one holds too, which flatter a model."""
    rows = []
    for earlier, later in combinations(splits, 2):
        known = {sentence.tokens for sentence in splits[earlier].sentences}
        again = [sentence for sentence in splits[later].sentences if sentence.tokens in known]
        if not again:
            continue
        longest = max(again, key=lambda sentence: len(sentence.tokens))
        rows.append(
            {
                "Sentences of": later,
                "Also in": earlier,
                "Count": len(again),
                "With mentions": sum(bool(sentence.mentions) for sentence in again),
                "The longest": " ".join(longest.tokens[:20]),
            }
        )
    return frame(rows)
