"""Every back end, for the tests that hold them all to enumeration."""

from importlib.util import find_spec
from typing import NamedTuple

import numpy as np
import pytest
import torch
from hypothesis import example, given, settings

from hpner.structs import Packing, compiled, reference


class Backend(NamedTuple):
    module: object
    device: str | None  # None for numpy arrays, which have no gradients
    is_interpreted: bool = False

    def array(self, values, requires_grad=False):
        if self.device is None:
            return np.array(values)
        return torch.tensor(values, device=self.device, requires_grad=requires_grad)

    def packing(self, lengths, is_cut=None):
        return Packing(np.array(lengths), self.device and torch.device(self.device), is_cut)


NUMBA, TORCH = Backend(compiled, "cpu"), Backend(reference, "cpu")
_BACKENDS = {"numba": NUMBA, "torch": TORCH}
_BACKENDS |= {"numba-numpy": Backend(compiled, None), "numpy": Backend(reference, None)}
if torch.cuda.is_available():
    _BACKENDS["torch-cuda"] = Backend(reference, "cuda")
if find_spec("triton"):
    from hpner.structs import gpu

    has_gpu = torch.cuda.is_available()
    _BACKENDS["triton"] = Backend(gpu, "cuda") if has_gpu else Backend(gpu, "cpu", True)

on_every_backend = pytest.mark.parametrize("backend", _BACKENDS.values(), ids=list(_BACKENDS))


_WITH_GRADIENTS = {name: backend for name, backend in _BACKENDS.items() if backend.device}


def for_each(cases, *examples, share=1.0, needs_gradients=False):
    """Runs a test of a back end and a case. Triton's interpreter is slow, and gets fewer cases."""

    def decorate(test):
        backends = _WITH_GRADIENTS if needs_gradients else _BACKENDS

        @pytest.mark.parametrize("backend", backends.values(), ids=list(backends))
        def run(backend):
            count = max(2, round(share * (10 if backend.is_interpreted else 60)))
            check = settings(max_examples=count)(given(cases)(lambda case: test(backend, case)))
            for case in examples:
                check = example(case)(check)
            check()

        return run

    return decorate
