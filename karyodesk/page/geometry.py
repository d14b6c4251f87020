"""Boxes, and the transform that stands a chromosome upright: straightened or not, then rotated.

Neither step can mirror it.
"""

import math
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

import cv2
import numpy as np
from scipy.interpolate import CubicSpline
from scipy.spatial import KDTree

from karyodesk.analysis.arrays import Array
from karyodesk.model.outline import Outline, Point
from karyodesk.model.proposal import Axis


class Box(NamedTuple):
    left: float
    top: float
    width: float
    height: float

    @property
    def right(self) -> float:
        return self.left + self.width

    @property
    def bottom(self) -> float:
        return self.top + self.height

    def distance(self, x: float, y: float) -> float:
        """From the box's edge; 0 inside."""
        return math.hypot(max(self.left - x, 0, x - self.right), max(self.top - y, 0, y - self.bottom))


@dataclass(frozen=True)
class UprightTransform:
    """Places are (x, y) in source pixels from the top left of the room that the chromosome takes."""

    angle: float  # radians, clockwise on the page
    extent: Box
    straightened: Axis | None = None  # the axis that was made straight

    def places(self, rows: Array, columns: Array) -> tuple[Array, Array]:
        if self.straightened:
            rows, columns = _spine(self.straightened).flatten(rows, columns)
        cos, sin = math.cos(self.angle), math.sin(self.angle)
        return columns * cos - rows * sin - self.extent.left, columns * sin + rows * cos - self.extent.top

    def sources(self, x: Array, y: Array) -> tuple[Array, Array]:
        """The rows and columns that are drawn at these places."""
        cos, sin = math.cos(self.angle), math.sin(self.angle)
        x, y = x + self.extent.left, y + self.extent.top
        rows, columns = y * cos - x * sin, x * cos + y * sin
        return _spine(self.straightened).bend(rows, columns) if self.straightened else (rows, columns)

    def place(self, point: Point) -> tuple[float, float]:
        x, y = self.places(np.asarray(point[0]), np.asarray(point[1]))
        return float(x), float(y)

    def source(self, x: float, y: float) -> Point:
        row, column = self.sources(np.asarray(x), np.asarray(y))
        return float(row), float(column)


@lru_cache(maxsize=1024)
def upright_transform(
    outline: Outline, axis: Axis, tilt: float = 0.0, straight: bool = False
) -> UprightTransform:
    """With the p end above the q end, and then `tilt` degrees clockwise."""
    straight = straight and len(set(axis)) > 2
    upright = 0 if straight else math.atan2(axis[-1][1] - axis[0][1], axis[-1][0] - axis[0][0])
    loose = UprightTransform(upright + math.radians(tilt), Box(0, 0, 0, 0), axis if straight else None)
    rims, _ = cv2.findContours(outline.mask.view(np.uint8), cv2.RETR_LIST, cv2.CHAIN_APPROX_NONE)
    columns, rows = np.concatenate(rims)[:, 0].T
    x, y = loose.places(rows + outline.top, columns + outline.left)
    extent = Box(float(x.min()) - 1, float(y.min()) - 1, float(np.ptp(x)) + 2, float(np.ptp(y)) + 2)
    return UprightTransform(loose.angle, extent, loose.straightened)


class _Spine:
    """A smooth curve through an axis. It goes straight on beyond the tips."""

    def __init__(self, axis: Axis) -> None:
        nodes = np.array(list(dict.fromkeys(axis)))
        travelled = np.concatenate([[0], np.hypot(*np.diff(nodes, axis=0).T).cumsum()])
        curve = CubicSpline(travelled, nodes, bc_type="natural")
        self._along = np.linspace(0, travelled[-1], 256)
        self._points, down = curve(self._along), curve(self._along, 1)
        self._down = down / np.maximum(np.hypot(*down.T), 1e-9)[:, None]
        self._tree = KDTree(self._points)

    def flatten(self, rows: Array, columns: Array) -> tuple[Array, Array]:
        """How far along the curve each point lies, and how far to its right."""
        nearest = self._tree.query(np.stack([rows, columns], axis=-1))[1]
        dr, dc = rows - self._points[nearest, 0], columns - self._points[nearest, 1]
        down_r, down_c = self._down[nearest, 0], self._down[nearest, 1]
        return self._along[nearest] + dr * down_r + dc * down_c, dc * down_r - dr * down_c

    def bend(self, along: Array, right: Array) -> tuple[Array, Array]:
        row, column, down_r, down_c = (
            np.interp(along, self._along, values) for values in (*self._points.T, *self._down.T)
        )
        beyond = along - np.clip(along, 0, self._along[-1])
        return row + beyond * down_r - right * down_c, column + beyond * down_c + right * down_r


_spine = lru_cache(maxsize=256)(_Spine)
