from itertools import count
from unittest.mock import Mock

from hpner.structs import cpu


def test_the_kernels_take_over_once_the_reference_has_run_for_long_or_is_said_to(monkeypatch):
    monkeypatch.setattr(cpu, "reference", Mock(**{"best_path.return_value": "reference"}))
    monkeypatch.setattr(cpu, "fastest_on_cpu", lambda: Mock(**{"best_path.return_value": "numba"}))
    monkeypatch.setattr(cpu, "time", Mock(thread_time=count(step=0.6).__next__))
    backend = cpu.KernelsOnceTheyPay()
    assert [backend.best_path(None, None) for _ in range(3)] == ["reference", "reference", "numba"]
    backend = cpu.KernelsOnceTheyPay()
    backend.expect_much_work()
    assert backend.best_path(None, None) == "numba"
