"""Which model is better, as set or at the same precision?"""

import streamlit as st

from hpner.figures import bars, curves, render, tables
from hpner.figures.layout import ALL_TYPES
from hpner.ui import charts, choosing, controls, frame, show, state

frame.enter()
bench = controls.header("compare", with_pins=True)
outcomes = controls.compared(bench, least=2)
selection, palette = state.current(), bench.palette
type_, wanted = selection.type or None, selection.precision / 100
about = show.literal(type_ or ALL_TYPES.lower())

figures = [
    curves.precision_recall(outcomes, type_, wanted, palette, with_o_bias=selection.o_bias_curves),
    bars.recall_by_length(outcomes, type_, palette),
    bars.error_kinds(outcomes, type_, palette),
    bars.confusions(outcomes, type_, palette),
]
charts.show("compare", figures, render.legend(outcomes, type_, palette))
st.toggle("O-bias curves, dotted: a bias in place of a threshold", **state.bound("o_bias_curves"))
choosing.papers_rule(bench, outcomes)

st.subheader("By type", anchor=False)
show.table("by-type", tables.by_type(outcomes, bench.types(selection)), palette)
left, right = st.columns(2, gap="large")
with left:
    st.subheader(f"Recall by length: {about}", anchor=False)
    show.table("recall-by-length", tables.recall_by_length(outcomes, type_), palette)
    st.subheader(f"Confused types: {about}", anchor=False)
    show.table("confusions", tables.confusions(outcomes, type_), palette)
with right:
    st.subheader(f"Errors by kind: {about}", anchor=False)
    show.table("error-kinds", tables.error_kinds(outcomes, type_), palette)
