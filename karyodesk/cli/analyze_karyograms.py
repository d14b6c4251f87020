"""A batch's karyograms. Each is drawn once, and replaces nothing."""

import itertools
import os
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from pathlib import Path, PurePosixPath

from karyodesk.cli.analyze_cases import renamed
from karyodesk.cli.console import complain
from karyodesk.model.case import Cell
from karyodesk.model.wording.origin import origin
from karyodesk.phrases import counted
from karyodesk.storage.images import Pixels
from karyodesk.storage.inputs import Source
from karyodesk.storage.journal import Journal, mark

SUFFIXES = (".pdf", ".png")
LONGEST_STEM = 200  # bytes; file systems allow 255 in a name


class Karyograms:
    def __init__(self, folder: Path, journal: Journal) -> None:
        self._folder, self._journal = folder, journal
        self._drawn = self._found = 0

    def draw(self, cell: Cell, source: Source, case: str, pixels_of: Callable[[str], Pixels]) -> None:
        if former := source.former:  # the sheet may name its file, so it is drawn anew
            earlier = mark(_titled(renamed(cell, former.cell_name), former))
            stale = self._journal.drawn_as(earlier)
            for path in self._paths(stale) if stale else ():
                with suppress(OSError):
                    path.unlink()
            self._journal.forget_drawn(earlier)
        drawing, stems = mark(_titled(cell, source)), self._free_stems(source, cell.spread_number)
        # Claimed before it is written, since another run may be drawing a namesake into the same folder.
        while not (stem := self._journal.drawn_as(drawing)):
            self._journal.claim(drawing, next(stems))
        if not (missing := [path for path in self._paths(stem) if not os.path.lexists(path)]):
            self._found += 1
            return
        # Imported here, so that a server without Qt's system libraries can still analyse.
        from karyodesk.page import export
        from karyodesk.page.renderer import Renderer

        export.start_without_display()
        renderer = Renderer(pixels_of)
        for path in missing:
            export.export(renderer, cell, path, origin(cell, case))
        self._drawn += 1

    def finish(self) -> None:
        if self._drawn:
            complain(f"Wrote {counted(self._drawn, 'karyogram')} as PDF and PNG in {self._folder}")
        if self._found:
            complain(f"{self._folder} had {counted(self._found, 'karyogram')} already")

    def _paths(self, stem: str) -> list[Path]:
        return [self._folder / f"{stem}{suffix}" for suffix in SUFFIXES]

    def _free_stems(self, source: Source, spread: int) -> Iterator[str]:
        """The user did not choose these names, so they replace nothing: every slide has its 001.tif."""
        name = source.name.rpartition(f" (scene {source.scene}")[0] if source.scene else source.name
        stem = str(PurePosixPath(name).with_suffix("")).replace("/", "-").lstrip(".-")
        stem = stem.encode()[:LONGEST_STEM].decode(errors="ignore")
        if source.scene:
            stem += f"-scene-{source.scene}"
        if spread:
            stem += f"-spread-{spread}"
        endings = itertools.chain([""], (f"-{number}" for number in itertools.count(2)))
        choices = (f"{stem}-karyogram{end}" for end in endings)
        return (stem for stem in choices if not any(map(os.path.lexists, self._paths(stem))))


def _titled(cell: Cell, source: Source) -> Cell:
    """Namesakes in two cases have different sheets."""
    return replace(cell, name=cell.name_for(source.name)) if source.subfolder else cell
