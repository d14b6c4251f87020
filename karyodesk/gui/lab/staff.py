"""Which lab's people count for the open case, and which of them is at this computer."""

from contextlib import suppress
from pathlib import Path

from PySide6.QtCore import QObject, QTemporaryDir, QTimer

from karyodesk.editor.user_data import UserData
from karyodesk.gui.state.preferences import Preferences
from karyodesk.gui.state.session import Session
from karyodesk.gui.state.view_state import Change
from karyodesk.gui.widgets.waiting import when_free
from karyodesk.model.people import Person
from karyodesk.storage.lab_file import LabFile, LabFileError

IDLE_MINUTES = 15


class Staff(QObject):
    def __init__(self, session: Session, user_data: UserData, preferences: Preferences) -> None:
        super().__init__(session)
        self._session, self._user_data, self._preferences = session, user_data, preferences
        self.is_guest = False  # a reviewer at a colleague's bench, until they sign or send the case back
        self.practice: QTemporaryDir | None = None  # holds the list while the sample is open
        with suppress(OSError):  # a missing folder would be taken for a share that is away
            user_data.folder.mkdir(parents=True, exist_ok=True)
        self.idle = QTimer(self, singleShot=True, interval=IDLE_MINUTES * 60_000)
        self.idle.timeout.connect(lambda: when_free(self._leave_idle))
        session.about_to_act.connect(self.idle.start)
        session.changed.connect(self._follow)  # before any view asks whether the case takes changes

    @property
    def person(self) -> Person | None:
        return self._session.state.person

    @property
    def lab(self) -> LabFile:
        """The list that there is, or else the place for one."""
        if self.practice:
            return LabFile(Path(self.practice.path()))
        editor, preferences = self._session.editor, self._preferences
        case = editor.path if editor and not self._user_data.is_unnamed(editor.path) else None
        chosen, last = (
            folder and LabFile(folder) for folder in (self._user_data.cases_folder, preferences.lab_folder)
        )
        if chosen and (chosen.exists() or not chosen.path.parent.is_dir()):
            return chosen
        return (
            (case and LabFile.beside(case))
            or chosen
            or (last if last and last.exists() else LabFile(case.parent if case else self._user_data.folder))
        )

    @property
    def is_shared(self) -> bool:
        return self.lab.path.parent != self._user_data.folder

    def sign_in(self, person: Person | None, guest: bool = False) -> None:
        """`person` has just given their passphrase. None signs out."""
        self.is_guest = guest
        self._session.about_to_act.emit()  # what is half typed is the work of whoever was here
        if person and not self.practice:
            self._preferences.keep("lab", str(self.lab.path.parent))
        self._read_lab(person)
        self._session.refresh()  # after an amendment, the engine may have work again

    def refresh(self) -> None:
        self._read_lab(self.person)

    def _leave_idle(self) -> None:
        if self.person:
            self.sign_in(None)

    def _follow(self, change: Change) -> None:
        self.idle.start()
        if any(cell.simulated for cell in change.after.case.cells) != bool(self.practice):
            # Whoever signs the sample must never come to sign a patient's report, or to work on one.
            self.practice = None if self.practice else QTemporaryDir()
            self._read_lab(None)
        elif change.touches("editor") or change.before.access.path != change.after.access.path:
            self.refresh()

    def _read_lab(self, person: Person | None) -> None:
        """Reads the lab's list anew, and lets `person` work if it allows that."""
        certificates = None
        if editor := self._session.editor:
            lab = self.lab
            try:
                contents = lab.read()
            except LabFileError:  # it is named at the next signature; work need not wait for it
                editor.needs_person = False
            else:
                editor.needs_person = bool(contents.roster.active)
                certificates = contents.certificates if lab.exists() else None
                if person and editor.needs_person:
                    person = next((p for p in contents.roster.active if p.id == person.id), None)
            editor.person = person.name if person else ""
        self._session.show(person=person, certificates=certificates)
