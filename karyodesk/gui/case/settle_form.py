"""Settling one check, with its cells in sight: by a change to the case, or by a recorded reason."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import partial

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QPixmap
from PySide6.QtWidgets import QComboBox, QLineEdit, QRadioButton, QToolButton, QWidget

from karyodesk.gui.bench.lineup import Lineup
from karyodesk.gui.state.session import Session
from karyodesk.gui.widgets import theme
from karyodesk.gui.widgets.forms import Form
from karyodesk.gui.widgets.rows import Row, RowList
from karyodesk.gui.widgets.words import summary
from karyodesk.model import checks, edits, findings
from karyodesk.model.case import Cell
from karyodesk.model.checks import Check
from karyodesk.model.checks.aside import suspects
from karyodesk.model.edits import EditError
from karyodesk.model.record import Recipient
from karyodesk.model.settlement import Reason
from karyodesk.model.status import is_karyotyping
from karyodesk.model.wording import checks as check_words
from karyodesk.page.report_figures import spread_picture
from karyodesk.storage.case_file import CaseFileError
from karyodesk.storage.images import ImageError

MOST_CLASSES = 4  # that fit a card
MOST_SPREADS, SPREAD = 3, QSize(320, 320)  # side by side, in screen pixels
SLIM = 16  # as narrow as a chromosome may become, so that a reason is given with all its cells in sight
SEVERAL_MARKERS = "To say which are the same, choose mar on the Compare page and record a name on each."

Answer = Callable[[], bool]  # returns whether it is on disk


def open_cell(session: Session, check: Check, cell_id: int) -> None:
    """With the chromosomes in question selected."""
    if not is_karyotyping(session.case):
        session.refresh(cell_id)
        session.show_page("Assay")
    elif cell := session.case.cell(cell_id):
        named = [c for c in cell.chromosomes if c.label in check.labels]
        session.open_cell(cell_id, [c.id for c in [c for c in named if c in cell.questioned] or named])


class SettleForm(Form):
    MANUAL_PAGE = "tasks/checks.md"

    def __init__(self, parent: QWidget, session: Session, check: Check) -> None:
        super().__init__(parent, "Before Signing", "Settle")
        self._session, self._check = session, check
        self._cells = [cell for cell in session.case.cells if cell.id in check.cells]
        self.breakpoints = QComboBox(editable=True)
        self.note = QLineEdit(placeholderText="Your own words, kept with the reason")
        self.note.setAccessibleName("Note")
        self.body.addWidget(theme.paragraph("strong", check_words.sentence(check)))
        if check.elsewhere:
            self.body.addWidget(theme.paragraph("", check.elsewhere))
        if self._cells:
            self._show_cells()
        self.answers: dict[QRadioButton, Answer] = {}
        offered = list(self._changes())
        offered += [
            (check_words.reasons()[reason], partial(self._settle, reason)) for reason in check.reasons
        ]
        for text, answer in offered:
            self.answers[button := QRadioButton(text)] = answer
            line = theme.row(button)
            if answer == self._make_one:
                line.addWidget(self.breakpoints, 1)
            self.body.addLayout(line)
        if check.kind == "markers":
            self.body.addWidget(theme.paragraph("quiet", SEVERAL_MARKERS))
        self.body.addWidget(self.note)
        self.save.setEnabled(bool(self.answers) and not session.state.read_only)

    def store(self) -> bool:
        if not (chosen := [answer for button, answer in self.answers.items() if button.isChecked()]):
            raise EditError("Choose an answer.")
        return chosen[0]()

    def _show_cells(self) -> None:
        self.body.addWidget(theme.label("A click opens the cell.", "quiet"))
        if 0 < len(self._check.labels) <= MOST_CLASSES:
            self.lineup = Lineup(self._session, aside=self._check.kind == "recurring_aside")
            self.lineup.slim = SLIM
            self.lineup.picked.connect(self._open)
            self.lineup.show_classes(self._check.labels, self._cells)
            self.body.addWidget(self.lineup, 1)
            self.resize(880, 640)
        elif len(self._cells) <= MOST_SPREADS and all(cell.chromosomes for cell in self._cells):
            self.body.addLayout(theme.row(*map(self._spread, self._cells)))
        else:
            rows = RowList()
            rows.show_rows([Row(cell.name, summary(cell)) for cell in self._cells])
            rows.clicked.connect(lambda index: self._open(self._cells[index.row()].id))
            self.body.addWidget(rows, 1)

    def _spread(self, cell: Cell) -> QToolButton:
        button = QToolButton(toolButtonStyle=Qt.ToolButtonStyle.ToolButtonTextUnderIcon)
        button.setText(cell.name[-40:].replace("&", "&&"))
        button.setIconSize(SPREAD)
        button.clicked.connect(lambda: self._open(cell.id))
        if renderer := self._session.renderer:
            with suppress(CaseFileError, ImageError):  # its own page says what is wrong
                button.setIcon(QPixmap(spread_picture(cell, cell.chromosomes[0].image, renderer)))
        return button

    def _open(self, cell_id: int) -> None:
        self.reject()
        open_cell(self._session, self._check, cell_id)

    def _changes(self) -> Iterator[tuple[str, Answer]]:
        """The answers that alter the result, and so leave nothing to settle."""
        kind, cells = self._check.kind, self._cells
        if kind in ("other_sex", "patient_sex"):
            yield "A transplant: the patient is XX, the donor XY", partial(self._transplant, "XX")
            yield "A transplant: the patient is XY, the donor XX", partial(self._transplant, "XY")
        if kind in ("other_sex", "image_elsewhere", "image_reused"):
            exclude = partial(self._edit, "Exclude cells", lambda cell: replace(cell, excluded=True))
            yield "These cells are not from this specimen: exclude them", exclude
        elif kind in ("same_cell", "same_cell_differs") and any(
            cell.spread and cell.spread.same_as for cell in cells
        ):
            yield (
                "They are different cells: count each",
                partial(self._edit, "Count apart", edits.count_apart),
            )
        elif kind == "recurring_aside":
            yield (
                "They are chromosomes of these cells: count them",
                partial(self._edit, "Bring back", self._counted),
            )
        elif kind == "near_breakpoints":
            self.breakpoints.addItems(self._check.terms)
            yield "They are one change, in all these cells:", self._make_one
        elif kind == "markers" and findings.may_be_one_marker(cells):
            name = partial(self._edit, "Record +mar", findings.name_marker)
            yield "It is the same marker in all these cells", name

    def _edit(self, title: str, change: Callable[[Cell], Cell]) -> bool:
        return bool(self._session.edit_cells(self._check.cells, self._noted(title), change))

    def _counted(self, cell: Cell) -> Cell:
        return edits.bring_back(cell, [c.id for label, c in suspects(cell) if label in self._check.labels])

    def _noted(self, title: str) -> str:
        return ": ".join(filter(None, [title, self.note.text().strip()]))

    def _transplant(self, recipient: Recipient) -> bool:
        record = replace(self._session.case.record, recipient=recipient)
        return bool(self._session.set_record(self._noted("Record a transplant"), record))

    def _make_one(self) -> bool:
        moved = findings.as_one_change(self._cells, self._check.terms, self.breakpoints.currentText())
        title = self._noted(f"Set the breakpoints of {self.breakpoints.currentText().strip()}")
        everywhere = [cell.id for cell in self._session.case.cells]  # counted cells name the clone
        return bool(
            self._session.edit_cells(everywhere, title, lambda cell: findings.set_breakpoints(cell, moved))
        )

    def _settle(self, reason: Reason) -> bool:
        record = checks.settle(self._session.case.record, self._check, reason, self.note.text())
        title = check_words.in_full(
            replace(self._check, settlement=record.settlements[-1]), self._session.case
        )
        return bool(self._session.set_record(title, record))
