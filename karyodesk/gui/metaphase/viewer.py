"""The one adapter that knows napari: an image under a camera. Marks and the mouse belong to a canvas."""

import math
from collections.abc import Iterator
from functools import cached_property

import cv2
import numpy as np
from napari.components import ViewerModel
from napari.layers import Image
from napari.qt import QtViewer
from numpy.typing import NDArray
from PySide6.QtCore import QEvent, QPointF, QRect, QRectF, Qt, QTimer, Signal
from PySide6.QtGui import QCloseEvent, QResizeEvent, QShowEvent, QTransform
from PySide6.QtWidgets import QVBoxLayout, QWidget

from karyodesk.gui.widgets.theme import THEME
from karyodesk.page.display import Display

WHOLE = 2_500_000  # pixels; of a larger image the layer holds only what is round the view
MARGIN = 0.25  # of the view, on each side
STEP = 256  # pixels by which the layer grows
MOST_SLACK = 3  # times the image's area; beyond that it shrinks again


class _Keyless(QtViewer):  # type: ignore[misc]
    def _bind_shortcuts(self) -> None:
        """The keys are ours, and binding napari's is slow."""


class ImageViewer(QWidget):
    moved = Signal()

    def __init__(self) -> None:
        super().__init__()
        self._display: Display | None = None
        self._part = QRect()  # of the image, which the layer holds
        self._corner, self._step = QPointF(), 1  # of the layer's first pixel, and from each to the next
        self._model = model = ViewerModel()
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
        self._canvas.background_color_override = THEME.backdrop

    @cached_property
    def _layer(self) -> Image:
        """One for good: adding and removing layers is slow, and can crash the next paint."""
        ground = np.zeros((2, 2, 3), np.uint8)
        return self._model.add_image(ground, rgb=True, interpolation2d="linear", visible=False)

    def warm_up(self) -> Iterator[object]:
        """In steps and out of sight, since the first frame takes several times as long as any other."""
        yield self._layer
        self._layer.visible = True
        frame = self._surface.grab()
        self._layer.visible = False
        yield frame

    def cover(self, canvas: QWidget) -> None:
        """Lays a transparent widget over the image. Repainting it does not render the image again."""
        _fill(self._surface, canvas)

    def show_image(self, display: Display | None) -> None:
        if self._layer.visible != bool(display):  # setting it redraws the layer, changed or not
            self._layer.visible = bool(display)
        self._display, self._part = display, QRect()
        if display:
            self._look_again()
        else:
            self._canvas.background_color_override = THEME.backdrop

    def look_at(self, centre: QPointF, zoom: float) -> None:
        """`centre` is (column, row); `zoom` is screen pixels a source pixel."""
        if self._display and self.isVisible():
            seen = QRectF(QPointF(), self._surface.size().toSizeF() / zoom)
            seen.moveCenter(centre)
            self._hold(self._display, seen, zoom * self.devicePixelRatioF())
        centre, zoom = (centre - self._corner) / self._step, zoom * self._step
        self._camera.center = (0, centre.y(), centre.x())
        if not math.isclose(zoom, self._camera.zoom):
            self._camera.zoom = zoom

    def transform(self) -> QTransform:
        """From (column, row) to the covering widget."""
        centre, zoom = self._view()
        corner = QRectF(self._surface.rect()).center() - centre * zoom
        return QTransform(zoom, 0, 0, zoom, corner.x(), corner.y())

    def showEvent(self, event: QShowEvent) -> None:
        self._look_again()

    def resizeEvent(self, event: QResizeEvent) -> None:
        QTimer.singleShot(0, self, self._look_again)  # after napari has resized its own canvas

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.PaletteChange and not self._display:
            self._canvas.background_color_override = THEME.backdrop

    def closeEvent(self, event: QCloseEvent) -> None:
        self._qt_viewer.canvas.delete()

    def _view(self) -> tuple[QPointF, float]:
        row, column = self._camera.center[-2:]
        return QPointF(column, row) * self._step + self._corner, self._camera.zoom / self._step

    def _look_again(self) -> None:
        self.look_at(*self._view())

    def _hold(self, display: Display, seen: QRectF, zoom: float) -> None:
        """Sees that the layer holds what is `seen`, no coarser than the screen's own pixels."""
        needed = part = whole = QRect(0, 0, *display.shape[::-1])
        step = 1
        if math.prod(display.shape) > WHOLE:
            x, y = MARGIN * seen.width() + 2, MARGIN * seen.height() + 2
            needed = seen.adjusted(-1, -1, 1, 1).toAlignedRect() & whole
            part, step = seen.adjusted(-x, -y, x, y).toAlignedRect() & whole, max(int(1 / zoom), 1)
        if needed.isValid() and not (step == self._step and self._part.contains(needed)):
            self._part, self._corner, self._step = part, part.topLeft().toPointF(), step
            rows, columns = slice(part.top(), part.bottom() + 1), slice(part.left(), part.right() + 1)
            self._lay(display.planes(rows, columns, step))

    def _lay(self, planes: NDArray[np.uint8]) -> None:
        """Giving napari a new array costs several times a refresh, so images are laid on one that is kept."""
        rgb = cv2.cvtColor(planes, cv2.COLOR_GRAY2RGB) if planes.shape[2] == 1 else planes
        background, (height, width, _) = np.median(rgb[::16, ::16], axis=(0, 1)).astype(np.uint8), rgb.shape
        ground = kept = self._layer.data
        shape = np.maximum(kept.shape, (height + -height % STEP, width + -width % STEP, 3))
        if shape.prod() > MOST_SLACK * (height + STEP) * (width + STEP) * 3:
            shape = np.array(rgb.shape)
        if tuple(shape) != kept.shape:
            ground = np.empty(shape, np.uint8)
        ground[:] = np.tile(background, (ground.shape[1], 1))  # a row is copied faster than a pixel
        ground[:height, :width] = rgb
        if ground is kept:
            self._layer.refresh(thumbnail=False, highlight=False, extent=False)
        else:
            self._layer.data = ground
        self._canvas.background_color_override = background / 255

    def _on_camera(self, _event: object) -> None:
        self.moved.emit()


def _fill(parent: QWidget, child: QWidget) -> None:
    layout = QVBoxLayout(parent)
    layout.setContentsMargins(0, 0, 0, 0)
    layout.addWidget(child)
