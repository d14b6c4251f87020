"""The karyogram's sheet under a camera: the way between millimetres, source pixels and the screen."""

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QColor, QTransform

from karyodesk.gui.canvas import Canvas
from karyodesk.gui.state.session import Session
from karyodesk.gui.widgets import marks
from karyodesk.model.case import Cell, Chromosome
from karyodesk.model.edits import fraction_along
from karyodesk.model.outline import Point
from karyodesk.model.proposal import point_along
from karyodesk.page.geometry import Box
from karyodesk.page.layout import SHEET, Layout, Placement
from karyodesk.page.renderer import fit, on_black, rectangle

MARGIN = 4  # screen pixels round the sheet
CLOSEST = 8.0  # times the fitted size


class SheetCanvas(Canvas):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.page = Layout(1, ())
        self.shown: Cell | None = None  # the cell as it is laid out there
        self._zoom, self._centre = 1.0, rectangle(SHEET).center()

    def reveal(self, box: Box) -> None:
        """Pans to a box that is wholly out of sight."""
        area, seen = self.on_screen(box), QRectF(self.rect())
        if self._zoom > 1 and not seen.intersects(area):
            self.move_view(area.center(), 1, seen.center() - area.center())

    def fit(self) -> None:
        self._zoom, self._centre = 1.0, rectangle(SHEET).center()
        self.update()

    def view(self) -> QTransform:
        area = QRectF(self.rect()).adjusted(MARGIN, MARGIN, -MARGIN, -MARGIN)
        scale = max(fit(area).m11(), 0.1) * self._zoom
        corner = area.center() - self._centre * scale
        return QTransform(scale, 0, 0, scale, corner.x(), corner.y())

    def density(self) -> float:
        """The screen's own pixels a millimetre."""
        return self.view().m11() * self.devicePixelRatioF()

    def on_screen(self, box: Box) -> QRectF:
        return self.view().mapRect(rectangle(box))

    def on_sheet(self, position: QPointF) -> tuple[float, float]:
        point = self.view().inverted()[0].map(position)
        return point.x(), point.y()

    def to_screen(self, placement: Placement) -> marks.ToScreen:
        view = self.view()
        return lambda point: view.map(QPointF(*placement.to_page(point)))

    def on_axis(self, placement: Placement, x: float, y: float) -> Point:
        axis = placement.chromosome.axis
        return point_along(axis, fraction_along(axis, placement.to_source(x, y)))

    def veil(self) -> QColor:
        return marks.faded("black" if self.shown and on_black(self.shown) else "white", 200)

    def move_view(self, position: QPointF, factor: float, shift: QPointF) -> None:
        anchor = QPointF(*self.on_sheet(position))
        self._zoom = min(max(self._zoom * factor, 1), CLOSEST)
        centre = anchor + (QRectF(self.rect()).center() - position - shift) / self.view().m11()
        # The sheet's edges go no further in than they stand when it is fitted.
        x, y = (
            min(max(value, side / 2 / self._zoom), side - side / 2 / self._zoom)
            for value, side in ((centre.x(), SHEET.width), (centre.y(), SHEET.height))
        )
        self._centre = QPointF(x, y)
        self.update()

    def chromosomes_at(self, position: QPointF) -> list[Chromosome]:
        placement = self.page.placement_at(*self.on_sheet(position))
        return [placement.chromosome] if placement else []
