"""Whether centromeres are measured from the image, and where they lie in each class."""

import math
from collections import defaultdict
from pathlib import Path

import numpy as np
from scipy import ndimage
from scipy.spatial.distance import cdist

from karyodesk.analysis.analyzer import Analyzer
from karyodesk.analysis.arrays import Array
from karyodesk.analysis.shape.axis import arc_length, walk
from karyodesk.benchmarks import scoring
from karyodesk.benchmarks.dev_cells import classified, normal_cells
from karyodesk.model.outline import Outline
from karyodesk.model.proposal import CLASSES, Proposal, point_along

SOURCES = ("passau", "taichung")
CELLS = 15
LONG_P_ARM = 0.35  # of the length
STEADY = 0.05


def run(data: Path) -> dict[str, float]:
    analyzer = Analyzer()
    seen: list[scoring.Observation] = []
    indices = defaultdict(list)
    for source in SOURCES:
        for pixels, _ in normal_cells(data, source, CELLS):
            cell = classified(analyzer, pixels)
            for label, chromosome in cell:
                indices[label].append(chromosome.reading.centromeres[0])
            for arm in "pq":
                shifts = _shifts(analyzer, pixels, [chromosome for _, chromosome in cell], arm)
                seen += [(f"{source}_steady_{arm}", shift < STEADY) for shift in shifts]
    medians = {f"index_{c}": round(100 * float(np.median(indices[c])), 1) for c in CLASSES if indices[c]}
    return scoring.figures(seen) | {"trials": len(seen)} | medians


def _shifts(analyzer: Analyzer, pixels: Array, cell: list[Proposal], arm: str) -> list[float]:
    """How far each centromere moves, as a share of the length, when the last quarter of `arm` is erased."""
    outlines = [chromosome.outline for chromosome in cell]
    altered, before, shortened = pixels.copy(), [], []
    for chromosome in cell:
        outline, index = chromosome.outline, chromosome.reading.centromeres[0]
        if (arm == "p" and index < LONG_P_ARM) or sum(map(outline.shared, outlines)) > outline.area:
            continue
        axis, along = np.array(chromosome.reading.axis), np.linspace(0, 1, 200)
        points = outline.points
        place = along[cdist(points, walk(axis, along * arc_length(axis))).argmin(axis=1)]
        gone = np.zeros(pixels.shape[:2], bool)
        gone[tuple(points[place < index / 4 if arm == "p" else place > 1 - (1 - index) / 4].T)] = True
        rest = outline.mask & ~gone[outline.window]
        gone = ndimage.binary_dilation(gone, iterations=2)
        gone[outline.window] &= ~rest
        altered[gone] = np.percentile(pixels[outline.window], 95)
        before.append(chromosome.reading)
        shortened.append(Outline.from_mask(rest, outline.top, outline.left))
    return [
        math.dist(point_along(old.axis, old.centromeres[0]), point_along(new.axis, new.centromeres[0]))
        / arc_length(np.array(old.axis))
        for old, new in zip(before, analyzer.open(altered).read(shortened, outlines), strict=True)
    ]
