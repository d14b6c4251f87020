"""Changes of colour along a chromosome."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby

import cv2
import numpy as np
from scipy.spatial import KDTree

from karyodesk.analysis.arrays import Array
from karyodesk.analysis.shape.axis import arc_length, walk
from karyodesk.assays.mfish.method.painting import Painting
from karyodesk.assays.mfish.method.tips import LENGTHS, foreign_tip
from karyodesk.model.outline import Outline
from karyodesk.model.proposal import CLASSES, Axis, Segment

SLICES_A_WIDTH = 4
CHANGE = 9.0  # nats that a change of colour must earn
SHORT_ARM = 1.3  # widths; those of the acrocentrics share their repeats, and so take any of several paints
_ACROCENTRIC = ("13", "14", "15", "21", "22")
STRONGEST = 6.0  # nats that one slice may hold against a class
FAINTEST_TIP = 4.0  # nats; too few for a proposal, unless other evidence bears it out
CLEAR_FOR_TIPS, CLEAR_FOR_SLICES = (
    0.15,
    0.35,
)  # widths from another chromosome, within which its glow misleads


def segments(
    painting: Painting, outline: Outline, axis: Axis, cell: Sequence[Outline]
) -> tuple[Segment, ...]:
    """The colours from the p end to the q end; one segment where there is no change.

    A faint tip is among them; `pairing.exchanges` decides what is worth proposing.
    """
    line, width = np.array(axis), painting.width
    length = arc_length(line)
    pixels = outline.points
    steps = np.arange(-2, length + 2, 0.5)
    along = steps[KDTree(walk(line, steps)).query(pixels)[1]]
    clearance = _clearance(outline, cell, width)
    heard = clearance > CLEAR_FOR_SLICES
    found = _runs(painting, outline, pixels[heard], along[heard] / length, length)
    main = max(found, key=lambda segment: segment.support == 0).label
    heard = clearance > CLEAR_FOR_TIPS
    dyes = painting.dyes[outline.window][outline.mask][heard]
    for end, depth in ((0, along[heard]), (-1, length - along[heard])):
        tip = foreign_tip(painting.paints, CLASSES.index(main), dyes, depth, length, width)
        if tip.support >= FAINTEST_TIP and (end or main not in _ACROCENTRIC):
            start, stop = (1 - tip.length / length, 1.0) if end else (0.0, tip.length / length)
            _put_tip(
                found, Segment(CLASSES[tip.paint], start, stop, round(tip.support, 1)), main, width / length
            )
    return tuple(replace(s, start=round(s.start, 3), stop=round(s.stop, 3)) for s in found)


def _clearance(outline: Outline, cell: Sequence[Outline], width: float) -> Array:
    """For each of its pixels, the distance to another chromosome in widths; exact up to half of one."""
    reach = round(width / 2) + 1
    box = outline.top - reach, outline.left - reach, outline.height + 2 * reach, outline.width + 2 * reach
    free = np.ones(box[2:], bool)
    for other in cell:
        if other != outline:
            free &= ~other.within(*box)
    distance = cv2.distanceTransform(free.astype(np.uint8), cv2.DIST_L2, 3).clip(max=reach)
    return np.asarray(distance[reach:-reach, reach:-reach][outline.mask] / width)


def _runs(painting: Painting, outline: Outline, pixels: Array, along: Array, length: float) -> list[Segment]:
    """The likeliest run of pure colours, from the `pixels` at those fractions `along` the axis."""
    count = max(2, round(SLICES_A_WIDTH * length / painting.width))
    patch = painting.patch[*pixels.T]
    stained = painting.stained[*pixels.T] & (patch >= 0)
    slices = (along[stained] * count).astype(int).clip(0, count - 1)
    evidence = np.zeros((count, len(CLASSES)))
    np.add.at(evidence, slices, painting.evidence[patch[stained]])
    areas = np.bincount(slices, minlength=count)[:, None]
    evidence = np.maximum((evidence - evidence.max(axis=1, keepdims=True)) / np.maximum(areas, 1), -STRONGEST)
    evidence *= np.minimum(areas / (outline.area / count), 1)
    evidence += 0.05 * np.log(painting.shares(outline) + 1e-3)
    path = _best_path(evidence)
    main = int(np.bincount(path).argmax())
    arm = path.index(main)
    if CLASSES[main] in _ACROCENTRIC and arm <= SHORT_ARM * SLICES_A_WIDTH:
        path[:arm] = [main] * arm
    found, start = [], 0
    for label, run in groupby(path):
        stop = start + len(list(run))
        support = float((evidence[start:stop, label] - evidence[start:stop, main]).sum())
        found.append(Segment(CLASSES[label], start / count, stop / count, round(support, 1)))
        start = stop
    return found


def _put_tip(found: list[Segment], tip: Segment, main: str, width: float) -> None:
    """At an end that has the `main` colour, or instead of a short run there that is less well supported."""
    end, inner = (0, 1) if tip.start == 0 else (-1, -2)
    last = found[end]
    if last.label == main:
        rest = replace(last, stop=tip.start) if end else replace(last, start=tip.stop)
        if rest.start < rest.stop:
            found[end] = rest
            found.insert(len(found) if end else 0, tip)
    elif found[inner].label == main and last.stop - last.start <= max(LENGTHS) * width:
        found[end] = max(last, replace(tip, start=last.start, stop=last.stop), key=lambda s: s.support)


def _best_path(evidence: Array) -> list[int]:
    """Viterbi's."""
    total, came_from = evidence[0], []
    for row in evidence[1:]:
        change = total.max() - CHANGE
        came_from.append(np.where(total >= change, np.arange(len(total)), total.argmax()))
        total = np.maximum(total, change) + row
    path = [int(total.argmax())]
    for earlier in reversed(came_from):
        path.append(int(earlier[path[-1]]))
    return path[::-1]
