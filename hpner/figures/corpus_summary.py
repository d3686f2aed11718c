"""What a corpus holds."""

from collections import Counter
from collections.abc import Mapping, Sequence
from html import escape
from itertools import combinations

import pandas as pd

from hpner.corpus.reading.tags import REPAIRED
from hpner.evaluation.measures.counts import LENGTH_LABELS, LONGEST_LENGTH
from hpner.figures.palette import Palette
from hpner.figures.tables import TYPE, frame
from hpner.text.sentences import Sentence
from hpner.workspace.uploads import Read

Splits = Mapping[str, Read]


def sizes(splits: Splits) -> pd.DataFrame:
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


def mentions(splits: Splits) -> pd.DataFrame:
    """By type: in each split, and then by length over all of them."""
    found = Counter(
        (m.type, name, min(m.last - m.first + 1, LONGEST_LENGTH))
        for name, read in splits.items()
        for sentence in read.sentences
        for m in sentence.mentions
    )
    lengths = dict(enumerate(LENGTH_LABELS, start=1))
    return frame(
        [
            {TYPE: type_}
            | {f"In {name}": sum(found[type_, name, n] for n in lengths) for name in splits}
            | {
                f"Length {k}": sum(found[type_, name, n] for name in splits)
                for n, k in lengths.items()
            }
            for type_ in sorted({type_ for type_, _, _ in found})
        ]
    )


def shared(splits: Splits) -> pd.DataFrame:
    """A later split's sentences that an earlier one holds too, which flatter a model."""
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


def marked(sentences: Sequence[Sentence], palette: Palette, most_tokens: int | None = None) -> str:
    """As HTML, with each token set apart, since how the text was split is part of the preview."""
    paragraphs = []
    for sentence in sentences:
        words = [f"<span>{escape(token)}</span>" for token in sentence.tokens[:most_tokens]]
        for m in (m for m in sentence.mentions if m.last < len(words)):
            colour, score = palette.of_type(m.type), "" if m.score is None else f" {m.score:.2f}"
            words[m.first] = f'<mark class="hpner-type" style="--type:{colour}">{words[m.first]}'
            words[m.last] += f" <small>{escape(m.type)}{score}</small></mark>"
        more = " …" if len(sentence.tokens) > len(words) else ""
        line = f"<small>line {sentence.line:,}</small> " if sentence.line else ""
        paragraphs.append(f"<p>{line}{' '.join(words)}{more}</p>")
    return f'<div class="hpner-preview">{"".join(paragraphs)}</div>'
