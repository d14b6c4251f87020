"""What lies in a spread and is too small for the networks: double minutes, markers and satellites."""

from collections.abc import Sequence
from dataclasses import replace

from scipy.spatial.distance import cdist

from karyodesk.analysis.arrays import Array
from karyodesk.analysis.field import markers, minutes
from karyodesk.analysis.field.division import SET
from karyodesk.analysis.field.satellites import with_satellites
from karyodesk.analysis.field.view import View
from karyodesk.model.outline import Outline
from karyodesk.model.proposal import CellProposal, DoubleMinute

LARGEST_MINUTE = 0.5  # square widths; a 21 or a 22 with parted chromatids is a pair of dots too


def with_small_objects(pixels: Array, cell: CellProposal) -> CellProposal:
    """A double minute that was taken for a chromosome, or set aside, is so no longer."""
    if len(cell.chromosomes) < SET or not (view := view_of(pixels, cell)):
        return cell
    found = minutes.find(view)
    cell = replace(
        cell,
        chromosomes=tuple(p for p in cell.chromosomes if not _is_among(p.outline, found)),
        set_aside=tuple(p for p in cell.set_aside if not _is_among(p.outline, found)),
        double_minutes=tuple(found),
    )
    specks = [s for s in markers.specks(view) if not _is_among(s.outline, found)]
    return with_satellites(view, markers.with_markers(cell, specks))


def view_of(pixels: Array, cell: CellProposal) -> View | None:
    """Of the chromosomes that can be no double minutes, if there are any."""
    least = LARGEST_MINUTE * cell.width**2
    outlines = [p.outline for p in cell.chromosomes if p.outline.area > least or p.reading.sureness > 0.5]
    return View.of(pixels, outlines, cell.width, cell.dark_field) if outlines else None


def _is_among(outline: Outline, found: Sequence[DoubleMinute]) -> bool:
    if not found:
        return False
    inside = cdist(outline.points, [m.at for m in found]) <= [m.radius for m in found]
    return bool(inside.any(axis=1).mean() > 0.5)
