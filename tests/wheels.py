"""Wheels that are unpacked into a folder, as pip would install them."""

import importlib
import os
import subprocess
import sys
import zipfile
from pathlib import Path
from unittest.mock import patch

TINY_MODELS = Path(__file__).parent / "store/examples/3/models"


def unpack(wheel, site):
    with zipfile.ZipFile(wheel) as archive:
        archive.extractall(site)
    return site


def imported(wheel, site):
    with patch.object(sys, "path", [str(unpack(wheel, site)), *sys.path]):
        return importlib.import_module(wheel.name.partition("-")[0])


def output_of(script, site, **environment):
    """Of a new Python, in which the packages in `site` are installed."""
    kept = {name: value for name, value in os.environ.items() if not name.startswith("ORT_")}
    kept |= {"PYTHONPATH": str(site), "PYTHONUTF8": "1", **environment}
    # Importing an older spaCy warns of its own use of click.
    ignored = "ignore:Importing 'parser.split_arg_string':DeprecationWarning"
    command = [sys.executable, "-W", "error", "-W", ignored, "-c", script]
    return subprocess.check_output(command, env=kept, cwd=site, text=True)
