"""The quality figures' plots and table, in millimetres, for the screen and for a PDF."""

from dataclasses import replace
from functools import partial
from itertools import pairwise

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPageSize, QPainter, QPen

from karyodesk.model.quality_figures import ALL, MEASURES, Figures
from karyodesk.page import export, flow
from karyodesk.page.flow import HEADING, LABEL, PLAIN, SMALL, STRONG, Block, row
from karyodesk.page.geometry import Box
from karyodesk.page.plots import LEFT, TEXT, Axes
from karyodesk.page.renderer import HINTS, INK
from karyodesk.page.text import text_width, write

# Okabe and Ito's colours. Each line has a mark of its own as well.
SERIES = tuple(zip((INK, *map(QColor, ("#0072b2", "#d55e00", "#009e73", "#cc79a7"))), "•o+x□", strict=True))
LEGEND, MARK, MARGIN = 8.0, 0.9, 15.0
PLOTTED = [number for number, measure in enumerate(MEASURES) if measure.plotted]


def draw_plots(figures: Figures, width: float, height: float, across: int, painter: QPainter) -> None:
    """A plot for each measure, with a line for all specimens and for each of the commonest types."""
    painter.setRenderHints(HINTS)
    shown = dict(
        zip(figures.specimens[1:] if len(figures.specimens) == 2 else figures.specimens, SERIES, strict=False)
    )
    left, size = LEFT, (width / across, (height - LEGEND) / -(-len(PLOTTED) // across))
    for specimen, (ink, mark) in shown.items():
        room = min(text_width(specimen, TEXT) + 2, (width - LEFT) / len(shown) - 6)
        _draw_mark(painter, QPointF(left, 3), ink, mark)
        write(painter, Box(left + 2.5, 1, room, 4), specimen, TEXT, INK)
        left += room + 6
    places = {month: place for place, month in enumerate(figures.months)}
    for n, number in enumerate(PLOTTED):
        lines: dict[str, list[tuple[float, float]]] = {specimen: [] for specimen in shown}
        for each in figures.rows:
            if each.month and each.specimen in shown and (value := each.values[number]) is not None:
                lines[each.specimen].append((places[each.month] + 0.5, value))
        top = max((y for points in lines.values() for _, y in points), default=0) or 1
        painter.save()
        painter.translate(n % across * size[0], LEGEND + n // across * size[1])
        write(painter, Box(LEFT, 0, size[0] - LEFT, 4), MEASURES[number].title, TEXT, INK, bold=True)
        painter.translate(0, 3)
        names = [f"{month:%b ’%y}" for month in figures.months]
        axes = Axes(painter, size, (len(names), top), ("", ""), names)
        for specimen, (ink, mark) in reversed(shown.items()):
            for later, earlier in pairwise(lines[specimen]):
                if later[0] - earlier[0] == 1:  # a month without a figure is a gap
                    axes.line([earlier, later], ink, 0.5 if specimen == ALL else 0.25)
            for point in lines[specimen]:
                _draw_mark(painter, axes.at(*point), ink, mark)
        painter.restore()


def pdf(figures: Figures, laboratory: str) -> bytes:
    layout = export.portrait(export.usual_paper())
    size = layout.pageSize().size(QPageSize.Unit.Millimeter)
    width, room = size.width() - 2 * MARGIN, size.height() - 2 * MARGIN
    title = " · ".join(filter(None, ("Quality figures", laboratory, figures.period)))
    heading = row((0, width, title, HEADING))
    plots = Block(height := room - 30, partial(draw_plots, figures, width, height, 2), 6)
    head = [*heading, *_line(width, "Month", "Specimen", [m.heading for m in MEASURES], LABEL, 4)]
    table: list[Block] = []
    for each in figures.rows:
        month, texts = f"{each.month:%b %Y}" if each.month else "All", each.texts
        if each.specimen == ALL:
            table += [flow.rule(width, 1), *_line(width, month, ALL, texts, STRONG, 0.5)]
        else:
            table += _line(width, "", each.specimen, texts, PLAIN, 0)
    pages = flow.paginate([*heading, plots], room)
    [top] = flow.paginate(head, room)
    for page in flow.paginate(table, room - flow.height(head) - 2):
        pages.append([*top, *((offset + flow.height(head) + 2, block) for offset, block in page)])

    def draw(painter: QPainter, number: int) -> None:
        flow.draw(painter, pages[number], MARGIN, MARGIN)

    return export.pdf(title, layout, lambda device: export.print_pages(device, size, len(pages), draw))


def _line(
    width: float, month: str, specimen: str, texts: list[str], style: flow.Style, gap: float
) -> list[Block]:
    style, step = replace(style, size=SMALL.size), (width - 46) / len(texts)
    numbers = (
        (46 + n * step, step - 0.5, text, replace(style, align="right")) for n, text in enumerate(texts)
    )
    return row((0, 15, month, style), (15, 30, specimen, style), *numbers, gap=gap)


def _draw_mark(painter: QPainter, at: QPointF, ink: QColor, mark: str) -> None:
    painter.setPen(QPen(ink, 0.3))
    painter.setBrush(ink if mark == "•" else Qt.BrushStyle.NoBrush)
    if mark in "•o":
        painter.drawEllipse(at, 0.8 * MARK, 0.8 * MARK)
    elif mark == "□":
        painter.drawRect(QRectF(at.x() - 0.7 * MARK, at.y() - 0.7 * MARK, 1.4 * MARK, 1.4 * MARK))
    else:
        arm = QPointF(MARK, 0) if mark == "+" else QPointF(0.7 * MARK, 0.7 * MARK)
        for each in (arm, QPointF(-arm.y(), arm.x())):
            painter.drawLine(at - each, at + each)
