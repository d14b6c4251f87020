"""The selected chromosome in detail, with the likeliest other answers one click away."""

from contextlib import suppress
from functools import partial

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QPushButton, QSizePolicy, QVBoxLayout, QWidget

from karyodesk.gui.inspector import abnormality_dialog
from karyodesk.gui.inspector.band_view import BandView
from karyodesk.gui.inspector.inspection import Inspection, inspect
from karyodesk.gui.state import gestures, posing
from karyodesk.gui.state.session import Session
from karyodesk.gui.state.view_state import READING_MS, Change
from karyodesk.gui.widgets import theme, words
from karyodesk.iscn import bands
from karyodesk.model import findings
from karyodesk.model.proposal import CLASSES, MARKER
from karyodesk.storage.case_file import CaseFileError

NARROWEST = 224


class Inspector(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._stale = True
        self.inspection: Inspection | None = None
        self.title, self.band = theme.ElidedLabel("strong"), theme.label("", "quiet")
        self.arms, self.index = theme.ElidedLabel(), theme.ElidedLabel()
        self.picture = BandView(session)
        self.picture.pointed.connect(self.band.setText)
        self.classes = [theme.choice("Move it to this class") for _ in range(3)]
        self.levels = {level: theme.choice(f"Ideograms at {level} bands") for level in bands.LEVELS}
        for rank, button in enumerate(self.classes):
            button.clicked.connect(partial(self._classify, rank))
        for level, button in self.levels.items():
            button.setText(str(level))
            button.clicked.connect(partial(self._set_level, level))
        self.abnormality = QPushButton()
        self.abnormality.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.abnormality.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.abnormality.clicked.connect(session.about_to_act)
        self.abnormality.clicked.connect(lambda: abnormality_dialog.ask(self.window(), session))
        self._facts = QWidget()
        facts = QVBoxLayout(self._facts)
        facts.setContentsMargins(0, 0, 0, 0)
        facts.setSpacing(3)
        bands_label, looks = theme.label("Bands", "quiet"), theme.label("By itself, it looks like", "quiet")
        self._human = [bands_label, *self.levels.values(), looks, *self.classes, self.abnormality]
        facts.addLayout(theme.row(bands_label, *self.levels.values()))
        for line in (self.arms, self.index, looks):
            facts.addWidget(line)
        facts.addLayout(theme.row(*self.classes))
        facts.addWidget(self.abnormality)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(8, 10, 8, 8)
        heading = theme.row(self.title, self.band)
        heading.setStretch(0, 1)
        layout.addLayout(heading)
        layout.addWidget(self.picture, 1)
        layout.addWidget(self._facts)
        self.setMinimumWidth(NARROWEST)
        self._delay = QTimer(self, singleShot=True, interval=READING_MS)
        self._delay.timeout.connect(self._show)
        session.changed.connect(self._follow)

    def showEvent(self, event: QShowEvent) -> None:
        self._show()

    def _classify(self, rank: int) -> None:
        label = self.inspection.classes[rank][0] if self.inspection else MARKER
        self._session.about_to_act.emit()
        gestures.classify(self._session, self._session.selection[:1], label)
        self._mark_choices()

    def _set_level(self, level: bands.Level) -> None:
        self._session.about_to_act.emit()
        posing.set_view(self._session, f"Show {level} bands", bands=level)
        self._mark_choices()

    def _follow(self, change: Change) -> None:
        if not change.touches("cell", "selection", "untouched"):
            return
        self._stale = True
        if change.awaits_reading:
            self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
            self._delay.start()
        else:
            self._show()

    def _show(self) -> None:
        session = self._session
        self._delay.stop()
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents, False)
        if not self.isVisible() or not self._stale:
            return
        self._stale, self.inspection = False, None
        labels = {c.label for c in session.selected}
        if session.cell and session.renderer and (len(labels) == 1 or labels == {"X", "Y"}):
            cell = posing.untouched(session.cell) if session.state.untouched else session.cell
            with suppress(CaseFileError):  # the karyogram says why its image cannot be read
                self.inspection = inspect(session.renderer, cell, cell.chromosome(session.selection[0]))
        self.picture.show_inspection(self.inspection)
        self._facts.setVisible(bool(self.inspection))
        self.title.setText("Inspector")
        if seen := self.inspection:
            for widget in self._human:
                widget.setVisible(not seen.cell.by_size)
            own = seen.subjects[0]
            label, level = own.chromosome.label, seen.cell.view.bands
            self.title.setText(words.named(label))
            self.abnormality.setText(findings.stated(seen.cell, own.chromosome) or "Record Abnormality…")
            self.abnormality.setEnabled(len(session.selection) == 1)
            p, q, size = own.p_arm, own.q_arm, own.cell.pixel_size
            arms = f"p {p * size:.1f}, q {q * size:.1f} µm" if size else f"p {p:.0f}, q {q:.0f} pixels"
            self.arms.setText(f"Arms: {arms}")
            usual = (
                ""
                if label not in CLASSES
                else f" (ISCN {bands.centromere(label, level) / bands.length(label, level):.2f})"
            )
            self.index.setText(f"Centromeric index {own.chromosome.centromere:.2f}{usual}")
            self._mark_choices()

    def _mark_choices(self) -> None:
        if not (seen := self.inspection):
            return
        for level, button in self.levels.items():
            button.setChecked(level == seen.cell.view.bands)
        for rank, button in enumerate(self.classes):
            label, chance = seen.classes[rank] if seen.classes else ("", 0.0)
            button.setText(f"{label} · {words.percent(chance)}" if label else "…")
            button.setEnabled(bool(label))
            button.setChecked(label == seen.subjects[0].chromosome.label)
