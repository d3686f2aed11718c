"""Rules that choose a threshold for the user: the best Fβ, and the paper's."""

from dataclasses import replace

import streamlit as st

from hpner.figures import tables
from hpner.ui import pins, show, state
from hpner.ui.bench import Bench
from hpner.ui.selection import BETA_RANGE
from hpner.workflows.points import Outcome


def pin_by_f_beta(bench: Bench) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        is_pressed = st.button("Pin each model's best Fβ")
        state.number("β", "beta", BETA_RANGE, step=0.1, width=180)
        st.caption("The β of Fβ: under 1 favours precision. It picks the threshold, on this split.")
    if not is_pressed:
        return
    selection = state.current()
    types = bench.types_in_view(selection)
    for outcome in bench.live(selection):
        if best := outcome.curve(selection.type or None).at_best_f(selection.beta):
            thresholds = {**outcome.settings.thresholds, **dict.fromkeys(types, best.threshold)}
            pins.add(bench, outcome.name, replace(outcome.settings, thresholds=thresholds))
    st.rerun()


def papers_rule(bench: Bench, outcomes: list[Outcome]) -> None:
    if not {"dev", "test"} <= set(bench.splits):
        return
    if st.toggle(
        "The paper's rule: choose on dev for each precision, report on test", **state.bound("rule")
    ):
        type_ = state.current().type or None
        with st.spinner("Tagging every split"):
            dev, test = bench.splits["dev"], bench.splits["test"]
            both = (o for o in outcomes if o.model.covers(dev) and o.model.covers(test))
            pairs = [(outcome.on(dev), outcome.on(test)) for outcome in both]
        st.caption(
            "For each level, the threshold with the best dev F1 of those that reach it on dev."
        )
        show.table("papers-rule", tables.papers_rule(pairs, type_), bench.palette)
