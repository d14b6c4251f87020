"""With --cases, the case that each of a scanner's folders goes to."""

import time
from contextlib import suppress
from pathlib import Path

from karyodesk.cli.console import complain
from karyodesk.model.matching import cases_of_folder
from karyodesk.model.worklist import Details, Entry
from karyodesk.phrases import listed
from karyodesk.storage.case_file import SUFFIX
from karyodesk.storage.catalogue_index import CatalogueIndex

LOOKING_SHARE = 0.05  # of the time, at most, for looking at the cases again for the same folder


class Specimens:
    def __init__(self, folder: Path, index: Path) -> None:
        self._folder, self._index = folder, CatalogueIndex(index)
        self._entries: list[Entry] = []
        self._next_looks: dict[str, float] = {}
        self.cases: dict[str, Path] = {}  # by the name of the scanner's folder

    def find(self, name: str) -> None:
        """For each image anew, since an order may come in, or a number be corrected, while a run goes on."""
        start = time.monotonic()
        if start < self._next_looks.get(name, start):
            return
        with suppress(OSError):  # it is named when the cell cannot be written
            self._entries = self._index.read(self._folder)
        case, why = self._choose(name)
        if why and case != self.cases.get(name):
            complain(f"{name} goes to {case}: {why}")
        self.cases[name] = case
        self._next_looks[name] = start + (time.monotonic() - start) / LOOKING_SHARE

    def _choose(self, name: str) -> tuple[Path, str]:
        namesake, top = self._folder / f"{name}{SUFFIX}", self._folder.resolve()
        found = [entry for entry in cases_of_folder(name, self._entries) if entry.path.is_relative_to(top)]
        if not found:
            return namesake, ""
        # Somebody has said whose cells are in the case of that name, and it is not this specimen's.
        file = str(namesake.resolve())
        found += [e for e in self._entries if e.file == file and e not in found and e.details != Details()]
        if len(found) > 1:
            names = listed(sorted(entry.path.name for entry in found))
            return namesake.with_stem(f"{name} (unmatched)"), f"it could be for any of {names}"
        case = self._folder / found[0].path.relative_to(top)
        return case, "" if case == namesake else f"its specimen number is {found[0].details.specimen_id}"
