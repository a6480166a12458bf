"""How readily a Dask worker hands freed memory back to the system."""

import ctypes
import platform

# glibc's numbers for M_TRIM_THRESHOLD, M_TOP_PAD and M_MMAP_THRESHOLD, and megabytes for each
_SETTINGS = {-1: 64, -2: 64, -3: 32}


def reuse_freed_memory() -> None:
    """Dask has glibc return each array at once, and fetching the next takes a third of a run."""
    if platform.libc_ver()[0] == "glibc":
        for setting, megabytes in _SETTINGS.items():
            ctypes.CDLL(None).mallopt(setting, megabytes * 2**20)
