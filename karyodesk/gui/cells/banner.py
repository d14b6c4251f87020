"""The banner over a cell that needs attention."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QHBoxLayout, QPushButton

from karyodesk.gui.state import gestures
from karyodesk.gui.state.session import Session
from karyodesk.gui.widgets import theme
from karyodesk.model.wording.cells import in_words
from karyodesk.phrases import capitalised

BY_HAND = "To work by hand, click a chromosome, or draw round it with the Outline tool."
NO_IMAGES = (
    "This case has no images yet. Drop them here, or press Add Images. "
    "Cells from the microscope, and a failed culture, are entered on the Result page."
)


class Banner(QFrame):
    def __init__(self, session: Session, by_hand: bool = True) -> None:
        """Without `by_hand`, it is away from the tools and offers none."""
        super().__init__()
        self._session, self._by_hand = session, by_hand
        self.setObjectName("banner")
        self.text = theme.label()
        self.text.setWordWrap(True)
        self.retry = QPushButton("Try Again")
        self.retry.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.retry.clicked.connect(lambda: gestures.resume(session))
        self.methods = QPushButton("Other Methods…")
        self.methods.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.methods.setToolTip("Compare the classical methods, which need no training on this stain")
        layout = QHBoxLayout(self)
        layout.setContentsMargins(12, 7, 12, 7)
        layout.addWidget(self.text, 1)
        layout.addWidget(self.retry)
        layout.addWidget(self.methods)
        self.hide()
        session.progressed.connect(self._follow)

    def _follow(self) -> None:
        cell = self._session.cell
        held = self._session.engine.held(cell.id) if cell else ""
        notice = held or in_words(cell.notice if cell else None)
        if cell and notice:
            sentence = capitalised(notice).removesuffix(".") + "."
            self.text.setText(sentence if cell.chromosomes or not self._by_hand else f"{sentence} {BY_HAND}")
        if empty := self._by_hand and not cell:
            self.text.setText(NO_IMAGES)
        self.retry.setVisible(bool(held))
        self.methods.setVisible(self._by_hand and bool(notice) and not held)
        self.setVisible(bool(notice) or empty)
