"""Cell Details: where the cell lies, its band level and its number of double minutes."""

from dataclasses import replace

from PySide6.QtWidgets import QCheckBox, QDoubleSpinBox, QLineEdit, QSpinBox, QWidget

from karyodesk.gui.state.session import Session
from karyodesk.gui.widgets import theme, words
from karyodesk.gui.widgets.forms import Choice, Form
from karyodesk.model import double_minutes
from karyodesk.model.case import Cell
from karyodesk.storage.images.calibration import COARSEST

BAND_LEVELS = range(200, 1001, 50)
MOST_MINUTES = 999


class CellForm(Form):
    MANUAL_PAGE = "tasks/cases.md#a-cells-status"

    def __init__(self, parent: QWidget, session: Session) -> None:
        super().__init__(parent, "Cell Details")
        assert session.cell
        self._session, self._cell, cell = session, session.cell.id, session.cell
        self.slide = QLineEdit(cell.slide)
        self.everywhere = QCheckBox("Also for every cell that has no slide yet")
        self.coordinates = QLineEdit(cell.coordinates, placeholderText="As in 112.4 / 23.7, or K34/2")
        self.pixel_size = QDoubleSpinBox(decimals=4, maximum=COARSEST, singleStep=0.001, suffix=" µm")
        self.pixel_size.setSpecialValueText("Not known")
        self.pixel_size.setValue(cell.pixel_size)
        self._size = self.pixel_size.value()  # as the field has rounded it
        estimate = cell.quality and cell.quality.band_level
        levels: dict[int | None, str] = {
            level: f"{level} (the estimate)" if level == estimate else str(level) for level in BAND_LEVELS
        }
        self.band_level = Choice({None: "Not confirmed", **levels}, cell.band_level)
        self.minutes = QSpinBox(maximum=max(MOST_MINUTES, cell.dmin), value=cell.dmin)
        self.minutes.setSpecialValueText("None")
        self.rows.addRow("Cell", theme.label(cell.name, "strong"))
        self.rows.addRow("Slide", self.slide)
        self.rows.addRow("", self.everywhere)
        self.rows.addRow("Stage coordinates", self.coordinates)
        self.rows.addRow("Pixel size", self.pixel_size)
        self.rows.addRow("Band level", self.band_level)
        self.rows.addRow("Double minutes", self.minutes)
        if cell.model:
            self.rows.addRow("Proposed by", theme.label(cell.model, "quiet"))
        if cell.quality:
            self.rows.addRow("Quality", theme.label(words.quality(cell.quality), "quiet"))
        self.view_only(session.state.access.locked)

    def store(self) -> bool:
        def change(cell: Cell) -> Cell:
            cell = replace(cell, slide=self.slide.text().strip())
            if cell.id != self._cell:
                return cell
            if (size := self.pixel_size.value()) != self._size:
                cell = replace(cell, images=tuple(replace(i, pixel_size=size) for i in cell.images))
            cell = double_minutes.set_number(cell, self.minutes.value())
            return replace(
                cell, coordinates=self.coordinates.text().strip(), band_level=self.band_level.value
            )

        others = (
            cell.id for cell in self._session.case.cells if not cell.slide and self.everywhere.isChecked()
        )
        return bool(self._session.edit_cells({self._cell, *others}, "Edit cell details", change))
