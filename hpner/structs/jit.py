"""How hpner's numba kernels are compiled and cached."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba
import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating[Any]]
Ints = NDArray[np.integer[Any]]
Flags = NDArray[np.bool_]
Kernel = TypeVar("Kernel", bound=Callable[..., Any])
# These liberties let LLVM vectorize, and leave infinities and the order of sums alone.
_OPTIONS: dict[str, Any] = {"nogil": True, "error_model": "numpy", "fastmath": {"nnan", "nsz"}}


def kernel(function: Kernel) -> Kernel:
    """Compile a function, and cache it in NUMBA_CACHE_DIR or the user's, not beside the source."""
    config: Any = numba.config
    locators = config.CACHE_LOCATOR_CLASSES
    config.CACHE_LOCATOR_CLASSES = "UserProvidedCacheLocator,UserWideCacheLocator"
    try:
        return cast(Kernel, numba.njit(function, cache=True, **_OPTIONS))
    except RuntimeError:  # no writable cache folder
        return cast(Kernel, numba.njit(function, **_OPTIONS))
    finally:
        config.CACHE_LOCATOR_CLASSES = locators
