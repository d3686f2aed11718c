"""Training runs, drawn over each other."""

import streamlit as st

from hpner.figures import curves, render
from hpner.figures.palette import Palette
from hpner.models import catalog
from hpner.ui import charts, state
from hpner.workspace.jobs import Job

_MOST_CURVES = 6
_KEY = "overlay"


def show(jobs: dict[str, Job]) -> None:
    """Draw this corpus's jobs until they are taken off, and any other run that the user adds."""
    corpus = state.current().corpus
    histories = {n: job.status.history for n, job in reversed(jobs.items()) if job.status.history}
    usual = {name for name in histories if jobs[name].request.listed_as == corpus}
    models = {name: tagger.model for name, tagger in catalog.at_hand().taggers.items()}
    histories |= {n: m.history for n, m in models.items() if m.history and n not in histories}
    corpora = {name: model.corpus for name, model in models.items()}
    corpora |= {name: job.request.listed_as for name, job in jobs.items()}

    def label(name: str) -> str:
        """Name a run, with its corpus if that is another, since its dev F1 is then no rival."""
        return name if corpora[name] == corpus else f"{name}, on {corpora[name]}"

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
            legend = render.legend_of_names(chosen, palette)
            charts.show("training", curves.dev_f1(chosen, palette), legend)
