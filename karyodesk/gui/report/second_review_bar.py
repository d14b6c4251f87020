"""The bar over a case that awaits its second review, or has come back from it."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QFrame, QPushButton, QVBoxLayout

from karyodesk.gui.report import second_review
from karyodesk.gui.state.session import Session
from karyodesk.gui.state.view_state import ViewState
from karyodesk.gui.widgets import theme
from karyodesk.model.review_entry import Subject
from karyodesk.model.second_review import Item, State, left, seen
from karyodesk.model.wording import second_review as review_words
from karyodesk.phrases import counted

STATES: dict[State, str] = {
    "agreed": "Agreed ✓",
    "changed": "Changed since it was agreed",
}
BUTTONS = {
    "Begin Second Review…": "Begin Second Review…",
    "Agree": "Agree",
    "Comment…": "Comment…",
    "Next to Review": "Next",
    "Send Back…": "Send Back…",
    "Sign as Reviewer…": "Sign…",
}


class SecondReviewBar(QFrame):
    def __init__(self, session: Session, action: Callable[[str], QAction]) -> None:
        super().__init__()
        self.setObjectName("standing")
        self._session = session
        self.progress, self.subject = theme.ElidedLabel("strong"), theme.ElidedLabel()
        self.comments = theme.paragraph("notice")
        self.buttons = {name: self._button(text, action(name)) for name, text in BUTTONS.items()}
        words = QVBoxLayout()
        words.setSpacing(0)
        words.addWidget(self.progress)
        words.addWidget(self.subject)
        line = theme.row(*self.buttons.values())
        line.insertLayout(0, words, 1)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(12, 4, 8, 4)
        layout.addLayout(line)
        layout.addWidget(self.comments)
        self.hide()
        session.watch(self._show, "case", "access", "person", "page", "cell", "bench")

    def _button(self, text: str, action: QAction) -> QPushButton:
        key = action.shortcut().toString(QKeySequence.SequenceFormat.NativeText)
        button = QPushButton(f"{text}  {key}".strip())
        button.setToolTip(action.toolTip())
        button.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        if action.text() == "Sign as Reviewer…":  # which needs the report in sight
            button.clicked.connect(lambda: self._session.show_page("Report"))
        button.clicked.connect(action.trigger)
        return button

    def _show(self, state: ViewState) -> None:
        signatures = state.editor.signatures if state.editor and not state.editor.file.is_signed else None
        submitted, back = (signatures.submitted, signatures.sent_back) if signatures else (None, None)
        items = second_review.items(state) if signatures else []
        self.setVisible(bool(submitted or back or items))
        if self.isHidden():
            return
        shown, reviewing = second_review.on_show(state), second_review.is_reviewing(state)
        item = next((item for item in items if item.subject == shown), None)
        if submitted:
            self.progress.setText(_progress(items))
        else:
            self.progress.setText(
                f"{back.name} sent the case back: {back.comment}" if back else "Second review"
            )
        if reviewing:
            self.subject.setText(_subject(state, shown, item))
        else:
            named = [review_words.about(state.case, each.subject) for each in items if each.comments]
            awaited = "It awaits its reviewer." if submitted else "Sign it again when you have finished."
            self.subject.setText(f"Comments on {', '.join(named)}" if named else awaited)
        said = [f"{c.name}: {review_words.comment(state.case, c)}" for c in (item.comments if item else ())]
        self.comments.setText("\n".join(said[-4:]))
        self.comments.setVisible(bool(said))
        for name, offered in {
            "Begin Second Review…": submitted and not reviewing and not state.access.locked,
            "Agree": reviewing and state.page != "Report" and state.page in second_review.AGREED_ON,
            "Comment…": reviewing or (not submitted and not state.read_only),
            "Next to Review": items and (reviewing or not submitted),
            "Send Back…": reviewing,
            "Sign as Reviewer…": reviewing and not left(items),
        }.items():
            self.buttons[name].setVisible(bool(offered))


def _progress(items: list[Item]) -> str:
    agreed, owed = sum(bool(item.agreement) for item in items), len(left(items))
    needs = f"{counted(owed, 'more is', 'more are')} needed to sign" if owed else "enough to sign"
    return f"Second review: {agreed} of {len(items)} agreed, {needs}" if items else "Second review"


def _subject(state: ViewState, shown: Subject, item: Item | None) -> str:
    about = ": ".join(filter(None, (review_words.about(state.case, shown), seen(state.case, shown))))
    return " · ".join(filter(None, (about, STATES.get(item.state) if item else "")))
