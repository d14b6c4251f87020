"""What an amendment changes in the report that it replaces, and the words for that."""

from collections.abc import Collection, Iterable

from karyodesk.model.assay import Printed, assay_of, assays
from karyodesk.model.case import STAIN_NAMES, Cell
from karyodesk.model.record import FAILURES
from karyodesk.model.report import Amendment, Change, Content, Letterhead, Report

PATIENT = {"patient": "Patient", "patient_id": "Patient number", "born": "Date of birth", "sex": "Sex"}
_DETAILS = {
    "specimen_id": "Specimen number",
    "specimen": "Specimen",
    "collected": "Collected",
    "received": "Received",
    "referrer": "Referrer",
    "indication": "Indication",
}
NOTHING = "–"


def subjects() -> dict[str, str]:
    """With their names, in the order in which they are listed."""
    return {
        **PATIENT,
        "failure": "No result",
        "karyotype": "Karyotype",
        "outside": "Other results",
        **{subject: name for assay in assays() for subject, name in assay.subjects},
        "interpretation": "Interpretation",
        "limitations": "Limitations",
        **_DETAILS,
        "study": "Study",
        "assay": "Assay",
        "simulated": "Images",
        "edition": "ISCN edition",
        "counts": "Cells",
        "band_level": "Band level",
        "stains": "Stain",
        "karyograms": "Karyograms",
        "metaphases": "Metaphases",
        "partials": "Partial karyograms",
        "pictured": "Assay figures",
        "letterhead": "Letterhead",
    }


def changes(earlier: Report, content: Content, letterhead: Letterhead) -> tuple[Change, ...]:
    before = _printed(earlier.content, earlier.letterhead, content)
    after = _printed(content, letterhead, earlier.content)
    return tuple(
        Change(subject, before[subject][1], after[subject][1])
        for subject in subjects()
        if before[subject][0] != after[subject][0]
    )


def patient_warning(amendment: Amendment) -> str:
    if not any(change.subject in PATIENT for change in amendment.changes or ()):
        return ""
    return "The patient's details have changed. Check in whose record the earlier revision was filed."


def columns(change: Change) -> tuple[str, str, str]:
    """What it is, what it was, and what it is now."""
    now = "Changed" if change.after == change.before else change.after or NOTHING
    return subjects().get(change.subject, change.subject), change.before or NOTHING, now


def sentences(amendment: Amendment, only: Collection[str] = ()) -> list[str]:
    chosen = (columns(change) for change in amendment.changes or () if not only or change.subject in only)
    listed = (f"{what}: {was} → {now}" for what, was, now in chosen)
    return list(filter(None, [patient_warning(amendment), *listed]))


def _printed(content: Content, letterhead: Letterhead, other: Content) -> Printed:
    record = content.record
    texts = {name: str(getattr(record, name) or "") for name in (*PATIENT, *_DETAILS)} | {
        "karyotype": content.karyotype,
        "failure": FAILURES.get(record.failure, ""),
        "outside": "\n".join(map(str, record.outside)),
        "interpretation": record.interpretation.strip(),
        "limitations": " ".join(content.limitations),
        "study": record.study_type.name,
        "assay": assay_of(record).title,
        "simulated": "Simulated" if content.simulated else "",
        "edition": str(record.edition),
        "counts": str(content.counts),
        "band_level": content.band_level,
        "stains": ", ".join(STAIN_NAMES[stain] for stain in content.stains),
        "metaphases": "Shown" if record.metaphases else "",
    }
    printed: Printed = dict.fromkeys(subjects(), (None, ""))
    for assay in assays():
        printed |= assay.printed(record, content.findings)
    printed |= {subject: (text, text) for subject, text in texts.items()}
    return printed | {
        "karyograms": (
            content.karyograms,
            _names(c for c in content.karyograms if c not in other.karyograms),
        ),
        "partials": (
            (record.partials, record.partial_ideograms, content.partials),
            ", ".join(record.partials),
        ),
        "letterhead": (letterhead, letterhead.name),
    }


def _names(cells: Iterable[Cell]) -> str:
    return ", ".join(cell.name for cell in cells)
