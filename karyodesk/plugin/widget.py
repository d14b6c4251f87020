"""The dock widget that analyses the plane on show of an image layer."""

from collections.abc import Mapping
from functools import partial
from html import escape

import numpy as np
from magicgui.widgets import CheckBox, ComboBox, Container, Label, PushButton, Table, Widget
from napari import Viewer
from napari.layers import Image, Layer
from napari.qt.threading import FunctionWorker
from pandas import DataFrame
from qtpy.QtWidgets import QSizePolicy

from karyodesk.api import Cell, analyze_all
from karyodesk.model.case import STAIN_NAMES
from karyodesk.plugin.layers import Plane, chromosome_layers

# The features that the widget lists, each with its heading and format.
COLUMNS = {
    "class": ("Class", "{}"),
    "confidence": ("Confidence", "{:.0%}"),
    "length_px": ("Length", "{:.0f} px"),
    "length_um": ("Length", "{:.1f} µm"),  # takes the place of the last, where it is known
}


class AnalysisWidget(Container[Widget]):
    """Each analysis adds layers of its own, so nothing that was painted on earlier ones is lost."""

    def __init__(self, napari_viewer: Viewer) -> None:
        self._viewer = napari_viewer
        self.image = ComboBox(label="Image", choices=self._images)
        stains = [("Detect", None), *((name, stain) for stain, name in STAIN_NAMES.items())]
        self.stain = ComboBox(label="Stain", choices=stains)
        self.by_size = CheckBox(text="Pair by size, with no human classes")
        self.button = PushButton(text="Analyse")
        self.summary = Label(value="Choose an image of a metaphase.")
        self.summary.native.setWordWrap(True)
        self.summary.native.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Minimum)
        self.table = Table()
        self.table.read_only = True
        options = Container[Widget](widgets=[self.image, self.stain])
        options.margins = (0, 0, 0, 0)
        super().__init__(widgets=[options, self.by_size, self.button, self.summary, self.table], labels=False)
        self.button.changed.connect(self.analyse)
        napari_viewer.layers.selection.events.active.connect(self._follow_selection)
        self._follow_selection()

    def analyse(self) -> None:
        layer: Image | None = self.image.value
        if layer is None:
            self._say("Open an image of a metaphase first.")
            return
        data = layer.data[0] if layer.multiscale else layer.data
        point = np.rint(layer.world_to_data(self._viewer.dims.point)).astype(int)
        index = np.clip(point, 0, np.subtract(data.shape[: layer.ndim], 1))[:-2]
        self.button.enabled = False
        self.table.clear()
        self._say("Analysing…")
        name = f"{layer.name} {index.tolist()}" if index.size else layer.name
        plane = data[tuple(index)] if index.size else data
        worker = FunctionWorker(
            analyze_all,
            plane,
            stain=self.stain.value,
            by_size=self.by_size.value,
            name=name,
            pixel_size=layer.metadata.get("pixel_size"),
        )
        worker.returned.connect(partial(self._show, name, len(index), _placement(layer, tuple(index))))
        worker.errored.connect(self._fail)
        worker.finished.connect(self._finish)
        worker.start()

    def _show(self, name: str, depth: int, placement: Mapping[str, object], cells: list[Cell]) -> None:
        if not cells:
            self._say("No metaphase was found.")
            return
        layers = chromosome_layers(name, [Plane(cells)], (1,) * depth + cells[0].image.shape[:2])
        for data, look, kind in layers:
            self._viewer.add_layer(Layer.create(data, look | placement, kind))
        features = layers[0][1]["features"].set_index("index")
        known = (key for key in COLUMNS if features[key].notna().any())
        shown = {COLUMNS[key][0]: features[key].map(COLUMNS[key][1].format) for key in known}
        self.table.value = DataFrame(shown)
        self.table.native.resizeColumnsToContents()
        self._say(*(line for cell in cells for line in _described(cell)))

    def _fail(self, error: Exception) -> None:
        self._say(f"The image could not be analysed: {error}")

    def _finish(self) -> None:
        self.button.enabled = True

    def _say(self, *lines: str) -> None:
        self.summary.value = "".join(f"<div>{escape(line)}</div>" for line in lines)

    def _images(self, _: object) -> list[tuple[str, Image]]:
        return [(layer.name, layer) for layer in self._viewer.layers if isinstance(layer, Image)]

    def _follow_selection(self) -> None:
        if isinstance(active := self._viewer.layers.selection.active, Image):
            self.image.reset_choices()
            self.image.value = active


def _placement(layer: Image, index: tuple[int, ...]) -> dict[str, object]:
    """Lays a layer of one plane over that plane of the image."""
    same = {
        key: getattr(layer, key) for key in ("scale", "rotate", "shear", "affine", "units", "axis_labels")
    }
    return same | {"translate": layer.translate + layer.scale * np.array([*index, 0, 0])}


def _described(cell: Cell) -> list[str]:
    flagged = ", ".join(dict.fromkeys(c.label for c in cell.chromosomes if c.flagged))
    remarks = cell.notice, flagged and f"Look at the bands of {flagged}."
    return [f"{cell.name}:", f"{cell.karyotype} proposed, not reviewed.", *filter(None, remarks)]
