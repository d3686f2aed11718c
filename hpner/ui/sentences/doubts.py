"""The list of doubtful gold labels. It ranks the original labels, so corrections do not move it."""

import streamlit as st

from hpner.corpus.splits import WHOLE
from hpner.evaluation.outcome import Outcome
from hpner.evaluation.ranked_doubts import RankedDoubts
from hpner.evaluation.splits import Split
from hpner.figures import doubts
from hpner.figures.sentence_cards import Cards
from hpner.system.errors import counted
from hpner.training.cross_validation import FOLDS, held_out_mentions
from hpner.training.request import Watcher
from hpner.ui import gold_labels, header, state, widgets
from hpner.ui.corpus_view import EVALUATOR, CorpusView
from hpner.ui.sentences import editing, pager

_BY_MODELS = "Support is the models' mean chance, in percent, against the original label."
_BY_FOLDS = "Feature models that never saw a sentence judge its original labels."
_WAITING = f"Training {FOLDS} feature models, each without a part of this split. It is done once."
_LATEST = "held_out_doubts"


def show(view: CorpusView, split: Split) -> None:
    is_held_out = _needs_cross_validation(view, split)
    outcomes = [] if is_held_out else header.compared(view)
    ranked = _by_cross_validation(split.original) if is_held_out else _by_models(view, outcomes)
    ranked = ranked.about(state.current().type_in_view)
    by_sentence = ranked.by_sentence()
    listed = list(by_sentence)
    if gold_labels.announced():
        gold_labels.announce(gold_labels.ORIGINAL)
    with widgets.row():
        sentences = counted(len(listed), "sentence")
        st.markdown(f"**{counted(len(ranked.doubts), 'doubt')} in {sentences}**")
        widgets.download("Download the list", "doubted-gold", lambda: doubts.table(ranked))
        pager.turners(listed, "above")
        st.caption(f"{_BY_FOLDS if is_held_out else _BY_MODELS} {editing.hint(split)}")
    cards = Cards(split, outcomes, view.palette, ranked.held_out)
    pager.one_page(listed, lambda i: doubts.card(cards, by_sentence[i]), "No label is in doubt.")


def _needs_cross_validation(view: CorpusView, split: Split) -> bool:
    """Say whether the split is one to train on, with no model in view that can judge it fairly."""
    if split.name != WHOLE:
        return split.name == "train"
    names = state.current().all_models
    return not names or view.has_trained_any(names)


def _by_models(view: CorpusView, outcomes: list[Outcome]) -> RankedDoubts:
    before = [EVALUATOR.evaluate_on(outcome.split.original, outcome) for outcome in outcomes]
    with widgets.waiting("The models are reading dev"):
        return RankedDoubts.of_models(before, view.original.calibrations(before))


def _by_cross_validation(split: Split) -> RankedDoubts:
    place = st.empty()
    latest: RankedDoubts | None = st.session_state.get(_LATEST)
    if latest is None or latest.split != split:

        def advanced(share: float) -> None:
            place.progress(share, _WAITING)

        advanced(0)
        held_out = held_out_mentions(split.sentences, Watcher(advanced=advanced))
        latest = st.session_state[_LATEST] = RankedDoubts.of_cross_validation(split, held_out)
        place.empty()
    return latest
