"""Which model is better at the same precision, and is the difference real?"""

import streamlit as st

from hpner.figures import bars, curves, render, tables, trust
from hpner.figures.layout import ALL_TYPES
from hpner.ui import choosing, comparison, controls, frame, state

frame.enter()
bench = controls.header("compare", with_pins=True)
outcomes = controls.compared(bench, least=2, needs_precision=True)
selection, palette, sections = state.current(), bench.palette, comparison.Sections(bench, outcomes)
type_, wanted = selection.type or None, selection.precision / 100
about = type_ or ALL_TYPES.lower()

figures = [
    curves.precision_recall(outcomes, type_, wanted, palette, with_o_bias=selection.o_bias_curves),
    bars.recall_by_length(outcomes, type_, palette),
    bars.error_kinds(outcomes, type_, palette),
    bars.confusions(outcomes, type_, palette),
]
sections.charts("compare", figures, render.legend(outcomes, type_, palette))
options = st.container(horizontal=True, vertical_alignment="center")
options.toggle(
    "O-bias curves, dotted: a bias in place of a threshold", **state.bound("o_bias_curves")
)
choosing.papers_rule(bench, outcomes)

if len(outcomes) > 1:
    sections.table(
        f"Is the difference real? Recall at {selection.precision:g}% precision: {about}",
        "differences",
        trust.differences(outcomes, type_, wanted),
        "Documents are resampled 1,000 times, alike for every model. Each pair is judged alone.",
    )
sections.table("By type", "by-type", tables.by_type(outcomes, bench.types(selection)))
left, right = st.columns(2, gap="large")
with left:
    lengths = tables.recall_by_length(outcomes, type_)
    sections.table(f"Recall by length: {about}", "recall-by-length", lengths)
    sections.table(f"Confused types: {about}", "confusions", tables.confusions(outcomes, type_))
with right:
    sections.table(f"Errors by kind: {about}", "error-kinds", tables.error_kinds(outcomes, type_))
sections.table(f"Slices: {about}", "slices", trust.slices(outcomes, type_, sections.seen()))
sections.reliability()
with options:
    sections.report_button()
