"""Each system has its own way to tell how much memory a process has had at most."""

import sys

if sys.platform == "win32":
    import psutil

    def peak_bytes() -> int:
        return int(psutil.Process().memory_info().peak_wset)

else:
    import resource

    def peak_bytes() -> int:
        return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024)
