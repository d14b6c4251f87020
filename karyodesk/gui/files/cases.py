"""Opening, naming and closing cases, and adding images to them."""

from __future__ import annotations

import pkgutil
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QWidget

from karyodesk.editor.editor import Editor, NotSignedInError
from karyodesk.editor.stacks import Intake
from karyodesk.editor.user_data import UserData
from karyodesk.gui.files import orders, reading, scanned
from karyodesk.gui.files.lab_cases import LabCases
from karyodesk.gui.state.preparing import prepare
from karyodesk.gui.state.session import Session
from karyodesk.gui.state.view_state import ViewState, resolve
from karyodesk.gui.widgets import dialogs
from karyodesk.gui.widgets.waiting import wait
from karyodesk.model.assay import Assay, assay_of
from karyodesk.model.case import Case
from karyodesk.model.matching import cases_of_folder, names_specimen
from karyodesk.model.summary import summary
from karyodesk.model.worklist import Details, Entry
from karyodesk.page.renderer import Renderer
from karyodesk.phrases import counted
from karyodesk.progress import Cancelled
from karyodesk.resources import sample_images
from karyodesk.storage import images
from karyodesk.storage.case_file import SUFFIX, CaseFileError, WriteError
from karyodesk.storage.orders import SUFFIXES as ORDER_SUFFIXES
from karyodesk.storage.spool import Spool

RESTORE = "It cannot be printed or exported. Restore the case from your backup, or sign an amendment."
STORING = "Storing images…"
IMAGE_KINDS = f"Images ({' '.join(f'*{suffix} *{suffix.upper()}' for suffix in images.SUFFIXES)})"


class Cases(QObject):
    opening = Signal()  # a case is about to be shown

    def __init__(self, window: QWidget, session: Session, user_data: UserData) -> None:
        super().__init__(window)
        self._window, self._session, self._user_data = window, session, user_data
        self.lab = LabCases(session, user_data)
        self.folder = Path.home()  # where the reader last took a file from, or put one

    def new(self) -> Editor | None:
        with self._reporting():
            return self._create("Case")
        return None

    def choose_images(self) -> None:
        dialogs.choose_files(self._window, "Open Images as a New Case", self.folder, IMAGE_KINDS, self.open)

    def choose_for(self, assay: Assay, **options: object) -> None:
        def chosen(paths: Sequence[Path]) -> None:
            self.open_for(assay, paths, None, **options)

        dialogs.choose_files(self._window, "Open Images as a New Case", self.folder, IMAGE_KINDS, chosen)

    def open_for(self, assay: Assay, paths: Sequence[Path], editor: Editor | None, **options: object) -> None:
        """Into `editor`'s case, or else a new one. `options` are for the assay's intake."""
        if not assay.intake:
            self._import(paths, editor, assay=assay)
            return

        def read() -> Intake:
            intake: Intake = pkgutil.resolve_name(assay.intake)(editor.case if editor else Case(), **options)
            intake.take(paths)
            return intake

        with self._reporting():
            if (intake := wait(reading.READING, read)).cells:
                target = editor or self._create(Path(intake.cells[0].name).stem)
                self._show_new(partial(target.add_cells, intake.cells, intake.files, assay), page="Assay")
                self.folder = paths[0].absolute().parent
            reading.name_faults(self._window, intake.faults)

    def choose_more_images(self) -> None:
        dialogs.choose_files(self._window, "Add Images to This Case", self.folder, IMAGE_KINDS, self.add)

    def choose_further_images(self) -> None:
        dialogs.choose_files(self._window, "Add an Image to This Cell", self.folder, IMAGE_KINDS, self.extend)

    def extend(self, paths: Sequence[Path]) -> None:
        """Further fields of the visible cell, with chromosomes that lay outside the first."""
        session = self._session
        if not ((editor := session.editor) and (cell := session.cell)):
            return
        if cell.simulated:
            dialogs.message(self._window, "Images cannot be added to a simulated cell.")
            return

        def take(files: Spool) -> None:
            with self._reporting(again=partial(self.extend, paths)):
                wait(STORING, partial(editor.extend_cell, cell.id, files.items()))
                self.folder = paths[0].absolute().parent
                session.refresh()
                session.show(image=editor.cell(cell.id).images[-1].digest)

        reading.new_images(self._window, paths, editor.case, take)

    def choose_case(self) -> None:
        dialogs.choose_files(self._window, "Open Case", self.folder, f"Cases (*{SUFFIX})", self.open)

    def choose_cases_folder(self, then: Callable[[], None] = lambda: None) -> None:
        def chosen(folder: Path) -> None:
            with self._reporting():
                if note := self._user_data.join_lab(folder):
                    dialogs.message(self._window, note)
                self.lab.changed.emit()
                self.lab.look()
                then()

        dialogs.choose_folder(
            self._window, "Cases Folder", self._user_data.cases_folder or Path.home(), chosen
        )

    def choose_orders(self) -> None:
        dialogs.choose_file(self._window, "Import Orders", self.folder, orders.KINDS, self._import_orders)

    def _import_orders(self, path: Path) -> None:
        self.folder, person = path.absolute().parent, self._session.state.person
        if folder := self._user_data.cases_folder:
            name = person.name if person else ""
            orders.import_orders(self._window, self.lab, self._user_data, folder, name, path)
        else:
            choose = partial(self.choose_cases_folder, partial(self._import_orders, path))
            dialogs.ask(self._window, orders.NO_FOLDER, {"Cases Folder…": choose})

    def open_sample(self) -> None:
        self._import(sample_images(), None, simulated=True)

    def open(self, paths: Sequence[Path]) -> None:
        """A case, or images as a new case."""
        self._take(paths, None)

    def add(self, paths: Sequence[Path]) -> None:
        """Images join the open case, unless that is the sample: real cells never mix with simulated ones."""
        self._take(paths, None if self._is_sample() else self._session.editor)

    def open_case(self, path: Path) -> None:
        present = self._session.editor
        if not (present and present.path == path.resolve() and not present.read_only):
            with self._reporting():
                self.opening.emit()
                editor, renderer = wait("Opening the case…", partial(_opened, path, self._session.density))
                self._put(editor, renderer)
                if altered := list(filter(None, (each.fault() for each in editor.signatures.verified))):
                    dialogs.message(self._window, "\n".join([*altered, RESTORE]))

    def reopen(self) -> None:
        """A read-only case as it now is on disk, and for editing if that has become possible."""
        session = self._session
        if session.editor:
            page, cell = session.state.page, session.cell
            self.open_case(session.editor.path)
            session.refresh(cell.id if cell else None)
            session.show_page(page)
            session.message.emit(
                "It is still read-only." if session.state.read_only else "You can edit it now."
            )

    def offer_another_place(self, cause: str) -> None:
        text = (
            f"{cause}\n\nThe last change was not made; all before it is kept. You can go on in another place."
        )
        if not dialogs.is_telling(self._window, text):
            dialogs.offer(self._window, text, "Save Case As…", self.save_as)

    def close(self) -> None:
        self._put(None)

    def save(self) -> None:
        editor = self._session.editor
        if editor and not (editor.read_only or self._user_data.is_unnamed(editor.path)):
            self._session.message.emit("Every change is saved already, as you make it.")
        else:
            self.save_as()

    def save_as(self) -> None:
        if editor := self._session.editor:
            folder = self._user_data.cases_folder or self.folder
            suggested, kinds = folder / editor.path.name, {"Karyodesk case": (SUFFIX,)}
            if suggested == editor.path:
                suggested = suggested.with_stem(f"{suggested.stem} copy")
            dialogs.choose_target(self._window, "Save Case As", suggested, kinds, self._continue_in)

    def forget(self, path: Path) -> None:
        if self._user_data.is_unnamed(path):
            question = f"Delete the unnamed case “{path.stem}” and all the work in it? This cannot be undone."
            dialogs.confirm(self._window, question, "Delete", lambda: self._forget(path))
        else:
            self._forget(path)

    def _forget(self, path: Path) -> None:
        with self._reporting():
            self._user_data.forget(path)
        self.lab.look()

    def _continue_in(self, path: Path) -> None:
        if not (editor := self._session.editor):
            return
        old, ours = editor.path, not editor.read_only
        if ours and old == path.resolve():
            return
        with self._reporting():
            wait("Saving the case…", partial(editor.continue_in, path))
            self.folder = path.parent
            self._user_data.remember(editor.path)
            self._session.engine.resume()
            self._session.refresh()
            self._session.message.emit(f"Saved as {path.name}. Further changes go there as you make them.")
            if ours and self._user_data.is_unnamed(old):
                self._forget(old)

    def _take(self, paths: Sequence[Path], editor: Editor | None) -> None:
        if len(paths) == 1 and paths[0].suffix.lower() in ORDER_SUFFIXES and not editor:
            self._import_orders(paths[0])
        elif not any(path.suffix.lower() == SUFFIX for path in paths):
            self.lab.once_known(lambda: self._find_case(paths, editor))
        elif len(paths) == 1:
            self.open_case(paths[0])
        else:
            dialogs.message(self._window, "Open one case by itself, or images without a case.")

    def _find_case(self, paths: Sequence[Path], editor: Editor | None) -> None:
        """Images from a folder that is named for a specimen are offered to that specimen's case."""
        names = {(path if path.is_dir() else path.parent).absolute().name for path in paths}
        found = [entry for name in sorted(names) for entry in cases_of_folder(name, self.lab.entries)]
        here = partial(self._take_images, paths, editor)
        if editor and all(names_specimen(name, editor.case.record.specimen_id) for name in names):
            self._take_images(scanned.with_slides(paths), editor)
        elif not (found := [entry for entry in found if not (editor and entry.path == editor.path)]):
            here()
        else:
            answers = {"Add to the Open Case" if editor else "Make a New Case": here}
            if len(found) == len(names) == 1:
                answers = {"Add to That Case": partial(self._add_to, found[0], paths)} | answers
            dialogs.ask(self._window, scanned.whose(found, len(answers) > 1), answers)

    def _add_to(self, entry: Entry, paths: Sequence[Path]) -> None:
        self.open_case(entry.path)
        editor, access = self._session.editor, self._session.state.access
        if not (editor and editor.path == entry.path):
            return
        if Details.of(editor.case.record) != entry.details:
            dialogs.message(self._window, "No image was added, since the case's details have just changed.")
        elif access.locked:
            dialogs.message(self._window, f"No image was added. {access.locked}")
        else:
            self._take_images(scanned.with_slides(paths), editor)

    def _take_images(self, paths: Sequence[Path], editor: Editor | None) -> None:
        case = editor.case if editor else Case()
        assay = assay_of(case.record)
        with self._reporting(again=partial(self._take_images, paths, editor)):
            if editor:
                editor.require_person()
            # Where it was begun in a case of metaphases, further images are metaphases too.
            if assay.intake and (not assay.verb or any(cell.sources for cell in case.cells)):
                self.open_for(assay, paths, editor)
            else:
                self._import(paths, editor)

    def _import(
        self,
        paths: Sequence[Path],
        editor: Editor | None,
        *,
        simulated: bool = False,
        assay: Assay | None = None,
    ) -> None:
        def take(files: Spool) -> None:
            with self._reporting():
                target = editor or self._create("Simulated sample" if simulated else paths[0].stem)
                if assay and not editor:
                    target.set_record(assay.verb.capitalize(), replace(target.case.record, assay=assay.name))
                    self._session.show_page("Assay")
                self._show_new(partial(target.add_images, files.items(), simulated=simulated))
                if editor:
                    self._session.message.emit(f"Added {counted(len(files), 'cell')} to this case.")
            if not simulated:
                self.folder = paths[0].absolute().parent

        reading.new_images(self._window, paths, editor.case if editor else Case(), take)

    def _show_new(self, add: Callable[[], list[int]], **fields: object) -> None:
        def added() -> int:
            self._session.prepare(first := add()[0])
            return first

        self._session.refresh(wait(STORING, added), **fields)

    def _create(self, name: str) -> Editor:
        self.opening.emit()
        self._put(editor := wait("Making the case…", partial(self._user_data.create, name)))
        return editor

    def _put(self, editor: Editor | None, renderer: Renderer | None = None) -> None:
        self._session.about_to_act.emit()  # what is half typed belongs to the case that is open
        old = self._session.editor
        spent = (
            old.path if old and self._user_data.is_unnamed(old.path) and self._holds_no_work(old) else None
        )
        if editor:
            editor.other_cases.folder = self._user_data.cases_folder
            self._user_data.remember(editor.path)
        self._session.set_editor(editor, renderer)
        if spent:
            self._forget(spent)

    def _is_sample(self) -> bool:
        return any(cell.simulated for cell in self._session.case.cells)

    def _holds_no_work(self, editor: Editor) -> bool:
        """True of the sample as it was opened, and of a case whose first write failed."""
        return not editor.read_only and editor.gestures <= int(self._is_sample())

    @contextmanager
    def _reporting(self, again: Callable[[], None] | None = None) -> Iterator[None]:
        """`again` makes a second try, once the reader has signed in."""
        try:
            yield
        except Cancelled:
            self._session.message.emit("Cancelled.")
        except NotSignedInError:
            self._session.sign_in_required.emit(again)
        except (CaseFileError, images.ImageError) as error:
            if (
                isinstance(error, WriteError)
                and self._session.editor
                and self._session.editor.path == error.path
            ):
                self.offer_another_place(str(error))
            else:
                dialogs.message(self._window, str(error))


def _opened(path: Path, density: float) -> tuple[Editor, Renderer]:
    """With the slow part of showing it done."""
    editor = Editor.open_or_view(path)
    editor.signatures.prepare()
    summary(editor.case)  # for the first gesture
    prepare(renderer := Renderer(editor.pixels), resolve(ViewState(), ViewState(editor)).after.cell, density)
    return editor, renderer
