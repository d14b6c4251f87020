"""Signing in, and changing the lab's people and its certificate."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QDialog, QLineEdit, QWidget

from karyodesk.gui.lab.identity import (
    CHECKING,
    ROLE_NAMES,
    Identity,
    KnownPersonFields,
    NewPassphrase,
    NewPersonFields,
    secret,
)
from karyodesk.gui.lab.staff import Staff
from karyodesk.gui.widgets import dialogs, theme
from karyodesk.gui.widgets.forms import Choice, Form
from karyodesk.gui.widgets.waiting import wait
from karyodesk.model.edits import EditError
from karyodesk.model.people import Person
from karyodesk.storage import certificate
from karyodesk.storage.case_faults import cause_of
from karyodesk.storage.lab_file import LabFileError

LARGEST_CERTIFICATE = 1_000_000  # bytes


def ask(parent: QWidget, make: Callable[[QWidget], QDialog]) -> None:
    """Opens a dialog that needs the lab's people, or says why it cannot."""
    try:
        make(parent).open()
    except LabFileError as error:
        dialogs.message(parent, str(error))


class StaffForm(Form):
    MANUAL_PAGE = "tasks/people.md"

    def __init__(self, parent: QWidget, staff: Staff, title: str, verb: str = "Save") -> None:
        lab = staff.lab
        contents = lab.read()  # it may raise, and so comes before there is a dialog
        super().__init__(parent, title, verb)
        self.staff, self.lab, self.contents = staff, lab, contents


class SignInForm(StaffForm):
    def __init__(self, parent: QWidget, staff: Staff) -> None:
        super().__init__(parent, staff, "Sign In", "Sign In")
        self.identity = Identity(self.rows, self.lab, None)
        self.body.addWidget(theme.paragraph("quiet", "Your work carries your name."))

    def store(self) -> bool:
        self.staff.sign_in(self.identity.identify())
        return True


class AddForm(StaffForm):
    def __init__(self, parent: QWidget, staff: Staff) -> None:
        super().__init__(parent, staff, "Add a Person", "Add")
        self.newcomer = NewPersonFields(self.rows, self.lab, self.contents.roster, None)
        self.newcomer.show(True)

    def store(self) -> bool:
        self.newcomer.add()
        return True


class PersonForm(StaffForm):
    def __init__(self, parent: QWidget, staff: Staff, person: Person) -> None:
        super().__init__(parent, staff, "Name and Role")
        self._person = person
        self.name, self.roles = QLineEdit(person.name), Choice(ROLE_NAMES, person.roles)
        self.rows.addRow("Name", self.name)
        self.rows.addRow("Role", self.roles)
        self.sponsor = KnownPersonFields(self.rows, "Confirmed by", "Their passphrase")
        self.roles.currentIndexChanged.connect(self._follow)
        self._follow()

    def store(self) -> bool:
        wait(
            CHECKING,
            partial(self.lab.change, self._person.id, self.name.text(), self.roles.value, self.sponsor.login),
        )
        return True

    def _follow(self) -> None:
        sponsors = self.contents.roster.sponsors(replace(self._person, roles=self.roles.value))
        self.sponsor.offer(sponsors or [self._person], self.staff.person)


class PassphraseForm(StaffForm):
    def __init__(self, parent: QWidget, staff: Staff, person: Person) -> None:
        super().__init__(parent, staff, "Change or Reset a Passphrase")
        self._person = person
        self.rows.addRow("For", theme.paragraph("strong", person.name))
        self.passphrase = NewPassphrase(self.rows)
        self.sponsor = KnownPersonFields(self.rows, "Confirmed by", "Their passphrase")
        colleagues = self.contents.roster.sponsors(person)
        self.sponsor.offer([person, *colleagues], staff.person)
        way_out = (
            "a colleague confirms, on record"
            if colleagues
            else f"rename {self.lab.path} and begin a new list, since nobody else is on this one"
        )
        note = f"Confirm it with your present passphrase. If that is forgotten, {way_out}."
        self.body.addWidget(theme.paragraph("quiet", note))

    def store(self) -> bool:
        wait(
            CHECKING,
            partial(self.lab.set_passphrase, self._person.id, self.passphrase.text, self.sponsor.login),
        )
        return True


class CertificateForm(StaffForm):
    def __init__(self, parent: QWidget, staff: Staff, path: Path) -> None:
        super().__init__(parent, staff, "Use the Lab's Own Certificate", "Use It")
        self._path, self.password = path, secret("If it has one")
        self.rows.addRow("File", theme.paragraph("strong", path.name))
        self.rows.addRow("Its password", self.password)
        self.sponsor = KnownPersonFields(self.rows, "Confirmed by", "Their passphrase")
        self.sponsor.offer(self.contents.roster.holding("reviewer"), staff.person)
        note = "The lab keeps a copy of the file, but not its password. Reviewers give that as they sign."
        self.body.addWidget(theme.paragraph("quiet", note))

    def store(self) -> bool:
        try:
            with self._path.open("rb") as file:
                data = file.read(LARGEST_CERTIFICATE)
        except OSError as error:
            raise EditError(f"{self._path.name} cannot be read: {cause_of(error)}.") from error
        password, login = self.password.text(), self.sponsor.login
        wait(CHECKING, lambda: self.lab.use_certificate(certificate.read(data, password), login))
        return True
