"""What `train` is asked for, and who hears how it goes. Free of torch, so refusals are quick."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Literal

from hpner.corpus.splits import Corpus
from hpner.networks.config import DEFAULT_MEMBERS
from hpner.networks.storage.card import EpochResult
from hpner.system.errors import InputError, check_range
from hpner.training.options import BEST, COPIES_RANGE, DEFAULT_COPIES, Options

Goal = Literal["model", "best", "bootstrap", "student"]
# Hears how many runs are finished, of how many, about once a second. It may raise to stop them.
Listener = Callable[[int, int], None]


@dataclass(frozen=True)
class Request:
    """What to train, on what, and where to save it. An ensemble's `options` are each member's."""

    goal: Goal
    corpus: Corpus
    options: Options
    out: Path | None = None  # only one model can do without
    overwrite: bool = False
    keeps_finished: bool = False  # the model in `out` may be from this request, killed just after
    members: int = DEFAULT_MEMBERS  # of a bootstrap, which `workers` or a `scheduler` train
    workers: int | None = None
    scheduler: str | None = None
    teacher: str | Path = ""  # of a student. It labels so many `copies` of the corpus, and `text`
    copies: int = DEFAULT_COPIES
    text: tuple[Path, ...] = ()
    teacher_renames: Mapping[str, str] = field(default_factory=dict)

    def __post_init__(self) -> None:
        if self.goal == "best" and self.out is None:
            cause = "the best recipe saves its members as it goes"
            raise InputError(f"{cause}; give it a folder as out")
        if self.goal == "student":
            check_range("the number of copies", self.copies, COPIES_RANGE)


def goal_for(model: str) -> Goal:
    """Say what a user who gives this as `--model` asks for."""
    return "best" if model == BEST else "model"


def unheard(*_: object) -> None:
    """Do nothing, in place of a listener."""


@dataclass(frozen=True)
class Watcher:
    """The functions that hear how training goes. Any of them may raise to stop it."""

    # It hears the device, the epochs that are done, and how many there will be.
    started: Callable[[str, tuple[EpochResult, ...], int], object] = unheard
    advanced: Callable[[float], None] = unheard  # the share done
    finished_epoch: Callable[[EpochResult], object] = unheard
    noted: Callable[[str], object] = unheard
    prepared: Callable[[int, int], object] = unheard  # first: the train and dev splits' sentences
    counted: Listener = unheard  # a bootstrap's members, of which nothing else is heard

    def within(self, start: float, stop: float) -> "Watcher":
        """Give a watcher for the part of the work that takes the share from `start` to `stop`."""
        return replace(self, advanced=lambda share: self.advanced(start + (stop - start) * share))
