"""An open case's signatures and amendments. None of them can be undone."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from karyodesk import progress
from karyodesk.model import amendment, second_review, signing
from karyodesk.model.edits import EditError
from karyodesk.model.free_text import says_something
from karyodesk.model.people import Person
from karyodesk.model.record import Record
from karyodesk.model.report import Content, Letterhead, Report, compose
from karyodesk.model.review_entry import ReviewEntry
from karyodesk.model.stage import Stage, stage
from karyodesk.model.wording import second_review as review_words
from karyodesk.resources import program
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
        self._compared: tuple[Content | None, Report | None] = None, None

    @property
    def revisions(self) -> list[Report]:
        return signing.revisions(self.reports)

    @property
    def submitted(self) -> Report | None:
        """The draft that awaits its reviewer."""
        editor, last = self._editor, self.reports[-1:]
        if not (last and last[0].analyst) or last[0].reviewer:  # which spares composing a report
            return None
        # Every action asks after every change, and comparing two reports takes a millisecond.
        if self._compared[0] is not editor.content:
            self._compared = (
                editor.content,
                signing.submitted(editor.content, last, editor.file.reason_to_amend),
            )
        return self._compared[1]

    @property
    def sent_back(self) -> ReviewEntry | None:
        """By whom and why, until the analyst has signed again."""
        last = self.reports[-1] if self.reports else None
        # Its amendment may have been withdrawn since.
        return last.sent_back if last and last.reason == self._editor.file.reason_to_amend else None

    @property
    def stage(self) -> Stage:
        editor = self._editor
        case = editor.case if self.submitted else None
        return stage(len(self.revisions), bool(editor.file.reason_to_amend), case)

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

    def prepare(self) -> None:
        """Works out now what is slow to work out on show. A fault is left for whoever asks next."""
        with (
            suppress(CaseFileError),
            progress.watched(lambda items, _: items),
        ):  # a signature is stored by now
            _ = self.submitted, self.verified, self.has_unsigned_changes

    def current(self, letterhead: Letterhead) -> Report:
        """The last revision, unless an amendment is open. Or else the draft of the next.

        A draft that the analyst has signed keeps their letterhead, whichever computer the reviewer sits at.
        """
        return self.revisions[-1] if self._editor.file.is_signed else self.submitted or self.draft(letterhead)

    def draft(self, letterhead: Letterhead) -> Report:
        editor = self._editor
        report = signing.draft(editor.content, self.reports, letterhead, editor.file.reason_to_amend)
        return replace(report, program=program())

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
        if report.reviewer:
            report = replace(report, agreed=self._agreed(report.reviewer.person), program=program())
        role, text = "reviewer" if report.reviewer else "analyst", case_file_reports.encode(report)
        pdf = (
            case_file_reports.issue(report, text, render(report), key, password) if report.reviewer else None
        )
        title = f"Sign revision {report.revision} as {role}: {signature.name}"
        self._write("signature", title, signature.name, (text, pdf))
        self.reports.append(report)

    def void(self, draft: Report, record: Record) -> None:
        """Stores a draft that has been sent back, and the record that says who has the case now."""
        assert draft.sent_back
        signed, entry = (case_file_reports.encode(draft), None), draft.sent_back
        self._editor.writer.write(
            "return", entry.comment, {}, record=record, person=entry.name, signed=signed
        )
        self.reports.append(draft)

    def note_due(self) -> None:
        """Before the last revision is sent, so that the case knows if it never arrived."""
        if not self._editor.file.is_unsent:
            self._write("due", f"Revision {len(self.revisions)} is to be sent", self._editor.person)

    def note_sent(self, revision: int, folder: Path) -> None:
        if revision == len(self.revisions):
            self._write("sent", f"Send revision {revision} to {folder}", self._editor.person)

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
        return self.issued(report) if report.reviewer else render(report)

    def issued(self, report: Report) -> bytes:
        verification, pdf = self._editor.file.revisions()[self.revisions.index(report)]
        if not pdf or verification.state == "altered":
            raise CaseFileError(f"{self._editor.path.name}: {verification.fault()}")
        return pdf

    def _agreed(self, reviewer: str) -> tuple[ReviewEntry, ...]:
        case = self._editor.case
        items = second_review.items(case, self._editor.content, reviewer)
        if left := second_review.left(items):
            subject = review_words.name(case, left[0].subject)
            raise EditError(f"The second review is not finished: you have not agreed with {subject}.")
        return tuple(item.agreement for item in items if item.agreement)

    def _write(
        self, kind: Kind, title: str, name: str, signed: tuple[str, bytes | None] | None = None
    ) -> None:
        self._editor.writer.write(kind, title, {}, signed=signed, person=name)
        self._differs, self._compared = None, (None, None)
