import os
import signal
import sys
import threading

import pytest
import torch

from hpner.system.threads import Lock, on_threads, one_thread, usual_threads


def test_results_come_in_order_from_several_threads(monkeypatch):
    monkeypatch.setattr(torch, "get_num_threads", lambda: 3)
    all_at_work = threading.Barrier(3, timeout=30)

    def work(number):
        all_at_work.wait()
        return number**2

    assert list(on_threads(work, range(6))) == [0, 1, 4, 9, 16, 25]


def test_a_worker_keeps_to_its_own_thread_though_torch_is_not_loaded(monkeypatch):
    monkeypatch.setitem(sys.modules, "torch", None)
    monkeypatch.setenv("OMP_NUM_THREADS", "3")
    with one_thread():
        used = set(on_threads(lambda _: threading.get_ident(), range(9)))
    assert used == {threading.get_ident()} and usual_threads() == 3


@pytest.mark.skipif(not hasattr(os, "fork"), reason="this system has no fork")
def test_a_lock_that_was_held_at_a_fork_is_free_in_the_child():
    lock = Lock()
    with lock:
        child = os.fork()
        if not child:
            signal.alarm(30)
            with lock:
                os._exit(0)
    assert os.waitpid(child, 0)[1] == 0
