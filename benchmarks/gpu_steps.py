"""All of `make gpu-check`, within its time: python -m benchmarks.gpu_steps [--device cpu]"""

import argparse
import os
import signal
import subprocess
import sys
import tempfile
import time
import zipfile
from pathlib import Path

import torch

_SECONDS = 470
_TESTS = [
    "tests/structs",
    "tests/decoding",
    "tests/networks",
    "tests/training/features",
    "tests/training/objectives",
    "tests/training/test_backbones.py",
    "tests/training/test_fine_tuning.py",
    "tests/training/test_distillation.py",
]
_MOST_TEST_PROCESSES = 8


def steps(device: str) -> dict[str, list[str]]:
    """Give each step's arguments to Python. The tests come last, since they may compile long."""
    processes = min(os.cpu_count() or 1, _MOST_TEST_PROCESSES)
    return {
        "against the CPU": ["-m", "benchmarks.gpu_check", "--device", device],
        "times": ["-m", "benchmarks.gpu_times", "--device", device],
        "peers": ["-m", "benchmarks.peers", "--device", device],
        "tests": ["-m", "pytest", "--quiet", f"--numprocesses={processes}", *_TESTS],
    }


def run(arguments: list[str], environment: dict[str, str], seconds: float) -> str:
    """Run a step, and say how it ended. One that overruns is ended with its workers."""
    with subprocess.Popen([sys.executable, *arguments], env=environment, process_group=0) as step:
        try:
            return "failed" if step.wait(seconds) else "passed"
        except subprocess.TimeoutExpired:
            return "ran out of time"
        finally:
            if step.poll() is None:
                os.killpg(step.pid, signal.SIGKILL)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--device", default="cuda", help="cpu is for a rehearsal")
    parser.add_argument("--kit", type=Path, help="the folder that make gpu-kit fills")
    given = parser.parse_args()
    deadline = time.monotonic() + _SECONDS
    if given.device != "cpu" and not torch.cuda.is_available():  # the tests would pass on the CPU
        sys.exit("gpu-check needs a CUDA GPU, and torch finds none. DEVICE=cpu rehearses it.")
    report = {}
    with tempfile.TemporaryDirectory() as scratch:
        environment = os.environ | {"PYTHONUNBUFFERED": "1", "OMP_NUM_THREADS": "1"}
        environment["HPNER_HOME"] = f"{scratch}/workspace"
        if given.kit and given.kit.is_dir():
            for wheel in given.kit.glob("wheels/*.whl"):
                with zipfile.ZipFile(wheel) as archive:
                    archive.extractall(f"{scratch}/site")
            places = [f"{scratch}/site", os.environ.get("PYTHONPATH")]
            environment["PYTHONPATH"] = os.pathsep.join(filter(None, places))
            environment["HPNER_CORPORA"] = str(given.kit.absolute() / "corpora")
        for name, arguments in steps(given.device).items():
            start = time.monotonic()
            report[name] = run(arguments, environment, max(0, deadline - start))
            print(f"== {name}: {report[name]}, {time.monotonic() - start:.0f} s", flush=True)
    print("; ".join(f"{name}: {outcome}" for name, outcome in report.items()))
    sys.exit(0 if set(report.values()) == {"passed"} else 1)


if __name__ == "__main__":
    main()
