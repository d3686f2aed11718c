"""What the commands share."""

import json
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated, Any

import typer
from rich.console import Console
from rich.progress import (
    BarColumn,
    Progress,
    ProgressColumn,
    Task,
    TaskProgressColumn,
    TimeRemainingColumn,
)
from rich.text import Text

from hpner.corpus import catalog
from hpner.decoding.costs import Costs
from hpner.models.settings import costs_for
from hpner.networks.config import DEFAULT_EPOCHS, PRESETS
from hpner.system.errors import InputError, printable, printable_json, printable_lines, shorten


def listed_path(about: str, metavar: str | None = None) -> Any:
    """An argument that is a path, or begins with the name of a corpus that the app lists."""
    return typer.Argument(help=about, metavar=metavar, parser=path)


def path(given: str) -> Path:
    """typer shows this function's name as the argument's type."""
    return catalog.corpus_path(given)


Device = Annotated[
    str, typer.Option(metavar="auto|cpu|cuda", help="auto takes a CUDA GPU if there is one.")
]
CorpusPath = Annotated[Path, listed_path("A folder of splits, one file, or a name such as sample.")]
Out = Annotated[Path, typer.Option(metavar="DIR", help="The new model's folder.")]
Overwrite = Annotated[bool, typer.Option("--overwrite", help="Replace the model that is in DIR.")]
Seed = Annotated[int, typer.Option(help="Fixes every random choice.")]
Kind = Annotated[str, typer.Option("--model", metavar="|".join(PRESETS), help="What to train.")]
Epochs = Annotated[
    int | None, typer.Option(help=f"All passes. By default, {DEFAULT_EPOCHS} for most models.")
]
Vectors = Annotated[
    str | None,
    typer.Option(metavar="FILE|HUB_NAME", help="Word vectors, in place of the shipped table."),
]
MaxWidth = Annotated[
    int | None, typer.Option(help="Cap a segment's tokens. By default, the longest mention.")
]
Cost = Annotated[
    list[str] | None,
    typer.Option(metavar="TYPE=COST", help="The cost of a false mention of one type, 1 to 8."),
]
OtherCost = Annotated[float, typer.Option(help="The cost of other errors, 0.0001 to 1.")]
MissedCost = Annotated[float, typer.Option(help="Extra cost of a missed target mention, 0 to 8.")]
OBias = Annotated[float, typer.Option(help="Added to the score of O, -10 to 10.")]
Renames = Annotated[
    list[str] | None,
    typer.Option("--map", metavar="TYPE=[NEW]", help="Rename or drop a Hugging Face model's type."),
]
WorkerCount = Annotated[int | None, typer.Option(help="Local processes. By default, one a core.")]
Scheduler = Annotated[
    str | None,
    typer.Option(metavar="ADDRESS", help="Use this dask.distributed scheduler's workers."),
]

_messages = Console(stderr=True, markup=False, highlight=False, emoji=False, soft_wrap=True)


def say(message: str) -> None:
    """Print one line to standard error, above any progress bar, with no markup or code obeyed."""
    _messages.print(printable(message))


def print_json(value: object) -> None:
    """Print a value as one line of JSON, in which no control character stands bare."""
    print(printable_json(json.dumps(value, ensure_ascii=False)))


def print_data(text: str) -> None:
    """Print text that has no escapes of its own: exact in a file or pipe, escaped on a terminal."""
    print(printable_lines(text) if sys.stdout.isatty() else text, end="")


class _DescriptionColumn(ProgressColumn):
    def render(self, task: Task) -> Text:
        return Text(printable(task.description), no_wrap=True)


def progress_bar(*, hidden: bool = False) -> Progress:
    return Progress(
        _DescriptionColumn(),
        BarColumn(),
        TaskProgressColumn(),
        TimeRemainingColumn(),
        console=_messages,
        transient=True,
        redirect_stdout=False,
        disable=hidden or not _messages.is_terminal,
    )


@contextmanager
def counting_runs(
    doing: str = "Training", what: str = "runs"
) -> Iterator[Callable[[int, int], None]]:
    """A bar for a sweep, and a line whenever the number of finished runs changes."""
    with progress_bar() as bar:
        task, said = bar.add_task(doing, total=None), set()

        def listener(finished: int, total: int) -> None:
            bar.update(task, completed=finished, total=total)
            if (finished, total) not in said:
                said.add((finished, total))
                say(f"{finished} of {total} {what} are finished")

        yield listener


def by_type(option: str, values: list[str] | None) -> dict[str, float]:
    """A value that names no type goes under ""."""
    numbers: dict[str, float] = {}
    for value in values or []:
        type_, _, number = (part.strip() for part in value.rpartition("="))
        if type_ in numbers:
            raise InputError(f"{option} is given twice for {type_ or 'all types'}")
        try:
            numbers[type_] = float(number)
        except ValueError:
            raise InputError(f"{option} takes TYPE=NUMBER, not {shorten(value)}") from None
    return numbers


def parsed_costs(cost: list[str] | None, other: float, missed: float) -> Costs | None:
    targets = by_type("--cost", cost)
    if "" in targets:
        raise InputError("--cost names its type, as in --cost ORG=3")
    return costs_for(targets, other, missed)


def parsed_renames(values: list[str] | None) -> dict[str, str]:
    pairs = [pair.partition("=") for value in values or [] for pair in value.split(",")]
    if odd := next((old for old, equals, _ in pairs if not equals), None):
        raise InputError(f"--map takes TYPE=NEW, or TYPE= to leave a type out, not {shorten(odd)}")
    return {old.strip(): new for old, _, new in pairs}
