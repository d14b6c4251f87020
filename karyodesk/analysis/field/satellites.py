"""The satellites of acrocentric chromosomes. Their stalks hardly stain, so they seem to lie apart."""

from dataclasses import replace

import cv2
import numpy as np

from karyodesk.analysis.arrays import Array
from karyodesk.analysis.field.markers import SMALLEST_SPECK, STAINED
from karyodesk.analysis.field.view import WIDTH, View
from karyodesk.analysis.pairing.assign import assign
from karyodesk.analysis.separation import strokes
from karyodesk.analysis.shape.axis import arc_length, walk
from karyodesk.model.outline import Outline
from karyodesk.model.proposal import CellProposal, Proposal, point_along

ACROCENTRIC = ("13", "14", "15", "21", "22")
# Chosen on the held-out train cells, by what their labels' boxes take in.
LARGEST = 0.6  # square widths
STALK, STALK_BY_SIZE = 0.85, 2.2  # from the p end to its middle, at most: in widths, and in roots of its area
AHEAD = 0.85  # the least cosine between the axis and the stalk
DARKEST = 1.2  # of the cell's darkest bands; dirt is often darker


def with_satellites(view: View, cell: CellProposal) -> CellProposal:
    """What is counted, or taken for a double minute, stays so."""
    counted, aside = list(cell.chromosomes), cell.set_aside
    labels = [each.label for each in assign([p.reading for p in counted])]
    if not (carriers := [index for index, label in enumerate(labels) if label in ACROCENTRIC]):
        return cell
    axes = np.array([[point_along(counted[i].reading.axis, at) for at in (0, 1 / 3)] for i in carriers])
    tips, headings = axes[:, 0], axes[:, 0] - axes[:, 1]
    headings /= np.hypot(*headings.T)[:, None] + 1e-6
    count, objects, stats, centres = cv2.connectedComponentsWithStats(
        (view.density > STAINED).astype(np.uint8)
    )
    areas = stats[:, cv2.CC_STAT_AREA] / WIDTH**2
    free = np.bincount(objects[view.free == 0], minlength=count) == 0
    darkest = DARKEST * np.percentile(view.density[view.free == 0], 95)
    for number in np.flatnonzero(free & (areas > SMALLEST_SPECK) & (areas < LARGEST)):
        stalks = (centre := view.in_source(centres[number, ::-1])) - tips
        lengths = np.hypot(*stalks.T)
        seen = stalks + headings * cell.width / 2  # from within the short arm
        lengths[(seen * headings).sum(axis=1) < AHEAD * np.hypot(*seen.T)] = np.inf
        if lengths.min() > min(STALK, STALK_BY_SIZE * areas[number] ** 0.5) * cell.width:
            continue
        left, top, width, height = stats[number, :4]
        mask = objects[window := np.s_[top : top + height, left : left + width]] == number
        speck = view.outline(mask, top, left)
        minute = any(np.hypot(*(centre - m.at)) < m.radius for m in cell.double_minutes)
        if (
            minute
            or view.density[window][mask].max() > darkest
            or any(speck.shared(p.outline) for p in counted)
        ):
            continue
        index = carriers[lengths.argmin()]
        counted[index] = _with(counted[index], speck, centre, cell.width)
        aside = tuple(p for p in aside if not speck.shared(p.outline))
    renamed = {old.outline: new.outline for old, new in zip(cell.chromosomes, counted, strict=True)}
    ways = (replace(w, replaces=tuple(renamed.get(o, o) for o in w.replaces)) for w in cell.alternatives)
    return replace(cell, chromosomes=tuple(counted), set_aside=aside, alternatives=tuple(ways))


def _with(carrier: Proposal, satellite: Outline, centre: Array, width: float) -> Proposal:
    """Its axis runs on through the satellite, and what is placed along the axis stays where it is."""
    reading, outline = carrier.reading, strokes.join([carrier.outline, satellite], width / 4)
    axis = np.array(reading.axis)
    heading = (centre - axis[0]) / max(np.hypot(*(centre - axis[0])), 1e-6)
    longer = np.vstack([axis[0] + heading * ((satellite.points - axis[0]) @ heading).max(), axis])
    kept = arc_length(axis) / (length := arc_length(longer))

    def moved(fraction: float) -> float:
        return 1 - (1 - fraction) * kept

    points = walk(longer, np.linspace(0, length, len(axis))).tolist()
    return Proposal(
        outline,
        replace(
            reading,
            axis=tuple((row, column) for row, column in points),
            centromeres=tuple(map(moved, reading.centromeres)),
            odd_span=(moved(reading.odd_span[0]), moved(reading.odd_span[1])),
        ),
    )
