import subprocess
import sys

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
