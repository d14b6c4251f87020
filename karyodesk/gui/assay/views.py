"""What the assays' pages are built from: the field, a gallery, and a sheet of results."""

from collections.abc import Callable, Hashable, Sequence

from PySide6.QtCore import QPointF, QRectF, QSignalBlocker, QSize, Qt, Signal
from PySide6.QtGui import (
    QColor,
    QIcon,
    QImage,
    QKeySequence,
    QPainter,
    QPaintEvent,
    QPixmap,
    QShortcut,
    QShowEvent,
    QTransform,
)
from PySide6.QtWidgets import (
    QFrame,
    QGridLayout,
    QHBoxLayout,
    QListWidget,
    QListWidgetItem,
    QPushButton,
    QVBoxLayout,
    QWidget,
)

from karyodesk.gui.canvas import Canvas, Drag
from karyodesk.gui.cells.banner import Banner
from karyodesk.gui.cells.cell_list import CellList
from karyodesk.gui.files import output
from karyodesk.gui.state import gestures
from karyodesk.gui.state.session import Session
from karyodesk.gui.widgets import marks, theme
from karyodesk.gui.widgets.rows import Row
from karyodesk.gui.widgets.scrolling import scrolled
from karyodesk.gui.widgets.theme import THEME
from karyodesk.model.case import Cell, Chromosome
from karyodesk.model.outline import Point
from karyodesk.page import flow
from karyodesk.page.assay import draw_within
from karyodesk.page.display import Display
from karyodesk.page.renderer import HINTS, PAPER

SIDE, CELLS = 390, 190  # screen pixels
SHEET, MARGIN = 98.0, 4.0  # millimetres
TILE = QSize(108, 144)

Overlay = Callable[[QPainter, QTransform, Cell], None]


class FieldView(Canvas):
    """The cell's first image, under the page's own marks."""

    clicked = Signal(object)  # a Point

    def __init__(
        self, session: Session, overlay: Overlay, looped: Callable[[list[Point]], None] | None = None
    ) -> None:
        self._image: tuple[object, QImage] = (None, QImage())
        self._moved = QTransform()
        super().__init__(session)
        self._overlay, self._looped = overlay, looped
        self.setMinimumSize(240, 200)

    def picture(self) -> QImage:
        cell, editor = self.session.cell, self.session.editor
        if (key := (editor, cell and cell.images[0].digest)) != self._image[0]:
            self._image, self._moved = (key, QImage()), QTransform()
            try:
                if cell and editor:
                    self._image = key, Display.of(editor.pixels(cell.images[0].digest)).picture()
            except output.FAULTS as error:
                self.session.message.emit(str(error))
        return self._image[1]

    def view(self) -> QTransform:
        """It frames the spread or, where the reader may draw anywhere, the whole image."""
        frame, cell = QRectF(self.picture().rect()).translated(-0.5, -0.5), self.session.cell
        if cell and not self._looped and (present := cell.in_image(cell.images[0].digest)):
            frame = marks.bounds(c.outline for c in present).adjusted(
                *[s * cell.width for s in (-2, -2, 2, 2)]
            )
        scale = min(self.width() / max(frame.width(), 1), self.height() / max(frame.height(), 1), 6)
        corner = QRectF(self.rect()).center() - frame.center() * scale
        return QTransform(scale, 0, 0, scale, corner.x(), corner.y()) * self._moved

    def move_view(self, position: QPointF, factor: float, shift: QPointF) -> None:
        if 1 <= self._moved.m11() * factor <= 20:
            corner = position * (1 - factor) + shift
            self._moved *= QTransform(factor, 0, 0, factor, corner.x(), corner.y())
        elif factor < 1:
            self._moved = QTransform()
        self.update()

    def to_source(self, position: QPointF) -> Point:
        place = self.view().inverted()[0].map(position)
        return place.y(), place.x()

    def chromosomes_at(self, position: QPointF) -> list[Chromosome]:
        return []

    def click(self, position: QPointF, adding: bool) -> None:
        self.clicked.emit(self.to_source(position))

    def begin(self, position: QPointF, cell: Cell) -> Drag | None:
        return _Loop(self, position, self._looped) if self._looped else None

    def cursor_at(self, position: QPointF) -> Qt.CursorShape:
        return Qt.CursorShape.CrossCursor

    def draw_still(self, painter: QPainter, cell: Cell) -> None:
        painter.fillRect(self.rect(), QColor(THEME.backdrop))
        painter.setRenderHints(HINTS)
        painter.setTransform(self.view())
        painter.drawImage(QPointF(-0.5, -0.5), self.picture())

    def draw_live(self, painter: QPainter, cell: Cell) -> None:
        self._overlay(painter, self.view(), cell)


class _Loop:
    def __init__(self, field: FieldView, start: QPointF, done: Callable[[list[Point]], None]) -> None:
        self._field, self._points, self._done = field, [field.to_source(start)], done

    def move(self, position: QPointF) -> None:
        self._points.append(self._field.to_source(position))

    def paint(self, painter: QPainter) -> None:
        painter.setPen(marks.pen(THEME.stroke, 2))
        painter.drawPolyline(marks.polygon(self._field.view(), self._points))

    def finish(self) -> None:
        self._done(self._points)


class Tiles(QListWidget):
    """One row of captioned pictures. Each is made once while it stays on show."""

    def __init__(self) -> None:
        super().__init__()
        self._icons: dict[Hashable, QIcon] = {}
        self._keys: list[Hashable] = []
        self.setViewMode(QListWidget.ViewMode.IconMode)
        self.setMovement(QListWidget.Movement.Static)
        self.setWrapping(False)
        self.setIconSize(TILE)
        self.setObjectName("tiles")
        self.setFixedHeight(TILE.height() + self.fontMetrics().height() + 40)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setHorizontalScrollMode(QListWidget.ScrollMode.ScrollPerPixel)

    def offer(
        self, tiles: Sequence[tuple[Hashable, str, bool | None]], make: Callable[[int], QImage], row: int
    ) -> None:
        """Each tile has a key, a caption and the reader's verdict."""
        keys = [key for key, _, _ in tiles]
        with QSignalBlocker(self):
            if keys != self._keys:
                self._icons = {key: self._icons.get(key) or self._icon(make(n)) for n, key in enumerate(keys)}
                self._keys = keys
                self.clear()
                for key in keys:
                    QListWidgetItem(self._icons[key], "", self).setSizeHint(
                        TILE + QSize(16, self.fontMetrics().height() + 18)
                    )
            for n, (_, caption, verdict) in enumerate(tiles):
                item, font = self.item(n), self.font()
                font.setBold(bool(verdict))
                font.setStrikeOut(verdict is False)
                item.setText({None: f"{caption}?", True: f"{caption} ✓", False: caption}[verdict])
                item.setFont(font)
            self.setCurrentRow(row)

    def step(self, by: int) -> None:
        if self.count():
            self.setCurrentRow((self.currentRow() + by) % self.count())

    def _icon(self, picture: QImage) -> QIcon:
        padded, icon = QPixmap(TILE * 2), QIcon()
        padded.fill(Qt.GlobalColor.transparent)
        with QPainter(padded) as painter:
            painter.setRenderHints(HINTS)
            draw_within(painter, QRectF(padded.rect()), picture)
        for mode in (QIcon.Mode.Normal, QIcon.Mode.Selected):  # or the chosen one would be tinted
            icon.addPixmap(padded, mode)
        return icon


class Sheet(QWidget):
    """Blocks, as the report prints them."""

    def __init__(self) -> None:
        super().__init__()
        self._blocks: Sequence[flow.Block] = ()

    def show_blocks(self, blocks: Sequence[flow.Block]) -> None:
        self._blocks = blocks
        self.setAccessibleDescription("\n".join(block.text for block in blocks if block.text))
        self.setMinimumHeight(round((flow.height(blocks) + 2 * MARGIN) * self._scale))
        self.update()

    @property
    def _scale(self) -> float:
        return (SIDE - 12) / (SHEET + 2 * MARGIN)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), PAPER)
            painter.setRenderHints(HINTS)
            painter.scale(self._scale, self._scale)
            flow.draw(painter, flow.paginate(self._blocks, 1e9)[0], MARGIN, MARGIN)


class AssayPage(QWidget):
    """The cells, the work on one of them under a bar, and the results."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session, self.sheet, self.prompt = session, Sheet(), theme.paragraph()
        self.cells, self.middle = CellList(session, self.cell_row), QVBoxLayout()
        self.verbs, self.outputs = theme.row(), theme.row()
        self.prompt.setFixedHeight(2 * self.fontMetrics().height())
        self.cells.setFixedWidth(CELLS)
        bar, foot, side = QFrame(), QFrame(), QVBoxLayout()
        for frame, name, line in ((bar, "review", self.verbs), (foot, "foot", self.outputs)):
            frame.setObjectName(name)
            line.setContentsMargins(10, 6, 10, 6)
            frame.setLayout(line)
        self.verbs.addWidget(self.prompt, 1)
        self.middle.addWidget(Banner(session, by_hand=False))
        for widget in (scrolled(self.sheet), foot):
            widget.setFixedWidth(SIDE)
            side.addWidget(widget)
        layout = QGridLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(0)
        layout.addWidget(self.cells, 0, 0, 2, 1)
        layout.addWidget(bar, 0, 1, 1, 2)
        layout.addLayout(self.middle, 1, 1)
        layout.addLayout(side, 1, 2)
        layout.setColumnStretch(1, 1)
        layout.setRowStretch(1, 1)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.key("Down; PgDown", lambda: gestures.step_cell(session, 1))
        self.key("Up; PgUp", lambda: gestures.step_cell(session, -1))
        session.watch(lambda _: self._follow(), "case", "cell", "selection", "access", "dark")

    def follow(self, cell: Cell | None) -> None:
        raise NotImplementedError

    def cell_row(self, cell: Cell) -> Row | None:
        """In the list of cells; None leaves it as on the other pages."""
        return None

    def key(self, keys: str, run: Callable[[], object], repeats: bool = True) -> None:
        shortcut = QShortcut(self)
        shortcut.setKeys(QKeySequence.listFromString(keys))
        shortcut.setAutoRepeat(repeats)
        shortcut.activated.connect(run)

    def button(self, line: QHBoxLayout, text: str, run: Callable[[], object], keys: str = "") -> QPushButton:
        """A held key decides one thing only."""
        button = QPushButton(f"{text} ({keys.partition(';')[0]})" if keys else text)
        button.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        button.clicked.connect(lambda: run())
        if keys:
            self.key(keys, run, repeats=False)
        line.addWidget(button)
        return button

    def showEvent(self, event: QShowEvent) -> None:
        self._follow()

    def _follow(self) -> None:
        if self.isVisible() and self.session.editor:
            try:
                self.follow(self.session.cell)
            except output.FAULTS as error:
                self.session.message.emit(str(error))
