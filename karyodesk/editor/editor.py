"""An open case. Every change is on disk before anyone can see it."""

from __future__ import annotations

import weakref
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from typing import Any

from numpy.typing import NDArray

from karyodesk.analysis.foreground.survey import survey
from karyodesk.editor import proposals, spreads
from karyodesk.editor.exchange import Exchange
from karyodesk.editor.other_cases import OtherCases
from karyodesk.editor.scene import Scene
from karyodesk.editor.signatures import Signatures
from karyodesk.editor.update import Update
from karyodesk.editor.writer import DECODED_IMAGES, CaseWriter
from karyodesk.model import edits
from karyodesk.model.assay import Assay
from karyodesk.model.case import USUAL, Case, Cell, Method
from karyodesk.model.checks import Check, before_signing, removed
from karyodesk.model.checks.identity import is_named
from karyodesk.model.edits import EditError
from karyodesk.model.notice import Notice
from karyodesk.model.proposal import CellProposal
from karyodesk.model.record import Record
from karyodesk.model.report import Content, compose
from karyodesk.model.routing import Routing
from karyodesk.model.status import repeats
from karyodesk.model.wording import checks as check_words
from karyodesk.progress import steps
from karyodesk.storage import images
from karyodesk.storage.case_file import CaseFile, CaseFileError, Kind, Step
from karyodesk.storage.spool import Spool


class NotSignedInError(EditError):
    def __init__(self) -> None:
        super().__init__("Sign in first, so that your work carries your name.")


class Editor:
    """Methods raise CaseFileError when the file fails them, and then nothing has changed."""

    def __init__(self, file: CaseFile) -> None:
        itself = weakref.proxy(self)  # with no cycle, a closed case leaves the memory at once
        self.exchange = Exchange(itself)
        self.person = ""  # the name that gestures carry
        self.needs_person = False  # the lab has a list of people, and one of them must be at work
        self._content: tuple[Case, Content] | None = None
        self.other_cases = OtherCases()
        self._survey = lru_cache(DECODED_IMAGES)(lambda digest: survey(itself.pixels(digest)))
        self._load(file)

    def _load(self, file: CaseFile) -> None:
        done: list[Step] = []
        undone: list[Step] = []
        try:
            case, signatures = file.case(), Signatures(weakref.proxy(self), list(file.reports().values()))
            for step in file.steps():
                _stack(step, done, undone)
        except IndexError as error:
            file.close()
            raise CaseFileError(f"{file.path.name} could not be read: its history is damaged.") from error
        except BaseException:
            file.close()
            raise
        self.writer, self._done, self._undone = CaseWriter(file, case), done, undone
        self.signatures = signatures

    @classmethod
    def create(cls, path: Path, record: Record | None = None) -> Editor:
        editor = cls(CaseFile.create(path))
        if record and record != editor.case.record:
            try:
                editor._write("engine", "Take the lab's settings", {}, record=record)
            except CaseFileError:
                editor.close()
                raise
        return editor

    @classmethod
    def open(cls, path: Path, *, read_only: bool = False) -> Editor:
        return cls(CaseFile(path, read_only=read_only))

    @classmethod
    def open_or_view(cls, path: Path) -> Editor:
        """Read-only where it cannot be written."""
        return cls(CaseFile(path, or_view=True))

    def __enter__(self) -> Editor:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self.file.close()

    @property
    def file(self) -> CaseFile:
        return self.writer.file

    @property
    def case(self) -> Case:
        return self.writer.case

    @property
    def path(self) -> Path:
        return self.file.path

    @property
    def read_only(self) -> str:
        """Why its file cannot be written, if it cannot."""
        return self.file.read_only

    @property
    def awaits_person(self) -> bool:
        """A case's first images, or its patient's details, are taken in whoever brings them."""
        return self.needs_person and not self.person and (bool(self.case.cells) or is_named(self.case.record))

    def require_person(self) -> None:
        if self.awaits_person and not (self.read_only or self.file.is_signed):  # those are said first
            raise NotSignedInError

    def continue_in(self, path: Path) -> None:
        """Copies the case with its history to a new file, and writes there from now on."""
        self.file.copy_to(path)
        old, new = self.file, CaseFile(path)
        if new.is_level_with(old):
            self.writer.file = new
        else:  # another program has gone on in the old one
            self._load(new)
        old.close()

    def cell(self, cell_id: int) -> Cell:
        cell = self.case.cell(cell_id)
        if cell is None:
            raise EditError("That cell is no longer in the case.")
        return cell

    def image(self, digest: str) -> bytes:
        """The image file, as it was added."""
        return self.file.image(digest)

    def pixels(self, digest: str) -> NDArray[Any]:
        return self.writer.pixels(digest)

    def add_images(self, files: Collection[tuple[str, bytes]], *, simulated: bool = False) -> list[int]:
        """A new cell for each (name, content), as one gesture. Returns the cells' ids."""
        cells, contents, method = {}, Spool(), self._shared_method()
        for cell_id, (name, data) in enumerate(steps(files, "Adding images"), self.file.next_cell_id()):
            image, place = images.described(name, data)
            cells[cell_id] = Cell(
                cell_id, name, (image,), method=method, simulated=simulated, coordinates=place
            )
            contents[image.digest] = data
        if cells:
            self._write("gesture", "Add image" if len(cells) == 1 else "Add images", cells, contents)
        return list(cells)

    def add_cells(self, cells: Sequence[Cell], files: Mapping[str, bytes], assay: Assay) -> list[int]:
        """As `add_images`, for cells that an assay has prepared. Their ids are given here."""
        numbered = {i: replace(cell, id=i) for i, cell in enumerate(cells, self.file.next_cell_id())}
        self._write("gesture", "Add images", numbered, files, replace(self.case.record, assay=assay.name))
        return list(numbered)

    def extend_cell(self, cell_id: int, files: Iterable[tuple[str, bytes]]) -> None:
        """Adds each (name, content) to the cell as a further image, in one gesture."""
        cell, contents = self.cell(cell_id), {}
        for name, data in files:
            image, _ = images.described(name, data)
            cell, contents[image.digest] = edits.add_image(cell, image), data
        self._write("gesture", "Add image to cell", {cell_id: cell}, contents)

    def remove_cell(self, cell_id: int) -> None:
        cell, record = self.cell(cell_id), self.case.record
        noted = record if cell_id in repeats(self.case) else removed.remember(record, cell)
        self._write("gesture", "Remove cell", {cell_id: None}, record=None if noted == record else noted)

    def join_spreads(self, cell_id: int) -> None:
        """The spreads of the cell's image are one cell after all."""
        others = spreads.neighbours(self.case, cell := self.cell(cell_id))
        gone: dict[int, Cell | None] = dict.fromkeys(other.id for other in others)
        self._write("gesture", "Join spreads", {cell_id: spreads.joined(cell, others), **gone})

    def edit(self, cell_id: int, title: str, change: Callable[[Cell], Cell]) -> Update:
        """One gesture: `change`, with the undecided classes solved around it. It may raise EditError."""
        return self.edit_cells([cell_id], title, change)

    def edit_cells(self, ids: Collection[int], title: str, change: Callable[[Cell], Cell]) -> Update:
        """As `edit`, on several cells in one gesture."""
        cells = {}
        for cell in map(self.cell, steps(ids, "Changing cells")):
            changed = change(cell)
            if changed.chromosomes != cell.chromosomes:
                if changed.chromosomes:
                    changed = self._gauged(changed, changed.chromosomes[0].image)
                cells[cell.id] = proposals.solve(edits.without_outdated(changed))
            elif changed != cell:
                cells[cell.id] = changed
        return self._write("gesture", title, cells) if cells else Update()

    def set_record(self, title: str, record: Record) -> Update:
        return self._write("gesture", title, {}, record=record) if record != self.case.record else Update()

    def route(self, routing: Routing) -> None:
        """Says who has the case and how soon it is wanted. This is no gesture, so undo passes it by."""
        if routing != self.case.record.routing:
            self._write("routing", str(routing), {}, record=replace(self.case.record, routing=routing))

    @property
    def content(self) -> Content:
        """What a report of the case would say now."""
        if not self._content or self._content[0] is not self.case:
            self._content = self.case, compose(self.case)
        return self._content[1]

    def restore(self, title: str, case: Case) -> None:
        """One gesture that makes the case what it was."""
        ids = {cell.id for cell in self.case.cells + case.cells}
        cells = {i: case.cell(i) for i in sorted(ids) if case.cell(i) != self.case.cell(i)}
        if case != self.case:
            self._write("gesture", title, self._with_ids_spent(cells), record=self._beyond_undo(case.record))

    def checks(self, laboratory: str) -> tuple[Check, ...]:
        """Before signing under that letterhead, with the other cases as they were at the last look."""
        return before_signing(self.case, laboratory, self.other_cases.found)

    def require_settled(self, laboratory: str) -> None:
        """Looks at the other cases anew, and raises EditError while any check is open."""
        self._recognise()
        for _ in self.other_cases.look(self.case, self.path):
            pass
        if left := [check for check in self.checks(laboratory) if check.is_open]:
            raise EditError(check_words.in_full(left[0], self.case))

    def history(self) -> list[tuple[Step, list[str]]]:
        """Every step, with what it concerned."""
        subjects = self.file.subjects()
        return [(step, subjects.get(step.id, [])) for step in self.file.steps()]

    def scene(self, cell_id: int, image: str, chosen: Collection[int] = ()) -> Scene:
        return Scene(self._gauged(self.cell(cell_id), image), image, self.pixels(image), chosen)

    @property
    def gestures(self) -> int:
        """How many can be undone or redone."""
        return len(self._done) + len(self._undone)

    @property
    def undo_title(self) -> str | None:
        return self._done[-1].title if self._done else None

    @property
    def redo_title(self) -> str | None:
        return self._undone[-1].title if self._undone else None

    def undo(self) -> Update:
        return self._reverse("undo", self._done)

    def redo(self) -> Update:
        return self._reverse("redo", self._undone)

    def take_proposal(self, cell_id: int, answer: CellProposal | Notice, model: str = "") -> None:
        """Takes in the proposal for a cell that is waiting for one."""
        cell = self.cell(cell_id)
        if not cell.analysed:
            known = [other.spread for other in self.case.cells if other.id != cell.id]
            cells = spreads.take_answer(cell, answer, model, self.pixels, self.file.next_cell_id(), known)
            self._write("engine", "Analyse", {each.id: each for each in cells})

    def _recognise(self) -> dict[int, Cell]:
        """It waits for the first change, so that a case of an earlier release is untouched by a look."""
        if known := proposals.newly_recognised(self.case.cells):
            self._write("engine", "Recognise cells", known)
        return known

    def _shared_method(self) -> Method:
        """A new cell follows a method that all the others have, unless that was one cell's rescue."""
        methods = [cell.method for cell in self.case.cells]
        return methods[0] if len(set(methods)) == 1 and (methods[1:] or methods[0].by_size) else USUAL

    def _gauged(self, cell: Cell, image: str) -> Cell:
        """With a scale and a polarity, where the engine has measured neither."""
        if cell.width:
            return cell
        return replace(cell, width=self._survey(image).width, dark_field=self._survey(image).dark_field)

    def _reverse(self, kind: Kind, stack: list[Step]) -> Update:
        if not stack:
            return Update()
        cells = self._with_ids_spent(self.file.before(stack[-1]))
        record = self.file.record_before(stack[-1])
        update = self._write(kind, stack[-1].title, cells, record=record and self._beyond_undo(record))
        # A pick-up that arrived now would wipe out what can be redone.
        self.exchange.withdraw()
        return update

    def _beyond_undo(self, earlier: Record) -> Record:
        return replace(earlier, routing=self.case.record.routing, review=self.case.record.review)

    def _with_ids_spent(self, earlier: dict[int, Cell | None]) -> dict[int, Cell | None]:
        for cell_id, cell in earlier.items():
            if cell and (present := self.case.cell(cell_id)):
                earlier[cell_id] = replace(cell, next_id=max(cell.next_id, present.next_id))
        return earlier

    def _write(
        self,
        kind: Kind,
        title: str,
        cells: Mapping[int, Cell | None],
        files: Mapping[str, bytes] | None = None,
        record: Record | None = None,
    ) -> Update:
        person = "" if kind == "engine" else self.person
        if kind != "engine":
            self.require_person()
        if kind == "gesture" and (known := self._recognise()):
            cells = {
                i: replace(c, spread=known[i].spread) if c and i in known else c for i, c in cells.items()
            }
        before, step = self.case, self.writer.write(kind, title, cells, files, record, person=person)
        _stack(step, self._done, self._undone)
        return Update.between(before, self.case)


def _stack(step: Step, done: list[Step], undone: list[Step]) -> None:
    """Redo reverses the undo, and so brings back what the engine had added to the gesture as well."""
    if step.kind == "gesture":
        undone.clear()
        done.append(step)
    elif step.kind == "undo":
        done.pop()
        undone.append(step)
    elif step.kind == "redo":
        undone.pop()
        done.append(step)
