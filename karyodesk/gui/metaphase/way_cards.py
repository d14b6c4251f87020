"""The ways to take the selected cluster apart, each as a small picture with the classes that it gives."""

from PySide6.QtCore import QRect, QRectF, Qt
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPaintEvent, QTransform
from PySide6.QtWidgets import QWidget

from karyodesk.editor.clusters import MOST_WAYS, Way
from karyodesk.gui.metaphase.image_canvas import ImageCanvas
from karyodesk.gui.state import gestures
from karyodesk.gui.state.session import Session
from karyodesk.gui.widgets import marks, words
from karyodesk.gui.widgets.theme import THEME
from karyodesk.page.display import Display

WIDTH = 176
FOOT = 20
GAP = 4
WRAPPED = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap


class WayCards(QWidget):
    def __init__(self, session: Session, close_up: ImageCanvas) -> None:
        super().__init__()
        self._session, self._close_up = session, close_up
        self.setFixedWidth(WIDTH)
        self.setAccessibleName("Ways to take the cluster apart")
        self.setAutoFillBackground(True)
        self.setAttribute(Qt.WidgetAttribute.WA_NoMousePropagation)  # it lies on the close-up
        self.setCursor(Qt.CursorShape.ArrowCursor)
        session.watch(lambda _: self.update(), "ways", "way", "untouched")

    def card(self, index: int) -> QRectF:
        height = min((self.height() - FOOT - GAP) / MOST_WAYS, WIDTH / 2)
        return QRectF(GAP, GAP + index * height, WIDTH - 2 * GAP, height - GAP)

    def paintEvent(self, event: QPaintEvent) -> None:
        ways, display = self._session.state.ways, self._close_up.display
        if not (ways and display):
            return
        with QPainter(self) as painter:
            painter.setRenderHints(
                QPainter.RenderHint.Antialiasing | QPainter.RenderHint.SmoothPixmapTransform
            )
            painter.setPen(QColor(THEME.quiet))
            hint = "Enter accepts this way" if self._session.state.way else "Space shows each way"
            foot = QRectF(0, self.card(len(ways) - 1).bottom(), WIDTH, FOOT + GAP)
            painter.drawText(foot, WRAPPED, hint)
            area = marks.bounds(c.outline for way in ways for c in way.in_question)
            for index, way in enumerate(ways):
                self._draw_card(painter, index, way, display, area.adjusted(-3, -3, 3, 3))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        """The first click previews a way, and the second accepts it."""
        self._session.about_to_act.emit()
        for index, way in enumerate(self._session.state.ways):
            if event.button() == Qt.MouseButton.LeftButton and self.card(index).contains(event.position()):
                if way is self._session.state.way:
                    gestures.accept(self._session)
                else:
                    self._session.show(way=way)

    def _draw_card(self, painter: QPainter, index: int, way: Way, display: Display, area: QRectF) -> None:
        card, chosen = self.card(index), way is self._session.state.way
        painter.setPen(marks.pen(THEME.accent, 2) if chosen else marks.pen(THEME.line, 1))
        painter.setBrush(QColor(THEME.tint if chosen else THEME.surface))
        painter.drawRoundedRect(card, 5, 5)
        picture = QRectF(card.left(), card.top(), card.height(), card.height()).adjusted(3, 3, -3, -3)
        top, bottom = (
            QRectF(picture.right() + 6, y, card.right() - picture.right() - 8, h)
            for y, h in ((card.top() + 3, 17), (card.top() + 20, card.height() - 21))
        )
        painter.setPen(QColor(THEME.quiet))
        title = self.fontMetrics().elidedText(
            words.way_title(index, way), Qt.TextElideMode.ElideRight, int(top.width())
        )
        painter.drawText(top, Qt.AlignmentFlag.AlignLeft, title)
        by_size = bool(self._session.cell and self._session.cell.by_size)
        painter.setPen(QColor(THEME.ink))
        painter.drawText(
            bottom, Qt.AlignmentFlag.AlignLeft | Qt.TextFlag.TextWordWrap, words.way_classes(way, by_size)
        )
        zoom = picture.width() / max(area.width(), area.height())
        shift = picture.center() - area.center() * zoom
        view = QTransform(zoom, 0, 0, zoom, shift.x(), shift.y())
        seen = view.inverted()[0].mapRect(picture).toAlignedRect() & QRect(0, 0, *display.shape[::-1])
        part = display.picture(slice(seen.top(), seen.bottom() + 1), slice(seen.left(), seen.right() + 1))
        painter.save()
        painter.setClipRect(picture)
        painter.drawImage(view.mapRect(QRectF(seen).translated(-0.5, -0.5)), part)
        for number, c in enumerate(way.in_question):
            marks.draw_piece(painter, view, c.outline, number, 1)
        painter.restore()
