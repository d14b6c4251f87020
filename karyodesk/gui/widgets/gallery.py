"""A dialog in which one of several pictures is chosen."""

from PySide6.QtCore import QRectF, QSize, Qt
from PySide6.QtGui import QIcon, QImage, QPainter, QPixmap
from PySide6.QtWidgets import QButtonGroup, QGridLayout, QToolButton, QWidget

from karyodesk.gui.widgets import theme
from karyodesk.gui.widgets.forms import Form

GAP, MARGIN = 6, 24


class Gallery(Form):
    def __init__(self, parent: QWidget, title: str, verb: str, lead: str) -> None:
        super().__init__(parent, title, verb)
        self._group, self._grid = QButtonGroup(self), QGridLayout()
        self.body.addWidget(theme.paragraph("", lead))
        self._grid.setSpacing(GAP)
        self.body.addLayout(self._grid)

    def add_tile(self, caption: str, size: QSize, columns: int) -> QToolButton:
        """The first is chosen until another is."""
        tile, number = QToolButton(), len(self._group.buttons())
        tile.setObjectName("tile")
        tile.setText(caption)
        tile.setIconSize(size)
        tile.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextUnderIcon)
        tile.setFixedSize(size + QSize(14, 18 + self.fontMetrics().height()))
        tile.setCheckable(True)
        tile.setChecked(not number)
        self._group.addButton(tile, number)
        fitting = max((self.room.width() - 2 * MARGIN) // (tile.width() + GAP), 1)
        self._grid.addWidget(tile, *divmod(number, min(columns, fitting)))
        return tile

    @property
    def chosen(self) -> int:
        return self._group.checkedId()


def show_on(tile: QToolButton, picture: QImage) -> None:
    ratio, smooth = tile.devicePixelRatioF(), Qt.TransformationMode.SmoothTransformation
    fitted = picture.scaled(tile.iconSize() * ratio, Qt.AspectRatioMode.KeepAspectRatio, smooth)
    padded = QPixmap(tile.iconSize() * ratio)  # so that all captions stand level
    padded.fill(Qt.GlobalColor.transparent)
    with QPainter(padded) as painter:
        painter.drawImage(QRectF(padded.rect()).center() - QRectF(fitted.rect()).center(), fitted)
    padded.setDevicePixelRatio(ratio)
    tile.setIcon(QIcon(padded))
