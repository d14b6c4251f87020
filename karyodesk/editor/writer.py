"""The one way in which a case is changed, by the window, by a signature or by a batch."""

import weakref
from collections.abc import Mapping
from functools import lru_cache

from karyodesk.editor import partners
from karyodesk.model.case import Case, Cell
from karyodesk.model.record import Record
from karyodesk.model.status import status
from karyodesk.model.summary import standing
from karyodesk.storage import images
from karyodesk.storage.case_file import CaseFile, Kind, Step

DECODED_IMAGES = 4


class CaseWriter:
    """It reads the whole case only when it has to, so that a batch does not slow down as a case grows."""

    def __init__(self, file: CaseFile, case: Case | None = None) -> None:
        """`case` is what the file holds, if the caller has read it."""
        self.file, self._case = file, case
        itself = weakref.proxy(self)
        self.pixels = lru_cache(DECODED_IMAGES)(lambda digest: images.decode(itself.file.image(digest)))

    @property
    def case(self) -> Case:
        self._case = self._case or self.file.case()
        return self._case

    def write(
        self,
        kind: Kind,
        title: str,
        cells: Mapping[int, Cell | None],
        files: Mapping[str, bytes] | None = None,
        record: Record | None = None,
        *,
        person: str = "",
        signed: tuple[str, bytes | None] | None = None,
    ) -> Step:
        """One step, with the karyotype that it leaves. If it raises CaseFileError, nothing has changed."""
        if kind in ("gesture", "engine"):
            cells = {i: cell and partners.arranged(cell, self.pixels) for i, cell in cells.items()}
        case = self._changed(cells, record) if self._case or record or self._counts(cells) else None
        karyotype = standing(case) if case else self.file.karyotype()
        step = self.file.write(
            kind, title, cells, files or {}, record, karyotype, person=person, signed=signed
        )
        self._case = case
        return step

    def _counts(self, cells: Mapping[int, Cell | None]) -> bool:
        """Whether any has a part in the karyotype, or had. A mere proposal has none."""
        return any(cell and status(cell) for cell in (*cells.values(), *map(self.file.cell, cells)))

    def _changed(self, cells: Mapping[int, Cell | None], record: Record | None) -> Case:
        if not cells:
            return Case(self.case.cells, record) if record else self.case
        merged = {cell.id: cell for cell in self.case.cells} | dict(cells)
        return Case(tuple(cell for _, cell in sorted(merged.items()) if cell), record or self.case.record)
