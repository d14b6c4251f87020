"""The table of findings above the chosen one's copies. Nothing is recorded or rejected in a cell unseen."""

from collections.abc import Callable

from PySide6.QtCore import QModelIndex, Qt
from PySide6.QtGui import QAction, QShowEvent
from PySide6.QtWidgets import QPushButton, QVBoxLayout, QWidget

from karyodesk.editor import review
from karyodesk.gui.findings.copies import Copies
from karyodesk.gui.findings.table import FindingsTable
from karyodesk.gui.inspector.abnormality_dialog import AbnormalityDialog
from karyodesk.gui.inspector.term_field import TermField
from karyodesk.gui.state.session import Session
from karyodesk.gui.widgets import theme
from karyodesk.model.case import Cell
from karyodesk.model.case_findings import Finding, verdicts
from karyodesk.model.case_findings.verdicts import Ids
from karyodesk.model.proposal import MARKER
from karyodesk.model.status import distinct
from karyodesk.phrases import counted

BUTTONS = "Next Cells", "Set Breakpoints…", "Reject Finding", "Record Finding"


class FindingsPage(QWidget):
    MANUAL_PAGE = "tasks/findings.md"

    def __init__(self, session: Session, action: Callable[[str], QAction]) -> None:
        super().__init__()
        self._session = session
        self.finding: Finding | None = None
        self._cells: dict[int, Cell] = {}
        # The reader's own choices for this finding, by cell.
        self._turned: dict[int, bool] = {}
        self._picked: dict[int, Ids] = {}
        self.table, self.copies, self.field = FindingsTable(), Copies(session), TermField()
        self.nothing = theme.paragraph("lead")
        self.nothing.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.buttons = {name: QPushButton(name) for name in BUTTONS}
        for name, button in self.buttons.items():
            button.setFocusPolicy(Qt.FocusPolicy.NoFocus)
            button.setToolTip(action(name).toolTip())
            button.clicked.connect(action(name).trigger)
        self.buttons["Record Finding"].setObjectName("primary")
        self._controls = QWidget()
        self._controls.setLayout(line := theme.row(self.field, *self.buttons.values()))
        line.setContentsMargins(0, 0, 12, 0)
        line.setSpacing(8)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(10, 8, 0, 0)
        for widget in (self.table, self._controls, self.copies, self.nothing):
            layout.addWidget(widget, int(widget in (self.copies, self.nothing)))
        self.setFocusProxy(self.copies)
        self.table.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.table.verticalHeader().sectionClicked.connect(self.choose)
        self.table.clicked.connect(self._bring)
        self.table.doubleClicked.connect(self._open)
        self.copies.picked.connect(self._pick)
        self.copies.shown.connect(self._show_buttons)
        self.field.edited.connect(self._show_buttons)
        self.field.qualified.connect(self._show_buttons)
        session.watch(lambda _: self._turn_to(None), "editor")
        session.watch(lambda _: self._show(), "case", "findings", "access", "dark")

    def showEvent(self, event: QShowEvent) -> None:
        self._show()

    def choose(self, row: int) -> None:
        if found := self._session.state.findings:
            self._turn_to(found[row % len(found)])
            self._show()
            self.table.scrollTo(self.table.rows.index(row % len(found), self.table.columnAt(0)))

    def step(self, step: int) -> None:
        self.choose(self.table.rows.chosen[0] + step)

    def next_cells(self) -> None:
        """After the last, it goes back to the first."""
        bar = self.copies.horizontalScrollBar()
        following = bar.value() + len(self.copies.cards)
        bar.setValue(following if following < len(self.copies.cells) else 0)

    def record(self) -> None:
        text, variant = self.field.text.text().strip(), self.field.variant.isChecked()
        self._decide(
            f"{'Note' if variant else 'Record'} {text}",
            lambda cell, finding, ids: review.record_finding(cell, finding, ids, text, variant),
            self._ticked(),
        )

    def reject(self) -> None:
        if self.finding:
            self._decide(f"Reject {self.finding.term}", verdicts.reject, self._to_reject())

    def set_breakpoints(self) -> None:
        """In the first cell on show. What is recorded there becomes the finding's term."""
        session = self._session
        if self.finding and self.finding.parts and self.copies.cards and session.renderer:
            cell = self.copies.cards[0].cell
            own, *others = self._ids()[cell.id]
            dialog = AbnormalityDialog(self, session, session.renderer, cell, cell.chromosome(own))
            dialog.suggest(self.field.text.text(), others)
            dialog.open()

    def _decide(self, title: str, verdict: Callable[[Cell, Finding, Ids], Cell], cells: list[int]) -> None:
        finding, ids, seen = self.finding, self._ids(), self._seen(cells)
        if not (finding and seen):
            self._session.message.emit("No ticked cell has been seen yet.")
            return
        title, left = f"{title} in {counted(len(seen), 'cell')}", len(cells) - len(seen)
        if self._session.edit_cells(seen, title, lambda cell: verdict(cell, finding, ids[cell.id])):
            self._turned = {cell: ticked for cell, ticked in self._turned.items() if cell not in seen}
            if not (self.finding and self.finding.open_cells):
                self._turn_to(next((f for f in self._session.state.findings if f.open_cells), self.finding))
            self._show()
            self.copies.horizontalScrollBar().setValue(0)
            more = f" {left} more to see." if left else ""
            self._session.message.emit(f"Done in {counted(len(seen), 'cell')}.{more}")

    def _ids(self) -> dict[int, Ids]:
        """A choice lapses with its chromosome."""
        found = {s.cell: s.ids for s in self.finding.sightings} if self.finding else {}
        for cell, ids in self._picked.items():
            if cell in found and {c.id for c in self._cells[cell].chromosomes}.issuperset(ids):
                found[cell] = ids
        return found

    def _ticked(self) -> list[int]:
        sightings = self.finding.sightings if self.finding else ()
        return [s.cell for s in sightings if not s.settled and self._turned.get(s.cell, s.shows)]

    def _to_reject(self) -> list[int]:
        """Once it is recorded in the ticked cells, those that were left out remain."""
        return self._ticked() or list(self.finding.open_cells if self.finding else ())

    def _seen(self, cells: list[int]) -> list[int]:
        return [cell for cell in cells if self.copies.was_seen(self._cells[cell])]

    def _pick(self, cell: int, chromosome: int) -> None:
        """A click on a homologue makes it the one in question. Any other ticks the cell or leaves it out."""
        if not self.finding:
            return
        before = self._ids()[cell]
        after = verdicts.choose(self._cells[cell], self.finding, before, chromosome) if chromosome else before
        self._picked[cell], self._turned[cell] = after, after != before or cell not in self._ticked()
        self._show()

    def _bring(self, index: QModelIndex) -> None:
        self.choose(index.row())
        order, cell = [cell.id for cell in self.copies.cells], list(self._cells)[index.column()]
        if cell in order and not self.copies.is_in_sight(cell):
            self.copies.horizontalScrollBar().setValue(order.index(cell))

    def _open(self, index: QModelIndex) -> None:
        cell = list(self._cells)[index.column()]
        self._session.open_cell(cell, self._ids().get(cell, ()))

    def _turn_to(self, finding: Finding | None) -> None:
        before, self.finding = self.finding, finding
        if not (before and finding and _subject(before) == _subject(finding)):
            self._turned, self._picked = {}, {}
            self.copies.forget()
        if finding and not (before and before.term == finding.term):
            self.field.set_text(finding.term)
        if not finding:
            self._cells = {}
            self.copies.show_finding(None, (), {}, ())

    def _show(self) -> None:
        if not self.isVisible():
            return
        found, case = self._session.state.findings, self._session.case
        same = [f for f in found if self.finding and _subject(f) == _subject(self.finding)]
        same.sort(key=lambda f: not (self.finding and f.term == self.finding.term))
        self._cells = {cell.id: cell for cell in distinct(case) if cell.evidence and not cell.excluded}
        self.copies.numbers = {cell: number for number, cell in enumerate(self._cells, 1)}
        self._turn_to(finding := next(iter([*same, *(f for f in found if f.open_cells), *found]), None))
        for widget in (self.table, self._controls, self.copies):
            widget.setVisible(bool(finding))
        self.nothing.setVisible(not finding)
        self.nothing.setText(
            f"Nothing recurs in the {len(self._cells)} cells.\nThe case may still be abnormal."
            if len(self._cells) > 1
            else "Findings are changes that recur, so they need at least two cells."
        )
        if finding:
            ticked = set(self._ticked())
            self.table.show_findings(found, list(self._cells.values()), found.index(finding), ticked)
            # Those that await a word come first. A tick moves nothing, so no cell slips from the pointer.
            order = sorted(
                finding.sightings, key=lambda s: (not s.shows, s.settled, -self._cells[s.cell].score)
            )
            self.copies.show_finding(finding, [self._cells[s.cell] for s in order], self._ids(), ticked)

    def _show_buttons(self) -> None:
        if not (self.finding and self.copies.finding is self.finding):
            return
        buttons = self.buttons
        for name, verb, cells in (
            ("Record Finding", "Note" if self.field.variant.isChecked() else "Record", self._ticked()),
            ("Reject Finding", "Reject", self._to_reject()),
        ):
            seen = len(self._seen(cells))
            where = counted(seen, "Cell") if seen == len(cells) else f"{seen} Seen of {len(cells)}"
            buttons[name].setText(f"{verb} in {where}" if cells else verb)
            buttons[name].setEnabled(bool(seen) and not self._session.state.read_only)
        buttons["Next Cells"].setEnabled(len(self.copies.cards) < len(self.copies.cells))
        buttons["Set Breakpoints…"].setVisible(bool(self.finding.parts))
        self.field.text.setReadOnly(self.finding.kind != "structural" and self.finding.labels != (MARKER,))


def _subject(finding: Finding) -> object:
    """What stays the same while its term and its cells change."""
    return finding.kind, [part.labels for part in finding.parts] or finding.labels
