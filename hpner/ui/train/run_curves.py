"""Training runs, drawn over each other."""

from collections.abc import Sequence

import streamlit as st

from hpner.figures import curves, render
from hpner.figures.palette import Palette
from hpner.models import catalog
from hpner.networks.storage.card import EpochResult
from hpner.ui import charts, controls, job_list, selection, state
from hpner.workspace import jobs
from hpner.workspace.jobs import Job

_MOST_CURVES = 6


class _Runs(controls.Names):
    """Some runs. One that has been discarded or removed drops out without a warning."""

    def _read(self, texts: Sequence[str]) -> tuple[str, ...]:
        return tuple(name for name in selection.read_names(texts) if name in self.options)


def show() -> None:
    """Draw this corpus's jobs until they are taken off, and any other run that the user adds."""
    corpus = state.current().corpus
    listed, _ = jobs.listed()
    models = {name: t.model for name, t in catalog.at_hand().taggers.items() if t.model.history}
    runs = [job for job in reversed(listed.values()) if _has_a_curve(job)]
    labels = {job.name: _label(job.name, job.request.listed_as, corpus) for job in runs}
    for job in runs:
        if job.request.corrections:  # its dev F1 is on other labels
            labels[job.name] += ", with corrections"
    labels |= {n: _label(n, model.corpus, corpus) for n, model in models.items() if n not in labels}
    shown = _choose(labels, usual=[job.name for job in runs if job.request.listed_as == corpus])

    def draw(now: dict[str, Job], _faults: object) -> None:
        histories = {name: model.history for name, model in models.items()}
        histories |= {name: job.status.history for name, job in now.items() if job.status.history}
        drawn = {labels[name]: histories[name] for name in shown if name in histories}
        _chart(drawn, is_awaited=bool(shown))

    job_list.keep_fresh(draw)


def _has_a_curve(job: Job) -> bool:
    will_have_one = job.status.state == "running" and job.request.task in ("model", "best")
    return bool(job.status.history) or will_have_one


def _label(name: str, trained_on: str | None, corpus: str | None) -> str:
    """Name a run, with its corpus if that is another, since its dev F1 is then no rival."""
    return name if trained_on == corpus else f"{name}, on {trained_on}"


def _choose(labels: dict[str, str], usual: Sequence[str]) -> list[str]:
    """Ask which runs to draw. The address holds the changes to `usual`, so a new job joins in."""
    added, taken_off = _Runs("train_runs", labels), _Runs("train_runs_off", labels)
    wanted = {*usual, *added.value} - {*taken_off.value}
    shown = [name for name in labels if name in wanted][-_MOST_CURVES:]

    def choose(names: list[str]) -> None:
        added.set([name for name in names if name not in usual])
        taken_off.set([name for name in usual if name not in names])

    st.multiselect(
        "Runs to overlay",
        list(labels),
        format_func=labels.__getitem__,
        max_selections=_MOST_CURVES,
        placeholder="Choose trained models, to see how their dev F1 grew",
        **state.bound("overlay", choose, shown),
    )
    return shown


def _chart(histories: dict[str, tuple[EpochResult, ...]], *, is_awaited: bool) -> None:
    if histories:
        palette = Palette.of([], list(histories))
        legend = render.legend_of_names(histories, palette)
        charts.show("training", curves.dev_f1(histories, palette), legend)
    elif is_awaited:
        st.caption("The chart of dev F1 appears here after the first epoch.")
