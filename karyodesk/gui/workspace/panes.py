"""The panes of an open case: cells, metaphase, karyogram and inspector."""

from collections.abc import Callable, Sequence

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QAction, QResizeEvent
from PySide6.QtWidgets import QSplitter, QVBoxLayout, QWidget

from karyodesk.gui.cells.banner import Banner
from karyodesk.gui.cells.cell_list import CellList
from karyodesk.gui.cells.cell_panel import CellPanel
from karyodesk.gui.inspector.panel import Inspector
from karyodesk.gui.karyogram.pane import KaryogramPane
from karyodesk.gui.metaphase.aside_tray import AsideTray
from karyodesk.gui.metaphase.pane import MetaphasePane
from karyodesk.gui.metaphase.viewer import ImageViewer
from karyodesk.gui.review.navigator import ReviewNavigator
from karyodesk.gui.review.review_bar import ReviewBar
from karyodesk.gui.state import gestures
from karyodesk.gui.state.session import Session
from karyodesk.gui.state.view_state import VIEWS, Tool, ViewState
from karyodesk.gui.widgets import theme
from karyodesk.gui.widgets.scrolling import scrolled
from karyodesk.gui.workspace.prefetch import Prefetcher

SCROLL_BAR = 12
NARROW = 1100  # screen pixels
SHARES = [1000, 2000]  # of the metaphase and the karyogram, whose sheet then about fills the height


class Workspace(QSplitter):
    MANUAL_PAGE = "tasks/editor.md"

    def __init__(
        self,
        session: Session,
        navigator: ReviewNavigator,
        action: Callable[[str], QAction],
        viewers: Sequence[ImageViewer],
    ) -> None:
        super().__init__()
        self._session = session
        self.pane = MetaphasePane(session, *viewers)
        self.metaphase, self.viewer, self.banner = self.pane.metaphase, self.pane.viewer, Banner(session)
        self.sheet = KaryogramPane(session, action)
        self.karyogram, self.adjustments = self.sheet.view, self.sheet.adjustments
        self.cells, self.cell_panel = CellList(session), CellPanel(session, action)
        self.tray = AsideTray(session, self.metaphase)
        self.review = ReviewBar(session, navigator, self.metaphase)
        self.inspector = Inspector(session)
        heading = theme.label("", "heading")
        heading.setContentsMargins(14, 10, 0, 6)
        session.watch(
            lambda s: heading.setText("Cells, best first" if s.best_first else "Cells"), "best_first"
        )
        self.panes = {
            "Cell List": _stacked(heading, self.cells, self.cell_panel, stretched=1),
            "Metaphase": _stacked(self.pane, self.tray, stretched=0),
            "Karyogram": self.sheet,
            "Inspector": scrolled(self.inspector),
        }
        self.panes["Inspector"].setMinimumWidth(self.inspector.minimumWidth() + SCROLL_BAR)
        self._views = QSplitter()
        for name in VIEWS:
            self.take_back(name)
        middle = _stacked(self.review, self.banner, self._views, stretched=2)
        for index, pane in enumerate((self.panes["Cell List"], middle, self.panes["Inspector"])):
            self.addWidget(pane)
            self.setStretchFactor(index, int(pane is middle))
        self.splitters = {"panes": self, "views": self._views, "close-up": self.pane.splitter}
        for splitter in (self, self._views):
            splitter.setHandleWidth(1)
            splitter.setChildrenCollapsible(False)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.reset_sizes()
        self.banner.methods.clicked.connect(action("Compare Methods…").trigger)
        session.watch(
            self._show_panes,
            "hidden_panes",
            "tool",
            "alone",
            "detached",
            "narrow",
            "earlier",
            "earlier_shown",
        )
        self._show_panes(session.state)
        Prefetcher(session)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        if (narrow := self.width() < NARROW) != self._session.state.narrow:
            self._session.show(narrow=narrow)

    def reset_sizes(self) -> None:
        self.setSizes([156, 972, 236])
        self._views.setSizes(SHARES)

    def take_back(self, name: str) -> None:
        """Puts the metaphase or the karyogram in its place in this window."""
        self._views.insertWidget(index := min(VIEWS.index(name), self._views.count()), self.panes[name])
        self._views.setStretchFactor(index, 1)
        self._views.setSizes(SHARES)

    def fit(self) -> None:
        self.metaphase.fit()
        self.karyogram.fit()

    def zoom(self, factor: float) -> None:
        view = self.karyogram if self.karyogram.underMouse() or not self.pane.isVisible() else self.metaphase
        view.move_view(QRectF(view.rect()).center(), factor, QPointF())

    def escape(self) -> None:
        """Calls off the drag under way or, failing that, goes back to the pointer with nothing selected."""
        if not (self.pane.abandon() | self.karyogram.abandon()):
            self._session.show(tool=Tool.POINTER, selection=(), visiting=None)

    def remove(self) -> None:
        """The selected arrow or text or, failing that, the selected chromosomes."""
        if not self.karyogram.remove_note():
            gestures.remove(self._session)

    def _show_panes(self, state: ViewState) -> None:
        for name, pane in self.panes.items():
            pane.setVisible(name not in state.hidden_panes and state.has_room_for(name))


def _stacked(*widgets: QWidget, stretched: int) -> QWidget:
    column = QWidget()
    layout = QVBoxLayout(column)
    layout.setContentsMargins(0, 0, 0, 0)
    layout.setSpacing(0)
    for widget in widgets:
        layout.addWidget(widget)
    layout.setStretch(stretched, 1)
    return column
