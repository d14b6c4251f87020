"""A painting as plain planes, which a case embeds as it does any image, and what it shows in a cell."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cache, lru_cache, partial

import numpy as np

from karyodesk.analysis.arrays import Array
from karyodesk.analysis.pairing.exchanges import Exchange, exchanges
from karyodesk.assays.mfish.method.changes import segments
from karyodesk.assays.mfish.method.kits import Kit
from karyodesk.assays.mfish.method.painting import Painting
from karyodesk.assays.mfish.records import Paint
from karyodesk.model.case import Cell, Chromosome
from karyodesk.model.outline import Outline
from karyodesk.model.proposal import Axis, Segment


def layers(painting: Painting) -> list[Array]:
    planes = painting.dapi, *np.moveaxis(painting.dyes, -1, 0)
    return [
        painting.stained.astype(np.uint8),
        painting.patch.astype(np.int32),
        painting.evidence.astype(np.float32),
        painting.membership.astype(np.float32),
        *(plane.astype(np.float16) for plane in planes),
    ]


def painting_of(paint: Paint, pixels_of: Callable[[str], Array]) -> Painting:
    stained, patch, evidence, membership, dapi, *dyes = map(pixels_of, paint.layers)
    return Painting(
        kit=Kit(paint.kit, paint.dyes, paint.table),
        dapi_plane=0,
        dye_planes=tuple(range(1, len(dyes) + 1)),
        shifts=((0.0, 0.0),) * len(dyes),
        dapi=dapi,
        dyes=np.dstack(dyes),
        stained=stained > 0,
        patch=patch,
        evidence=evidence,
        membership=membership,
        width=paint.width,
    )


def exchanges_in(cell: Cell, painting: Painting) -> tuple[Exchange, ...]:
    """Those that raised the cell's flags. An older case, or a classical method, left the colours unread."""
    outlines = tuple(c.outline for c in cell.in_image(cell.images[0].digest))

    def coloured(c: Chromosome) -> Chromosome:
        if not c.reading or c.reading.colours or c.image != cell.images[0].digest:
            return c
        colours = _colours(painting, outlines)(c.outline, c.reading.axis)
        return replace(c, reading=replace(c.reading, colours=colours))

    return exchanges(list(map(coloured, cell.chromosomes)))


@lru_cache(maxsize=1)
def _colours(painting: Painting, cell: Sequence[Outline]) -> Callable[[Outline, Axis], tuple[Segment, ...]]:
    """Most edits change no outline."""
    return cache(partial(segments, painting, cell=cell))


def described(exchange: Exchange) -> str:
    return f"{exchange.name}, seen in {'both partners' if exchange.reciprocal else 'one chromosome'}"
