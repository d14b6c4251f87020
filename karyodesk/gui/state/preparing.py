"""The slow and remembered part of showing a cell, which any thread can do beforehand."""

from collections.abc import Iterator
from contextlib import suppress

from karyodesk.gui.widgets import marks
from karyodesk.model import assay
from karyodesk.model.case import Cell
from karyodesk.page.layout import lay_out
from karyodesk.page.renderer import Renderer
from karyodesk.storage.case_file import CaseFileError
from karyodesk.storage.images import ImageError


def steps(renderer: Renderer, cell: Cell, density: float) -> Iterator[object]:
    """Each thing is remembered by what makes it. `density` is the karyogram's screen pixels a millimetre."""
    with suppress(CaseFileError, ImageError):  # it is named when the cell is shown
        yield from map(renderer.pixels, (cell.images[0].digest, *assay.layers(cell)))
        yield (layout := lay_out(cell))
        for placement in layout.placements:
            yield renderer.picture(cell, placement.chromosome, placement.transform, density * layout.scale)
            yield marks.contour(placement.chromosome.outline)


def prepare(renderer: Renderer | None, cell: Cell | None, density: float) -> None:
    for _ in steps(renderer, cell, density) if renderer and cell else ():
        pass
