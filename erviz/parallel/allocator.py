"""How readily a Dask worker hands freed memory back to the system."""

import ctypes
import gc
import platform

import pyarrow as pa

# glibc's numbers for M_TRIM_THRESHOLD, M_TOP_PAD and M_MMAP_THRESHOLD, and megabytes for each
_SETTINGS = {-1: 64, -2: 64, -3: 32}
_OBJECTS_A_COLLECTION = 50_000  # at Python's 700, reading rows often searches the whole heap


def reuse_freed_memory() -> None:
    """Dask has glibc return each array at once, and fetching the next takes a third of a run."""
    gc.set_threshold(_OBJECTS_A_COLLECTION)
    if platform.libc_ver()[0] == "glibc":
        for setting, megabytes in _SETTINGS.items():
            ctypes.CDLL(None).mallopt(setting, megabytes * 2**20)


def return_freed_memory() -> None:
    """Dask pauses a worker for memory that it cannot spill, even if that is no longer in use."""
    pa.default_memory_pool().release_unused()
    if platform.libc_ver()[0] == "glibc":
        ctypes.CDLL(None).malloc_trim(0)
