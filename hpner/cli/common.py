"""What the commands share."""

from typing import Annotated

import typer
from rich.console import Console
from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn, TimeRemainingColumn

Encoding = Annotated[
    str | None, typer.Option(metavar="NAME", help="The input's encoding, if it is not UTF-8.")
]
Device = Annotated[
    str, typer.Option(metavar="auto|cpu|cuda", help="auto takes a CUDA GPU if there is one.")
]

_messages = Console(stderr=True, markup=False, highlight=False, emoji=False, soft_wrap=True)


def say(message: str) -> None:
    """To standard error, above any progress bar, and with no markup read in it."""
    _messages.print(message)


def progress_bar(*, hidden: bool = False) -> Progress:
    return Progress(
        TextColumn("{task.description}", markup=False),
        BarColumn(),
        TaskProgressColumn(),
        TimeRemainingColumn(),
        console=_messages,
        transient=True,
        redirect_stdout=False,
        disable=hidden or not _messages.is_terminal,
    )
