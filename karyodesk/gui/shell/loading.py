"""Loads napari, and what else a case will need, while the first screen goes on answering.

Only the window's thread may define a Qt class. PySide enters each in a table that it reads without a lock,
so the window can crash while another thread adds to it.
"""

import gc
from collections.abc import Iterator
from importlib import import_module

from karyodesk.iscn import parser

WITHOUT_QT = ("napari.components.viewer_model", "vispy.scene", "OpenGL.GL", "pywt")
WITH_QT = (
    *("qtpy.QtCore", "qtpy.QtGui", "qtpy.QtWidgets", "superqt", "napari._vispy", "napari.qt"),
    "karyodesk.gui.workspace.panes",
)


def in_any_thread() -> None:
    gc.disable()  # searching half-imported libraries for garbage holds every thread
    try:
        for module in WITHOUT_QT:
            import_module(module)
        parser.parse("46,XX")  # the first builds the parser
    finally:
        gc.freeze()
        gc.enable()


def in_own_thread() -> Iterator[object]:
    """A module at a time, so that no step holds the window for long."""
    for module in WITH_QT:
        yield import_module(module)
        gc.freeze()
