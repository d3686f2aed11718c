"""The `hpner` command."""

import atexit
import gc
import io
import pkgutil
import sys
import traceback
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import Annotated, Any

import typer
from typer.core import TyperGroup

from hpner.cli.shared import statuses
from hpner.cli.shared.option_groups import with_groups
from hpner.cli.shared.output import say
from hpner.system.errors import EXPLAINED, explain, printable_lines
from hpner.system.spinning import limit_spinning

# The files in `commands/`, in the order of `hpner --help`.
COMMANDS = (
    "app", "train", "templates", "tag", "tune", "verify", "score", "compare", "convert",
    "dictionary", "ensemble", "distill", "package", "sweep", "reproduce",
)  # fmt: skip


class _Commands(TyperGroup):
    """A group that escapes usage errors, in whose quoted arguments typer leaves bidi controls."""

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


def _commands_named(names: Sequence[str]) -> typer.Typer:
    commands = typer.Typer(
        cls=_Commands,
        no_args_is_help=True,
        add_completion=False,
        pretty_exceptions_enable=False,
        rich_markup_mode=None,
    )
    commands.callback()(_options)
    for name in names:
        commands.command()(with_groups(pkgutil.resolve_name(f"hpner.cli.commands.{name}:{name}")))
    return commands


def _print_version(is_asked: bool) -> None:
    if is_asked:
        from importlib import metadata  # it is slow to load

        print(f"hpner {metadata.version('hpner')}")
        raise typer.Exit


def _options(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Print hpner's version.")
    ] = False,
) -> None:
    """Named-entity recognition at the precision you choose."""


def run() -> None:
    limit_spinning()
    atexit.register(gc.freeze)  # or Python searches all that was imported for cycles as it ends
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", newline="\n")  # results are files, read back later
    command = next((word for word in sys.argv[1:] if not word.startswith("-")), None)
    failure = statuses.FAILURE_OF_A_CHECK if command in statuses.CHECKS else statuses.FAILURE
    commands = _commands_named(_needed_for(sys.argv[1:]))
    try:
        try:
            commands(prog_name="hpner")
        finally:
            _flush()
    except statuses.FailedCheck:
        sys.exit(statuses.FAILED_CHECK)
    except BrokenPipeError:  # as under `head`
        sys.exit(failure)
    except EXPLAINED as error:
        say(f"hpner: {explain(error)}")
        sys.exit(failure)
    except SystemExit as ending:  # typer has its own, as for a broken pipe
        sys.exit(failure if ending.code == statuses.FAILURE else ending.code)
    except Exception:
        if failure == statuses.FAILURE:
            raise
        traceback.print_exc()
        sys.exit(failure)


def _needed_for(arguments: Sequence[str]) -> Sequence[str]:
    """Name the commands to import, since each one delays the start."""
    first = arguments[0] if arguments else None
    if first == "--version":
        return []
    return [name for name in COMMANDS if name == first] or COMMANDS


def _flush() -> None:
    """Flush the output, where a full disk may show. Python would try at exit, and print its own."""
    try:
        sys.stdout.flush()
    except OSError:
        with suppress(OSError):
            sys.stdout.close()
        raise
