"""The icon in each system's format."""

from pathlib import Path

from PIL import Image
from PySide6.QtGui import QImage, QPainter
from PySide6.QtSvg import QSvgRenderer

from installers.product import ROOT

DRAWING = ROOT / "resources" / "icons" / "karyodesk.svg"


def picture(side: int) -> Image.Image:
    image = QImage(side, side, QImage.Format.Format_RGBA8888)
    image.fill(0)
    with QPainter(image) as painter:
        QSvgRenderer(str(DRAWING)).render(painter)
    return Image.frombytes("RGBA", (side, side), bytes(image.constBits()))


def write(folder: Path) -> None:
    picture(256).save(folder / "karyodesk.ico")
    # The Dock expects a margin.
    picture(824).crop((-100, -100, 924, 924)).save(folder / "karyodesk.icns")
