"""What does not fit a small screen scrolls, so that nothing is ever out of reach."""

from PySide6.QtCore import QEvent, QObject, QSize, Qt
from PySide6.QtWidgets import QDialog, QScrollArea, QVBoxLayout, QWidget


def scrolled(content: QWidget) -> QScrollArea:
    """It looks like `content` alone for as long as that has room."""
    area = QScrollArea(widgetResizable=True)
    area.setFrameShape(QScrollArea.Shape.NoFrame)
    area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    area.setWidget(content)
    return area


class Dialog(QDialog):
    """It grows with its `content` up to the size of the program's window, and beyond that scrolls it."""

    def __init__(self, parent: QWidget, title: str) -> None:
        super().__init__(parent)
        self.setWindowTitle(title)
        while above := parent.parentWidget():
            parent = above
        self._main, self.content = parent, QWidget()
        self._area = scrolled(self.content)
        self.outer = QVBoxLayout(self)  # whatever else is added here stays in sight
        self.outer.setContentsMargins(0, 0, 0, 0)
        self.outer.addWidget(self._area, 1)
        self.content.installEventFilter(self)

    @property
    def room(self) -> QSize:
        return self._main.size().boundedTo(self._main.screen().availableSize())

    def setVisible(self, visible: bool) -> None:
        if visible:
            self.ensurePolished()
            self._grow(first=not self.testAttribute(Qt.WidgetAttribute.WA_Resized))
        super().setVisible(visible)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.LayoutRequest and self.isVisible():
            self._grow(first=False)
        return False

    def _grow(self, first: bool) -> None:
        content, margins, room = self.content, self.outer.contentsMargins(), self.room
        needed = content.sizeHint() if first else content.minimumSizeHint()
        present, sides = QSize(0, 0) if first else self.size(), margins.left() + margins.right()
        width = min(max(needed.width() + sides, present.width(), self.minimumWidth()), room.width())
        height = content.heightForWidth(width - sides) if content.hasHeightForWidth() else needed.height()
        rest = (
            self.outer.heightForWidth(width) if self.outer.hasHeightForWidth() else self.sizeHint().height()
        )
        height += rest - self._area.sizeHint().height()
        if height > room.height():
            width = max(width, needed.width() + sides + self._area.verticalScrollBar().sizeHint().width())
        self.resize(QSize(width, max(height, present.height())).boundedTo(room))
