"""Takes a signed revision to the results folder. A share that is away must not hold the window."""

import threading
from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QWidget

from karyodesk.editor.user_data import UserData
from karyodesk.gui.state.session import Session
from karyodesk.gui.widgets import dialogs
from karyodesk.gui.widgets.waiting import wait, when_free
from karyodesk.progress import Cancelled
from karyodesk.storage import fhir, results_folder
from karyodesk.storage.atomic import ExportError
from karyodesk.storage.case_file import CaseFileError
from karyodesk.storage.lab_settings import RESULTS_OUT

UNSENT = "{} is signed and kept, but was not sent: {}\n\nUse Report ▸ Send Result to try again."


class Sender(QObject):
    _ended = Signal(object)  # with what is left to do in the window's thread

    def __init__(self, window: QWidget, session: Session, user_data: UserData) -> None:
        super().__init__(window)
        self._window, self._session, self._user_data = window, session, user_data
        self._ended.connect(self._finish)

    def send(self, asked: bool = True) -> None:
        """The last revision. After a signature, when nobody has `asked`, there need be no folder."""
        session, editor = self._session, self._session.editor
        assert editor
        signatures, name = editor.signatures, editor.path.name
        report = signatures.revisions[-1]
        if report.content.simulated:
            session.message.emit("A simulated case is never sent to the results folder." if asked else "")
            return

        def failed(error: Exception) -> None:
            dialogs.message(self._window, UNSENT.format(f"{report.title} of {name}", error))

        try:
            try:
                out = self._user_data.settings.read(RESULTS_OUT)
            except CaseFileError:
                signatures.note_due()
                raise
            if not out.folder:
                session.message.emit("Choose a folder under Report ▸ Results Out first." if asked else "")
                return
            signatures.note_due()
            folder = out.place(self._user_data.cases_folder)
            pdf = wait("Checking the signed report…", partial(signatures.issued, report))
        except (CaseFileError, ExportError) as error:
            failed(error)
            return
        except Cancelled:  # the banner says that it is still to be sent
            return
        finally:
            session.show()
        revisions = signatures.revisions

        def arrived(folder: Path) -> None:
            if session.editor is editor:
                with session.reporting():
                    signatures.note_sent(report.revision, folder)
                session.show()
            session.message.emit(f"{report.title} was sent to {folder}")

        def work() -> None:
            try:
                results_folder.drop(folder, report, pdf, fhir.diagnostic_report(report, pdf, revisions, out))
            except ExportError as error:
                self._ended.emit(partial(failed, error))
            else:
                self._ended.emit(partial(arrived, folder))

        threading.Thread(target=work, daemon=True).start()

    def _finish(self, rest: Callable[[], None]) -> None:
        when_free(rest)
