"""The Dicentrics page: a gallery to confirm or reject, and the dose from the finished cells."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QColor, QPainter, QTransform

from karyodesk.assays.dose import report, scoring
from karyodesk.assays.dose.figures import find_picture
from karyodesk.assays.dose.method import DoseError
from karyodesk.assays.dose.method.calibration import read_curve
from karyodesk.assays.dose.records import CALIBRATION, SCORING, Calibration, Find
from karyodesk.gui.assay.views import SHEET, AssayPage, FieldView, Tiles
from karyodesk.gui.files.cases import Cases
from karyodesk.gui.state.session import Session
from karyodesk.gui.widgets import dialogs, marks
from karyodesk.gui.widgets.rows import Row
from karyodesk.gui.widgets.theme import THEME
from karyodesk.gui.widgets.waiting import wait
from karyodesk.model.case import Cell
from karyodesk.model.outline import Outline, Point
from karyodesk.phrases import counted


class DicentricPage(AssayPage):
    MANUAL_PAGE = "tasks/dosimetry.md"

    def __init__(self, session: Session, cases: Cases) -> None:
        super().__init__(session)
        self._cases = cases
        self._finds: tuple[Find, ...] = ()
        self._chosen: tuple[int, Outline, bool] | None = None  # the cell, and the find whatever its verdict
        self._summed: object = None
        self.field, self.tiles = FieldView(session, self._mark), Tiles()
        self.middle.addWidget(self.field, 1)
        self.middle.addWidget(self.tiles)
        self.confirm = self.button(self.verbs, "Confirm", partial(self._decide, True), "Y; Return; Enter")
        self.reject = self.button(self.verbs, "Reject", partial(self._decide, False), "N; Del; Backspace")
        self.finish = self.button(self.verbs, "Finish Cell", self._finish, "Space")
        self.calibrate = self.button(self.outputs, "Choose Calibration…", self._ask_for_calibration)
        for centromeres in range(2, 6):
            self.key(str(centromeres), partial(self._decide, True, centromeres), repeats=False)
        self.key("Right", partial(self.tiles.step, 1))
        self.key("Left", partial(self.tiles.step, -1))
        self.tiles.currentRowChanged.connect(self._choose)
        self.field.clicked.connect(self._click)

    @property
    def current(self) -> Find | None:
        return self._finds[row] if 0 <= (row := self.tiles.currentRow()) < len(self._finds) else None

    def follow(self, cell: Cell | None) -> None:
        editor = self.session.editor
        assert editor
        finds = self._finds = SCORING.of(cell).finds if cell else ()
        names = [_named(cell, find) for find in finds if cell]
        first_open = next((n for n, find in enumerate(finds) if find.confirmed is None), -1)
        image, width = (cell.images[0].digest, cell.width) if cell else ("", 0)
        self.tiles.offer(
            [((image, f.outline, f.points), f.name, f.confirmed) for f in finds],
            lambda n: find_picture(editor.pixels(image), finds[n], width),
            names.index(self._chosen) if self._chosen and self._chosen in names else first_open,
        )
        self.prompt.setText(_prompt(cell))
        for button in (self.confirm, self.reject):
            button.setEnabled(bool(self.current))
        self.finish.setEnabled(bool(cell and cell.chromosomes and not SCORING.of(cell).undecided))
        findings, calibration = summed = (
            scoring.findings(self.session.case),
            CALIBRATION.of(self.session.case.record),
        )
        if summed != self._summed:
            self._summed = summed
            self.sheet.show_blocks(
                report.dose(findings, calibration, 0, SHEET)
                + report.scored(findings, calibration, SHEET)
                + report.calibrated(findings, calibration, SHEET)
            )
        self.field.update()

    def cell_row(self, cell: Cell) -> Row | None:
        if not cell.chromosomes:
            return None
        if (state := SCORING.of(cell)).finished:
            return Row(cell.name, "Finished", f"{state.dicentrics} ✓", THEME.reviewed)
        left = f"{state.undecided} to decide" if state.undecided else "To finish"
        return Row(cell.name, "Waiting" if scoring.is_due(cell) else left)

    def _choose(self, row: int) -> None:
        if cell := self.session.cell:
            self._chosen = _named(cell, self._finds[row]) if row >= 0 else None
            self.follow(cell)

    def _decide(self, confirmed: bool, centromeres: int | None = None) -> None:
        if find := self.current:
            self._chosen, title = None, f"{'Confirm' if confirmed else 'Reject'} {find.name.lower()}"
            self.session.edit(title, lambda cell: scoring.decide(cell, find, confirmed, centromeres))

    def _click(self, point: Point) -> None:
        def under() -> int:
            offered = (n for n, f in enumerate(self._finds) if f.centromeres and f.outline.contains(point))
            return next(offered, -1)

        if under() >= 0 or self.session.edit("Add dicentric", lambda cell: scoring.offer(cell, point)):
            self._choose(under())

    def _finish(self) -> None:
        session = self.session
        if (cell := session.cell) and session.edit("Finish cell", scoring.finish):
            place = [each.id for each in session.state.order].index(cell.id)
            after = session.state.order[place:] + session.state.order[:place]
            left = (
                c
                for c in after
                if not (SCORING.of(c).finished or c.excluded) and (c.chromosomes or not c.analysed)
            )
            session.refresh(next(left, cell).id)

    def _ask_for_calibration(self) -> None:
        dialogs.choose_file(self, "Choose Calibration", self._cases.folder, dialogs.TABLES, self._calibrate)

    def _calibrate(self, path: Path) -> None:
        try:
            curve = wait("Fitting the curve…", partial(read_curve, path))
        except DoseError as error:
            dialogs.message(self, f"{error}.")
        else:
            points = tuple((p.dose, p.cells, p.dicentrics) for p in curve.points)
            calibration = Calibration(path.name.encode(errors="replace").decode(), points)
            self.session.set_record(
                "Choose calibration", CALIBRATION.put(self.session.case.record, calibration)
            )

    def _mark(self, painter: QPainter, view: QTransform, cell: Cell) -> None:
        painter.setPen(marks.pen(THEME.mark_paper, 0.8))
        painter.setBrush(QColor(THEME.accent))
        for row, column in SCORING.of(cell).centromeres:
            painter.drawEllipse(view.map(QPointF(column, row)), 2.4, 2.4)
        painter.setBrush(Qt.BrushStyle.NoBrush)
        for find in SCORING.of(cell).finds:
            box = view.mapRect(marks.bounds([find.outline])).adjusted(-4, -4, 4, 4)
            if find == self.current:
                painter.setPen(marks.pen(THEME.accent, 2.5))
            elif find.confirmed:
                painter.setPen(marks.pen(THEME.reviewed, 2))
            elif find.confirmed is None:
                painter.setPen(
                    marks.pen(THEME.doubtful if find.centromeres else THEME.aside, 1.2, Qt.PenStyle.DashLine)
                )
            else:
                continue
            painter.drawRoundedRect(box, 4, 4)


def _named(cell: Cell, find: Find) -> tuple[int, Outline, bool]:
    return cell.id, find.outline, bool(find.centromeres)


def _prompt(cell: Cell | None) -> str:
    if not cell or cell.excluded:
        return "This cell is excluded." if cell else ""
    if not cell.analysed or scoring.is_due(cell):
        return "Looking for dicentrics…"
    if not cell.chromosomes:
        return "There is nothing to score in this image."
    objects = counted(len(cell.chromosomes), "object")
    facts = f"{objects}, {len(SCORING.of(cell).centromeres)} centromeres proposed."
    if SCORING.of(cell).finished:
        return f"{facts} Finished, with {counted(SCORING.of(cell).dicentrics, 'dicentric')}."
    if left := SCORING.of(cell).undecided:
        return f"{facts} {left} to confirm or reject."
    return f"{facts} Look for any that was missed, then finish."
