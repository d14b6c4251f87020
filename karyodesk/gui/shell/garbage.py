"""Python's search for garbage holds every thread, and takes the longer the more is loaded."""

import gc
import time

SLOW_SECONDS = 0.02

_began = 0.0


def keep_searches_short() -> None:
    """What a slow search finds in use is never searched again. It is still freed, unless it is a cycle."""
    if _follow not in gc.callbacks:
        gc.callbacks.append(_follow)


def _follow(phase: str, info: dict[str, int]) -> None:
    global _began
    if phase == "start":
        _began = time.thread_time()
    elif info["generation"] == 2 and time.thread_time() - _began > SLOW_SECONDS:
        gc.freeze()
