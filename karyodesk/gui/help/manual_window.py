"""The manual in a window of its own. It reads the shipped pages, and needs no network or browser."""

from pathlib import Path
from typing import Any

from PySide6.QtCore import QSignalBlocker, QSize, Qt, QUrl
from PySide6.QtGui import (
    QDesktopServices,
    QImage,
    QKeySequence,
    QResizeEvent,
    QShortcut,
    QTextCursor,
    QTextDocument,
)
from PySide6.QtWidgets import (
    QHBoxLayout,
    QLineEdit,
    QPushButton,
    QTextBrowser,
    QTreeWidget,
    QTreeWidgetItem,
    QVBoxLayout,
    QWidget,
)

from karyodesk.gui.help import pages
from karyodesk.gui.widgets import theme
from karyodesk.gui.widgets.theme import THEME

SIZE, SIDE, MARGIN = QSize(1180, 900), 240, 24  # screen pixels
HTML, PICTURE = QTextDocument.ResourceType.HtmlResource, QTextDocument.ResourceType.ImageResource
_SHEET = """
p, li {{ line-height: 125%; }}
p.picture {{ line-height: 100%; }}
h2, h3 {{ margin-top: 22px; }}
a {{ color: {link}; }}
pre {{ background: {chrome}; white-space: pre-wrap; }}
table {{ border-collapse: collapse; margin: 6px 0; }}
th, td {{ border: 1px solid {line}; padding: 5px 8px; text-align: left; }}
th {{ background: {chrome}; }}
"""


class Browser(QTextBrowser):
    def __init__(self) -> None:
        super().__init__(openLinks=False)
        self.setFrameShape(QTextBrowser.Shape.NoFrame)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)
        self._pictures: dict[QUrl, QImage] = {}  # at full size
        self.document().setDocumentMargin(MARGIN)
        self.zoomIn(2)
        self.anchorClicked.connect(self.go)

    def go(self, link: QUrl) -> None:
        url = self.source().resolved(link)
        if url.isLocalFile():
            self.setSource(url, HTML)
        else:
            QDesktopServices.openUrl(url)

    def loadResource(self, kind: int, name: QUrl | str) -> Any:
        path = Path(QUrl(name).toLocalFile())
        if kind == HTML.value:
            return f"<style>{_SHEET.format(**vars(THEME))}</style>{pages.html(path)}"
        self._pictures[QUrl(name)] = picture = QImage(path)
        return self._fitted(picture)

    def resizeEvent(self, event: QResizeEvent) -> None:
        for url, picture in self._pictures.items():
            self.document().addResource(PICTURE.value, url, self._fitted(picture))
        super().resizeEvent(event)

    def _fitted(self, picture: QImage) -> QImage:
        """Qt's own max-width drops pixels, which makes a screenshot unreadable."""
        width, ratio = min(picture.width(), self.viewport().width() - 2 * MARGIN), self.devicePixelRatio()
        fitted = picture.scaledToWidth(int(width * ratio), Qt.TransformationMode.SmoothTransformation)
        fitted.setDevicePixelRatio(ratio)
        return fitted


class ManualWindow(QWidget):
    """It has no parent, so that it can be read beside a dialog."""

    def __init__(self, room: QSize = SIZE) -> None:
        super().__init__()
        self.setWindowTitle("Karyodesk Manual")
        self.browser, self.back = Browser(), QPushButton("Back")
        self.search = QLineEdit(placeholderText="Search", clearButtonEnabled=True)
        self.contents = QTreeWidget()
        self.contents.setHeaderHidden(True)
        self.contents.setRootIsDecorated(False)
        self.contents.setItemsExpandable(False)
        self.contents.setIndentation(10)
        self._pages: dict[QTreeWidgetItem, Path] = {}
        for title, listed in pages.contents():
            part = QTreeWidgetItem(self.contents, [title])
            part.setFlags(Qt.ItemFlag.ItemIsEnabled)
            font = part.font(0)
            font.setBold(True)
            part.setFont(0, font)
            self._pages |= {QTreeWidgetItem(part, [name]): page for name, page in listed.items()}
        self.contents.expandAll()
        side = QWidget()
        side.setFixedWidth(SIDE)
        column = QVBoxLayout(side)
        column.addLayout(theme.row(self.back, self.search))
        column.addWidget(self.contents)
        layout = QHBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(0)
        layout.addWidget(side)
        layout.addWidget(self.browser)
        self.resize(SIZE.boundedTo(room))
        self.back.clicked.connect(self.browser.backward)
        self.browser.backwardAvailable.connect(self.back.setEnabled)
        self.browser.sourceChanged.connect(self._mark_page)
        self.contents.currentItemChanged.connect(self._turn)
        self.search.textChanged.connect(self._filter)
        self.search.returnPressed.connect(self._find_next)
        QShortcut(QKeySequence.StandardKey.Find, self, self.search.setFocus)
        QShortcut(QKeySequence.StandardKey.Cancel, self, self.close)

    def open(self, topic: str) -> None:
        """`topic` is a link from the index, such as tasks/cases.md#counting."""
        self.search.clear()
        self.setWindowState(self.windowState() & ~Qt.WindowState.WindowMinimized)
        self.show()
        self.browser.go(QUrl.fromLocalFile(pages.INDEX).resolved(QUrl(topic)))
        self.raise_()
        self.activateWindow()
        self.browser.setFocus()

    @property
    def page(self) -> Path:
        return Path(self.browser.source().toLocalFile())

    def _mark_page(self, url: QUrl) -> None:
        for item, page in self._pages.items():
            if page == Path(url.toLocalFile()):
                with QSignalBlocker(self.contents):
                    self.contents.setCurrentItem(item)

    def _turn(self, item: QTreeWidgetItem) -> None:
        if (page := self._pages.get(item, self.page)) != self.page:
            self.browser.go(QUrl.fromLocalFile(page))
            self.browser.find(self.search.text())

    def _filter(self, typed: str) -> None:
        """Leaves the pages that hold what is typed."""
        for item, page in self._pages.items():
            item.setHidden(typed.casefold() not in " ".join(page.read_text("utf-8").casefold().split()))

    def _find_next(self) -> None:
        """In this page, and then in the next one that is left."""
        found = [page for item, page in self._pages.items() if not item.isHidden()]
        if found and not self.browser.find(self.search.text()):
            following = found[(found.index(self.page) + 1) % len(found)] if self.page in found else found[0]
            self.browser.go(QUrl.fromLocalFile(following))
            self.browser.moveCursor(QTextCursor.MoveOperation.Start)
            self.browser.find(self.search.text())
