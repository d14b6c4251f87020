"""One thing that stands between a case and its signature, and the reasons that can settle each kind."""

from collections.abc import Iterable
from dataclasses import dataclass

from karyodesk.model.assay import rules
from karyodesk.model.case import Cell, digest_of
from karyodesk.model.settlement import Kind, Reason, Settlement
from karyodesk.model.status import is_analysed

# Each of these also takes "other", with the reader's own words. A kind that is not here has to be mended.
REASONS: dict[Kind, tuple[Reason, ...]] = {
    "disagreement": (),
    "cells_owed": ("no_more_cells",),
    "doubtful_interpretation": ("reread",),
    "failure_hides": ("too_poor",),
    "image_elsewhere": ("same_patient", "identity_verified"),
    "image_reused": ("same_specimen", "identity_verified"),
    "specimen_elsewhere": ("same_patient", "identity_verified"),
    "folder_unread": (),
    "patient_sex": ("identity_verified",),
    "other_sex": ("own_cells",),
    "same_cell": ("same_cell",),
    "unread": (),
    "recurring_change": ("misread", "too_poor"),
    "proposed_other_sex": ("misread", "not_the_patients", "too_poor"),
    "many_gains": ("misread", "too_poor"),
    "many_losses": ("broken", "too_poor"),
    "repeated_loss": ("lost_in_spreading", "not_clonal"),
    "earlier_change": ("misread", "lost_in_spreading"),
    "few_normal": ("intact", "no_more_cells"),
    "single_finding": ("not_clonal",),
    "near_breakpoints": ("different",),
    "markers": ("different",),
    "uncounted_abnormality": ("too_poor",),
    "outside_clone": ("too_poor", "enough_cells"),
    "half_exchange": ("unbalanced",),
    "miscount": (),
    "above_clone": ("too_poor",),
    "no_clone": ("lost_in_spreading", "too_poor"),
    "by_size": (),
    "groups_only": ("too_poor",),
    "double_minutes": ("too_poor",),
    "rejected_minutes": ("dirt", "too_poor"),
    "recurring_aside": ("dirt", "strays", "too_poor"),
    "removed_change": ("misread", "not_the_patients", "too_poor"),
    "open_finding": ("normal_bands", "variant", "too_poor"),
    "recurring_flag": ("normal_bands", "variant", "too_poor"),
    "open_flags": ("normal_bands", "too_poor"),
    "unclearable": ("no_more_cells",),
}

# These tell the signers of decisions that were made in the cells, and need no further reason.
_DECIDED: set[Kind] = {"dismissed_flags", "rejected_finding", "counted_apart"}

# These may be a second cell line, until the reader finds that the cells show no such thing.
_HINTS: set[Kind] = {
    "unread",
    "recurring_change",
    "proposed_other_sex",
    "many_gains",
    "many_losses",
    "repeated_loss",
    "uncounted_abnormality",
    "groups_only",
    "double_minutes",
    "rejected_minutes",
    "recurring_aside",
    "removed_change",
    "open_finding",
    "recurring_flag",
    "same_cell_differs",
}
_REFUTING: set[Reason] = {"misread", "normal_bands", "variant", "dirt", "strays", "broken"}


@dataclass(frozen=True)
class Check:
    kind: Kind
    cells: tuple[int, ...] = ()
    labels: tuple[str, ...] = ()  # the classes to look at
    terms: tuple[str, ...] = ()  # in ISCN
    numbers: tuple[int, ...] = ()
    elsewhere: str = ""  # the path of another case, or of the cases folder
    basis: str = ""  # the digest of all that a settlement of it rests on
    settlement: Settlement | None = None

    @property
    def is_open(self) -> bool:
        return not self.settlement and self.kind not in _DECIDED

    @property
    def reasons(self) -> tuple[Reason, ...]:
        if rule := rules().get(self.kind):
            return (*rule.reasons, "other") if rule.reasons else ()
        return (*REASONS[self.kind], "other") if self.kind in REASONS else ()

    @property
    def hints_at_mosaicism(self) -> bool:
        return self.kind in _HINTS and not (self.settlement and self.settlement.reason in _REFUTING)


def about(
    kind: Kind,
    cells: Iterable[Cell] = (),
    labels: Iterable[str] = (),
    terms: Iterable[str] = (),
    numbers: Iterable[int] = (),
    *,
    elsewhere: str = "",
    given: tuple[str, ...] = (),
) -> Check:
    """It rests on those classes of the cells, or on all if none is named, and on whatever else is `given`."""
    cells, subject = sorted(cells, key=lambda c: c.id), (tuple(labels), tuple(terms), tuple(numbers))
    basis = repr((kind, subject, given, [_state(cell, subject[0]) for cell in cells]))
    return Check(kind, tuple(c.id for c in cells), *subject, elsewhere, digest_of(basis.encode())[:24])


def _state(cell: Cell, labels: tuple[str, ...]) -> object:
    chromosomes = sorted(
        (c.id, c.label, c.abnormality, c.open_flag) for c in cell.chromosomes if c.label in labels
    )
    return cell.id, cell.excluded, is_analysed(cell), chromosomes if labels else cell.contents
