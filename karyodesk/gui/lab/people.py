"""The lab's people, the record of every change to them, and its certificate."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QDialog,
    QDialogButtonBox,
    QPushButton,
    QTreeWidget,
    QTreeWidgetItem,
    QVBoxLayout,
    QWidget,
)

from karyodesk.gui.files import output
from karyodesk.gui.lab import people_forms
from karyodesk.gui.lab.identity import ROLE_NAMES
from karyodesk.gui.lab.people_forms import AddForm, CertificateForm, PassphraseForm, PersonForm
from karyodesk.gui.lab.staff import Staff
from karyodesk.gui.state.session import Session
from karyodesk.gui.widgets import dialogs, theme
from karyodesk.gui.widgets.scrolling import Dialog
from karyodesk.model.people import Act, Event, Person
from karyodesk.storage import atomic
from karyodesk.storage.lab_file import LabFileError

ACTS: dict[Act, str] = {
    "added": "Added {subject}: {roles}",
    "changed": "Changed {subject}: {roles}",
    "passphrase changed": "Changed their own passphrase",
    "passphrase reset": "Reset the passphrase of {subject}",
    "certificate": "Took the certificate “{subject}” into use",
}
KINDS = "Certificates with their key (*.p12 *.pfx *.P12 *.PFX)"


class People(Dialog):
    MANUAL_PAGE = "tasks/people.md"

    def __init__(self, parent: QWidget, session: Session, staff: Staff) -> None:
        contents = staff.lab.read()  # it may raise, and so comes before there is a dialog
        super().__init__(parent, "People")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._session, self._staff, self._contents, self._people = session, staff, contents, list[Person]()
        self.table, self.record = (
            _table({"Name": 280, "Role": 200}),
            _table({"When": 130, "Who": 190, "What": 300}),
        )
        self.place, self.certificate = theme.paragraph("quiet"), theme.paragraph()
        self.add = _button("Add…", lambda: self._ask(lambda parent: AddForm(parent, staff)))
        self.change = _button("Name and Role…", partial(self._ask_about, PersonForm))
        self.passphrase = _button("Change or Reset Passphrase…", partial(self._ask_about, PassphraseForm))
        self.own = _button("Use Our Own…", self._choose_certificate)
        self.export = _button("Export for Recipients…", self._export_certificate)
        close = QDialogButtonBox(QDialogButtonBox.StandardButton.Close)
        close.rejected.connect(self.reject)
        layout = QVBoxLayout(self.content)
        layout.setContentsMargins(18, 16, 18, 14)
        layout.addWidget(self.table, 1)
        layout.addLayout(theme.row(self.add, self.change, self.passphrase, None))
        for title, widget, stretch in (("On record", self.record, 1), ("Certificate", self.certificate, 0)):
            layout.addSpacing(10)
            layout.addWidget(theme.label(title, "heading"))
            layout.addWidget(widget, stretch)
        layout.addLayout(theme.row(self.own, self.export, None))
        layout.addSpacing(10)
        layout.addWidget(self.place)
        layout.addWidget(close)
        self.table.itemSelectionChanged.connect(self._follow)
        self.resize(700, 600)
        self._show()

    def _show(self) -> None:
        roster, staff = self._contents.roster, self._staff
        self._people = roster.active + [person for person in roster.people if not person.roles]
        _fill(self.table, [[person.name, ROLE_NAMES[person.roles]] for person in self._people])
        _fill(self.record, [_described(event) for event in reversed(roster.events)])
        self.certificate.setText("One is made for the lab when it issues its first report.")
        for used in self._contents.certificates[-1:]:
            self.certificate.setText(f"Reports are signed as “{used.name}”, until {used.expires:%Y-%m-%d}.")
        place = "All this is kept on this computer. Choose a Cases Folder on the first screen to share it."
        if staff.practice:
            place = "This list is only for practice on the sample, and is forgotten when you close it."
        elif staff.is_shared:
            place = f"All this is kept in {staff.lab.path}. Back it up with the cases."
        self.place.setText(place)
        self._follow()

    def _follow(self) -> None:
        person = self._selected()
        self.change.setEnabled(bool(person))
        self.passphrase.setEnabled(bool(person and person.roles))
        self.own.setEnabled(bool(self._contents.roster.holding("reviewer")))
        self.export.setEnabled(bool(self._contents.certificates))

    def _selected(self) -> Person | None:
        return next(
            (self._people[self.table.indexOfTopLevelItem(i)] for i in self.table.selectedItems()), None
        )

    def _ask_about(self, form: Callable[[QWidget, Staff, Person], QDialog]) -> None:
        if person := self._selected():
            self._ask(lambda parent: form(parent, self._staff, person))

    def _ask(self, make: Callable[[QWidget], QDialog]) -> None:
        def followed(parent: QWidget) -> QDialog:
            form = make(parent)
            form.accepted.connect(self._read)
            return form

        people_forms.ask(self, followed)

    def _read(self) -> None:
        try:
            self._contents = self._staff.lab.read()
        except LabFileError as error:
            dialogs.message(self, str(error))
        self._staff.refresh()
        self._show()

    def _choose_certificate(self) -> None:
        def chosen(path: Path) -> None:
            self._ask(lambda parent: CertificateForm(parent, self._staff, path))

        dialogs.choose_file(self, "The Lab's Certificate", Path.home(), KINDS, chosen)

    def _export_certificate(self) -> None:
        write = partial(atomic.write, data=self._contents.certificates[-1].pem)
        suggested, kinds = Path.home() / "Laboratory certificate", {"Certificate": (".cer", ".pem")}
        output.save(self, self._session, "Export the Certificate", suggested, kinds, write)


def _described(event: Event) -> list[str]:
    what = ACTS[event.act].format(subject=event.subject, roles=ROLE_NAMES[event.roles].lower())
    return [f"{event.time.astimezone():%Y-%m-%d %H:%M}", f"{event.by} ({event.login})", what]


def _button(text: str, act: Callable[[], None]) -> QPushButton:
    button = QPushButton(text, autoDefault=False)
    button.clicked.connect(lambda: act())
    return button


def _table(columns: dict[str, int]) -> QTreeWidget:
    table = QTreeWidget()
    table.setRootIsDecorated(False)
    table.setHeaderLabels(list(columns))
    for column, width in enumerate(columns.values()):
        table.setColumnWidth(column, width)
    return table


def _fill(table: QTreeWidget, rows: list[list[str]]) -> None:
    table.clear()
    table.addTopLevelItems([QTreeWidgetItem(row) for row in rows])
