"""Marking mentions. `assets/marking.js` is sent the next ones ahead, so a key waits for nothing."""

from dataclasses import dataclass
from functools import partial
from typing import Literal

import msgspec
import streamlit as st

from hpner.evaluation.verifying.prospects import prospects
from hpner.evaluation.verifying.review import RULE, Review
from hpner.figures.palette import Palette
from hpner.figures.reviews import in_context
from hpner.system.errors import EXPLAINED, explain
from hpner.ui import components, widgets
from hpner.workspace import reviews

_AHEAD, _BEHIND = 30, 10  # how many mentions the script is sent, on each side of the next one
_PROSPECTS_PIXELS = 140
_ANSWER = "marking_answer"


@dataclass(frozen=True)
class _Report:
    """What the script sends: the changes that it has not yet seen saved."""

    id: str
    sample: str
    changes: list[reviews.Change]


@dataclass(frozen=True)
class _Answer:
    """The id of the last report if it was saved, and what the user must know of it."""

    sample: str = ""
    saved: str | None = None
    notice: str = ""


def show(name: str, review: Review) -> None:
    said = [] if review.is_done else prospects(review)
    # Those of many types scroll, so that the mention and its buttons stay in view.
    height: int | Literal["content"] = _PROSPECTS_PIXELS if len(said) > 2 else "content"
    with st.container(gap="xsmall", height=height, border=False):
        for prospect in sorted(said, key=lambda each: each.is_within_reach):
            say = st.caption if prospect.is_within_reach else st.warning
            say(widgets.literal(prospect.words))
    if review.items:
        _mentions(name, review.is_done)


@st.fragment
@widgets.explained()
def _mentions(name: str, was_done: bool) -> None:
    review = reviews.read(name)
    if review.is_done != was_done:
        st.rerun()
    answer = st.session_state.get(_ANSWER)
    if not answer or answer.sample != review.digest:
        answer = _Answer()
    unmarked = review.unmarked
    first = unmarked[0] if unmarked else len(review.items)
    places = [*range(max(0, first - _BEHIND), first), *unmarked[:_AHEAD]]
    palette = Palette.of({item.type for item in review.items}, [])
    data = {
        "review": name,
        "sample": review.digest,
        "rule": RULE,
        "marks": review.marks,
        "mentions": {place: in_context(review.items[place], palette) for place in places},
        "saved": answer.saved,
        "notice": answer.notice,
    }
    key = f"marking_{review.digest[:12]}"
    save = partial(_save, name, key)
    components.mount("marking", key, msgspec.json.encode(data), on_report_change=save)


def _save(name: str, key: str) -> None:
    reported = st.session_state.get(key) or {}  # the key goes with the page
    sent = reported.get("report")
    if not sent:
        return
    report = msgspec.convert(sent, _Report)
    try:
        # The review may have been removed, and another made under its name.
        is_same = reviews.read(name).digest == report.sample
        refused = reviews.change_marks(name, report.changes) if is_same else []
        answer = _Answer(report.sample, report.id, _about_refused(refused))
    except EXPLAINED as error:  # a callback cannot draw in its fragment
        answer = _Answer(report.sample, None, f"Your last marks are not saved: {explain(error)}")
    st.session_state[_ANSWER] = answer


def _about_refused(refused: list[reviews.Change]) -> str:
    if not refused:
        return ""
    numbers = ", ".join(f"{change.place + 1:,}" for change in refused)
    return (
        f"Mention {numbers} was just marked otherwise elsewhere. That mark stays until you undo it."
    )
