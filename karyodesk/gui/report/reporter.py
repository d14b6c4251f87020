"""The report that the reader is looking at, and the ways in which it and its case leave the program."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QMessageBox, QWidget

from karyodesk.editor.user_data import UserData
from karyodesk.gui.files import output
from karyodesk.gui.files.cases import Cases
from karyodesk.gui.report.sender import Sender
from karyodesk.gui.state.session import Session
from karyodesk.gui.state.view_state import ViewState
from karyodesk.gui.widgets import dialogs
from karyodesk.gui.widgets.waiting import wait
from karyodesk.model.report import Letterhead, Report
from karyodesk.page.export import usual_paper
from karyodesk.page.renderer import Renderer
from karyodesk.page.report import Pages, pdf
from karyodesk.storage import anonymous, atomic, fhir, measurements
from karyodesk.storage.case_file import SUFFIX, CaseFileError
from karyodesk.storage.case_file_reports import Verification
from karyodesk.storage.lab_settings import RESULTS_OUT


class Reporter:
    def __init__(self, window: QWidget, session: Session, user_data: UserData, cases: Cases) -> None:
        self._window, self._session, self._user_data, self._cases = window, session, user_data, cases
        self.sender = Sender(window, session, user_data)
        session.watch(self._leave_revision, "access")

    def letterhead(self) -> tuple[Letterhead, str]:
        """The lab's, or a blank one and the reason."""
        try:
            return self._user_data.letterhead(usual_paper()), ""
        except CaseFileError as error:
            return Letterhead(paper=usual_paper()), str(error)

    def current(self) -> Report:
        editor = self._session.editor
        assert editor
        return editor.signatures.current(self.letterhead()[0])

    def shown(self) -> Report:
        editor, revision = self._session.editor, self._session.state.revision
        return editor.signatures.revisions[revision - 1] if editor and revision else self.current()

    def verification(self, report: Report) -> Verification | None:
        """None for a draft, or while the case cannot be read."""
        with suppress(CaseFileError):
            if (editor := self._session.editor) and report.reviewer:
                return editor.signatures.verified[editor.signatures.revisions.index(report)]
        return None

    def faults(self) -> list[str]:
        """What is wrong with the stored revisions."""
        try:
            verified = self._session.editor.signatures.verified if self._session.editor else []
        except CaseFileError as error:
            return [str(error)]
        return list(filter(None, (each.fault(self._session.state.certificates) for each in verified)))

    def has_unsigned_changes(self) -> bool:
        with suppress(CaseFileError):  # the read that matters will name it
            return bool(self._session.editor and self._session.editor.signatures.has_unsigned_changes)
        return False

    def save_pdf(self) -> None:
        self._save_report("Export Report", {"PDF": (".pdf",)}, lambda _, data: data)

    def save_fhir(self) -> None:
        revisions = self._session.editor.signatures.revisions if self._session.editor else []

        def encode(report: Report, data: bytes) -> bytes:
            return fhir.diagnostic_report(report, data, revisions, self._user_data.settings.read(RESULTS_OUT))

        self._save_report("Export FHIR DiagnosticReport", {"FHIR JSON": (".json",)}, encode)

    def print(self) -> None:
        def preview(renderer: Renderer, report: Report) -> None:
            # Text must be drawn by the thread that has laid it out.
            pages, fault = wait(
                "Laying out the report…", lambda: (laid := Pages(report, renderer), laid.font_fault)
            )
            if (found := self.verification(report)) and found.fault():
                dialogs.message(self._window, found.fault())
            elif report.reviewer and fault:
                dialogs.message(
                    self._window, f"{fault} Or export the report: the signed PDF holds its fonts."
                )
            else:
                output.preview(self._window, f"Report, {report.title}", pages.layout, pages.print_on)

        if self._session.renderer:
            output.succeeds(self._window, partial(preview, self._session.renderer, self.shown()))

    def save_measurements(self) -> None:
        def write(path: Path) -> None:
            atomic.write(path, measurements.table(self._session.case))

        suggested = self._suggested("measurements")
        output.save(self._window, self._session, "Export Measurements", suggested, {"CSV": (".csv",)}, write)

    def save_anonymous(self) -> None:
        def write(path: Path) -> None:
            if editor := self._session.editor:
                left_out = wait("Exporting…", partial(anonymous.write, editor.case, editor.pixels, path))
                text = f"{path.name} holds no case details, names, notes or history. {left_out}"
                dialogs.message(self._window, text, QMessageBox.Icon.Information)

        def chosen(path: Path) -> None:
            output.succeeds(self._window, partial(write, path))

        suggested, kinds = self._cases.folder / "Anonymous case", {"Karyodesk case": (SUFFIX,)}
        dialogs.choose_target(self._window, "Export Anonymous Copy", suggested, kinds, chosen)

    def _save_report(
        self, title: str, kinds: dict[str, tuple[str, ...]], encode: Callable[[Report, bytes], bytes]
    ) -> None:
        editor, renderer, report = self._session.editor, self._session.renderer, self.shown()

        def write(path: Path) -> None:
            if editor and renderer:
                atomic.write(path, encode(report, editor.signatures.pdf(report, partial(pdf, renderer))))

        output.save(
            self._window, self._session, title, self._suggested(f"report, {report.title}"), kinds, write
        )

    def _suggested(self, what: str) -> Path:
        return self._cases.folder / f"{self._session.editor.path.stem if self._session.editor else ''} {what}"

    def _leave_revision(self, state: ViewState) -> None:
        # A withdrawal can make the revision on show the current report again.
        if state.revision and self.shown() is self.current():
            self._session.show(revision=0)
