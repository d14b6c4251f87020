"""A case's chromosomes as CSV, a row each."""

import csv
import io
import math
import re
from collections import Counter
from collections.abc import Iterable, Iterator

from karyodesk.model import sizes
from karyodesk.model.case import Case, Cell
from karyodesk.model.status import status
from karyodesk.progress import steps

COLUMNS = (
    *("cell", "slide", "coordinates", "cell_status", "chromosome", "class", "reviewed", "abnormality"),
    *("length_px", "p_px", "q_px", "centromere_index", "relative_length", "area_px"),
    *("length_um", "p_um", "q_um", "area_um2"),
)
# Where a spreadsheet would start a formula, also one that splits the line at semicolons or tabs.
_FORMULA = re.compile(r"(^|[;\t\r\n])(?=[\s\"]*[-=+@＝＋－＠])")  # noqa: RUF001


def table(case: Case) -> bytes:
    names, cells = cell_names(case), steps(case.cells, "Measuring cells")
    return as_csv(COLUMNS, (row for cell in cells for row in rows(cell, names[cell.id])))


def as_csv(columns: Iterable[str], values: Iterable[Iterable[str | float]]) -> bytes:
    file = io.StringIO()
    csv.writer(file).writerows([columns, *(map(_written, row) for row in values)])
    return file.getvalue().encode("utf-8-sig")  # without the mark, Excel garbles names


def cell_names(case: Case) -> dict[int, str]:
    """By id. Later namesakes are numbered, as in "1.png (2)", or a pivot table would pool them."""
    given = {cell.name.casefold() for cell in case.cells}
    copies: Counter[str] = Counter()
    names = {}
    for cell in case.cells:
        name, key = cell.name, cell.name.casefold()
        copies[key] += 1
        while copies[key] > 1 and (name := f"{cell.name} ({copies[key]})").casefold() in given:
            copies[key] += 1
        names[cell.id] = name
    return names


def rows(cell: Cell, name: str) -> Iterator[tuple[str | float, ...]]:
    lengths = {c.id: sizes.length(c) for c in cell.chromosomes}
    total = sum(lengths.values()) or 1
    about = name, cell.slide, cell.coordinates, status(cell) or "proposed"
    for c in sizes.in_order(cell.chromosomes):
        length, size = lengths[c.id], cell.pixel_size or math.nan
        yield (
            *(*about, c.id, c.label, c.reviewed, c.abnormality),
            *(round(length * share, 1) for share in (1, c.centromere, 1 - c.centromere)),
            *(round(100 * c.centromere, 1), round(100 * length / total, 2), c.outline.area),
            *(round(size * length * share, 2) for share in (1, c.centromere, 1 - c.centromere)),
            round(size**2 * c.outline.area, 2),
        )


def _written(value: str | float) -> str | float:
    if isinstance(value, bool):
        return "yes" if value else "no"
    return as_text(value) if isinstance(value, str) else "" if math.isnan(value) else value


def as_text(value: str) -> str:
    """So that a spreadsheet does not take it for a formula."""
    return _FORMULA.sub(r"\1'", value)
