"""The Report page: the report as it will be printed, and what it still needs."""

import re
from collections.abc import Callable
from dataclasses import replace
from typing import Any

from PySide6.QtGui import QAction, QShowEvent
from PySide6.QtWidgets import (
    QCheckBox,
    QComboBox,
    QHBoxLayout,
    QLineEdit,
    QPushButton,
    QVBoxLayout,
    QWidget,
)

from karyodesk.gui.case.check_list import CheckList
from karyodesk.gui.karyogram import sharing
from karyodesk.gui.report.report_preview import Preview
from karyodesk.gui.report.reporter import Reporter
from karyodesk.gui.state.session import Session
from karyodesk.gui.widgets import theme
from karyodesk.gui.widgets.scrolling import scrolled
from karyodesk.model.case import LABELS
from karyodesk.model.report import Letterhead, Report
from karyodesk.model.wording import second_review as review_words
from karyodesk.page.partial import MOST_CLASSES
from karyodesk.page.report_figures import partial_cells
from karyodesk.storage.case_file_reports import Verification

SIDE = 380  # screen pixels


class ReportPage(QWidget):
    MANUAL_PAGE = "tasks/report.md"

    def __init__(
        self, session: Session, reporter: Reporter, action: Callable[[str], QAction], checks: CheckList
    ) -> None:
        super().__init__()
        self._session, self._reporter, self.checks = session, reporter, checks
        self._offered: list[int] = []
        self.preview, self.revisions = Preview(), QComboBox()
        self.state, self.notice = theme.paragraph(), theme.paragraph("notice")
        self.metaphases = QCheckBox("The metaphase under each karyogram")
        self.partials = QLineEdit(placeholderText="As in 9, 22")
        self.partials.setAccessibleName("Partial karyograms")
        self.ideograms, self.copy = QCheckBox("With their ideograms"), QPushButton("Copy")
        self.copy.setToolTip("Copies the partial karyograms, without identifiers.")
        self.analyst, self.reviewer, self.export, *others = (
            theme.button(action(name))
            for name in (
                "Sign as Analyst…",
                "Sign as Reviewer…",
                "Export Report…",
                "Print Report…",
                "Letterhead…",
                "History…",
            )
        )
        side = QWidget()
        column = QVBoxLayout(side)
        column.setContentsMargins(16, 14, 16, 14)
        for widget in (theme.label("Signatures", "heading"), self.revisions, self.state, self.notice):
            column.addWidget(widget)
        column.addLayout(theme.row(self.analyst, self.reviewer))
        column.addSpacing(8)
        column.addWidget(checks)
        column.addSpacing(8)
        column.addWidget(theme.label("Figures", "heading"))
        column.addWidget(self.metaphases)
        column.addLayout(theme.row(theme.label("Partial karyograms of"), self.partials))
        column.addLayout(theme.row(self.ideograms, self.copy))
        column.addStretch()
        column.addLayout(theme.row(*others[1:]))
        column.addLayout(theme.row(self.export, others[0]))
        scroll = scrolled(side)
        scroll.setFixedWidth(SIDE)
        layout = QHBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(0)
        layout.addWidget(self.preview, 1)
        layout.addWidget(scroll)
        self.setFocusProxy(self.preview)
        self.revisions.activated.connect(lambda index: session.show(revision=self._offered[index]))
        self.metaphases.clicked.connect(lambda wanted: self._choose(metaphases=wanted))
        self.ideograms.clicked.connect(lambda wanted: self._choose(partial_ideograms=wanted))
        self.preview.sheets.laid_out.connect(self._show)
        self.copy.clicked.connect(self._copy_partials)
        self.partials.editingFinished.connect(self._store_partials)
        session.about_to_act.connect(self._store_partials)
        session.watch(lambda _: self._forget(), "editor")
        session.watch(lambda _: self._show(), "case", "access", "revision", "letterhead")

    def showEvent(self, event: QShowEvent) -> None:
        self._show()

    def _choose(self, **figures: Any) -> None:
        self._session.set_record("Choose figures", replace(self._session.case.record, **figures))
        self._show()

    def _copy_partials(self) -> None:
        self._store_partials()
        content = self._reporter.shown().content
        sharing.copy_partials(self._session, partial_cells(content), content.record.partials)

    def _store_partials(self) -> None:
        if not self.partials.isModified():
            return
        self.partials.setModified(False)
        known = {label.casefold(): label for label in LABELS}
        typed = set(re.findall(r"\w+", self.partials.text().casefold())) - {"and"}
        if unknown := typed - set(known):
            self._session.message.emit(f"There is no chromosome {min(unknown)}.")
        elif len(typed) > MOST_CLASSES:
            self._session.message.emit(f"A partial karyogram takes up to {MOST_CLASSES} classes.")
        else:
            self._choose(partials=tuple(label for key, label in known.items() if key in typed))
        self._show()

    def _forget(self) -> None:
        self.preview.sheets.clear()
        self.preview.verticalScrollBar().setValue(0)

    def _show(self) -> None:
        session, sheets = self._session, self.preview.sheets
        if not (self.isVisible() and session.editor and session.renderer):
            return
        report, signatures = self._reporter.shown(), session.editor.signatures
        verification = self._reporter.verification(report)
        if verification and verification.state == "altered":
            sheets.clear()
        else:
            sheets.show_report(report, session.renderer)
        self._offer(self._reporter.current(), signatures.revisions)
        self.state.setText(
            _issued(report, len(signatures.revisions), verification)
            if report.reviewer
            else _drafted(report, signatures.reports, self._reporter.letterhead()[0])
        )
        faults = sheets.font_fault, "" if report.reviewer else self._reporter.letterhead()[1]
        self.notice.setText("\n".join(filter(None, faults)))
        self.notice.setVisible(bool(self.notice.text()))
        following = self.export if report.reviewer else self.reviewer if report.analyst else self.analyst
        for button in (self.analyst, self.reviewer, self.export):
            if button.objectName() != (name := "primary" if button is following else ""):
                button.setObjectName(name)
                button.style().polish(button)
        for button in (self.analyst, self.reviewer):
            button.setVisible(not report.reviewer)
        self.metaphases.setChecked(report.content.record.metaphases)
        if not self.partials.isModified():
            self.partials.setText(", ".join(report.content.record.partials))
        self.ideograms.setChecked(report.content.record.partial_ideograms)
        self.copy.setEnabled(bool(report.content.partials))
        for field in (self.metaphases, self.partials, self.ideograms):
            field.setEnabled(not (self._session.state.revision or session.state.read_only))

    def _offer(self, current: Report, revisions: list[Report]) -> None:
        others = [report for report in reversed(revisions) if report is not current]
        self._offered = [0, *(report.revision for report in others)]
        self.revisions.clear()
        self.revisions.addItems([report.title for report in (current, *others)])
        self.revisions.setCurrentIndex(self._offered.index(self._session.state.revision))
        self.revisions.setVisible(bool(others))


def _issued(report: Report, last: int, verification: Verification | None) -> str:
    if verification and verification.state == "altered":
        return verification.fault()
    parts = [f"Signed by {' and '.join(each.name for each in (report.analyst, report.reviewer) if each)}."]
    if verification and verification.certificate:
        parts.append(f"The digital signature of “{verification.signer}” holds.")
    elif verification:
        parts.append("It is from an earlier release, with typed names and no digital signature.")
    if seen := review_words.extent(report.agreed):
        parts.append(f"The reviewer agreed with {seen}.")
    if report.revision < last:
        parts.append(f"Revision {last} replaces it.")
    return " ".join(parts)


def _drafted(report: Report, signed: list[Report], letterhead: Letterhead) -> str:
    if report.analyst:
        state = f"{report.analyst.name} has signed as analyst. It is a draft until the reviewer signs."
        if report.letterhead == letterhead:
            return state
        return f"{state} It keeps the letterhead that they signed, unless an analyst signs again here."
    if signed and signed[-1].sent_back:
        return "The case was sent back, so the analyst must sign again."
    if signed and not signed[-1].reviewer:
        return "The analyst's signature no longer holds for this report, so they must sign again."
    return "It is a draft until the analyst and then the reviewer have signed."
