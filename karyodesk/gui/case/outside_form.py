"""Results of FISH, arrays and other tests that were made elsewhere."""

from dataclasses import replace

from PySide6.QtWidgets import QComboBox, QLineEdit, QPlainTextEdit, QWidget

from karyodesk.gui.state.session import Session
from karyodesk.gui.widgets.forms import Choice
from karyodesk.gui.widgets.list_form import ListForm
from karyodesk.gui.widgets.rows import Row
from karyodesk.model.edits import EditError
from karyodesk.model.free_text import says_something
from karyodesk.model.record import OutsideResult

TESTS = "FISH", "Microarray", "QF-PCR", "MLPA", "Optical genome mapping"
# It starts as abnormal, so that a slip never prints an abnormal result as normal.
BLANK = OutsideResult(TESTS[0], "", True)


class OutsideForm(ListForm[OutsideResult]):
    MANUAL_PAGE = "tasks/result.md#results-made-elsewhere"

    def __init__(self, parent: QWidget, session: Session) -> None:
        super().__init__(parent, "Results Made Elsewhere", BLANK)
        self._session = session
        self.test = QComboBox(editable=True)
        self.test.addItems(TESTS)
        self.reported = QLineEdit(placeholderText="As in nuc ish(ABL1,BCR)×2[200], or arr(X,1–22)×2")
        self.abnormal = Choice({each: replace(BLANK, abnormal=each).verdict for each in (True, False)}, True)
        self.source = QLineEdit(placeholderText="The laboratory, its number and the date")
        self.meaning = QPlainTextEdit(tabChangesFocus=True)
        self.fields.addRow("Test", self.test)
        self.fields.addRow("Result", self.reported)
        self.fields.addRow("It is", self.abnormal)
        self.fields.addRow("Made by", self.source)
        self.fields.addRow("In words", self.meaning)
        self.begin(session.case.record.outside, self.test)
        self.view_only(session.state.access.locked)

    def show_item(self, item: OutsideResult) -> None:
        self.test.setCurrentText(item.test)
        self.reported.setText(item.result)
        self.abnormal.choose(item.abnormal)
        self.source.setText(item.source)
        self.meaning.setPlainText(item.meaning)

    def typed(self) -> OutsideResult:
        texts = self.test.currentText(), self.reported.text(), self.source.text(), self.meaning.toPlainText()
        test, result, source, meaning = (text.strip() for text in texts)
        return OutsideResult(test, result, self.abnormal.value, source, meaning)

    def row(self, item: OutsideResult) -> Row:
        return Row(item.test, item.result)

    def store(self) -> bool:
        if not all(says_something(each.test) and says_something(each.result) for each in self.filled):
            raise EditError("Give each one's test and its result.")
        record = replace(self._session.case.record, outside=self.filled)
        return bool(self._session.set_record("Edit results made elsewhere", record))
