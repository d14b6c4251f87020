"""Small reciprocal translocations, made in a real M-FISH cell by swapping two long arms' ends."""

from collections.abc import Sequence

import numpy as np
from scipy.special import ndtr

from karyodesk.analysis.arrays import Array
from karyodesk.analysis.shape.axis import arc_length, walk
from karyodesk.analysis.shape.strip import sample
from karyodesk.iscn import bands
from karyodesk.model.proposal import Proposal

LONGEST = 248  # megabases in chromosome 1
SEAM = 0.15  # widths over which the optics blend the two paints
MOST_OF_AN_ARM = 0.8

Sizes = tuple[float, float]  # the megabases that each partner gives


def swapped(
    planes: Array, cell: Sequence[Proposal], width: float, sizes: Sequence[Sizes], random: np.random.Generator
) -> tuple[Array, list[tuple[Sizes, tuple[str, str]]]]:
    """(H, W, D) registered `planes` with the exchanges that have room, and the sizes and classes of those.

    Only free ends serve, since a neighbour's paint would be carried along.
    """
    left, made, result = [cell[i] for i in random.permutation(len(cell))], [], planes.copy()
    for given in (sizes[i] for i in random.permutation(len(sizes))):
        pair: list[tuple[Proposal, float]] = []
        for size in given:
            if found := next(
                (p for p in left if _serves(p, size, max(given) - min(given), cell, width)), None
            ):
                pair.append((found, _pixels(found, size)))
                left = [p for p in left if _label(p) != _label(found)]
        if len(pair) == 2:
            for host, donor in (pair, pair[::-1]):
                _graft(result, planes, *host, *donor, width)
            made.append((given, (_label(pair[0][0]), _label(pair[1][0]))))
    return result, made


def _pixels(proposal: Proposal, megabases: float) -> float:
    share = megabases / LONGEST * bands.length("1") / bands.length(_label(proposal))
    return share * arc_length(np.array(proposal.reading.axis))


def _label(proposal: Proposal) -> str:
    return proposal.reading.likeliest


def _end(proposal: Proposal, width: float) -> tuple[Array, Array]:
    """The long arm's tip, and the unit vectors along and across the chromosome there."""
    tip, inside = walk(np.array(proposal.reading.axis[::-1]), np.array([0, width]))
    along = (inside - tip) / np.hypot(*(inside - tip))
    return tip, np.array([along, [-along[1], along[0]]])


def _serves(proposal: Proposal, size: float, growth: float, cell: Sequence[Proposal], width: float) -> bool:
    """Whether it can give `size`, and has room for `growth`, both in megabases."""
    label, (tip, (along, _)) = _label(proposal), _end(proposal, width)
    arm = (bands.length(label) - bands.centromere(label)) / bands.length("1") * LONGEST
    if proposal.reading.whole <= 0.8 or label == "Y" or size > MOST_OF_AN_ARM * arm:
        return False
    corners = (tip + (0.3 * width - out) * along - width for out in (0, _pixels(proposal, growth)))
    boxes = [(round(top), round(left), round(2 * width), round(2 * width)) for top, left in corners]
    return not any(p.outline.within(*box).any() for box in boxes for p in cell if p is not proposal)


def _graft(
    result: Array, planes: Array, host: Proposal, lost: float, donor: Proposal, gained: float, width: float
) -> None:
    (tip, frame), (other_tip, other_frame) = _end(host, width), _end(donor, width)
    reach = max(lost, gained) + width
    window = tuple(slice(max(round(at - reach), 0), round(at + reach)) for at in tip)
    pixels = np.moveaxis(np.indices(result[window].shape[:2]), 0, -1) + np.array(
        [side.start for side in window]
    )
    place = (pixels - tip) @ frame.T
    beyond = max(gained - lost, 0) + 0.6 * width
    inside = np.min([lost - place[..., 0], place[..., 0] + beyond, 0.9 * width - abs(place[..., 1])], 0)
    share = ndtr(inside / (SEAM * width))[..., None]
    grid = other_tip + (place + np.array([gained - lost, 0])) @ other_frame
    brought = np.dstack([sample(np.ascontiguousarray(plane), grid) for plane in np.moveaxis(planes, -1, 0)])
    result[window] += share * (brought - result[window])
