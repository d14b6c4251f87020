"""Some classes across the cells. Only those on show are laid out, and each is drawn once it is ready."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace

from PySide6.QtCore import QDeadlineTimer, QEvent, QPointF, QRectF, QSizeF, Qt, QTimer, Signal
from PySide6.QtGui import (
    QColor,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QPalette,
    QPixmap,
    QResizeEvent,
    QShowEvent,
    QWheelEvent,
)
from PySide6.QtWidgets import QAbstractScrollArea, QWidget

from karyodesk.gui.bench import arrangement, drawing
from karyodesk.gui.bench.arrangement import Card, Row
from karyodesk.gui.bench.drawing import Placed, Spot
from karyodesk.gui.state.session import Session
from karyodesk.gui.widgets import figures, marks
from karyodesk.gui.widgets.figures import Figure
from karyodesk.gui.widgets.theme import THEME
from karyodesk.iscn import bands
from karyodesk.iscn.segments import Strand, whole
from karyodesk.model.case import Cell, Chromosome
from karyodesk.model.checks.aside import suspects
from karyodesk.model.proposal import CLASSES
from karyodesk.model.status import status
from karyodesk.model.worksheet import ARMS, Arm
from karyodesk.page.ideogram import stripes
from karyodesk.storage.case_file import CaseFileError
from karyodesk.storage.images import ImageError

BURST_MS = 12  # of making pictures, before the window is let answer again
QUIET_MS = 100  # before the next class is made ready
NOTCH = 120  # of the wheel

Next = Callable[[], tuple[str, Sequence[Cell]]]


@dataclass(frozen=True)
class Pointed:
    cell: Cell
    chromosome: Chromosome
    fraction: float  # of its axis


class Lineup(QAbstractScrollArea):
    """The lower bar scrolls by whole cells. The other is for a row that is zoomed beyond the page."""

    ticked = Signal(int, str)  # a cell, and an arm
    picked = Signal(int, int)  # a cell, and one of its chromosomes or 0
    zoomed = Signal(float)  # by the wheel, in notches
    shown = Signal()  # other cells, or more of them, are on show

    slim = arrangement.SLIM  # how narrow a chromosome may become, so that another row fits
    nothing = "No cell has chromosomes to compare."

    def __init__(self, session: Session, ticks: bool = False, aside: bool = False) -> None:
        """With `ticks`, it is the bench itself. With `aside`, it shows what is set aside too."""
        super().__init__()
        self._session, self._ticks, self._aside = session, ticks, aside
        self.labels: tuple[str, ...] = ()
        self.cells: Sequence[Cell] = ()
        self.rows: list[Row] = []
        self.look = replace(session.state.bench, zoom=1)
        self._next: Next | None = None
        self._figures: dict[object, tuple[Cell, list[Figure] | None]] = {}  # None where the image is damaged
        self._still: QPixmap | None = None
        self._drawn: dict[int, Placed] = {}  # by cell, what `_still` holds
        self._painted: set[int] = set()  # the cells that have reached the screen
        self._pointer: QPointF | None = None
        self._turned = 0  # of the wheel, short of a notch
        self._steps: Iterator[object] = iter(())
        self._timer = QTimer(self, singleShot=True)
        self._timer.timeout.connect(self._work)
        self.setFrameShape(QAbstractScrollArea.Shape.NoFrame)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)
        self.verticalScrollBar().setSingleStep(60)
        self.setCornerWidget(QWidget())
        self.setMinimumHeight(280)
        self.viewport().setBackgroundRole(QPalette.ColorRole.Window)
        self.viewport().setMouseTracking(True)
        self.setAccessibleName("The class in each cell")

    @property
    def cards(self) -> list[Card]:
        return [card for row in self.rows for card in row.cards]

    @property
    def level(self) -> bands.Level:
        return self.look.bands or (self._session.cell.view.bands if self._session.cell else 400)

    @property
    def is_ready(self) -> bool:
        """Whether all that is on show has reached the screen."""
        return all(card.cell.id in self._painted for card in self.cards)

    def show_classes(self, labels: Sequence[str], cells: Sequence[Cell], then: Next | None = None) -> None:
        """`then` gives the class that will probably follow, with its cells. It is made ready meanwhile."""
        turned, self.labels, self.cells, self._next = tuple(labels) != self.labels, tuple(labels), cells, then
        for bar in (self.horizontalScrollBar(), self.verticalScrollBar()) if turned else ():
            bar.blockSignals(True)
            bar.setValue(0)
            bar.blockSignals(False)
        self._arrange()

    def chromosomes_of(self, cell: Cell, labels: Sequence[str]) -> list[Chromosome]:
        aside = [c for label, c in suspects(cell) if label in labels] if self._aside else []
        # The abnormal homologue stands on the right, as it does in print.
        own = [c for label in labels for c in sorted(cell.in_class(label), key=lambda c: bool(c.abnormality))]
        return own + aside

    def draw_marks(self, painter: QPainter, card: Card, foot: QRectF) -> None:
        """What may change on a card while its pictures stay."""
        if not self._ticks:
            drawing.draw_note(painter, foot, status(card.cell) or "proposed")
        elif self._has_ticks(card):
            drawing.draw_ticks(painter, card, foot, self.labels[0])

    def turn_page(self, step: int) -> None:
        bar = self.horizontalScrollBar()
        bar.setValue(bar.value() + step * len(self.cards))

    def placed(self, cell_id: int) -> Placed:
        """Its copies that are drawn, each with its box in the viewport."""
        return [(figure, box.translated(0, -self._top)) for figure, box in self._drawn.get(cell_id, ())]

    def arms_in_sight(self, cell_id: int) -> list[Arm]:
        """Those that are on the screen, whole, in all its copies."""
        placed, sight = self.placed(cell_id), QRectF(self.viewport().visibleRegion().boundingRect())
        if not (placed and cell_id in self._painted):
            return []
        if self.verticalScrollBar().maximum():  # the ticks then lie over the chromosomes
            sight.setBottom(min(sight.bottom(), self._foot(self.cards[0]).top() - self._top))

        def part(arm: Arm, figure: Figure, box: QRectF) -> QRectF:
            waist = figure.waist * figure.scale(box)
            return box.adjusted(0, 0, 0, waist - box.height()) if arm == "p" else box.adjusted(0, waist, 0, 0)

        return [arm for arm in ARMS if all(sight.contains(part(arm, *each)) for each in placed)]

    def is_in_sight(self, cell_id: int) -> bool:
        return len(self.arms_in_sight(cell_id)) == len(ARMS)

    def tick_box(self, card: Card, arm: Arm) -> QRectF:
        return drawing.tick_boxes(self._foot(card))[arm].translated(0, -self._top)

    def pointed(self) -> Pointed | None:
        """The chromosome under the pointer."""
        if not (found := self._nearest()) or not self._pointer or not found[1].contains(self._pointer):
            return None
        figure, box = found
        return Pointed(figure.cell, figure.chromosome, figure.fraction_at(box, self._pointer))

    def spot(self) -> Spot | None:
        """The band that the pointer is level with, in the ideogram or in the nearest copy."""
        if not (at := self._pointer):
            return None
        if found := self._nearest():
            figure, box = found
            level = box.top() <= at.y() <= box.bottom()
            return Spot.at(figure.stripes, figure.fraction_at(box, at)) if level else None
        y, drawn = at.y() + self._top, stripes(self.strand)
        boxes = (row.ideogram for row in self.rows if row.ideogram)
        return next(filter(None, (Spot.at(drawn, (y - box.top()) / box.height()) for box in boxes)), None)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._arrange()

    def showEvent(self, event: QShowEvent) -> None:
        self._timer.start(0)

    def scrollContentsBy(self, dx: int, dy: int) -> None:
        if dx:
            self._arrange()
        self.viewport().update()

    def wheelEvent(self, event: QWheelEvent) -> None:
        turn = event.angleDelta()
        if event.modifiers() & Qt.KeyboardModifier.ControlModifier:
            self.zoomed.emit(turn.y() / NOTCH)
        elif self.verticalScrollBar().maximum() and abs(turn.y()) > abs(turn.x()):
            super().wheelEvent(event)
        else:
            self._turned += turn.x() + turn.y()
            notches = math.trunc(self._turned / NOTCH)
            self._turned -= notches * NOTCH
            self.horizontalScrollBar().setValue(self.horizontalScrollBar().value() - notches)

    def viewportEvent(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Leave:
            self._pointer = None
            self.viewport().update()
        return super().viewportEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self._pointer = event.position()
        active = self.pointed() or self._tick_at(self._pointer)
        self.viewport().setCursor(Qt.CursorShape.PointingHandCursor if active else Qt.CursorShape.ArrowCursor)
        self.viewport().update()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._pointer = event.position()
        if event.button() != Qt.MouseButton.LeftButton or not (card := self._card_at(self._pointer)):
            return
        if arm := self._tick_at(self._pointer):
            self.ticked.emit(card.cell.id, arm)
        elif pointed := self.pointed():
            self.picked.emit(card.cell.id, pointed.chromosome.id)
        elif self._pointer.y() + self._top < card.box.top() + drawing.CAPTION or not self._ticks:
            self.picked.emit(card.cell.id, 0)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self.viewport()) as painter:
            figures.begin(painter)
            painter.translate(0, -self._top)
            if not self.rows:
                drawing.draw_note(painter, QRectF(self.viewport().rect()), self.nothing)
                return
            painter.drawPixmap(0, 0, self._picture())
            for card in self.cards:
                if self.verticalScrollBar().maximum():
                    painter.fillRect(self._foot(card), drawing.field(card.cell))
                self.draw_marks(painter, card, self._foot(card))
            if (spot := self.spot()) and self._pointer:
                for row in self.rows:
                    placed = [each for card in row.cards for each in self._drawn.get(card.cell.id, ())]
                    drawing.draw_line(painter, row, self.strand, placed, spot)
                beside = self._pointer + QPointF(0, self._top - 16)
                if self._nearest():
                    marks.draw_tag(
                        painter, beside, spot.chromosome + spot.band, THEME.mark_paper, QColor(THEME.stroke)
                    )
        self._painted = set(self._drawn)

    @property
    def _top(self) -> int:
        return self.verticalScrollBar().value()

    @property
    def strand(self) -> Strand:
        return (
            (whole(self.labels[0], self.level),)
            if len(self.labels) == 1 and self.labels[0] in CLASSES
            else ()
        )

    def _foot(self, card: Card) -> QRectF:
        return drawing.foot(card, self._top + self.viewport().height())

    def _has_ticks(self, card: Card) -> bool:
        return self._ticks and bool(self.strand and self._drawn.get(card.cell.id))

    def _card_at(self, position: QPointF) -> Card | None:
        return next(
            (card for card in self.cards if card.box.contains(position + QPointF(0, self._top))), None
        )

    def _tick_at(self, position: QPointF) -> Arm | None:
        if not ((card := self._card_at(position)) and self._has_ticks(card)):
            return None
        return next((arm for arm in ARMS if self.tick_box(card, arm).contains(position)), None)

    def _nearest(self) -> tuple[Figure, QRectF] | None:
        """To the pointer, in the card that it is over."""
        if not ((at := self._pointer) and (card := self._card_at(at))):
            return None
        return min(
            self.placed(card.cell.id), key=lambda each: abs(each[1].center().x() - at.x()), default=None
        )

    def _rows(self, labels: Sequence[str], cells: Sequence[Cell]) -> list[Row]:
        def group(cell: Cell) -> arrangement.Group:
            return arrangement.group(cell, self.chromosomes_of(cell, labels), labels[0], self.look.straight)

        arms = None
        if len(labels) == 1 and (label := labels[0]) in CLASSES:
            share = bands.centromere(label, self.level) / bands.length(label, self.level)
            arms = share * bands.length(label), (1 - share) * bands.length(label)
        return arrangement.arrange(
            map(group, cells), arms, QSizeF(self.viewport().size()), self.look.zoom, self.slim
        )

    def _arrange(self) -> None:
        across, down, room = self.horizontalScrollBar(), self.verticalScrollBar(), self.viewport().height()
        first = min(across.value(), max(len(self.cells) - 1, 0))
        self.rows = self._rows(self.labels, self.cells[first:])
        self._still, self._drawn, self._painted = None, {}, set()
        on_show = len(self.cards)
        across.setRange(0, first if first + on_show >= len(self.cells) else len(self.cells) - 1)
        across.setPageStep(on_show)
        down.setRange(0, max(math.floor(self.rows[-1].box.bottom()) - room, 0) if self.rows else 0)
        down.setPageStep(room)
        for bar in (across, down):  # hiding one would change the room, and so what fits
            bar.setEnabled(bool(bar.maximum()))
        self._steps = self._prepare()
        self._timer.start(QUIET_MS if all(self._kept(card.group) for card in self.cards) else 0)
        self.viewport().update()
        self.shown.emit()

    def _prepare(self) -> Iterator[object]:
        """What the pointer and the next class will need. Nothing else is remembered."""
        wanted = [card.group for card in self.cards]
        if self._next:
            label, cells = self._next()
            yield (rows := self._rows([label], cells))
            wanted += [card.group for row in rows for card in row.cards]
        keys = set(map(self._key, wanted))
        self._figures = {key: kept for key, kept in self._figures.items() if key in keys}
        for each in wanted:
            yield (made := self.load(each))
            for figure in made or ():
                yield figure.hidden, figure.stripes

    def _work(self) -> None:
        """The cells on show come first, and the rest waits until they have reached the screen."""
        if not self.isVisible():
            return
        deadline, due = QDeadlineTimer(BURST_MS), [c.group for c in self.cards if not self._kept(c.group)]
        if due:
            self.viewport().update()
        for _ in map(self.load, due) if due else self._steps:
            if deadline.hasExpired():
                self._timer.start(0)
                return
        if due:
            self._timer.start(QUIET_MS)

    def _key(self, group: arrangement.Group) -> object:
        return (
            group.cell.id,
            tuple(c.id for c in group.copies),
            self.look.straight,
            self.level,
        )

    def _kept(self, group: arrangement.Group) -> tuple[Cell, list[Figure] | None] | None:
        """A tick makes a new cell, but changes nothing that is drawn."""
        kept, cell = self._figures.get(self._key(group)), group.cell
        same = kept and kept[0].chromosomes is cell.chromosomes and kept[0].view == cell.view
        return kept if same else None

    def load(self, group: arrangement.Group) -> list[Figure] | None:
        """None where the image cannot be read."""
        if kept := self._kept(group):
            return kept[1]
        cell, made, source = group.cell, None, self._session.renderer
        try:
            if source:
                made = [figures.figure(source, cell, c, self.look.straight, self.level) for c in group.copies]
        except (CaseFileError, ImageError) as error:
            self._session.message.emit(f"{cell.name}: {error}")
        self._figures[self._key(group)] = cell, made
        return made

    def _picture(self) -> QPixmap:
        """All that does not follow the pointer. Each card is painted onto it once it is ready."""
        fresh, ratio = self._still is None, self.devicePixelRatioF()
        if self._still is None:
            self._still = QPixmap(
                (QSizeF(self.viewport().width(), self.rows[-1].box.bottom()) * ratio).toSize()
            )
            self._still.setDevicePixelRatio(ratio)
            self._still.fill(QColor(THEME.chrome))
        with QPainter(self._still) as painter:
            figures.begin(painter)
            painter.setFont(self.font())
            for row in self.rows if fresh else ():
                drawing.draw_row(painter, row, self.strand)
            for card in self.cards:
                if card.cell.id not in self._drawn and (kept := self._kept(card.group)):
                    placed = self._drawn[card.cell.id] = drawing.place(card, kept[1]) if kept[1] else ()
                    mixed = {*self.labels, *(f.chromosome.label for f, _ in placed)} != {self.labels[0]}
                    drawing.draw_card(painter, card, card.cell.name, placed, self.look, mixed)
        return self._still
