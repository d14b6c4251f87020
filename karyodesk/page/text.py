"""Plain text in millimetres, in the shipped font, the same on every device."""

import re
import threading
import unicodedata
from dataclasses import dataclass
from functools import cache
from typing import Literal

from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import (
    QColor,
    QFont,
    QFontDatabase,
    QFontMetricsF,
    QPaintEngine,
    QPainter,
    QPainterPath,
    QTextLayout,
    QTextOption,
)

from karyodesk.page.geometry import Box
from karyodesk.resources import RESOURCES

FAMILY = "Open Sans"
_EM = 100  # Qt takes whole pixel sizes only, so text is set large and scaled down
_LATIN_RUN = re.compile(r"[-+]?\w[!-~]*[\w)\]]", re.ASCII)

Align = Literal["left", "centre", "right"]


def text_width(text: str, size: float, bold: bool = False) -> float:
    return QFontMetricsF(_font(bold)).horizontalAdvance(text) * size / _EM


def write(
    painter: QPainter,
    box: Box,
    text: str,
    size: float,
    colour: QColor,
    align: Align = "left",
    bold: bool = False,
    framed: bool = False,
) -> None:
    """One line, `size` millimetres to the em, centred on the box's height and shortened to its width.

    An SVG may be shown in a wider font, so there a `framed` line is drawn as shapes, over invisible text.
    """
    metrics = QFontMetricsF(_font(bold))
    room = box.width * _EM / size
    line = "".join(character if character.isprintable() else " " for character in text)
    line = metrics.elidedText(line, Qt.TextElideMode.ElideMiddle, room + 1)
    indent = (room - metrics.horizontalAdvance(line)) * {"left": 0, "centre": 0.5, "right": 1}[align]
    painter.save()
    painter.translate(box.left, box.top + box.height / 2)
    painter.scale(size / _EM, size / _EM)
    painter.setFont(_font(bold))
    painter.setPen(colour)
    if framed and painter.paintEngine().type() == QPaintEngine.Type.SVG:
        shapes = QPainterPath()
        shapes.setFillRule(Qt.FillRule.WindingFill)
        shapes.addText(QPointF(indent, 0.36 * _EM), _font(bold), line)
        painter.fillPath(shapes, colour)
        painter.setPen(QColor(0, 0, 0, 0))
    painter.drawText(QPointF(indent, 0.36 * _EM), line)
    painter.restore()


@dataclass(frozen=True)
class Line:
    """One of a wrapped paragraph. It keeps the paragraph, whose direction orders its words."""

    paragraph: QTextLayout
    number: int
    size: float

    def draw(self, painter: QPainter, left: float, baseline: float, colour: QColor) -> None:
        line = self.paragraph.lineAt(self.number)
        painter.save()
        painter.translate(left, baseline)
        painter.scale(self.size / _EM, self.size / _EM)
        painter.setPen(colour)
        line.draw(painter, QPointF(0, -line.ascent()))
        painter.restore()


def wrap(
    text: str, width: float, size: float, bold: bool = False, align: Align | None = "left"
) -> list[Line]:
    """Without `align`, each paragraph stands at the side where its script begins."""
    flag, lines = Qt.AlignmentFlag, list[Line]()
    sides = {"left": flag.AlignLeft, "centre": flag.AlignHCenter, "right": flag.AlignRight}
    for typed in text.splitlines():
        paragraph = "".join(" " if unicodedata.category(c) == "Cc" else c for c in typed)
        letters = [kind for c in paragraph if (kind := unicodedata.bidirectional(c)) in ("L", "R", "AL")]
        leftwards = bool(letters) and letters[0] != "L"
        if set(letters) - {"L"}:  # or 46,XX in an Arabic or Hebrew sentence would read XX,46
            paragraph = _LATIN_RUN.sub("\u202a\\g<0>\u202c", paragraph)
        option = QTextOption(sides[align or ("right" if leftwards else "left")] | flag.AlignAbsolute)
        option.setTextDirection(
            Qt.LayoutDirection.RightToLeft if leftwards else Qt.LayoutDirection.LeftToRight
        )
        option.setWrapMode(QTextOption.WrapMode.WrapAtWordBoundaryOrAnywhere)
        option.setUseDesignMetrics(True)
        layout = QTextLayout(paragraph, _font(bold))
        layout.setTextOption(option)
        layout.setCacheEnabled(True)
        layout.beginLayout()
        while (line := layout.createLine()).isValid():
            line.setLineWidth(width * _EM / size)
        layout.endLayout()
        lines += [Line(layout, number, size) for number in range(layout.lineCount())]
    return lines


def broken(karyotype: str, room: float, size: float) -> str:
    """Between its terms, since ISCN has no spaces to wrap at."""
    lines = [""]
    for term in re.split(r"(?<=[,/])", karyotype):
        if lines[-1] and text_width(lines[-1] + term, size, True) > 0.995 * room:
            lines.append("")
        lines[-1] += term
    return "\n".join(lines)


def without_font(text: str) -> str:
    """The characters that would be printed as empty boxes on this computer."""

    def missing(character: str) -> bool:
        runs = wrap(character, 10, 1)[0].paragraph.glyphRuns()
        return any(0 in run.glyphIndexes() for run in runs)

    return "".join(c for c in dict.fromkeys(text) if not c.isascii() and c.isprintable() and missing(c))


def _font(bold: bool) -> QFont:
    return _font_of(threading.current_thread(), bold)


@cache
def _install() -> None:
    for weight in ("Regular", "Bold"):
        QFontDatabase.addApplicationFontFromData(
            (RESOURCES / "fonts" / f"OpenSans-{weight}.ttf").read_bytes()
        )


@cache
def _font_of(_thread: threading.Thread, bold: bool) -> QFont:
    """Two threads must not use one QFont."""
    _install()
    font = QFont(FAMILY)
    font.setPixelSize(_EM)
    font.setBold(bold)
    font.setHintingPreference(QFont.HintingPreference.PreferNoHinting)
    font.setStyleStrategy(QFont.StyleStrategy.NoSubpixelAntialias)
    font.setFeature(QFont.Tag("liga"), 0)  # or "fi" cannot be searched for in a PDF
    return font
