"""The cards of the Sentences page: a sentence, its gold, each model's mentions, its corrections."""

import json
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from html import escape

from hpner.evaluation.corrected_splits import CorrectedSplit
from hpner.evaluation.measures.findings import Kind
from hpner.evaluation.measures.search import Hits
from hpner.evaluation.measures.word_search import tokens_with
from hpner.evaluation.outcome import Outcome
from hpner.evaluation.ranked_doubts import HELD_OUT
from hpner.evaluation.splits import Split
from hpner.figures.palette import Palette
from hpner.figures.render import model_name
from hpner.figures.sentence_rows import Mark, Row, tables
from hpner.text.mention_table import MentionTable
from hpner.text.sentences import Sentence

_ADD = '<button data-action="add">Add a mention</button>'


@dataclass(frozen=True, eq=False)
class Cards:
    """What a list's cards show. If the split takes corrections, they have buttons for those.

    `held_out` has the mentions of cross-validation, which get a row like a model's.
    """

    split: Split
    outcomes: Sequence[Outcome]
    palette: Palette
    held_out: MentionTable | None = None

    def of_hit(self, index: int, hits: Hits) -> str:
        """Show a sentence with a search's mentions in bold, and its words marked."""
        sentences = self.split.sentences
        bold: set[int] = set()
        models_by_hit: dict[str, list[str]] = {}
        for outcome, matched in zip(self.outcomes, hits.matched, strict=True):
            here = matched.where(matched.sentence == index)
            for first, name, kind in zip(here.first, here.names(sentences), here.kind, strict=True):
                if kind != Kind.INVENTED:
                    bold.update(range(first, first + len(name)))
                hit = f"“{' '.join(name)}” {Kind(kind).label}"
                models_by_hit.setdefault(hit, []).append(outcome.name)
        heading = [f"{hit} ({', '.join(dict.fromkeys(by))})" for hit, by in models_by_hit.items()]
        return self.of(index, heading, bold, tokens_with(sentences[index], hits.words))

    def of(
        self,
        index: int,
        heading: Sequence[str] = (),
        bold: Collection[int] = (),
        marked: Collection[int] = (),
    ) -> str:
        """Show a sentence. `bold` and `marked` are some of its tokens."""
        sentence = self.split.sentences[index]
        words = _words(sentence, bold, marked)
        rows = list(self._rows(index))
        parts = [f"Sentence {index + 1:,}, line {sentence.line:,}", *heading]
        header = "".join(f"<span>{escape(part)}</span>" for part in parts)
        data = corrections = ""
        if isinstance(self.split, CorrectedSplit):
            rows = [Row(row.heading, [_as_button(m, sentence) for m in row.marks]) for row in rows]
            header += _ADD
            tokens = escape(json.dumps(sentence.tokens))
            text = self.split.original.digest + self.split.name
            data = f' data-text="{text}" data-sentence="{index}" data-tokens="{tokens}"'
            corrections = _corrections(self.split, index)
        body = f"<header>{header}</header>{tables(sentence.tokens, words, rows, self.palette)}"
        return f'<article class="hpner-sentence"{data}>{body}{corrections}</article>'

    def _rows(self, index: int) -> Iterator[Row]:
        gold = self.split.sentences[index].mentions
        yield Row("gold", [Mark(mention, "gold", "gold") for mention in gold])
        for outcome in self.outcomes:
            yield Row(model_name(outcome.name, self.palette), _marks(outcome, index))
        if self.held_out is not None:
            in_gold = {(mention.first, mention.last, mention.type) for mention in gold}
            marks = []
            for mention in map(self.held_out.mention, self.held_out.rows_in(index)):
                if (mention.first, mention.last, mention.type) in in_gold:
                    marks.append(Mark(mention, "right", "in the gold"))
                else:
                    marks.append(Mark(mention, "wrong", "not in the gold"))
            yield Row(HELD_OUT, marks)


def _words(sentence: Sentence, bold: Collection[int], marked: Collection[int]) -> list[str]:
    words = [escape(token) for token in sentence.tokens]
    for token in bold:
        words[token] = f"<b>{words[token]}</b>"
    for token in marked:
        words[token] = f"<mark>{words[token]}</mark>"
    return words


def _marks(outcome: Outcome, index: int) -> list[Mark]:
    """Mark every decoded mention of a sentence, since one under its threshold explains a miss."""
    marks = []
    mentions = outcome.decoded.mentions
    for row in mentions.rows_in(index):
        mention = mentions.mention(row)
        kind = Kind(outcome.decoded.findings.kind[row])
        style, note = "right" if kind == Kind.CORRECT else "wrong", kind.label
        if (mention.score or 0) < outcome.thresholds.get(mention.type, 0.0):
            style, note = "dropped", f"under the threshold; {kind.label} if kept"
        invented = mentions.strings[row] if kind == Kind.INVENTED else None
        marks.append(Mark(mention, style, note, invented))
    return marks


def _as_button(mark: Mark, sentence: Sentence) -> Mark:
    """Let a gold mention be changed, and a model's be accepted if the gold lacks it."""
    if mark.invented is not None:
        return mark
    mention = mark.mention
    name = " ".join(sentence.name_of(mention))
    if mark.style == "gold":
        return mark._replace(action="change", name=name)
    in_gold = {(each.first, each.last, each.type) for each in sentence.mentions}
    if (mention.first, mention.last, mention.type) in in_gold:
        return mark
    return mark._replace(action="accept", name=name)


def _corrections(split: CorrectedSplit, index: int) -> str:
    lines = []
    for correction in split.applied.get(index, ()):
        said = escape(correction.in_words)
        undo = f'data-action="undo" data-id="{escape(correction.id)}" aria-label="Undo: {said}"'
        lines.append(f'<p class="corrected">Corrected: {said} <button {undo}>Undo</button></p>')
    return "".join(lines)
