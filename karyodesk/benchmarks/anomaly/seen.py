"""A labelled cell with what the engine proposed for it."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from karyodesk.analysis.analyzer import Analyzer
from karyodesk.analysis.arrays import Array
from karyodesk.benchmarks import scoring
from karyodesk.benchmarks.anomaly.splicing import Normal
from karyodesk.benchmarks.retouch import as_grey
from karyodesk.editor.proposals import proposed_cell
from karyodesk.model.case import Cell
from karyodesk.model.outline import Outline
from karyodesk.storage import coco, images


@dataclass(frozen=True)
class Seen:
    path: Path
    truth: scoring.Truth
    cell: Cell

    def material(self) -> tuple[Array, list[Normal], list[Outline]]:
        """For splicing. It takes what was rightly proposed, since not every set has outlines of its own."""
        pixels, cell = images.read(self.path)[1], self.cell
        matches = scoring.matches(self.truth, coco.annotations(cell, pixels.shape))
        right = [cell.chromosomes[match.proposal] for match in matches if not match.faults]
        return (
            as_grey(pixels).round().astype(np.uint8),
            [(c.label, c.outline, c.axis[0]) for c in right],
            [c.outline for c in cell.chromosomes + cell.set_aside],
        )


def proposed(analyzer: Analyzer, pixels: Array) -> Cell:
    return proposed_cell("", pixels.tobytes(), analyzer.open(pixels).propose())
