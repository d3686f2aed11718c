"""The parts of Compare that say how far to trust it, and its report."""

from collections.abc import Sequence

import pandas as pd
import streamlit as st

from hpner.analysis.seen import Hashes
from hpner.figures import render, report, trust
from hpner.figures.layout import ALL_TYPES, Figure
from hpner.ui import charts, components, show, state
from hpner.ui.bench import Bench
from hpner.workflows.points import Outcome, tag_options


class Sections:
    """Shows each table and chart as it comes, and keeps it for the report."""

    def __init__(self, bench: Bench, outcomes: Sequence[Outcome]) -> None:
        self._bench, self._outcomes = bench, outcomes
        self._figures: list[Figure] = []
        self._tables: dict[str, pd.DataFrame] = {}

    def charts(self, key: str, figures: Sequence[Figure], legend: str) -> None:
        self._figures += figures
        charts.show(key, figures, legend)

    def table(self, title: str, name: str, table: pd.DataFrame, about: str = "") -> None:
        self._tables[title] = table
        st.subheader(show.literal(title), anchor=False)
        if about:
            st.caption(about)
        show.table(name, table, self._bench.palette)

    def reliability(self) -> None:
        scored = [outcome for outcome in self._outcomes if outcome.model.abilities.has_scores]
        if not scored:
            return
        dev, palette = self._bench.splits.get("dev"), self._bench.palette
        with st.spinner("Tagging dev"):
            fits = self._bench.calibrations(scored)
        st.subheader("Does a score of 0.9 mean right nine times in ten?", anchor=False)
        note = (
            "On the dashed line it does. Calibration keeps the mentions' order, and so every curve."
        )
        if not fits:
            note += " It needs these models' scores on a dev split."
        elif dev == scored[0].split:
            note += " It is fitted on this split; look at test to judge it."
        st.caption(note)
        names = render.names(palette, [outcome.name for outcome in scored])
        self.charts("compare reliability", trust.reliability_diagrams(scored, fits, palette), names)

    def seen(self) -> list[Hashes | None]:
        """A model's own training mentions or, for one that cannot tell, the corpus's."""
        each = (outcome.model.seen or outcome.split.corpus_seen for outcome in self._outcomes)
        return [seen.mentions if seen else None for seen in each]

    def report_button(self) -> None:
        selection, palette = state.current(), self._bench.palette
        about = [f"{selection.corpus}, {selection.split}: {selection.type or ALL_TYPES.lower()}"]
        about += [
            f"{o.name}: {' '.join(tag_options(o.settings)) or 'neutral settings'}"
            for o in self._outcomes
        ]
        if selection.matched:
            about.append(
                f"Thresholds are matched at {selection.precision:g}% precision on this split."
            )
        legend = render.legend(self._outcomes, selection.type or None, palette)
        parts = about, legend, self._figures, self._tables, palette, components.asset("pages.css")
        st.download_button(
            "Save as an HTML report",
            lambda: report.report(*parts),
            "hpner-comparison.html",
            "text/html",
            on_click="ignore",
        )
