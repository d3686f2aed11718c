"""Marking a review's mentions in the terminal."""

import sys
from collections.abc import Iterator
from contextlib import suppress

from rich.console import Console
from rich.text import Text

from hpner.cli.shared import keys
from hpner.cli.shared.output import say
from hpner.evaluation.verifying.review import RULE, Review
from hpner.evaluation.verifying.sampling import spaced
from hpner.system.errors import InputError, printable, shorten
from hpner.workspace import reviews

_MARKS = {"y": True, "yes": True, "n": False, "no": False}
_UNDO, _STOP = ("u", "undo", "\x7f", "\b"), ("q", "quit")
_KEYS = "Y is right, N is wrong, U undoes a mark, and Q stops until later."
_screen = Console(stderr=True, markup=False, highlight=False, emoji=False, soft_wrap=True)


def mark(name: str) -> None:
    """Ask for marks until none is left, or the user stops. Each is saved at once."""
    if sys.stdin is None or sys.stdin.closed:  # as it is once the text has been read from it
        cause = "the review is saved, but standard input is used up and can give no marks"
        raise InputError(f"{cause}. To mark, run: hpner verify --review {name}")
    say(f"{RULE} {_KEYS}")
    with keys.answers() as answers, suppress(KeyboardInterrupt):
        _ask(name, answers)


def _ask(name: str, answers: Iterator[str]) -> None:
    review = reviews.read(name)
    while not review.is_done:
        place = review.unmarked[0]
        _show(review, place)
        answer = _next_answer(answers)
        if answer in _STOP:
            return
        if answer in _MARKS:
            if reviews.change_marks(name, [reviews.Change(place, None, _MARKS[answer])]):
                say("That mention was just marked otherwise elsewhere, and that mark stays.")
        elif place:
            reviews.change_marks(name, [reviews.Change(place - 1, review.marks[place - 1], None)])
        review = reviews.read(name)


def _next_answer(answers: Iterator[str]) -> str:
    for answer in answers:
        if answer in (*_MARKS, *_UNDO, *_STOP):
            return answer
        if not keys.are_pressed():  # the answers after it would go to the wrong mentions
            raise InputError(f"{shorten(answer)} is not a mark; give y, n or u for each mention")
        say(_KEYS)
    return _STOP[0]


def _show(review: Review, place: int) -> None:
    item = review.items[place]
    parts = (item.before, item.mention, item.after, item.type)
    before, mention, after, type_ = (printable(spaced(part)) for part in parts)
    _screen.print()
    _screen.print(Text(f"Mention {place + 1:,} of {len(review.items):,}", "bold"))
    _screen.print(Text.assemble(before, (f"[[{mention}]]", "bold reverse"), after))
    _screen.print(Text(f"Is [[{mention}]] a right {type_}? [y/n/u/q]"))
