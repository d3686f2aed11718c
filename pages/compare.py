"""Which model is better at the same precision, is the difference real, and why?"""

import streamlit as st

from hpner.figures import bars, curves, render, tables, trust
from hpner.ui import frame, header, show, state
from hpner.ui.compare import Sections, restore
from hpner.workflows.evaluation.contest import Contest

frame.enter()
restore()
bench = header.show_all("compare", with_pins=True)
row = header.thresholds(needs_precision=True)
outcomes = header.compared(bench, least=2)
selection, palette, sections = state.current(), bench.palette, Sections(bench, outcomes)
type_, wanted = selection.type or None, selection.precision / 100

contest = None
if len(outcomes) > 1 and bench.gold_types:
    contest = Contest(bench.as_set(selection), type_, wanted)
    with show.waiting("Resampling the documents"):
        sections.answer(contest)
figures = [
    curves.precision_recall(outcomes, type_, wanted, palette, with_o_bias=selection.o_bias_curves),
    bars.recall_by_length(outcomes, type_, palette),
    bars.error_kinds(outcomes, type_, palette),
    bars.confusions(outcomes, type_, palette),
]
sections.charts("compare", figures, render.legend(outcomes, type_, palette))

differences, types, errors, slices, scores, methods = st.tabs(
    ["Differences", "By type", "Lengths and errors", "Slices", "Scores", "The paper's methods"]
)
with differences:
    sections.evidence(contest)
with types:
    sections.by_type()
with errors:
    sections.table("Recall by length", "recall-by-length", tables.recall_by_length(outcomes, type_))
    sections.table("Errors by kind", "error-kinds", tables.error_kinds(outcomes, type_))
    sections.table("Confused types", "confusions", tables.confusions(outcomes, type_))
with slices:
    sections.table("Slices", "slices", trust.slices(outcomes, type_))
with scores:
    sections.reliability()
with methods:
    sections.papers_methods()
with row:
    sections.report_button()
