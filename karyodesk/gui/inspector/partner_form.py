"""The chromosomes that look most like the selected one, each beside it."""

from concurrent.futures import ThreadPoolExecutor

from PySide6.QtCore import QRectF, QSize, QTimer
from PySide6.QtGui import QImage, QPainter
from PySide6.QtWidgets import QWidget

from karyodesk.editor import partners
from karyodesk.gui.state.session import Session
from karyodesk.gui.widgets import figures, words
from karyodesk.gui.widgets.gallery import Gallery, show_on
from karyodesk.model import edits
from karyodesk.model.case import Chromosome
from karyodesk.model.proposal import MARKER
from karyodesk.page import renderer

TILE, TILES = QSize(170, 260), 3
SHARPNESS = 2  # pixels drawn for each of the tile's
WIDEST = 48  # of a chromosome
POLL_MS = 30

_PAIRING = ThreadPoolExecutor(1)  # pairing a whole cell would stall the window


class PartnerForm(Gallery):
    MANUAL_PAGE = "tasks/other-stains.md#suggest-partner"

    def __init__(self, parent: QWidget, session: Session) -> None:
        assert session.renderer
        assert session.cell
        cell, [own] = session.cell, session.selected
        lead = (
            f"{words.named(own.label)} is on the left of each pair. "
            "Partners are ranked by size, shape and bands; classes play no part."
            + ("" if cell.by_size else " In a stain that it knows, the classifier is right more often.")
        )
        super().__init__(parent, "Suggest Partner", "Pair Them", lead)
        self._session, self._source, self._cell, self._own = session, session.renderer, cell, own
        self.partners: list[tuple[Chromosome, float]] = []
        count = min(TILES, len(cell.chromosomes) - 1)
        self._tiles = [self.add_tile("Comparing…", TILE, count) for _ in range(count)]
        self.save.setEnabled(False)
        pixels = {image.digest: session.renderer.pixels(image.digest) for image in cell.images}
        self._search = _PAIRING.submit(partners.suggest, cell, own.id, pixels.__getitem__)
        self._poll()

    def store(self) -> bool:
        own, other, cell = self._own.id, self.partners[self.chosen][0].id, self._session.cell
        if not (cell and {own, other} <= {c.id for c in cell.chromosomes}):
            raise edits.EditError("The cell has been proposed again meanwhile. Cancel, and ask once more.")
        paired = edits.pair(cell, own, other)
        return bool(self._session.edit("Pair", lambda _: paired))

    def _poll(self) -> None:
        if not self._search.done():
            QTimer.singleShot(POLL_MS, self, self._poll)
            return
        self.partners = self._search.result()
        for tile, (other, chance) in zip(self._tiles, self.partners, strict=True):
            where = (
                "Its present partner" if other.label == self._own.label != MARKER else f"Now in {other.label}"
            )
            tile.setText(f"{where} · {words.percent(chance)}")
            show_on(tile, self._picture(other))
        self.save.setEnabled(True)

    def _picture(self, other: Chromosome) -> QImage:
        picture = QImage(TILE * SHARPNESS, QImage.Format.Format_RGB32)
        picture.fill(renderer.DARK_FIELD if renderer.on_black(self._cell) else renderer.PAPER)
        both = [figures.figure(self._source, self._cell, c) for c in (self._own, other)]
        area = QRectF(8, 8, TILE.width() - 16, TILE.height() - 16)
        with QPainter(picture) as painter:
            figures.begin(painter)
            painter.scale(SHARPNESS, SHARPNESS)
            for figure, box in figures.line_up(both, area, WIDEST):
                painter.drawImage(box, figure.picture)
        return picture
