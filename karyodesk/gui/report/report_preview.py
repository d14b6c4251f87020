"""The report's pages on screen. Another thread lays them out, and draws each as it comes into sight."""

from collections.abc import Callable, Collection, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from typing import TypeVar

from PySide6.QtCore import QRect, QSize, Qt, Signal
from PySide6.QtGui import QColor, QHideEvent, QImage, QPainter, QPaintEvent
from PySide6.QtWidgets import QProgressBar, QScrollArea, QWidget

from karyodesk import progress
from karyodesk.gui.files import output
from karyodesk.gui.widgets.theme import THEME
from karyodesk.model.report import Report
from karyodesk.page.renderer import PAPER, WARNING_INK, Renderer
from karyodesk.page.report import Pages

GAP, WIDEST, KEPT = 18, 920, 6  # screen pixels, and pages

T = TypeVar("T")

_thread = ThreadPoolExecutor(1, "preview")  # one for good, since text is drawn by the thread that laid it out


class Preview(QScrollArea):
    def __init__(self) -> None:
        super().__init__(widgetResizable=True)
        self.sheets = Sheets()
        self.setAccessibleName("Report")
        self.setFrameShape(QScrollArea.Shape.NoFrame)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)
        self.setWidget(self.sheets)


class Sheets(QWidget):
    laid_out = Signal()
    _called = Signal(object, object)  # from the other thread: for which report, and what to do in this one

    def __init__(self) -> None:
        super().__init__()
        self.report: Report | None = None
        self.pages: Pages | None = None  # an earlier report's, until this one is laid out
        self.font_fault = ""
        self._drawn: dict[tuple[int, int], QImage | None] = {}  # None while it is being drawn
        policy = self.sizePolicy()
        policy.setHeightForWidth(True)
        self.setSizePolicy(policy)
        self._bar = QProgressBar(self)
        self._bar.hide()
        self._bar.setGeometry(GAP, GAP // 3, 200, GAP // 3)
        self._called.connect(self._answer, Qt.ConnectionType.QueuedConnection)

    @property
    def is_ready(self) -> bool:
        return bool(self._current and self._drawn) and None not in self._drawn.values()

    @property
    def _current(self) -> Pages | None:
        return self.pages if self.pages and self.pages.report is self.report else None

    def show_report(self, report: Report, renderer: Renderer) -> None:
        def lay_out() -> tuple[Pages, str]:
            pages = Pages(report, renderer)
            return pages, pages.font_fault

        if report != self.report:
            self.report, self._drawn = report, {}
            self._begin(lay_out, self._take_pages)
            self.update()

    def clear(self) -> None:
        """It also calls off what is under way."""
        self.report, self.pages, self.font_fault, self._drawn = None, None, "", {}
        self._bar.hide()
        self.updateGeometry()
        self.update()

    def hideEvent(self, event: QHideEvent) -> None:
        if not (self._current or event.spontaneous()):
            self.clear()

    def heightForWidth(self, width: int) -> int:
        return self._place(self.pages, len(self.pages), width).top() if self.pages else 0

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(event.rect(), QColor(THEME.backdrop))
            painter.setPen(QColor(THEME.disabled))
            if pages := self.pages:
                for number in range(len(pages)):
                    if (place := self._place(pages, number, self.width())).intersects(event.rect()):
                        painter.fillRect(place, PAPER)
                        if self._current and (picture := self._picture(pages, number, place.size())):
                            painter.drawImage(place.topLeft(), picture)
                        painter.drawRect(place.adjusted(-1, -1, 0, 0))

    def _place(self, pages: Pages, number: int, room: int) -> QRect:
        width = min(max(room - 2 * GAP, 100), WIDEST)
        height = round(width * pages.size.height() / pages.size.width())
        return QRect((room - width) // 2, GAP + number * (height + GAP), width, height)

    def _picture(self, pages: Pages, number: int, size: QSize) -> QImage | None:
        key, ratio = (number, size.width()), self.devicePixelRatioF()

        def draw() -> QImage | None:
            return _draw(pages, number, size, ratio) if key in self._drawn else None  # or it has scrolled by

        def take(picture: QImage | None) -> None:
            if picture and key in self._drawn:
                self._drawn[key] = picture
                self.update()

        if key not in self._drawn:
            if len(self._drawn) >= KEPT:
                del self._drawn[next(iter(self._drawn))]
            self._drawn[key] = None
            self._begin(draw, take)
        return self._drawn[key]

    def _take_pages(self, laid_out: tuple[Pages, str]) -> None:
        self.pages, self.font_fault = laid_out
        self._bar.hide()
        self.updateGeometry()
        self.update()
        self.laid_out.emit()

    def _begin(self, work: Callable[[], T], take: Callable[[T], None]) -> None:
        """Neither is called once another report is on show."""
        report = self.report

        def hand_in(call: Callable[[], None]) -> None:
            with suppress(RuntimeError):  # the window is gone
                self._called.emit(report, call)

        def follow(items: Collection[T], _doing: str) -> Iterator[T]:
            for done, item in enumerate(items):
                if report is not self.report:
                    raise progress.Cancelled
                hand_in(partial(self._show_progress, done, len(items)))
                yield item

        def run() -> T:
            if report is not self.report:
                raise progress.Cancelled
            with progress.watched(follow):
                return work()

        _thread.submit(run).add_done_callback(lambda outcome: hand_in(lambda: take(outcome.result())))

    def _answer(self, report: Report, call: Callable[[], None]) -> None:
        if report is self.report:
            with suppress(progress.Cancelled):  # it had gone, and has come back
                call()

    def _show_progress(self, done: int, total: int) -> None:
        self._bar.setMaximum(total)
        self._bar.setValue(done)
        self._bar.show()


def _draw(pages: Pages, number: int, size: QSize, ratio: float) -> QImage:
    picture = QImage(size * ratio, QImage.Format.Format_RGB32)
    picture.setDevicePixelRatio(ratio)
    picture.fill(PAPER)
    try:
        with QPainter(picture) as painter:
            painter.scale(*[size.width() / pages.size.width()] * 2)
            pages.draw(painter, number)
    except output.FAULTS as error:
        with QPainter(picture) as painter:
            painter.setPen(WARNING_INK)
            painter.drawText(GAP, GAP, str(error))
    return picture
