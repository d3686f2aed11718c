"""The paper's exact method at the dragged costs: a fine-tune, whose model joins the chart."""

from dataclasses import replace

import streamlit as st

from hpner.corpus.corrections.correction import Correction
from hpner.decoding.costs import Costs
from hpner.system.errors import InputError, counted
from hpner.training.options import Options, Scale
from hpner.ui import corrections, job_list, state, widgets
from hpner.ui.corpus_view import MOST_MODELS, CorpusView
from hpner.workspace import jobs
from hpner.workspace.jobs import Request
from hpner.workspace.names import free_name


def menu(view: CorpusView) -> None:
    """Offer a fine-tune. It is outside a drag's fragment, and so reads the costs when pressed."""
    taggers = (view.taggers[name] for name in state.current().models or ())
    names = [tagger.name for tagger in taggers if tagger.model.preset and not tagger.why_no_costs]
    key = f"fine_tune_{len(state.current().awaited)}"  # a new job closes it
    with st.popover("Fine-tune", width="stretch", disabled=not names, key=key), widgets.explained():
        st.caption(
            "The cost sliders give a live estimate. This trains a copy at these costs alone, for "
            f"{Scale.tuning_epochs} more epochs on this corpus, and adds it to the chart."
        )
        name = st.selectbox("Model to fine-tune", names, len(names) - 1 if names else None)
        to_learn = corrections.in_use_for_training(view.corpus.path)
        if to_learn:
            st.caption(f"It trains with the {counted(len(to_learn), 'correction')} of the gold.")
        if st.button("Fine-tune at these costs") and name:
            _start(view, name, state.current().costs, to_learn)
            st.rerun()


def follow_awaited() -> None:
    if state.current().awaited:
        _follow()


def _start(
    view: CorpusView, model: str, costs: Costs | None, to_learn: tuple[Correction, ...]
) -> None:
    if costs is None:
        raise InputError("The costs are neutral. Drag one first, and then fine-tune.")
    selection = state.current()
    preset = view.taggers[model].model.preset
    assert preset
    view.corpus.train_and_dev()  # a corpus with no training text is refused here, not in the job
    options = Options(preset, Scale.tuning_epochs, init=model, costs=costs)
    path = str(view.corpus.path.absolute())
    request = Request("model", path, str(selection.corpus), options, Scale(), to_learn)
    running = (job for job in jobs.listed()[0].values() if job.status.state == "running")
    name = next((job.name for job in running if job.request == request), None)
    if name is None:
        name = free_name(f"{model}-tuned-{costs.slug}")
        jobs.start(name, request)
    state.change(awaited=tuple(dict.fromkeys([*selection.awaited, name])))


@st.fragment(run_every=2 * job_list.POLL_SECONDS)
def _follow() -> None:
    selection = state.current()
    listed, _ = jobs.listed()
    for name in selection.awaited:
        job = listed.get(name)
        if job is None or job.status.state in ("finished", "cancelled"):
            rest = tuple(other for other in selection.awaited if other != name)
            models = selection.models or ()
            if job and job.status.state == "finished" and name not in models:
                models = (*models[1 - MOST_MODELS :], name)
            state.keep(replace(selection, awaited=rest, models=models))
            st.rerun()
        elif job.status.state == "running":
            job_list.progress(job)
        else:
            cause = job.status.cause or "its process was ended"
            widgets.error(f"Training {name} stopped: {cause}. Resume or discard it on Train.")
