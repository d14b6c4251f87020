"""The calibration curve, and a close-up of a find: the same on the screen and in the report."""

import math

import cv2
import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QPolygonF, QTransform

from karyodesk.assays.dose.method.curve import Curve
from karyodesk.assays.dose.method.estimate import Estimate
from karyodesk.assays.dose.records import Find
from karyodesk.page.display import Display, picture_of
from karyodesk.page.flow import ACCENT, Block
from karyodesk.page.geometry import Box
from karyodesk.page.plots import LEFT, TEXT, Axes
from karyodesk.page.renderer import HINTS, INK
from karyodesk.page.text import text_width, write
from karyodesk.storage.images import Pixels

BAND, SAMPLE = QColor("#cfe0f0"), QColor("#c4500a")
FIND_SIZE = 300, 400  # pixels
MARK = QColor("#d6338f")


def calibration_plot(curve: Curve, result: Estimate | None, width: float, height: float) -> Block:
    """Each dose is read off at its yield, with its limits as a bar."""
    marks = [("Whole body", result.sample.mean, result.whole_body)] if result else []
    if result and result.partial_body:
        marks.append(("Partial body", result.partial_body.mean, result.partial_body.dose))
    doses = np.linspace(0, max([curve.highest_dose, *(dose.high for *_, dose in marks)]), 60).tolist()
    band = [curve.band_at(dose) for dose in doses]

    def paint(painter: QPainter) -> None:
        top = max(band[-1][1], *(point.limits[1] for point in curve.points))
        axes = Axes(painter, (width, height), (doses[-1], top), ("Dose, Gy", "Dicentrics a cell"))
        lower, upper = (list(zip(doses, side, strict=True)) for side in zip(*band, strict=True))
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(BAND)
        painter.drawPolygon(axes.polygon(lower + upper[::-1]))
        axes.line(((dose, curve.yield_at(dose)) for dose in doses), ACCENT, 0.4)
        painter.setBrush(INK)
        for point in curve.points:
            axes.line(((point.dose, limit) for limit in point.limits), INK, 0.2)
            painter.drawEllipse(axes.at(point.dose, point.mean), 0.55, 0.55)
        for name, mean, dose in marks:
            axes.line([(0, mean), (dose.value, mean), (dose.value, 0)], SAMPLE, 0.22, dashed=True)
            axes.line([(dose.low, mean), (dose.high, mean)], SAMPLE, 0.7)
            at, room = axes.at(dose.value, mean), text_width(name, TEXT, True)
            painter.fillRect(QRectF(at.x() - 0.8, at.y() - 0.8, 1.6, 1.6), SAMPLE)
            left = max(at.x() - room - 1.5, LEFT + 1)
            write(painter, Box(left, at.y() - 4.6, room + 1, 4), name, TEXT, SAMPLE, bold=True)

    return Block(height, paint, 2, keep=True)


def find_picture(pixels: Pixels, find: Find, typical: float) -> QImage:
    """Upright among its faded surroundings, since a crossing or a twist can pass for a centromere."""
    outline, (width, height) = find.outline, FIND_SIZE
    side = max(1.2 * math.hypot(outline.height, outline.width), 6 * typical)
    row, column = outline.top + outline.height / 2, outline.left + outline.width / 2
    top, left = max(int(row - side), 0), max(int(column - side), 0)
    display = Display.of(pixels[top : int(row + side), left : int(column + side)])
    own = cv2.GaussianBlur(outline.within(top, left, *display.shape).astype(np.float32), (0, 0), side / 50)
    strength = np.clip(0.4 + 3 * own, 0, 1)[..., None]
    faded = (display.background + (display.planes() - display.background) * strength).astype(np.uint8)
    down, across = np.subtract(find.axis[-1], find.axis[0])
    view = QTransform().translate(width / 2, height / 2).scale(height / side, height / side)
    view.rotateRadians(math.atan2(across, down)).translate(-column, -row)
    picture = QImage(width, height, QImage.Format.Format_RGB32)
    picture.fill(QColor(*[int(display.background)] * 3))
    reach = 0.6 * height / side * outline.area / max(math.hypot(down, across), outline.area**0.5)
    with QPainter(picture) as painter:
        painter.setRenderHints(HINTS)
        painter.setTransform(view)
        painter.drawImage(left, top, picture_of(faded))
        painter.resetTransform()
        painter.setPen(QColor("white"))
        painter.setBrush(MARK)
        for y, x in find.points:
            tip = view.map(QPointF(x + 0.5, y + 0.5)) + QPointF(reach, 0)
            painter.drawPolygon(QPolygonF([tip, tip + QPointF(26, -11), tip + QPointF(26, 11)]))
    return picture
