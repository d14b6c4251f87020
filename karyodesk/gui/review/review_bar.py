"""Over the two views: what is in doubt and why, or what is left to do."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QPainter, QPaintEvent, QPixmap
from PySide6.QtWidgets import QFrame, QHBoxLayout, QPushButton, QVBoxLayout, QWidget

from karyodesk.editor import review
from karyodesk.editor.review import Doubt
from karyodesk.gui.inspector import abnormality_dialog
from karyodesk.gui.metaphase.view import MetaphaseView
from karyodesk.gui.review.navigator import ReviewNavigator
from karyodesk.gui.state.session import Session
from karyodesk.gui.state.view_state import ViewState
from karyodesk.gui.widgets import marks, theme, words
from karyodesk.model import double_minutes
from karyodesk.model.case import Cell
from karyodesk.model.doubts import OddCount
from karyodesk.model.outline import Outline
from karyodesk.model.wording.cells import in_words, odd_counts
from karyodesk.phrases import capitalised, counted

PICTURE = 36
GO_ON = "Ctrl+Shift+Enter also goes on to what the study needs next"
MOST_REASONS = 3  # that fit the bar


class AsideHighlight(QWidget):
    """Marks the set-aside object in question, which cannot be selected, in the metaphase."""

    def __init__(self, metaphase: MetaphaseView) -> None:
        super().__init__()
        self._metaphase = metaphase
        self.outline: Outline | None = None
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        layout = QVBoxLayout(metaphase)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.addWidget(self)
        self.hide()

    def point_at(self, outline: Outline | None) -> None:
        self.outline = outline
        self.setVisible(bool(outline))
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        if self.outline:
            with QPainter(self) as painter:
                painter.setRenderHint(QPainter.RenderHint.Antialiasing)
                painter.setPen(marks.pen(theme.THEME.accent, 2.2))
                box = self._metaphase.view().mapRect(marks.contour(self.outline).boundingRect())
                painter.drawRoundedRect(box.adjusted(-6, -6, 6, 6), 8, 8)


class ReviewBar(QFrame):
    def __init__(self, session: Session, navigator: ReviewNavigator, metaphase: MetaphaseView) -> None:
        super().__init__()
        self._metaphase = metaphase
        self._aside: object = None
        self.highlight = AsideHighlight(metaphase)
        self.setObjectName("review")
        self.headline, self.detail, self._picture = (
            theme.ElidedLabel("strong"),
            theme.ElidedLabel(),
            theme.label(),
        )
        self.repair, self.next = QPushButton(), QPushButton("Next (Tab)")
        self.record, self.dismiss = QPushButton("Record…"), QPushButton("Dismiss")
        self.accept, self.reject = QPushButton("Accept"), QPushButton("Reject")
        self.record.setToolTip("Record the abnormality (Shift+A)")
        self.dismiss.setToolTip("Its bands are normal: accept it and dismiss the flag (Shift+D)")
        lines = QVBoxLayout()
        lines.setSpacing(0)
        lines.addWidget(self.headline)
        lines.addWidget(self.detail)
        layout = QHBoxLayout(self)
        layout.setContentsMargins(12, 2, 10, 2)
        layout.addWidget(self._picture)
        layout.addLayout(lines, 1)
        layout.setAlignment(lines, Qt.AlignmentFlag.AlignVCenter)
        for button, run in (
            (self.record, lambda: abnormality_dialog.ask(self.window(), session)),
            (self.dismiss, navigator.dismiss),
            (self.accept, navigator.accept),
            (self.reject, navigator.reject_double_minutes),
            (self.repair, navigator.repair),
            (self.next, navigator.forward),
        ):
            button.setFocusPolicy(Qt.FocusPolicy.NoFocus)
            button.clicked.connect(session.about_to_act)
            button.clicked.connect(run)
            layout.addWidget(button)
        self.setFixedHeight(max(PICTURE, 2 * self.fontMetrics().height()) + 6)
        session.watch(self._show, "cell", "queue", "selection", "visiting", "image")

    def _show(self, state: ViewState) -> None:
        cell, queue, doubt = state.cell, state.queue, state.doubt
        headline, detail = (
            ("", "") if not cell else _about(cell, doubt) if doubt else _overview(cell, len(queue))
        )
        self.headline.setText(
            f"{headline} · {queue.index(doubt) + 1} of {len(queue)} to check" if doubt else headline
        )
        self.detail.setText(capitalised(detail))
        flagged = bool(doubt and doubt.flag)
        minutes = bool(doubt and doubt.kind == "double minutes")
        self.next.setVisible(bool(queue) and not (flagged or minutes))
        self.accept.setVisible(minutes)
        self.reject.setVisible(minutes)
        self.record.setVisible(flagged)
        self.dismiss.setVisible(flagged)
        if self.property("doubt") != bool(doubt):
            self.setProperty("doubt", bool(doubt))
            self.style().polish(self)
            self.update()
        aside = doubt.chromosome if doubt and doubt.kind == "set aside" else None
        here = aside and aside.image == state.image
        if aside and here and aside != self._aside and (display := self._metaphase.display):
            ratio, smooth = self.devicePixelRatioF(), Qt.TransformationMode.SmoothTransformation
            picture = display.thumbnail(aside.outline).scaledToWidth(round(PICTURE * ratio), smooth)
            picture.setDevicePixelRatio(ratio)
            self._picture.setPixmap(QPixmap.fromImage(picture))
            self._metaphase.reveal(aside.outline)
        self._aside = aside if here else None
        self.highlight.point_at(aside.outline if aside and here else None)
        self._picture.setVisible(bool(here))
        self.repair.setText(f"{in_words(doubt.repair if doubt else None)} (Shift+Enter)")
        self.repair.setVisible(bool(doubt and doubt.repair))


def _about(cell: Cell, doubt: Doubt) -> tuple[str, str]:
    counts = odd_counts(reason for reason in doubt.reasons if isinstance(reason, OddCount))
    others = [in_words(reason) for reason in doubt.reasons if not isinstance(reason, OddCount)]
    reasons = "; ".join(([f"may be why the cell has {counts}"] if counts else []) + others[:MOST_REASONS])
    if doubt.kind == "double minutes":
        return double_minutes.described(cell), f"{reasons}. Click one to reject it"
    if doubt.kind == "counted" and doubt.chromosome:
        beside = f" and {len(doubt.tangled)} beside it" if doubt.tangled else ""
        return words.named(doubt.chromosome.label) + beside, reasons
    return ("Set aside", f"{reasons}. Enter leaves it out") if doubt.chromosome else ("This cell", counts)


def _overview(cell: Cell, doubts: int) -> tuple[str, str]:
    counts = odd_counts(review.odd_counts(cell))
    if cell.by_size and cell.unreviewed:
        counts = "Paired by likeness alone, so compare every pair"
    if cell.dmin:
        counts = ", ".join(filter(None, [double_minutes.described(cell), counts]))
    if doubts:
        return (
            f"{counted(doubts, 'thing')} to check",
            counts or "Tab goes to the most doubtful; Enter accepts it",
        )
    if cell.unreviewed:
        return f"Nothing doubtful is left. Ctrl+Enter accepts the other {cell.unreviewed}", counts or GO_ON
    if cell.grouped:
        return "Reviewed by group", counts or "It joins the karyotype once every chromosome has a class"
    return ("Reviewed", counts) if cell.chromosomes else ("Nothing to review", "")
