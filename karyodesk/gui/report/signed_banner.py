"""The banner over a case that is signed, is being amended, or waits for somebody to sign in."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QFrame, QHBoxLayout, QPushButton

from karyodesk.gui.report.reporter import Reporter
from karyodesk.gui.state.session import Session
from karyodesk.gui.state.view_state import ViewState
from karyodesk.gui.widgets import theme

UNSIGNED = "The case on show has changed since then, and those changes are not signed."


class SignedBanner(QFrame):
    def __init__(self, session: Session, reporter: Reporter, action: Callable[[str], QAction]) -> None:
        super().__init__()
        self._reporter = reporter
        self.text = theme.paragraph()
        layout = QHBoxLayout(self)
        layout.setContentsMargins(12, 5, 8, 5)
        layout.addWidget(self.text, 1)
        self.send, self.amend, self.withdraw, self.sign_in = (
            self._button(layout, action(name))
            for name in ("Send Result", "Amend…", "Withdraw Amendment…", "Sign In…")
        )
        self.hide()
        session.watch(self._show, "access", "certificates")

    def _button(self, layout: QHBoxLayout, action: QAction) -> QPushButton:
        button = QPushButton(action.text())
        button.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        button.clicked.connect(action.trigger)
        layout.addWidget(button)
        return button

    def _show(self, state: ViewState) -> None:
        if not (editor := state.editor):
            self.hide()
            return
        file, last, writable = editor.file, len(editor.signatures.revisions), not editor.read_only
        waiting = editor.awaits_person and writable and not file.is_signed
        warnings = self._reporter.faults() + ([UNSIGNED] if self._reporter.has_unsigned_changes() else [])
        if file.is_unsent:
            warnings.append("It has not reached the results folder yet.")
        parts = []
        if file.is_signed:
            parts.append(f"This case is signed as revision {last}, and is read-only.")
        elif file.reason_to_amend:
            parts.append(f"Revision {last} stands until this amendment is signed.")
        if waiting:
            parts.append("Sign in to work on this case.")
        self.text.setText(" ".join([*parts, *warnings]))
        self.send.setVisible(file.is_unsent and writable)
        self.amend.setVisible(file.is_signed and writable)
        self.withdraw.setVisible(bool(file.reason_to_amend) and writable and not waiting)
        self.sign_in.setVisible(waiting)
        if self.objectName() != (name := "banner" if warnings else "standing"):
            self.setObjectName(name)
            for widget in (self, self.text):
                widget.style().polish(widget)
        self.setVisible(bool(self.text.text()))
