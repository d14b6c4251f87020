"""Interpretations from the lab's templates, and whether one still fits the result that it stands under."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, replace

from karyodesk.iscn.checker import read
from karyodesk.iscn.complement import complements
from karyodesk.iscn.problem import IscnError
from karyodesk.model.case import Case
from karyodesk.model.edits import EditError
from karyodesk.model.free_text import folded, says_something
from karyodesk.model.record import FAILURES, Record
from karyodesk.model.status import counts
from karyodesk.model.summary import summary
from karyodesk.model.template import Outcome, Taken, Template

FIELDS = ("karyotype", "sex", "cells", "specimen", "reason")
_FIELD = re.compile(r"\{(\w*)\}")
_SENTENCE_END = re.compile(r"[.!?]\s|[。\n]")
# For words that were typed or pasted, and came from no template.
_SAYS_NORMAL = re.compile(
    r"(^|[.:\n]) ?(this is )?(an? )?(apparently )?normal( (fe)?male)?( karyotype| result| chromosome|\.|$)"
    r"|\b(karyotype|result) (is|was) normal"
    r"|\bno (clonal |chromosom\w+ )*abnormalit\w+ (was|were|is|are|seen|found|detected)"
)


@dataclass(frozen=True)
class Facts:
    """What a template is chosen by, and filled from."""

    outcome: Outcome
    karyotype: str
    sex: str
    cells: int
    specimen: str
    reason: str


@dataclass(frozen=True)
class Templates:
    templates: tuple[Template, ...] = (
        Template(
            "Normal",
            "normal",
            "Normal {sex} karyotype. No abnormality of chromosome number or structure was seen in the cells "
            "examined.",
        ),
        Template(
            "Normal, marrow",
            "normal",
            "Normal {sex} karyotype. No clonal abnormality was seen in the {cells} cells examined. "
            "This does not exclude a neoplasm.",
            specimen="marrow",
        ),
        Template(
            "Normal, prenatal",
            "normal",
            "Normal {sex} karyotype. No abnormality of chromosome number or structure was seen in the cells "
            "examined. This test does not detect small deletions or duplications, or single-gene disorders.",
            specimen="amnio, chorionic, villi, villus, CVS",
        ),
        Template("Abnormal", "abnormal", "Abnormal karyotype: {karyotype}."),
        Template(
            "Trisomy 21, blood",
            "abnormal",
            "Abnormal karyotype: {karyotype}. There is an additional chromosome 21. As a constitutional "
            "finding, this is consistent with Down syndrome, and genetic counselling is recommended.",
            specimen="blood",
            change="+21",
        ),
        Template(
            "Philadelphia translocation",
            "abnormal",
            "Abnormal karyotype: {karyotype}. The translocation between chromosomes 9 and 22 gives the "
            "Philadelphia chromosome. Testing for BCR::ABL1 is recommended.",
            change="t(9;22)(q34",
        ),
        Template(
            "No result",
            "failed",
            "No karyotype could be obtained from this specimen. {reason} "
            "Please send a new specimen if the study is still needed.",
        ),
    )

    def __post_init__(self) -> None:
        names = [template.name for template in self.templates]
        if not all(names) or len(set(names)) < len(names):
            raise ValueError("Each template needs a name of its own.")
        for template in self.templates:
            if not says_something(template.text):
                raise ValueError(f"“{template.name}” has no text.")
            if unknown := set(_FIELD.findall(template.text)) - set(FIELDS):
                raise ValueError(f"“{template.name}” has {{{min(unknown)}}}, which is not a field.")


def facts(case: Case) -> Facts | None:
    """None while there is no result."""
    record, cells = case.record, counts(case).counted
    if record.failure:
        return Facts("failed", "", "", cells, record.specimen, FAILURES[record.failure])
    try:
        karyotype = read(record.karyotype) if record.karyotype else summary(case).karyotype
    except IscnError:
        return None
    if not karyotype:
        return None
    held = {one.label for each in complements(karyotype) for one in each.chromosomes}
    sex = "male" if "Y" in held else "female" if "X" in held and "?" not in held else ""
    # After a transplant, "normal male" would speak of the donor.
    normal = karyotype.normal and not karyotype.transplant
    return Facts("normal" if normal else "abnormal", str(karyotype), sex, cells, record.specimen, "")


def fitting(templates: Iterable[Template], now: Facts) -> list[Template]:
    """The most particular first."""
    found = (template for template in templates if fits(template, now))
    return sorted(found, key=lambda template: (not template.change, not template.specimen))


def fits(template: Template, now: Facts) -> bool:
    kinds = [kind.strip() for kind in folded(template.specimen).split(",") if kind.strip()]
    change = template.change.replace(" ", "")
    term = re.escape(change) + (r"(?!\d)" if change[-1:].isdigit() else "")
    return (
        template.outcome == now.outcome
        and (not kinds or any(kind in folded(now.specimen) for kind in kinds))
        and bool(re.search(rf"(^|[,/ ]){term}", now.karyotype))
    )


def filled(template: Template, now: Facts) -> str:
    return re.sub("  +", " ", _FIELD.sub(lambda field: str(getattr(now, field[1], field[0])), template.text))


def take(case: Case, template: Template) -> Record:
    if not ((now := facts(case)) and fits(template, now)):
        raise EditError(f"“{template.name}” does not fit this result.")
    text = filled(template, now)
    return replace(case.record, interpretation=text, template=Taken(template, text))


def is_outdated(record: Record, now: Facts) -> bool:
    """Whether a template's words stand that this result makes untrue.

    One that no longer fits may have sentences that hold for any result, so its first alone is judged.
    """
    if now.outcome == "failed" and _says_normal(record.interpretation):
        return True
    if not (taken := record.template):
        return False
    said = _sentences(taken.text)
    if fits(replace(taken.template, specimen=""), now):
        untrue = set(said) - set(_sentences(filled(taken.template, now)))
    else:
        untrue = set(said if now.outcome == "failed" else said[:1])
    return not untrue.isdisjoint(_sentences(record.interpretation))


def is_in_doubt(record: Record, now: Facts) -> bool:
    """Whether it was begun for another result, or reads as normal beside something that may not be."""
    if record.template and not fits(record.template.template, now):
        return True
    if now.outcome == "normal":
        beside = any(each.abnormal for each in record.outside) or bool(read(now.karyotype).molecular)
        return beside and (bool(record.template) or _says_normal(record.interpretation))
    return _says_normal(record.interpretation.replace(record.template.text if record.template else "", ""))


def _says_normal(text: str) -> bool:
    return bool(_SAYS_NORMAL.search(folded(text)))


def _sentences(text: str) -> list[str]:
    """Whatever their capitals, spacing and last stop."""
    found = (" ".join(part.split()).rstrip(".!?") for part in _SENTENCE_END.split(folded(text)))
    return list(filter(None, found))
