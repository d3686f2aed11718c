"""Training jobs, followed as they run."""

from collections.abc import Callable
from dataclasses import replace

import streamlit as st

from hpner.system.errors import InputError, counted
from hpner.ui import resolving, state, widgets, wording
from hpner.workspace import jobs
from hpner.workspace.jobs import Job

POLL_SECONDS = 1
_ENDINGS = {
    "cancelled": "Cancelled. Resume goes on from its last saved step.",
    "interrupted": "Its process was ended from outside. Resume goes on from its last saved step.",
}


def follow(is_shown: Callable[[Job], bool] = lambda _: True, if_none: str = "") -> None:
    """Show a card for each job, and keep it fresh. `if_none` is said in place of no cards."""

    def cards(listed: dict[str, Job], faults: list[InputError]) -> None:
        for fault in faults:
            widgets.error(str(fault))
        shown = [job for job in listed.values() if is_shown(job)]
        for job in shown:
            with st.container(border=True):
                _card(job)
        if if_none and not shown:
            st.caption(if_none)

    keep_fresh(cards)


def keep_fresh(draw: Callable[[dict[str, Job], list[InputError]], None]) -> None:
    """Draw from what `jobs.listed` gives, again and again while a job runs.

    When a job starts or ends, the whole page runs again.
    """
    was_running = _running(jobs.listed()[0])

    @st.fragment(run_every=POLL_SECONDS if was_running else None)
    @widgets.explained()
    def part() -> None:
        listed, faults = jobs.listed()
        if _running(listed) != was_running:
            st.rerun()
        draw(listed, faults)

    part()


def progress(job: Job) -> None:
    left, done = job.status.seconds_left, job.status.share_done
    about = "starting"
    if left is not None:
        about = f"{left:.0f} s left" if left < 100 else f"{left / 60:.0f} min left"
    text = f"Training {job.name}: {done:.0%}, {about}. You can close this tab meanwhile."
    st.progress(done, widgets.literal(text))


def _running(listed: dict[str, Job]) -> set[str]:
    return {name for name, job in listed.items() if job.status.state == "running"}


def _card(job: Job) -> None:
    status = job.status
    st.markdown(f"**{widgets.literal(job.name)}** · {widgets.literal(_summary(job))}")
    with widgets.row():
        if job.is_stopping:
            st.button("Cancelling…", f"Cancel_{job.name}", disabled=True)
        elif status.state == "running":
            _button("Cancel", job, jobs.cancel)
        elif status.state == "finished":
            _open_buttons(job)
            _button("Take off this list", job, jobs.forget)
        else:
            _button("Resume", job, jobs.resume)  # first, where a second click on Cancel lands
            _discard_menu(job)
    if job.is_stopping:
        st.caption("It stops at its next step, and keeps what it has saved.")
    elif status.state == "running":
        progress(job)
    elif status.state == "failed":
        widgets.error(f"Failed: {status.cause}")
    elif status.state in _ENDINGS:
        st.caption(_ENDINGS[status.state])
    if status.notes:
        st.caption(widgets.literal(wording.for_the_app(status.notes)))


def _discard_menu(job: Job) -> None:
    with st.popover("Discard", key=f"discard_menu_{job.name}"):
        question = f"Delete {job.name} and its progress? It can then not be resumed."
        st.markdown(widgets.literal(question))
        _button("Yes, delete it", job, jobs.forget)


def _summary(job: Job) -> str:
    request, history = job.request, job.status.history
    what = {
        "model": request.options.model,
        "best": "the best recipe",
        "ensemble": f"{request.scale.members} resampled {request.options.model} models",
        "experiments": "the high-precision paper's experiments",
        "curves": "the structure regularization paper's experiments",
    }[request.task]
    on = request.listed_as
    if request.corrections:
        on += f" with {counted(len(request.corrections), 'correction')}"
    start = f", from {request.options.init}" if request.options.init else ""
    f1 = history[-1].dev_f1 if history else None
    score = "" if f1 is None else f", dev F1 {100 * f1:.2f} after epoch {len(history)}"
    doing = "cancelling" if job.is_stopping else job.status.state
    return f"{what} on {on}{start}: {doing}{score}"


def _button(label: str, job: Job, action: Callable[[str], None]) -> None:
    if st.button(label, f"{label}_{job.name}"):
        with widgets.explained():
            with widgets.waiting("Working"):
                action(job.name)
            st.rerun()


def _open_buttons(job: Job) -> None:
    if job.request.task in jobs.PAPER_TASKS:
        if st.button("Open in Papers", f"open_{job.name}", type="primary"):
            state.change(paper=jobs.PAPER_TASKS[job.request.task], results=job.name)
            st.switch_page("pages/papers.py")
        return
    if st.button("Open in Trade-off", f"open_{job.name}", type="primary"):
        _open_model(job, "trade_off")
    if st.button("Export it", f"export_{job.name}"):
        _open_model(job, "export")


def _open_model(job: Job, page: str) -> None:
    selection = replace(state.current().without_export(), models=(job.name,), hidden=())
    state.keep(resolving.on_corpus(selection, job.request.listed_as))
    st.switch_page(f"pages/{page}.py")
