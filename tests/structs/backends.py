"""Every back end, for the tests that hold them all to enumeration."""

from importlib.util import find_spec
from typing import NamedTuple

import pytest
import torch
from hypothesis import example, given, settings

from hpner.structs import compiled, reference


class Backend(NamedTuple):
    module: object
    device: str
    is_interpreted: bool = False


NUMBA, TORCH = Backend(compiled, "cpu"), Backend(reference, "cpu")
_BACKENDS = {"numba": NUMBA, "torch": TORCH}
if torch.cuda.is_available():
    _BACKENDS["torch-cuda"] = Backend(reference, "cuda")
if find_spec("triton"):
    from hpner.structs import gpu

    has_gpu = torch.cuda.is_available()
    _BACKENDS["triton"] = Backend(gpu, "cuda") if has_gpu else Backend(gpu, "cpu", True)

on_every_backend = pytest.mark.parametrize("backend", _BACKENDS.values(), ids=list(_BACKENDS))


def for_each(cases, *examples, share=1.0):
    """Runs a test of a back end and a case. Triton's interpreter is slow, and gets fewer cases."""

    def decorate(test):
        @on_every_backend
        def run(backend):
            count = max(2, round(share * (10 if backend.is_interpreted else 60)))
            check = settings(max_examples=count)(given(cases)(lambda case: test(backend, case)))
            for case in examples:
                check = example(case)(check)
            check()

        return run

    return decorate
