"""The parts of the Compare page, each of which also goes into its report."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import pandas as pd
import streamlit as st

from hpner.evaluation.comparison import Comparison
from hpner.evaluation.measures.counts import count
from hpner.evaluation.measures.search import FALSE_MENTION, NOT_FOUND
from hpner.evaluation.outcome import Outcome
from hpner.figures import curves, differences, in_force, render, tables, verdict
from hpner.figures.layout import ALL_TYPES, Figure
from hpner.ui import charts, frame, gold_labels, state, widgets
from hpner.ui.corpus_view import CorpusView

_ON_CHANCE = (
    "The small figures are 95% intervals. Documents are resampled 1,000 times, alike for every "
    "model. Each pair is judged alone."
)


class Sections:
    """The page's tables and charts, each shown as it comes and kept for the report."""

    def __init__(self, view: CorpusView, outcomes: Sequence[Outcome]) -> None:
        self._view = view
        self._outcomes = outcomes
        self._type = state.current().type_in_view
        self._lines: list[str] = []
        self._figures: list[Figure] = []
        self._tables: dict[str, pd.DataFrame] = {}

    def charts(self, key: str, figures: Sequence[Figure], legend: str) -> None:
        self._figures += figures
        charts.show(key, figures, legend)

    def table(self, title: str, name: str, table: pd.DataFrame, about: str = "") -> None:
        """Show a table of the type in view. `name` is that of its file."""
        self._show(f"{title}: {self._type or ALL_TYPES.lower()}", name, table, about)

    def by_type(self) -> None:
        types = self._view.types(state.current())
        self._show("By type", "by-type", tables.by_type(self._outcomes, types))

    def answer(self, comparison: Comparison) -> None:
        """Show the verdict, with buttons that open the errors of the model that is behind."""
        conclusion = verdict.conclusion(comparison)
        reasons = verdict.reasons(comparison)
        aside = _about_the_charts(comparison)
        self._lines += [f"{conclusion} {aside}", *reasons]
        box = st.container(border=True, key="verdict")
        words, buttons = box.columns([5, 1.2], vertical_alignment="center")
        words.html(render.answer(conclusion, aside, reasons))
        with box:
            self._name_the_sliders(comparison)
        missed = len(comparison.lead.only_ahead.kind)
        false = count(comparison.rows(comparison.behind)).fp
        if missed or false:
            buttons.caption(widgets.literal(f"Errors of {comparison.behind.name}"))
        if missed and buttons.button(f"Read the {missed:,} missed", "read_missed", width="stretch"):
            self._open_sentences(comparison, NOT_FOUND)
        if false and buttons.button(f"Read the {false:,} false", "read_false", width="stretch"):
            self._open_sentences(comparison, FALSE_MENTION)

    def evidence(self, comparison: Comparison | None) -> None:
        """Show the tables behind the verdict."""
        if not comparison:
            st.caption("There is nothing to compare yet.")
            return
        level = f"{state.current().precision:g}% precision"
        if comparison.is_reached:
            title = f"Is the difference real? Recall at {level}"
            self.table(title, "differences", differences.at_the_precision(comparison), _ON_CHANCE)
        if comparison.counts_as_set:
            title = "Is the difference real? As they are set"
            self.table(title, "differences-as-set", differences.as_set(comparison), _ON_CHANCE)
        title = f"Where {comparison.ahead.name} and {comparison.behind.name} differ"
        how = f"at {level}" if comparison.is_matched else "as they are set"
        about = f"Gold mentions that only one finds, {how}."
        self.table(title, "lead", differences.by_slice(comparison), about)

    def reliability(self) -> None:
        scored = [outcome for outcome in self._outcomes if outcome.tagger.abilities.has_scores]
        if not scored:
            st.caption("None of these models has scores.")
            return
        with widgets.waiting("The models are reading dev"):
            fits = self._view.calibrations(scored)
        widgets.heading("Does a score of 0.9 mean right nine times in ten?")
        note = "On the dashed line it does. Calibration keeps the mentions' order, and every curve."
        if not fits:
            note += " It needs these models' scores on a dev split."
        elif self._view.splits.get("dev") == scored[0].split:
            note += " It is fitted on this split; look at test to judge it."
        st.caption(note)
        figures = curves.reliability_diagrams(scored, fits, self._view.palette)
        legend = render.legend_of_names([outcome.name for outcome in scored], self._view.palette)
        self.charts("compare reliability", figures, legend)

    def papers_methods(self) -> None:
        st.toggle(
            "Add dotted curves above, with an O bias in place of a threshold",
            help="An O bias is added to each word's score for being outside any mention.",
            **state.bound("o_bias_curves"),
        )
        label = "The paper's rule: choose a threshold on dev for each precision, report on test"
        if {"dev", "test"} <= self._view.splits.keys() and st.toggle(label, **state.bound("rule")):
            with widgets.waiting("The models are reading dev and test"):
                on_dev = self._view.on_split("dev", self._outcomes)
                on_test = self._view.on_split("test", self._outcomes)
            pairs = [(on_dev[name], on_test[name]) for name in on_dev if name in on_test]
            table = tables.papers_rule(pairs, self._type)
            about = "For each level, the threshold with the best dev F1 of those that reach it."
            self.table("The paper's rule", "papers-rule", table, about)

    def report_button(self, comparison: Comparison | None) -> None:
        selection, palette = state.current(), self._view.palette
        about = [f"{selection.corpus}, {selection.split}: {self._type or ALL_TYPES.lower()}"]
        about += [*gold_labels.for_a_report(), *self._lines]
        if selection.matched:
            level = f"{selection.precision:g}% precision"
            about.append(f"Thresholds are matched at {level} on this split.")
        about += in_force.for_a_report(self._outcomes, comparison)
        legend = render.legend(self._outcomes, self._type, palette)
        css = frame.styles()
        write = partial(render.report, about, legend, self._figures, self._tables, palette, css)
        label = "Save as an HTML report"
        widgets.download_file(label, "hpner-comparison.html", write, "text/html")

    def _name_the_sliders(self, comparison: Comparison) -> None:
        """Say what was left set on Trade-off and acts here, with a button that clears it."""
        selection = state.current()
        models = [outcome for outcome in comparison.ranked if outcome.name in self._view.shown]
        with_thresholds = not selection.matched or comparison.counts_as_set
        said = in_force.from_sliders(selection.settings, models, with_thresholds=with_thresholds)
        if said:
            with widgets.row():
                st.html(render.note(said))
                st.button("Clear these settings", on_click=_clear_the_sliders)

    def _show(self, title: str, name: str, table: pd.DataFrame, about: str = "") -> None:
        self._tables[title] = table
        widgets.heading(title)
        if about:
            st.caption(about)
        widgets.table(name, table, self._view.palette)

    def _open_sentences(self, comparison: Comparison, kind: str) -> None:
        pair = {comparison.ahead.name, comparison.behind.name}
        others = [outcome.name for outcome in self._outcomes if outcome.name not in pair]
        state.search_narrowed(
            kind=kind,
            only=comparison.behind.name,
            disagree=kind == NOT_FOUND,
            hidden=(*state.current().hidden, *others),
            matched=comparison.is_matched,
        )


def _clear_the_sliders() -> None:
    state.keep(replace(state.current().with_costs(None), thresholds={}, o_bias=0.0))


def _about_the_charts(comparison: Comparison) -> str:
    """Say where the charts do not show what the verdict counts."""
    said = []
    is_matched = state.current().matched
    if comparison.is_matched != is_matched:
        said.append(f"The dots and bars below are {'matched' if is_matched else 'as set'}.")
    if comparison.is_reached and not comparison.type and len(comparison.split.types) > 1:
        said.append("A curve has one threshold for all types.")
    return " ".join(said)
