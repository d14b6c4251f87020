"""Signing the report, as its analyst or its reviewer, and opening an amendment."""

from functools import partial

from PySide6.QtWidgets import QLineEdit, QPlainTextEdit, QWidget

from karyodesk.gui.files import output
from karyodesk.gui.lab.identity import Identity, secret
from karyodesk.gui.lab.people_forms import StaffForm
from karyodesk.gui.lab.staff import Staff
from karyodesk.gui.report.reporter import Reporter
from karyodesk.gui.state.session import Session
from karyodesk.gui.widgets import theme
from karyodesk.gui.widgets.waiting import wait
from karyodesk.model import amendment, signing
from karyodesk.model.edits import EditError
from karyodesk.model.people import Person, Role
from karyodesk.model.record import FAILURES
from karyodesk.model.report import Amendment, Report
from karyodesk.model.wording import checks as check_words
from karyodesk.page.report import Pages, pdf
from karyodesk.storage.case_file import CaseFileError

EFFECT = {
    "analyst": "Your signature holds for the report as it stands. The reviewer signs next.",
    "reviewer": "This issues revision {}. It cannot be undone, and the case is then read-only.",
}
AMENDING = "The case can then be changed. Revision {} stands until both signers have signed the amendment."


class SignForm(StaffForm):
    MANUAL_PAGE = "tasks/report.md#signing"

    def __init__(
        self, parent: QWidget, session: Session, reporter: Reporter, staff: Staff, role: Role
    ) -> None:
        super().__init__(parent, staff, f"Sign as {role.capitalize()}", "Sign")
        assert session.editor
        self._session, self._reporter, self._role = session, reporter, role
        report = (
            session.editor.signatures.draft(reporter.letterhead()[0])
            if role == "analyst"
            else reporter.current()
        )
        self._report = report
        record, analyst = report.content.record, report.analyst
        patient = " · ".join(filter(None, (record.patient, record.patient_id)))
        self.rows.addRow("Patient", theme.paragraph("strong", patient))
        if record.failure:
            self.rows.addRow("Result", theme.paragraph("notice", f"No result. {FAILURES[record.failure]}"))
        elif report.content.karyotyping:
            self.rows.addRow("Karyotype", theme.paragraph("strong", report.content.karyotype))
        if report.amendment:
            self._list(report.amendment)
        if analyst:
            self.rows.addRow("Analyst", theme.paragraph("", analyst.name))
        self.identity = Identity(self.rows, self.lab, staff.person, role, analyst.person if analyst else "")
        self.password = secret()
        if role == "reviewer" and any(each.has_password for each in self.contents.certificates[-1:]):
            self.rows.addRow("Certificate's password", self.password)
        if settled := session.editor.checks(report.letterhead.name):
            self.settled = QPlainTextEdit(
                "\n\n".join(check_words.in_full(check, session.case) for check in settled)
            )
            self.settled.setReadOnly(True)
            self.settled.setTabChangesFocus(True)
            self.body.addWidget(theme.label("You also sign for these decisions", "heading"))
            self.body.addWidget(self.settled, 1)
        self.body.addWidget(theme.paragraph("quiet", EFFECT[role].format(report.revision)))

    def store(self) -> bool:
        editor, renderer, report = self._session.editor, self._session.renderer, self._report
        assert editor and renderer
        own_letterhead = self._reporter.letterhead()[1] if self._role == "analyst" else ""

        def require_fonts(report: Report) -> None:
            if fault := Pages(report, renderer).font_fault:
                raise EditError(fault)

        def keep(person: Person, password: str) -> None:
            require_fonts(signed := signing.sign(report, self._role, person))  # for their name too
            key = self.lab.certificate(signed.letterhead.name, person).key if signed.reviewer else b""
            editor.signatures.keep(signed, partial(pdf, renderer), key, password)
            editor.signatures.prepare()

        if own_letterhead:
            raise EditError(own_letterhead)
        wait("Checking the report…", partial(require_fonts, report))
        person = self.identity.identify()
        try:
            wait("Signing the report…", partial(keep, person, self.password.text()))
        except output.FAULTS as error:
            raise EditError(f"Nothing was signed: {error}") from error
        # After a signature at a colleague's bench, nobody knows which of the two goes on working there.
        at_home = (self.staff.person or person).id == person.id and not self.staff.is_guest
        self.staff.sign_in(person if at_home else None)
        if self._role == "reviewer":
            self._reporter.sender.send(asked=False)
        return True

    def _list(self, amended: Amendment) -> None:
        names = ", ".join(amendment.columns(change)[0] for change in amended.changes or ())
        self.rows.addRow("Reason to amend", theme.paragraph("", amended.reason))
        self.rows.addRow("Changed", theme.paragraph("", names or "Nothing that is printed"))
        if of_patient := amendment.sentences(amended, amendment.PATIENT):
            self.rows.addRow(theme.paragraph("notice", "\n".join(of_patient)))


class AmendForm(StaffForm):
    MANUAL_PAGE = "tasks/report.md#revisions-and-amendments"

    def __init__(self, parent: QWidget, session: Session, staff: Staff) -> None:
        assert session.editor
        self._signatures, reason = session.editor.signatures, session.editor.file.reason_to_amend
        super().__init__(parent, staff, "Amend the Report", "Save" if reason else "Open the Amendment")
        self.reason = QLineEdit(reason, placeholderText="It is printed on the amended report")
        self.rows.addRow("Reason", self.reason)
        self.identity = Identity(self.rows, self.lab, staff.person)
        self.body.addWidget(theme.paragraph("quiet", AMENDING.format(len(self._signatures.revisions))))
        self.reason.setFocus()

    def store(self) -> bool:
        person = self.identity.identify()
        try:
            self._signatures.amend(person, self.reason.text())
        except CaseFileError as error:
            raise EditError(error) from error
        self.staff.sign_in(person)
        return True
