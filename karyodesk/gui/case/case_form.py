"""Case Details: the patient, the specimen and the study."""

import re
from dataclasses import replace
from datetime import date
from itertools import pairwise
from typing import Any

from PySide6.QtWidgets import QLineEdit, QPlainTextEdit, QWidget

from karyodesk.editor.user_data import UserData
from karyodesk.gui.state.session import Session
from karyodesk.gui.widgets import words
from karyodesk.gui.widgets.forms import Choice, Form, typed_date
from karyodesk.model.edits import EditError
from karyodesk.model.record import Recipient, Sex, StudyType
from karyodesk.storage.case_file import CaseFileError

SEXES: dict[Sex, str] = {"": "Not given", "female": "Female", "male": "Male", "other": "Other"}
TRANSPLANTS: dict[Recipient, str] = {
    "": "None from the other sex",
    "XX": "The patient is XX, the donor XY",
    "XY": "The patient is XY, the donor XX",
}
DATES = ("born", "collected", "received")  # in the order in which they must fall
LABELS = {
    "patient": "Patient",
    "patient_id": "Patient number",
    "born": "Date of birth",
    "specimen": "Specimen",
    "specimen_id": "Specimen number",
    "collected": "Collected",
    "received": "Received",
    "referrer": "Referrer",
}


class CaseForm(Form):
    MANUAL_PAGE = "tasks/cases.md"

    def __init__(self, parent: QWidget, session: Session, user_data: UserData) -> None:
        super().__init__(parent, "Case Details")
        self._session, record = session, session.case.record
        self.fields = {name: QLineEdit(str(getattr(record, name) or "")) for name in LABELS}
        self.sex = Choice(SEXES, record.sex)
        for name, field in self.fields.items():
            field.setPlaceholderText("YYYY-MM-DD" if name in DATES else "")
            self.rows.addRow(LABELS[name], field)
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
        typed |= {name: _date(LABELS[name], typed[name]) for name in DATES}
        # A prenatal specimen, too, is filed under someone who has been born.
        for earlier, later in pairwise(name for name in DATES if typed[name]):
            if typed[later] < typed[earlier]:
                raise EditError(f"“{LABELS[later]}” is earlier than “{LABELS[earlier]}”.")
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
        return bool(self._session.set_record("Edit case details", record))

    def _follow(self) -> None:
        self.rows.setRowVisible(self.sex_chromosomes, self.study_type.value.neoplastic)


def _date(label: str, text: str) -> date | None:
    found = typed_date(label, text)
    if found and found > date.today():
        raise EditError(f"{label}: {found} is in the future.")
    return found
