"""`hpner app`."""

import runpy
import sys
from typing import Annotated

import typer

from hpner.system import locations


def app(
    port: Annotated[
        int | None, typer.Option(min=1, max=65535, help="By default, the first free from 8501.")
    ] = None,
) -> None:
    """Open the workbench in a browser."""
    command = ["streamlit", "run", str(locations.APP)]
    # As a flag too, since a STREAMLIT_* variable meant for another app outranks our config file.
    command += ["--server.address=127.0.0.1", "--browser.gatherUsageStats=false"]
    if port is not None:
        command.append(f"--server.port={port}")
    # In this process, since on Windows `os.execv` would leave the server behind and return.
    sys.argv = command
    runpy.run_module("streamlit", run_name="__main__")
