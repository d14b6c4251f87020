"""While the reader looks at one cell, the next one's pictures are made, a little at a time."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import pairwise

from PySide6.QtCore import QObject, QTimer

from karyodesk.gui.state.session import Session
from karyodesk.gui.state.view_state import ViewState
from karyodesk.gui.widgets import marks
from karyodesk.gui.widgets.waiting import when_free
from karyodesk.model.case import Cell
from karyodesk.page.layout import lay_out
from karyodesk.page.renderer import Renderer
from karyodesk.storage.case_file import CaseFileError
from karyodesk.storage.images import ImageError

QUIET_MS = 400  # without a change, before it begins


class Prefetcher(QObject):
    def __init__(self, session: Session, density: Callable[[], float]) -> None:
        super().__init__(session)
        self._session, self._density = session, density
        self._cell: Cell | None = None
        self._steps: Iterator[object] = iter(())
        self._timer = QTimer(self, singleShot=True)
        self._timer.timeout.connect(lambda: when_free(self._step))
        session.watch(self._plan, "order", "cell")
        session.changed.connect(lambda: self._timer.start(QUIET_MS))

    def _plan(self, state: ViewState) -> None:
        following = (b for a, b in pairwise(state.order) if a is state.cell)
        if (cell := next(following, None)) is not self._cell:
            self._cell, renderer = cell, self._session.renderer
            self._steps = _steps(renderer, cell, self._density) if cell and renderer else iter(())

    def _step(self) -> None:
        if next(self._steps, None) is not None:
            self._timer.start(1)


def _steps(renderer: Renderer, cell: Cell, density: Callable[[], float]) -> Iterator[object]:
    """Each thing is remembered by what makes it."""
    with suppress(CaseFileError, ImageError):  # it is reported when the reader turns to that cell
        yield renderer.pixels(cell.images[0].digest)
        yield (layout := lay_out(cell))
        for placement in layout.placements:
            yield renderer.picture(cell, placement.chromosome, placement.transform, density() * layout.scale)
            yield marks.contour(placement.chromosome.outline)
