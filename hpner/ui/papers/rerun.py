"""Running a paper's experiments on a corpus at hand."""

from typing import NamedTuple

import streamlit as st

from hpner.corpus.splits import Corpus
from hpner.training.options import CURVE_SEEDS, PAPERS_FIRST_MODELS, Options, Paper, Scale
from hpner.ui import controls, header, job_list, state, widgets
from hpner.ui.train import more_options
from hpner.workspace import jobs
from hpner.workspace.jobs import PAPER_TASKS, Request
from hpner.workspace.names import free_name


class _Size(NamedTuple):
    about: str
    epochs: int
    scale: Scale


_FIRST_LOOK, _AS_SHIPPED = "A first look", "Like the shipped results"
_SIZES: dict[Paper, dict[str, _Size]] = {
    "high-precision": {
        _FIRST_LOOK: _Size("1 seed, 5 members; about 5 minutes on the sample", 8, Scale(1, 5, 3)),
        _AS_SHIPPED: _Size("3 seeds, 20 members; about 4 times as long", 16, Scale(3, 20, 6)),
        "The paper's": _Size("3 seeds, 100 members; about 18 times as long", 20, Scale()),
    },
    "structure-regularization": {
        _FIRST_LOOK: _Size("3 seeds of 10 passes; a few minutes", 10, Scale(seeds=3)),
        _AS_SHIPPED: _Size(f"{CURVE_SEEDS} seeds of 20 passes", 20, Scale(seeds=CURVE_SEEDS)),
    },
}


def menu(paper: Paper) -> None:
    task = next(task for task in PAPER_TASKS if PAPER_TASKS[task] == paper)
    key = f"rerun_{len(jobs.listed()[0])}"  # a new job closes it
    with st.popover("Run it on a corpus", key=key), st.container(width=420), widgets.explained():
        corpus, path = header.choose_corpus(st.container())
        sizes = _SIZES[paper]
        chosen = controls.Choice(f"{task}_size", sizes)
        st.radio("Size", sizes, captions=[size.about for size in sizes.values()], **chosen.bound())
        size = sizes[chosen.value]
        vectors = more_options.word_vectors("papers_vectors") if paper == "high-precision" else None
        if not {"train", "test"} <= Corpus.open(path).files.keys():
            header.offer_to_split(corpus, "The experiments need a training and a test split.")
        elif st.button("Start the experiments", type="primary"):
            options = Options(PAPERS_FIRST_MODELS[paper], size.epochs, vectors=vectors)
            request = Request(task, str(path.absolute()), corpus, options, size.scale)
            jobs.start(free_name(f"{corpus}-{task}"), request)
            st.rerun()


def show_jobs(paper: Paper) -> None:
    """Follow a paper's unfinished jobs, and open the results of one that finishes meanwhile."""
    listed, _ = jobs.listed()
    names = {name for name, job in listed.items() if PAPER_TASKS.get(job.request.task) == paper}
    unfinished = {name for name in names if listed[name].status.state != "finished"}
    just_finished = (names - unfinished) & st.session_state.get(f"awaited_{paper}", set())
    if just_finished:
        state.change(results=min(just_finished))
    st.session_state[f"awaited_{paper}"] = unfinished
    if unfinished:
        job_list.follow(lambda job: job.name in unfinished)
