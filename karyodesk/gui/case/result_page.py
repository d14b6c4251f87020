"""The Result page: the case's karyotype, what it rests on, and the reader's interpretation."""

from dataclasses import replace
from typing import Any

from PySide6.QtCore import QSize, Qt, QTimer
from PySide6.QtGui import QFocusEvent, QShowEvent
from PySide6.QtWidgets import QHBoxLayout, QPlainTextEdit, QScrollArea, QVBoxLayout, QWidget

from karyodesk.gui.case.check_list import CheckList
from karyodesk.gui.case.counted_cells import CountedCells
from karyodesk.gui.case.karyotype_field import KaryotypeField
from karyodesk.gui.state.session import Session
from karyodesk.gui.widgets import theme
from karyodesk.model.result import Result, result
from karyodesk.model.wording.cells import chromosome_numbers

PAUSE_MS = 1500
SIDE = 380  # screen pixels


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

    def __init__(self, session: Session, checks: CheckList) -> None:
        super().__init__()
        self._session, self.checks = session, checks
        self.karyotype, self.counted = KaryotypeField(session), CountedCells(session)
        self.basis = theme.paragraph()
        self.interpretation, self.limitations = (
            RecordTextEdit(session, "interpretation"),
            RecordTextEdit(session, "limitations"),
        )
        sheet = QWidget()
        column = QVBoxLayout(sheet)
        column.setContentsMargins(24, 4, 24, 16)
        for title, widgets, stretch in (
            ("Karyotype", (self.karyotype,), 0),
            ("What it rests on", (self.basis,), 0),
            ("Interpretation", (self.interpretation,), 2),
            ("Limitations", (self.limitations,), 1),
        ):
            column.addSpacing(10)
            column.addWidget(theme.label(title, "heading"))
            for widget in widgets:
                column.addWidget(widget, stretch)
        scroll = QScrollArea(widgetResizable=True)
        scroll.setFrameShape(QScrollArea.Shape.NoFrame)
        scroll.setWidget(sheet)
        self.setFocusProxy(scroll)
        side, listed = QWidget(), QWidget()
        inside = QVBoxLayout(listed)
        inside.setContentsMargins(0, 0, 0, 0)
        inside.addWidget(checks)
        inside.addStretch()
        above = QScrollArea(widgetResizable=True)
        above.setFrameShape(QScrollArea.Shape.NoFrame)
        above.setWidget(listed)
        right = QVBoxLayout(side)
        right.setContentsMargins(0, 14, 14, 14)
        right.addWidget(above, 3)
        right.addWidget(self.counted, 2)
        side.setFixedWidth(SIDE)
        layout = QHBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.addWidget(scroll, 1)
        layout.addWidget(side)
        session.watch(lambda _: self._forget(), "editor")
        session.watch(lambda _: self._show(), "case", "access", "dark")

    def showEvent(self, event: QShowEvent) -> None:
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
        found = result(self._session.case)
        self.karyotype.show_result(found)
        self.counted.show_lines(found.lines)
        self.counted.setVisible(bool(self.counted.list.rows))
        self.basis.setText("\n".join([*_basis(found), *found.remarks]))
        self.interpretation.follow()
        self.limitations.follow()


def _basis(found: Result) -> list[str]:
    level = f"Band level {found.band_level}." if found.band_level else "No band level is confirmed yet."
    lines = [f"Cells: {str(found.counts) or 'none counted yet'}. {level}"]
    if found.numbers:
        lines.append(f"Ordered by size, with no ISCN karyotype: {chromosome_numbers(found.numbers)}.")
    if found.mosaicism_excluded:
        lines.append(f"Mosaicism of {found.mosaicism_excluded}% or more is excluded, at 95% confidence.")
    return lines
