"""A cell and its chromosomes as arrays and tables. Positions are (row, column) in the image's own pixels."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from karyodesk.api.karyogram import Karyogram
from karyodesk.model import case as model
from karyodesk.model import sizes, tally
from karyodesk.model.outline import Mask, Point
from karyodesk.model.proposal import Stain
from karyodesk.model.status import status
from karyodesk.model.wording.cells import in_words
from karyodesk.model.wording.origin import origin
from karyodesk.storage import measurements
from karyodesk.storage.images import Pixels

if TYPE_CHECKING:
    from pandas import DataFrame

COLUMNS = (*measurements.COLUMNS, "confidence", "flagged", "image", "centromere_row", "centromere_column")


@dataclass(frozen=True, eq=False)
class Chromosome:
    """One chromosome of a `Cell`. Until it is `reviewed`, all of this is the engine's proposal."""

    id: int
    label: str  # "1" to "22", "X", "Y" or "mar"; a group, "A" to "G"; or, by size, "#1" and so on
    confidence: float  # that all of it which nobody has decided is right
    reviewed: bool
    flagged: bool  # it may be rearranged, and nobody has settled that
    abnormality: str  # as a person recorded it, in ISCN
    centromere: Point = field(repr=False)
    axis: NDArray[np.float64] = field(repr=False)  # (points, 2), from the p end to the q end
    box: tuple[slice, slice] = field(repr=False)  # an index into its image
    box_mask: Mask = field(repr=False)
    image: int = field(repr=False)  # which of the cell's images it lies in
    _cell: Cell = field(repr=False)

    @property
    def mask(self) -> Mask:
        """Its pixels, in an array as large as its image."""
        mask = np.zeros(self._cell.images[self.image].shape[:2], bool)
        mask[self.box] = self.box_mask
        return mask


class Cell:
    """One metaphase, from `analyze` or from a case. In a notebook it shows as its karyogram."""

    def __init__(self, record: model.Cell, pixels_of: Callable[[str], Pixels], case: str = "") -> None:
        self._record, self._pixels_of, self._case = record, pixels_of, case

    @property
    def name(self) -> str:
        return self._record.name

    @property
    def stain(self) -> Stain | None:
        return self._record.stain

    @property
    def pixel_size(self) -> float | None:
        """In micrometres, if it is known."""
        return self._record.pixel_size or None

    @property
    def coordinates(self) -> str:
        """On the stage. Those from a microscope's file are in millimetres, as in "112.400 / 23.700"."""
        return self._record.coordinates

    @property
    def karyotype(self) -> str:
        """Such as "47,XY,+21". It is a mere proposal unless `status` is "analysed" or "karyotyped"."""
        return tally.karyotype(self._record) if self._record.chromosomes else ""

    @property
    def status(self) -> str:
        """One of "proposed", "counted", "analysed", "karyotyped" and "excluded"."""
        return status(self._record) or "proposed"

    @property
    def notice(self) -> str:
        """The engine's warning about the image, if it has one."""
        return in_words(self._record.notice)

    @cached_property
    def chromosomes(self) -> tuple[Chromosome, ...]:
        """In the order of the karyogram."""
        return self._listed(self._record.chromosomes)

    @cached_property
    def set_aside(self) -> tuple[Chromosome, ...]:
        """Objects that are not counted: likely debris or another cell's, and what a person removed."""
        return self._listed(self._record.set_aside)

    @property
    def images(self) -> tuple[Pixels, ...]:
        """A reviewer may have added further images, of chromosomes that lay outside the first."""
        return tuple(self._pixels_of(image.digest) for image in self._record.images)

    @property
    def image(self) -> Pixels:
        """The picture that was analysed: (rows, columns) or (rows, columns, 3)."""
        return self.images[0]

    def masks(self, image: int = 0) -> Mask:
        """(chromosomes, rows, columns), in the order of `chromosomes`. Two that cross share pixels.

        The mask of a chromosome that lies in another image is empty.
        """
        masks = np.zeros((len(self.chromosomes), *self.images[image].shape[:2]), bool)
        for mask, c in zip(masks, self.chromosomes, strict=True):
            if c.image == image:
                mask[c.box] = c.box_mask
        return masks

    def label_image(self, image: int = 0) -> NDArray[np.int32]:
        """Each pixel holds its chromosome's `id`, or 0. Where two cross, it is that of the smaller class."""
        labels = np.zeros(self.images[image].shape[:2], np.int32)
        for c in self.chromosomes:
            if c.image == image:
                labels[c.box][c.box_mask] = c.id
        return labels

    def table(self) -> DataFrame:
        """A row for each of `chromosomes`, with the columns of `karyodesk export --csv` and a few more."""
        return table_of([(self.name, self)])

    def karyogram(self) -> Karyogram:
        """The sheet that the editor prints. It needs no display."""
        shown = {
            d for image in self._record.images for d in (image.digest, self._record.shown_for(image.digest))
        }
        pixels = {digest: self._pixels_of(digest) for digest in shown}
        return Karyogram(self._record, pixels, origin(self._record, self._case))

    def __repr__(self) -> str:
        found = f"{len(self.chromosomes)} chromosomes", self.karyotype, self.status, self.notice
        return f"<Cell {self.name}: {'; '.join(filter(None, found))}>"

    def _repr_png_(self) -> bytes | None:
        return self.karyogram()._repr_png_() if self.chromosomes else None

    def _listed(self, records: Iterable[model.Chromosome]) -> tuple[Chromosome, ...]:
        digests = [image.digest for image in self._record.images]
        return tuple(
            Chromosome(
                id=c.id,
                label=c.label,
                confidence=c.confidence,
                reviewed=c.reviewed,
                flagged=c.open_flag,
                abnormality=c.abnormality,
                centromere=c.centromere_point,
                axis=np.array(c.axis, float),
                box=c.outline.window,
                box_mask=c.outline.mask,
                image=digests.index(c.image),
                _cell=self,
            )
            for c in sizes.in_order(records)
        )


def table_of(named: Iterable[tuple[str, Cell]]) -> DataFrame:
    from pandas import DataFrame  # slow to import

    rows = [
        (*row, c.confidence, c.flagged, c.image, *c.centromere)
        for name, cell in named
        for row, c in zip(measurements.rows(cell._record, name), cell.chromosomes, strict=True)
    ]
    return DataFrame(rows, columns=COLUMNS)
