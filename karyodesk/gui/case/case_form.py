"""Case Details: the patient, the specimen and the study."""

import re
from dataclasses import replace
from typing import Any

from PySide6.QtWidgets import QLineEdit, QPlainTextEdit, QWidget

from karyodesk.editor.user_data import UserData
from karyodesk.gui.state.session import Session
from karyodesk.gui.widgets import words
from karyodesk.gui.widgets.forms import Choice, Form, typed_date
from karyodesk.model.edits import EditError
from karyodesk.model.record import DATES, DETAILS, Recipient, Sex, StudyType, date_fault
from karyodesk.storage.case_file import CaseFileError

SEXES: dict[Sex, str] = {"": "Not given", "female": "Female", "male": "Male", "other": "Other"}
TRANSPLANTS: dict[Recipient, str] = {
    "": "None from the other sex",
    "XX": "The patient is XX, the donor XY",
    "XY": "The patient is XY, the donor XX",
}


class CaseForm(Form):
    MANUAL_PAGE = "tasks/cases.md"

    def __init__(self, parent: QWidget, session: Session, user_data: UserData) -> None:
        super().__init__(parent, "Case Details")
        self._session, record = session, session.case.record
        self.fields = {name: QLineEdit(str(getattr(record, name) or "")) for name in DETAILS}
        self.sex = Choice(SEXES, record.sex)
        for name, field in self.fields.items():
            field.setPlaceholderText("YYYY-MM-DD" if name in DATES else "")
            self.rows.addRow(DETAILS[name], field)
            if name == "born":
                self.rows.addRow("Sex", self.sex)
        self.fields["specimen"].setPlaceholderText("Peripheral blood, bone marrow, amniotic fluid…")
        self.indication = QPlainTextEdit(record.indication, tabChangesFocus=True)
        self.indication.setFixedHeight(4 * self.fontMetrics().height())
        self.rows.addRow("Indication", self.indication)
        offered: tuple[StudyType, ...] = ()
        try:
            offered = user_data.lab().study_types
        except CaseFileError as error:
            self.fault.setText(str(error))
        self.study_type = Choice(
            {p: words.study_type(p) for p in (*offered, record.study_type)}, record.study_type
        )
        self.rows.addRow("Study", self.study_type)
        self.sex_chromosomes = QLineEdit(record.sex_chromosomes, placeholderText="As the cells show")
        self.rows.addRow("Constitutional sex chromosomes", self.sex_chromosomes)
        self.transplant = Choice(TRANSPLANTS, record.recipient)
        self.rows.addRow("Transplant", self.transplant)
        self.study_type.currentIndexChanged.connect(self._follow)
        self._follow()
        self.view_only(session.state.access.locked)

    def store(self) -> bool:
        typed: dict[str, Any] = {name: field.text().strip() for name, field in self.fields.items()}
        typed |= {name: typed_date(DETAILS[name], typed[name]) for name in DATES}
        letters = self.sex_chromosomes.text() if self.study_type.value.neoplastic else ""
        own = "".join(sorted(letters.strip().upper()))
        if not re.fullmatch("(X{1,5}Y{0,4})?", own):
            raise EditError("Write the constitutional sex chromosomes as in XX, XY or XXY.")
        record = replace(
            self._session.case.record,
            **typed,
            sex=self.sex.value,
            indication=self.indication.toPlainText().strip(),
            study_type=self.study_type.value,
            sex_chromosomes=own,
            recipient=self.transplant.value,
        )
        if fault := date_fault(record):
            raise EditError(fault)
        return bool(self._session.set_record("Edit case details", record))

    def _follow(self) -> None:
        self.rows.setRowVisible(self.sex_chromosomes, self.study_type.value.neoplastic)
