"""An open case: its pages, under a bar that names the patient and says what the study still needs."""

import pkgutil
import re
from collections.abc import Callable
from dataclasses import asdict
from typing import Any

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtGui import QAction, QIcon
from PySide6.QtWidgets import QFrame, QPushButton, QStackedWidget, QTabBar, QVBoxLayout, QWidget

from karyodesk.editor.editor import Editor
from karyodesk.gui.bench.page import BenchPage
from karyodesk.gui.case.check_list import CheckList
from karyodesk.gui.case.result_page import ResultPage
from karyodesk.gui.earlier.banner import EarlierBanner
from karyodesk.gui.files.cases import Cases
from karyodesk.gui.findings.page import FindingsPage
from karyodesk.gui.report.report_page import ReportPage
from karyodesk.gui.report.reporter import Reporter
from karyodesk.gui.report.second_review_bar import SecondReviewBar
from karyodesk.gui.report.signed_banner import SignedBanner
from karyodesk.gui.shell.status import ReadOnlyBanner
from karyodesk.gui.state.session import Session
from karyodesk.gui.state.view_state import PAGES, ViewState
from karyodesk.gui.widgets import theme
from karyodesk.gui.widgets.scrolling import scrolled
from karyodesk.model.assay import assay_of
from karyodesk.model.case import Case
from karyodesk.model.checks import Check
from karyodesk.model.status import counts, is_karyotyping
from karyodesk.model.wording.findings import sentence

FINDINGS_NAMED = 2


class CaseScreen(QWidget):
    def __init__(
        self,
        session: Session,
        workspace: QWidget,
        reporter: Reporter,
        cases: Cases,
        action: Callable[[str], QAction],
    ) -> None:
        super().__init__()
        self._session, self._cases = session, cases
        self._assays: dict[str, Any] = {}
        self._action = action
        lists = [CheckList(session, lambda: reporter.current().letterhead.name) for _ in range(2)]
        for each in lists:
            each.place_requested.connect(self._go_to)
        self.compare, self.result = BenchPage(session, action), ResultPage(session, action, lists[0])
        self.report, details = ReportPage(session, reporter, action, lists[1]), action("Case Details…")
        self.findings = FindingsPage(session, action)
        self.signed = theme.label("", "signed")
        self._pages = QStackedWidget()
        self._pages.addWidget(workspace)
        self._holders = {workspace: workspace}
        self.page: QWidget = workspace
        self.tabs = QTabBar(drawBase=False, expanding=False)
        self.tabs.setObjectName("pages")
        self._each = workspace, self.findings, self.compare, self.result, self.report
        for page in self._each[1:]:
            self._add(page)
        for name in PAGES[: len(self._each)]:
            self.tabs.addTab(name)
        self.tabs.setTabVisible(self.tabs.addTab(""), False)
        self.patient, self.progress, self.details = (
            theme.ElidedLabel("strong"),
            theme.ElidedLabel(),
            QPushButton(details.text()),
        )
        self.details.clicked.connect(details.trigger)
        for widget in (self.tabs, self.details):
            widget.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.progress.setAlignment(Qt.AlignmentFlag.AlignRight)
        bar = QFrame()
        line = theme.row(self.tabs, self.progress, self.signed, self.patient, self.details)
        bar.setObjectName("case")
        line.setContentsMargins(6, 0, 8, 0)
        line.setSpacing(18)
        line.setStretch(1, 1)
        line.setStretch(3, 3)
        session.watch(lambda state: bar.setHidden(state.bare), "alone", "page")
        bar.setLayout(line)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(0)
        self.read_only = ReadOnlyBanner(session, cases)
        layout.addWidget(self.read_only)
        self.standing = SignedBanner(session, reporter, action)
        layout.addWidget(self.standing)
        self.second_review = SecondReviewBar(session, action)
        layout.addWidget(self.second_review)
        self.earlier = EarlierBanner(session, cases, action("Earlier Cases"))
        layout.addWidget(self.earlier)
        layout.addWidget(bar)
        layout.addWidget(self._pages, 1)
        self.setFocusProxy(workspace)
        self.tabs.currentChanged.connect(lambda index: session.show_page(PAGES[index]))
        session.watch(self._show, "case", "page", "access")
        session.watch(self._name_findings, "findings", "dark")

    @property
    def assay(self) -> Any:
        """Its page is imported and built when it is first shown."""
        if (name := assay_of(self._session.case.record).page) not in self._assays:
            self._assays[name] = pkgutil.resolve_name(name)(self._session, self._cases)
            self._add(self._assays[name])
            self._session.show_cell_again()
        return self._assays[name]

    def _add(self, page: QWidget) -> None:
        self._holders[page] = scrolled(page)
        self._pages.addWidget(self._holders[page])

    def _go_to(self, place: str, check: Check) -> None:
        self._action(place).trigger()
        if place == "Compare":
            self.compare.choose(check.labels[0])
        elif place == "Findings":
            found = enumerate(self._session.state.findings)
            self.findings.choose(
                next((row for row, f in found if f.parts and check.labels[0] in f.labels), 0)
            )
        elif check.kind == "no_interpretation":
            self.result.interpretation.setFocus()

    def _name_findings(self, state: ViewState) -> None:
        """The tab names those that are open, so that they are known of on every page."""
        place, waiting = PAGES.index("Findings"), [found for found in state.findings if found.open_cells]
        named = [
            re.sub(r"\)\(.*", ")", f.term) + (" (earlier)" if f.earlier else "")
            for f in waiting[:FINDINGS_NAMED]
        ]
        more = ["…"] if waiting[FINDINGS_NAMED:] else []
        self.tabs.setTabText(place, f"Findings: {', '.join(named + more)}" if waiting else "Findings")
        self.tabs.setTabIcon(place, theme.icon("finding") if waiting else QIcon())
        self.tabs.setTabToolTip(place, "\n".join(f"{found.term}: {sentence(found)}" for found in waiting))

    def _show(self, state: ViewState) -> None:
        case, index = state.case, PAGES.index(state.page)
        record, page = case.record, self.assay if state.page == "Assay" else self._each[index]
        with QSignalBlocker(self.tabs):
            if (name := assay_of(record).title) != self.tabs.tabText(len(self._each)):
                self.tabs.setTabText(len(self._each), name)
                self.tabs.setTabVisible(len(self._each), bool(name))
            self.tabs.setCurrentIndex(index)
        if page is not self.page:
            self.page = page
            self._pages.setCurrentWidget(self._holders[page])
            page.setFocus()
        self.patient.setText(
            " · ".join(filter(None, (record.patient, record.patient_id, record.specimen_id)))
        )
        self.patient.setMaximumWidth(self.patient.sizeHint().width())  # so that it stands by its button
        self.progress.setText(_progress(case))
        self.signed.setText(_signed(state.editor))
        self.signed.setVisible(bool(self.signed.text()))


def _signed(editor: Editor | None) -> str:
    if not (editor and (last := len(editor.signatures.revisions))):
        return ""
    return f"Signed, revision {last}" if editor.file.is_signed else f"Amending revision {last}"


def _progress(case: Case) -> str:
    if case.record.failure:
        return "No result"
    if not is_karyotyping(case):
        return assay_of(case.record).progress(case)
    study_type, done = case.record.study_type, asdict(counts(case))
    parts = []
    for word, needed in asdict(study_type.needs).items():
        if needed:
            share = f"{done[word]} {word}" if done[word] > needed else f"{done[word]} of {needed} {word}"
            parts.append(share if done[word] < needed else f"{share} ✓")
    return " · ".join([study_type.name[:40], *parts])
