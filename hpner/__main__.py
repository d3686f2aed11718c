"""`python -m hpner` is the `hpner` command."""

from hpner.cli.main import run

if __name__ == "__main__":  # a sweep's worker processes import this too
    run()
