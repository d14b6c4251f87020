"""The Result page: the case's karyotype, what it rests on, and the reader's interpretation."""

from collections import Counter
from collections.abc import Callable
from dataclasses import replace
from typing import Any

from PySide6.QtCore import QSize, Qt, QTimer
from PySide6.QtGui import QAction, QFocusEvent, QShowEvent
from PySide6.QtWidgets import QHBoxLayout, QPlainTextEdit, QVBoxLayout, QWidget

from karyodesk.gui.case.check_list import CheckList
from karyodesk.gui.case.counted_cells import CountedCells
from karyodesk.gui.case.karyotype_field import KaryotypeField
from karyodesk.gui.state.session import Session
from karyodesk.gui.widgets import theme
from karyodesk.gui.widgets.forms import Choice
from karyodesk.gui.widgets.scrolling import scrolled
from karyodesk.model.record import FAILURES, NO_RESULT, Failure, Record
from karyodesk.model.result import Result, result
from karyodesk.model.wording.cells import chromosome_numbers
from karyodesk.phrases import listed

PAUSE_MS = 1500
SIDE = 240, 380  # the least and the most screen pixels
OUTCOMES: dict[Failure, str] = {
    "": "The study has a result",
    **{failure: f"No result. {why}" for failure, why in FAILURES.items()},
}
FAILED = f"The report will say that there is no result. {NO_RESULT}"


class RecordTextEdit(QPlainTextEdit):
    """A field of the case's record. It is stored at each pause in typing, and on leaving it."""

    def __init__(self, session: Session, name: str) -> None:
        super().__init__(tabChangesFocus=True)
        self._session, self._name = session, name
        self.setAccessibleName(name.capitalize())
        self.setMinimumHeight(4 * self.fontMetrics().height())
        self._pause = QTimer(self, singleShot=True, interval=PAUSE_MS)
        self._pause.timeout.connect(self._store)
        self.textChanged.connect(self._pause.start)
        session.about_to_act.connect(self._store)

    def sizeHint(self) -> QSize:
        return self.minimumSize()

    def follow(self) -> None:
        self.setReadOnly(self._session.state.read_only)
        stored = getattr(self._session.case.record, self._name)
        if not self.document().isModified() and stored != self.toPlainText():
            self.setPlainText(stored)
            self.document().setModified(False)

    def focusOutEvent(self, event: QFocusEvent) -> None:
        super().focusOutEvent(event)
        if event.reason() != Qt.FocusReason.ActiveWindowFocusReason:  # as to a message that it was not stored
            self._store()

    def _store(self) -> None:
        if self.document().isModified():
            change: dict[str, Any] = {self._name: self.toPlainText()}
            if self._session.set_record(f"Edit {self._name}", replace(self._session.case.record, **change)):
                self.document().setModified(False)


class ResultPage(QWidget):
    MANUAL_PAGE = "tasks/cases.md#the-result"

    def __init__(self, session: Session, action: Callable[[str], QAction], checks: CheckList) -> None:
        super().__init__()
        self._session, self.checks = session, checks
        self.karyotype, self.counted = KaryotypeField(session), CountedCells(session)
        self.basis, self.outside = theme.paragraph(), theme.paragraph()
        self.failure, self.failed = Choice(OUTCOMES, ""), theme.paragraph("notice", FAILED)
        self.failure.setAccessibleName("Whether the study has a result")
        self.failure.activated.connect(self._store_failure)
        microscope, outside, template = (
            theme.button(action(name))
            for name in ("Cells from the Microscope…", "Results Made Elsewhere…", "Use Template")
        )
        self.interpretation, self.limitations = (
            RecordTextEdit(session, "interpretation"),
            RecordTextEdit(session, "limitations"),
        )
        sheet = QWidget()
        column = QVBoxLayout(sheet)
        column.setContentsMargins(24, 4, 24, 16)
        for title, beside, widgets, stretch in (
            ("Karyotype", (self.failure,), (self.karyotype, self.failed), 0),
            ("What it rests on", (microscope, outside), (self.basis, self.outside), 0),
            ("Interpretation", (template,), (self.interpretation,), 2),
            ("Limitations", (), (self.limitations,), 1),
        ):
            column.addSpacing(10)
            column.addLayout(theme.row(theme.label(title, "heading"), None, *beside))
            for widget in widgets:
                column.addWidget(widget, stretch)
        scroll = scrolled(sheet)
        self.setFocusProxy(scroll)
        side, listed = QWidget(), QWidget()
        inside = QVBoxLayout(listed)
        inside.setContentsMargins(0, 0, 0, 0)
        inside.addWidget(checks)
        inside.addStretch()
        right = QVBoxLayout(side)
        right.setContentsMargins(0, 14, 14, 14)
        right.addWidget(scrolled(listed), 3)
        right.addWidget(self.counted, 2)
        side.setMinimumWidth(SIDE[0])
        side.setMaximumWidth(SIDE[1])
        layout = QHBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.addWidget(scroll, 5)
        layout.addWidget(side, 2)
        session.watch(lambda _: self._forget(), "editor")
        session.watch(lambda _: self._show(), "case", "access", "dark")

    def showEvent(self, event: QShowEvent) -> None:
        self._show()

    def _store_failure(self) -> None:
        failure = self.failure.value
        self._session.about_to_act.emit()
        self._session.set_record(OUTCOMES[failure], replace(self._session.case.record, failure=failure))
        self._show()

    def _forget(self) -> None:
        """What could not be stored must not pass to another patient."""
        self.karyotype.field.clear()
        self.karyotype.field.setModified(False)
        for field in (self.interpretation, self.limitations):
            field.clear()
            field.document().setModified(False)

    def _show(self) -> None:
        if not self.isVisible():
            return
        found, record = result(self._session.case), self._session.case.record
        self.failure.choose(record.failure)
        self.failure.setEnabled(not self._session.state.read_only)
        self.karyotype.setVisible(not record.failure)
        self.failed.setVisible(bool(record.failure))
        self.outside.setText("\n".join(map(str, record.outside)))
        self.outside.setVisible(bool(record.outside))
        self.karyotype.show_result(found)
        self.counted.show_lines(found.lines)
        self.counted.setVisible(bool(self.counted.list.rows))
        said = *self._as_signed(found), *_basis(found), *found.remarks, *_at_microscope(record)
        self.basis.setText("\n".join(said))
        self.interpretation.follow()
        self.limitations.follow()

    def _as_signed(self, found: Result) -> list[str]:
        """An earlier version may have drawn another karyotype from the same cells."""
        if not ((editor := self._session.editor) and editor.file.is_signed):
            return []
        signed = editor.signatures.revisions[-1]
        if signed.content.karyotype == found.karyotype:
            return []
        return [f"{signed.title} was signed as {signed.content.karyotype}, which stands until it is amended."]


def _at_microscope(record: Record) -> list[str]:
    found = Counter(each.karyotype or f"{each.number} chromosomes" for each in record.microscope)
    return [f"At the microscope: {listed([f'{text} [{n}]' for text, n in found.items()])}."] if found else []


def _basis(found: Result) -> list[str]:
    level = f"Band level {found.band_level}." if found.band_level else "No band level is confirmed yet."
    lines = [f"Cells: {str(found.counts) or 'none counted yet'}. {level}"]
    if found.numbers:
        lines.append(f"Ordered by size, with no ISCN karyotype: {chromosome_numbers(found.numbers)}.")
    if found.mosaicism_excluded:
        lines.append(f"Mosaicism of {found.mosaicism_excluded}% or more is excluded, at 95% confidence.")
    return lines
