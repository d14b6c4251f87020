"""The one adapter that knows napari: an image under a camera. Marks and the mouse belong to a canvas."""

import math

import numpy as np
from napari.components import ViewerModel
from napari.qt import QtViewer
from numpy.typing import NDArray
from PySide6.QtCore import QEvent, QPointF, Qt, Signal
from PySide6.QtGui import QCloseEvent, QTransform
from PySide6.QtWidgets import QVBoxLayout, QWidget

from karyodesk.gui.widgets.theme import THEME

STEP = 256  # source pixels by which the layer grows
MOST_SLACK = 3  # times the image's area; beyond that it shrinks again


class _Keyless(QtViewer):  # type: ignore[misc]
    def _bind_shortcuts(self) -> None:
        """The keys are ours, and binding napari's is slow."""


class ImageViewer(QWidget):
    moved = Signal()

    def __init__(self) -> None:
        super().__init__()
        model = ViewerModel()
        # One layer for good: adding and removing layers is slow, and can crash the next paint.
        self._layer = model.add_image(np.zeros((2, 2, 3), np.uint8), rgb=True, interpolation2d="linear")
        self._canvas, self._camera = model.canvas, model.scene.camera
        self._camera.events.zoom.connect(self._on_camera)
        self._camera.events.center.connect(self._on_camera)
        self._qt_viewer = _Keyless(model)
        self._surface: QWidget = self._qt_viewer.canvas.native
        # Left alone, napari would take drops and keys for itself.
        for widget in (self._qt_viewer, *self._qt_viewer.findChildren(QWidget)):
            widget.setAcceptDrops(False)
            widget.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._qt_viewer.dims.hide()
        self._qt_viewer.widget(0).layout().setContentsMargins(0, 0, 0, 0)
        _fill(self, self._qt_viewer)
        self.show_image(None)

    def warm_up(self) -> None:
        """Out of sight, since the first frame takes several times as long as any other."""
        self._layer.visible = True
        self._surface.grab()
        self._layer.visible = False

    def cover(self, canvas: QWidget) -> None:
        """Lays a transparent widget over the image. Repainting it does not render the image again."""
        _fill(self._surface, canvas)

    def show_image(self, rgb: NDArray[np.uint8] | None) -> None:
        if self._layer.visible != (rgb is not None):  # setting it redraws the layer, changed or not
            self._layer.visible = rgb is not None
        if rgb is None:
            self._canvas.background_color_override = THEME.backdrop
            return
        background, (height, width, _) = np.median(rgb[::16, ::16], axis=(0, 1)).astype(np.uint8), rgb.shape
        # Giving napari a new array costs several times a refresh, so images are laid on one that is kept.
        ground = kept = self._layer.data
        shape = np.maximum(kept.shape, (height + -height % STEP, width + -width % STEP, 3))
        if shape.prod() > MOST_SLACK * (height + STEP) * (width + STEP) * 3:
            shape = np.array(rgb.shape)
        if tuple(shape) != kept.shape:
            ground = np.empty(shape, np.uint8)
        ground[height:] = ground[:height, width:] = background
        ground[:height, :width] = rgb
        if ground is kept:
            self._layer.refresh(thumbnail=False, highlight=False, extent=False)
        else:
            self._layer.data = ground
        self._canvas.background_color_override = background / 255

    def look_at(self, centre: QPointF, zoom: float) -> None:
        """`centre` is (column, row); `zoom` is screen pixels a source pixel."""
        self._camera.center = (0, centre.y(), centre.x())
        if not math.isclose(zoom, self._camera.zoom):
            self._camera.zoom = zoom

    def transform(self) -> QTransform:
        """From (column, row) to the covering widget."""
        zoom, (row, column) = self._camera.zoom, self._camera.center[-2:]
        x, y = self._surface.width() / 2 - column * zoom, self._surface.height() / 2 - row * zoom
        return QTransform(zoom, 0, 0, zoom, x, y)

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.PaletteChange and not self._layer.visible:
            self.show_image(None)

    def closeEvent(self, event: QCloseEvent) -> None:
        self._qt_viewer.canvas.delete()

    def _on_camera(self, _event: object) -> None:
        self.moved.emit()


def _fill(parent: QWidget, child: QWidget) -> None:
    layout = QVBoxLayout(parent)
    layout.setContentsMargins(0, 0, 0, 0)
    layout.addWidget(child)
