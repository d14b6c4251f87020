"""Where the built application begins, and so does each process that it spawns."""

import multiprocessing
import os
import sys

if __name__ == "__main__":
    if sys.stdout is None or sys.stderr is None:  # the windowed program on Windows has neither
        sys.stdout = sys.stderr = open(os.devnull, "w", encoding="utf-8")  # noqa: PTH123, SIM115
    multiprocessing.freeze_support()
    from karyodesk.cli import main

    sys.exit(main())
