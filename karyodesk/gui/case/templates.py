"""Taking an interpretation from the lab's templates."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QMenu, QWidget

from karyodesk.editor.user_data import UserData
from karyodesk.gui.state.session import Session
from karyodesk.gui.widgets import dialogs
from karyodesk.model import interpretation
from karyodesk.model.template import Template
from karyodesk.storage.case_file import CaseFileError
from karyodesk.storage.lab_settings import TEMPLATES

NONE_FITS = "No template fits this specimen and result. Add one under Case ▸ Interpretation Templates."


def offer(window: QWidget, session: Session, user_data: UserData) -> None:
    """An empty interpretation takes the best at once. One that has words is replaced only from the list."""
    session.show_page("Result")
    if not (now := interpretation.facts(session.case)):
        session.message.emit("A template is chosen by the result, and there is none yet.")
        return
    try:
        fitting = interpretation.fitting(user_data.settings.read(TEMPLATES).templates, now)
    except CaseFileError as error:
        dialogs.message(window, str(error))
        return
    if not fitting:
        session.message.emit(NONE_FITS)
    elif not session.case.record.interpretation.strip():
        _take(session, fitting[0])
    else:
        menu = QMenu(window)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        for template in fitting:
            text = f"Replace with “{template.name}”".replace("&", "&&")
            menu.addAction(text).triggered.connect(partial(_take, session, template))
        menu.popup(window.mapToGlobal(window.rect().center()))
        menu.setActiveAction(menu.actions()[0])


def _take(session: Session, template: Template) -> None:
    with session.reporting():
        record = interpretation.take(session.case, template)
        session.set_record(f"Use the template “{template.name}”", record)
