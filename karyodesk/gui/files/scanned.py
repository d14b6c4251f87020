"""Images from a scanner's folder, which may be named for a specimen that has its case already."""

from collections.abc import Sequence
from pathlib import Path

from karyodesk.model.worklist import Entry
from karyodesk.storage import inputs

NAMED = 5  # cases, at most


def with_slides(paths: Sequence[Path]) -> list[Path]:
    """A specimen's folder may hold a folder for each slide."""
    below = ([*inputs.gather_subfolders(path).names] if path.is_dir() else [] for path in paths)
    found = [image for images in below for image in images]
    return [*(path for path in paths if not found or inputs.gather([path]).names), *found]


def whose(found: Sequence[Entry], certain: bool) -> str:
    cases = [
        " · ".join(
            filter(None, (e.details.specimen_id, e.details.patient, e.details.patient_id, e.path.name))
        )
        for e in found[:NAMED]
    ]
    if certain:
        return f"These images' folder is named for the specimen of this case:\n\n{cases[0]}"
    advice = "Open the right case and add only its own images, so that none goes to another patient."
    return "\n".join(["These images' folders are named for the specimens of:", "", *cases, "", advice])
