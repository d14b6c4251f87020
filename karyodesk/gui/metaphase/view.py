"""The whole metaphase. It keeps the image that it and the close-up show in step with the session."""

from PySide6.QtCore import QRectF, QTimer, Signal
from PySide6.QtGui import QResizeEvent

from karyodesk.gui.metaphase.image_canvas import ImageCanvas
from karyodesk.gui.state.view_state import Change, ViewState
from karyodesk.gui.widgets import marks
from karyodesk.model.outline import Outline
from karyodesk.model.presentation import View
from karyodesk.page.display import Display, as_shown
from karyodesk.storage.case_file import CaseFileError
from karyodesk.storage.images import ImageError

MARGIN = 24  # screen pixels round the spread, for its numbers
CLOSEST_FIT = 4.0


class MetaphaseView(ImageCanvas):
    displayed = Signal()  # `display` is a new one

    def follow(self, change: Change) -> None:
        super().follow(change)
        before, state = change.before, change.after
        elsewhere = change.touches("editor", "image") or _region(before) != _region(state)
        if elsewhere or _tone(before) != _tone(state):
            self._load()
        if elsewhere or (_is_analysed(state) and not _is_analysed(before) and self._fitted and not self.drag):
            self.fit()
        elif change.touches("selection") and (single := self._single()) and not self.drag:
            self.reveal(single.outline)

    def fit(self) -> None:
        """The spread or, where the engine has found none, the whole image."""
        cell = self.session.cell
        if cell and cell.stain and (present := self._here(cell.chromosomes)):
            area = marks.bounds(c.outline for c in present)
            for m in cell.double_minutes if self.session.image == cell.images[0].digest else ():
                area |= QRectF(m.at[1] - m.radius, m.at[0] - m.radius, 2 * m.radius, 2 * m.radius)
            self._frame(area, MARGIN, CLOSEST_FIT)
        else:
            self.fit_image()
        self._fitted = True

    def fit_image(self) -> None:
        self._fitted = False
        if self.display:
            self._frame(QRectF(-0.5, -0.5, *self.display.shape[::-1]), 0, CLOSEST_FIT)

    def reveal(self, outline: Outline) -> None:
        """Pans to an outline that is wholly out of sight."""
        seen = self.view().mapRect(marks.bounds([outline]))
        if not seen.intersects(QRectF(self.rect())):
            self.move_view(seen.center(), 1, QRectF(self.rect()).center() - seen.center())

    def resizeEvent(self, event: QResizeEvent) -> None:
        if self._fitted:  # after napari has resized its own canvas
            QTimer.singleShot(0, self, self.fit)

    def _load(self) -> None:
        session, view, display = self.session, _view(self.session.state), None
        if session.renderer and session.cell:
            try:
                image, view = as_shown(session.cell, session.image) if view.colours else (session.image, view)
                levels = session.renderer.toning(session.cell, session.image)
                display = Display.of(session.renderer.pixels(image), view, session.cell.width, levels)
            except (CaseFileError, ImageError) as error:
                session.failed.emit(f"{session.cell.name}: {error}")
        self.show_display(display)
        self.displayed.emit()


def _view(state: ViewState) -> View:
    return state.cell.view if state.cell and not state.untouched else View()


def _tone(state: ViewState) -> object:
    view = _view(state)
    return view.tone, view.colours, state.cell.width if state.cell and view.enhancement else None


def _region(state: ViewState) -> object:
    return state.cell and state.cell.region


def _is_analysed(state: ViewState) -> bool:
    return bool(state.cell and state.cell.analysed and state.image not in state.cell.awaited)
