import pytest

from hpner.training import gpu


@pytest.mark.parametrize(
    ("has_driver", "trial", "is_usable"),
    [
        (True, "print('a warning'); print('cuda')", True),
        (True, "print('cpu')", False),
        (True, "import absent_torch", False),
        (False, "print('cuda')", False),
    ],
)
def test_a_gpu_needs_a_driver_and_a_torch_that_runs_on_it(
    tmp_path, monkeypatch, has_driver, trial, is_usable
):
    monkeypatch.setattr(gpu, "_DRIVERS", [tmp_path if has_driver else tmp_path / "absent"])
    monkeypatch.setattr(gpu, "_TRIAL", trial)
    assert gpu.is_usable.__wrapped__() == is_usable
