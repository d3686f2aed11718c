"""Which model is better at the same precision, is the difference real, and why?"""

from hpner.evaluation.comparison import Comparison
from hpner.figures import bars, curves, render, tables
from hpner.ui import controls, frame, header, state, widgets
from hpner.ui.compare import Sections
from hpner.ui.trade_off import fine_tuning

TABS = ["Differences", "By type", "Lengths and errors", "Slices", "Scores", "The paper's methods"]

frame.enter()
state.widen()
view = header.show_all("compare", with_pins=True)
fine_tuning.follow_awaited()
row = header.thresholds(needs_precision=True)
outcomes = header.compared(view, least=2)
selection = state.current()
type_, wanted, palette = selection.type_in_view, selection.wanted, view.palette
sections = Sections(view, outcomes)

comparison = None
if len(outcomes) > 1 and view.gold_types:
    comparison = Comparison(view.as_set(selection), type_, wanted)
    with widgets.waiting("Resampling the documents"):
        sections.answer(comparison)
by_o_bias = None
if selection.o_bias_curves:
    with widgets.waiting("Decoding at each O bias"):
        by_o_bias = view.by_o_bias(outcomes, type_)
figures = [
    curves.precision_recall(outcomes, type_, wanted, palette, by_o_bias=by_o_bias),
    bars.recall_by_length(outcomes, type_, palette),
    bars.error_kinds(outcomes, type_, palette),
    bars.confusions(outcomes, type_, palette),
]
sections.charts("compare", figures, render.legend(outcomes, type_, palette))

differences, types, errors, slices, scores, methods = controls.Choice("compare_tab", TABS).tabs()
with differences:
    sections.evidence(comparison)
with types:
    sections.by_type()
with errors:
    sections.table("Recall by length", "recall-by-length", tables.recall_by_length(outcomes, type_))
    sections.table("Errors by kind", "error-kinds", tables.error_kinds(outcomes, type_))
    sections.table("Confused types", "confusions", tables.confusions(outcomes, type_))
with slices:
    sections.table("Slices", "slices", tables.slices(outcomes, type_))
with scores:
    sections.reliability()
with methods:
    sections.papers_methods()
with row:
    sections.report_button(comparison)
