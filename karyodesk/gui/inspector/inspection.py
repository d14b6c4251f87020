"""What the inspector knows about the selected chromosome."""

from dataclasses import dataclass
from functools import cached_property

from karyodesk.analysis.classification.characteristic import Band, characteristic_bands
from karyodesk.gui.widgets.figures import Figure, figure
from karyodesk.model.case import Cell, Chromosome
from karyodesk.model.edits import fraction_along
from karyodesk.model.proposal import CLASSES, MARKER, point_along
from karyodesk.page.renderer import Renderer

HOMOLOGUES = 2  # the most that are shown
SAME_PLACE = 0.03  # of a chromosome's length


@dataclass(frozen=True)
class Inspection:
    cell: Cell
    subjects: tuple[Figure, ...]  # the selected one, and then its homologues
    candidates: tuple[float, ...]  # other places for its centromere, as fractions of the axis
    classes: tuple[tuple[str, float], ...]  # the likeliest three by its own looks, with their probabilities

    @cached_property
    def striking(self) -> list[Band]:
        """The selected chromosome's two characteristic bands. A solid stain has none."""
        return characteristic_bands(self.subjects[0].profile) if self.cell.stain != "solid" else []


def inspect(renderer: Renderer, cell: Cell, chromosome: Chromosome) -> Inspection:
    others = [c for c in cell.in_class(chromosome.label) if c.id != chromosome.id and c.label != MARKER]
    subjects = tuple(figure(renderer, cell, c) for c in (chromosome, *others[:HOMOLOGUES]))
    if not (reading := chromosome.reading):
        return Inspection(cell, subjects, (), ())
    # The reading's axis may since have been turned.
    places = (fraction_along(chromosome.axis, point_along(reading.axis, at)) for at in reading.centromeres)
    candidates = tuple(at for at in places if abs(at - chromosome.centromere) > SAME_PLACE)
    classes = sorted(zip(CLASSES, reading.likelihood, strict=True), key=lambda pair: -pair[1])
    return Inspection(cell, subjects, candidates, tuple(classes[:3]))
