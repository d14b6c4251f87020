"""The karyogram with its buttons, which stand wherever they take the least from the sheet."""

from collections.abc import Callable

from PySide6.QtCore import QPoint, QSize, Qt
from PySide6.QtGui import QAction, QResizeEvent
from PySide6.QtWidgets import QBoxLayout, QToolBar, QWidget

from karyodesk.gui.karyogram.adjustments import Adjustments
from karyodesk.gui.karyogram.view import KaryogramView
from karyodesk.gui.state.session import Session
from karyodesk.page.layout import SHEET

SMALLEST = QSize(280, 60)
BUTTONS = (
    ("Straighten", "Straighten All"),
    ("Align on Centromeres", "Ideograms"),
    ("Add Arrow", "Add Text"),
    ("Contrast and Enhancement…", "Invert", "Untouched Pixels"),
    ("Copy Karyogram",),
)


class KaryogramPane(QWidget):
    def __init__(self, session: Session, action: Callable[[str], QAction]) -> None:
        super().__init__()
        self.view = KaryogramView(session)
        self.view.setMinimumSize(SMALLEST)
        self.adjustments = Adjustments(session, self)
        self.adjustments.previewed.connect(self.view.preview)
        self._buttons = QToolBar(iconSize=QSize(18, 18))
        self._buttons.setObjectName("page")
        for number, group in enumerate(BUTTONS):
            if number:
                self._buttons.addSeparator()
            self._buttons.addActions([action(name) for name in group])
        self._layout = layout = QBoxLayout(QBoxLayout.Direction.TopToBottom, self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(0)
        layout.addWidget(self.view, 1)
        layout.addWidget(self._buttons)

    def adjust(self) -> None:
        """Opens the sliders to the left of the sheet, as far as the screen has room for them there."""
        size, screen = self.adjustments.sizeHint(), self.screen().availableGeometry()
        left = max(round(self.view.on_screen(SHEET).left()), 0)
        corner = self.mapToGlobal(QPoint(left - size.width(), self.height() - size.height()))
        self.adjustments.move(max(corner.x(), screen.left()), max(corner.y(), screen.top()))
        self.adjustments.open()

    def resizeEvent(self, event: QResizeEvent) -> None:
        wide, direction = self.width() * SHEET.height > self.height() * SHEET.width, QBoxLayout.Direction
        room = self._buttons.sizeHint()
        wide = wide and self.height() >= max(room.width(), room.height())  # or some would not show
        self._buttons.setOrientation(Qt.Orientation.Vertical if wide else Qt.Orientation.Horizontal)
        self._layout.setDirection(direction.LeftToRight if wide else direction.TopToBottom)
