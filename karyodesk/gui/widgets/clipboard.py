"""Figures on their way to a talk or a paper."""

from collections.abc import Callable

from PySide6.QtGui import QGuiApplication, QPainter

from karyodesk.page import export


def copy_figure(width: float, height: float, draw: Callable[[QPainter], None]) -> None:
    """On white, and fine enough for print. `draw` paints in millimetres, and must write no identifier."""
    QGuiApplication.clipboard().setImage(export.image_of(width, height, draw))
