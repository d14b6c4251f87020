"""A cell's images, the metaphase, and a cluster close up."""

from PySide6.QtCore import QSignalBlocker, QSize, Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QSplitter, QTabBar, QVBoxLayout, QWidget

from karyodesk.gui.metaphase.close_up import CloseUp
from karyodesk.gui.metaphase.count_tool import CountBar
from karyodesk.gui.metaphase.view import MetaphaseView
from karyodesk.gui.metaphase.viewer import ImageViewer
from karyodesk.gui.state.session import Session
from karyodesk.gui.state.view_state import Tool, ViewState

SMALLEST = QSize(240, 32)  # of either viewer


class MetaphasePane(QWidget):
    def __init__(self, session: Session, viewer: ImageViewer, second: ImageViewer) -> None:
        super().__init__()
        self._session = session
        self.viewer, self._second = viewer, second
        self.viewer.setMinimumSize(SMALLEST)
        self.metaphase = MetaphaseView(session, self.viewer)
        self.close_up = CloseUp(session, self._second)
        self.cards = self.close_up.cards
        self.count = CountBar(session)
        self.images = QTabBar(documentMode=True, expanding=False, elideMode=Qt.TextElideMode.ElideMiddle)
        self.images.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.images.hide()
        self._second.setMinimumSize(SMALLEST)
        self.splitter = QSplitter(Qt.Orientation.Vertical, handleWidth=1)
        for index, part in enumerate((self.viewer, self._second)):
            self.splitter.addWidget(part)
            self.splitter.setStretchFactor(index, 1)  # so that they keep their proportions
        self.splitter.setCollapsible(0, False)
        self.splitter.setMinimumWidth(SMALLEST.width())  # even side by side, since a narrow pane stacks them
        self.splitter.setSizes([2000, 1100])
        _lay_out(QVBoxLayout(self), (self.count, 0), (self.images, 0), (self.splitter, 1))
        self.metaphase.displayed.connect(lambda: self.close_up.show_display(self.metaphase.display))
        self.images.currentChanged.connect(self._show_image)
        # A count wants the close-up's room.
        session.watch(lambda state: self._second.setHidden(state.tool is Tool.COUNT), "tool")
        session.watch(self._list_images, "cell", "image")

    def abandon(self) -> bool:
        """Drops the drag under way, or the way that is being previewed. Returns whether there was one."""
        previewing = self._session.state.way is not None
        self._session.show(way=None)
        return self.metaphase.abandon() | self.close_up.abandon() | previewing

    def resizeEvent(self, event: QResizeEvent) -> None:
        wide = self.width() > max(1.3 * self.height(), 2.2 * SMALLEST.width())
        self.splitter.setOrientation(Qt.Orientation.Horizontal if wide else Qt.Orientation.Vertical)

    def _show_image(self, index: int) -> None:
        if cell := self._session.cell:
            self._session.about_to_act.emit()
            self._session.show(image=cell.images[index].digest)

    def _list_images(self, state: ViewState) -> None:
        cell, tabs = state.cell, self.images
        tabs.setVisible(bool(cell and len(cell.images) > 1))
        if not cell or tabs.isHidden():
            return
        with QSignalBlocker(tabs):
            while tabs.count() > len(cell.images):
                tabs.removeTab(0)
            while tabs.count() < len(cell.images):
                tabs.addTab("")
            for index, image in enumerate(cell.images):
                waiting = image.digest in cell.awaited
                count = "…" if waiting else len(cell.in_image(image.digest))
                tabs.setTabText(index, f"{image.name.replace('&', '&&')} ({count})")
                if image.digest == state.image:
                    tabs.setCurrentIndex(index)


def _lay_out(layout: QVBoxLayout, *parts: tuple[QWidget, int]) -> None:
    layout.setContentsMargins(0, 0, 0, 0)
    layout.setSpacing(0)
    for widget, stretch in parts:
        layout.addWidget(widget, stretch)
