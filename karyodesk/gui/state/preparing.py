"""The slow and remembered part of showing a cell, for work that ends by turning to it."""

import pkgutil
from contextlib import suppress

from karyodesk.editor.editor import Editor
from karyodesk.gui.widgets import marks
from karyodesk.model.assay import assay_of
from karyodesk.model.case import Cell
from karyodesk.page.layout import lay_out
from karyodesk.storage.case_file import CaseFileError
from karyodesk.storage.images import ImageError


def prepare(editor: Editor, cell: Cell | None) -> None:
    if not cell:
        return
    with suppress(CaseFileError, ImageError):  # it is named when the cell is shown
        editor.pixels(cell.images[0].digest)
    if page := assay_of(editor.case.record).page:
        pkgutil.resolve_name(page)
    lay_out(cell)
    for chromosome in cell.chromosomes:
        marks.contour(chromosome.outline)
