"""The karyogram on its way into another program, by the clipboard or by a drag."""

from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory, mkdtemp

from PySide6.QtCore import QMimeData, Qt, QUrl
from PySide6.QtGui import QDrag, QImage, QPixmap
from PySide6.QtWidgets import QWidget

from karyodesk.gui.state.session import Session
from karyodesk.gui.widgets.clipboard import copy_figure
from karyodesk.page import export
from karyodesk.page.layout import SHEET, lay_out
from karyodesk.storage.atomic import ExportError

THUMBNAIL = 180


def copy(session: Session) -> None:
    if (renderer := session.renderer) and (cell := session.cell):
        copy_figure(SHEET.width, SHEET.height, lambda painter: renderer.draw(painter, cell, lay_out(cell)))
        session.message.emit("The karyogram is on the clipboard.")


def drag(source: QWidget, session: Session) -> None:
    """Offers a picture and a file, since some programs take only the one and some only the other."""
    if not (session.renderer and session.cell):
        return
    try:
        path = Path(mkdtemp(dir=_folder().name), "Karyogram.png")
        export.export(session.renderer, session.cell, path)
    except (ExportError, OSError) as error:
        session.message.emit(f"The karyogram cannot be dragged: {error}")
        return
    picture, data, dragged = QImage(str(path)), QMimeData(), QDrag(source)
    data.setImageData(picture)
    data.setUrls([QUrl.fromLocalFile(path)])
    dragged.setMimeData(data)
    dragged.setPixmap(
        QPixmap.fromImage(picture.scaledToWidth(THUMBNAIL, Qt.TransformationMode.SmoothTransformation))
    )
    dragged.exec(Qt.DropAction.CopyAction)


@cache
def _folder() -> TemporaryDirectory[str]:
    """Only this user can read it, and it goes when the program ends."""
    return TemporaryDirectory(prefix="karyodesk-")
