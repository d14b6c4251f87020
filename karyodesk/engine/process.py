"""What every process that runs the networks does first."""

import multiprocessing
import os
import pkgutil
import re
import signal
import sys
import threading
from typing import Any

# Torch and OpenCV raise no MemoryError.
_NO_MEMORY = re.compile(r"DefaultCPUAllocator|out of memory|Insufficient memory|bad_alloc")


def follow_parent() -> None:
    """Ctrl+C is the parent's to handle, and no process outlives it."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)

    def watch() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    threading.Thread(target=watch, daemon=True).start()


def give_way() -> None:
    """The window draws first. Windows favours the program in front by itself."""
    if sys.platform != "win32":
        os.nice(8)


def is_out_of_memory(error: BaseException) -> bool:
    return any(isinstance(e, MemoryError) or _NO_MEMORY.search(str(e)) for e in (error, error.__cause__))


def end_if_out_of_memory(error: BaseException) -> None:
    """Only a new process is sure to have its memory back. The parent starts one, and tries once more."""
    if is_out_of_memory(error):
        os._exit(1)


def spare_cores() -> int:
    """One is left to the window."""
    return max(1, (os.cpu_count() or 1) - 1)


def named(name: str) -> Any:
    """What "module:name" stands for. Whatever needs torch is reached so, and the window never loads it."""
    # Spinning threads run several times slower once another program wants a core.
    os.environ.setdefault("OMP_WAIT_POLICY", "PASSIVE")
    return pkgutil.resolve_name(name)
