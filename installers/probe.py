"""Runs pytest on the application's own modules and libraries. It is frozen with them, and never packed.

Of the Python that built it, only the test tools can be imported, so whatever was left out is missed.
"""

import importlib
import multiprocessing
import os
import sys
from importlib.machinery import ModuleSpec, PathFinder

TOOLS = "tests pytest _pytest pytestqt py pluggy iniconfig hypothesis sortedcontainers fhir fhir_core"


class Tools:
    @staticmethod
    def find_spec(name: str, path: object = None, target: object = None) -> ModuleSpec | None:
        if name in (*TOOLS.split(), *sys.stdlib_module_names) or name.startswith("_hypothesis"):
            return PathFinder.find_spec(name, os.environ["BUILDER_PATH"].split(os.pathsep))
        return None


if __name__ == "__main__":
    sys.meta_path.append(Tools)
    multiprocessing.freeze_support()
    if sys.argv[1] == "-c":  # a test that starts a Python of its own
        del sys.argv[1]
        exec(sys.argv.pop(1), {"__name__": "__main__"})
    else:
        sys.exit(importlib.import_module("pytest").main())
