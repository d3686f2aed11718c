"""Finding out whether a job could train on a GPU, without loading torch into this process."""

import os
import subprocess
import sys
from functools import cache
from pathlib import Path

from hpner.system import locations

_DRIVERS = ("/dev/nvidiactl", "/dev/kfd", "/dev/dxg")  # NVIDIA's, AMD's, and that of WSL
_TRIAL = "from hpner.networks.devices import choose_device; print(choose_device().type)"


@cache
def is_usable() -> bool:
    """Ask torch, in a process of its own. That takes seconds, so look for a driver first."""
    if os.name != "nt" and not any(Path(driver).exists() for driver in _DRIVERS):
        return False
    command = [sys.executable, "-c", _TRIAL]
    folder = locations.PACKAGE.parent  # finds hpner, installed or not
    answer = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)
    return answer.stdout.split()[-1:] == ["cuda"]
