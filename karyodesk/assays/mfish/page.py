"""The M-FISH page: the karyogram, each chromosome's channels, and the exchanges that the colours propose."""

from collections.abc import Sequence
from functools import lru_cache, partial
from pathlib import Path

from PySide6.QtWidgets import QWidget

from karyodesk.analysis.pairing.exchanges import Exchange
from karyodesk.assays.mfish import layers, report
from karyodesk.assays.mfish.assay import MFISH
from karyodesk.assays.mfish.method.kit_table import read_kit
from karyodesk.assays.mfish.method.kits import KitError
from karyodesk.assays.mfish.method.painting import Painting
from karyodesk.assays.mfish.records import PAINT
from karyodesk.gui.assay.views import SHEET, AssayPage
from karyodesk.gui.files.cases import Cases
from karyodesk.gui.inspector.abnormality_dialog import AbnormalityDialog
from karyodesk.gui.karyogram.view import KaryogramView
from karyodesk.gui.state import gestures
from karyodesk.gui.state.posing import toggle_colours
from karyodesk.gui.state.session import Session
from karyodesk.gui.widgets import dialogs
from karyodesk.model import findings
from karyodesk.model.case import Cell
from karyodesk.page.flow import LABEL, PLAIN, WARNING, row


class MfishPage(AssayPage):
    MANUAL_PAGE = "tasks/mfish.md"

    def __init__(self, session: Session, cases: Cases) -> None:
        super().__init__(session)
        self.exchanges: Sequence[Exchange] = ()
        self._painting = lru_cache(maxsize=1)(
            lambda renderer, paint: layers.painting_of(paint, renderer.pixels)
        )
        self.karyogram = KaryogramView(session)
        self.middle.addWidget(self.karyogram, 1)
        self.record = self.button(self.verbs, "Record…", self._record, "Y; Return; Enter")
        self.dismiss = self.button(self.verbs, "Dismiss", self._dismiss, "N")
        self.button(self.outputs, "Colours or DAPI", partial(toggle_colours, session))
        self.key("Right", partial(gestures.step_chromosome, session, 1))
        self.key("Left", partial(gestures.step_chromosome, session, -1))

    @property
    def current(self) -> Exchange | None:
        """The open exchange of the selected chromosome or, with none selected, the best supported."""
        chosen = set(self.session.selection)
        pending = (exchange for exchange in self.exchanges if not _state(exchange))
        return next((exchange for exchange in pending if not chosen or chosen & set(exchange.ids)), None)

    def follow(self, cell: Cell | None) -> None:
        paint = cell and PAINT.of(cell)
        painting = self._painting(self.session.renderer, paint) if paint else None
        self.exchanges = layers.exchanges_in(cell, painting) if cell and painting else ()
        for button in (self.record, self.dismiss):
            button.setEnabled(bool(self.current))
        if self.current:
            self.prompt.setText(f"Proposed: {layers.described(self.current)}.")
        elif not all(map(_state, self.exchanges)):
            self.prompt.setText("No open exchange involves the selection. Click beside it to go back.")
        else:
            ready = painting and cell and cell.analysed
            self.prompt.setText("No exchange is open. Review the classes on the Cell page." if ready else "")
        if cell and painting:
            self._show(cell, painting)
        else:
            self.sheet.show_blocks(row((0, SHEET, "This cell has no dye images.", LABEL)))

    def _show(self, cell: Cell, painting: Painting) -> None:
        blocks = row((0, SHEET, f"{painting.kit.name}: {', '.join(painting.kit.dyes)}", LABEL))
        for exchange in self.exchanges:
            state = _state(exchange)
            said = f"{layers.described(exchange)}: {state or 'proposed'}"
            blocks += row((0, SHEET, said, PLAIN if state else WARNING), gap=1)
        chosen = (
            list(self.current.chromosomes)
            if self.current
            else self.session.selected[-1:] or [*cell.in_class("1")[:1]]
        )
        if len(chosen) == 1:
            chosen += [c for c in cell.in_class(chosen[0].label) if c != chosen[0]][:2]
        shown = [c for c in chosen if c.image == cell.images[0].digest]
        self.sheet.show_blocks(blocks + report.strips(painting, shown, SHEET, 52))

    def _record(self) -> None:
        session = self.session
        if (exchange := self.current) and session.cell and session.renderer:
            own = exchange.chromosomes[0]
            dialog = AbnormalityDialog(self, session, session.renderer, session.cell, own)
            balanced = f"{exchange.name}(?;?)"
            dialog.suggest(balanced if exchange.reciprocal else f"der({own.label}){balanced}", exchange.ids)
            dialog.open()

    def _dismiss(self) -> None:
        if exchange := self.current:
            self.session.edit("Dismiss exchange", lambda cell: findings.dismiss(cell, exchange.ids))


def choose_kit(window: QWidget, cases: Cases) -> None:
    def chosen(path: Path) -> None:
        try:
            cases.choose_for(MFISH, kit=read_kit(path))
        except KitError as error:
            dialogs.message(window, f"{error}.")

    dialogs.choose_file(window, "Choose the Kit's Labelling Table", cases.folder, dialogs.TABLES, chosen)


def _state(exchange: Exchange) -> str:
    """Empty while the reader has not settled its chromosomes."""
    if any(c.open_flag or not c.reviewed for c in exchange.chromosomes):
        return ""
    recorded = dict.fromkeys(c.abnormality for c in exchange.chromosomes if c.abnormality)
    return f"recorded as {', '.join(recorded)}" if recorded else "accepted as normal"
