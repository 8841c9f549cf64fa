"""Returns freed heap memory to the operating system."""

import ctypes
import platform
import threading
from collections.abc import Iterator
from contextlib import contextmanager

_TRIM_INTERVAL_SECONDS = 2


@contextmanager
def trim_heap_periodically() -> Iterator[None]:
    """Call `malloc_trim` periodically while the `with` block runs.

    glibc retains about 100 MB that finished battles and music have freed. Other allocators need no trimming.
    """
    stop_event = threading.Event()

    def run_trim_loop() -> None:
        while not stop_event.wait(_TRIM_INTERVAL_SECONDS):
            ctypes.CDLL(None).malloc_trim(0)

    if platform.libc_ver()[0] == "glibc":
        threading.Thread(target=run_trim_loop, name="trimming", daemon=True).start()
    try:
        yield
    finally:
        stop_event.set()
