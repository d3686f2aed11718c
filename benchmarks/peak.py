"""Runs a Python command, and prints its peak bytes.

A child starts with its parent's peak, so this small process stands between the two.
"""

import re
import resource
import subprocess
import sys
from pathlib import Path


def peak_bytes(pid: int) -> int:
    """Give the peak of a process that is still running."""
    return 1024 * int(re.findall(r"VmHWM:\s*(\d+)", Path(f"/proc/{pid}/status").read_text())[0])


if __name__ == "__main__":
    status = subprocess.call([sys.executable, *sys.argv[1:]], stdout=subprocess.DEVNULL)
    print(1024 * resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
    sys.exit(status)
