"""The karyogram as a file or on paper."""

import io
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import tifffile
from PIL import Image, PngImagePlugin
from PySide6.QtCore import QBuffer, QLocale, QMarginsF, QRectF, QSize, QSizeF
from PySide6.QtGui import (
    QGuiApplication,
    QImage,
    QPagedPaintDevice,
    QPageLayout,
    QPageSize,
    QPainter,
    QPdfWriter,
)
from PySide6.QtSvg import QSvgGenerator

from karyodesk.model.case import Cell
from karyodesk.model.report import Paper
from karyodesk.page.layout import SHEET
from karyodesk.page.renderer import HINTS, PAPER, Renderer, fit
from karyodesk.page.sheet import draw_sheet
from karyodesk.page.text import FAMILY
from karyodesk.progress import steps
from karyodesk.storage import atomic
from karyodesk.storage.atomic import EXPORT_MARK, ExportError

FORMATS = {"PDF": (".pdf",), "PNG": (".png",), "TIFF": (".tif", ".tiff"), "SVG": (".svg",)}
DPI = 300
MM_AN_INCH = 25.4

Draw = Callable[[QPainter], None]  # in millimetres


def start_without_display() -> None:
    """Text needs a Qt application. This makes one that opens no window, unless there is one already."""
    if QGuiApplication.instance() is None:
        # Elsewhere the native platform needs no display, and only it knows the system's fonts.
        QGuiApplication(["karyodesk", *(["-platform", "offscreen"] if sys.platform == "linux" else [])])


def export(renderer: Renderer, cell: Cell, path: Path, origin: str = "") -> None:
    """Writes the format that the suffix names. Raises ExportError."""
    encoders = {"PDF": _pdf, "PNG": _png, "TIFF": _tiff, "SVG": _svg}
    kind = next((kind for kind, suffixes in FORMATS.items() if path.suffix.lower() in suffixes), None)
    if kind is None:
        raise ExportError(f"{path} must end in .pdf, .png, .tif or .svg")
    atomic.write(path, encoders[kind](lambda painter: draw_sheet(painter, renderer, cell, origin)))


def usual_paper() -> Paper:
    """Where the user is."""
    letter = QLocale.system().territory() in (QLocale.Country.UnitedStates, QLocale.Country.Canada)
    return "Letter" if letter else "A4"


def page_layout() -> QPageLayout:
    size = QPageSize(QPageSize.PageSizeId[usual_paper()])
    return QPageLayout(
        size, QPageLayout.Orientation.Landscape, QMarginsF(7, 7, 7, 7), QPageLayout.Unit.Millimeter
    )


def portrait(paper: Paper) -> QPageLayout:
    layout = QPageLayout(
        QPageSize(QPageSize.PageSizeId[paper]), QPageLayout.Orientation.Portrait, QMarginsF()
    )
    layout.setMode(QPageLayout.Mode.FullPageMode)
    return layout


@contextmanager
def printing(device: QPagedPaintDevice) -> Iterator[QPainter]:
    """On a printer, its preview or a PDF."""
    painter = QPainter()
    if not painter.begin(device):
        raise ExportError("the printer could not be started")
    try:
        yield painter
    except BaseException:
        if abort := getattr(device, "abort", None):  # or a printer would print the pages so far
            abort()
        raise
    finally:
        painter.end()


def print_pages(
    device: QPagedPaintDevice, size: QSizeF, count: int, draw: Callable[[QPainter, int], None]
) -> None:
    """Those that the user chose. `draw` takes a page's number, from 0, and paints in millimetres."""
    chosen = device.pageRanges()
    numbers = [n for n in range(count) if chosen.isEmpty() or chosen.contains(n + 1)]
    with printing(device) as painter:
        scale = min(device.width() / size.width(), device.height() / size.height())
        painter.scale(scale, scale)
        for number in steps(numbers, "Drawing pages"):
            if number > numbers[0]:
                device.newPage()
            draw(painter, number)


def print_sheet(draw: Draw, device: QPagedPaintDevice) -> None:
    with printing(device) as painter:
        painter.setTransform(fit(QRectF(0, 0, device.width(), device.height())))
        draw(painter)


def pdf(title: str, layout: QPageLayout, print_on: Callable[[QPagedPaintDevice], None]) -> bytes:
    buffer = QBuffer()
    buffer.open(QBuffer.OpenModeFlag.WriteOnly)
    writer = QPdfWriter(buffer)
    writer.setCreator("Karyodesk")
    writer.setTitle(title)
    writer.setPageLayout(layout)
    print_on(writer)
    return bytes(buffer.data().data())


def _pdf(draw: Draw) -> bytes:
    return pdf("Karyogram", page_layout(), lambda device: print_sheet(draw, device))


def _dots() -> QSize:
    return QSize(round(SHEET.width * DPI / MM_AN_INCH), round(SHEET.height * DPI / MM_AN_INCH))


def image_of(width: float, height: float, draw: Draw) -> QImage:
    """Of that many millimetres of paper."""
    dots = DPI / MM_AN_INCH
    image = QImage(round(width * dots), round(height * dots), QImage.Format.Format_RGB32)
    image.fill(PAPER)
    with QPainter(image) as painter:
        painter.setRenderHints(HINTS)
        painter.scale(dots, dots)
        draw(painter)
    image.setDotsPerMeterX(round(1000 * dots))
    image.setDotsPerMeterY(image.dotsPerMeterX())
    return image


def _raster(draw: Draw) -> Image.Image:
    image = image_of(SHEET.width, SHEET.height, draw)
    image.convertTo(QImage.Format.Format_RGBX8888)
    return Image.frombytes("RGB", (image.width(), image.height()), bytes(image.constBits()), "raw", "RGBX")


def _png(draw: Draw) -> bytes:
    file, info = io.BytesIO(), PngImagePlugin.PngInfo()
    info.add_text("Software", EXPORT_MARK)
    _raster(draw).save(file, "PNG", dpi=(DPI, DPI), pnginfo=info, compress_level=3)
    return file.getvalue()


def _tiff(draw: Draw) -> bytes:
    file = io.BytesIO()
    tifffile.imwrite(
        file,
        np.asarray(_raster(draw)),
        photometric="rgb",
        compression="lzw",
        predictor=True,
        resolution=(DPI, DPI),
        software=EXPORT_MARK,
        metadata=None,
    )
    return file.getvalue()


def _svg(draw: Draw) -> bytes:
    buffer = QBuffer()
    generator = QSvgGenerator(QSvgGenerator.SvgVersion.Svg11)
    generator.setOutputDevice(buffer)
    generator.setResolution(DPI)
    generator.setSize(_dots())
    generator.setViewBox(QRectF(0, 0, _dots().width(), _dots().height()))
    generator.setTitle("Karyogram")
    generator.setDescription(EXPORT_MARK)
    with QPainter(generator) as painter:
        painter.setTransform(fit(generator.viewBoxF()))
        draw(painter)
    # The font is not embedded, and a viewer that lacks it would fall back to a serif.
    family = f'font-family="{FAMILY}'.encode()
    return bytes(buffer.data().data()).replace(family, family + b", Arial, sans-serif")
