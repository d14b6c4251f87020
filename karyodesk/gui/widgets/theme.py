"""Colours, type and icons. The chrome is quiet, and no state is told by colour alone."""

import html
from dataclasses import asdict, dataclass
from functools import cache

from PySide6.QtCore import Qt
from PySide6.QtGui import (
    QAction,
    QColor,
    QFont,
    QFontDatabase,
    QIcon,
    QPainter,
    QPaintEvent,
    QPalette,
    QPixmap,
)
from PySide6.QtSvg import QSvgRenderer
from PySide6.QtWidgets import QApplication, QHBoxLayout, QLabel, QPushButton, QSizePolicy, QWidget

from karyodesk.page.text import FAMILY
from karyodesk.resources import RESOURCES


@dataclass
class Theme:
    chrome: str = "#f7f8fa"
    surface: str = "#ffffff"
    backdrop: str = "#e7e9ed"
    line: str = "#d8dce2"
    ink: str = "#1d232b"
    quiet: str = "#616b78"
    disabled: str = "#aab1ba"
    tint: str = "#e1ecfc"
    link: str = "#1456b8"
    warning: str = "#6b3d00"
    warning_fill: str = "#fff3da"
    # Marks on images are the same in both themes, and stand out from light and dark fields alike.
    mark_ink: str = "#1d232b"
    mark_paper: str = "#ffffff"
    accent: str = "#2470e0"
    proposed: str = "#5b9bc4"
    doubtful: str = "#ee9400"
    reviewed: str = "#00996f"
    aside: str = "#8a919b"
    stroke: str = "#d6338f"


CHOICES = ("As the System", "Light", "Dark")
DARK = Theme(
    chrome="#1f2329",
    surface="#292e36",
    backdrop="#15181c",
    line="#3a404a",
    ink="#e6e9ee",
    quiet="#a0a9b5",
    disabled="#5d6571",
    tint="#27405f",
    link="#8ab8ff",
    warning="#ffd591",
    warning_fill="#3d3018",
)
THEME = Theme()  # the one in use; `choose` changes it in place

_SHEET = """
QToolBar {{ background: {chrome}; border: 0; border-bottom: 1px solid {line}; padding: 4px; spacing: 2px; }}
QToolBar::separator {{ background: {line}; width: 1px; margin: 6px; }}
QToolButton {{ border: 0; border-radius: 5px; padding: 5px 6px; }}
QToolButton:hover {{ background: {backdrop}; }}
QToolButton:checked, QToolButton:pressed {{ background: {tint}; }}
#tile {{ border: 2px solid transparent; padding: 3px; }}
#tile:checked {{ border-color: {accent}; }}
QPushButton {{ background: {surface}; border: 1px solid {line}; border-radius: 6px; padding: 5px 16px; }}
QPushButton:hover, QPushButton:focus {{ border-color: {accent}; }}
QPushButton:pressed {{ background: {tint}; }}
QPushButton#primary {{ background: {accent}; border-color: {accent}; color: white; font-weight: bold; }}
QPushButton#primary:disabled {{ background: {disabled}; border-color: {disabled}; }}
QPushButton#primary:focus {{ border-color: {ink}; }}
QPushButton#choice {{ padding: 3px 2px; }}
QPushButton#choice:checked {{ background: {tint}; border-color: {accent}; font-weight: bold; }}
QCheckBox::indicator:unchecked {{
    background: {surface}; border: 1px solid {quiet}; width: 12px; height: 12px;
}}
QRadioButton::indicator:unchecked {{
    background: {surface}; border: 1px solid {quiet}; border-radius: 7px; width: 12px; height: 12px;
}}
QCheckBox::indicator:unchecked:disabled {{ background: {chrome}; border-color: {disabled}; }}
QToolBar:vertical {{ border: 0; padding: 0 2px; spacing: 0; }}
#side QToolButton {{ padding: 3px 6px; }}
QToolButton#qt_toolbar_ext_button {{ padding: 0; }}
QToolBar::separator:vertical {{ height: 1px; margin: 3px 6px; }}
QToolBar#page:horizontal {{ border: 0; padding: 0 6px; }}
QDialogButtonBox {{ dialogbuttonbox-buttons-have-icons: 0; }}
QMenuBar {{ background: {chrome}; }}
QMenuBar::item:selected {{ background: {tint}; color: {ink}; }}
QStatusBar {{ background: {chrome}; border-top: 1px solid {line}; min-height: 28px; }}
QStatusBar::item {{ border: 0; }}
QStatusBar QPushButton {{ padding: 1px 10px; }}
QSlider::groove {{ background: {disabled}; height: 4px; border-radius: 2px; }}
QSlider::handle {{ background: {quiet}; width: 14px; margin: -5px 0; border-radius: 7px; }}
QSlider::handle:focus {{ background: {accent}; }}
QScrollBar {{ background: {chrome}; }}
QScrollBar:vertical {{ width: 12px; }}
QScrollBar:horizontal {{ height: 12px; }}
QScrollBar::handle {{ background: {disabled}; border-radius: 3px; margin: 3px; }}
QScrollBar::handle:vertical {{ min-height: 32px; }}
QScrollBar::handle:horizontal {{ min-width: 32px; }}
QScrollBar::handle:hover {{ background: {quiet}; }}
QScrollBar::handle:disabled {{ background: transparent; }}
QScrollBar::add-line, QScrollBar::sub-line {{ width: 0; height: 0; }}
QScrollBar::add-page, QScrollBar::sub-page {{ background: none; }}
QSplitter::handle {{ background: {line}; }}
QListWidget#plain {{ background: transparent; border: 0; outline: 0; }}
#cases {{ background: {surface}; border: 1px solid {line}; outline: 0; }}
#cases::item {{ border-bottom: 1px solid {backdrop}; padding-left: 5px; }}
#cases::item:selected {{ background: {tint}; color: {ink}; }}
#cases QHeaderView::section {{
    background: {chrome}; color: {quiet}; border: 0; border-bottom: 1px solid {line}; padding: 5px 8px;
}}
#tiles {{ background: {chrome}; border: 0; border-top: 1px solid {line}; outline: 0; padding: 3px; }}
#tiles::item {{ border: 2px solid transparent; border-radius: 6px; padding-top: 4px; }}
#tiles::item:selected {{ background: {tint}; border-color: {accent}; color: {ink}; }}
QProgressBar {{ background: {backdrop}; border: 0; border-radius: 3px; max-height: 6px; color: transparent; }}
QProgressBar::chunk {{ background: {accent}; border-radius: 3px; }}
QToolTip {{ background: {ink}; color: {surface}; border: 0; padding: 4px; }}
#title {{ font-size: 26pt; font-weight: bold; }}
#lead {{ font-size: 12pt; }}
#strong {{ font-weight: bold; }}
#review {{ border-bottom: 1px solid {line}; }}
#review[doubt="true"] {{ background: {warning_fill}; }}
#review QPushButton {{ padding: 4px 10px; }}
#case {{ border-bottom: 1px solid {line}; }}
#case QPushButton {{ padding: 2px 10px; }}
#signed {{ background: {tint}; border-radius: 6px; margin: 4px 0; padding: 0 6px; font-weight: bold; }}
#foot {{ border-top: 1px solid {line}; }}
#pages::tab {{ color: {quiet}; font-weight: bold; padding: 6px 14px; border-bottom: 2px solid transparent; }}
#pages::tab:selected {{ color: {ink}; border-color: {accent}; }}
#karyotype {{ font-size: 16pt; font-weight: bold; }}
QLineEdit#karyotype {{ padding: 6px; }}
#fault {{ color: {warning}; font-weight: bold; }}
#notice {{ color: {warning}; background: {warning_fill}; border-radius: 6px; padding: 7px; }}
#settled {{ color: {quiet}; border: 1px solid {line}; border-radius: 6px; padding: 6px; }}
#popup {{ background: {surface}; border: 1px solid {disabled}; }}
#quiet {{ color: {quiet}; }}
#heading {{ color: {quiet}; font-weight: bold; }}
#banner {{ background: {warning_fill}; border-bottom: 1px solid {line}; }}
#banner QLabel {{ color: {warning}; }}
#standing {{ background: {tint}; border-bottom: 1px solid {line}; }}
#standing QPushButton {{ padding: 2px 10px; }}
#dropzone {{ background: {surface}; border: 1px dashed {disabled}; border-radius: 12px; }}
"""


def apply(app: QApplication) -> None:
    for file in sorted((RESOURCES / "fonts").glob("*.ttf")):
        QFontDatabase.addApplicationFontFromData(file.read_bytes())
    app.setStyle("Fusion")
    app.setFont(QFont(FAMILY, max(app.font().pointSize(), 9)))
    app.setWindowIcon(QIcon(str(RESOURCES / "icons" / "karyodesk.svg")))
    _apply_colours(app)


def choose(name: str) -> None:
    """Takes one of CHOICES."""
    app = QApplication.instance()
    assert isinstance(app, QApplication)
    dark = name == "Dark" or (name != "Light" and app.styleHints().colorScheme() == Qt.ColorScheme.Dark)
    if (wanted := DARK if dark else Theme()) != THEME:
        vars(THEME).update(asdict(wanted))
        _apply_colours(app)


def _apply_colours(app: QApplication) -> None:
    role = QPalette.ColorRole
    palette = QPalette(QColor(THEME.chrome))
    for roles, colour in (
        ((role.WindowText, role.Text, role.ButtonText, role.HighlightedText), THEME.ink),
        ((role.Base,), THEME.surface),
        ((role.PlaceholderText,), THEME.quiet),
        ((role.Highlight,), THEME.tint),
    ):
        for each in roles:
            palette.setColor(each, QColor(colour))
    for each in (role.WindowText, role.Text, role.ButtonText):
        palette.setColor(QPalette.ColorGroup.Disabled, each, QColor(THEME.disabled))
    app.setPalette(palette)
    app.setStyleSheet(_SHEET.format(**asdict(THEME)))


def icon(name: str) -> QIcon:
    return _icon(name, THEME.ink, THEME.disabled)


@cache
def _icon(name: str, ink: str, disabled: str) -> QIcon:
    drawing = (RESOURCES / "icons" / f"{name}.svg").read_text()
    result = QIcon()
    for mode, colour in ((QIcon.Mode.Normal, ink), (QIcon.Mode.Disabled, disabled)):
        for size in (18, 27, 36, 54):
            pixmap = QPixmap(size, size)
            pixmap.fill(Qt.GlobalColor.transparent)
            with QPainter(pixmap) as painter:
                QSvgRenderer(drawing.replace("currentColor", colour).encode()).render(painter)
            result.addPixmap(pixmap, mode)
    return result


def label(text: str = "", style: str = "") -> QLabel:
    """A label that never reads its text as markup."""
    made = QLabel(text, textFormat=Qt.TextFormat.PlainText)
    made.setObjectName(style)
    return made


def paragraph(style: str = "", text: str = "") -> QLabel:
    made = label(text, style)
    made.setWordWrap(True)
    return made


def button(action: QAction) -> QPushButton:
    made = QPushButton(action.text())
    made.setToolTip(action.toolTip())
    made.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    made.setEnabled(action.isEnabled())
    made.clicked.connect(action.trigger)
    action.enabledChanged.connect(made.setEnabled)
    return made


def choice(tip: str = "") -> QPushButton:
    """One of a row of small buttons, of which the chosen one is checked."""
    button = QPushButton()
    button.setObjectName("choice")
    button.setCheckable(True)
    button.setToolTip(tip)
    button.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    return button


def row(*widgets: QWidget | None) -> QHBoxLayout:
    """None takes up the room that is left."""
    layout = QHBoxLayout()
    layout.setSpacing(4)
    for widget in widgets:
        if widget:
            layout.addWidget(widget)
        else:
            layout.addStretch()
    return layout


class ElidedLabel(QLabel):
    """Plain text that never changes its pane's size. What does not fit its `rows` is in its tooltip."""

    def __init__(self, style: str = "", rows: int = 1) -> None:
        super().__init__(textFormat=Qt.TextFormat.PlainText)
        self._rows = rows
        self.setObjectName(style)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.setFixedHeight(rows * self.fontMetrics().height())

    def paintEvent(self, event: QPaintEvent) -> None:
        room = self.width() * self._rows - 80 * (self._rows - 1)  # a row may end a word short
        shown = self.fontMetrics().elidedText(self.text(), Qt.TextElideMode.ElideRight, room)
        self.setToolTip("" if shown == self.text() else f"<p>{html.escape(self.text())}</p>")
        with QPainter(self) as painter:
            across = self.alignment() & Qt.AlignmentFlag.AlignHorizontal_Mask
            painter.drawText(self.rect(), across | Qt.TextFlag.TextWordWrap, shown)
