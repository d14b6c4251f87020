"""The report on its pages: the same for the screen, the printer and the PDF."""

import pkgutil
import unicodedata
from dataclasses import replace

from PySide6.QtCore import QPointF
from PySide6.QtGui import QColor, QFont, QPagedPaintDevice, QPageSize, QPainter, QPainterPath

from karyodesk.model.amendment import NOTHING
from karyodesk.model.assay import assay_of
from karyodesk.model.report import Report
from karyodesk.page import export, flow
from karyodesk.page.assay import Section
from karyodesk.page.flow import SMALL, STRONG, WARNING, Block, row
from karyodesk.page.renderer import HINTS, Renderer
from karyodesk.page.report_figures import figures
from karyodesk.page.report_text import INSET, stamp, summary, title_of
from karyodesk.page.text import FAMILY, without_font

SIDE, TOP, BOTTOM = 17.0, 14.0, 11.0  # margins
IDENTIFIER_LINES = 3
WATERMARK = QColor("#f1f1f1")


class Pages:
    def __init__(self, report: Report, renderer: Renderer) -> None:
        """No image is read until a page that shows it is drawn."""
        self.report = report
        self.layout = export.portrait(report.letterhead.paper)
        self.size = self.layout.pageSize().size(QPageSize.Unit.Millimeter)
        self._width = self.size.width() - 2 * SIDE
        self._foot = self.size.height() - BOTTOM - flow.height(self._footer(1, 1))
        room = self._foot - TOP - 4
        content, width = report.content, self._width
        kind = Section if content.record.failure else pkgutil.resolve_name(assay_of(content.record).section)
        section: Section = kind(content, renderer)
        result, sections = section.result(INSET, width - 2 * INSET), section.pages(width, room)
        sections.insert(0, summary(report, width, result) + figures(content, renderer, width, room))
        self._text = "".join(block.text for blocks in sections for block in blocks)
        self._pages = [page for blocks in sections for page in flow.paginate(blocks, room)]

    def __len__(self) -> int:
        return len(self._pages)

    @property
    def font_fault(self) -> str:
        if not (missing := without_font(self._text)):
            return ""
        name = unicodedata.name(missing[0], "unnamed").lower()
        return f"This computer has no font for {missing[0]} ({name}). Install one, and start Karyodesk again."

    def draw(self, painter: QPainter, number: int) -> None:
        """Page `number`, from 0, on a painter whose unit is the millimetre."""
        painter.setRenderHints(HINTS)
        if not self.report.reviewer:
            self._draw_watermark(painter)
        flow.draw(painter, self._pages[number], SIDE, TOP)
        [footer] = flow.paginate(self._footer(number + 1, len(self)), self.size.height())
        flow.draw(painter, footer, SIDE, self._foot)

    def print_on(self, device: QPagedPaintDevice) -> None:
        export.print_pages(device, self.size, len(self), self.draw)

    def _footer(self, number: int, count: int) -> list[Block]:
        """Each identifier has a column of its own, so that a long or right-to-left one moves no other."""
        report, record, width = self.report, self.report.content.record, self._width
        identifiers = (
            (0.0, 0.38, "Patient", record.patient),
            (0.4, 0.21, "Patient number", record.patient_id),
            (0.63, 0.13, "Date of birth", record.born),
            (0.78, 0.22, "Specimen number", record.specimen_id),
        )
        strong = replace(STRONG, size=2.9)
        labels = row(*((x * width, w * width, label, SMALL) for x, w, label, _ in identifiers), gap=1)
        values = row(*((x * width, w * width, str(v or NOTHING), strong) for x, w, _, v in identifiers))
        if report.reviewer:
            signed = f"signed {stamp(report.reviewer.time)}"
            state = " · ".join([title_of(report.content), report.title, report.uuid[:8], signed])
        else:
            state = f"{report.title} · not a signed report"
        last = row(
            (0, 0.78 * width, state, SMALL if report.reviewer else replace(WARNING, size=SMALL.size)),
            (0.78 * width, 0.22 * width, f"Page {number} of {count}", replace(SMALL, align="right")),
            gap=1,
        )
        return [flow.rule(width, 0, flow.ACCENT, 0.25), *labels, *values[:IDENTIFIER_LINES], *last]

    def _draw_watermark(self, painter: QPainter) -> None:
        """Under everything, and as a shape, so that it is not selected with the text."""
        font, shape = QFont(FAMILY, weight=QFont.Weight.Bold), QPainterPath()
        font.setPixelSize(200)
        shape.addText(QPointF(), font, "DRAFT")
        painter.save()
        painter.translate(self.size.width() / 2, self.size.height() / 2)
        painter.rotate(-40)
        painter.scale(0.27, 0.27)
        painter.fillPath(shape.translated(-shape.boundingRect().center()), WATERMARK)
        painter.restore()


def pdf(renderer: Renderer, report: Report) -> bytes:
    pages = Pages(report, renderer)
    return export.pdf(f"{title_of(report.content)}, {report.title}", pages.layout, pages.print_on)
