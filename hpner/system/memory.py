"""Keeping a long-lived process from holding memory that it has freed, as glibc does by itself."""

import ctypes
import platform

# mallopt's parameters, from malloc.h.
_TRIM_THRESHOLD, _MMAP_THRESHOLD, _ARENA_MAX = -1, -3, -8
_GLIBC = ctypes.CDLL(None) if platform.libc_ver()[0] == "glibc" else None


def share_one_heap() -> None:
    """Have the threads that start from now on use one heap. Each would keep its own at its peak."""
    if _GLIBC:
        _GLIBC.mallopt(_ARENA_MAX, 1)
        _GLIBC.mallopt(_MMAP_THRESHOLD, 2**22)  # a larger array is given back when it is freed
        _GLIBC.mallopt(_TRIM_THRESHOLD, 2**25)  # and smaller ones use the same pages again


def give_back_freed() -> None:
    """Give the gaps in the heap back to the system."""
    if _GLIBC:
        _GLIBC.malloc_trim(0)
