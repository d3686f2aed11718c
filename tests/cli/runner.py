import io
from contextlib import redirect_stderr, redirect_stdout
from typing import NamedTuple
from unittest.mock import patch

import pytest

from hpner.cli import main


class Result(NamedTuple):
    status: int
    out: str
    err: str


def run(*arguments):
    """The `hpner` command, without the seconds that a new process takes to import torch."""
    out, err = io.StringIO(), io.StringIO()
    argv = patch("sys.argv", ["hpner", *map(str, arguments)])
    with argv, redirect_stdout(out), redirect_stderr(err), pytest.raises(SystemExit) as ended:
        main.run()
    return Result(ended.value.code or 0, out.getvalue(), err.getvalue())
