"""Taking corrections from the cards' buttons, which assets/corrections.js reports."""

from dataclasses import dataclass
from functools import partial

import msgspec
import streamlit as st

from hpner.corpus.corrections.correction import Edit, Label
from hpner.evaluation.corrected_splits import CorrectedSplit, corrected
from hpner.evaluation.splits import Split
from hpner.system.errors import EXPLAINED, InputError, explain
from hpner.ui import components, state, widgets
from hpner.ui.corpus_view import CorpusView
from hpner.ui.corrections import IN_USE
from hpner.workspace import corrections

_KEY, _HANDLED = "corrections_editor", "corrections_handled"
_IDS_KEPT = 100


@dataclass(frozen=True)
class _Request:
    """An edit, or the id of a correction to `undo`. `text` names the split that its card showed."""

    id: str
    text: str
    sentence: int
    old: Label | None = None
    new: Label | None = None
    undo: str | None = None


def start(view: CorpusView) -> Split:
    """Listen to the cards, and give the split that they are to show."""
    selection = state.current()
    split = view.splits[str(selection.split)]
    shown = split if isinstance(split, CorrectedSplit) else corrected(split, ())
    data = {"types": view.types(selection), "handled": st.session_state.get(_HANDLED, [])}
    components.mount("corrections", _KEY, data, on_requests_change=partial(_handle_all, shown))
    return shown if IN_USE.value else split


def hint(split: Split) -> str:
    if isinstance(split, CorrectedSplit):
        return "Click a label to correct it."
    return "To correct the gold, switch on **Use corrections**."


def _handle_all(shown: CorrectedSplit) -> None:
    """Do each request once. The browser sends one again until it hears that it was handled."""
    reported = st.session_state.get(_KEY) or {}  # the key goes with the page
    requests = msgspec.convert(reported.get("requests") or [], list[_Request])
    handled = st.session_state.get(_HANDLED, [])
    requests = [request for request in requests if request.id not in handled]
    st.session_state[_HANDLED] = [*handled[-_IDS_KEPT:], *(request.id for request in requests)]
    for request in requests:
        try:
            _handle(shown, request)
        except EXPLAINED as fault:  # in a toast, since the top of the page may be out of sight
            st.toast(widgets.literal(explain(fault)), duration="infinite")
        else:
            shown = corrected(shown, corrections.of(shown.corpus.path))


def _handle(shown: CorrectedSplit, request: _Request) -> None:
    if request.text != shown.original.digest + shown.name:
        raise InputError("The page had moved on to another text, so that change was not made.")
    if request.undo:
        corrections.undo(shown, request.undo)
    else:
        corrections.make(shown, request.sentence, Edit(request.old, request.new))
