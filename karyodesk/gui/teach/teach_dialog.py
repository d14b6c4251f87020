"""Teach My Lab. The dialog blocks nothing, and teaching goes on when it is closed."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import (
    QCheckBox,
    QListWidget,
    QListWidgetItem,
    QPlainTextEdit,
    QProgressBar,
    QPushButton,
    QVBoxLayout,
    QWidget,
)

from karyodesk.analysis.lab_profile import SUFFIX, LabProfile, ProfileError, read_profile
from karyodesk.editor.user_data import UserData
from karyodesk.engine.teaching import cautions, summary
from karyodesk.gui.files import output
from karyodesk.gui.files.cases import Cases
from karyodesk.gui.state.session import Session
from karyodesk.gui.teach.background import BackgroundTeaching
from karyodesk.gui.teach.teaching import Teaching
from karyodesk.gui.widgets import dialogs, theme
from karyodesk.gui.widgets.scrolling import Dialog
from karyodesk.page import export, validation
from karyodesk.storage import atomic, case_file

LEAD = (
    "Karyodesk learns your lab’s chromosomes from reviewed cases, and from folders of finished karyogram "
    "sheets out of your earlier system. Twenty cells, from several patients of both sexes, teach well."
)
ADOPTION = "Once adopted, it proposes new cells and those that you analyse again."


class TeachDialog(Dialog):
    MANUAL_PAGE = "tasks/teaching.md"

    def __init__(
        self,
        parent: QWidget,
        session: Session,
        user_data: UserData,
        cases: Cases,
        teaching: Teaching,
        background: BackgroundTeaching,
    ) -> None:
        super().__init__(parent, "Teach My Lab")
        self._session, self._user_data, self._cases, self._teaching = session, user_data, cases, teaching
        self._adopted: LabProfile | None = None
        self._paths: list[Path] = []
        self.in_use, self.fault = theme.paragraph(), theme.paragraph("fault")
        self.headline, self.score = theme.label("", "strong"), theme.paragraph()
        self.cautions, self.cases, self.bar = theme.paragraph("notice"), QListWidget(), QProgressBar()
        self.bring_in, self.export = _button("Import…", self._import), _button("Export…", self._export)
        self.drop, self.more = _button("Drop", teaching.drop), _button("Add Cases…", self._choose_cases)
        self.teach, self.adopt = _button("Teach", self._teach), _button("Adopt", teaching.adopt)
        self.discard, self.sheets = (
            _button("Discard", teaching.discard),
            _button("Add Sheets…", self._choose_sheets),
        )
        self.validation = _button("Validation…", lambda: self._save_validation(self._adopted))
        self.new_validation = _button("Validation…", lambda: self._save_validation(teaching.candidate))
        self.left_out = QPlainTextEdit(readOnly=True)
        self.unasked = QCheckBox("Offer a better profile when the reviewed cases allow one")
        self.unasked.setChecked(background.wanted)
        self.unasked.toggled.connect(background.want)
        self._lesson, self._outcome = QWidget(), QWidget()
        lesson, outcome, layout = (
            QVBoxLayout(self._lesson),
            QVBoxLayout(self._outcome),
            QVBoxLayout(self.content),
        )
        for part, title, widgets, buttons in (
            (
                layout,
                theme.label("In use", "heading"),
                [self.in_use],
                (self.bring_in, self.export, self.validation, self.drop, None),
            ),
            (
                lesson,
                theme.label("Teach a profile", "heading"),
                [theme.paragraph("", LEAD), self.cases, self.unasked],
                (self.more, self.sheets, None, self.teach),
            ),
            (
                outcome,
                self.headline,
                [self.bar, self.score, self.cautions],
                (self.new_validation, None, self.discard, self.adopt),
            ),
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
        layout.addWidget(self.left_out)
        self.left_out.setMaximumHeight(6 * self.fontMetrics().height())
        self.teach.setObjectName("primary")
        self.resize(600, 520)
        self.cases.itemChanged.connect(self._follow)
        teaching.changed.connect(self._follow)

    def showEvent(self, event: QShowEvent) -> None:
        if not event.spontaneous():
            ticked = [path for path in self._ticked() if path.exists()]
            self.cases.clear()
            self._paths.clear()
            self._list([*ticked, *([self._session.editor.path] if self._session.editor else [])])
            self._list([path for path, _ in self._user_data.cases()], ticked=False)

    def reject(self) -> None:
        """A fault has been seen by now."""
        if self._teaching.fault and not self._teaching.candidate:
            self._teaching.discard()
        super().reject()

    def _list(self, paths: Sequence[Path], *, ticked: bool = True) -> None:
        for path in map(Path.resolve, paths):
            if path not in self._paths:
                item = QListWidgetItem(f"Folder {path.name}" if path.is_dir() else path.stem)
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

    def _choose_sheets(self) -> None:
        title = "Folder of Finished Karyograms"
        dialogs.choose_folder(self, title, self._cases.folder, lambda folder: self._list([folder]))

    def _save_validation(self, profile: LabProfile | None) -> None:
        def write(path: Path) -> None:
            assert profile
            atomic.write(path, validation.pdf(profile, self._user_data.letterhead(export.usual_paper())))

        if profile:
            suggested = self._cases.folder / f"{profile.name}-validation"
            output.save(self, self._session, "Save Validation", suggested, {"PDF": (".pdf",)}, write)

    def _teach(self) -> None:
        self._teaching.teach(self._ticked())

    def _import(self) -> None:
        kinds = f"Lab profiles (*{SUFFIX})"
        dialogs.choose_file(self, "Import Lab Profile", self._cases.folder, kinds, self._teaching.bring_in)

    def _export(self) -> None:
        if profile := self._adopted:
            write, kinds = partial(atomic.write, data=profile.to_bytes()), {"Lab profile": (SUFFIX,)}
            output.save(
                self, self._session, "Export Lab Profile", self._cases.folder / profile.name, kinds, write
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
        validated = bool(candidate and candidate.validation)
        useless = bool(candidate and validated and not candidate.improved)
        self.adopt.setVisible(bool(candidate) and not useless)
        self.new_validation.setVisible(validated)
        self.adopt.setEnabled(not busy)
        if candidate:
            state = "being checked" if busy else "not clearly better" if useless else "not in use yet"
            self.headline.setText(f"{candidate.name} is {state}")
            origin = ["Karyodesk taught it from your reviewed cases."] if teaching.unasked else []
            advice = [] if useless else ["", ADOPTION]
            self.score.setText("\n".join([*origin, *summary(candidate), *advice]))
        else:
            self.headline.setText("Teaching")
            self.score.setText("You can close this and go on working. The status bar shows when it is done.")
        for label, text in (
            (self.cautions, "\n".join(cautions(candidate)) if candidate else ""),
            (self.fault, teaching.fault),
        ):
            label.setText(text)
            label.setVisible(bool(text))
        # An archive may have thousands, so they are shown at the end, and not one by one.
        self.left_out.setPlainText("" if busy else "\n".join(teaching.left_out))
        self.left_out.setVisible(bool(teaching.left_out) and not busy)

    def _show_adopted(self) -> None:
        self._adopted, text = None, "Karyodesk as it comes, with no lab profile."
        if path := self._user_data.last_profile:
            try:
                self._adopted = read_profile(path)
                score = self._adopted.score
                text = f"{self._adopted.name}: {score.after:.1f}% right on held-out cells."
            except ProfileError as error:
                text = str(error)
        self.in_use.setText(text)
        self.export.setEnabled(bool(self._adopted))
        self.validation.setEnabled(bool(self._adopted and self._adopted.validation))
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
        elif teaching.candidate and teaching.unasked:
            score = teaching.candidate.score
            self.setText(f"A better lab profile: {score.before:.1f}% to {score.after:.1f}% right…")
        else:
            self.setText("Lab profile failed…" if teaching.fault else "Lab profile ready…")
        self.setVisible(bool(teaching.done is not None or teaching.candidate or teaching.fault))


def _button(text: str, run: Callable[[], None]) -> QPushButton:
    """Enter presses none of them: a profile is adopted only on purpose."""
    button = QPushButton(text, autoDefault=False)
    button.clicked.connect(run)
    return button
