"""The `hpner` command."""

import io
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from importlib import metadata
from typing import Annotated, Any

import typer
from typer.core import TyperGroup

from hpner.cli import (
    app,
    convert,
    distill,
    ensemble,
    reproduce,
    score,
    sweep,
    tag,
    templates,
    train,
    tune,
)
from hpner.cli.common import say
from hpner.system.errors import EXPLAINED, explain, printable_lines


class _Commands(TyperGroup):
    """Escapes usage errors. They quote the arguments, and typer leaves bidi controls in those."""

    def make_context(self, *args: Any, **kwargs: Any) -> Any:
        with _printable_usage_errors():
            return super().make_context(*args, **kwargs)

    def invoke(self, ctx: Any) -> Any:
        with _printable_usage_errors():
            return super().invoke(ctx)


@contextmanager
def _printable_usage_errors() -> Iterator[None]:
    try:
        yield
    except typer.TyperException as error:
        error.message = printable_lines(error.message)  # it may be the whole help
        raise


commands = typer.Typer(
    cls=_Commands,
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
for command in (
    app.app,
    train.train,
    templates.templates,
    tag.tag,
    tune.tune,
    score.score,
    convert.convert,
    ensemble.ensemble,
    distill.distill,
    sweep.sweep,
    reproduce.reproduce,
):
    commands.command()(command)


def _print_version(is_asked: bool) -> None:
    if is_asked:
        print(f"hpner {metadata.version('hpner')}")
        raise typer.Exit


@commands.callback()
def _options(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Print hpner's version.")
    ] = False,
) -> None:
    """Named-entity recognition at the precision you choose."""


def run() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")  # results are files that hpner reads back
    try:
        try:
            commands(prog_name="hpner")
        finally:
            _flush()
    except BrokenPipeError:  # as under `head`
        sys.exit(1)
    except EXPLAINED as error:
        say(f"hpner: {explain(error)}")
        sys.exit(1)


def _flush() -> None:
    """A full disk may show only now. Python would try again at exit, and print its own error."""
    try:
        sys.stdout.flush()
    except OSError:
        with suppress(OSError):
            sys.stdout.close()
        raise
