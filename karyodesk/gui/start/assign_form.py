"""Who has a case, its priority and its due date: of the open case, or of those chosen in the worklist."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtWidgets import QLineEdit, QWidget

from karyodesk.editor.handover import hand_over
from karyodesk.gui.files.lab_cases import LabCases
from karyodesk.gui.lab.people_forms import StaffForm
from karyodesk.gui.lab.staff import Staff
from karyodesk.gui.state.session import Session
from karyodesk.gui.widgets import dialogs, theme
from karyodesk.gui.widgets.forms import Choice, typed_date
from karyodesk.gui.widgets.waiting import wait
from karyodesk.model.edits import EditError
from karyodesk.model.routing import PRIORITIES
from karyodesk.model.worklist import Entry
from karyodesk.phrases import counted
from karyodesk.storage.case_file import CaseFileError

AS_THEY_ARE = "As each has it"


class AssignForm(StaffForm):
    MANUAL_PAGE = "tasks/worklist.md#assigning-cases"

    def __init__(
        self, parent: QWidget, session: Session, staff: Staff, lab: LabCases, entries: Sequence[Entry]
    ) -> None:
        """Without `entries`, it is for the open case."""
        title = f"Assign {counted(len(entries), 'Case')}" if entries[1:] else "Assign the Case"
        super().__init__(parent, staff, title)
        self._session, self._cases, self._paths = session, lab, [entry.path for entry in entries]
        self._window = parent
        routings = [entry.routing for entry in entries] or [session.case.record.routing]
        self._names = {"": "Nobody"} | {r.assignee: r.assignee_name for r in routings if r.assignee}
        self._names |= {person.id: person.name for person in self.contents.roster.active}
        self.assignee = _choice(self._names, {routing.assignee for routing in routings})
        self.priority = _choice({p: p.capitalize() for p in PRIORITIES}, {r.priority for r in routings})
        self._was = self.assignee.value, self.priority.value
        due, *others = {routing.due for routing in routings}
        self.due = QLineEdit("" if others else str(due or ""))
        self.due.setPlaceholderText(AS_THEY_ARE if others else "YYYY-MM-DD, or as the study type allows")
        self._was_due = self.due.text()
        self.rows.addRow("With", self.assignee)
        self.rows.addRow("Priority", self.priority)
        self.rows.addRow("Due", self.due)
        if not self.contents.roster.active:
            self.body.addWidget(theme.paragraph("quiet", "Add your colleagues under Report ▸ People."))

    def store(self) -> bool:
        """Only what was changed here, so that it undoes nothing that a colleague has just done."""
        changes: dict[str, Any] = {}
        if (assignee := self.assignee.value) != self._was[0] and assignee is not None:
            changes |= {"assignee": assignee, "assignee_name": assignee and self._names[assignee]}
        if self.priority.value != self._was[1]:
            changes["priority"] = self.priority.value
        if self.due.text() != self._was_due:
            changes["due"] = typed_date("Due", self.due.text())
        session, window = self._session, self._window
        if self._paths:
            work = partial(
                hand_over, self._paths, changes, self.staff.person.name if self.staff.person else ""
            )
            dialogs.list_faults(window, "Not assigned:", wait("Assigning…", work))
            self._cases.look()
        elif session.editor:
            try:
                session.editor.route(replace(session.case.record.routing, **changes))
            except CaseFileError as error:
                raise EditError(error) from error
            session.refresh()
        return True


def _choice(names: dict[str, str], present: set[str]) -> Choice[str | None]:
    options: dict[str | None, str] = {None: AS_THEY_ARE} if len(present) > 1 else {}
    options.update(names.items())
    return Choice(options, None if len(present) > 1 else present.pop())
