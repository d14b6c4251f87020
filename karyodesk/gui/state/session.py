"""The open case and the view state. Gestures come in here, and each change goes out to the views."""

from collections import deque
from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

from PySide6.QtCore import QObject, Qt, Signal

from karyodesk.editor.dispatcher import Dispatcher
from karyodesk.editor.editor import Editor, NotSignedInError
from karyodesk.editor.scene import Scene
from karyodesk.editor.update import Update
from karyodesk.gui.state.preparing import prepare
from karyodesk.gui.state.view_state import FIELDS, Change, Page, ViewState, resolve
from karyodesk.gui.widgets import words
from karyodesk.gui.widgets.waiting import wait, when_free
from karyodesk.model.case import Case, Cell, Chromosome
from karyodesk.model.edits import EditError
from karyodesk.model.record import Record
from karyodesk.model.status import is_karyotyping
from karyodesk.model.wording.origin import case_name, origin
from karyodesk.page.renderer import Renderer
from karyodesk.progress import Cancelled
from karyodesk.storage import catalogue
from karyodesk.storage.case_file import CaseFileError, SignedError

LARGE_FILE = 2**20  # bytes, which take about a frame to decode

T = TypeVar("T")


class Session(QObject):
    changed = Signal(Change)
    about_to_act = Signal()  # the reader is about to do something else; whatever is half typed applies first
    progressed = Signal()  # the engine has
    message = Signal(str)  # a passing remark
    failed = Signal(str)  # something that the reader must see
    write_failed = Signal(str)  # why the case file did not take a change
    sign_in_required = Signal(object)  # nobody is signed in; with what to do once somebody is, or None
    engine_failed = Signal(str)  # for the log
    _results_ready = Signal()

    def __init__(self, analyzer: str, profile: Path | None) -> None:
        super().__init__()
        self.state = ViewState()
        self.renderer: Renderer | None = None
        self.density = 2.5  # the screen pixels a millimetre at which a karyogram was last drawn
        self._undelivered: deque[Change] = deque()
        self.engine = Dispatcher(self._results_ready.emit, analyzer, profile, self.engine_failed.emit)
        self._profile = catalogue.stamp(profile)
        self._results_ready.connect(self._take_results_when_free, Qt.ConnectionType.QueuedConnection)

    @property
    def editor(self) -> Editor | None:
        return self.state.editor

    @property
    def case(self) -> Case:
        return self.state.case

    @property
    def cell(self) -> Cell | None:
        return self.state.cell

    @property
    def image(self) -> str:
        return self.state.image

    @property
    def selection(self) -> tuple[int, ...]:
        return self.state.selection

    @property
    def selected(self) -> list[Chromosome]:
        return self.state.selected

    @property
    def origin(self) -> str:
        """Where the visible cell is from, as its sheet says it."""
        editor, cell = self.editor, self.cell
        return origin(cell, case_name(editor.case.record, editor.path)) if editor and cell else ""

    def scene(self) -> Scene | None:
        return (
            self.editor.scene(self.cell.id, self.image, self.selection) if self.editor and self.cell else None
        )

    def watch(self, show: Callable[[ViewState], object], *fields: str) -> None:
        """Calls `show` whenever one of these fields of the state has changed."""
        assert FIELDS.issuperset(fields), fields
        self.changed.connect(lambda change: change.touches(*fields) and show(self.state))

    def show(self, **fields: Any) -> None:
        """Sets these fields of the state. The others follow from them and from the case as it now is."""
        self._publish(replace(self.state, **fields))

    def show_cell_again(self) -> None:
        """For views that were built after the cell came on screen, and so have not been told of it."""
        self._deliver(Change(self.state, self.state, frozenset(["cell"]), Update(), turned=False))
        self.progressed.emit()

    def set_editor(self, editor: Editor | None, renderer: Renderer | None = None) -> None:
        """Closes the open case, and shows `editor`'s instead. `renderer` has prepared its first cell."""
        self.engine.serve(editor)  # first, so that it takes the closed file for no fault
        if self.editor:
            self.editor.close()
        self.renderer = (renderer or Renderer(editor.pixels)) if editor else None
        page = "Assay" if editor and not is_karyotyping(editor.case) else "Cell"
        self.show(editor=editor, earlier=(), cell=None, page=page, alone="")
        self._take_results()

    def use_profile(self, profile: Path | None) -> None:
        """The engine starts afresh, unless it has that lab profile already."""
        if (stamp := catalogue.stamp(profile)) != self._profile:
            self._profile = stamp
            self.engine.use(profile)
            self.refresh()

    def show_page(self, page: Page) -> None:
        self.about_to_act.emit()
        self.show(page=page)

    def open_cell(self, cell_id: int, chosen: Iterable[int] = ()) -> None:
        self.about_to_act.emit()
        self.refresh(cell_id, page="Cell")
        self.select(chosen)

    def select(self, ids: Iterable[int]) -> None:
        """The metaphase turns to the image of the last of them."""
        selection = tuple(ids)
        image = self.cell.chromosome(selection[-1]).image if selection and self.cell else self.image
        self.show(selection=selection, image=image)

    def toggle(self, chromosome_id: int) -> None:
        others = [i for i in self.selection if i != chromosome_id]
        self.select(others if chromosome_id in self.selection else [*others, chromosome_id])

    def refresh(self, cell_id: int | None = None, **fields: Any) -> None:
        """Shows the case as the editor now has it, at `cell_id` if given, and sets the engine to work."""
        if cell_id and self._is_slow_to_read(cell_id):
            with suppress(Cancelled):
                wait("Reading the image…", partial(self.prepare, cell_id))
        self._publish(replace(self.state, **fields), cell_id)
        self._take_results()

    def prepare(self, cell_id: int) -> None:
        """For work in another thread that ends by turning to the cell."""
        prepare(self.renderer, self.editor.case.cell(cell_id) if self.editor else None, self.density)

    @contextmanager
    def reporting(self) -> Iterator[None]:
        try:
            yield
        except Cancelled:
            self.message.emit("Cancelled.")
        except (EditError, CaseFileError) as error:
            self._report(error)

    def work(self, doing: str, change: Callable[[], T]) -> T:
        """Waits for a change of the case that may take long, and for what the views will ask about it."""

        def prepared() -> T:
            outcome = change()
            resolve(self.state, self.state)
            _ = self.editor and self.editor.signatures.submitted
            return outcome

        return wait(doing, prepared)

    def edit(self, title: str, change: Callable[[Cell], Cell]) -> Update | None:
        """One gesture on the visible cell. Like the next two, it returns None if nothing could be stored."""
        return self.edit_cells([self.cell.id], title, change) if self.cell else None

    def edit_cells(self, ids: Collection[int], title: str, change: Callable[[Cell], Cell]) -> Update | None:
        def make(editor: Editor) -> Update:
            edit = partial(editor.edit_cells, ids, title, change)
            return self.work("Changing the cells…", edit) if len(ids) > 1 else edit()

        return self._gesture(make)

    def set_record(self, title: str, record: Record) -> Update | None:
        return self._gesture(lambda editor: editor.set_record(title, record))

    def _gesture(self, make: Callable[[Editor], Update]) -> Update | None:
        if self.editor:
            with self.reporting():
                update = make(self.editor)
                self.message.emit("")
                self.refresh()
                return update
        return None

    def _is_slow_to_read(self, cell_id: int) -> bool:
        if not (self.editor and self.renderer and (cell := self.editor.case.cell(cell_id))):
            return False
        digest = cell.images[0].digest
        return not self.renderer.holds(digest) and self.editor.file.image_size(digest) > LARGE_FILE

    def _take_results_when_free(self) -> None:
        when_free(self._take_results)

    def _take_results(self) -> None:
        errors = self.engine.pump(self.cell.id if self.cell else None)
        if self.editor and self.editor.case is not self.case:
            self.show()
        self.progressed.emit()
        for error in errors:
            self._report(error)

    def _publish(self, wanted: ViewState, cell_id: int | None = None) -> None:
        change = resolve(self.state, wanted, cell_id)
        self.state = change.after
        if self.cell and change.edited.moved:
            self.message.emit(words.moved_too(self.cell, change.edited.moved))
        if change.fields:
            self._deliver(change)

    def _deliver(self, change: Change) -> None:
        # A view may answer a change with another. Every view still gets the two in their order.
        self._undelivered.append(change)
        if len(self._undelivered) == 1:
            while self._undelivered:
                try:
                    self.changed.emit(self._undelivered[0])
                finally:
                    self._undelivered.popleft()

    def _report(self, error: EditError | CaseFileError) -> None:
        if isinstance(error, NotSignedInError):
            self.sign_in_required.emit(None)
        elif isinstance(error, EditError | SignedError):
            self.message.emit(str(error))
        else:
            self.write_failed.emit(str(error))
