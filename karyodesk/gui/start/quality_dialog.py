"""Quality Figures: the lab's signed cases by month and specimen type, as plots and a table."""

from datetime import date
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import (
    QHeaderView,
    QPushButton,
    QTreeWidget,
    QTreeWidgetItem,
    QVBoxLayout,
    QWidget,
)

from karyodesk.gui.files import output
from karyodesk.gui.files.cases import Cases
from karyodesk.gui.state.session import Session
from karyodesk.gui.widgets import theme
from karyodesk.gui.widgets.forms import Choice
from karyodesk.gui.widgets.scrolling import Dialog
from karyodesk.model.quality_figures import ALL, MEASURES, Figures, figures
from karyodesk.page import quality
from karyodesk.page.renderer import PAPER
from karyodesk.phrases import counted
from karyodesk.storage import atomic, quality_table

DOTS = 4.0  # screen pixels a millimetre of the plots
RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter


class QualityDialog(Dialog):
    MANUAL_PAGE = "tasks/quality.md"

    def __init__(self, parent: QWidget, session: Session, cases: Cases, laboratory: str) -> None:
        super().__init__(parent, "Quality Figures")
        self._session, self._cases, self._laboratory = session, cases, laboratory
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        today = date.today()
        years = {entry.outcome.issued.year for entry in cases.lab.entries if entry.outcome}
        latest = date(today.year - (today.month < 12), today.month % 12 + 1, 1), today
        periods = {(date(y, 1, 1), date(y, 12, 31)): str(y) for y in sorted(years, reverse=True)}
        self.period = Choice({latest: "The last twelve months"} | periods, latest)
        self.note, self.plots, self.table = theme.ElidedLabel("quiet"), Plots(), QTreeWidget()
        self.export = QPushButton("Export…", autoDefault=False)
        self.table.setHeaderLabels(["Month and specimen", *(m.heading for m in MEASURES)])
        self.table.setUniformRowHeights(True)
        self.table.setAccessibleName("Quality figures")
        self.table.header().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        self.table.header().setSectionResizeMode(0, QHeaderView.ResizeMode.Interactive)
        self.table.setColumnWidth(0, 200)
        for column in range(len(MEASURES)):
            self.table.headerItem().setTextAlignment(column + 1, RIGHT)
        layout, bar = QVBoxLayout(self.content), theme.row(self.period, self.note, self.export)
        bar.setSpacing(12)
        bar.setStretch(1, 1)
        layout.addLayout(bar)
        layout.addWidget(self.plots, 3)
        layout.addWidget(self.table, 2)
        self.resize(parent.size() * 0.94)
        self.period.currentIndexChanged.connect(self._show)
        self.export.clicked.connect(self._export)
        cases.lab.changed.connect(self._show)
        self._show()

    def _show(self) -> None:
        listing, found = self._cases.lab.listing, figures(self._cases.lab.entries, *self.period.value)
        unreadable = sum(bool(entry.fault) for entry in listing.entries)
        parts = [
            f"{found.period}, by the month in which a case was first signed." if found.rows else "",
            "" if found.rows else "No case was signed in this period.",
            f"Still reading {counted(listing.unread, 'case')}." if listing.unread else "",
            f"{counted(unreadable, 'case')} could not be read." if unreadable else "",
            listing.fault,
        ]
        self.note.setText(" ".join(filter(None, parts)))
        self.export.setEnabled(bool(found.rows) and listing.unread == 0 and not listing.fault)
        if found != self.plots.figures:
            self.plots.figures = found
            self.plots.update()
            self._list(found)

    def _list(self, found: Figures) -> None:
        self.table.clear()
        for row in found.rows:
            if row.specimen == ALL:
                month = item = QTreeWidgetItem(
                    self.table, [f"{row.month:%B %Y}" if row.month else "Whole period"]
                )
                item.setExpanded(not row.month)
            else:
                item = QTreeWidgetItem(month, [row.specimen])
            for column, text in enumerate(row.texts, 1):
                item.setText(column, text)
                item.setTextAlignment(column, RIGHT)

    def _export(self) -> None:
        def write(path: Path) -> None:
            assert found
            is_pdf = path.suffix.lower() == ".pdf"
            atomic.write(path, quality.pdf(found, self._laboratory) if is_pdf else quality_table.table(found))

        if found := self.plots.figures:
            kinds = {"Plots and table, PDF": (".pdf",), "Table, CSV": (".csv",)}
            suggested = self._cases.folder / f"Quality figures, {found.period}"
            output.save(self, self._session, "Export Quality Figures", suggested, kinds, write)


class Plots(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.figures: Figures | None = None
        self.setMinimumHeight(260)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), PAPER)
            if self.figures and self.figures.rows:
                painter.scale(DOTS, DOTS)
                painter.translate(2, 1)
                quality.draw_plots(self.figures, self.width() / DOTS - 4, self.height() / DOTS, 3, painter)
