"""`python -m hpner` is the `hpner` command."""

from hpner.cli.main import run

run()
