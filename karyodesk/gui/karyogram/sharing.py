"""The karyogram on its way into another program, by the clipboard or by a drag, with no identifiers."""

import math
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory, mkdtemp

from PySide6.QtCore import QMimeData, Qt, QUrl
from PySide6.QtGui import QDrag, QGuiApplication, QImage, QPixmap
from PySide6.QtWidgets import QWidget

from karyodesk.gui.state.session import Session
from karyodesk.gui.widgets.clipboard import copy_figure
from karyodesk.gui.widgets.waiting import wait
from karyodesk.model import sizes
from karyodesk.model.case import Cell
from karyodesk.page import export, flow, partial
from karyodesk.page.layout import SHEET
from karyodesk.page.renderer import remarks
from karyodesk.page.sheet import draw_sheet, karyotype_of
from karyodesk.storage.atomic import ExportError

THUMBNAIL = 180
WIDEST, EDGE = 330.0, 2.0  # of copied partial karyograms, in millimetres


def copy(session: Session) -> None:
    if (renderer := session.renderer) and (cell := session.cell):

        def draw() -> QImage:
            return export.image_of(
                SHEET.width, SHEET.height, lambda painter: draw_sheet(painter, renderer, cell)
            )

        QGuiApplication.clipboard().setImage(wait("Copying…", draw))
        session.message.emit("The karyogram is on the clipboard, without identifiers.")


def copy_partial(session: Session) -> None:
    """Of the selection's classes or, with nothing selected, of those with a recorded abnormality."""
    if cell := session.cell:
        chosen = session.selected or [c for c in cell.chromosomes if c.abnormality]
        copy_partials(session, [cell], sorted({c.label for c in chosen}, key=sizes.rank))


def copy_partials(session: Session, cells: Sequence[Cell], labels: Sequence[str]) -> None:
    if not (session.renderer and cells and 0 < len(labels) <= partial.MOST_CLASSES):
        session.message.emit(f"Select chromosomes of up to {partial.MOST_CLASSES} classes first.")
        return
    cards = [partial.card(cell, labels, karyotype_of(cell), remarks(cell)) for cell in cells]
    across = min(len(cards), partial.MOST_ACROSS)
    width = min(across * (partial.width_of(cards, 1) + partial.GAP) - partial.GAP, WIDEST)
    blocks = partial.blocks(cards, session.renderer, width, 1)
    [page] = flow.paginate(blocks, math.inf)
    height = flow.height(blocks) - blocks[0].gap
    copy_figure(width + 2 * EDGE, height + 2 * EDGE, lambda painter: flow.draw(painter, page, EDGE, EDGE))
    session.message.emit("The partial karyogram is on the clipboard, without identifiers.")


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
