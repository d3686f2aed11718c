"""Running a paper's experiments on a corpus at hand."""

from typing import NamedTuple

import streamlit as st

from hpner.corpus.splits import Corpus
from hpner.training.options import CURVE_SEEDS, PAPERS_FIRST_MODELS, Options, Paper, Scale
from hpner.ui import header, job_list, show, splitting, state
from hpner.ui.train import form
from hpner.workspace import jobs
from hpner.workspace.jobs import PAPER_TASKS, Request
from hpner.workspace.names import free_name


class _Size(NamedTuple):
    about: str
    epochs: int
    scale: Scale


_SIZES: dict[Paper, dict[str, _Size]] = {
    "high-precision": {
        "A first look": _Size(
            "1 seed, 5 members; about 5 minutes on the sample", 8, Scale(1, 5, 3)
        ),
        "Like the shipped results": _Size(
            "3 seeds, 20 members; about 4 times as long", 16, Scale(3, 20, 6)
        ),
        "The paper's": _Size("3 seeds, 100 members; about 18 times as long", 20, Scale()),
    },
    "structure-regularization": {
        "A first look": _Size("3 seeds of 10 passes; a few minutes", 10, Scale(seeds=3)),
        "Like the shipped results": _Size(
            f"{CURVE_SEEDS} seeds of 20 passes", 20, Scale(seeds=CURVE_SEEDS)
        ),
    },
}


def menu(paper: Paper) -> None:
    [task] = (task for task, own in PAPER_TASKS.items() if own == paper)
    key = f"rerun_{len(jobs.listed()[0])}"  # a new job closes it
    with st.popover("Run it on a corpus", key=key), st.container(width=420), show.explained():
        corpus, path = header.corpus(None, st.container())
        sizes = _SIZES[paper]
        size = sizes[st.radio("Size", sizes, captions=[own.about for own in sizes.values()])]
        vectors = form.word_vectors() if paper == "high-precision" else None
        if not {"train", "test"} <= Corpus.open(path).files.keys():
            splitting.offer(corpus, "The experiments need a training and a test split.")
        elif st.button("Start the experiments", type="primary"):
            options = Options(PAPERS_FIRST_MODELS[paper], size.epochs, vectors=vectors)
            request = Request(task, str(path.absolute()), corpus, options, size.scale)
            jobs.start(free_name(f"{corpus}-{task}"), request)
            st.rerun()


def show_jobs(paper: Paper) -> None:
    """Those that have no results yet. One that finishes meanwhile is opened."""
    awaited = st.session_state.setdefault(f"awaited_{paper}", set())
    own = {n: j for n, j in jobs.listed()[0].items() if PAPER_TASKS.get(j.request.task) == paper}
    unfinished = {name for name, job in own.items() if job.status.state != "finished"}
    if done := (awaited & own.keys()) - unfinished:
        state.change(results=min(done))
    st.session_state[f"awaited_{paper}"] = unfinished
    if unfinished:
        job_list.follow(lambda job: job.name in unfinished)
