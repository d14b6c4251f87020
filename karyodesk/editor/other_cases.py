"""Looks through the lab's other cases for this one's cells, its specimen number and its patient."""

from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from karyodesk.analysis import recognition
from karyodesk.model.case import Case
from karyodesk.model.checks.identity import Elsewhere, OtherCase, share_a_specimen
from karyodesk.model.matching import earlier_cases
from karyodesk.model.record import Record
from karyodesk.model.worklist import Details, Entry
from karyodesk.model.worksheet import Spread
from karyodesk.storage import catalogue
from karyodesk.storage.case_file import CaseFileError
from karyodesk.storage.case_index import Index, IndexedCaseFile

_Ours = tuple[tuple[int, frozenset[str], Spread | None], ...]  # each cell's id, images and spread


@dataclass(frozen=True, eq=False)
class _Filed:
    record: Record
    images: frozenset[str]
    spreads: tuple[Spread, ...]
    signed: Entry | None


class OtherCases:
    """Those beside the case, and those in `folder`. Each is read once, and again only when it has changed."""

    def __init__(self) -> None:
        self.folder: Path | None = None  # the lab's cases folder
        self.found = Elsewhere()  # by the last look that came to its end
        self._ours: _Ours = ()
        self._shared: dict[_Filed, tuple[int, ...]] = {}

    def look(self, case: Case, path: Path) -> Iterator[int]:
        """Yields before each case how many are left, so that a window can go on answering."""
        ours = tuple(
            (cell.id, frozenset(image.digest for image in cell.images), cell.spread)
            for cell in case.cells
            if not cell.simulated
        )
        if ours != self._ours:
            self._ours, self._shared = ours, {}
        shared, paths, unread, cases = self._shared, set(), [], []
        for folder in dict.fromkeys(filter(None, (path.parent, self.folder))):
            try:
                paths.update(catalogue.cases_in(folder))
            except OSError:
                unread.append(str(folder))
        signed = []
        for done, other in enumerate(others := sorted(paths - {path})):
            yield len(others) - done
            try:
                state = other.stat()
                filed = _filed(other, state.st_mtime_ns, state.st_size)
            except (OSError, CaseFileError):  # the list of cases names it as unreadable
                continue
            signed += [filed.signed] if filed.signed else []
            if filed not in shared:
                shared[filed] = _held_by(filed, ours)
            if shared[filed] or share_a_specimen(case.record, filed.record):
                cases.append(OtherCase(str(other), filed.record, shared[filed]))
        earlier = earlier_cases(Details.of(case.record), str(path), signed if ours or not case.cells else ())
        self.found = Elsewhere(tuple(cases), tuple(unread), tuple(entry.karyotype for entry in earlier))


@lru_cache(maxsize=20_000)
def _filed(path: Path, _changed: int, _size: int) -> _Filed:
    with closing(IndexedCaseFile(path, read_only=True)) as file:
        cells = file.listed(Index()).values()
        spreads = tuple(cell.spread for cell in cells if cell.spread)
        result = file.signed_result()
        signed = Entry(str(path), signed=Details.of(result[0]), karyotype=result[1]) if result else None
        return _Filed(file.record(), frozenset(cell.digest for cell in cells), spreads, signed)


def _held_by(filed: _Filed, ours: _Ours) -> tuple[int, ...]:
    return tuple(
        cell
        for cell, images, spread in ours
        if images & filed.images or (spread and recognition.find(spread, filed.spreads) is not None)
    )
