"""The parts of the Compare page, each of which also goes into its report."""

from collections.abc import Sequence

import pandas as pd
import streamlit as st

from hpner.evaluation.comparison import Comparison
from hpner.evaluation.measures.counts import count
from hpner.evaluation.measures.search import FALSE_MENTION, NOT_FOUND
from hpner.evaluation.outcome import Outcome
from hpner.figures import differences, render, report, tables, trust, verdict
from hpner.figures.layout import ALL_TYPES, Figure
from hpner.ui import charts, components, show, state
from hpner.ui.corpus_view import EVALUATOR, CorpusView

_LEFT = "left_compare"
_ABOUT_CHANCE = (
    "Documents are resampled 1,000 times, alike for every model. Each pair is judged alone."
)


def restore() -> None:
    """The verdict's buttons narrow Sentences to two models. Compare goes on as it was left."""
    left = st.session_state.pop(_LEFT, None)
    if left and left.models == state.current().models:
        state.change(hidden=left.hidden, matched=left.matched)


class Sections:
    """Shows each table and chart as it comes, and keeps it for the report."""

    def __init__(self, view: CorpusView, outcomes: Sequence[Outcome]) -> None:
        self._corpus_view, self._outcomes = view, outcomes
        self._type = state.current().type or None
        self._lines: list[str] = []
        self._figures: list[Figure] = []
        self._tables: dict[str, pd.DataFrame] = {}

    def charts(self, key: str, figures: Sequence[Figure], legend: str) -> None:
        self._figures += figures
        charts.show(key, figures, legend)

    def table(self, title: str, name: str, table: pd.DataFrame, about: str = "") -> None:
        """Of the type in view."""
        self._show(f"{title}: {self._type or ALL_TYPES.lower()}", name, table, about)

    def by_type(self) -> None:
        types = self._corpus_view.types(state.current())
        self._show("By type", "by-type", tables.by_type(self._outcomes, types))

    def answer(self, comparison: Comparison) -> None:
        conclusion, reasons = verdict.conclusion(comparison), verdict.reasons(comparison)
        self._lines += [conclusion, *reasons]
        words, buttons = st.container(border=True).columns([5, 1.2], vertical_alignment="center")
        words.html(render.answer(conclusion, _about_the_charts(comparison), reasons))
        ways = {
            NOT_FOUND: (len(comparison.lead.only_ahead.kind), "missed"),
            FALSE_MENTION: (count(comparison.rows(comparison.behind)).fp, "false"),
        }
        if any(number for number, _ in ways.values()):
            buttons.caption(show.literal(f"Errors of {comparison.behind.name}"))
        for kind, (number, word) in ways.items():
            if number and buttons.button(f"Read the {number:,} {word}", width="stretch"):
                self._open_sentences(comparison, kind)

    def evidence(self, comparison: Comparison | None) -> None:
        if not comparison:
            st.caption("There is nothing to compare yet.")
            return
        level = f"{state.current().precision:g}% precision"
        if comparison.is_reached:
            title = f"Is the difference real? Recall at {level}"
            self.table(
                title, "differences", differences.at_the_precision(comparison), _ABOUT_CHANCE
            )
        if comparison.counts_as_set:
            title = "Is the difference real? As they are set"
            self.table(title, "differences-as-set", differences.as_set(comparison), _ABOUT_CHANCE)
        title = f"Where {comparison.ahead.name} and {comparison.behind.name} differ"
        how = f"at {level}" if comparison.is_matched else "as they are set"
        about = f"Gold mentions that only one finds, {how}."
        self.table(title, "lead", differences.by_slice(comparison), about)

    def reliability(self) -> None:
        scored = [outcome for outcome in self._outcomes if outcome.tagger.abilities.has_scores]
        if not scored:
            st.caption("None of these models has scores.")
            return
        dev, palette = self._corpus_view.splits.get("dev"), self._corpus_view.palette
        with show.waiting("The models are reading dev"):
            fits = self._corpus_view.calibrations(scored)
        show.heading("Does a score of 0.9 mean right nine times in ten?")
        note = "On the dashed line it does. Calibration keeps the mentions' order, and every curve."
        if not fits:
            note += " It needs these models' scores on a dev split."
        elif dev == scored[0].split:
            note += " It is fitted on this split; look at test to judge it."
        st.caption(note)
        names = render.names(palette, [outcome.name for outcome in scored])
        self.charts("compare reliability", trust.reliability_diagrams(scored, fits, palette), names)

    def papers_methods(self) -> None:
        st.toggle(
            "Add dotted curves above, with an O bias in place of a threshold",
            help="An O bias is added to each word's score for being outside any mention.",
            **state.bound("o_bias_curves"),
        )
        dev, test = (self._corpus_view.splits.get(name) for name in ("dev", "test"))
        label = "The paper's rule: choose a threshold on dev for each precision, report on test"
        if dev and test and st.toggle(label, **state.bound("rule")):
            with show.waiting("The models are reading dev and test"):
                both = (
                    o
                    for o in self._outcomes
                    if o.tagger.model.covers(dev.text) and o.tagger.model.covers(test.text)
                )
                pairs = [
                    (EVALUATOR.evaluate_on(dev, outcome), EVALUATOR.evaluate_on(test, outcome))
                    for outcome in both
                ]
            about = "For each level, the threshold with the best dev F1 of those that reach it."
            self.table(
                "The paper's rule", "papers-rule", tables.papers_rule(pairs, self._type), about
            )

    def report_button(self) -> None:
        selection, palette = state.current(), self._corpus_view.palette
        about = [f"{selection.corpus}, {selection.split}: {self._type or ALL_TYPES.lower()}"]
        about += self._lines
        about += [
            f"{o.name}: {' '.join(o.settings.tag_options) or 'neutral settings'}"
            for o in self._outcomes
        ]
        if selection.matched:
            about.append(
                f"Thresholds are matched at {selection.precision:g}% precision on this split."
            )
        legend = render.legend(self._outcomes, self._type, palette)
        parts = about, legend, self._figures, self._tables, palette, components.asset("pages.css")
        st.download_button(
            "Save as an HTML report",
            lambda: report.report(*parts),
            "hpner-comparison.html",
            "text/html",
            on_click="ignore",
        )

    def _show(self, title: str, name: str, table: pd.DataFrame, about: str = "") -> None:
        self._tables[title] = table
        show.heading(title)
        if about:
            st.caption(about)
        show.table(name, table, self._corpus_view.palette)

    def _open_sentences(self, comparison: Comparison, kind: str) -> None:
        pair = {comparison.ahead.name, comparison.behind.name}
        others = [outcome.name for outcome in self._outcomes if outcome.name not in pair]
        st.session_state[_LEFT] = state.current()
        state.search(
            kind=kind,
            only=comparison.behind.name,
            disagree=kind == NOT_FOUND,
            hidden=(*state.current().hidden, *others),
            matched=comparison.is_matched,
        )


def _about_the_charts(comparison: Comparison) -> str:
    """Where they do not show what the verdict counts."""
    said, is_matched = [], state.current().matched
    if comparison.is_matched != is_matched:
        said.append(f"The dots and bars below are {'matched' if is_matched else 'as set'}.")
    if comparison.is_reached and not comparison.type and len(comparison.split.types) > 1:
        said.append("A curve has one threshold for all types.")
    return " ".join(said)
