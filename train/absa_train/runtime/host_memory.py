"""Settings of the host's allocator and kernel caches."""

import ctypes
import os
import platform

_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD = -1, -3


def retain_freed_memory() -> None:
    """Make glibc reuse large blocks instead of unmapping them. Their page faults are a tenth or more of a CPU step."""
    if platform.libc_ver()[0] == "glibc":
        for parameter in (_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD):
            ctypes.CDLL(None).mallopt(parameter, 2**30)


def release_freed_memory() -> None:
    """Return the free pages of glibc's heap to the system, so that fragmentation does not accumulate over steps."""
    if platform.libc_ver()[0] == "glibc":
        ctypes.CDLL(None).malloc_trim(0)


def limit_kernel_caches() -> None:
    """Limit the CPU's cached bf16 kernels to a batch or two. torch has no API for this, and reads these on first use.

    oneDNN builds a kernel for each shape, and it and torch's ideep each cache 1,024. Packed batches seldom repeat a
    shape, so those are not reused, and fragment the heap until a run takes twice its memory.
    """
    for name in ("ONEDNN_PRIMITIVE_CACHE_CAPACITY", "LRU_CACHE_CAPACITY"):
        os.environ.setdefault(name, "64")
