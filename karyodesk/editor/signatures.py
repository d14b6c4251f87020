"""An open case's signatures and amendments. None of them can be undone."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

from karyodesk.model import amendment, signing
from karyodesk.model.edits import EditError
from karyodesk.model.free_text import says_something
from karyodesk.model.people import Person
from karyodesk.model.report import Letterhead, Report, compose
from karyodesk.model.stage import Stage, stage
from karyodesk.storage import case_file_reports
from karyodesk.storage.case_file import CaseFileError, Kind
from karyodesk.storage.case_file_reports import Verification

if TYPE_CHECKING:
    from karyodesk.editor.editor import Editor

Render = Callable[[Report], bytes]


class Signatures:
    def __init__(self, editor: Editor, reports: list[Report]) -> None:
        self._editor = editor
        self.reports = reports  # as each signature left it
        self._verified: list[Verification] = []
        self._differs: bool | None = None

    @property
    def revisions(self) -> list[Report]:
        return signing.revisions(self.reports)

    @property
    def stage(self) -> Stage:
        editor, reason = self._editor, self._editor.file.reason_to_amend
        holds = not editor.file.is_signed and signing.submitted(editor.content, self.reports, reason)
        return stage(len(self.revisions), bool(reason), editor.case if holds else None)

    @property
    def verified(self) -> list[Verification]:
        """One for each revision."""
        if len(self._verified) < len(self.revisions):
            self._verified = [verification for verification, _ in self._editor.file.revisions()]
        return self._verified

    @property
    def has_unsigned_changes(self) -> bool:
        """The case is signed, and yet not as it was then. Earlier releases went on taking edits."""
        editor = self._editor
        if not editor.file.is_signed:
            return False
        if self._differs is None:
            then, signed = editor.file.signed_case(), self.revisions[-1].content.record
            self._differs = bool(then and compose(then) != editor.content) or any(
                getattr(signed, name) != getattr(editor.case.record, name) for name in amendment.PATIENT
            )
        return self._differs

    def current(self, letterhead: Letterhead) -> Report:
        editor = self._editor
        if editor.file.is_signed:  # which spares composing a report
            return self.revisions[-1]
        return signing.current(editor.content, self.reports, letterhead, editor.file.reason_to_amend)

    def draft(self, letterhead: Letterhead) -> Report:
        editor = self._editor
        return signing.draft(editor.content, self.reports, letterhead, editor.file.reason_to_amend)

    def keep(self, report: Report, render: Render, key: bytes = b"", password: str = "") -> None:
        """Stores a report that has just gained a signature. The lab's `key` signs a revision's PDF."""
        editor, signature = self._editor, report.reviewer or report.analyst
        assert signature
        now = self.current(report.letterhead) if report.reviewer else self.draft(report.letterhead)
        seen = report.content, report.revision, report.amendment
        if seen != (now.content, now.revision, now.amendment) or (
            report.reviewer and report.analyst != now.analyst
        ):
            raise EditError("The case has changed meanwhile. Cancel, read the report again, and then sign.")
        editor.require_settled(report.letterhead.name)
        role, text = "reviewer" if report.reviewer else "analyst", case_file_reports.encode(report)
        pdf = (
            case_file_reports.issue(report, text, render(report), key, password) if report.reviewer else None
        )
        title = f"Sign revision {report.revision} as {role}: {signature.name}"
        self._write("signature", title, signature.name, (text, pdf))
        self.reports.append(report)

    def amend(self, person: Person, reason: str) -> None:
        """Opens an amendment, or rewords the reason of the one that is open."""
        if not self.revisions:
            raise EditError("No revision is signed, so there is nothing to amend.")
        if not says_something(reason):
            raise EditError("Say why the report is amended.")
        self._write("amendment", " ".join(reason.split()), person.name)

    def withdraw(self) -> None:
        """Closes the amendment unsigned. Its work stays in the history, one undo away in the next."""
        editor = self._editor
        if not (editor.file.reason_to_amend and (signed := editor.file.signed_case())):
            raise EditError("No amendment is open.")
        editor.require_person()
        editor.restore(f"Go back to revision {len(self.revisions)}", signed)
        self._write("withdrawal", "Withdraw the amendment", editor.person)

    def pdf(self, report: Report, render: Render) -> bytes:
        """A revision's own file, whatever fonts and version there are now. Only a draft is rendered."""
        if not report.reviewer:
            return render(report)
        verification, pdf = self._editor.file.revisions()[self.revisions.index(report)]
        if not pdf or verification.state == "altered":
            raise CaseFileError(f"{self._editor.path.name}: {verification.fault()}")
        return pdf

    def _write(
        self, kind: Kind, title: str, name: str, signed: tuple[str, bytes | None] | None = None
    ) -> None:
        self._editor.writer.write(kind, title, {}, signed=signed, person=name)
        self._differs = None
