"""All that the window shows, as one frozen record, and the difference between two of them."""

from __future__ import annotations

from dataclasses import dataclass, fields, replace
from enum import Enum, auto
from pathlib import Path
from typing import Literal, get_args

from karyodesk.editor import clusters, review
from karyodesk.editor.clusters import Cut, Way
from karyodesk.editor.editor import Editor
from karyodesk.editor.review import Doubt
from karyodesk.editor.update import CellUpdate, Update
from karyodesk.iscn.bands import Level
from karyodesk.model import case_findings
from karyodesk.model.assay import assay_of
from karyodesk.model.case import LABELS, Case, Cell, Chromosome
from karyodesk.model.case_findings import Finding
from karyodesk.model.people import Person
from karyodesk.model.report import Letterhead
from karyodesk.model.worklist import Entry
from karyodesk.storage.case_file import SignedError
from karyodesk.storage.certificate import Certificate

Page = Literal["Cell", "Findings", "Compare", "Result", "Report", "Assay"]
PAGES: tuple[Page, ...] = get_args(Page)
WITH_CELL_LIST: tuple[Page, ...] = ("Cell", "Assay")
READING_MS = 250  # that a view waits for the engine to read a new outline
VIEWS = ("Metaphase", "Karyogram")


class Tool(Enum):
    POINTER = auto()
    CUT = auto()
    PICK_UP = auto()
    BRUSH = auto()
    ERASER = auto()
    LASSO = auto()
    OUTLINE = auto()
    AXIS = auto()
    PAN = auto()
    COUNT = auto()
    DOUBLE_MINUTES = auto()


BRUSHES = (Tool.BRUSH, Tool.ERASER)


@dataclass(frozen=True)
class Access:
    """Where the case is, and whether it takes changes."""

    path: Path | None = None
    locked: str = ""  # why it takes none from anybody
    awaits_person: bool = False
    signatures: int = 0
    amendment: str = ""  # the reason for the one that is open
    unsent: bool = False  # the last revision has yet to reach the results folder

    @classmethod
    def to(cls, editor: Editor) -> Access:
        locked = str(SignedError(editor.path)) if editor.file.is_signed else ""
        if editor.read_only:
            locked = f"This case cannot be changed here: {editor.read_only}."
        signatures, file = len(editor.signatures.reports), editor.file
        return cls(
            editor.path, locked, editor.awaits_person, signatures, file.reason_to_amend, file.is_unsent
        )


@dataclass(frozen=True)
class Bench:
    """How the Compare page shows its class. It acts on every copy, on top of each cell's own settings."""

    label: str = LABELS[0]
    zoom: float = 1.0  # 1 fits the page
    contrast: float = 0.0  # -1 to 1
    brightness: float = 0.0  # -1 to 1
    straight: bool = False
    bands: Level | None = None  # of the ideogram; None follows the visible cell


@dataclass(frozen=True, eq=False)
class ViewState:
    # What the reader has chosen.
    editor: Editor | None = None
    page: Page = "Cell"
    cell: Cell | None = None
    image: str = ""  # the digest of the cell's visible image
    selection: tuple[int, ...] = ()
    way: Way | None = None  # the one of `ways` that is being previewed
    visiting: Doubt | None = None  # the item of `queue` that Tab led to
    revision: int = 0  # an earlier one of the report, on the Report page
    bench: Bench = Bench()
    tool: Tool = Tool.POINTER
    brush: float = 0.25  # its radius, in chromosome widths
    snap: bool = True  # an outline, the brush and the eraser stop at a chromosome's edge
    outlines: bool = True
    untouched: bool = False  # the source pixels show, whatever the cell's view settings
    best_first: bool = True
    hidden_panes: frozenset[str] = frozenset()
    alone: str = ""  # the one of VIEWS that has the whole window
    detached: str = ""  # the one of VIEWS that is in a second window
    theme: str = ""
    dark: bool = False  # what the theme comes to on this desktop
    # The lab.
    person: Person | None = None  # who is signed in
    certificates: tuple[Certificate, ...] | None = None  # None where there is no lab to ask
    letterhead: Letterhead | None = None  # as it was last saved in this window
    earlier: tuple[Entry, ...] = ()  # the patient's earlier cases, the latest first
    earlier_shown: bool = False  # their karyograms stand beside the case
    narrow: bool = False  # the Cell page is too narrow for all its panes
    # What `resolve` works out from those.
    access: Access = Access()
    case: Case = Case()  # noqa: RUF009
    other_cases: object = None  # what the last look at the lab's other cases found
    order: tuple[Cell, ...] = ()  # the case's cells, as they are listed
    findings: tuple[Finding, ...] = ()
    queue: tuple[Doubt, ...] = ()  # what is to be checked in the cell
    cuts: tuple[Cut, ...] = ()  # those proposed in the visible image
    ways: tuple[Way, ...] = ()  # to take apart the cluster round the selection

    @property
    def read_only(self) -> bool:
        return bool(self.access.locked or self.access.awaits_person)

    @property
    def earlier_karyotypes(self) -> tuple[str, ...]:
        """The signed ones, whose changes are looked for first."""
        return tuple(entry.karyotype for entry in self.earlier if entry.signed and entry.karyotype)

    @property
    def selected(self) -> list[Chromosome]:
        return [self.cell.chromosome(i) for i in self.selection] if self.cell else []

    @property
    def doubt(self) -> Doubt | None:
        """The item of the queue that is in front of the reader, whether they came by Tab or by a click."""
        key = self.visiting.key if self.visiting else self.selection[0] if len(self.selection) == 1 else None
        found = next((doubt for doubt in self.queue if doubt.key == key), None)
        # Enter must accept no neighbour that is not selected.
        return found and replace(found, tangled=self.visiting.tangled if self.visiting else ())

    def has_room_for(self, pane: str) -> bool:
        if self.alone or pane == self.detached:
            return pane in (self.alone, self.detached)
        if self.tool is Tool.COUNT:  # it selects nothing
            return pane not in ("Karyogram", "Inspector")
        if self.narrow and self.earlier and self.earlier_shown:  # karyogram beside karyogram
            alone = "Karyogram" in (*self.hidden_panes, self.detached)
            return pane != "Inspector" and (pane != "Metaphase" or alone)
        return True

    @property
    def bare(self) -> bool:
        """The bars above the page give their height to the view that is alone."""
        return bool(self.alone) and self.page == "Cell"


FIELDS = frozenset(field.name for field in fields(ViewState))
# These are large, and `resolve` keeps the very object for as long as one is unchanged.
_BY_IDENTITY = frozenset(["cell", "way", "visiting", "case", "order", "findings", "queue", "cuts", "ways"])


@dataclass(frozen=True)
class Change:
    before: ViewState
    after: ViewState
    fields: frozenset[str]  # those that differ; all of them when a case is opened or closed
    update: Update  # what was done to the case meanwhile, by the reader or by the engine
    turned: bool  # another cell is visible

    @property
    def edited(self) -> CellUpdate:
        """What was done to the cell that stays visible."""
        visible = self.after.cell.id if self.after.cell and not self.turned else 0
        return self.update.cells.get(visible, CellUpdate())

    @property
    def awaits_reading(self) -> bool:
        """The reader has just made an outline, which would flash by as a marker until the engine names it."""
        return any(c.id in self.edited.added and not c.reading for c in self.after.selected)

    def touches(self, *names: str) -> bool:
        assert FIELDS.issuperset(names), names
        return not self.fields.isdisjoint(names)


def resolve(before: ViewState, wanted: ViewState, cell_id: int | None = None) -> Change:
    """Makes `wanted` agree with its editor's case as that now is, and turns to `cell_id` if it is given."""
    opened = wanted.editor is not before.editor
    state = _with_case(before, wanted, cell_id)
    update = Update() if opened else Update.between(before.case, state.case)
    turned = opened or (before.cell and before.cell.id) != (state.cell and state.cell.id)
    state = _with_proposals(before, _with_selection(state, update, turned))
    changed = FIELDS if opened else frozenset(name for name in FIELDS if _differs(name, before, state))
    return Change(before, state, changed, update, turned)


def selection_of(doubt: Doubt | None) -> tuple[int, ...]:
    return doubt.shows if doubt else ()


def _differs(name: str, before: ViewState, after: ViewState) -> bool:
    old, new = getattr(before, name), getattr(after, name)
    return old is not new and (name in _BY_IDENTITY or old != new)


def _with_case(before: ViewState, wanted: ViewState, cell_id: int | None) -> ViewState:
    editor, order, last = wanted.editor, before.order, wanted.cell
    case = editor.case if editor else ViewState.case
    if case is not before.case or wanted.best_first != before.best_first:
        order = tuple(sorted(case.cells, key=_rank) if wanted.best_first else case.cells)
    # A cell that has gone gives way to the one that takes its place in the list.
    place = next((n for n, cell in enumerate(before.order) if cell is last), 0)
    successor = order[min(place, len(order) - 1)] if order else None
    if editor is not before.editor:
        successor = next((cell for cell in order if not cell.excluded), successor)
    same = case is before.case and wanted.earlier is before.earlier
    page = "Cell" if wanted.page == "Assay" and not assay_of(case.record).page else wanted.page
    return replace(
        wanted,
        access=Access.to(editor) if editor else Access(),
        case=case,
        other_cases=editor and editor.other_cases.found,
        order=order,
        findings=before.findings if same else case_findings.of_case(case, wanted.earlier_karyotypes),
        cell=case.cell(cell_id or (last.id if last else 0)) or successor,
        page=page,
        revision=wanted.revision if page == "Report" else 0,
    )


def _with_selection(state: ViewState, update: Update, turned: bool) -> ViewState:
    """What a gesture has just made or brought back is what the reader works on next."""
    cell, selection, image = state.cell, state.selection, state.image
    if turned or not cell:
        return replace(state, selection=(), image=cell.images[0].digest if cell else "", visiting=None)
    if edited := update.cells.get(cell.id):
        made = tuple(i for i in edited.added if cell.chromosome(i).decided)
        selection = made or tuple(i for i in selection if i not in edited.removed)
        image = cell.chromosome(made[-1]).image if made else image
    digests = [each.digest for each in cell.images]
    visiting = state.visiting if selection == selection_of(state.visiting) else None
    return replace(
        state, selection=selection, image=image if image in digests else digests[0], visiting=visiting
    )


def _with_proposals(before: ViewState, state: ViewState) -> ViewState:
    if not (cell := state.cell):
        return replace(state, queue=(), cuts=(), ways=(), way=None)
    if cell is not before.cell or state.case is not before.case:
        state = replace(state, queue=tuple(review.ranked(state.case, cell)))
    if cell is not before.cell or state.image != before.image:
        state = replace(state, cuts=tuple(clusters.proposed_cuts(cell, state.image)))
    stays = (state.image, state.selection) == (before.image, before.selection)
    if cell is before.cell and stays:
        return state
    chosen = [c.id for c in state.selected if c.image == state.image]
    ways = tuple(clusters.ways(cell, chosen)) if 0 < len(chosen) <= clusters.MOST_CHOSEN else ()
    # A preview outlasts an answer from the engine, so that Enter does not come to mean something else.
    way = next((w for w in ways if stays and state.way and w.alternative == state.way.alternative), None)
    return replace(state, ways=ways, way=way)


def _rank(cell: Cell) -> int:
    return -cell.quality.score if cell.quality else 1
