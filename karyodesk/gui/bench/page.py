"""The Compare page: one class from all the cells, to clear arm by arm or to record what is wrong with it."""

from collections.abc import Callable, Collection
from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtCore import QSignalBlocker, Qt, QTimer
from PySide6.QtGui import QAction, QShowEvent
from PySide6.QtWidgets import QComboBox, QPushButton, QSlider, QToolButton, QVBoxLayout, QWidget

from karyodesk.gui.bench import sharing
from karyodesk.gui.bench.lineup import Lineup
from karyodesk.gui.inspector.abnormality_dialog import AbnormalityDialog
from karyodesk.gui.state.session import Session
from karyodesk.gui.widgets import theme, words
from karyodesk.iscn.bands import LEVELS
from karyodesk.model import clearing, findings
from karyodesk.model.case import LABELS, Case, Cell
from karyodesk.model.proposal import CLASSES, MARKER
from karyodesk.model.status import distinct, is_analysed
from karyodesk.model.worksheet import ARMS, Arm
from karyodesk.phrases import counted

OPENS, BREAKS = "opens its cell", "sets a breakpoint"
STEPS = 10  # of a slider, to either side
OPENED_MS = 1000  # after which the clones of a case are worked out, so that the first turn need not wait
ZOOM_A_NOTCH, ZOOMS = 1.2, (0.4, 4.0)


class BenchPage(QWidget):
    MANUAL_PAGE = "tasks/bench.md"

    def __init__(self, session: Session, action: Callable[[str], QAction]) -> None:
        super().__init__()
        self._session = session
        self._case: Case | None = None  # that the next three were worked out for
        self._cells: list[Cell] = []
        self._progress: dict[str, clearing.Progress] = {}
        self._flagged: set[str] = set()
        self._places: tuple[str, dict[int, int]] = "", {}  # the cells keep theirs while a class is on show
        self._terms: list[str] = []
        self.classes = {label: theme.choice() for label in LABELS}
        for label, button in self.classes.items():
            button.setMinimumWidth(28)
            button.clicked.connect(partial(self.choose, label))
        self.headline, self.click, self.level = theme.ElidedLabel("strong"), QComboBox(), QComboBox()
        self.click.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToContents)
        self.level.addItems([f"{level} bands" for level in LEVELS])
        self.level.activated.connect(lambda index: self.adjust(bands=LEVELS[index]))
        self.sliders = {name: self._slider(name) for name in ("contrast", "brightness")}
        self.clear = QPushButton("Clear and Go On (Space)")
        self.clear.setObjectName("primary")
        self.clear.setToolTip(action("Clear Class").toolTip())
        self.clear.clicked.connect(action("Clear Class").trigger)
        tools = [QToolButton() for _ in range(2)]
        for tool, name in zip(tools, ("Straighten Copies", "Copy Comparison"), strict=True):
            tool.setDefaultAction(action(name))
        self.lineup = Lineup(session, ticks=True)
        self.lineup.ticked.connect(self._tick)
        self.lineup.picked.connect(self._pick)
        self.lineup.zoomed.connect(lambda notches: self.zoom(ZOOM_A_NOTCH**notches))
        self.lineup.shown.connect(self._show_headline)
        self.setFocusProxy(self.lineup)
        for widget in (self.click, self.level, self.clear, *tools):
            widget.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        heading = theme.row(self.headline)
        for name, slider in self.sliders.items():
            heading.addWidget(theme.label(name.capitalize(), "quiet"))
            heading.addWidget(slider)
        for widget in (*tools, self.level, theme.label("A click", "quiet"), self.click, self.clear):
            heading.addWidget(widget)
        heading.setStretch(0, 1)
        heading.setSpacing(8)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(10, 8, 0, 0)
        for line in (theme.row(*self.classes.values()), heading):
            line.setContentsMargins(0, 0, 12, 0)
            layout.addLayout(line)
        layout.addWidget(self.lineup, 1)
        session.watch(lambda _: self._forget(), "editor")
        session.watch(lambda _: self._show(), "case", "order", "access", "bench", "dark")

    @property
    def label(self) -> str:
        return self._session.state.bench.label

    def choose(self, label: str) -> None:
        self.adjust(label=label)
        self.classes[label].setChecked(True)  # a click on the chosen one has unchecked it

    def step(self, step: int) -> None:
        self.choose(LABELS[(LABELS.index(self.label) + step) % len(LABELS)])

    def adjust(self, **settings: Any) -> None:
        self._session.show(bench=replace(self._session.state.bench, **settings))

    def zoom(self, factor: float) -> None:
        self.adjust(zoom=min(max(self._session.state.bench.zoom * factor, ZOOMS[0]), ZOOMS[1]))

    def fit(self) -> None:
        self.adjust(zoom=1)
        self._start_over()

    def clear_and_turn(self) -> None:
        """It stays while the class still needs an analysed cell, so that nothing is passed by unnoticed."""
        session, label = self._session, self.label
        if label in CLASSES and not session.state.read_only:
            if not self.clear_arms(ARMS):
                return
            if self._following(label):
                self._start_over()
                session.message.emit("Not all that this class needs was in sight. Its cells now come first.")
                return
        self.choose(self._after(label))
        if session.state.read_only:
            return
        if not self._progress:
            session.message.emit("The ticks will count once you have reviewed these cells.")
        elif not any(map(self._following, CLASSES)):
            short = ", ".join(each for each, progress in self._progress.items() if not progress.done)
            said = f"No analysed cell is left in which to clear {short}."
            session.message.emit(said if short else "Every class is cleared.")

    def clear_arms(self, arms: Collection[Arm]) -> bool:
        """In the cells on show, as far as they are in sight. Returns whether that is on disk."""
        if not self.lineup.is_ready:
            self._session.message.emit("Nothing is cleared unseen. The cells are still being drawn.")
            return False
        label = self.label
        seen = {c.cell.id: set(self.lineup.arms_in_sight(c.cell.id)) & set(arms) for c in self.lineup.cards}
        title = f"Clear {label}{''.join(arms) if len(arms) == 1 else ''}"
        return bool(self._session.edit_cells(seen, title, lambda c: clearing.tick(c, label, seen[c.id])))

    def dismiss_flags(self) -> None:
        lineup, label = self.lineup, self.label
        ids = {
            card.cell.id: flagged
            for card in lineup.cards
            if (flagged := [c.id for c in card.cell.in_class(label) if c.open_flag])
            and lineup.is_in_sight(card.cell.id)
        }
        if not ids:
            self._session.message.emit("No open flag is in sight.")
        elif self._session.edit_cells(
            ids, "Dismiss flags", lambda cell: findings.dismiss(cell, ids[cell.id])
        ):
            self._session.message.emit(f"Dismissed in {counted(len(ids), 'cell')}.")

    def record_at_pointer(self) -> None:
        session = self._session
        if not (
            (at := self.lineup.pointed()) and session.renderer and (cell := session.case.cell(at.cell.id))
        ):
            session.message.emit("Point at the place where the chromosome breaks.")
            return
        dialog = AbnormalityDialog(self.window(), session, session.renderer, cell, at.chromosome)
        dialog.start_at(at.fraction)
        dialog.open()

    def copy(self) -> None:
        if self.lineup.rows:
            sharing.copy(self.lineup)
            self._session.message.emit("The comparison is on the clipboard, without names.")

    def showEvent(self, event: QShowEvent) -> None:
        """It opens at the class of the selection, and a click never records anything unasked."""
        if not event.spontaneous():
            self.click.setCurrentIndex(0)
            self._places = "", {}
            self.choose(next((c.label for c in self._session.selected if c.label in LABELS), self.label))
        self._show()

    def _slider(self, name: str) -> QSlider:
        slider = QSlider(Qt.Orientation.Horizontal)
        slider.setRange(-STEPS, STEPS)
        slider.setPageStep(2)
        slider.setFixedWidth(72)
        slider.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        slider.setAccessibleName(name.capitalize())
        slider.valueChanged.connect(lambda value: self.adjust(**{name: value / STEPS}))
        return slider

    def _forget(self) -> None:
        self._case, self._cells, self._places = None, [], ("", {})
        self.lineup.show_classes([], [])
        self.adjust(label=LABELS[0])
        QTimer.singleShot(OPENED_MS, self, self._work_out)

    def _start_over(self) -> None:
        self._places = "", {}
        self.lineup.horizontalScrollBar().setValue(0)
        self._show()

    def _following(self, label: str) -> tuple[int, ...]:
        return self._progress[label].following if label in self._progress else ()

    def _after(self, label: str) -> str:
        """The next class that needs clearing or, if none does, the next that any cell has."""
        place = LABELS.index(label) + 1
        later = LABELS[place:] + LABELS[:place]
        held = (each for each in later if any(cell.in_class(each) for cell in self._cells))
        due = filter(self._following, () if self._session.state.read_only else later)
        return next(due, None) or next(held, label)

    def _next(self) -> tuple[str, list[Cell]]:
        return (label := self._after(self.label)), self._in_order(label)

    def _in_order(self, label: str) -> list[Cell]:
        """Those that would clear the class or have, those with something to see in it, and then the best."""
        due, done = self._following(label), self._progress[label].cleared if label in self._progress else ()

        def rank(cell: Cell) -> tuple[bool, ...]:
            return cell.id not in due, cell.id not in done, all(c.label != label for c in cell.questioned)

        return sorted(self._cells, key=rank)

    def _tick(self, cell_id: int, arm: Arm) -> None:
        session, label = self._session, self.label
        if (cell := session.case.cell(cell_id)) and arm in clearing.ticked(cell, label):
            session.edit_cells(
                [cell_id], f"Untick {label}{arm}", lambda c: clearing.tick(c, label, [arm], False)
            )
        elif arm in self.lineup.arms_in_sight(cell_id):
            session.edit_cells([cell_id], f"Clear {label}{arm}", lambda c: clearing.clear(c, label, [arm]))
        else:
            session.message.emit("Nothing is cleared unseen. Bring the whole arm into sight.")

    def _pick(self, cell_id: int, chromosome_id: int) -> None:
        session, cell, choice = self._session, self._session.case.cell(cell_id), self.click.currentIndex()
        if not (choice and cell and chromosome_id):
            session.open_cell(cell_id, [chromosome_id] if chromosome_id else [])
        elif choice == 1:
            self.record_at_pointer()
        elif cell.chromosome(chromosome_id).abnormality == (term := self._terms[choice - 2]):
            session.edit_cells([cell_id], "Withdraw finding", lambda c: findings.withdraw(c, [chromosome_id]))
        else:
            session.edit_cells(
                [cell_id], f"Record {term}", lambda c: findings.record(c, [chromosome_id], term)
            )

    def _work_out(self) -> None:
        if (case := self._session.case) is not self._case:
            self._case, self._progress = case, clearing.progress(case)
            self._cells = [c for c in distinct(case) if c.chromosomes and not (c.excluded or c.by_size)]
            self._cells.sort(key=lambda cell: (not is_analysed(cell), -cell.score))
            self._flagged = {c.label for cell in self._cells for c in cell.unusual if c.open_flag}

    def _show(self) -> None:
        session, label = self._session, self.label
        if not self.isVisible():
            return
        self._work_out()
        for each, button in self.classes.items():
            done = each in self._progress and self._progress[each].done
            button.setText(each + (" ✓" if done else "") + (" !" if each in self._flagged else ""))
            button.setChecked(each == label)
        if label != self._places[0]:
            self._places = label, {cell.id: place for place, cell in enumerate(self._in_order(label))}
        self.lineup.look, places = session.state.bench, self._places[1]
        cells = sorted(self._cells, key=lambda cell: places.get(cell.id, len(places)))
        self.lineup.show_classes([label], cells, self._next)
        self._show_controls()

    def _show_controls(self) -> None:
        session = self._session
        self.clear.setText("Go On (Space)" if session.state.read_only else "Clear and Go On (Space)")
        self.level.setCurrentIndex(LEVELS.index(self.lineup.level))
        for name, slider in self.sliders.items():
            with QSignalBlocker(slider):
                slider.setValue(round(STEPS * getattr(session.state.bench, name)))
        terms = {*findings.recorded(session.case, self.label)}
        if self.label == MARKER:
            terms.add(findings.new_marker(session.case))
        # In a fixed order, so that the choice does not slip as the abnormalities are counted up.
        if sorted(terms) != self._terms or not self.click.count():
            self._terms, chosen = sorted(terms), self.click.currentText()
            self.click.clear()
            self.click.addItems([OPENS, BREAKS, *(f"records {term}" for term in self._terms)])
            self.click.setCurrentText(chosen)

    def _show_headline(self) -> None:
        label, first, count = self.label, self.lineup.horizontalScrollBar().value(), len(self.lineup.cards)
        cells = counted(len(self._cells), "cell")
        parts = [
            words.named(label),
            cells if count == len(self._cells) else f"{first + 1}–{first + count} of {cells}",
        ]
        if (progress := self._progress.get(label)) and progress.needed:
            arms = zip(ARMS, progress.times, strict=True)
            parts.append(
                "cleared: " + ", ".join(f"{arm} {times} of {progress.needed}" for arm, times in arms)
            )
        if flags := sum(any(c.open_flag and c.label == label for c in cell.unusual) for cell in self._cells):
            parts.append(f"flagged in {flags}")
        self.headline.setText(" · ".join(parts))
