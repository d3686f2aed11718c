import subprocess
import sys

from hpner.system import locations


def test_the_gpu_check_runs_through_without_the_apps_libraries():
    command = [sys.executable, "-m", "benchmarks.gpu_check", "--device", "cpu", "--epochs", "1"]
    command += ["--models", "crf", "semi-crf", "perceptron"]  # one for each of its branches
    output = subprocess.check_output(command, cwd=locations.APP.parent, text=True)
    assert "met    imports none of ['plotly', 'seqeval', 'streamlit']" in output
