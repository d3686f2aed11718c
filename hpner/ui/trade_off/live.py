"""What follows a drag.

While a slider moves, its script asks `server.py` for frames. When it is let go, the script reports
to a fragment whose only element is the sliders, and that changes the selection.
"""

import secrets
from threading import Thread

import pandas as pd
import streamlit as st

from hpner.evaluation.outcome import Outcome
from hpner.figures import bars, curves, render, tables
from hpner.figures.verdict import leader, promise_ahead
from hpner.system.errors import EXPLAINED, explain
from hpner.ui import charts, server, state, widgets
from hpner.ui.corpus_view import CorpusView
from hpner.ui.selection import Selection, to_query
from hpner.ui.server import Frame, Moves
from hpner.ui.trade_off import sliders


class Live:
    """The sliders, and the charts and table that follow them."""

    def __init__(self, view: CorpusView) -> None:
        """Do the slow work that no drag changes, outside the fragment."""
        selection = state.current()
        self._view = view
        self._type = selection.type_in_view
        self._before_moves = selection
        self._drawn: Selection | None = None
        self._warming: Thread | None = None
        self._has_decoded = False
        self._neutral = view.neutral(selection)
        view.promised_recalls(selection)  # it may have to read dev, which needs the page's spinner
        self._pinned = view.pinned(selection.split)
        self._channel = secrets.token_hex()
        server.CHANNELS[self._channel] = self

    def sliders(self) -> None:
        @st.fragment
        def follow() -> None:
            try:
                sliders.show(self._view, self._channel, self._frame_at(state.current()))
                self._drawn = state.current()
            except EXPLAINED as error:
                if self._drawn:  # a file has gone since the page was drawn
                    st.rerun()
                widgets.error(explain(error))

        follow()

    def results(self) -> None:
        """Show the charts and the table. The downloads are of the sliders' place at the click."""
        if not self._drawn:
            return
        charts.follow("trade-off", self._channel)
        with widgets.row():
            widgets.download("Download CSV", "operating-points", self._table_as_drawn)
            widgets.download("Download the curves", "curves", self._curves_as_drawn)
            st.caption("Bands and small figures are 95% intervals. Click a bar for its sentences.")

    def frame(self, moves: Moves) -> Frame:
        """Make the frame after some moves. It runs outside any page, and changes nothing."""
        frame = self._frame_at(sliders.moved(self._view, self._before_moves, moves))
        self._has_decoded |= sliders.need_decoding(moves)
        return frame

    def warm_up(self) -> None:
        self._warming = self._view.warm_up(self._before_moves)

    def is_ready_for(self, moves: Moves) -> bool:
        """Say whether the models that these moves need are loaded. A slow one waits to be asked."""
        if self._has_decoded or not sliders.need_decoding(moves):
            return True
        is_any_slow = any(outcome.tagger.abilities.is_slow for outcome in self._neutral)
        return not (is_any_slow or self._warming is None or self._warming.is_alive())

    def _frame_at(self, selection: Selection) -> Frame:
        type_, wanted, palette = self._type, selection.wanted, self._view.palette
        outcomes = self._outcomes(selection)
        promised = self._view.promised_recalls(selection)
        figures = [
            curves.precision_recall(
                outcomes, type_, wanted, palette, neutral=self._neutral, pins=self._pinned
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
        table = tables.operating_points(outcomes, type_, wanted, promised)
        drawn = {"figures": figures, "legend": legend, "table": render.as_html(table, palette)}
        return drawn | {"query": to_query(selection)}

    def _outcomes(self, selection: Selection) -> list[Outcome]:
        return self._view.live(selection, focus=self._type)

    def _table_as_drawn(self) -> pd.DataFrame:
        assert self._drawn
        outcomes, promised = self._outcomes(self._drawn), self._view.promised_recalls(self._drawn)
        return tables.operating_points(outcomes, self._type, self._drawn.wanted, promised)

    def _curves_as_drawn(self) -> pd.DataFrame:
        assert self._drawn
        return tables.curves(self._outcomes(self._drawn), self._type)
