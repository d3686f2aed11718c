"""The list of the sentences that match some filters."""

from collections.abc import Sequence
from dataclasses import replace

import streamlit as st

from hpner.evaluation.corrected_splits import CorrectedSplit
from hpner.evaluation.measures.counts import LENGTH_LABELS
from hpner.evaluation.measures.findings import ERRORS
from hpner.evaluation.measures.search import KIND_FILTERS, Hits, search
from hpner.evaluation.outcome import Outcome
from hpner.evaluation.splits import Split
from hpner.figures import tables
from hpner.figures.sentence_cards import Cards
from hpner.system.errors import counted
from hpner.ui import header, state, widgets
from hpner.ui.corpus_view import EVALUATOR, CorpusView
from hpner.ui.sentences import editing, pager

_ABOUT_KINDS = "\n".join(f"- **{kind.label}**: {kind.meaning}" for kind in ERRORS)
_KEY = "Bold matches, ✕ is false, and struck out is under its threshold."
_ON_TRAIN = "These figures flatter a model that was trained on this split."


def show(view: CorpusView, split: Split) -> None:
    outcomes = header.compared(view, least=2 if state.current().disagree else 1)
    _filters(view, [outcome.name for outcome in outcomes])
    hits = _search(outcomes)
    listed = sorted({*hits.sentences, *_corrected_hits(split, outcomes)})
    with widgets.row():
        sentences = counted(len(hits.sentences), "sentence")
        st.markdown(f"**{counted(hits.mention_count, 'mention')} in {sentences}**")
        widgets.download(
            "Download CSV",
            "mentions",
            lambda: tables.matched_mentions(outcomes, hits, view.calibrations(outcomes)),
        )
        pager.turners(listed, "above")
        st.caption(f"{_ON_TRAIN if split.name == 'train' else _KEY} {editing.hint(split)}")
    cards = Cards(split, outcomes, view.palette)
    pager.one_page(
        listed, lambda i: cards.of_hit(i, hits), "No sentence matches all of these filters."
    )


def _filters(view: CorpusView, names: Sequence[str]) -> None:
    row = st.columns([2, 1.4, 1.6, 2, 2, 2], vertical_alignment="bottom")
    row[0].selectbox("Error kind", list(KIND_FILTERS), help=_ABOUT_KINDS, **state.bound("kind"))
    optional = {
        "length": ("Length", LENGTH_LABELS),
        "gold_type": ("Gold type", view.gold_types),
        "only": ("Made by", names),
    }
    for column, (field, (label, options)) in zip(row[1:4], optional.items(), strict=True):
        column.selectbox(label, options, index=None, placeholder="any", **state.bound(field))
    row[4].text_input("Words", placeholder="whole words", **state.bound("words"))
    row[5].checkbox("The models disagree", **state.bound("disagree"))


def _search(outcomes: Sequence[Outcome]) -> Hits:
    selection = state.current()
    names = [outcome.name for outcome in outcomes]
    only = names.index(selection.only) if selection.only else None
    findings = [outcome.findings for outcome in outcomes]
    return search(outcomes[0].split.sentences, findings, selection.query, only)


def _corrected_hits(split: Split, outcomes: Sequence[Outcome]) -> list[int]:
    """Find the sentences that matched before they were corrected. They stay, with their Undo."""
    if not (isinstance(split, CorrectedSplit) and split.applied):
        return []
    before = [
        replace(EVALUATOR.evaluate_on(split.original, outcome), thresholds=outcome.thresholds)
        for outcome in outcomes
    ]
    return [index for index in _search(before).sentences if index in split.applied]
