import os
import subprocess
import sys

import pytest

from benchmarks import gpu_steps
from hpner.system import locations


def test_the_gpu_check_runs_through_without_the_apps_libraries():
    command = [sys.executable, "-m", "benchmarks.gpu_check", "--device", "cpu", "--epochs", "1"]
    command += ["--models", "crf", "semi-crf", "perceptron"]  # one for each of its branches
    output = subprocess.check_output(command, cwd=locations.APP.parent, text=True)
    assert "met    imports none of ['plotly', 'pooch', 'seqeval', 'spacy', 'streamlit']" in output


def test_a_step_that_overruns_is_ended_and_one_that_fails_is_reported():
    assert gpu_steps.run(["-c", "import time; time.sleep(60)"], {}, 0.2) == "ran out of time"
    assert gpu_steps.run(["-c", "raise SystemExit(1)"], {}, 60) == "failed"
    assert gpu_steps.run(["-c", "pass"], {}, 60) == "passed"


def test_with_no_gpu_the_check_is_refused_before_any_step(monkeypatch):
    monkeypatch.setattr(sys, "argv", ["gpu_steps"])
    monkeypatch.setattr("torch.cuda.is_available", lambda: False)
    monkeypatch.setattr(gpu_steps, "run", lambda *_: pytest.fail("a step ran"))
    with pytest.raises(SystemExit, match="needs a CUDA GPU"):
        gpu_steps.main()


def test_the_kit_is_added_to_the_machines_own_python_path(monkeypatch, tmp_path):
    paths = []

    def run(_arguments, environment, _seconds):
        paths.append(environment["PYTHONPATH"])
        return "passed"

    monkeypatch.setattr(sys, "argv", ["gpu_steps", "--device", "cpu", "--kit", str(tmp_path)])
    monkeypatch.setenv("PYTHONPATH", "theirs")
    monkeypatch.setattr(gpu_steps, "run", run)
    with pytest.raises(SystemExit, match="0"):
        gpu_steps.main()
    kit, theirs = paths[0].split(os.pathsep)
    assert kit.endswith("site") and theirs == "theirs"
