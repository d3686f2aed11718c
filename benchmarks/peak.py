"""Runs a Python command, and prints its peak bytes.

A child starts with its parent's peak, so this small process stands between the two.
"""

import resource
import subprocess
import sys

if __name__ == "__main__":
    status = subprocess.call([sys.executable, *sys.argv[1:]], stdout=subprocess.DEVNULL)
    print(1024 * resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
    sys.exit(status)
