"""The rows of a form in which somebody shows who they are."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtWidgets import QComboBox, QFormLayout, QLineEdit

from karyodesk.gui.widgets.waiting import wait
from karyodesk.model.edits import EditError
from karyodesk.model.people import Person, Role, Roster
from karyodesk.storage.lab_file import SHORTEST_PASSPHRASE, LabFile, Login

ROLE_NAMES: dict[tuple[Role, ...], str] = {
    ("analyst",): "Analyst",
    ("reviewer",): "Reviewer",
    ("analyst", "reviewer"): "Analyst and reviewer",
    (): "Has left",
}
NEW = "I am not on the list…"
CHECKING = "Checking the passphrase…"  # which is slow on purpose
FORGOTTEN = "If forgotten, a colleague resets it: Report ▸ People"


def secret(hint: str = "") -> QLineEdit:
    return QLineEdit(echoMode=QLineEdit.EchoMode.Password, placeholderText=hint)


class KnownPersonFields:
    """One of some people, and their passphrase."""

    def __init__(self, rows: QFormLayout, label: str, passphrase_label: str) -> None:
        self._rows, self._people = rows, list[Person]()
        self.who, self.passphrase = QComboBox(placeholderText="Choose a name"), secret(FORGOTTEN)
        rows.addRow(label, self.who)
        rows.addRow(passphrase_label, self.passphrase)

    def offer(self, people: Sequence[Person], likely: Person | None = None) -> None:
        """With nobody to offer, the rows are hidden."""
        self._people, ids = list(people), [person.id for person in people]
        self.who.clear()
        self.who.addItems([person.name for person in people])
        self.who.setCurrentIndex(ids.index(likely.id) if likely and likely.id in ids else -(len(ids) != 1))
        for field in (self.who, self.passphrase):
            self._rows.setRowVisible(field, bool(people))

    @property
    def login(self) -> Login:
        if not 0 <= self.who.currentIndex() < len(self._people):
            raise EditError("Choose a name.")
        return Login(self._people[self.who.currentIndex()].id, self.passphrase.text())


class NewPassphrase:
    def __init__(self, rows: QFormLayout) -> None:
        self.first, self.again = secret(f"At least {SHORTEST_PASSPHRASE} characters"), secret()
        rows.addRow("New passphrase", self.first)
        rows.addRow("Once more", self.again)

    @property
    def text(self) -> str:
        if self.first.text() != self.again.text():
            raise EditError("The two passphrases differ.")
        return self.first.text()


class NewPersonFields:
    def __init__(self, rows: QFormLayout, lab: LabFile, roster: Roster, role: Role | None) -> None:
        """`role` is one that they must have."""
        self._rows, self._lab, self._roster = rows, lab, roster
        self._offered = [roles for roles in ROLE_NAMES if roles and role in (*roles, None)]
        self._first_row = rows.rowCount()
        self.name, self.roles = QLineEdit(placeholderText="As reports are to print it"), QComboBox()
        self.roles.addItems([ROLE_NAMES[roles] for roles in self._offered])
        rows.addRow("Your name", self.name)
        rows.addRow("Role", self.roles)
        self.passphrase = NewPassphrase(rows)
        self.sponsor = KnownPersonFields(rows, "Confirmed by", "Their passphrase")
        self._end_row = rows.rowCount()
        self.roles.currentIndexChanged.connect(lambda: self.show(True))

    def show(self, shown: bool) -> None:
        for row in range(self._first_row, self._end_row):
            self._rows.setRowVisible(row, shown)
        self.sponsor.offer(self._roster.sponsors(self._person) if shown else [])

    def add(self) -> Person:
        person = self._person
        sponsor = self.sponsor.login if self._roster.sponsors(person) else None
        return wait(
            CHECKING, partial(self._lab.add, person.name, person.roles, self.passphrase.text, sponsor)
        )

    @property
    def _person(self) -> Person:
        return Person("", self.name.text(), self._offered[self.roles.currentIndex()])


class Identity:
    """One of the lab's people, or a newcomer who joins them on the spot. Raises LabFileError."""

    def __init__(
        self, rows: QFormLayout, lab: LabFile, likely: Person | None, role: Role | None = None, but: str = ""
    ) -> None:
        """Only those with the `role` are offered, `but` for the person of that id."""
        self._rows, self._lab, roster = rows, lab, lab.read().roster
        self._people = [p for p in (roster.holding(role) if role else roster.active) if p.id != but]
        self.known = KnownPersonFields(rows, "Who you are", "Passphrase")
        self.newcomer = NewPersonFields(rows, lab, roster, role)
        self._offer(likely)
        self.known.who.currentIndexChanged.connect(self._follow)

    def identify(self) -> Person:
        if not self._is_new:
            self.known.passphrase.selectAll()  # so that a wrong one is typed over
            return wait(CHECKING, partial(self._lab.identify, self.known.login))
        person = self.newcomer.add()
        # The form may yet be refused for another cause, and they must not be added twice.
        self._people.append(person)
        self.known.passphrase.setText(self.newcomer.passphrase.text)
        self._offer(person)
        return person

    @property
    def _is_new(self) -> bool:
        return not self._people or self.known.who.currentIndex() == len(self._people)

    def _offer(self, likely: Person | None) -> None:
        self.known.offer(self._people, likely)
        self.known.who.addItem(NEW)
        self._follow()
        if self._people and self.known.who.currentIndex() >= 0:
            self.known.passphrase.setFocus()

    def _follow(self) -> None:
        self._rows.setRowVisible(self.known.passphrase, not self._is_new)
        self.newcomer.show(self._is_new)
