"""Sliders for the cell's contrast and for the selection's own. The karyogram follows while one is held."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtGui import QHideEvent
from PySide6.QtWidgets import QFormLayout, QFrame, QSlider, QVBoxLayout, QWidget

from karyodesk.gui.state import posing
from karyodesk.gui.state.session import Session
from karyodesk.gui.state.view_state import ViewState
from karyodesk.gui.widgets import theme, words
from karyodesk.model.case import Cell

STEPS = 20
OWN = {"contrast": ("Contrast", -1), "brightness": ("Brightness", -1)}  # with the name and the lowest value
WHOLE = OWN | {"enhancement": ("Band enhancement", 0)}


class Adjustments(QFrame):
    previewed = Signal(object)  # a change to the cell that is not stored yet, or None

    def __init__(self, session: Session, parent: QWidget) -> None:
        super().__init__(parent, Qt.WindowType.Popup)
        self._session = session
        self.setObjectName("popup")
        self.whole = Sliders(session, WHOLE, posing.with_view, self.previewed.emit)
        self.own = Sliders(
            session,
            OWN,
            lambda cell, **settings: posing.with_own_tone(cell, session.selection, **settings),
            self.previewed.emit,
        )
        layout = QVBoxLayout(self)
        layout.addWidget(self.whole)
        layout.addWidget(self.own)
        session.watch(lambda state: self._show(state) if self.isVisible() else None, "cell", "selection")

    def open(self) -> None:
        self._show(self._session.state)
        self.show()
        self.whole.sliders["contrast"].setFocus()

    def hideEvent(self, event: QHideEvent) -> None:
        self.previewed.emit(None)

    def _show(self, state: ViewState) -> None:
        selected = state.selected
        which = words.named(selected[0].label) if len(selected) == 1 else "The selection"
        self.whole.show_values("The whole cell", state.cell and state.cell.view)
        self.own.show_values(f"{which} alone", selected[0].pose if selected else None)


class Sliders(QWidget):
    """`change` takes a cell and, by name, the settings that it is to have."""

    def __init__(
        self,
        session: Session,
        settings: dict[str, tuple[str, int]],
        change: Callable[..., Cell],
        preview: Callable[[object], None],
    ) -> None:
        super().__init__()
        self._session, self._change = session, change
        self._heading, self.reset = theme.label("", "strong"), theme.choice()
        self.reset.setCheckable(False)
        self.reset.setText(" Reset ")
        self.reset.clicked.connect(lambda: self._store("Reset contrast", dict.fromkeys(settings, 0.0)))
        self._values: object = None
        self.sliders: dict[str, QSlider] = {}
        layout = QFormLayout(self)
        layout.setContentsMargins(2, 2, 2, 2)
        layout.addRow(theme.row(self._heading, None, self.reset))
        for setting, (name, lowest) in settings.items():
            slider = self.sliders[setting] = QSlider(Qt.Orientation.Horizontal)
            slider.setRange(lowest * STEPS, STEPS)
            slider.setPageStep(STEPS // 4)
            slider.setMinimumWidth(170)
            slider.setTracking(False)  # one drag is one step to undo
            slider.sliderMoved.connect(lambda at, s=setting: preview(partial(change, **{s: at / STEPS})))
            slider.sliderReleased.connect(partial(preview, None))
            slider.valueChanged.connect(lambda at, s=setting, name=name: self._store(name, {s: at / STEPS}))
            label = theme.label(name)
            label.setMinimumWidth(self.fontMetrics().horizontalAdvance(WHOLE["enhancement"][0]))
            slider.setAccessibleName(name)
            layout.addRow(label, slider)

    def show_values(self, heading: str, values: object) -> None:
        self._values = values
        self._heading.setText(heading)
        self.setEnabled(bool(values))
        for setting, slider in self.sliders.items():
            if not slider.isSliderDown():
                with QSignalBlocker(slider):
                    slider.setValue(round(getattr(values, setting, 0) * STEPS))

    def _store(self, title: str, settings: dict[str, float]) -> None:
        if not self._session.edit(title, partial(self._change, **settings)):
            self.show_values(self._heading.text(), self._values)
