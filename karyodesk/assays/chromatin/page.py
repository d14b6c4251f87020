"""The Chromatin page: nuclei to confirm, reject or draw again, their blobs, and the tables."""

from functools import lru_cache, partial
from pathlib import Path

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QPainter, QTransform

from karyodesk.analysis.separation.strokes import enclosed
from karyodesk.assays.chromatin import nuclei, report
from karyodesk.assays.chromatin.method import groups, tables
from karyodesk.assays.chromatin.method.nucleus import SMALLEST, measure
from karyodesk.assays.chromatin.method.study import StudyError
from karyodesk.assays.chromatin.records import COMPARISON, HEADLINES, NUCLEI, Comparison, Nucleus
from karyodesk.engine.apart import apart
from karyodesk.engine.protocols import WorkerDiedError
from karyodesk.gui.assay.views import SHEET, AssayPage, FieldView
from karyodesk.gui.files import output
from karyodesk.gui.files.cases import Cases
from karyodesk.gui.state import gestures
from karyodesk.gui.state.session import Session
from karyodesk.gui.widgets import dialogs, marks
from karyodesk.gui.widgets.rows import Row
from karyodesk.gui.widgets.theme import THEME
from karyodesk.gui.widgets.waiting import wait
from karyodesk.model.case import Cell
from karyodesk.model.outline import Outline, Point
from karyodesk.page.assay import draw_within, heading, table
from karyodesk.page.flow import SMALL, Block, row
from karyodesk.storage import atomic

PICTURE = 72.0  # millimetres


class ChromatinPage(AssayPage):
    MANUAL_PAGE = "tasks/chromatin.md"

    def __init__(self, session: Session, cases: Cases) -> None:
        super().__init__(session)
        self._cases = cases
        self._chosen: Outline | None = None
        self.current: Nucleus | None = None
        self._picture = lru_cache(maxsize=8)(
            lambda editor, image, *rest: report.nucleus_picture(editor.pixels(image), *rest)
        )
        self.field = FieldView(session, self._mark, self._redraw)
        self.middle.addWidget(self.field, 1)
        self.confirm = self.button(self.verbs, "Confirm", partial(self._decide, True), "Y; Return; Enter")
        self.reject = self.button(self.verbs, "Reject", partial(self._decide, False), "N; Del; Backspace")
        self.rest = self.button(self.verbs, "Confirm All", self._confirm_rest)
        self.rest.setToolTip("Every nucleus of the case that is still undecided")
        self.by_nucleus = self.button(self.outputs, "Nuclei CSV…", partial(self._export, "nuclei"))
        self.by_slide = self.button(self.outputs, "Slides CSV…", partial(self._export, "slides"))
        self.compare = self.button(self.outputs, "Compare…", self._ask_for_labels)
        self.compare.setToolTip("Tell two labelled groups apart, and draw the ROC curve")
        self.key("Right", partial(self._step, 1))
        self.key("Left", partial(self._step, -1))
        self.field.clicked.connect(self._click)

    @property
    def _present(self) -> tuple[Nucleus, ...]:
        return (NUCLEI.of(self.session.cell) or ()) if self.session.cell else ()

    def follow(self, cell: Cell | None) -> None:
        ranked = sorted(self._present, key=lambda n: (n.outline != self._chosen, n.confirmed is not None))
        self.current = nucleus = ranked[0] if ranked else None
        self.prompt.setText(_prompt(cell))
        blocks, case = report.research_only(0, SHEET), self.session.case
        if cell and nucleus:
            picture = self._picture(
                self.session.editor, cell.images[0].digest, nucleus.outline, cell.dark_field
            )
            state = {None: "proposed", True: "confirmed", False: "rejected"}[nucleus.confirmed]
            features, room = dict(nucleus.features), QRectF(0, 0, SHEET, PICTURE)
            blocks += heading(f"Nucleus {self._present.index(nucleus) + 1}, {state}", SHEET)
            blocks.append(Block(PICTURE, lambda painter: draw_within(painter, room, picture), 2))
            blocks += row((0, SHEET, report.BLOB_KEY, SMALL), gap=1)
            rows = [(title, report.number(features[name])) for name, title in HEADLINES.items()]
            blocks += table(rows, SHEET, 40)
        if COMPARISON.of(case.record):
            blocks += report.compared(nuclei.findings(case).comparison, SHEET) or row(
                (0, SHEET, "The nuclei have changed, so compare the groups again.", SMALL), gap=4
            )
        self.sheet.show_blocks(blocks)
        for button in (self.confirm, self.reject):
            button.setEnabled(bool(nucleus))
        self.rest.setEnabled(any(map(nuclei.undecided, case.cells)))
        for button in (self.by_nucleus, self.by_slide, self.compare):
            button.setEnabled(any(map(nuclei.confirmed, case.cells)))
        self.field.update()

    def cell_row(self, cell: Cell) -> Row:
        found, left = NUCLEI.of(cell), nuclei.undecided(cell)
        if found is None:
            return Row(cell.name, "Waiting")
        if found and not left:
            return Row(cell.name, "Reviewed", f"{len(nuclei.confirmed(cell))} ✓", THEME.reviewed)
        return Row(cell.name, f"{left} to decide" if found else "No nucleus")

    def _choose(self, nucleus: Nucleus) -> None:
        self._chosen = nucleus.outline
        self.follow(self.session.cell)

    def _step(self, by: int) -> None:
        if self.current:
            self._choose(self._present[(self._present.index(self.current) + by) % len(self._present)])

    def _click(self, point: Point) -> None:
        if nucleus := next((n for n in self._present if n.outline.contains(point)), None):
            self._choose(nucleus)

    def _decide(self, confirmed: bool) -> None:
        session, self._chosen = self.session, None
        if nucleus := self.current:
            title = f"{'Confirm' if confirmed else 'Reject'} nucleus"
            done = session.edit(title, lambda cell: nuclei.decide(cell, [nucleus], confirmed))
            if done and confirmed and session.cell and not nuclei.undecided(session.cell):
                gestures.step_cell(session, 1)

    def _confirm_rest(self) -> None:
        self.session.edit_cells(
            [cell.id for cell in self.session.case.cells], "Confirm all nuclei", nuclei.confirm_rest
        )

    def _redraw(self, loop: list[Point]) -> None:
        editor, cell = self.session.editor, self.session.cell
        if not (editor and cell) or NUCLEI.of(cell) is None:
            return
        pixels = editor.pixels(cell.images[0].digest)
        outline = enclosed(loop, pixels.shape[:2])
        if not outline or outline.area < SMALLEST:
            self.session.message.emit("That is too small for a nucleus. Draw all the way round one.")
            return
        self._chosen, drawn = outline, measure(pixels, [outline], cell.dark_field)[0].stored
        self.session.edit("Outline nucleus", lambda cell: nuclei.redraw(cell, drawn))

    def _export(self, what: str) -> None:
        def write(path: Path) -> None:
            tabulate = tables.nucleus_table if what == "nuclei" else tables.slide_table
            atomic.write(path, tabulate(tables.confirmed_in(self.session.case)))

        suggested = (
            self._cases.folder / f"{self.session.editor.path.stem if self.session.editor else ''} {what}"
        )
        output.save(self, self.session, "Export Confirmed Nuclei", suggested, {"CSV": (".csv",)}, write)

    def _ask_for_labels(self) -> None:
        dialogs.choose_file(
            self, "Choose the Table of Labels", self._cases.folder, dialogs.TABLES, self._compare
        )

    def _compare(self, path: Path) -> None:
        case = self.session.case

        def compare() -> Comparison:
            given = tables.confirmed_in(case), groups.read_labels(path), nuclei.fingerprint(case)
            return apart(partial(groups.compare, *given))

        try:
            with self.session.reporting():
                found = wait("Comparing the groups…", compare)
                self.session.set_record("Compare groups", COMPARISON.put(case.record, found))
                self.session.message.emit(f"The area under the ROC curve is {found.auc:.3f}.")
        except (StudyError, WorkerDiedError) as error:
            dialogs.message(self, f"The groups cannot be compared: {error}.")

    def _mark(self, painter: QPainter, view: QTransform, cell: Cell) -> None:
        for nucleus in self._present:
            colour = {None: THEME.doubtful, True: THEME.reviewed, False: THEME.aside}[nucleus.confirmed]
            style = Qt.PenStyle.SolidLine if nucleus.confirmed else Qt.PenStyle.DashLine
            weight = 2.6 if nucleus is self.current else 1.3
            marks.draw_outline(painter, view, nucleus.outline, marks.pen(colour, weight, style))
            box = view.mapRect(marks.bounds([nucleus.outline]))
            tag = f"{self._present.index(nucleus) + 1} {'?×✓'[(None, False, True).index(nucleus.confirmed)]}"
            marks.draw_tag(painter, box.topLeft(), tag, THEME.mark_ink, marks.faded(THEME.mark_paper, 220))


def _prompt(cell: Cell | None) -> str:
    if not cell or NUCLEI.of(cell) is None:
        return "Looking for nuclei…" if cell else ""
    if not NUCLEI.of(cell):
        return "No whole nucleus was found. Draw round one to measure it."
    return f"{len(nuclei.confirmed(cell))} confirmed, {nuclei.undecided(cell)} to confirm or reject."
