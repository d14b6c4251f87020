"""Cells from the microscope, typed in one after another. Each is stored as it is entered."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QCheckBox, QGridLayout, QLineEdit, QPushButton, QVBoxLayout, QWidget

from karyodesk.gui.state.session import Session
from karyodesk.gui.widgets import theme
from karyodesk.gui.widgets.rows import Row, RowList
from karyodesk.gui.widgets.scrolling import Dialog
from karyodesk.model import microscope
from karyodesk.model.edits import EditError
from karyodesk.model.status import counts
from karyodesk.model.summary import standing
from karyodesk.model.worksheet import MicroscopeCell

HOW = (
    "Type a number for a cell that you only counted, and a karyotype for one that you scored or analysed. "
    "Enter goes on to the next field, and then stores the cell. Enter on a listed cell corrects it."
)


class MicroscopeForm(Dialog):
    MANUAL_PAGE = "tasks/result.md#cells-from-the-microscope"

    def __init__(self, parent: QWidget, session: Session) -> None:
        super().__init__(parent, "Cells from the Microscope")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._session, entries = session, session.case.record.microscope
        self._corrected: int | None = None
        self.slide = QLineEdit(entries[-1].slide if entries else session.cell.slide if session.cell else "")
        self.coordinates = QLineEdit(placeholderText="112.4 / 23.7, or K34/2")
        self.found = QLineEdit(placeholderText="46, or 47,XY,+21")
        self.analysed = QCheckBox("&Analysed band by band")
        self.list, self.fault, self.total = RowList(), theme.paragraph("fault"), theme.paragraph("strong")
        self.list.setAccessibleName("Cells entered")
        self.enter, self.remove, close = (QPushButton(v, autoDefault=False) for v in ("", "&Remove", "Close"))
        self.enter.setObjectName("primary")
        self.enter.clicked.connect(self._store)
        self.remove.clicked.connect(self._remove)
        close.clicked.connect(self.accept)
        self.list.doubleClicked.connect(lambda index: self._correct(index.row()))
        grid = QGridLayout()
        self._fields = self.slide, self.coordinates, self.found
        titles = "Slide", "Coordinates", "Number or karyotype"
        for column, (title, field) in enumerate(zip(titles, self._fields, strict=True)):
            field.setAccessibleName(title)
            grid.addWidget(theme.label(title, "heading"), 0, column)
            grid.addWidget(field, 1, column)
            grid.setColumnStretch(column, column + 1)
        grid.addWidget(self.analysed, 1, 3)
        grid.addWidget(self.enter, 1, 4)
        layout = QVBoxLayout(self.content)
        layout.setContentsMargins(18, 16, 18, 14)
        layout.addWidget(theme.paragraph("quiet", session.state.access.locked or HOW))
        layout.addLayout(grid)
        layout.addWidget(self.fault)
        layout.addWidget(self.list, 1)
        layout.addWidget(self.total)
        layout.addLayout(theme.row(self.remove, None, close))
        for widget in (*self._fields, self.analysed, self.enter, self.remove):
            widget.setEnabled(not session.state.access.locked)
        self.resize(820, 560)
        self._show()
        (self.coordinates if self.slide.text() else self.slide).setFocus()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        focus, enter = self.focusWidget(), event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter)
        if focus is self.list and event.key() in (Qt.Key.Key_Delete, Qt.Key.Key_Backspace):
            self.remove.click()
        elif not enter:
            super().keyPressEvent(event)
        elif isinstance(focus, QPushButton):
            focus.click()
        elif focus is self.list:
            self._correct(self.list.currentRow())
        elif focus in self._fields[:-1]:
            self.focusNextChild()
        else:
            self.enter.click()

    def _store(self) -> None:
        session = self._session
        try:
            slide, coordinates, found = (field.text() for field in self._fields)
            entry = microscope.entered(slide, coordinates, found, self.analysed.isChecked())
            record = microscope.put(session.case, entry, self._corrected)
        except EditError as error:
            self.fault.setText(str(error))
            return
        verb = "Enter" if self._corrected is None else "Correct"
        if session.set_record(f"{verb} {entry.name}: {entry.karyotype or entry.number}", record):
            self._show()
            self.list.scrollToBottom()
            self.coordinates.clear()
            self.coordinates.setFocus()

    def _correct(self, index: int) -> None:
        if index >= 0 and self.enter.isEnabled():
            self._corrected, entry = index, self._session.case.record.microscope[index]
            texts = entry.slide, entry.coordinates, entry.karyotype or str(entry.number)
            for field, text in zip(self._fields, texts, strict=True):
                field.setText(text)
            self.analysed.setChecked(entry.analysed)
            self.enter.setText("Correct")
            self.found.setFocus(Qt.FocusReason.TabFocusReason)

    def _remove(self) -> None:
        record, index = self._session.case.record, self.list.currentRow()
        if index < 0:
            self.fault.setText("Choose a cell in the list first.")
        elif self._session.set_record(
            f"Remove {record.microscope[index].name}", microscope.remove(record, index)
        ):
            self._show()

    def _show(self) -> None:
        case, self._corrected = self._session.case, None
        self.enter.setText("Enter")
        self.fault.clear()
        self.list.show_rows(list(map(_row, case.record.microscope)))
        done = f"The case's cells: {str(counts(case)) or 'none counted yet'}"
        self.total.setText(" · ".join(filter(None, (done, standing(case)))))


def _row(entry: MicroscopeCell) -> Row:
    how = "Analysed" if entry.analysed else "Scored" if entry.karyotype else "Counted"
    return Row(entry.name, entry.karyotype or f"{entry.number} chromosomes", how)
