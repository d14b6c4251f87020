"""Record Abnormality: pick its kind, click its breakpoints, and see the derivative beside it."""

from collections.abc import Collection
from contextlib import suppress
from functools import partial

from PySide6.QtWidgets import QCheckBox, QWidget

from karyodesk.gui.inspector.breakpoint_view import BreakpointView
from karyodesk.gui.inspector.term_field import TermField
from karyodesk.gui.state.session import Session
from karyodesk.gui.widgets import figures, theme
from karyodesk.gui.widgets.forms import Choice, Form
from karyodesk.iscn.bands import LEVELS
from karyodesk.iscn.derivatives import derivatives
from karyodesk.iscn.explanation import describe
from karyodesk.iscn.karyotype import AUTOSOMES, UNKNOWN, Change, Rearrangement, Unidentified
from karyodesk.iscn.kinds import KINDS, compose
from karyodesk.iscn.problem import IscnError
from karyodesk.model import findings, tally, variants
from karyodesk.model.case import Cell, Chromosome
from karyodesk.model.edits import EditError
from karyodesk.model.offers import offers
from karyodesk.model.proposal import CLASSES, MARKER
from karyodesk.page.renderer import Renderer
from karyodesk.phrases import capitalised, counted


def ask(parent: QWidget, session: Session) -> None:
    if session.renderer and session.cell and len(session.selected) == 1:
        AbnormalityDialog(parent, session, session.renderer, session.cell, session.selected[0]).open()


class AbnormalityDialog(Form):
    """The ISCN in its field is what gets recorded. The clicks only write it, and it can be typed instead."""

    MANUAL_PAGE = "tasks/abnormalities.md#recording"

    def __init__(
        self, parent: QWidget, session: Session, source: Renderer, cell: Cell, own: Chromosome
    ) -> None:
        super().__init__(parent, "Record Abnormality", "Record")
        self._session, self._source, self._cell, self._own = session, source, cell, own
        classes = {label: label for label in CLASSES}
        self.kind = Choice({kind: kind.name for kind in KINDS}, KINDS[0])
        missing = [label for label in AUTOSOMES if len(cell.in_class(label)) < 2]
        self.label = Choice(
            classes, next(c for c in (own.label, own.guess, *missing, *CLASSES) if c in CLASSES)
        )
        flagged = [c.label for c in cell.unusual if c.open_flag and c.label in CLASSES]
        self.partner = Choice(
            classes, next(c for c in (*missing, *flagged, *CLASSES) if c != self.label.value)
        )
        self.level = Choice({level: f"{level} bands" for level in LEVELS}, cell.view.bands)
        for box in (self.kind, self.label, self.partner):
            box.setMaxVisibleItems(box.count())
        self.views = BreakpointView(cell), BreakpointView(cell)
        self.views[0].abnormal = own.id
        self._and, self.hint = theme.label("and"), theme.label("", "quiet")
        self._offers = offers(session.case, cell, own)
        self.field = TermField(self._offers)
        self.text = self.field.text
        self.meaning = theme.ElidedLabel(rows=2)
        self.everywhere = QCheckBox()
        self.everywhere.setChecked(True)
        top = theme.row(self.kind, theme.label("of"), self.label, self._and, self.partner, None, self.level)
        top.setSpacing(8)
        self.body.addLayout(top)
        self.body.addWidget(self.hint)
        self.body.addLayout(theme.row(*self.views), 1)
        self.body.addWidget(self.field)
        self.body.addWidget(self.meaning)
        self.body.addWidget(self.everywhere)
        self.kind.activated.connect(partial(self._begin_again, self.views))
        self.label.activated.connect(partial(self._begin_again, self.views[:1]))
        self.partner.activated.connect(partial(self._begin_again, self.views[1:]))
        self.level.activated.connect(self._show)
        for view in self.views:
            view.band_clicked.connect(partial(self._break, view))
        self.views[1].picked.connect(self._pick_partner)
        self.field.edited.connect(self._adopt)
        self.field.qualified.connect(self._show)
        self.field.set_text(
            findings.stated(cell, own) or next(iter(findings.recorded(session.case, own.label)), "")
        )
        if own.abnormality or own.variant:
            self.field.variant.setChecked(bool(own.variant))
            self._show()
        self.text.setFocus()
        self.view_only(session.state.access.locked)
        self.resize(820, 660)

    def suggest(self, text: str, partners: Collection[int]) -> None:
        """Starts from that abnormality, with one of `partners` as its other product."""
        self.views[1].abnormal = next((each for each in partners if each != self._own.id), None)
        self.field.set_text(text)

    def start_at(self, fraction: float) -> None:
        """With a breakpoint at that place on the chromosome, whichever kind is then chosen."""
        self.views[0].breaks = []
        self.views[0].point_at(self._own.id, fraction)
        self.kind.activated.connect(lambda: self.views[0].point_at(self._own.id, fraction))

    def store(self) -> bool:
        text = str(findings.statement(self.text.text()))
        everywhere = self.everywhere.isChecked() and self._abnormality is not None
        moved, qualifies = self._moved() if everywhere else {}, everywhere and self._is_requalified()
        cells = [cell.id for cell in self._session.case.cells] if moved or qualifies else [self._cell.id]

        def change(cell: Cell) -> Cell:
            cell = findings.set_breakpoints(cell, moved)
            cell = findings.qualify_alike(cell, text) if qualifies else cell
            return self._recorded(cell) if cell.id == self._cell.id else cell

        verb = "Note" if self.field.variant.isChecked() else "Record"
        return bool(self._session.edit_cells(cells, f"{verb} {text}", change))

    @property
    def _abnormality(self) -> Rearrangement | Unidentified | None:
        """What the field says, unless that is a variant, or of a gain or loss."""
        with suppress(EditError):
            return None if self.field.variant.isChecked() else findings.term_of(self.text.text())
        return None

    def _recorded(self, cell: Cell) -> Cell:
        store = variants.note if self.field.variant.isChecked() else findings.record
        return store(cell, self._ids(), self.text.text())

    def _is_requalified(self) -> bool:
        said = findings.statement(self.text.text())
        return (said.doubtful, said.origin) != (self._own.doubted, self._own.origin)

    def _others(self) -> list[Cell]:
        """Those that have this abnormality, with the breakpoints, doubt or origin that are being changed."""
        moved, text = set(self._moved()), str(self._abnormality) if self._is_requalified() else None
        return [
            cell
            for cell in self._session.case.cells
            if cell.id != self._cell.id
            and (findings.changes_in(cell) & moved or any(c.abnormality == text for c in cell.unusual))
        ]

    def _moved(self) -> dict[Change, Change]:
        """What the chromosome has on record, where the field gives it other breakpoints."""
        return {
            old: new
            for old in findings.changes_of(self._own.abnormality)
            for new in findings.changes_of(self.text.text())
            if old != new and findings.without_bands(old) == findings.without_bands(new)
        }

    def _ids(self) -> list[int]:
        """The chromosome, and the other product of an exchange if the cell has one."""
        if not (
            self._abnormality and len(findings.classes_of(self.text.text())) > 1 and self.views[1].figures
        ):
            return [self._own.id]
        if self.views[1].abnormal is None:
            raise EditError("Click the chromosome that is the other half of the exchange.")
        return [self._own.id, self.views[1].abnormal]

    def _begin_again(self, views: tuple[BreakpointView, ...], _index: int) -> None:
        for view in views:
            view.breaks = []
        self._write()

    def _break(self, view: BreakpointView, band: str) -> None:
        """One click too many begins that side again."""
        kind = self.kind.value
        room = kind.breaks if view is self.views[0] else kind.partner_breaks
        kept = view.breaks if len(view.breaks) < room else []
        view.breaks = [*kept, f"{band[0]}10" if kind.whole_arms else band]
        self._write()

    def _pick_partner(self, chromosome_id: int) -> None:
        self.views[1].abnormal = chromosome_id
        self._show()

    def _write(self) -> None:
        own, other = (view.breaks for view in self.views)
        self.field.set_change(compose(self.kind.value, self.label.value, own, self.partner.value, other))

    def _adopt(self) -> None:
        """Sets the kind, the classes and the breaks to what the field says, as far as they can show it."""
        for view in self.views:
            view.breaks = []
        with suppress(EditError):
            if isinstance(term := findings.term_of(self.text.text()), Rearrangement):
                self._adopt_term(term)
                if partners := set(self._offers.get(str(term), ())) - {self._own.id}:
                    self.views[1].abnormal = self.views[1].abnormal or min(partners)
        self._show()

    def _adopt_term(self, term: Rearrangement) -> None:
        change = term.changes[-1]
        sides = [
            (name, [band for band in group if UNKNOWN not in band])
            for name, group in zip(change.chromosomes, change.breakpoints, strict=False)
            if name in CLASSES
        ]
        own = self._own.label if self._own.label in term.head.chromosomes else term.head.chromosomes[0]
        sides.sort(key=lambda side: side[0] != own)
        for (name, group), box, view in zip(sides, (self.label, self.partner), self.views, strict=False):
            box.choose(name)
            view.breaks = group
        clicks = self.label.value, self.views[0].breaks, self.partner.value, self.views[1].breaks
        alike = [k for k in KINDS if k.symbol == change.symbol and bool(k.partner_breaks) == (len(sides) > 1)]
        self.kind.choose(next((k for k in alike if compose(k, *clicks) == str(term)), [*alike, KINDS[0]][0]))

    def _show(self) -> None:
        (mine, theirs), text, kind = self.views, self.text.text(), self.kind.value
        term, fault, meaning = self._abnormality, "", ""
        exchange = (
            len(findings.classes_of(text)) > 1
            if term
            else kind.symbol in ("t", "ins") and not kind.unbalanced
        )
        mine.label, theirs.label = self.label.value, self.partner.value
        mine.derivative = theirs.derivative = None
        self._offer_partners(exchange)
        for view in self.views:
            view.level, view.kind = self.level.value, kind
            shown = self._in_class(view.label) + (
                [self._own] if view is mine else self._in_class(MARKER) if exchange else []
            )
            shown.sort(key=lambda c: c.id == view.abnormal)  # next to its derivative
            view.figures = [figures.figure(self._source, self._cell, c, level=view.level) for c in shown]
            view.update()
        if term:
            with suppress(IscnError):  # what has no drawing can still be recorded
                made = sorted(derivatives(term, self.level.value), key=lambda m: m.label != mine.label)
                mine.derivative, theirs.derivative, *_ = *made, None
        try:
            if text.strip():
                after, phrase = self._recorded(self._cell), describe(findings.statement(text))
                meaning = f"{capitalised(phrase)}. The cell would be {tally.karyotype(after, brief=True)}."
        except EditError as error:
            fault = str(error)
        for widget in (self._and, self.partner, theirs):
            widget.setVisible(bool(kind.partner_breaks))
        others = self._others() if term else []
        self.save.setText("Note" if self.field.variant.isChecked() else "Record")
        self.everywhere.setText(f"Write it so in the {counted(len(others), 'other cell')} too")
        self.everywhere.setVisible(bool(others))
        self.hint.setText(kind.hint)
        self.meaning.setText(meaning)
        self.fault.setText(fault)
        self.save.setEnabled(bool(meaning))

    def _offer_partners(self, exchange: bool) -> None:
        """The other product is chosen for the reader only where the cell leaves no doubt."""
        view = self.views[1]
        own, markers = (self._in_class(label) if exchange else [] for label in (view.label, MARKER))
        if view.abnormal not in [c.id for c in own + markers]:
            # A small derivative, such as the Philadelphia chromosome, often stands among the markers.
            strays = markers if len(self._cell.in_class(view.label)) < 2 else []
            recorded = [c for c in own if c.abnormality]
            likely = recorded or [c for c in own if c.open_flag] + strays or own
            view.abnormal = likely[0].id if len(likely) == 1 else None

    def _in_class(self, label: str) -> list[Chromosome]:
        return [c for c in self._cell.in_class(label) if c.id != self._own.id]
