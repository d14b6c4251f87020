"""The karyogram on screen: the printed sheet, with review marks and handles over it."""

import math
from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import lru_cache

from PySide6.QtCore import QEvent, QLineF, QPointF, QRectF, Qt, QTimer
from PySide6.QtGui import QColor, QCursor, QMouseEvent, QPainter, QPaintEvent

from karyodesk.editor import review
from karyodesk.gui.axis_drag import AxisDrag, draw_axis
from karyodesk.gui.canvas import CentromereDrag, Drag
from karyodesk.gui.karyogram import edges, sharing
from karyodesk.gui.karyogram.drags import MoveDrag, NoteDrag, RotationDrag
from karyodesk.gui.karyogram.note_field import NoteField
from karyodesk.gui.karyogram.sheet import SheetCanvas
from karyodesk.gui.state import gestures, posing
from karyodesk.gui.state.session import Session
from karyodesk.gui.state.view_state import BRUSHES, READING_MS, Change, Tool
from karyodesk.gui.widgets import figures, marks
from karyodesk.gui.widgets.theme import THEME
from karyodesk.model.case import Cell
from karyodesk.model.edits import fraction_along
from karyodesk.model.outline import Point
from karyodesk.model.presentation import Note
from karyodesk.model.proposal import Axis, point_along
from karyodesk.page import notes
from karyodesk.page.geometry import UprightTransform
from karyodesk.page.layout import HEADER, SHEET, Layout, Placement, Slot, lay_out
from karyodesk.page.renderer import rectangle
from karyodesk.page.sheet import draw_sheet

ARROW, BESIDE = (6.0, -3.0), (0.5, 0.0)  # a new note's reach
RESHAPING = (*edges.TOOLS, Tool.AXIS)
Held = tuple[Placement, int]  # a note, by its chromosome and its place among that one's notes


class KaryogramView(SheetCanvas):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.moved: Mapping[int, str] = {}  # the class that each re-solved chromosome was in
        self.field = NoteField(self)
        self._origin = ""
        self._preview: Callable[[Cell], Cell] | None = None
        self._pointer: QPointF | None = None
        self._note: tuple[int, int] | None = None
        self._pause = QTimer(self, singleShot=True, interval=READING_MS)
        self._pause.timeout.connect(lambda: self.setUpdatesEnabled(True))
        session.about_to_act.connect(self.field.finish)

    def preview(self, change: Callable[[Cell], Cell] | None) -> None:
        self._preview = change
        self._lay_out()

    def follow(self, change: Change) -> None:
        super().follow(change)
        if change.touches("tool", "brush"):
            self.refresh_cursor()
            self.update()
        if change.touches("cell"):
            self.moved = change.edited.moved
        if change.touches("cell", "untouched") or self._origin != self.session.origin:
            self._lay_out()
        if change.touches("cell", "selection"):
            self._note = None
            # A gesture that was made here must show here at once.
            self.setUpdatesEnabled(self.underMouse() or not change.awaits_reading)
            self._pause.start()
            if (single := self._single()) and not self.drag:
                self.reveal(single.box)

    def rotation_handle(self, placement: Placement) -> QPointF:
        box = self.on_screen(placement.box)
        return QPointF(box.center().x(), box.top() - 21)

    def add_note(self, arrow: bool) -> None:
        """At the band under the pointer or, failing that, on the selected chromosome's q arm."""
        x, y = self.on_sheet(QPointF(self.mapFromGlobal(QCursor.pos())))
        if self.underMouse() and (placement := self.page.placement_at(x, y)):
            at = self.on_axis(placement, x, y)
        elif placement := self._single():
            c = placement.chromosome
            share = (0.5, 0.85, 0.15)[len(placement.notes) % 3]
            at = point_along(c.axis, c.centromere + share * (1 - c.centromere))
        else:
            self.session.message.emit("Point at a chromosome in the karyogram, or select one.")
            return
        c, (dx, dy) = placement.chromosome, ARROW if arrow else BESIDE
        copies = [p for p in self.page.placements if p.chromosome.label == c.label]
        inner = len(copies) > 1 and copies[0] is placement  # so that it stays clear of the homologue
        note = Note(at, (-dx if inner else dx, dy), arrow=arrow)
        if arrow:
            posing.put_note(self.session, "Add arrow", c.id, len(placement.notes), note)
            self.session.message.emit("Drag the arrow by either end; double-click it to write beside it.")
        else:
            self._write(placement, len(placement.notes), note)

    def remove_note(self) -> bool:
        """Removes the selected arrow or text. Returns whether there was one."""
        if note := self._note:
            posing.put_note(self.session, "Remove note", *note, None)
        return bool(note)

    def click(self, position: QPointF, adding: bool) -> None:
        self._note = None
        if self.session.state.tool in BRUSHES and (not adding or self.exact):
            edges.EdgeStroke(self, position).finish()
        elif held := self._note_at(position):
            self._take(held)
        elif self.chromosomes_at(position) or not (self._knob_at(position) or self._handle_at(position)):
            super().click(position, adding)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        plain = event.button() == Qt.MouseButton.LeftButton and not event.modifiers()
        plain = plain and self.session.state.tool not in RESHAPING
        if plain and (held := self._note_at(event.position())):
            self._write(*held, held[0].notes[held[1]])
        elif plain and (under := self.chromosomes_at(event.position())):
            self.session.select([under[0].id])
            gestures.turn(self.session)
        else:
            self.mousePressEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self._pointer = event.position()
        if self.session.state.tool in RESHAPING:
            self.update()
        super().mouseMoveEvent(event)

    def leaveEvent(self, event: QEvent) -> None:
        self._pointer = None
        self.update()

    def begin(self, position: QPointF, cell: Cell) -> Drag | None:
        if not (self.session.renderer and self.shown):
            return None
        if self.session.state.tool in edges.TOOLS:
            return edges.EdgeStroke(self, position)
        if self.session.state.tool is Tool.AXIS:
            p = edges.nearest(self, [self.on_sheet(position)])
            return (
                AxisDrag(self.session, p.chromosome, self.to_screen(p), self._to_source(p), position)
                if p
                else None
            )
        if knob := self._knob_at(position):
            return CentromereDrag(self.session, knob.chromosome, self.to_screen(knob), self._to_source(knob))
        if p := self._handle_at(position):
            return RotationDrag(
                self, p, self.session.renderer.picture(self.shown, p.chromosome, p.transform), position
            )
        if held := self._note_at(position):
            self._take(held)
            return NoteDrag(self, *held, position)
        if grabbed := self.page.placement_at(*self.on_sheet(position)):
            self._note = None
            if grabbed.chromosome.id not in self.session.selection:
                self.session.select([grabbed.chromosome.id])
            pictures = self.session.renderer.pictures(self.shown, self.page, self.density())
            carried = [
                (p.box, picture) for p, picture in pictures if p.chromosome.id in self.session.selection
            ]
            return MoveDrag(self, carried, position)
        if self.on_screen(HEADER).contains(position):
            self.abandon()  # the system takes the mouse, and no release will come
            QTimer.singleShot(0, self, lambda: sharing.drag(self, self.session))
        return None

    def cursor_at(self, position: QPointF) -> Qt.CursorShape:
        if self.session.state.tool in RESHAPING:
            return Qt.CursorShape.CrossCursor
        if self._knob_at(position):
            return Qt.CursorShape.SizeVerCursor
        if self._handle_at(position):
            return Qt.CursorShape.SizeHorCursor
        if self._note_at(position):
            return Qt.CursorShape.SizeAllCursor
        if self.on_screen(HEADER).contains(position):
            return Qt.CursorShape.DragCopyCursor
        return Qt.CursorShape.OpenHandCursor if self.chromosomes_at(position) else Qt.CursorShape.ArrowCursor

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), QColor(THEME.backdrop))
        super().paintEvent(event)

    def draw_still(self, painter: QPainter, cell: Cell) -> None:
        view, self.session.density = self.view(), self.density()
        painter.fillRect(self.on_screen(SHEET).toRect().adjusted(-1, -1, 1, 2), QColor(THEME.line))
        if self.session.renderer and self.shown:
            painter.setTransform(view)
            page = replace(self.page, slots=tuple(filter(self._may_show, self.page.slots)))
            draw_sheet(painter, self.session.renderer, self.shown, self._origin, page, self.density())
            painter.resetTransform()
        queued, ticks = {doubt.key for doubt in review.queue(cell)}, []
        placed = [(slot, placement) for slot in self.page.slots for placement in slot.placements]
        for slot, placement in sorted(placed, key=lambda each: each[1].chromosome.id in self.moved):
            c, box = placement.chromosome, view.mapRect(rectangle(placement.box))
            p_end, tick = _landmarks(c.axis, c.centromere, placement.transform, cell.width)
            scale = box.width() / placement.transform.extent.width
            edge, step = box.topLeft() + tick.p1() * scale, tick.p2() - tick.p1()
            ticks.append(QLineF(edge - step * 0.5, edge - step * 4))
            if c.id in self.moved or c.id in queued or c.reviewed or c.open_flag or c.abnormality:
                self._draw_state(painter, slot, placement, box, box.left() + p_end * scale)
        painter.setPen(marks.pen(THEME.proposed, 1))
        painter.drawLines(ticks)

    def _may_show(self, slot: Slot) -> bool:
        """Close up, most classes are out of sight, but a note may reach far from its own."""
        near = self.on_screen(slot.box).intersects(QRectF(self.rect()).adjusted(-40, -40, 40, 40))
        return near or any(placement.notes for placement in slot.placements)

    def _draw_state(
        self, painter: QPainter, slot: Slot, placement: Placement, box: QRectF, p_end: float
    ) -> None:
        c, first = placement.chromosome, placement is slot.placements[0]
        figures.draw_flag(painter, c, placement.transform, box, left=first)
        above = QPointF(p_end, box.top() - 8)
        if c.id in self.moved:
            painter.setPen(marks.pen(THEME.stroke, 1.2, Qt.PenStyle.DashLine))
            painter.setBrush(Qt.BrushStyle.NoBrush)
            painter.drawRoundedRect(box.adjusted(-2, -1, 2, 1), 4, 4)
            marks.draw_tag(painter, above, f"was {self.moved[c.id]}", THEME.mark_paper, QColor(THEME.stroke))
            return
        # Over the tallest of a row, a tag would hide a number of the row above, so it steps outwards.
        highest, outer = self.on_screen(slot.box).top() + 3, first or placement is slot.placements[-1]
        if above.y() < highest and outer and (c.open_flag or c.abnormality or not c.reviewed):
            above = QPointF(box.left() - 4 if first else box.right() + 4, highest)
        if figures.draw_finding(painter, c, above):
            return
        if c.reviewed:
            marks.draw_tick(painter, above)
        else:
            marks.draw_tag(painter, above, "?", THEME.mark_ink, QColor(THEME.doubtful))

    def draw_live(self, painter: QPainter, cell: Cell) -> None:
        painter.setBrush(Qt.BrushStyle.NoBrush)
        for placement in self.page.placements:
            if (c := placement.chromosome).id in self.session.selection:
                area = self.on_screen(placement.box)
                if self._note:
                    area = self._note_area(placement, placement.notes[self._note[1]])
                painter.setPen(marks.pen(THEME.accent, 1.6))
                painter.drawRoundedRect(area.adjusted(-2, -1, 2, 1), 4, 4)
        if self.session.state.tool in RESHAPING:
            self._draw_tool(painter)
        elif (single := self._single()) and not self.drag and not self._note:
            c = single.chromosome
            marks.draw_centromere(painter, c, c.centromere, cell.width, self.to_screen(single))
            painter.drawRect(QRectF(-3.5, -3.5, 7, 7).translated(self.rotation_handle(single)))

    def _draw_tool(self, painter: QPainter) -> None:
        """Shows which chromosome a stroke from here would change, and what there is to work on."""
        if self.drag:
            return
        tool, pointer = self.session.state.tool, self._pointer
        pointed = None if pointer is None else edges.nearest(self, [self.on_sheet(pointer)])
        if tool is Tool.AXIS:
            for placement in filter(None, (self._single(), pointed)):
                draw_axis(painter, placement.chromosome.axis, self.to_screen(placement))
        elif pointed:
            if tool is Tool.BRUSH:
                edges.draw_surround(painter, self, pointed)
            edges.draw_edge(painter, self, pointed, pointed.chromosome.outline, marks.PIECES[0])
        if pointer is not None:
            edges.draw_brush(painter, self, pointer)

    def _lay_out(self) -> None:
        state, cell = self.session.state, self.session.cell
        if cell and self._preview:
            cell = self._preview(cell)
        self.shown = posing.untouched(cell) if cell and state.untouched else cell
        self._origin = self.session.origin
        self.page = lay_out(self.shown) if self.shown else Layout(1, ())
        self.redraw()

    def _take(self, held: Held) -> None:
        self.session.select([held[0].chromosome.id])
        self._note = held[0].chromosome.id, held[1]
        self.update()

    def _write(self, placement: Placement, index: int, note: Note) -> None:
        def keep(text: str) -> None:
            posing.put_note(self.session, "Write", placement.chromosome.id, index, replace(note, text=text))

        self.field.ask(
            self.on_screen(notes.shape_of(placement, note).text).center().toPoint(), note.text, keep
        )

    def _note_area(self, placement: Placement, note: Note) -> QRectF:
        shape = notes.shape_of(placement, note)
        arrow = QRectF(QPointF(*shape.tip), QPointF(*shape.tail)).normalized().adjusted(0, -1, 0, 1)
        area = (arrow if note.arrow else QRectF()) | (rectangle(shape.text) if note.text else QRectF())
        return self.view().mapRect(area)

    def _note_at(self, position: QPointF) -> Held | None:
        x, y = self.on_sheet(position)
        for placement in self.page.placements:
            for index, note in enumerate(placement.notes):
                shape = notes.shape_of(placement, note)
                ends = shape.tip, shape.tail
                near = (
                    math.dist(point_along(ends, fraction_along(ends, (x, y))), (x, y)) * self.view().m11() < 4
                )
                if (note.arrow and near) or (note.text and not shape.text.distance(x, y)):
                    return placement, index
        return None

    def _to_source(self, placement: Placement) -> Callable[[QPointF], Point]:
        return lambda position: placement.to_source(*self.on_sheet(position))

    def _single(self) -> Placement | None:
        return self.page.placement(self.session.selection[0]) if len(self.session.selection) == 1 else None

    def _handle_at(self, position: QPointF) -> Placement | None:
        single = None if self._note else self._single()
        return (
            single
            if single and marks.distance(self.rotation_handle(single), position) <= marks.REACH
            else None
        )

    def _knob_at(self, position: QPointF) -> Placement | None:
        single, cell = self._single(), self.session.cell
        if self._note or not (single and cell):
            return None
        knob = marks.centromere_knob(single.chromosome, cell.width, self.to_screen(single))
        # The knob may lie on the homologue, which must stay easy to grab.
        reach = marks.KNOB + 1 if self.chromosomes_at(position) else marks.REACH
        return single if marks.distance(knob, position) <= reach else None


@lru_cache(maxsize=256)
def _landmarks(
    axis: Axis, centromere: float, transform: UprightTransform, width: float
) -> tuple[float, QLineF]:
    """In the transform's units: the p end's x, and one step in from the left edge at the centromere."""
    left, _, step = marks.centromere_sides(axis, centromere, width, lambda p: QPointF(*transform.place(p)))
    return transform.place(axis[0])[0], QLineF(left, left + step)
