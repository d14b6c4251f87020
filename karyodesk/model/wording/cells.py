"""Notices, flags, odd counts and the reasons to review a cell, in the lab's words."""

from collections.abc import Iterable

from karyodesk.iscn.karyotype import MARKER
from karyodesk.model.doubts import Fault, Flag, OddCount, Pending, Repair, ReviewReason, Site, Suspicion
from karyodesk.model.notice import Kind, Notice
from karyodesk.phrases import counted, listed, plural

# {0} and {1} are a notice's names.
_NOTICES: dict[Kind, str] = {
    "no_metaphase": "no metaphase found",
    "no_metaphase_by_method": "no metaphase found by the classical methods ({0})",
    "unfamiliar": "This image is unlike those that the engine learned from. Check every chromosome.",
    "too_wide": "The field is too wide to analyse whole, and some chromosomes lie outside. Crop it to one "
    "spread.",
    "classical": "Outlined by the classical methods ({0}).",
    "unclear_colours": "The colours are hard to tell apart. Check the kit and the dyes, and then every "
    "chromosome.",
    "wrong_kit": "By the {0} table, many classes have the wrong size. Unless the cell is incomplete or much "
    "changed, this is another kit, or the dyes are mixed up.",
    "verbatim": "{0}",
}
_SHEET_FAULTS: dict[Kind, str] = {
    "no_sheet": "no karyogram with the numbers 1 to 22 in rows",
    "several_sheets": "more than one karyogram",
    "empty_sheet": "a karyogram with no chromosomes",
    "partial_sheet": "a partial karyogram, or one whose chromosomes do not stand at their numbers",
    "sizes_out_of_order": "the chromosomes do not get shorter from 1 to 22",
    "no_place_for_x": "no place is captioned X",
    "sex_places_unclear": "X and Y cannot be told apart by their places",
    "border_unclear": "no clear border between the places of {0} and {1}",
    "place_crowded": "other chromosomes lie against the place of {0}",
    "copies_touch": "the copies of {0} run into each other",
}
_SUSPICIONS: dict[Fault, str] = {
    "joined": "may be two chromosomes",
    "piece": "may be only part of a chromosome",
    "large": "too large for a {label}",
    "small": "too small for a {label}",
    "debris": "may be debris",
    "other_separation": "its cluster may come apart another way",
    "upside_down": "may be upside down",
    "no_partner": "has no partner",
    "other_group": "could be of group {label} or {rival}",
    "other_class": "could be {label} or {rival}",
    "no_class": "fits no class well, {rival} best",
    "overruled": "looks more like {rival}, placed as {label} to make up the pairs",
    "against_sheet": "stands at {label} on the sheet, but its bands suggest {rival}",
    "set_aside": "not counted, but may be a chromosome",
    "double_minutes": "pairs of dots that may be chromatin, or dirt",
}
_REPAIRS = {
    "split": "Split",
    "join": "Join",
    "redraw": "Redraw",
    "move": "Move to {label}",
    "remove": "Set Aside",
    "bring_back": "Bring Back",
}
_FLAGS = {
    "marked": "may be rearranged: the sheet has an arrow or a note at it",
    "marker": "may be rearranged: its bands are those of no normal chromosome",
    "bands": "may be rearranged: its bands differ from a normal {label} {site}",
}
_SITES: dict[Site, str] = {
    "most": "along most of its length",
    "centromere": "around the centromere",
    "arm": "along the {arm} arm",
    "proximal": "in the proximal {arm} arm",
    "middle": "in the middle of the {arm} arm",
    "distal": "in the distal {arm} arm",
}
_PENDING = {
    "empty": "no chromosomes",
    "unreviewed": "{number} to review",
    "flags": "{flags} to settle",
    "set_aside": "{number} set aside to check",
    "double_minutes": "double minutes to check",
    "grouped": "{number} without a class",
    "awaited": "an image is still to be read",
}
_NUMBERS = ("no", "one", "two", "three", "four", "five", "six")


def in_words(finding: Notice | ReviewReason | Repair | Pending | None) -> str:
    """None has no words."""
    match finding:
        case None:
            return ""
        case Notice(kind) if kind in _SHEET_FAULTS:
            fault = sheet_fault(finding)
            return f"This sheet's layout is not certain ({fault}), so the classes come from the bands alone."
        case Notice(kind, names):
            return _NOTICES[kind].format(*names, "")
        case Suspicion(fault, label, rival):
            return _SUSPICIONS[fault].format(label=label, rival="a marker" if rival == MARKER else rival)
        case Flag(kind, label, site, arm, recurs):
            said = _FLAGS[kind].format(label=label, site=_SITES[site].format(arm=arm))
            return f"{said}, as in {_number(recurs)} other {plural(recurs, 'cell')}" if recurs else said
        case OddCount(kind, copies):
            return " and ".join(_copies(kind, *each) for each in copies)
        case Repair(kind, label):
            return _REPAIRS[kind].format(label=label)
        case Pending(kind, number):
            return _PENDING[kind].format(number=number, flags=counted(number, "flag"))


def odd_counts(found: Iterable[OddCount]) -> str:
    """Such as "three copies of 4, 6 and 10; only one 17"."""
    alike: dict[object, list[OddCount]] = {}
    for odd in found:
        alike.setdefault((odd.kind, odd.copies[0][1]) if odd.kind in ("gain", "loss") else odd, []).append(
            odd
        )
    return "; ".join(
        listed([in_words(first), *(odd.copies[0][0] for odd in others)]) for first, *others in alike.values()
    )


def sheet_fault(notice: Notice) -> str:
    return _SHEET_FAULTS[notice.kind].format(*notice.names, "", "")


def sheet_disagreements(found: Iterable[Suspicion]) -> str:
    """Such as "one 9 looks like 10, one 4 looks upside down"."""
    return ", ".join(
        f"one {each.label} looks like {each.rival}" if each.rival else f"one {each.label} looks upside down"
        for each in found
    )


def chromosome_numbers(numbers: Iterable[tuple[int, int]]) -> str:
    """Such as "40 chromosomes in 3 cells; 39 chromosomes in 1 cell"."""
    return "; ".join(f"{number} chromosomes in {counted(cells, 'cell')}" for number, cells in numbers)


def _copies(kind: str, label: str, copies: int) -> str:
    match kind:
        case "gain":
            return f"{_number(copies)} copies of {label}"
        case "loss" if copies:
            return f"only {_number(copies)} {plural(copies, label)}"
        case "markers":
            return "a marker" if copies == 1 else f"{_number(copies)} markers"
        case "groups":
            return f"{copies} in group {label}"
    return f"{_number(copies)} {label}"


def _number(count: int) -> str:
    return _NUMBERS[count] if 0 <= count < len(_NUMBERS) else str(count)
