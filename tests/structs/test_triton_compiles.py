"""The interpreter checks no types, and Triton can compile for a GPU that is not there."""

import os
import subprocess
import sys

import pytest

pytest.importorskip("triton")

SCRIPT = """
import numpy as np, torch, triton
from triton.backends.compiler import GPUTarget
from triton.compiler import ASTSource
from triton.runtime.jit import mangle_type
from hpner.structs import Edges, Margin, Packing, Segmentation, gpu, gpu_kernels
from hpner.structs.backend import Potentials

def compile_for_a_gpu(kernel, num_warps=1, **given):
    fixed = {name: value for name, value in given.items() if value is None or name.isupper()}
    types = {n: "constexpr" if n in fixed else mangle_type(given[n]) for n in kernel.arg_names}
    source, target = ASTSource(kernel, types, fixed), GPUTarget("cuda", 90, 32)
    print(len(triton.compile(source, target, {"num_warps": num_warps}).asm["cubin"]))

longs, ints, doubles = (torch.zeros(3, dtype=t) for t in (torch.long, torch.int32, torch.double))
packing = Packing(np.array([3]), torch.device("cpu"))
chain = Potentials(torch.zeros(3, 81), torch.zeros(82, 82), (1,) * 81, packing)
edges, bounds = Edges(torch.zeros(3, 2), torch.zeros(5, 5).long()), torch.zeros(3, 2, 5)
rich = Potentials(torch.zeros(3, 5), torch.zeros(6, 6), (1, 9, 9, 9, 9), packing, edges, bounds)
for lattice in (chain, None), (rich, Margin(Segmentation(longs, longs + 1), torch.zeros(1, 2, 5))):
    for tables in {"entering_table": doubles}, {"best_origins": ints, "best_widths": ints}:
        given = gpu.arguments(*lattice) | tables | {"closed_table": doubles}
        compile_for_a_gpu(gpu_kernels.sweep, **given)
path = {"offsets": longs, "last_labels": longs, "labels": longs, "widths": longs}
compile_for_a_gpu(gpu_kernels.trace_back, **path, best_origins=ints, best_widths=ints, SIZE=5)
"""


def test_every_kind_of_kernel_compiles_to_machine_code(tmp_path):
    environment = os.environ | {"TRITON_INTERPRET": "0", "TRITON_CACHE_DIR": str(tmp_path)}
    sizes = subprocess.check_output([sys.executable, "-c", SCRIPT], env=environment).split()
    assert len(sizes) == 5 and min(map(int, sizes)) > 1000
