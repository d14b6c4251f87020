"""What a stroke is drawn on, and the new outlines that it would make."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from typing import Any

from numpy.typing import NDArray

from karyodesk.analysis.separation.patch import Patch
from karyodesk.analysis.shape.axis import medial_axis
from karyodesk.model import edits
from karyodesk.model.case import Cell, Chromosome
from karyodesk.model.outline import Outline, Point

TAKEN_IN = 0.6  # share of a set-aside object under a new outline, at which it is set aside no longer


@dataclass(frozen=True, eq=False)
class Scene:
    """One image of a cell. The cell has a width and a polarity, even if the engine has measured neither."""

    cell: Cell
    image: str
    pixels: NDArray[Any]
    chosen: Collection[int] = ()  # the selection

    @property
    def present(self) -> tuple[Chromosome, ...]:
        return self.cell.in_image(self.image)

    def patch(self, points: Sequence[Point], outlines: Sequence[Outline] | None = None) -> Patch:
        outlines = [c.outline for c in self.present] if outlines is None else outlines
        return Patch(self.pixels, self.cell.dark_field, self.cell.width, outlines, points)

    def owners(self, outlines: Collection[Outline]) -> tuple[int, ...]:
        return tuple(c.id for c in self.present if c.outline in outlines)


@dataclass(frozen=True)
class OutlineEdit:
    """The preview draws this and the release applies it, so the reader gets what they saw."""

    title: str
    image: str
    replaces: tuple[int, ...]
    made: tuple[Outline, ...]
    leftovers: tuple[Outline, ...] = ()  # what the gesture leaves behind without saying that it is right
    path: tuple[Point, ...] = ()  # of a cut
    scraps: tuple[Outline, ...] = ()  # what it leaves behind that is too small to count, and is set aside

    def apply(self, cell: Cell) -> Cell:
        aside = tuple(
            c
            for c in cell.set_aside
            if c.image != self.image or sum(map(c.outline.shared, self.made)) < TAKEN_IN * c.outline.area
        )
        made, leftovers = (
            [(outline, medial_axis(outline, cell.width or None)) for outline in outlines]
            for outlines in (self.made, self.leftovers + self.scraps)
        )
        cell = edits.reshape(replace(cell, set_aside=aside), self.image, self.replaces, made, leftovers)
        first = cell.next_id - len(self.scraps)
        counted = tuple(c for c in cell.chromosomes if c.id < first)
        scraps = tuple(c for c in cell.chromosomes if c.id >= first)
        return replace(cell, chromosomes=counted, set_aside=aside + scraps)
