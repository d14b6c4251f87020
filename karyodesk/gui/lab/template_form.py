"""The lab's templates for interpretations."""

from PySide6.QtWidgets import QLineEdit, QPlainTextEdit, QWidget

from karyodesk.editor.user_data import UserData
from karyodesk.gui.widgets import theme
from karyodesk.gui.widgets.forms import Choice
from karyodesk.gui.widgets.list_form import ListForm
from karyodesk.gui.widgets.rows import Row
from karyodesk.model.edits import EditError
from karyodesk.model.interpretation import FIELDS, Templates
from karyodesk.model.template import Outcome, Template
from karyodesk.phrases import listed
from karyodesk.storage.case_file import CaseFileError
from karyodesk.storage.lab_settings import TEMPLATES

OUTCOMES: dict[Outcome, str] = {"normal": "Normal", "abnormal": "Abnormal", "failed": "No result"}
HOW = f"Begin with the conclusion. {listed([f'{{{name}}}' for name in FIELDS])} are filled in from the case."


class TemplateForm(ListForm[Template]):
    MANUAL_PAGE = "tasks/result.md#templates"

    def __init__(self, parent: QWidget, user_data: UserData) -> None:
        super().__init__(parent, "Interpretation Templates", Template("", "normal", ""))
        self._settings, self._was = user_data.settings, Templates()
        try:
            self._was = self._settings.read(TEMPLATES)
        except CaseFileError:
            self.fault.setText("The saved templates could not be read. These are the ones to start from.")
        self.name, self.outcome = QLineEdit(), Choice(OUTCOMES, "normal")
        self.specimen = QLineEdit(placeholderText="Any; or words such as marrow, amnio")
        self.change = QLineEdit(placeholderText="Any; or a change such as +21 or t(9;22)")
        self.text = QPlainTextEdit(tabChangesFocus=True)
        self.fields.addRow("Name", self.name)
        self.fields.addRow("For the result", self.outcome)
        self.fields.addRow("For the specimen", self.specimen)
        self.fields.addRow("With the change", self.change)
        self.fields.addRow("Text", self.text)
        self.fields.addRow("", theme.paragraph("quiet", HOW))
        self.begin(self._was.templates, self.name)

    def show_item(self, item: Template) -> None:
        self.name.setText(item.name)
        self.outcome.choose(item.outcome)
        self.specimen.setText(item.specimen)
        self.change.setText(item.change)
        self.text.setPlainText(item.text)

    def typed(self) -> Template:
        name, specimen, change = (field.text().strip() for field in (self.name, self.specimen, self.change))
        return Template(name, self.outcome.value, self.text.toPlainText().strip(), specimen, change)

    def row(self, item: Template) -> Row:
        return Row(item.name, " · ".join(filter(None, (OUTCOMES[item.outcome], item.change, item.specimen))))

    def store(self) -> bool:
        try:
            self._settings.keep(TEMPLATES, Templates(self.filled), self._was)
        except (ValueError, CaseFileError) as error:
            raise EditError(error) from error
        return True
