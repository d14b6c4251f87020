"""The checks and their reasons in the lab's words, for the window, the history and the report."""

from collections.abc import Sequence

from karyodesk.model import status
from karyodesk.model.assay import assays, rules
from karyodesk.model.case import Case
from karyodesk.model.checks.check import Check
from karyodesk.model.record import Counts
from karyodesk.model.settlement import Kind, Reason, Settlement
from karyodesk.phrases import counted, listed

CELLS_NAMED = 4  # in one sentence

# {0}, {1} and so on are the check's numbers, and {term} and {second} its first two terms.
_SENTENCES: dict[Kind, str] = {
    "no_patient": "Give the patient's name or number.",
    "no_laboratory": "The letterhead names no laboratory.",
    "no_interpretation": "Write the interpretation.",
    "nothing_reviewed": "Nothing is reviewed yet, and a proposal cannot be signed.",
    "invalid_karyotype": "The karyotype is not valid ISCN.",
    "too_many_named": "The karyotype names {0} cells, more than the {1} counted.",
    "disagreement": "You wrote {term}, but the cells give {second}.",
    "none_normal": "The karyotype is normal, but no analysed cell is. Analyse more, or type the karyotype.",
    "cells_owed": "Still owed: {owed}.",
    "outdated_interpretation": "The interpretation no longer fits. Rewrite it, or use a template again.",
    "doubtful_interpretation": "The interpretation may have been written for another result. Read it again.",
    "failure_hides": "No result is reported, but {terms} was seen. Should that be reported instead?",
    "same_place": "A cell that was entered from the microscope has an image too. Remove the entry.",
    "image_elsewhere": "Another patient's case also holds {cells} of this one.",
    "image_reused": "A case that may be of another specimen also holds {cells} of this one.",
    "specimen_elsewhere": "Another patient's case has the same specimen number.",
    "folder_unread": "A folder of cases cannot be read, so this case was not compared with them.",
    "patient_sex": "The patient's sex does not fit their sex chromosomes. Is this their sample?",
    "other_sex": "The case has cells of both sexes: {cells} with {term}. Was there a transplant?",
    "same_cell": "These are images of the same cell, which counts once.",
    "same_cell_differs": "Images of one cell give {terms}. Correct or exclude the wrong one.",
    "counted_apart": "The case counts {cells} that looked like another, and was said to be different.",
    "unread": "The engine has yet to read {cells}.",
    "recurring_change": "{terms} recurs in {cells}, not all of them analysed. Look at them first.",
    "proposed_other_sex": "The other sex is proposed in {cells} that the karyotype leaves out.",
    "many_gains": "Many gains are seen in {cells} that no clone accounts for.",
    "many_losses": "Many losses are seen in {cells} that no clone accounts for.",
    "repeated_loss": "{terms} is seen in {cells}, and is not in their clone.",
    "earlier_change": "{term} of an earlier study is seen again in {cells}. ISCN counts even one.",
    "few_normal": "The mosaic rests on {cells} of {term}, which a loss from {second} could also give.",
    "single_finding": "{term} is seen in one cell, and is not in the karyotype.",
    "near_breakpoints": "{terms} differ only in their breakpoints. Are they one change?",
    "markers": "There is a marker in {cells}. They are a clone only if it is the same marker.",
    "uncounted_abnormality": "The karyotype leaves out {cells} with {terms} recorded, as not analysed.",
    "outside_clone": "{terms} is recorded in {cells} that its clone leaves out. Analyse or count them.",
    "half_exchange": "{term} is not recorded on all its chromosomes, so it is written as a der.",
    "wrong_class": "{term} is recorded on a chromosome {classes}.",
    "miscount": "The cell was counted as {0}, but its karyogram holds {1}.",
    "above_clone": "The cell has {0} chromosomes, more than {term}. Analyse it.",
    "no_clone": "The karyotype leaves out {cells} counted without a confirmed clone.",
    "by_size": "The karyotype leaves out {cells} ordered by size.",
    "groups_only": "The karyotype leaves out {cells} known only by the groups A to G.",
    "double_minutes": "The karyotype leaves out {cells} with double minutes marked, as not analysed.",
    "rejected_minutes": "Double minutes were rejected in {cells}. Compare those cells.",
    "recurring_aside": "What may be a further {classes} is set aside in {cells}, and is not counted.",
    "removed_change": "{term} was seen in {1} cells, {0} of them since removed. To see one, add it again.",
    "open_finding": "{term} is proposed in {cells}, and is neither recorded nor rejected.",
    "rejected_finding": "{term} was proposed in {cells}, and was rejected on the Findings page.",
    "recurring_flag": "The bands of chromosome {classes} are {flagged}.",
    "open_flags": "A flag is still open on {classes}.",
    "dismissed_flags": "A flag was dismissed on {classes}, and does not recur.",
    "uncleared": "Still to be cleared band by band, in {needed}: {classes}.",
    "unclearable": "The analysed cells do not show all the bands of {classes} in {needed}.",
}

_REASONS: dict[Reason, str] = {
    "misread": "I looked at each cell, and the proposal is wrong",
    "normal_bands": "I compared the bands in each cell, and they are normal",
    "variant": "It is a normal variant",
    "too_poor": "The cells are too poor to judge",
    "dirt": "I looked at each cell, and it is dirt",
    "strays": "I looked at each cell, and they belong to other cells",
    "broken": "The spreads are broken or incomplete",
    "intact": "The spreads are intact, and no chromosome lies outside them",
    "lost_in_spreading": "The chromosomes were lost in spreading",
    "not_clonal": "I searched further cells, and it is not clonal",
    "not_the_patients": "They are not the patient's cells",
    "own_cells": "No transplant: both lines are the patient's own",
    "identity_verified": "I verified that this sample is this patient's",
    "same_patient": "Both cases are the same patient's",
    "same_specimen": "Both cases are of the same specimen",
    "same_cell": "It is the same cell",
    "different": "They are different",
    "unbalanced": "The exchange is unbalanced",
    "no_more_cells": "The specimen has no more usable cells",
    "enough_cells": "Enough were scored, and these were not picked out",
    "reread": "I read it again, and it fits this result",
    "other": "Another reason",
}


def reasons() -> dict[Reason, str]:
    return _REASONS | {reason: text for assay in assays() for reason, text in assay.reasons}


def sentence(check: Check) -> str:
    """It names no cell and no other case, whose file may bear a patient's name."""
    rule = rules().get(check.kind)
    return _filled(rule.sentence if rule else _SENTENCES[check.kind], check)


def in_full(check: Check, case: Case) -> str:
    """With the cells' names, and the reason if it is settled."""
    names = [name for cell, name in status.names(case).items() if cell in check.cells]
    if len(names) > CELLS_NAMED:
        names[CELLS_NAMED:] = [f"{len(names) - CELLS_NAMED} more"]
    said = f"{sentence(check)} See {listed(names)}." if names else sentence(check)
    return f"{said} Settled: {answer(check.settlement)}" if check.settlement else said


def answer(settlement: Settlement) -> str:
    if settlement.reason == "other":
        return settlement.note
    return f"{reasons()[settlement.reason]}. {settlement.note}".strip()


def limitation(check: Check) -> str:
    """What the referrer must know of a check that was settled, if anything."""
    if rule := rules().get(check.kind):
        return _filled(rule.limitation, check)
    match check.kind, check.settlement and check.settlement.reason:
        case "unclearable", _:
            text = "Not every band of {classes} could be compared in {needed}."
        case "recurring_change" | "uncounted_abnormality", "too_poor":
            text = "{terms} was suspected in {cells}, and the cells were too poor to confirm it."
        case "failure_hides", "too_poor":
            text = "{terms} was suspected, and the cells were too poor to confirm it."
        case "double_minutes" | "rejected_minutes", "too_poor":
            text = "Double minutes were suspected in {cells}, and the cells were too poor to confirm them."
        case "recurring_aside", "too_poor":
            text = "A further {classes} was suspected in {cells}, and the cells were too poor to confirm it."
        case "removed_change", "too_poor":
            text = "{term} was suspected in {1} cells, and the cells were too poor to confirm it."
        case "recurring_flag" | "open_finding", "too_poor":
            text = "The bands of chromosome {classes} were in question, and the cells were too poor to tell."
        case "many_gains" | "many_losses" | "proposed_other_sex" | "above_clone", "too_poor":
            text = "Another cell line was suspected in {cells}, and the cells were too poor to confirm it."
        case "proposed_other_sex", "not_the_patients":
            text = "The result leaves out {cells} of the other sex, taken not to be the patient's."
        case _:
            return ""
    return _filled(text, check)


def _filled(text: str, check: Check) -> str:
    term, second, *_ = *check.terms, "", ""
    return text.format(
        *check.numbers,
        cells=counted(len(check.cells), "cell"),
        needed=counted(check.numbers[0], "cell") if check.numbers else "",
        owed=Counts(*check.numbers[:3]),
        classes=_classes(check.labels),
        flagged=_flagged(*check.numbers[:3]) if check.kind == "recurring_flag" else "",
        terms=",".join(check.terms)
        if check.kind in ("recurring_change", "repeated_loss")
        else listed(check.terms),
        term=term,
        second=second,
    )


def _flagged(flagged: int, dismissed: int, recorded: int) -> str:
    parts = [f"flagged in {counted(flagged, 'cell')}"]
    if dismissed:
        parts.append(f"dismissed in {dismissed}")
    if recorded:
        parts.append(f"recorded in {recorded} more")
    return listed(parts)


def _classes(labels: Sequence[str]) -> str:
    """Such as "1 to 22 and X"."""
    runs: list[list[str]] = []
    for label in labels:
        if runs and runs[-1][-1].isdecimal() and label == str(int(runs[-1][-1]) + 1):
            runs[-1].append(label)
        else:
            runs.append([label])
    return listed([name for run in runs for name in ([f"{run[0]} to {run[-1]}"] if run[3:] else run)])
