"""A job's process whose passes are slow on any machine, so that a test can stop it midway."""

import sys
import time
from pathlib import Path

from hpner.workspace import job_process


class SlowReporter(job_process._Reporter):
    def finished_epoch(self, result):
        super().finished_epoch(result)
        time.sleep(0.3)


if __name__ == "__main__":
    job_process._Reporter = SlowReporter
    job_process.main(Path(sys.argv[1]))
