"""What the metaphase and the karyogram share: clicks, drags with a live preview, panning and zooming."""

from collections.abc import Callable
from typing import Protocol

from PySide6.QtCore import QEvent, QPoint, QPointF, Qt, Signal
from PySide6.QtGui import (
    QCursor,
    QMouseEvent,
    QNativeGestureEvent,
    QPainter,
    QPaintEvent,
    QPixmap,
    QTransform,
    QWheelEvent,
)
from PySide6.QtWidgets import QWidget

from karyodesk.gui.state import gestures
from karyodesk.gui.state.session import Session
from karyodesk.gui.state.view_state import Change
from karyodesk.gui.widgets import marks
from karyodesk.model.case import Cell, Chromosome
from karyodesk.model.edits import fraction_along
from karyodesk.model.outline import Point
from karyodesk.storage.case_file import CaseFileError

DRAG_THRESHOLD = 5.0  # screen pixels
ZOOM_A_NOTCH = 1.2
ADDING = Qt.KeyboardModifier.ControlModifier | Qt.KeyboardModifier.ShiftModifier


class Drag(Protocol):
    def move(self, position: QPointF) -> None: ...

    def paint(self, painter: QPainter) -> None: ...

    def finish(self) -> None: ...


class Canvas(QWidget):
    """The left button works; the right or middle one pans; the wheel zooms."""

    menu_requested = Signal(QPoint)

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session = session
        self.drag: Drag | None = None
        self.exact = False  # Shift was held at the last mouse event
        self._pressed: QPointF | None = None
        self._last = QPointF()
        self._travelled = False
        self._unreadable = False  # so the mouse has nothing to work on
        self._still: tuple[object, QPixmap] = (None, QPixmap())
        self.setMouseTracking(True)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.PreventContextMenu)
        session.changed.connect(self.follow)

    def view(self) -> QTransform:
        """From the subject's own units to the widget."""
        raise NotImplementedError

    def move_view(self, position: QPointF, factor: float, shift: QPointF) -> None:
        """Zooms by `factor` about `position`, and pans by `shift`."""
        raise NotImplementedError

    def chromosomes_at(self, position: QPointF) -> list[Chromosome]:
        raise NotImplementedError

    def click(self, position: QPointF, adding: bool) -> None:
        """Selects. Where chromosomes cross, each click takes the next of them."""
        ids = [c.id for c in self.chromosomes_at(position)]
        taken = [index for index, each in enumerate(ids) if each in self.session.selection]
        if not adding:
            self.session.select([ids[(taken[0] + 1) % len(ids) if taken else 0]] if ids else [])
        elif ids:
            self.session.toggle(next((each for each in ids if each not in self.session.selection), ids[0]))

    def begin(self, position: QPointF, cell: Cell) -> Drag | None:
        """The drag that starts at `position`; None pans."""
        raise NotImplementedError

    def cursor_at(self, position: QPointF) -> Qt.CursorShape:
        raise NotImplementedError

    def draw_still(self, painter: QPainter, cell: Cell) -> None:
        """What depends only on the cell and the view. It is kept until either changes."""
        raise NotImplementedError

    def draw_live(self, painter: QPainter, cell: Cell) -> None:
        raise NotImplementedError

    def follow(self, change: Change) -> None:
        # A drag ends when the cell, or a selected chromosome that it may be holding, goes away.
        if self.drag and (change.turned or change.touches("image", "selection")):
            self.abandon()
        if change.touches("dark"):
            self.redraw()
        elif change.touches("cell", "image", "selection"):
            self.update()

    def abandon(self) -> bool:
        """Drops the drag under way. Returns whether there was one."""
        dragging, self.drag, self._pressed = self.drag is not None, None, None
        self.update()
        return dragging

    def refresh_cursor(self) -> None:
        if self.underMouse():  # or else the pointer's first move here does it
            self.setCursor(self.cursor_at(QPointF(self.mapFromGlobal(QCursor.pos()))))

    def redraw(self) -> None:
        self._still = (None, self._still[1])
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        self._unreadable = False
        try:
            if cell := self.session.cell:
                self._paint(cell)
        except CaseFileError as error:  # its image is damaged, or on a share that has gone
            self._unreadable = True
            with QPainter(self) as painter:
                painter.drawText(
                    self.rect(), Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap, str(error)
                )

    def _paint(self, cell: Cell) -> None:
        key = (cell, self.session.image, self.view(), self.size(), self.devicePixelRatioF())
        if key != self._still[0]:
            pixmap, size = self._still[1], self.size() * self.devicePixelRatioF()
            pixmap = pixmap if pixmap.size() == size else QPixmap(size)
            self._still = (None, pixmap)
            pixmap.setDevicePixelRatio(self.devicePixelRatioF())
            pixmap.fill(Qt.GlobalColor.transparent)
            with QPainter(pixmap) as painter:
                painter.setRenderHint(QPainter.RenderHint.Antialiasing)
                self.draw_still(painter, cell)
            self._still = (key, pixmap)
        with QPainter(self) as painter:
            painter.drawPixmap(0, 0, self._still[1])
            painter.setRenderHints(
                QPainter.RenderHint.Antialiasing | QPainter.RenderHint.SmoothPixmapTransform
            )
            self.draw_live(painter, cell)
            if self.drag:
                self.drag.paint(painter)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.session.about_to_act.emit()
        if not self.abandon():  # a second button calls a drag off
            self._pressed = self._last = event.position()
            self._travelled = False

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self.exact = bool(event.modifiers() & Qt.KeyboardModifier.ShiftModifier)
        if self._pressed is None:
            self.setCursor(self.cursor_at(event.position()))
        else:
            self._drag_to(self._pressed, event.position(), bool(event.buttons() & Qt.MouseButton.LeftButton))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self.exact = bool(event.modifiers() & Qt.KeyboardModifier.ShiftModifier)
        if self._pressed is None:
            return
        pressed, left = self._pressed, event.button() == Qt.MouseButton.LeftButton
        self._drag_to(pressed, event.position(), left)
        drag = self.drag
        self.abandon()
        if drag:
            drag.finish()
        elif left and not self._travelled:
            self.click(pressed, bool(event.modifiers() & ADDING))
        elif event.button() == Qt.MouseButton.RightButton and not self._travelled:
            under = [c.id for c in self.chromosomes_at(pressed)]
            if under and not set(under) & set(self.session.selection):
                self.session.select(under[:1])
            self.menu_requested.emit(event.globalPosition().toPoint())

    def wheelEvent(self, event: QWheelEvent) -> None:
        self.move_view(event.position(), ZOOM_A_NOTCH ** (event.angleDelta().y() / 120), QPointF())

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QNativeGestureEvent):
            if event.gestureType() == Qt.NativeGestureType.ZoomNativeGesture:
                self.move_view(event.position(), 1 + event.value(), QPointF())
            return True
        return (self._unreadable and isinstance(event, QMouseEvent)) or super().event(event)

    def _drag_to(self, pressed: QPointF, position: QPointF, left: bool) -> None:
        if not self._travelled:
            if marks.distance(pressed, position) < DRAG_THRESHOLD:
                return
            self._travelled = True
            self.drag = self.begin(pressed, self.session.cell) if left and self.session.cell else None
        if self.drag:
            self.drag.move(position)
            self.update()
        else:
            self.move_view(position, 1, position - self._last)
        self._last = position


class CentromereDrag:
    """Slides the centromere along the axis, in either view."""

    def __init__(
        self,
        session: Session,
        chromosome: Chromosome,
        to_screen: marks.ToScreen,
        to_source: Callable[[QPointF], Point],
    ) -> None:
        self._session, self._chromosome = session, chromosome
        self._to_screen, self._to_source = to_screen, to_source
        self._point = chromosome.centromere_point

    def move(self, position: QPointF) -> None:
        self._point = self._to_source(position)

    def paint(self, painter: QPainter) -> None:
        if cell := self._session.cell:
            fraction = fraction_along(self._chromosome.axis, self._point)
            marks.draw_centromere(painter, self._chromosome, fraction, cell.width, self._to_screen)

    def finish(self) -> None:
        gestures.place_centromere(self._session, self._chromosome.id, self._point)
