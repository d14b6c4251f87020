"""Teach My Lab. The dialog blocks nothing, and teaching goes on when it is closed."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import (
    QDialog,
    QListWidget,
    QListWidgetItem,
    QProgressBar,
    QPushButton,
    QVBoxLayout,
    QWidget,
)

from karyodesk.analysis.lab_profile import SUFFIX, LabProfile, ProfileError, read_profile
from karyodesk.editor.shelf import Shelf
from karyodesk.engine.teaching import cautions, summary
from karyodesk.gui import dialogs, output, theme
from karyodesk.gui.cases import Cases
from karyodesk.gui.desk import Desk
from karyodesk.gui.teaching import Teaching
from karyodesk.storage import atomic, case_file

LEAD = (
    "Karyodesk learns your stain from the reviewed cells of the cases that you tick. About ten cells, from "
    "several patients of both sexes, teach well. You can go on working meanwhile."
)
ADOPTION = "Once adopted, it proposes new cells and those that you analyse again."


class TeachDialog(QDialog):
    def __init__(self, parent: QWidget, desk: Desk, shelf: Shelf, cases: Cases, teaching: Teaching) -> None:
        super().__init__(parent)
        self.setWindowTitle("Teach My Lab")
        self._desk, self._shelf, self._cases, self._teaching = desk, shelf, cases, teaching
        self._adopted: LabProfile | None = None
        self._paths: list[Path] = []
        self.in_use, self.fault = theme.paragraph(), theme.paragraph("fault")
        self.headline, self.score = theme.label("", "strong"), theme.paragraph()
        self.cautions, self.cases, self.bar = theme.paragraph("notice"), QListWidget(), QProgressBar()
        self.bring_in, self.export = _button("Import…", self._import), _button("Export…", self._export)
        self.drop, self.more = _button("Drop", teaching.drop), _button("Add Cases…", self._choose_cases)
        self.teach, self.adopt = _button("Teach", self._teach), _button("Adopt", teaching.adopt)
        self.discard = _button("Discard", teaching.discard)
        self._lesson, self._outcome = QWidget(), QWidget()
        lesson, outcome, layout = QVBoxLayout(self._lesson), QVBoxLayout(self._outcome), QVBoxLayout(self)
        for part, title, widgets, buttons in (
            (
                layout,
                theme.label("In use", "heading"),
                [self.in_use],
                (self.bring_in, self.export, self.drop, None),
            ),
            (
                lesson,
                theme.label("Teach a profile", "heading"),
                [theme.paragraph("", LEAD), self.cases],
                (self.more, None, self.teach),
            ),
            (outcome, self.headline, [self.bar, self.score, self.cautions], (None, self.discard, self.adopt)),
        ):
            part.setContentsMargins(0, 14, 0, 0)
            part.setSpacing(8)
            for widget in (title, *widgets):
                part.addWidget(widget)
            if part is outcome:
                part.addStretch()
            part.addLayout(theme.row(*buttons))
        layout.setContentsMargins(18, 16, 18, 14)
        layout.addWidget(self._lesson, 1)
        layout.addWidget(self._outcome, 1)
        layout.addWidget(self.fault)
        self.teach.setObjectName("primary")
        self.resize(560, 470)
        self.cases.itemChanged.connect(self._follow)
        teaching.changed.connect(self._follow)

    def showEvent(self, event: QShowEvent) -> None:
        if not event.spontaneous():
            ticked = [path for path in self._ticked() if path.exists()]
            self.cases.clear()
            self._paths.clear()
            self._list([*ticked, *([self._desk.editor.path] if self._desk.editor else [])])
            self._list([path for path, _ in self._shelf.cases()], ticked=False)

    def reject(self) -> None:
        """A fault has been seen by now."""
        if self._teaching.fault and not self._teaching.candidate:
            self._teaching.discard()
        super().reject()

    def _list(self, paths: Sequence[Path], *, ticked: bool = True) -> None:
        for path in map(Path.resolve, paths):
            if path not in self._paths:
                item = QListWidgetItem(path.stem)
                item.setCheckState(Qt.CheckState.Unchecked)
                self._paths.append(path)
                self.cases.addItem(item)
            if ticked:
                self.cases.item(self._paths.index(path)).setCheckState(Qt.CheckState.Checked)
        self._follow()

    def _ticked(self) -> list[Path]:
        return [
            p for n, p in enumerate(self._paths) if self.cases.item(n).checkState() == Qt.CheckState.Checked
        ]

    def _choose_cases(self) -> None:
        dialogs.choose_files(
            self, "Cases to Teach From", self._cases.folder, f"Cases (*{case_file.SUFFIX})", self._list
        )

    def _teach(self) -> None:
        self._teaching.teach(self._ticked())

    def _import(self) -> None:
        kinds = f"Lab profiles (*{SUFFIX})"
        dialogs.choose_file(self, "Import Lab Profile", self._cases.folder, kinds, self._teaching.bring_in)

    def _export(self) -> None:
        if profile := self._adopted:
            write, kinds = partial(atomic.write, data=profile.to_bytes()), {"Lab profile": (SUFFIX,)}
            output.save(
                self, self._desk, "Export Lab Profile", self._cases.folder / profile.name, kinds, write
            )

    def _follow(self) -> None:
        teaching, busy = self._teaching, self._teaching.done is not None
        candidate = teaching.candidate
        if not teaching.done:  # not for each step of progress
            self._show_adopted()
        self._lesson.setVisible(not (busy or candidate))
        self._outcome.setVisible(bool(busy or candidate))
        self.teach.setEnabled(bool(self._ticked()))
        self.bring_in.setEnabled(not (busy or candidate))
        self.bar.setVisible(busy)
        self.bar.setMaximum(100 if teaching.done else 0)
        self.bar.setValue(round(100 * (teaching.done or 0)))
        self.discard.setText("Discard" if candidate else "Cancel")
        self.adopt.setVisible(bool(candidate))
        self.adopt.setEnabled(not busy)
        if candidate:
            self.headline.setText(f"{candidate.name} is {'being checked' if busy else 'not in use yet'}")
            self.score.setText("\n".join([*summary(candidate.score), "", ADOPTION]))
        else:
            self.headline.setText("Teaching")
            self.score.setText("You can close this and go on working. The status bar shows when it is done.")
        for label, text in (
            (self.cautions, "\n".join(cautions(candidate.score)) if candidate else ""),
            (self.fault, teaching.fault),
        ):
            label.setText(text)
            label.setVisible(bool(text))

    def _show_adopted(self) -> None:
        self._adopted, text = None, "Karyodesk as it comes, with no lab profile."
        if path := self._shelf.profile:
            try:
                self._adopted = read_profile(path)
                score = self._adopted.score
                text = f"{self._adopted.name}: {score.after:.1f}% right on held-out cells."
            except ProfileError as error:
                text = str(error)
        self.in_use.setText(text)
        self.export.setEnabled(bool(self._adopted))
        self.drop.setEnabled(bool(path))


class TeachingButton(QPushButton):
    """For the status bar. It shows only while there is something to tell."""

    def __init__(self, teaching: Teaching) -> None:
        super().__init__()
        self._teaching = teaching
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        teaching.changed.connect(self._follow)

    def _follow(self) -> None:
        teaching = self._teaching
        if teaching.done is not None:
            self.setText("Checking the profile…" if teaching.adopting else f"Teaching, {teaching.done:.0%}")
        else:
            self.setText("Lab profile failed…" if teaching.fault else "Lab profile ready…")
        self.setVisible(bool(teaching.done is not None or teaching.candidate or teaching.fault))


def _button(text: str, run: Callable[[], None]) -> QPushButton:
    """Enter presses none of them: a profile is adopted only on purpose."""
    button = QPushButton(text, autoDefault=False)
    button.clicked.connect(run)
    return button
