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
from karyodesk.progress import steps
from karyodesk.storage import catalogue
from karyodesk.storage.case_file import CaseFileError
from karyodesk.storage.case_index import Index, IndexedCaseFile
from karyodesk.storage.catalogue import Stamp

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
        shared, stamps, unread, cases = self._shared, dict[str, Stamp](), [], []
        for folder in dict.fromkeys(filter(None, (path.parent, self.folder))):
            try:
                for file, stamp in catalogue.listing(folder):
                    stamps[file] = stamp
                    yield len(stamps)
            except OSError:
                unread.append(str(folder))
        signed = []
        stamps.pop(str(path), None)
        known = recognition.Figures([spread for _, _, spread in ours])
        for done, other in enumerate(steps(sorted(stamps), "Comparing with the lab's other cases")):
            yield len(stamps) - done
            try:
                filed = _filed(other, stamps[other])
            except CaseFileError:  # the list of cases names it as unreadable
                continue
            signed += [filed.signed] if filed.signed else []
            if filed not in shared:
                same = {place for place, _ in known.matches(recognition.Figures(filed.spreads))}
                shared[filed] = tuple(
                    cell
                    for place, (cell, images, _) in enumerate(ours)
                    if place in same or images & filed.images
                )
            if shared[filed] or share_a_specimen(case.record, filed.record):
                cases.append(OtherCase(other, filed.record, shared[filed]))
        earlier = earlier_cases(Details.of(case.record), str(path), signed if ours or not case.cells else ())
        self.found = Elsewhere(tuple(cases), tuple(unread), tuple(entry.karyotype for entry in earlier))


@lru_cache(maxsize=20_000)
def _filed(path: str, _stamp: Stamp) -> _Filed:
    with closing(IndexedCaseFile(Path(path), read_only=True)) as file:
        cells = file.listed(Index()).values()
        spreads = tuple(cell.spread for cell in cells if cell.spread)
        result = file.signed_result()
        signed = Entry(path, signed=Details.of(result[0]), karyotype=result[1]) if result else None
        return _Filed(file.record(), frozenset(cell.digest for cell in cells), spreads, signed)
