"""Training, as a command shows it."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from hpner.cli.common import progress_bar, say
from hpner.networks.storage.card import Pass

if TYPE_CHECKING:
    from hpner.training.train import Watcher


@contextmanager
def watching(title: str, passes: int, sizes: str = "") -> Iterator["Watcher"]:
    from hpner.training.train import Watcher  # it loads torch

    def started(device: str, done: tuple[Pass, ...]) -> None:
        resumed = f", going on after epoch {len(done)}" if done else ""
        say(f"Training on {device}{sizes}{resumed}")

    def finished_pass(result: Pass) -> None:
        f1 = "undefined" if result.dev_f1 is None else f"{100 * result.dev_f1:.2f}"
        figures = f"loss {result.loss:.4f}, dev F1 {f1}, {result.seconds:.0f} s"
        say(f"Epoch {result.epoch}/{passes}: {figures}")

    with progress_bar() as bar:
        task = bar.add_task(title, total=1.0)
        yield Watcher(started, lambda done: bar.update(task, completed=done), finished_pass, say)
