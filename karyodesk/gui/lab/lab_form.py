"""Lab Settings: the study types, and how karyotypes are written."""

from dataclasses import astuple, replace
from functools import partial

from PySide6.QtWidgets import QCheckBox, QGridLayout, QLineEdit, QPushButton, QSpinBox, QWidget

from karyodesk.editor.user_data import UserData
from karyodesk.gui.state.session import Session
from karyodesk.gui.widgets import theme
from karyodesk.gui.widgets.forms import Choice, Form
from karyodesk.model.edits import EditError
from karyodesk.model.record import CONSTITUTIONAL, EDITIONS, Counts, Lab, Mos, StudyType
from karyodesk.storage.case_file import CaseFileError

MOS: dict[Mos, str] = {"constitutional": "In constitutional studies", "always": "Always", "never": "Never"}
SCOPE = (
    "These hold for the whole lab. A new case takes the first study type. "
    "Saving also changes the open case; other cases keep theirs."
)


def ask(parent: QWidget, session: Session, user_data: UserData) -> None:
    try:
        lab, fault = user_data.lab(), ""
    except CaseFileError:
        lab, fault = Lab(), "The saved settings could not be read. These are the defaults."
    form = LabForm(parent, session, user_data, lab)
    form.fault.setText(fault)
    form.open()


class StudyTypeRow:
    def __init__(self, study_type: StudyType) -> None:
        self.name, self.neoplastic = QLineEdit(study_type.name), QCheckBox()
        self.neoplastic.setChecked(study_type.neoplastic)
        self.needs = [QSpinBox(maximum=999, value=needed) for needed in astuple(study_type.needs)]
        self.cleared = QSpinBox(maximum=99, value=study_type.cleared)
        self.cleared.setToolTip("The cells in which each class must be compared band by band")
        self.days = QSpinBox(maximum=365, value=study_type.days)
        self.days.setSpecialValueText("None")
        self.days.setToolTip("The days from a specimen's receipt until its report is due")
        self.remove = QPushButton("Remove", autoDefault=False)
        self.widgets: list[QWidget] = [
            self.name,
            *self.needs,
            self.cleared,
            self.days,
            self.neoplastic,
            self.remove,
        ]

    def study_type(self) -> StudyType:
        needs = Counts(*(box.value() for box in self.needs))
        return StudyType(
            self.name.text().strip(),
            needs,
            self.neoplastic.isChecked(),
            self.cleared.value(),
            self.days.value(),
        )


class LabForm(Form):
    MANUAL_PAGE = "tasks/cases.md#study-types-and-lab-settings"

    def __init__(self, parent: QWidget, session: Session, user_data: UserData, lab: Lab) -> None:
        super().__init__(parent, "Lab Settings")
        self._session, self._user_data, self._was = session, user_data, lab
        self.edition = Choice({edition: f"ISCN {edition}" for edition in EDITIONS}, lab.edition)
        self.mos = Choice(MOS, lab.mos)
        self.rows.addRow("Nomenclature", self.edition)
        self.rows.addRow("Write “mos”", self.mos)
        self.study_types: list[StudyTypeRow] = []
        self._grid = QGridLayout()
        self._grid.setColumnMinimumWidth(0, 180)
        titles = "Study type", "Counted", "Analysed", "Karyotyped", "Cleared", "Days", "Neoplastic"
        for column, title in enumerate(titles):
            self._grid.addWidget(theme.label(title, "heading"), 0, column)
        for study_type in lab.study_types:
            self._add(study_type)
        self.add = QPushButton("Add a Study Type", autoDefault=False)
        self.add.clicked.connect(lambda: self._add(StudyType("", CONSTITUTIONAL.needs)).name.setFocus())
        self.body.addSpacing(10)
        self.body.addLayout(self._grid)
        self.body.addLayout(theme.row(self.add, None))
        self.body.addWidget(theme.paragraph("quiet", SCOPE))
        self.body.addStretch()

    def store(self) -> bool:
        try:
            study_types = tuple(row.study_type() for row in self.study_types)
            lab = replace(self._was, study_types=study_types, mos=self.mos.value, edition=self.edition.value)
            lab = self._user_data.keep_lab(lab, self._was)
        except (ValueError, CaseFileError) as error:
            raise EditError(error) from error
        session = self._session
        if not session.editor or session.state.read_only:
            return True
        return bool(session.set_record("Take the lab's settings", lab.applied_to(session.case.record)))

    def _add(self, study_type: StudyType) -> StudyTypeRow:
        row, place = StudyTypeRow(study_type), self._grid.rowCount()
        for column, widget in enumerate(row.widgets):
            self._grid.addWidget(widget, place, column)
        row.remove.clicked.connect(partial(self._remove, row))
        self.study_types.append(row)
        return row

    def _remove(self, row: StudyTypeRow) -> None:
        self.study_types.remove(row)
        for widget in row.widgets:
            widget.deleteLater()
