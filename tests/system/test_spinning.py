import os
import subprocess
import sys

import pytest

_BY_COMMAND = "-m", "hpner", "train", "sample", "--model=perceptron", "--epochs=1", "--out=m"
_BY_PYTHON = "-c", "import hpner; hpner.train('sample', 'perceptron', epochs=1)"


@pytest.mark.skipif(sys.platform != "linux", reason="only there does torch use GNU's OpenMP")
@pytest.mark.parametrize(
    ("arguments", "chosen", "spins"),
    [
        (_BY_COMMAND, {}, 1000),
        (_BY_PYTHON, {}, 1000),
        (_BY_PYTHON, {"OMP_WAIT_POLICY": "passive"}, 0),
    ],
    ids=["command", "Python", "the user's choice"],
)
def test_the_threads_of_training_soon_sleep(tmp_path, arguments, chosen, spins):
    kept = {name: value for name, value in os.environ.items() if "OMP_" not in name}
    environment = kept | {"OMP_DISPLAY_ENV": "verbose"} | chosen
    command = [sys.executable, *arguments]
    done = subprocess.run(command, env=environment, cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 0 and f"GOMP_SPINCOUNT = '{spins}'" in done.stderr
