"""What each network learns from a restyled cell."""

from pathlib import Path

import numpy as np

from karyodesk.analysis.arrays import Array
from karyodesk.analysis.classification.network import JOINED, PIECE
from karyodesk.analysis.classification.strips import Strips
from karyodesk.analysis.foreground.density import USUAL_LEVEL, flatten
from karyodesk.analysis.foreground.survey import Survey
from karyodesk.analysis.shape.size import SURVEY_GAUGES, gauge
from karyodesk.model.outline import Outline
from karyodesk.training.axis_free.examples import cut_outs
from karyodesk.training.classifier import examples
from karyodesk.training.harvest import joins_of
from karyodesk.training.labelled import RESTYLED, LabelledCell
from karyodesk.training.other_labs.cells import MadeCell
from karyodesk.training.segmenter.spreads import STORED_WIDTH, Spread, assemble

_WRONG = 5  # pieces, and joins, a cell


class RestyledExamples:
    def __init__(self, cell: MadeCell) -> None:
        self._cell = cell
        inside = np.concatenate([cell.pixels[o.window][o.mask] for o in cell.outlines])
        level = max(float(np.median(cell.pixels) - np.median(inside)), 4.0) / USUAL_LEVEL
        self._survey = Survey(False, SURVEY_GAUGES * gauge(cell.outlines), level, (0.0, 0.0))
        self.cutter = Strips(cell.pixels, self._survey, cell.outlines)
        self._ups = [(axis[0] - axis[-1]) / np.hypot(*(axis[0] - axis[-1])) for axis in cell.axes]

    def cut_outs(self) -> Array:
        labels = [donor.label for donor in self._cell.donors]
        known = zip(self._cell.outlines, labels, self._ups, strict=True)
        return cut_outs(self.cutter, self._cell.stain, list(known))

    def strips(self, rng: np.random.Generator) -> list[Array]:
        made, strips = self._cell, self.cutter
        labels = [
            {"category_id": d.label + 1, "up": up[::-1]} for d, up in zip(made.donors, self._ups, strict=True)
        ]
        cell = LabelledCell(RESTYLED, Path(), made.stain, True, labels, None)
        normal = rng.permutation([index for index, donor in enumerate(made.donors) if donor.normal])
        rows = [row for i in normal for row in examples.whole(cell, strips, made.outlines[i], i)]
        pieces = [_piece(rng, made.outlines[i], made.axes[i]) for i in normal if made.donors[i].length > 0.6]
        for kind, wrong in ((PIECE, pieces[:_WRONG]), (JOINED, joins_of(made.outlines)[:_WRONG])):
            rows += [examples.example(cell, strips, o, strips.axis(o), kind) for o in wrong]
        return rows

    def spread(self) -> Spread:
        field = flatten(self._cell.pixels, self._survey, STORED_WIDTH)
        known = [field.outline_in_field(outline) for outline in self._cell.outlines]
        axes = [field.from_source(axis) for axis in self._cell.axes]
        return assemble(field, np.zeros(field.density.shape, np.uint64), known, axes=axes)


def _piece(rng: np.random.Generator, outline: Outline, axis: Array) -> Outline:
    """What is left of it beyond a cut across it, along it, or both."""
    node = round(rng.uniform(0.33, 0.67) * len(axis))
    dy, dx = axis[node + 1] - axis[node - 1]
    rows, columns = (
        np.indices(outline.mask.shape) + (np.array([outline.top, outline.left]) - axis[node])[:, None, None]
    )
    arm = (rows * dy + columns * dx) * rng.choice([-1, 1]) > 0
    side = (rows * dx - columns * dy) * rng.choice([-1, 1]) > 0
    kept = outline.mask & [arm, arm, arm, side, arm & side][rng.integers(5)]
    return Outline.from_mask(kept if kept.any() else outline.mask & ~arm, outline.top, outline.left)
