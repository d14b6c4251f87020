"""The foreground methods side by side, of which the reader picks one for a cell or a case."""

from functools import partial

from PySide6.QtCore import QSize
from PySide6.QtWidgets import QCheckBox, QWidget

from karyodesk.gui.state import gestures
from karyodesk.gui.state.session import Session
from karyodesk.gui.widgets import waiting
from karyodesk.gui.widgets.gallery import Gallery, show_on
from karyodesk.model import edits
from karyodesk.model.case import Method
from karyodesk.model.status import status
from karyodesk.page.display import Display, picture_of
from karyodesk.phrases import counted

TILE, COLUMNS = QSize(230, 200), 5
LEAD = (
    "Each picture is what one method keeps of this image. Choose the one in which the chromosomes are "
    "whole and apart. Whatever you have decided stays."
)


class MethodForm(Gallery):
    MANUAL_PAGE = "tasks/other-stains.md#compare-methods"

    def __init__(self, parent: QWidget, session: Session) -> None:
        waiting.load("karyodesk.engine.methods")
        from karyodesk.engine.methods import OFFERED  # slow to import, and seldom wanted

        super().__init__(parent, "Compare Methods", "Propose Again", LEAD)
        assert session.editor
        assert session.cell
        self._session, self._editor, self._cell, cell = session, session.editor, session.cell, session.cell
        captions = {"": "The networks, as usual"} | {name: each.title for name, each in OFFERED.items()}
        self.tiles = {name: self.add_tile(caption, TILE, COLUMNS) for name, caption in captions.items()}
        self.tiles.get(cell.method.foreground, self.tiles[""]).setChecked(True)
        self._others = [c.id for c in session.case.cells if c is not cell and status(c) in (None, "counted")]
        self.by_size = QCheckBox(
            "Order by size, with no human classes: for another species or an unknown stain"
        )
        self.by_size.setChecked(cell.by_size)
        others = counted(len(self._others), "other cell")
        self.everywhere = QCheckBox(f"Also for the rest of the case: {others} not yet reviewed")
        self.body.addWidget(self.by_size)
        self.body.addWidget(self.everywhere)
        self.everywhere.setVisible(bool(self._others))
        image = cell.images[0].digest
        show_on(self.tiles[""], Display.of(self._editor.pixels(image)).picture())
        session.progressed.connect(self._follow)
        self._editor.exchange.sketch(cell.id, image, list(OFFERED))
        session.refresh()

    def store(self) -> bool:
        method = Method(list(self.tiles)[self.chosen], self.by_size.isChecked())
        ids = [self._cell.id, *self._others] if self.everywhere.isChecked() else [self._cell.id]
        edits.order_by_size(self._cell, method.by_size)  # so that a refusal shows here
        stored = self._session.edit_cells(ids, "Choose method", partial(edits.use_method, method=method))
        gestures.resume(self._session)
        return bool(stored)

    def done(self, result: int) -> None:
        self._session.progressed.disconnect(self._follow)
        self._editor.exchange.sketch(self._cell.id, "", ())
        self._session.refresh()
        super().done(result)

    def _follow(self) -> None:
        for name, thumbnail in self._editor.exchange.thumbnails.items():
            if self.tiles[name].icon().isNull():
                show_on(self.tiles[name], picture_of(thumbnail))
        if held := self._session.engine.held(self._cell.id):
            self.fault.setText(held)
