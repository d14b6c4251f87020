"""Results Out: the folder that the lab's information system watches, and the systems of its identifiers."""

from pathlib import Path

from PySide6.QtWidgets import QLineEdit, QPushButton, QWidget

from karyodesk.editor.user_data import UserData
from karyodesk.gui.widgets import dialogs, theme
from karyodesk.gui.widgets.forms import Form
from karyodesk.model.edits import EditError
from karyodesk.storage.atomic import ExportError, check_target
from karyodesk.storage.case_file import CaseFileError
from karyodesk.storage.lab_settings import RESULTS_OUT
from karyodesk.storage.results_folder import ResultsOut

SYSTEMS = {
    "report_system": "Reports",
    "patient_system": "Patient numbers",
    "specimen_system": "Specimen numbers",
    "order_system": "Order numbers",
}
FOLDER = "The reviewer's signature puts the PDF and the FHIR report there, from every workstation."
WHOSE = "Each system is a URI that says whose numbers they are. Ask those who run your information system."


class ResultsForm(Form):
    MANUAL_PAGE = "tasks/report.md#results-out"

    def __init__(self, parent: QWidget, user_data: UserData) -> None:
        super().__init__(parent, "Results Out")
        self._settings, self._cases, self._was = user_data.settings, user_data.cases_folder, ResultsOut()
        try:
            self._was = self._settings.read(RESULTS_OUT)
        except CaseFileError:
            self.fault.setText("The saved settings could not be read, so set them again.")
        self.folder = QLineEdit(self._was.folder, placeholderText="None, so nothing is sent")
        self.choose = QPushButton("Choose…", autoDefault=False)
        start = self._cases or Path.home()
        self.choose.clicked.connect(lambda: dialogs.choose_folder(self, "Results Folder", start, self._take))
        self.rows.addRow("Results folder", theme.row(self.folder, self.choose))
        self.rows.addRow("", theme.paragraph("quiet", FOLDER))
        self.rows.addRow(theme.label("Identifier systems in FHIR", "heading"))
        self.systems = {name: QLineEdit(getattr(self._was, name)) for name in SYSTEMS}
        for name, field in self.systems.items():
            self.rows.addRow(SYSTEMS[name], field)
        self.rows.addRow("", theme.paragraph("quiet", WHOSE))
        self.setMinimumWidth(600)

    def store(self) -> bool:
        try:
            typed = {name: field.text().strip() for name, field in self.systems.items()}
            out = ResultsOut(self.folder.text().strip(), **typed)
            if out.folder and out.folder != self._was.folder:
                check_target(out.place(self._cases) / "report.pdf")
            self._settings.keep(RESULTS_OUT, out, self._was)
        except (ValueError, ExportError, CaseFileError) as error:
            raise EditError(error) from error
        return True

    def _take(self, folder: Path) -> None:
        """Workstations may reach the cases folder by different paths."""
        within = self._cases and self._cases in folder.parents
        self.folder.setText(
            folder.relative_to(self._cases).as_posix() if self._cases and within else str(folder)
        )
