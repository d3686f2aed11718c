"""The `hpner` command."""

import io
import sys

import typer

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
from hpner.errors import InputError

commands = typer.Typer(
    help="Named-entity recognition at the precision you choose.",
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


def run() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")  # results are files that hpner reads back
    try:
        commands(prog_name="hpner")
    except InputError as error:
        say(f"hpner: {error}")
        sys.exit(1)
