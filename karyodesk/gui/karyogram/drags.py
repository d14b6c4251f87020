"""What can be dragged on the karyogram: chromosomes, their rotation, and arrows and text."""

import math
from dataclasses import replace

from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QColor, QGuiApplication, QImage, QPainter

from karyodesk.gui.karyogram.sheet import SheetCanvas
from karyodesk.gui.state import gestures, posing
from karyodesk.gui.widgets import marks
from karyodesk.gui.widgets.theme import THEME
from karyodesk.model.presentation import Note
from karyodesk.model.proposal import MARKER
from karyodesk.page import notes
from karyodesk.page.geometry import Box
from karyodesk.page.layout import Placement, Slot

COARSE_STEP = 15  # degrees, while Shift is held
SHORTEST_ARROW = 3.0  # millimetres


class MoveDrag:
    """The selection on its way to a slot, which it joins, or to a chromosome, with which it swaps."""

    def __init__(self, view: SheetCanvas, carried: list[tuple[Box, QImage]], start: QPointF) -> None:
        self._view, self._carried, self._start, self._position = view, carried, start, start

    def move(self, position: QPointF) -> None:
        self._position = position

    def paint(self, painter: QPainter) -> None:
        target = self._target()
        if (vacancy := self._view.page.slots[-1]).label == MARKER and not vacancy.placements:
            painter.setPen(marks.pen(THEME.aside, 1, Qt.PenStyle.DashLine))
            painter.setBrush(Qt.BrushStyle.NoBrush)
            painter.drawRoundedRect(area := self._view.on_screen(vacancy.box), 4, 4)
            painter.drawText(area, Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextDontClip, MARKER)
        if target:
            painter.setPen(marks.pen(THEME.accent, 1.2, Qt.PenStyle.DashLine))
            painter.setBrush(marks.faded(THEME.accent, 28))
            painter.drawRoundedRect(self._view.on_screen(target.box).adjusted(-2, -1, 2, 1), 4, 4)
        painter.setOpacity(0.75)
        for box, picture in self._carried:
            painter.drawImage(self._view.on_screen(box).translated(self._position - self._start), picture)
        painter.setOpacity(1)
        if target:
            text = f"Add to {target.label}" if isinstance(target, Slot) else "Swap"
            area = self._view.on_screen(target.box)
            place = QPointF(area.center().x(), area.top() - 10)
            marks.draw_tag(painter, place, text, THEME.mark_paper, QColor(THEME.accent))

    def finish(self) -> None:
        session, target = self._view.session, self._target()
        if isinstance(target, Slot):
            gestures.classify(session, session.selection, target.label)
        elif target:
            gestures.swap(session, session.selection[0], target.chromosome.id)

    def _target(self) -> Placement | Slot | None:
        session, page, point = self._view.session, self._view.page, self._view.on_sheet(self._position)
        under = page.placement_at(*point)
        if under and len(session.selection) == 1 and under.chromosome.id not in session.selection:
            return under
        slot = page.slot_at(*point)
        # Putting a chromosome back where it was decides nothing.
        return slot if slot and any(c.label != slot.label for c in session.selected) else None


class RotationDrag:
    """The selected chromosome, turning about its middle after its handle."""

    def __init__(self, view: SheetCanvas, placement: Placement, picture: QImage, start: QPointF) -> None:
        self._view, self._placement, self._picture = view, placement, picture
        self._start, self._degrees = self._bearing(start), 0.0

    def move(self, position: QPointF) -> None:
        coarse = QGuiApplication.keyboardModifiers() & Qt.KeyboardModifier.ShiftModifier
        step, tilt = COARSE_STEP if coarse else 1, self._placement.chromosome.pose.tilt
        wanted = (tilt + self._bearing(position) - self._start + 180) % 360 - 180
        self._degrees = round(wanted / step) * step - tilt

    def paint(self, painter: QPainter) -> None:
        box = self._view.on_screen(self._placement.box)
        painter.fillRect(box, self._view.veil())
        painter.save()
        painter.translate(box.center())
        painter.rotate(self._degrees)
        painter.drawImage(box.translated(-box.center()), self._picture)
        painter.restore()
        text = f"{self._placement.chromosome.pose.tilt + self._degrees:.0f}°"
        place = QPointF(box.center().x(), box.top() - 20)
        marks.draw_tag(painter, place, text, THEME.mark_paper, QColor(THEME.accent))

    def finish(self) -> None:
        posing.rotate(self._view.session, self._degrees)

    def _bearing(self, position: QPointF) -> float:
        away = position - self._view.on_screen(self._placement.box).center()
        return math.degrees(math.atan2(away.x(), -away.y()))


class NoteDrag:
    """An arrow's head slides along its chromosome; its tail, or the text, goes anywhere."""

    def __init__(self, view: SheetCanvas, placement: Placement, index: int, start: QPointF) -> None:
        self._view, self._placement, self._index = view, placement, index
        self._before = self._note = placement.notes[index]
        self._start, self._shape = view.on_sheet(start), notes.shape_of(placement, self._note)
        to_tip, to_tail = (math.dist(self._start, end) for end in (self._shape.tip, self._shape.tail))
        self._by_head = self._note.arrow and to_tip < to_tail

    def move(self, position: QPointF) -> None:
        x, y = self._view.on_sheet(position)
        if self._by_head:
            self._note = replace(self._before, at=self._view.on_axis(self._placement, x, y))
            return
        tail = self._shape.tail[0] + x - self._start[0], self._shape.tail[1] + y - self._start[1]
        side = math.copysign(1, tail[0] - self._placement.to_page(self._before.at)[0])
        tip = notes.shape_of(self._placement, Note(self._before.at, (side, 0))).tip
        reach = side * max(side * (tail[0] - tip[0]), 0.1), tail[1] - tip[1]
        if math.hypot(*reach) >= SHORTEST_ARROW or not self._note.arrow:
            self._note = replace(self._before, reach=reach)

    def paint(self, painter: QPainter) -> None:
        painter.save()
        painter.setTransform(self._view.view())
        notes.draw_note(painter, self._placement, self._note, QColor(THEME.accent))
        painter.restore()

    def finish(self) -> None:
        title = "Move arrow" if self._note.arrow else "Move text"
        posing.put_note(self._view.session, title, self._placement.chromosome.id, self._index, self._note)
