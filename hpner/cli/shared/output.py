"""What commands print: results on standard output, and messages and bars on standard error."""

import json
import os
import sys
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import cache
from typing import TYPE_CHECKING

from hpner.corpus.inputs.finding import Identity, identity
from hpner.system.errors import printable, printable_json, printable_lines

if TYPE_CHECKING:  # these are slow to load, and many a command needs none of them
    from rich.console import Console
    from rich.progress import Progress

    from hpner.networks.storage.card import EpochResult
    from hpner.training.request import Listener, Watcher

_SECONDS_BETWEEN_LINES = 5


@cache
def _messages() -> "Console":
    from rich.console import Console

    return Console(stderr=True, markup=False, highlight=False, emoji=False, soft_wrap=True)


def say(message: str) -> None:
    """Print one line to standard error, above any progress bar, with no markup or code obeyed."""
    _messages().print(printable(message))


def print_json(value: object) -> None:
    """Print a value as one line of JSON, in which no control character stands bare."""
    print(printable_json(json.dumps(value, ensure_ascii=False)))


def print_data(text: str) -> None:
    """Print text that has no escapes of its own: exact in a file or pipe, escaped on a terminal."""
    print(printable_lines(text) if sys.stdout.isatty() else text, end="")


def own_files() -> set[Identity]:
    """Identify the files into which the user has redirected the output and the messages."""
    found = set()
    for stream in (sys.stdout, sys.stderr):
        with suppress(OSError, ValueError):
            found.add(identity(os.fstat(stream.fileno())))
    return found


def progress_bar(*, hidden: bool = False) -> "Progress":
    from hpner.cli.shared.bars import bar_on  # it loads rich

    return bar_on(_messages(), hidden=hidden)


@contextmanager
def counting_runs() -> Iterator["Listener"]:
    """Show a bar for a sweep, and a line whenever the number of finished runs changes."""
    say_once = cache(say)
    with progress_bar() as bar:
        task = bar.add_task("Training", total=None)

        def listener(finished: int, total: int) -> None:
            bar.update(task, completed=finished, total=total)
            say_once(f"{finished} of {total} runs are finished")

        yield listener


@contextmanager
def counting_files(files: int, size: int, *, is_printing: bool) -> Iterator["Listener"]:
    """Show how many files and bytes are tagged: as a bar on a terminal, and else now and then."""
    is_hidden = is_printing and sys.stdout.isatty()  # the results themselves show progress
    last_said = time.monotonic()
    with progress_bar(hidden=is_hidden) as bar:
        task = bar.add_task("Tagging", total=size or None)

        def listener(files_done: int, bytes_done: int) -> None:
            nonlocal last_said
            said = f"{files_done:,} of {files:,} files are finished"
            if files == 1:
                said = f"{bytes_done / 10**6:,.1f} MB are tagged"
            bar.update(task, completed=bytes_done, description=said)
            is_due = time.monotonic() - last_said > _SECONDS_BETWEEN_LINES
            if not _messages().is_terminal and (is_due or files_done == files > 1):
                last_said = time.monotonic()
                say(said)

        yield listener


@contextmanager
def watching(title: str, *, shows_sizes: bool = False) -> Iterator["Watcher"]:
    """Show a bar for training, and a line for each epoch."""
    from hpner.training.request import Watcher

    bar = progress_bar()
    task = bar.add_task(title, total=1.0)
    sizes, epochs = "", 0

    def prepared(train: int, dev: int) -> None:
        nonlocal sizes
        sizes = f": {train:,} sentences, and {dev:,} for dev" if shows_sizes else ""
        shown.enter_context(bar)  # only now, since a download has a bar of its own

    def started(device: str, done: tuple["EpochResult", ...], planned: int) -> None:
        nonlocal epochs
        epochs = planned
        resumed = f", going on after epoch {len(done)}" if done else ""
        say(f"Training on {device}{sizes}{resumed}")

    def advanced(share: float) -> None:
        bar.update(task, completed=share)

    def finished_epoch(result: "EpochResult") -> None:
        f1 = "undefined" if result.dev_f1 is None else f"{100 * result.dev_f1:.2f}"
        figures = f"loss {result.loss:.4f}, dev F1 {f1}, {result.seconds:.0f} s"
        say(f"Epoch {result.epoch}/{epochs}: {figures}")

    with ExitStack() as shown:
        yield Watcher(started, advanced, finished_epoch, say, prepared)
