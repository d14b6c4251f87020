"""A stroke along a chromosome lifts it out of whatever it lies in, and leaves the neighbours whole."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from itertools import combinations

import cv2
import numpy as np

from karyodesk.analysis.arrays import Array
from karyodesk.analysis.separation import strokes
from karyodesk.analysis.separation.intent import Intent
from karyodesk.analysis.separation.patch import WIDTH, Patch
from karyodesk.analysis.separation.seams import touch
from karyodesk.model.outline import Outline

# In chromosome widths, and areas in their squares. Fitted to simulated strokes on the passau train cells.
RADIUS, TIP = (
    0.5,
    0.4,
)  # of the band that the stroke itself suggests, and from its ends to those of its middle
PULL, FIRM_PULL = 6.0, 25.0  # logits a width, by which that band sways the network
SPARED = (
    0.5,
    2.0,
)  # the most that a doubtful and a sure neighbour may hold of the lifted one, and stay as it is
SPARED_SHARE = 0.35, 0.55  # the same, as a share of the neighbour
WIDEST_GAP = 2.5  # between the two pieces of a chromosome that the lifted one crossed
TUCKED = 0.9  # how far a neighbour that does not come out again may reach under the lifted one
SMALLEST_PIECE, CRUMB = 0.4, 0.15
SMALLEST, SURELY_ENOUGH = (
    0.7,
    1.5,
)  # a counted remainder's area, in the cell's small chromosomes or absolutely
PALEST = 0.2  # of a typical chromosome's density, where no outline was
UNCHANGED = 0.85  # intersection over union


@dataclass(frozen=True)
class Lift:
    outline: Outline
    sources: list[Outline]  # the objects that it was taken from
    leftovers: list[Outline]  # what remains of them
    scraps: list[Outline]  # solid remains that are too small to be chromosomes


def lift(patch: Patch, intent: Intent, trust: Mapping[Outline, float]) -> Lift | None:
    """None where the stroke lies on no chromosome. `trust` is the chance that each of the cell's is right."""
    away = patch.away_from(intent.strip.middle(TIP * WIDTH))
    own = _own(intent, away, PULL)
    # A reader does not draw along an outline that is right, nor along nothing, so the stroke counts for more.
    if intent.along < 0 or any((own & mask).sum() > UNCHANGED * (own | mask).sum() for mask in patch.masks):
        own = _own(intent, away, np.where(_crowded(patch, intent) | (intent.along < 0), FIRM_PULL, PULL))
    else:
        own |= _slivers(patch, intent, own)
    own |= _links(patch, own, away)
    if not (outline := _in_source(patch, own)):
        return None
    alone = own & (intent.others < 0)
    sources = [
        each
        for each, mask in zip(patch.outlines, patch.masks, strict=True)
        if _holds(each, mask & alone, alone, patch, trust[each]) or each.iou(outline) > 0.65
    ]
    if not sources:
        return Lift(outline, [], [], [])
    bystanders = [each for each in patch.outlines if each not in sources]
    shared, clear = (
        patch.field.outline_in_source(evidence, np.zeros(2))
        for evidence in (np.minimum(intent.own + 2, intent.others), -intent.others)
    )
    pieces, stubs, crumbs = [], [], []
    for part in (part for source in sources for part in _remains(source, outline)):
        if sum(map(part.shared, bystanders)) > 0.7 * part.area:
            continue
        foreign = part.area - (part.shared(clear) if clear else 0)
        if foreign > 0.2 * patch.width**2 and _is_solid(
            _tucked(part, shared, sources, patch.width), patch.width
        ):
            pieces.append(part)
        elif foreign > part.area / 2:  # a neighbour's tip may just show on the far side
            stubs.append(part)
        elif part.area < CRUMB * patch.width**2:
            crumbs.append(part)
    wholes = _rejoined(pieces + stubs, Outline.union(sources), outline, patch.width) if pieces else stubs
    smallest, leftovers, scraps = least_area(trust.keys(), patch.width), [], []
    for whole in wholes:
        tucked = _tucked(whole, shared, sources, patch.width)
        # What lies under the lifted chromosome is only surmised, and makes no chromosome of a sliver.
        if whole not in stubs and min(tucked.area, 2 * (tucked.area - tucked.shared(outline))) > smallest:
            leftovers.append(tucked)
        elif _is_solid(whole, patch.width) and whole.shared(clear or outline) < whole.area / 2:
            scraps.append(whole)
        else:
            crumbs.append(whole)
    crumbs = [
        c for c in crumbs if sum(map(c.shared, bystanders + leftovers)) < 0.3 * c.area and touch(c, outline)
    ]
    return Lift(Outline.union([outline, *crumbs]), sources, leftovers, scraps)


def least_area(cell: Collection[Outline], width: float) -> float:
    """Under which a piece is too small to be one of that cell's chromosomes."""
    return min(SMALLEST * float(np.percentile([each.area for each in cell], 10)), SURELY_ENOUGH * width**2)


def _links(patch: Patch, own: Array, away: Array) -> Array:
    """The stain under the stroke that joins two parts of the chromosome, across another."""
    _, parts = cv2.connectedComponents(own.view(np.uint8))
    count, gaps = cv2.connectedComponents((patch.body & (away < TIP) & ~own).view(np.uint8))
    linking = [n for n in range(1, count) if len(np.unique(parts[_grown(gaps == n, 1) & own])) > 1]
    return np.isin(gaps, linking)


def _own(intent: Intent, away: Array, pull: float | Array) -> Array:
    """The network goes by the picture, which has just misled the engine, so the stroke has a say too."""
    own = intent.own + pull * (RADIUS - away) > 0
    _, parts = cv2.connectedComponents(own.view(np.uint8))
    return np.asarray(own & np.isin(parts, parts[own & (away < RADIUS)]))


def _slivers(patch: Patch, intent: Intent, own: Array) -> Array:
    """The rim that the stroke's band has missed. Left behind, it would dangle from a neighbour."""
    rest = patch.claimed & ~own
    solid = cv2.morphologyEx(rest.view(np.uint8), cv2.MORPH_OPEN, np.ones((5, 5), np.uint8)) > 0
    return np.asarray(rest & ~solid & _grown(own, 4) & (intent.own > intent.others))


def _crowded(patch: Patch, intent: Intent) -> Array:
    return _grown(patch.body & (intent.others > 0), round(WIDTH))


def _grown(mask: Array, pixels: int) -> Array:
    return cv2.dilate(mask.view(np.uint8), np.ones((2 * pixels + 1,) * 2, np.uint8)) > 0


def _holds(outline: Outline, held: Array, alone: Array, patch: Patch, trust: float) -> bool:
    """False of a neighbour that only crosses or grazes it."""
    area = outline.area * (WIDTH / patch.width) ** 2
    most, share = (np.interp(trust**8, (0, 1), limits) for limits in (SPARED, SPARED_SHARE))
    return bool(held.sum() > min(most * WIDTH**2, share * area, 0.5 * alone.sum()))


def _in_source(patch: Patch, own: Array) -> Outline | None:
    """Edges that an outline had already are kept to the pixel."""
    rim = _grown(own, 1) & ~patch.body
    missed = own & _grown(patch.unclaimed, 1) & ~patch.claimed & (patch.field.density > PALEST)
    wide, bare = (
        patch.field.outline_in_source(cv2.GaussianBlur(m.astype(np.float32), (3, 3), 0.6) - 0.5, np.zeros(2))
        for m in (own | rim, missed | own & patch.claimed & _grown(missed, 1))
    )
    if not wide:
        return None
    box = wide.top, wide.left, wide.height, wide.width
    stained = np.zeros_like(wide.mask)
    for outline in [*patch.outlines, *([bare] if bare else [])]:
        stained |= outline.within(*box)
    mask = wide.mask & stained
    return Outline.from_mask(mask, wide.top, wide.left) if mask.sum() > 0.2 * patch.width**2 else None


def _remains(source: Outline, lifted: Outline) -> list[Outline]:
    rest = source.mask & ~lifted.within(source.top, source.left, source.height, source.width)
    _, labels, boxes, _ = cv2.connectedComponentsWithStats(rest.view(np.uint8), connectivity=4)
    return [
        Outline.from_mask(labels[y : y + height, x : x + width] == label, source.top + y, source.left + x)
        for label, (x, y, width, height, _) in enumerate(boxes[1:].tolist(), 1)
    ]


def _is_solid(part: Outline, width: float) -> bool:
    if part.area <= SMALLEST_PIECE * width**2:
        return False
    return bool(
        cv2.distanceTransform(np.pad(part.mask, 1).view(np.uint8), cv2.DIST_L2, 3).max() > 0.25 * width
    )


def _tucked(piece: Outline, shared: Outline | None, sources: list[Outline], width: float) -> Outline:
    """With what it has under the lifted chromosome."""
    if not shared:
        return piece
    box = shared.top - 1, shared.left - 1, shared.height + 2, shared.width + 2
    seen = piece.within(*box)
    if not seen.any():
        return piece
    near = cv2.distanceTransform((~seen).view(np.uint8), cv2.DIST_L2, 3) < TUCKED * width
    under = near & shared.within(*box) & np.logical_or.reduce([source.within(*box) for source in sources])
    _, parts = cv2.connectedComponents((under | seen).view(np.uint8))
    under &= np.isin(parts, parts[seen])
    return Outline.union([piece, Outline.from_mask(under, *box[:2])]) if under.any() else piece


def _rejoined(pieces: list[Outline], source: Outline, lifted: Outline, width: float) -> list[Outline]:
    """Pieces that face each other across the lifted chromosome are one that crossed it."""
    if len(pieces) < 2:
        return pieces
    reach = round(1.5 * width)
    box = lifted.top - reach, lifted.left - reach, lifted.height + 2 * reach, lifted.width + 2 * reach
    beside = cv2.dilate(lifted.within(*box).astype(np.uint8), np.ones((5, 5), np.uint8)) > 0
    stumps = []
    for index, piece in enumerate(pieces):
        mask = piece.within(*box)
        count, labels = cv2.connectedComponents((mask & beside).astype(np.uint8))
        body = np.argwhere(mask)
        for label in range(1, count):
            face = np.argwhere(labels == label)
            if len(face) > 0.7 * width:
                centre = face.mean(axis=0)
                heading = body[np.hypot(*(body - centre).T) < 1.5 * width].mean(axis=0) - centre
                stumps.append((index, face, centre, heading / max(np.hypot(*heading), 1e-9)))
    pairs = []
    for (i, (a, _, here, out)), (j, (b, _, there, back)) in combinations(enumerate(stumps), 2):
        gap = np.hypot(*(there - here))
        bent = max(out @ (there - here), back @ (here - there)) / max(gap, 1e-9)
        if a != b and gap < WIDEST_GAP * width and bent < -0.4:
            pairs.append((bent + 0.3 * gap / width, i, j))
    wholes = dict(enumerate(pieces))
    used: set[int] = set()
    home = list(range(len(pieces)))
    for _, i, j in sorted(pairs):
        a, b = home[stumps[i][0]], home[stumps[j][0]]
        if a != b and not used & {i, j}:
            used |= {i, j}
            bridge = strokes.hull(np.vstack([stumps[i][1], stumps[j][1]]), box[2:]) & source.within(*box)
            wholes[a] = Outline.union([wholes[a], wholes.pop(b), Outline.from_mask(bridge, *box[:2])])
            home = [a if each == b else each for each in home]
    return list(wholes.values())
