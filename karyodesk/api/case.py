"""A case file, for reading."""

from __future__ import annotations

import os
from contextlib import closing
from dataclasses import dataclass, field
from functools import lru_cache, partial
from pathlib import Path
from typing import TYPE_CHECKING

from karyodesk.api.cell import Cell, table_of
from karyodesk.api.finding import Finding, findings_among
from karyodesk.model import case as model
from karyodesk.model import case_findings
from karyodesk.model.summary import standing
from karyodesk.model.wording.origin import case_name
from karyodesk.storage import images, measurements
from karyodesk.storage.case_file import CaseFile
from karyodesk.storage.images import Pixels

if TYPE_CHECKING:
    from pandas import DataFrame

KEPT_IMAGES = 8  # so that a walk through a thousand cells does not fill the memory


@dataclass(frozen=True, eq=False)
class Case:
    """A case as it stood when it was opened. Its images are read from the file as they are used."""

    path: Path
    karyotype: str  # from the reviewed cells, or as a person typed it; empty while there is none
    signed: bool  # and not being amended
    cells: tuple[Cell, ...] = field(repr=False)
    _record: model.Case = field(repr=False)

    def findings(self) -> list[Finding]:
        """What recurs in its cells as they stand, the likeliest first."""
        return findings_among(case_findings.of_case(self._record), {c._record.id: c for c in self.cells})

    def table(self) -> DataFrame:
        """The tables of all its cells. Namesakes are numbered, as in "1.png (2)"."""
        return table_of(zip(measurements.cell_names(self._record).values(), self.cells, strict=True))


def open_case(path: str | os.PathLike[str]) -> Case:
    """Reads a .karyo file, even one that is open in the editor, and keeps no lock. Raises CaseFileError."""
    with closing(CaseFile(Path(path).expanduser(), read_only=True)) as file:
        case, signed = file.case(), file.signed_result() if file.is_signed else None
    pixels_of = lru_cache(KEPT_IMAGES)(partial(_pixels, file.path))
    cells = tuple(Cell(cell, pixels_of, case_name(case.record, file.path)) for cell in case.cells)
    return Case(file.path, signed[1] if signed else standing(case), bool(signed), cells, case)


def _pixels(case: Path, digest: str) -> Pixels:
    with closing(CaseFile(case, read_only=True)) as file:
        return images.decode(file.image(digest))
