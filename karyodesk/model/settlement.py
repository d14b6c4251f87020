"""The reader's recorded answer to one of the checks before signing."""

from dataclasses import dataclass
from typing import Literal, NewType

CoreKind = Literal[
    # The report
    "no_patient",
    "no_laboratory",
    "no_interpretation",
    "nothing_reviewed",
    "invalid_karyotype",
    "too_many_named",
    "disagreement",
    "none_normal",
    "cells_owed",
    "outdated_interpretation",
    "doubtful_interpretation",
    "failure_hides",
    # Whose cells they are
    "image_elsewhere",
    "image_reused",
    "specimen_elsewhere",
    "folder_unread",
    "patient_sex",
    "other_sex",
    "same_cell",
    "same_cell_differs",
    "counted_apart",
    "same_place",
    # What the cells show
    "unread",
    "recurring_change",
    "proposed_other_sex",
    "many_gains",
    "many_losses",
    "repeated_loss",
    "few_normal",
    "earlier_change",
    "single_finding",
    "near_breakpoints",
    "markers",
    "uncounted_abnormality",
    "outside_clone",
    "half_exchange",
    "wrong_class",
    "miscount",
    "above_clone",
    "no_clone",
    "by_size",
    "groups_only",
    "double_minutes",
    "rejected_minutes",
    "recurring_aside",
    "removed_change",
    # Their bands
    "open_finding",
    "rejected_finding",
    "recurring_flag",
    "open_flags",
    "dismissed_flags",
    "uncleared",
    "unclearable",
]
AssayKind = NewType("AssayKind", str)
Kind = CoreKind | AssayKind

CoreReason = Literal[
    "misread",
    "normal_bands",
    "variant",
    "too_poor",
    "dirt",
    "strays",
    "broken",
    "intact",
    "lost_in_spreading",
    "not_clonal",
    "not_the_patients",
    "own_cells",
    "identity_verified",
    "same_patient",
    "same_specimen",
    "same_cell",
    "different",
    "unbalanced",
    "no_more_cells",
    "enough_cells",
    "reread",
    "other",
]
AssayReason = NewType("AssayReason", str)
Reason = CoreReason | AssayReason


@dataclass(frozen=True)
class Settlement:
    kind: Kind
    basis: str  # the digest of what was settled; it lapses when that changes
    reason: Reason
    note: str = ""
