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
from hpner.ui import charts, state, widgets
from hpner.ui.corpus_view import CorpusView
from hpner.ui.trade_off import sliders


class Live:
    """The sliders, and the charts and table that follow them."""

    def __init__(self, view: CorpusView) -> None:
        """Do the slow work that no drag changes, outside the fragment."""
        selection = state.current()
        self._view = view
        self._type = selection.type_in_view
        self.neutral = view.neutral(selection)
        view.promised_recalls(selection)  # it may have to read dev, which needs the page's spinner
        self._pinned = view.pinned(selection.split)
        self._channel = uuid.uuid4().hex
        self._outcomes: list[Outcome] = []

    def sliders(self) -> None:
        @st.fragment
        def follow() -> None:
            try:
                sliders.show(self._view, self._chart_data())
            except EXPLAINED as error:
                if self._outcomes:  # a file has gone since the page was drawn
                    st.rerun()
                widgets.error(explain(error))

        follow()

    def results(self) -> None:
        """Show the charts and the table. The downloads are of the sliders' place at the click."""
        if not self._outcomes:
            return
        charts.follow("trade-off", self._channel)
        with widgets.row():
            widgets.download("Download CSV", "operating-points", lambda: self._table)
            label = "Download the curves"
            widgets.download(label, "curves", lambda: tables.curves(self._outcomes, self._type))
            st.caption("Bands and small figures are 95% intervals. Click a bar for its sentences.")

    def _chart_data(self) -> dict[str, Any]:
        """Make all that one move of a slider redraws."""
        selection = state.current()
        type_, wanted, palette = self._type, selection.wanted, self._view.palette
        self._outcomes = outcomes = self._view.live(selection, focus=type_)
        promised = self._view.promised_recalls(selection)
        self._table = tables.operating_points(outcomes, type_, wanted, promised)
        figures = [
            curves.precision_recall(
                outcomes, type_, wanted, palette, neutral=self.neutral, pins=self._pinned
            ),
            bars.recall_by_length(outcomes, type_, palette),
            bars.error_kinds(outcomes, type_, palette),
        ]
        if self._view.put_off:  # the best model may be among them, so name none yet
            legend = render.answer(f"Still to come: {', '.join(self._view.put_off)}.")
        else:
            aside = promise_ahead(promised, selection.split)
            legend = render.answer(leader(outcomes, type_, wanted), aside)
        legend += render.legend([*outcomes, *self._pinned], type_, palette)
        table = render.as_html(self._table, palette)
        return {"channel": self._channel, "figures": figures, "legend": legend, "table": table}
