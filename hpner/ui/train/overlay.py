"""Training runs, drawn over each other."""

import streamlit as st

from hpner.figures import render, training
from hpner.figures.palette import Palette
from hpner.models import catalog
from hpner.networks.storage.card import Pass
from hpner.ui import charts, state
from hpner.workspace.jobs import Job

_MOST_CURVES = 6
_KEY = "overlay"


def show(jobs: dict[str, Job]) -> None:
    """A job on this corpus is drawn until it is taken off. Any other run can be added."""
    histories: dict[str, tuple[Pass, ...]] = {
        name: job.status.history for name, job in reversed(jobs.items()) if job.status.history
    }
    usual = {name for name in histories if jobs[name].request.listed_as == state.current().corpus}
    models = {name: tagger.model for name, tagger in catalog.taggers()[0].items()}
    histories |= {n: m.history for n, m in models.items() if m.history and n not in histories}
    corpora = {name: model.corpus for name, model in models.items()}
    corpora |= {name: job.request.listed_as for name, job in jobs.items()}

    def label(name: str) -> str:
        """Dev F1 on another corpus is no rival, so such a run says where it is from."""
        return name if corpora[name] == state.current().corpus else f"{name}, on {corpora[name]}"

    is_shown: dict[str, bool] = st.session_state.setdefault(_KEY, {})
    shown = [name for name in histories if is_shown.get(name, name in usual)][-_MOST_CURVES:]

    def choose(names: list[str]) -> None:
        is_shown.update({name: name in names for name in (*shown, *usual, *names)})

    bound = state.bound(_KEY, choose, shown)
    st.multiselect(
        "Runs to overlay",
        list(histories),
        format_func=label,
        max_selections=_MOST_CURVES,
        placeholder="Choose trained models, to see how their dev F1 grew",
        **bound,
    )
    with st.container():
        if shown:
            chosen = {label(name): histories[name] for name in shown}
            palette = Palette.of([], list(chosen))
            charts.show("training", training.dev_f1(chosen, palette), render.names(palette))
