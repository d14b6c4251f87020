"""What the metaphase and the close-up share: napari shows the image, and marks and strokes lie over it."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING

from PySide6.QtCore import QEvent, QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QTransform

from karyodesk.editor.clusters import Cut
from karyodesk.gui.axis_drag import AxisDrag, draw_axis
from karyodesk.gui.canvas import Canvas, CentromereDrag, Drag
from karyodesk.gui.metaphase import cut_handles, field
from karyodesk.gui.metaphase.count_tool import DotClick, draw_dots
from karyodesk.gui.metaphase.cut_handles import CutDrag, Handle
from karyodesk.gui.metaphase.number_labels import HALF_HEIGHT, Tag, Tags, place_tags
from karyodesk.gui.metaphase.strokes import Stroke, source_point
from karyodesk.gui.state import gestures
from karyodesk.gui.state.session import Session
from karyodesk.gui.state.view_state import BRUSHES, Change, Tool
from karyodesk.gui.widgets import marks
from karyodesk.gui.widgets.theme import THEME
from karyodesk.model.case import Cell, Chromosome
from karyodesk.model.outline import Outline, Point
from karyodesk.page.display import Display

if TYPE_CHECKING:
    from karyodesk.gui.metaphase.viewer import ImageViewer

CLOSEST = 24.0  # screen pixels a source pixel
ROOM_FOR_HANDLES = 32  # screen pixels across a chromosome


class ImageCanvas(Canvas):
    def __init__(self, session: Session, viewer: ImageViewer) -> None:
        super().__init__(session)
        self.display: Display | None = None
        self._viewer = viewer
        self._fitted = True  # until the reader pans or zooms
        self._pointer: QPointF | None = None
        self._pointed_cut: Cut | None = None
        self.pointed: int | None = None  # the chromosome that a click would select
        self._tags: tuple[object, Tags] = (None, {})
        viewer.cover(self)
        viewer.moved.connect(self.update)

    def show_display(self, display: Display | None) -> None:
        self.display, self.pointed = display, None
        self._viewer.show_image(display)
        self.redraw()

    def follow(self, change: Change) -> None:
        super().follow(change)
        if change.turned:
            self._tags = (None, {})
        if change.touches("tool"):
            self.refresh_cursor()
        # The marks make room for those of a way that is being previewed.
        if change.touches("tool", "outlines") or bool(change.before.way) != bool(change.after.way):
            self.redraw()
        elif change.touches("way", "brush"):
            self.update()

    def frame(self, outlines: Iterable[Outline], margin: float, closest: float) -> None:
        """Shows all of them, with `margin` screen pixels to spare, at a zoom of at most `closest`."""
        self._frame(marks.bounds(outlines), margin, closest)

    def view(self) -> QTransform:
        return self._viewer.transform()

    def to_screen(self, point: Point) -> QPointF:
        return marks.on_screen(self.view(), point)

    def move_view(self, position: QPointF, factor: float, shift: QPointF) -> None:
        if not self.display:
            return
        self._fitted = False
        view, (height, width) = self.view(), self.display.shape
        farthest = min(self.width() / width, self.height() / height, 1) / 2
        zoom = min(max(view.m11() * factor, farthest), CLOSEST)
        centre = view.inverted()[0].map(position) + (QRectF(self.rect()).center() - position - shift) / zoom
        self._viewer.look_at(QPointF(min(max(centre.x(), 0), width), min(max(centre.y(), 0), height)), zoom)

    def chromosomes_at(self, position: QPointF) -> list[Chromosome]:
        return self._under(position, self.session.cell.chromosomes if self.session.cell else ())

    def click(self, position: QPointF, adding: bool) -> None:
        session, point = self.session, source_point(self.view(), position)
        picking = session.state.tool in (Tool.POINTER, Tool.PICK_UP) and not adding
        cut, handle = self._handle_at(position) or (None, None)
        if session.state.tool is Tool.COUNT:
            DotClick(self, self.display, position).finish()
        elif session.state.tool is Tool.DOUBLE_MINUTES:
            if self.display and self.display.holds(point) and not field.click(session, point):
                session.message.emit("Double minutes are marked in a cell's first image.")
        elif cut and handle in cut_handles.TIPS:
            (gestures.accept_cut if handle == "accept" else gestures.remove_cut)(session, cut)
        elif (
            session.state.tool in BRUSHES
            and (not adding or self.exact)
            and self.display
            and (scene := session.scene())
        ):
            Stroke(self, scene, position).finish()
        elif self._knob_at(position) and not self.chromosomes_at(position):
            return
        elif not picking or not self.display or self.chromosomes_at(position):
            super().click(position, adding)
        elif aside := self._aside_at(position):
            gestures.bring_back_whole(session, aside)
        elif field.click(session, point):
            return
        elif (
            self.display.holds(point)
            if session.state.tool is Tool.PICK_UP
            else self._unclaimed_stain(position)
        ):
            gestures.pick_up(session, point)
        else:
            session.select([])

    def begin(self, position: QPointF, cell: Cell) -> Drag | None:
        if (
            self.session.state.tool in (Tool.PAN, Tool.DOUBLE_MINUTES)
            or not self.display
            or not (scene := self.session.scene())
        ):
            return None
        if self.session.state.tool is Tool.COUNT:
            return DotClick(self, self.display, position)
        if self.session.state.tool is Tool.AXIS:
            grabbed = self._axis_at(position) or next(iter(self.chromosomes_at(position)), None)
            return (
                AxisDrag(self.session, grabbed, self.to_screen, self._to_source, position)
                if grabbed
                else None
            )
        held = self._handle_at(position)
        self.session.show(way=None)
        if held and held[1] not in cut_handles.TIPS:
            return CutDrag(self, scene, *held, position)
        if chromosome := self._knob_at(position):
            return CentromereDrag(self.session, chromosome, self.to_screen, self._to_source)
        return Stroke(self, scene, position)

    def cursor_at(self, position: QPointF) -> Qt.CursorShape:
        if self.session.state.tool is not Tool.POINTER:
            return (
                Qt.CursorShape.OpenHandCursor
                if self.session.state.tool is Tool.PAN
                else Qt.CursorShape.CrossCursor
            )
        if held := self._handle_at(position):
            return (
                Qt.CursorShape.PointingHandCursor
                if held[1] in cut_handles.TIPS
                else Qt.CursorShape.SizeAllCursor
            )
        if self._knob_at(position):
            return Qt.CursorShape.SizeAllCursor
        if not self.chromosomes_at(position) and (
            self._aside_at(position) or self._unclaimed_stain(position)
        ):
            return Qt.CursorShape.PointingHandCursor
        return Qt.CursorShape.ArrowCursor

    def draw_still(self, painter: QPainter, cell: Cell) -> None:
        if not self.session.state.outlines:
            return
        if self.display and self.session.image == cell.images[0].digest:
            field.draw(painter, self.view(), self.display.shape, cell)
        if self.session.state.tool is Tool.COUNT:
            draw_dots(painter, self.view(), cell, self.session.image)
            return
        view, hidden = (
            self.view(),
            {c.id for c in self.session.state.ways[0].in_question} if self.session.state.way else set(),
        )
        present = [c for c in self._in_sight(cell.chromosomes) if c.id not in hidden]
        for c in self._in_sight(cell.set_aside):
            marks.draw_outline(painter, view, c.outline, marks.pen(THEME.aside, 1, Qt.PenStyle.DashLine))
            marks.draw_tag(painter, self._tag_place(c), "+", THEME.mark_paper, QColor(THEME.aside))
        for c in present:
            marks.draw_outline(
                painter,
                view,
                c.outline,
                marks.pen(marks.state_colour(c), 1.5 if c.doubtful and c.reading else 1),
            )
        # From afar, the dashes of a crowded cell would drown the few outlines that are in doubt.
        noted = {c.id for c in present if c.doubtful or self._has_room(cell)}
        for cut in self.session.state.cuts:
            if noted.intersection(cut.between) and not hidden.intersection(cut.between):
                cut_handles.draw_cut(painter, view, cut)
        dark = bool(self.display and self.display.background < 128)
        for c, tag in zip(present, self._tags_of(present), strict=True):
            if c.doubtful or not tag.buried:  # the others show under the pointer
                if tag.leads_to:
                    _draw_leader(painter, self.to_screen(tag.centre), self.to_screen(tag.leads_to), dark)
                marks.draw_number(painter, self.to_screen(tag.centre), _tag(c), c, dark)

    def draw_live(self, painter: QPainter, cell: Cell) -> None:
        view = self.view()
        if self.session.state.way:
            marks.draw_way(painter, view, self.session.state.way)
        elif (
            self.session.state.outlines
            and self.session.state.tool is not Tool.COUNT
            and not isinstance(self.drag, Stroke | CutDrag)
        ):
            for c in self._in_sight(c for c in cell.chromosomes if c.id == self.pointed and not self.drag):
                marks.draw_outline(painter, view, c.outline, marks.pen(marks.state_colour(c), 2.4))
                marks.draw_tag(painter, self._tag_place(c), _tag(c), THEME.mark_paper, QColor(THEME.mark_ink))
            for c in self._in_sight(self.session.selected):
                marks.draw_outline(painter, view, c.outline, marks.pen(THEME.accent, 2.2))
                marks.draw_tag(painter, self._tag_place(c), _tag(c), THEME.mark_paper, QColor(THEME.accent))
            if (single := self._single()) and not self.drag and self._offers_handles():
                marks.draw_centromere(painter, single, single.centromere, cell.width, self.to_screen)
            if single and not self.drag and self.session.state.tool is Tool.AXIS:
                draw_axis(painter, single.axis, self.to_screen)
            for cut in self._cuts_in_hand():
                cut_handles.draw_handles(painter, view, cut)
        if self._pointer is not None and self.session.state.tool in BRUSHES and not self.drag:
            marks.draw_brush(painter, self._pointer, self.session.state.brush * cell.width * view.m11())

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self._pointer = event.position()
        if event.buttons() == Qt.MouseButton.NoButton:
            self._point_at(self._pointer)
        super().mouseMoveEvent(event)

    def leaveEvent(self, event: QEvent) -> None:
        self._pointer = self._pointed_cut = self.pointed = None
        self.update()

    def _frame(self, area: QRectF, margin: float, closest: float) -> None:
        zoom = min(self._zoom_for(area, margin), closest)
        self._viewer.look_at(
            area.center() + (QRectF(self.rect()).center() - self._room().center()) / zoom, zoom
        )

    def _room(self) -> QRectF:
        """The part of the widget that nothing covers."""
        return QRectF(self.rect())

    def _zoom_for(self, area: QRectF, margin: float) -> float:
        across, down = (max(side - 2 * margin, 1) for side in (self._room().width(), self.height()))
        return min(across / area.width(), down / area.height())

    def _point_at(self, position: QPointF) -> None:
        """A cut shows its handles once the pointer comes to it, and keeps them until it has passed them."""
        view, pointed = self.view(), self._pointed_cut

        def distance(cut: Cut) -> float:
            places = cut_handles.handles(cut, view)
            reached = places.values() if cut == pointed else [places["middle"]]
            return min(marks.distance(place, position) for place in reached)

        nearest = min(self.session.state.cuts, key=distance, default=None)
        self._pointed_cut = nearest if nearest and distance(nearest) < 1.5 * marks.REACH else None
        held = self._handle_at(position)
        self.setToolTip(cut_handles.TIPS.get(held[1], "Drag to move this cut") if held else "")
        under = self.chromosomes_at(position) if self.session.state.tool is Tool.POINTER else []
        before, self.pointed = self.pointed, under[0].id if under else None
        if (self._pointed_cut, self.pointed) != (pointed, before) or self.session.state.tool in BRUSHES:
            self.update()

    def _has_room(self, cell: Cell) -> bool:
        """In a crowded view, handles would be in the way of strokes."""
        return cell.width * self.view().m11() >= ROOM_FOR_HANDLES

    def _offers_handles(self) -> bool:
        session = self.session
        ready = self.session.state.outlines and session.state.tool is Tool.POINTER and not session.state.way
        return bool(ready and session.cell and self._has_room(session.cell))

    def _cuts_in_hand(self) -> list[Cut]:
        chosen, cuts = set(self.session.selection), self.session.state.cuts if self._offers_handles() else []
        own = [cut for cut in cuts if chosen.intersection(cut.between)]
        # The handles of several cuts would bury the chromosome.
        return [cut for cut in cuts if cut == self._pointed_cut or [cut] == own]

    def _handle_at(self, position: QPointF) -> tuple[Cut, Handle] | None:
        found = [
            (marks.distance(place, position), cut, handle)
            for cut in self._cuts_in_hand()
            for handle, place in cut_handles.handles(cut, self.view()).items()
        ]
        gap, cut, handle = min(found, key=lambda each: each[0], default=(0, None, None))
        return (cut, handle) if cut and handle and gap <= cut_handles.BUTTON else None

    def _here(self, chromosomes: Iterable[Chromosome]) -> list[Chromosome]:
        image = self.session.image
        return [c for c in chromosomes if c.image == image]

    def _in_sight(self, chromosomes: Iterable[Chromosome]) -> list[Chromosome]:
        seen = self.view().inverted()[0].mapRect(QRectF(self.rect()))
        top, left, bottom, right = seen.top(), seen.left(), seen.bottom() + 1, seen.right() + 1
        return [
            c
            for c in self._here(chromosomes)
            if (o := c.outline).top < bottom and o.left < right and o.bottom > top and o.right > left
        ]

    def _single(self) -> Chromosome | None:
        selected = self._here(self.session.selected)
        return selected[0] if len(selected) == 1 else None

    def _to_source(self, position: QPointF) -> Point:
        return source_point(self.view(), position)

    def _axis_at(self, position: QPointF) -> Chromosome | None:
        """The selected one, whose axis may run outside it."""
        axis = single.axis if (single := self._single()) else ()
        return (
            single if any(marks.distance(self.to_screen(p), position) <= marks.REACH for p in axis) else None
        )

    def _knob_at(self, position: QPointF) -> Chromosome | None:
        single, cell = self._single(), self.session.cell
        if not (single and cell and self._offers_handles()):
            return None
        knob = marks.centromere_knob(single, cell.width, self.to_screen)
        return single if marks.distance(knob, position) <= marks.REACH else None

    def _aside_at(self, position: QPointF) -> Chromosome | None:
        return next(
            iter(self._under(position, self.session.cell.set_aside if self.session.cell else ())), None
        )

    def _under(self, position: QPointF, chromosomes: tuple[Chromosome, ...]) -> list[Chromosome]:
        """Those that own the pixel or, failing that, whose tag is there; the smallest first."""
        point, seen = source_point(self.view(), position), self._in_sight(chromosomes)
        found = [c for c in seen if c.outline.contains(point)] or [
            c
            for c, tag in zip(seen, self._tags_of(seen), strict=True)
            if marks.distance(self.to_screen(tag.centre), position) <= marks.REACH
        ]
        return sorted(found, key=lambda c: c.outline.area)

    def _unclaimed_stain(self, position: QPointF) -> bool:
        """A near miss on a chromosome's rim is not a request for another."""
        rim = [position + QPointF(x, y) for x, y in ((4, 0), (-4, 0), (0, 4), (0, -4))]
        stained = self.display and self.display.stained(source_point(self.view(), position))
        return bool(stained) and not any(map(self.chromosomes_at, rim))

    def _tag_place(self, chromosome: Chromosome) -> QPointF:
        return self.to_screen(self._tags_of([chromosome])[0].centre)

    def _tags_of(self, chromosomes: Iterable[Chromosome]) -> list[Tag]:
        """Tags keep their places while the zoom does, so a gesture places only those of what it made."""
        cell, view, wanted = self.session.cell, self.view(), [(c.id, c.axis[0]) for c in chromosomes]
        if (key := (self.session.image, view.m11())) != self._tags[0]:
            self._tags = (key, {})
        if cell and not self._tags[1].keys() >= set(wanted):
            shown = self._in_sight(cell.chromosomes + cell.set_aside)
            self._tags = (key, place_tags(shown, cell.width, view.m11(), self._tags[1]))
        return [self._tags[1][each] for each in wanted]


def _draw_leader(painter: QPainter, tag: QPointF, chromosome: QPointF, dark_field: bool) -> None:
    line = QLineF(chromosome, tag)
    line.setLength(max(line.length() - HALF_HEIGHT, 1))
    painter.setPen(marks.pen(THEME.mark_paper if dark_field else THEME.mark_ink, 0.9))
    painter.drawLine(line)


def _tag(chromosome: Chromosome) -> str:
    if chromosome.reading is None and "class" not in chromosome.decided:
        return "…"
    return chromosome.label + ("✓" if chromosome.reviewed else "?" if chromosome.doubtful else "")
