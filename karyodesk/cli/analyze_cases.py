"""A batch's cells go into their cases one at a time. Those of a case that is in use wait in the journal."""

import os
import time
from collections import defaultdict
from collections.abc import Sequence
from contextlib import closing, suppress
from dataclasses import replace
from pathlib import Path

from karyodesk.cli.console import complain
from karyodesk.editor import spreads
from karyodesk.editor.editor import Editor
from karyodesk.editor.writer import CaseWriter
from karyodesk.model import edits
from karyodesk.model.case import Cell, Method
from karyodesk.model.record import Record
from karyodesk.model.worksheet import Spread
from karyodesk.phrases import counted
from karyodesk.storage import images
from karyodesk.storage.case_file import CaseFileError, WriteError
from karyodesk.storage.case_index import Index, IndexedCaseFile, is_same_name
from karyodesk.storage.images import Pixels
from karyodesk.storage.journal import Delivery, Journal

RETRY_SECONDS = 2.0


def new_cell(it: Delivery, cell_id: int = 1) -> Cell:
    image, place = images.described(it.name, it.data)
    cell = Cell(cell_id, it.name, (image,), simulated=it.simulated, coordinates=place)
    return replace(cell, method=it.result.method) if it.result else cell


def answered(
    cell: Cell, it: Delivery, pixels: Pixels, free_id: int = 2, known: Sequence[Spread | None] = ()
) -> list[Cell]:
    """The cell with the result, around whatever a person has decided in it, and then any other spreads."""
    if not (result := it.result):
        return [cell]
    try:
        cell = edits.use_method(replace(cell, stain=result.stain or cell.stain), result.method)
    except edits.EditError:  # a recorded abnormality rules out an order by size
        return [cell]
    return spreads.take_answer(cell, result.answer, result.model, lambda _: pixels, free_id, known)


def renamed(cell: Cell, name: str) -> Cell:
    return replace(
        cell, name=cell.name_for(name), images=(replace(cell.images[0], name=name), *cell.images[1:])
    )


class Cases:
    """The cases in one folder. Each is locked only while a cell is written."""

    def __init__(self, folder: Path, journal: Journal, record: Record) -> None:
        """A new case starts from `record`."""
        self._folder, self._journal, self._record = folder, journal, record
        self._indexes: dict[Path, Index] = defaultdict(Index)
        # Those for which cells wait, and why.
        self._blocked = {self._path(name): "" for name in journal.waiting()}
        self._next_try = 0.0

    @staticmethod
    def check(case: Path) -> None:
        """Raises CaseFileError, unless all that is wrong is that somebody has it open."""
        if case.exists():
            with closing(IndexedCaseFile(case, or_view=True)) as file:
                if file.read_only and not file.in_use:
                    raise WriteError(case, file.read_only)

    def finished(
        self, case: Path, digest: str, names: tuple[str, str], options: str, method: Method
    ) -> list[Cell]:
        """The image's cells, if they are in the case and need no more. None does in a signed case."""
        with suppress(CaseFileError):  # it is named when the cell cannot be written
            if case.exists():
                with closing(IndexedCaseFile(case, read_only=True)) as file:
                    cells = self._find(file, case, digest, *names)
                    if file.is_signed or not any(self._is_due(cell, options, method) for cell in cells):
                        return cells
        return []

    def same_as(self, case: Path, cell: Cell) -> str:
        """The name of an earlier image of that cell in its case, if there is one."""
        if not (cell.spread and cell.spread.same_as) or cell.spread.apart:
            return ""
        others = (other for i, other in self._indexes[case].listed.items() if i != cell.id)
        return next((o.name for o in others if o.spread and o.spread.identity == cell.spread.same_as), "")

    def _is_due(self, cell: Cell, options: str, method: Method) -> bool:
        """Whether a cell of a case is to be proposed, or under other options proposed again.

        One that a person has worked on stays. So does one that another foreground outlined, since
        `--foreground` is there to rescue the others.
        """
        if not cell.analysed:
            return True
        if cell.method.foreground != method.foreground:
            return not cell.chromosomes
        untouched_since = self._journal.filed_under(cell)
        return (
            untouched_since != options if untouched_since else not cell.chromosomes and cell.method != method
        )

    def deliver(self, case: Path, it: Delivery, pixels: Pixels) -> list[Cell]:
        """The image's cells as they now are in the case, or none if they have to wait."""
        if case not in self._blocked:
            try:
                return self._write(case, it, pixels)
            except CaseFileError as error:
                self._block(case, error)
        self._journal.hold(self.key(case), it)
        return []

    def catch_up(self, *, now: bool = False) -> None:
        """Adds the waiting cells to the cases that have come free."""
        if not now and time.monotonic() < self._next_try:
            return
        for case in list(self._blocked):
            name, added = self.key(case), 0
            try:
                while it := self._journal.oldest(name):
                    added += len(self._write(case, it, None))
                    self._journal.release(name, it)
                del self._blocked[case]
            except CaseFileError as error:
                self._block(case, error)
            if added:
                complain(f"Added {counted(added, 'waiting cell')} to {case}")
        self._next_try = time.monotonic() + RETRY_SECONDS

    def finish(self) -> bool:
        """Says what each case holds, and returns whether that is all."""
        waiting = {self._path(name): cells for name, cells in self._journal.waiting().items()}
        for case in self._indexes:
            with suppress(CaseFileError), closing(IndexedCaseFile(case, read_only=True)) as file:
                complain(f"{case} holds {counted(file.count(), 'cell')}")
        for case, cells in waiting.items():
            cause = self._blocked.get(case, "")
            complain(f"{case} still lacks {counted(cells, 'cell')}, which the same command will add. {cause}")
        return not waiting

    def key(self, case: Path) -> bytes:
        """By which the journal knows it. A case may lie one folder down."""
        return os.fsencode(case.relative_to(self._folder).as_posix())

    def _path(self, name: bytes) -> Path:
        return self._folder.joinpath(
            *(Path(part).name for part in os.fsdecode(name).split("/") if part != "..")
        )

    def _block(self, case: Path, error: CaseFileError) -> None:
        if not self._blocked.get(case):
            complain(f"{error} Its new cells are kept, and will be added when they can be.")
        self._blocked[case] = str(error)

    def _find(self, file: IndexedCaseFile, case: Path, digest: str, *names: str) -> list[Cell]:
        return next(filter(None, (file.find(self._indexes[case], digest, n) for n in names if n)), [])

    def _write(self, case: Path, it: Delivery, pixels: Pixels | None) -> list[Cell]:
        """The case is looked at anew, since a reviewer may have been in it while the engine worked."""
        if not case.exists():
            Editor.create(case, self._record).close()
        with closing(IndexedCaseFile(case)) as file:
            cells = self._find(file, case, it.digest, it.name, it.former)
            if cells and file.is_signed:
                return cells
            if not cells:
                cells = [new_cell(it, file.next_cell_id())]
                CaseWriter(file).write("gesture", "Add image", {cells[0].id: cells[0]}, {it.digest: it.data})
            return [each for cell in cells for each in self._update(file, case, cell, it, pixels)]

    def _update(
        self, file: IndexedCaseFile, case: Path, cell: Cell, it: Delivery, pixels: Pixels | None
    ) -> list[Cell]:
        if not is_same_name(cell.images[0].name, it.name):
            before, cell = cell, renamed(cell, it.name)
            if options := self._journal.filed_under(before):
                self._journal.note_filed(cell, options)
            CaseWriter(file).write("gesture", "Rename image", {cell.id: cell})
        if not (it.result and self._is_due(cell, it.result.options, it.result.method)):
            return [cell]
        blank = replace(new_cell(it, cell.id), region=cell.region, next_id=cell.next_id)
        blank = renamed(blank, cell.images[0].name)
        untouched = cell == blank or self._journal.filed_under(cell)
        pixels = images.decode(it.data) if pixels is None else pixels
        known = [other.spread for i, other in file.listed(self._indexes[case]).items() if i != cell.id]
        cells = answered(blank if untouched else cell, it, pixels, file.next_cell_id(), known)
        for each in cells if untouched else cells[1:]:
            self._journal.note_filed(each, it.result.options)
        CaseWriter(file).write("engine", "Analyse", {each.id: each for each in cells})
        return cells
