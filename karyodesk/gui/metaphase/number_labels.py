"""Where each chromosome's number stands in the metaphase: nearer to it than to any other, and if possible by
its p end, covering nothing. Where there is no such place, a line leads from the number to its chromosome.
"""

import math
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from karyodesk.analysis.arrays import Array
from karyodesk.model.case import Chromosome
from karyodesk.model.outline import Point
from karyodesk.model.proposal import Axis

HALF_HEIGHT, HALF_WIDTH = 6.0, 7.5  # of a tag, in screen pixels
GAP = 2.0
CLEAR = 3.0  # screen pixels by which its own chromosome must be the nearest
# A place costs the share of the tag that covers something, and these.
PREFERENCE = 0.01  # for each place that comes before it in the order
UNCLEAR = 0.25
BURIED = 0.5  # the share from which a number that needs a line does more harm than good
TURNS = np.exp(1j * np.array([0, 0.6, -0.6, 1.2, -1.2]))
LEADER = 9.0  # screen pixels further out, for the last places in the order


class Tag(NamedTuple):
    centre: Point  # in source pixels
    leads_to: Point | None
    buried: bool


Tags = dict[tuple[int, Point], Tag]  # by a chromosome's id and p end


def place_tags(chromosomes: Sequence[Chromosome], width: float, zoom: float, earlier: Tags) -> Tags:
    """`width` is a chromosome's. A tag that has an `earlier` place keeps it."""
    if not chromosomes:
        return {}
    down, across = HALF_HEIGHT / zoom, HALF_WIDTH / zoom
    boxes = np.array([(o.top, o.left, o.bottom, o.right) for o in (c.outline for c in chromosomes)])
    pad = math.ceil(4 * across + width)
    corner = boxes[:, :2].min(axis=0) - pad
    taken = np.zeros(boxes[:, 2:].max(axis=0) + pad - corner, bool)
    for c, (top, left, bottom, right) in zip(chromosomes, boxes - np.tile(corner, 2), strict=True):
        taken[top:bottom, left:right] |= c.outline.mask
    first_row, first_column = corner.tolist()

    def window(centre: Point) -> tuple[slice, slice]:
        row, column = max(centre[0] - first_row, 0), max(centre[1] - first_column, 0)
        return (
            slice(max(int(row - down), 0), int(row + down) + 1),
            slice(max(int(column - across), 0), int(column + across) + 1),
        )

    keys = {(c.id, c.axis[0]): c for c in chromosomes}
    tags = {key: earlier[key] for key in keys if key in earlier}
    for tag in tags.values():
        taken[window(tag.centre)] = True
    axes = {c.id: _middle(c.axis, width) for c in chromosomes}
    nodes, owners = np.concatenate([*axes.values()]), np.repeat([*axes], [len(a) for a in axes.values()])
    # The short ones have the fewest places to choose from, and so come first.
    for key in sorted(keys.keys() - tags.keys(), key=lambda key: (keys[key].outline.area, key)):
        own, centres = axes[key[0]], _candidates(keys[key], width, zoom)
        near = (owners != key[0]) & (abs(nodes - own.mean()) < abs(own - own.mean()).max() + 1.5 * pad)
        away = centres[:, None] - np.concatenate([own, nodes[near]])
        gaps = np.hypot(
            np.maximum(abs(away.real) - 0.7 * down, 0), np.maximum(abs(away.imag) - 0.7 * across, 0)
        )
        mine, others = gaps[:, : len(own)], gaps[:, len(own) :].min(axis=1, initial=math.inf)
        unclear = others < mine.min(axis=1) + CLEAR / zoom
        unclear[-2 * len(TURNS) :] = True
        costs = UNCLEAR * unclear + PREFERENCE * np.arange(len(centres))
        least = math.inf
        for rank in np.argsort(costs).tolist():
            if least <= costs[rank]:
                break
            centre = _point(centres[rank])
            covered = int(np.count_nonzero(taken[window(centre)])) / (4 * down * across)
            if covered + costs[rank] < least:
                least, target = covered + costs[rank], _point(own[mine[rank].argmin()])
                tags[key] = (
                    Tag(centre, target, covered > BURIED) if unclear[rank] else Tag(centre, None, False)
                )
        taken[window(tags[key].centre)] |= not tags[key].buried
    return tags


def _point(place: complex) -> Point:
    return float(place.real), float(place.imag)


@lru_cache(maxsize=512)
def _middle(axis: Axis, width: float) -> Array:
    """The axis as row + column·i, short of its tips, so that the edge is equally far from all of it."""
    nodes = np.array(axis) @ (1, 1j)
    inner: Array = nodes[np.minimum(abs(nodes - nodes[0]), abs(nodes - nodes[-1])) >= 0.4 * width]
    return inner if len(inner) else nodes[len(nodes) // 2 :][:1]


def _candidates(chromosome: Chromosome, width: float, zoom: float) -> Array:
    """Round the p end, round the q end, along the sides, and further out from the ends."""
    axis = np.array(chromosome.axis) @ (1, 1j)
    step = max(len(axis) // 5, 1)
    quarters = [len(axis) * quarter // 4 for quarter in (1, 2, 3)]
    tips, middles = axis[[0, -1]], axis[quarters]
    outwards = (np.exp(1j * np.angle(tips - axis[[step, -1 - step]]))[:, None] * TURNS).ravel()
    along = np.gradient(axis)[quarters]
    sideways = (np.exp(1j * np.angle(along))[:, None] * (1j, -1j)).ravel()

    def beside(starts: Array, ways: Array, gap: Array | float) -> Array:
        offsets = ways.real * (HALF_HEIGHT + gap) + 1j * ways.imag * (HALF_WIDTH + gap)
        return np.asarray(starts.repeat(len(ways) // len(starts)) + offsets / zoom)

    gaps = np.tile(GAP * (1 + abs(np.angle(TURNS))), 2)
    return np.concatenate(
        [
            beside(tips, outwards, gaps),
            beside(middles, sideways, GAP + zoom * width / 2),
            beside(tips, outwards, gaps + LEADER),
        ]
    )
