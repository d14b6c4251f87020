"""What stands between the case and its signature. Each item leads to its cells, and is settled here."""

import html
import os
from collections.abc import Callable, Iterator

from PySide6.QtCore import QDeadlineTimer, Qt, QTimer, Signal
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QLabel, QVBoxLayout, QWidget

from karyodesk.gui.case.settle_form import SettleForm, open_cell
from karyodesk.gui.state.session import Session
from karyodesk.gui.widgets import theme
from karyodesk.gui.widgets.theme import THEME
from karyodesk.gui.widgets.waiting import when_free
from karyodesk.model import checks
from karyodesk.model.assay import rules
from karyodesk.model.checks import Check
from karyodesk.model.settlement import Kind
from karyodesk.model.status import names
from karyodesk.model.wording import checks as check_words
from karyodesk.phrases import counted

BURST_MS = 15  # of reading other cases, before the window is let answer again
CELLS_LINKED = 6

# Where a check is mended: the name of a command, or of a page.
PLACES: dict[Kind, str] = {
    "no_patient": "Case Details…",
    "no_laboratory": "Letterhead…",
    "no_interpretation": "Result",
    "outdated_interpretation": "Result",
    "doubtful_interpretation": "Result",
    "same_place": "Cells from the Microscope…",
    "invalid_karyotype": "Result",
    "too_many_named": "Result",
    "disagreement": "Result",
    "none_normal": "Result",
    "no_clone": "Result",
    "cells_owed": "Cell",
    "open_finding": "Findings",
    "uncleared": "Compare",
    "unclearable": "Compare",
    "specimen_elsewhere": "Case Details…",
    "patient_sex": "Case Details…",
}


class CheckList(QWidget):
    place_requested = Signal(str, object)  # to one of PLACES, for that check

    def __init__(self, session: Session, laboratory: Callable[[], str]) -> None:
        super().__init__()
        self._session, self._laboratory = session, laboratory
        self.checks: list[Check] = []  # as listed, the open ones first
        self.items: list[QLabel] = []
        self.heading, self._reading = theme.label("", "heading"), theme.paragraph("quiet")
        self._looked_for: object = None
        self._look: Iterator[int] = iter(())
        self._timer = QTimer(self, singleShot=True, interval=0)
        self._timer.timeout.connect(lambda: when_free(self._read_on))
        self._layout = QVBoxLayout(self)
        self._layout.setContentsMargins(0, 0, 0, 0)
        self._layout.setSpacing(5)
        self._layout.addWidget(self.heading)
        self._layout.addWidget(self._reading)
        self._reading.hide()
        session.watch(lambda _: self._show(), "case", "access", "other_cases", "letterhead", "page", "dark")

    def showEvent(self, event: QShowEvent) -> None:
        self._looked_for = None
        self._show()

    def _show(self) -> None:
        editor = self._session.editor
        if not (editor and self.isVisible()):
            return
        signed = editor.file.is_signed
        if self._looked_for is not editor.case and not signed:
            self._looked_for, self._look = editor.case, editor.other_cases.look(editor.case, editor.path)
            self._timer.start()
        found = sorted(editor.checks(self._laboratory()), key=lambda check: not check.is_open)
        self.checks = [check for check in found if not (signed and check.is_open)]
        if left := sum(check.is_open for check in self.checks):
            self.heading.setText(f"Before signing: {left} to settle")
        else:
            self.heading.setText("Settled before signing" if self.checks else "Nothing is left to settle")
        self.heading.setVisible(bool(self.checks) or not signed)
        while len(self.items) < len(self.checks):
            self._add_item()
        for item in self.items[len(self.checks) :]:
            item.hide()
        for item, check in zip(self.items, self.checks, strict=False):
            item.setText(self._text(check))
            if item.objectName() != (style := "notice" if check.is_open else "settled"):
                item.setObjectName(style)
                item.style().polish(item)
            item.show()

    def _read_on(self) -> None:
        if not (self._session.editor and self.isVisible()):
            return
        deadline = QDeadlineTimer(BURST_MS)
        for left in self._look:
            if deadline.hasExpired():
                self._reading.setText(f"Comparing with the lab's other cases: {counted(left, 'case')} to go")
                self._reading.show()
                self._timer.start()
                return
        self._reading.hide()
        self._session.show()

    def _add_item(self) -> None:
        item, place = QLabel(textFormat=Qt.TextFormat.RichText, wordWrap=True), len(self.items)
        how = Qt.TextInteractionFlag
        item.setTextInteractionFlags(how.LinksAccessibleByMouse | how.LinksAccessibleByKeyboard)
        item.linkActivated.connect(lambda link: self._go(self.checks[place], link))
        self.items.append(item)
        self._layout.addWidget(item)

    def _text(self, check: Check) -> str:
        def link(target: object, text: str) -> str:
            return f'<a href="{target}" style="color: {THEME.link}">{html.escape(text)}</a>'

        session, lines = self._session, [html.escape(check_words.sentence(check)).replace(",", ",\u200b")]
        if named := [(cell, name) for cell, name in names(session.case).items() if cell in check.cells]:
            links = [link(cell, name[-32:]) for cell, name in named[:CELLS_LINKED]]
            if more := len(named) - len(links):
                links.append(link("settle", f"{more} more"))
            lines.append(", ".join(links))
        if check.elsewhere:
            lines.append(html.escape(check.elsewhere).replace(os.sep, f"{os.sep}\u200b"))
        if check.settlement:
            lines.append(f"✓ {html.escape(check_words.answer(check.settlement))}")
        verbs = []
        if not session.state.read_only and (check.reasons or check.kind == "same_cell_differs"):
            verbs.append(link("reopen", "Reopen") if check.settlement else link("settle", "Settle…"))
        if check.is_open and (place := _place(check)) and place != session.state.page:
            verbs.append(link("mend", place if place.endswith("…") else f"{place} page"))
        if verbs:
            lines.append(f"<b>{' · '.join(verbs)}</b>")
        return "<br>".join(lines)

    def _go(self, check: Check, link: str) -> None:
        session = self._session
        session.about_to_act.emit()
        if link == "settle":
            SettleForm(self.window(), session, check).open()
        elif link == "reopen":
            session.set_record(
                f"Reopen: {check_words.sentence(check)}", checks.reopen(session.case.record, check)
            )
        elif link == "mend":
            self.place_requested.emit(_place(check), check)
        elif int(link) < 0:
            self.place_requested.emit("Cells from the Microscope…", check)
        else:
            open_cell(session, check, int(link))


def _place(check: Check) -> str:
    """An assay's check that names no cell to go to leads to the assay's page."""
    return "Assay" if check.kind in rules() and not check.cells else PLACES.get(check.kind, "")
