"""What was set aside or removed, so that nothing leaves the count unseen."""

from PySide6.QtCore import QModelIndex, QSize, Qt
from PySide6.QtGui import QIcon, QPixmap
from PySide6.QtWidgets import QFrame, QHBoxLayout, QListWidget, QListWidgetItem

from karyodesk.gui.metaphase.view import MetaphaseView
from karyodesk.gui.state import gestures
from karyodesk.gui.state.session import Session
from karyodesk.gui.state.view_state import ViewState
from karyodesk.gui.widgets import theme
from karyodesk.model.case import Chromosome

SIDE = 40


class AsideTray(QFrame):
    def __init__(self, session: Session, metaphase: MetaphaseView) -> None:
        super().__init__()
        self._session, self._metaphase = session, metaphase
        self._shown: tuple[Chromosome, ...] = ()
        self._display = metaphase.display
        self._caption = theme.label("Nothing set aside", "quiet")
        self.pictures = QListWidget()
        self.pictures.setObjectName("plain")
        self.pictures.setAccessibleName("Set aside")
        self.pictures.setViewMode(QListWidget.ViewMode.IconMode)
        self.pictures.setMovement(QListWidget.Movement.Static)
        self.pictures.setWrapping(False)
        self.pictures.setIconSize(QSize(SIDE, SIDE))
        self.pictures.setSelectionMode(QListWidget.SelectionMode.NoSelection)
        self.pictures.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.pictures.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.pictures.clicked.connect(self._bring_back)
        layout = QHBoxLayout(self)
        layout.setContentsMargins(12, 2, 8, 0)
        layout.addWidget(self._caption)
        layout.addWidget(self.pictures, 1)
        # It keeps its room when empty, or the metaphase would jump at the first removal.
        self.setFixedHeight(SIDE + 18)
        session.watch(self._show, "cell", "image", "untouched")

    def _bring_back(self, index: QModelIndex) -> None:
        chromosome = self._shown[index.row()]
        self._session.about_to_act.emit()
        gestures.bring_back(self._session, chromosome.id)

    def _show(self, state: ViewState) -> None:
        cell, display = state.cell, self._metaphase.display
        aside = tuple(c for c in cell.set_aside if c.image == state.image) if cell and display else ()
        if aside == self._shown and display is self._display:
            return
        self._shown, self._display = aside, display
        self._caption.setText(
            f"{len(aside)} set aside\nClick to bring back" if aside else "Nothing set aside"
        )
        self.pictures.clear()
        if not display:
            return
        side = round(SIDE * self.devicePixelRatioF())
        for chromosome in aside:
            picture = display.thumbnail(chromosome.outline).scaledToWidth(
                side, Qt.TransformationMode.SmoothTransformation
            )
            item = QListWidgetItem(QIcon(QPixmap.fromImage(picture)), "", self.pictures)
            item.setSizeHint(QSize(SIDE + 6, SIDE + 2))
            item.setToolTip(
                "Removed by you"
                if chromosome.decided
                else "Taken for debris, another cell’s, or one that is counted in another image"
            )
