"""The banner over a read-only case, and the status bar."""

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QPalette
from PySide6.QtWidgets import QFrame, QHBoxLayout, QProgressBar, QPushButton, QStatusBar

from karyodesk.gui.files.cases import Cases
from karyodesk.gui.state import gestures
from karyodesk.gui.state.session import Session
from karyodesk.gui.state.view_state import Tool, ViewState
from karyodesk.gui.widgets import theme, words
from karyodesk.model.assay import assay_of
from karyodesk.model.status import repeats

REMARK_MS = 8000
PAGE_HINTS = {
    "Findings": "Enter records, Shift+D rejects · Click a cell to leave it out, or a homologue to mark it",
    "Compare": "Space clears the cells on show, P and Q one arm · ← → change the class · Shift+A records",
}


class ReadOnlyBanner(QFrame):
    def __init__(self, session: Session, cases: Cases) -> None:
        super().__init__()
        self.setObjectName("banner")
        self.text = theme.paragraph()
        self.retry, self.elsewhere = QPushButton("Try Again"), QPushButton("Save Case As…")
        self.retry.setToolTip("Show the case as it now is, and edit it if that has become possible")
        layout = QHBoxLayout(self)
        layout.setContentsMargins(12, 7, 12, 7)
        layout.addWidget(self.text, 1)
        for button, act in ((self.retry, cases.reopen), (self.elsewhere, cases.save_as)):
            button.setFocusPolicy(Qt.FocusPolicy.NoFocus)
            button.clicked.connect(act)
            layout.addWidget(button)
        self.hide()
        session.watch(self._show, "access")

    def _show(self, state: ViewState) -> None:
        self.text.setText(f"{state.access.locked} You can export and print it.")
        self.setVisible(bool(state.editor and state.editor.read_only))


class StatusBar(QStatusBar):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.setSizeGripEnabled(False)
        self.setContentsMargins(8, 0, 8, 0)
        self.summary, self.remark, self._work = theme.label(), theme.ElidedLabel(), theme.label("", "quiet")
        self.summary.setContentsMargins(0, 0, 16, 0)
        self._bar = QProgressBar()
        self._bar.setFixedWidth(140)
        self.cancel = QPushButton("Cancel")
        self.cancel.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.cancel.clicked.connect(lambda: gestures.cancel_analysis(session))
        self.addPermanentWidget(self.summary)
        self.addPermanentWidget(self.remark, 1)
        for widget in (self._work, self._bar, self.cancel):
            self.addPermanentWidget(widget)
        self._said = ""
        self._fade = QTimer(self, singleShot=True, interval=REMARK_MS)
        self._fade.timeout.connect(self._say)
        session.message.connect(self._say)
        session.about_to_act.connect(self._say)
        session.watch(self._show, "case", "cell", "selection", "page", "tool")
        session.progressed.connect(self._follow_work)
        self._follow_work()

    def _say(self, remark: str = "") -> None:
        self._said = remark
        if remark:
            self._fade.start()
        self._show(self._session.state)

    def _show(self, state: ViewState) -> None:
        cell, selected = state.cell, state.selected
        self.summary.setText(words.summary(cell) if cell else "No cells. Drop images here to add some.")
        if not state.editor:
            self.summary.clear()
        if state.page == "Assay":
            self.summary.clear()
            hint = assay_of(state.case.record).hint
        elif state.page != "Cell":
            self.summary.clear()
            hint = PAGE_HINTS.get(state.page, "")
        elif state.tool is Tool.COUNT:
            hint = (
                "Click a chromosome to add a dot, or a dot to remove it · Enter confirms · Esc stops counting"
            )
        elif state.tool is Tool.DOUBLE_MINUTES:
            hint = (
                "Click a double minute to count it, or a counted one to reject it · V returns to the pointer"
            )
        elif state.tool is Tool.AXIS:
            hint = "Drag a chromosome's axis by any point, or by an end · V returns to the pointer"
        elif len(selected) > 1:
            hint = f"{len(selected)} selected · M merges them, Enter accepts them"
        elif selected:
            hint = f"{words.described(selected[0])} · Type a number to move it, T turns it"
            if not selected[0].reviewed:
                hint += ", Enter accepts it"
            if selected[0].open_flag:
                hint = "Flagged · Shift+A records an abnormality, Shift+D says that its bands are normal"
        elif cell and (counted := repeats(state.case).get(cell.id)):
            hint = f"This is the same cell as {counted.name}, and counts once"
        elif cell and cell.chromosomes:
            hint = "Click to select, draw across to cut, draw along to lift out · F1 opens the manual"
        else:
            hint = ""
        self.remark.setText(self._said or hint)
        self.remark.setForegroundRole(
            QPalette.ColorRole.WindowText if self._said else QPalette.ColorRole.PlaceholderText
        )

    def _follow_work(self) -> None:
        engine = self._session.engine
        analyses = engine.analyses()
        done = max((engine.progress(job) or 0 for job in analyses), default=0)
        self._work.setText("Analysing" if len(analyses) == 1 else f"Analysing, {len(analyses)} cells to go")
        self._bar.setMaximum(100 if done else 0)  # 0 shows it busy, until the engine first reports
        self._bar.setValue(round(100 * done))
        for widget in (self._work, self._bar, self.cancel):
            widget.setVisible(bool(analyses))
