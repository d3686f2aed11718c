"""What follows a drag.

Streamlit takes milliseconds over each element of a fragment, in the server and in the browser. So
the sliders are this one's only element, and their script hands the rest to the charts' script.
"""

import uuid
from typing import Any

import streamlit as st

from hpner.evaluation.outcome import Outcome
from hpner.figures import bars, curves, render, tables
from hpner.figures.verdict import leader, promise_ahead
from hpner.system.errors import EXPLAINED, explain
from hpner.ui import charts, show, state
from hpner.ui.corpus_view import CorpusView
from hpner.ui.selection import to_query
from hpner.ui.trade_off import sliders


class Live:
    def __init__(self, view: CorpusView, neutral: list[Outcome], pinned: list[Outcome]) -> None:
        self._corpus_view, self._neutral, self._pinned = view, neutral, pinned
        self._channel, self._type = uuid.uuid4().hex, state.current().type or None
        self._outcomes: list[Outcome] = []

    def sliders(self) -> None:
        @st.fragment
        def follow() -> None:
            try:
                sliders.show(self._corpus_view, self._view(), to_query(state.current()))
            except EXPLAINED as error:
                if self._outcomes:  # a file has gone since the page was drawn
                    st.rerun()
                show.error(explain(error))

        follow()

    def results(self) -> None:
        """The downloads are of the sliders' place at the click."""
        if not self._outcomes:
            return
        charts.follow("trade-off", self._channel)
        with st.container(horizontal=True, vertical_alignment="center"):
            show.download("Download CSV", "operating-points", lambda: self._table)
            show.download(
                "Download the curves", "curves", lambda: tables.curves(self._outcomes, self._type)
            )
            st.caption("Bands and small figures are 95% intervals. Click a bar for its sentences.")

    def _view(self) -> dict[str, Any]:
        selection, palette, type_ = state.current(), self._corpus_view.palette, self._type
        wanted, pinned = selection.precision / 100, self._pinned
        self._outcomes = outcomes = self._corpus_view.live(selection, focus=type_)
        promised = self._corpus_view.promised_recalls(selection)
        self._table = tables.operating_points(outcomes, type_, wanted, promised)
        figures = [
            curves.precision_recall(
                outcomes, type_, wanted, palette, neutral=self._neutral, pins=pinned
            ),
            bars.recall_by_length(outcomes, type_, palette),
            bars.error_kinds(outcomes, type_, palette),
        ]
        aside = promise_ahead(promised, selection.split)
        return {
            "channel": self._channel,
            "figures": figures,
            "legend": render.answer(leader(outcomes, type_, wanted), aside)
            + render.legend([*outcomes, *pinned], type_, palette),
            "table": render.as_html(self._table, palette),
        }
