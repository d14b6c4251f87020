"""Karyodesk, an open karyogram editor, from Python.

    cell = karyodesk.analyze("metaphase.tif")
    cell.karyotype, cell.masks(), cell.table(), cell.karyogram()

Each name is imported when it is first used, so that `import karyodesk` costs nothing.
"""

from importlib import import_module
from typing import TYPE_CHECKING

__all__ = [  # noqa: F405
    "Case",
    "CaseFileError",
    "Cell",
    "Chromosome",
    "EngineError",
    "ExportError",
    "Finding",
    "ImageError",
    "Karyogram",
    "NoMetaphaseError",
    "ProfileError",
    "analyze",
    "analyze_all",
    "findings",
    "open_case",
    "sample_images",
]

if TYPE_CHECKING:
    from karyodesk.api import *  # noqa: F403
else:

    def __getattr__(name: str) -> object:
        if name not in __all__:
            raise AttributeError(f"module 'karyodesk' has no attribute {name!r}")
        return getattr(import_module("karyodesk.api"), name)

    def __dir__() -> list[str]:
        return [*globals(), *__all__]
