"""What the classifiers are shown: each outline straightened or as it lies, and its size beside the cell's."""

from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache

import cv2
import numpy as np
from scipy.spatial.distance import cdist

from karyodesk.analysis.arrays import Array
from karyodesk.analysis.classification.axis_free import SIDE
from karyodesk.analysis.classification.network import COLUMNS, ROWS
from karyodesk.analysis.foreground.density import flatten, stain_level
from karyodesk.analysis.foreground.survey import NARROWEST, Survey
from karyodesk.analysis.shape.axis import arc_length, fit_axis
from karyodesk.analysis.shape.size import SURVEY_GAUGES, gauge, spans, typical, typical_width
from karyodesk.analysis.shape.strip import sample, strip_grid
from karyodesk.model.outline import Outline

READING_WIDTH = 12.0
MARGIN = 0.06  # of the length, beyond each tip, so that a piece shows what it was cut from
ACROSS = 1.9  # chromosome widths

_axis = lru_cache(maxsize=2048)(fit_axis)


class Strips:
    def __init__(self, pixels: Array, found: Survey, cell: Sequence[Outline]) -> None:
        """`cell` is the best idea so far of the image's chromosomes."""
        self.dark_field = found.dark_field
        # In coarse steps, so that one edit does not make every axis in the cache stale.
        self.width = float(1.05 ** round(np.log(typical_width(cell)) / np.log(1.05)))
        field = flatten(
            pixels, replace(found, width=max(NARROWEST, SURVEY_GAUGES * gauge(cell))), READING_WIDTH
        )
        self._length = typical([arc_length(self.axis(outline)) for outline in cell])
        self._area = typical([outline.area for outline in cell])
        self._span = typical([spans(outline)[1] for outline in cell])
        self._field = replace(field, density=field.density / max(stain_level(field, cell), 0.05))

    def axis(self, outline: Outline) -> Array:
        return _axis(outline, self.width)

    def cut(self, outline: Outline, axis: Array) -> tuple[Array, Array]:
        """(2, ROWS, COLUMNS) density and mask, and three log sizes."""
        length = arc_length(axis)
        grid = strip_grid(axis, ROWS, COLUMNS, ACROSS * self.width, MARGIN * length)
        density = sample(self._field.density, self._field.from_source(grid))
        mask = sample(outline.mask.astype(np.float32), grid - np.array([outline.top, outline.left]))
        mask *= _this_side(axis, grid, self.width)
        sizes = np.log([length / self._length, outline.area / self._area, length / self.width / 4])
        return np.stack([density, mask]), sizes.astype(np.float32)

    def cut_out(self, outline: Outline) -> tuple[Array, Array]:
        """(2, SIDE, SIDE) density and mask around the centroid, and the axis-free classifier's MEASURES."""
        mask = outline.mask.astype(np.float32)
        m = cv2.moments(outline.mask.astype(np.uint8))  # OpenCV takes two columns of floats for a polygon
        centre = np.array([m["m01"], m["m10"]]) / m["m00"]
        half = max(0.66 * spans(outline)[1], 0.9 * self.width)
        first = centre - half * (1 - 1 / SIDE)
        in_field = self._field.from_source(first + np.array([outline.top, outline.left]))
        step = np.full(2, 2 * half / SIDE)
        layers = _square(self._field.density, in_field, step * self._field.zoom), _square(mask, first, step)
        moments = np.array([m["mu02"], m["mu11"], m["mu20"]]) / m["m00"] + (1 / 12, 0, 1 / 12)
        measures = [*moments, m["m00"], self._span * half, self.width * half, self._area]
        return np.stack(layers), np.divide(measures, half**2, dtype=np.float32)


def _square(image: Array, first: Array, step: Array) -> Array:
    """SIDE × SIDE pixels, `step` apart from `first` on. Coarse steps are averaged, or bands would alias."""
    finer = round(float(step[0]) + 0.25) or 1
    first, step = first - step * (1 - 1 / finer) / 2, step / finer
    matrix = np.array([[step[1], 0, first[1]], [0, step[0], first[0]]])
    fine = cv2.warpAffine(image, matrix, (SIDE * finer,) * 2, flags=cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP)
    return cv2.resize(fine, (SIDE, SIDE), interpolation=cv2.INTER_AREA)


def _this_side(axis: Array, grid: Array, width: float) -> Array | bool:
    """Where a strip does not stray onto the other side of a fold, which it should show as a neighbour."""
    along = np.linspace(0, arc_length(axis), len(axis))
    if not ((cdist(axis, axis) < 1.5 * width) & (np.abs(along[:, None] - along) > 2.2 * width)).any():
        return True
    nearest = along[cdist(grid.reshape(-1, 2), axis).argmin(axis=1)].reshape(grid.shape[:2])
    return np.asarray(np.abs(nearest - nearest[:, COLUMNS // 2, None]) < 1.2 * width)
