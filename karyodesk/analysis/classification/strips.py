"""What the classifier is shown: each outline straightened, and its size beside the cell's."""

from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache

import numpy as np
from scipy.spatial.distance import cdist

from karyodesk.analysis.arrays import Array
from karyodesk.analysis.classification.network import COLUMNS, ROWS
from karyodesk.analysis.foreground.density import flatten, stain_level
from karyodesk.analysis.foreground.survey import NARROWEST, Survey
from karyodesk.analysis.shape.axis import arc_length, fit_axis
from karyodesk.analysis.shape.size import SURVEY_GAUGES, gauge, typical, typical_width
from karyodesk.analysis.shape.strip import sample, strip_grid
from karyodesk.model.outline import Outline

READING_WIDTH = 12.0
MARGIN = 0.06  # of the length, beyond each tip, so that a piece shows what it was cut from
ACROSS = 1.9  # chromosome widths

_axis = lru_cache(maxsize=2048)(fit_axis)


class Strips:
    def __init__(self, pixels: Array, found: Survey, cell: Sequence[Outline]) -> None:
        """`cell` is the best idea so far of the image's chromosomes."""
        # In coarse steps, so that one edit does not make every axis in the cache stale.
        self.width = float(1.05 ** round(np.log(typical_width(cell)) / np.log(1.05)))
        field = flatten(
            pixels, replace(found, width=max(NARROWEST, SURVEY_GAUGES * gauge(cell))), READING_WIDTH
        )
        self._length = typical([arc_length(self.axis(outline)) for outline in cell])
        self._area = typical([outline.area for outline in cell])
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


def _this_side(axis: Array, grid: Array, width: float) -> Array | bool:
    """Where a strip does not stray onto the other side of a fold, which it should show as a neighbour."""
    along = np.linspace(0, arc_length(axis), len(axis))
    if not ((cdist(axis, axis) < 1.5 * width) & (np.abs(along[:, None] - along) > 2.2 * width)).any():
        return True
    nearest = along[cdist(grid.reshape(-1, 2), axis).argmin(axis=1)].reshape(grid.shape[:2])
    return np.asarray(np.abs(nearest - nearest[:, COLUMNS // 2, None]) < 1.2 * width)
