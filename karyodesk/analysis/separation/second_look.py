"""Hypotheses from shape alone, for outlines that turned out to be pieces or joins."""

from collections.abc import Callable, Iterator, Sequence
from itertools import combinations

import cv2
import numpy as np
from scipy.ndimage import gaussian_filter1d, maximum_filter1d
from scipy.spatial.distance import cdist
from skimage.graph import MCP_Geometric

from karyodesk.analysis.arrays import Array
from karyodesk.analysis.foreground.density import resample
from karyodesk.analysis.separation.hypotheses import Hypothesis
from karyodesk.analysis.shape.axis import zoomed_mask
from karyodesk.model.outline import Outline

# Evidence in nats: the segmenter did not think of these.
JOIN, HALF = -2.0, -1.2
MOST = 6  # pieces, and joins, that are looked at in a cell
SMALLEST = 0.2  # square widths, as a Philadelphia chromosome has in a condensed cell
_WIDTH = 6.0  # pixels across a chromosome while it is taken apart


def second_look(
    chosen: Sequence[Hypothesis],
    pieces: Sequence[Hypothesis],
    joins: Sequence[Hypothesis],
    axis: Callable[[Outline], Array],
    width: float,
) -> list[Hypothesis]:
    """`pieces` and `joins` are among the `chosen`, the worst first."""
    outlines = [h.outline for h in chosen]
    found: dict[frozenset[Hypothesis], Hypothesis] = {}
    for piece in pieces[:MOST]:
        tips = axis(piece.outline)[[0, -1]]
        for other in sorted(chosen, key=lambda h: cdist(tips, axis(h.outline)[[0, -1]]).min())[1:4]:
            if whole := _bridged(piece.outline, other.outline, axis, outlines, width):
                found[frozenset((piece, other))] = Hypothesis(piece.seeds | other.seeds, whole, JOIN)
    halves = [
        half for join in joins[:MOST] for pair in _splits(join.outline, width) for half in _sown(join, *pair)
    ]
    return [*found.values(), *halves]


def _sown(join: Hypothesis, a: Outline, b: Outline) -> list[Hypothesis]:
    """The two halves, each with the seeds that lie nearer to it, and with one at least."""
    if len(join.seeds) < 2:
        return []
    to_a, to_b = (cdist(list(join.seeds), o.points[::5]).min(axis=1) for o in (a, b))
    seeds = [seed for _, seed in sorted(zip(to_a - to_b, join.seeds, strict=True))]
    count = np.clip(np.count_nonzero(to_a < to_b), 1, len(seeds) - 1)
    return [Hypothesis(frozenset(seeds[:count]), a, HALF), Hypothesis(frozenset(seeds[count:]), b, HALF)]


def _bridged(
    a: Outline, b: Outline, axis: Callable[[Outline], Array], cell: Sequence[Outline], width: float
) -> Outline | None:
    """Both as one, carried across whatever lies between their nearest tips."""
    here, there = axis(a), axis(b)
    apart = cdist(here[[0, -1]], there[[0, -1]])
    if apart.min() > 2.4 * width:
        return None
    i, j = np.unravel_index(apart.argmin(), apart.shape)
    both = Outline.union([a, b])
    box = both.top, both.left, both.height, both.width
    start, stop = (
        (p - box[:2]).round().astype(int)[::-1].tolist()
        for p in (here[-2 if i else 1], there[-2 if j else 1])
    )
    bridge = cv2.line(np.zeros(box[2:], np.uint8), start, stop, 1, max(1, round(0.8 * width))) > 0
    stained = np.logical_or.reduce([outline.within(*box) for outline in cell])
    if np.count_nonzero(bridge & ~stained) > 0.7 * width**2:
        return None
    return Outline.from_mask(both.mask | bridge & stained, both.top, both.left)


def _splits(outline: Outline, width: float) -> Iterator[tuple[Outline, Outline]]:
    mask = zoomed_mask(outline, _WIDTH / width)
    if not mask.any():
        return
    scale = np.divide(outline.mask.shape, mask.shape)
    for paths, shared in _courses(mask):
        away = [_away(mask, path) for path in paths]
        halves = []
        for own, other in (away, away[::-1]):
            claim = np.maximum(other - own + 0.01, (shared * _WIDTH - own))
            if area := resample(np.pad(claim, 1, "edge"), -scale / 2 - 0.5, scale, outline.mask.shape):
                half = outline.mask & area.within(0, 0, outline.height, outline.width)
                if SMALLEST * width**2 < half.sum() < 0.93 * outline.area:
                    halves.append(Outline.from_mask(half, outline.top, outline.left))
        if len(halves) == 2:
            yield halves[0], halves[1]


def _courses(mask: Array) -> Iterator[tuple[tuple[Array, Array], float]]:
    """Pairs of centre lines that might make up the object, and within how many widths both own a pixel."""
    depth = cv2.distanceTransform(np.pad(mask, 1).astype(np.uint8), cv2.DIST_L2, 3)[1:-1, 1:-1]
    central = MCP_Geometric(np.where(mask, 1 + 8 / (depth + 0.5) ** 2, 60.0))
    direct = MCP_Geometric(np.where(mask, 1.0, 4.0))

    def farthest(sources: Array) -> tuple[tuple[int, ...], float]:
        distance = np.where(mask, direct.find_costs(sources.tolist())[0], -1)
        return tuple(map(int, np.unravel_index(distance.argmax(), mask.shape))), float(distance.max())

    def path(start: tuple[int, ...], stop: tuple[int, ...]) -> Array:
        central.find_costs([start], [stop])
        return np.array(central.traceback(stop))

    tips = [farthest(np.argwhere(depth == depth.max())[:1])[0]]
    tips.append(farthest(np.array(tips))[0])
    tree = main = path(*tips)
    while len(tips) < 4 and (found := farthest(tree))[1] > 1.1 * _WIDTH:
        tips.append(found[0])
        tree = np.concatenate([tree, path(tips[0], tips[-1])])
    if len(tips) == 4:  # a crossing
        for a, b, c, d in ((0, 1, 2, 3), (0, 2, 1, 3), (0, 3, 1, 2)):
            yield (path(tips[a], tips[b]), path(tips[c], tips[d])), 0.5
    if len(tips) == 3:  # a tip against a side
        for a, b in combinations(range(3), 2):
            through, stub = path(tips[a], tips[b]), path(tips[3 - a - b], tips[a])
            if len(stub := stub[cdist(stub, through).min(axis=1) > 0.5 * _WIDTH]):
                yield (through, stub), 0.45
    for place in _joints(main, depth)[: 3 if len(tips) == 2 else 1]:
        yield (main[:place], main[place:]), 0.0
    for sides in _cuts(mask):
        yield sides, 0.0


def _cuts(mask: Array) -> Iterator[tuple[Array, Array]]:
    """The pixels on either side of a short cut between two notches, as two that lie side by side leave."""
    image = np.pad(mask, 1).astype(np.uint8)
    cuts: list[Array] = [image]  # it may be in two parts already
    rim = max(cv2.findContours(image, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_NONE)[0], key=len)[:, 0]
    line = gaussian_filter1d(rim.astype(float), 1.0, axis=0, mode="wrap")
    before, after = line - np.roll(line, 3, axis=0), np.roll(line, -3, axis=0) - line
    turn = np.arctan2(before[:, 0] * after[:, 1] - before[:, 1] * after[:, 0], (before * after).sum(axis=1))
    notches = np.flatnonzero((turn > 0.3) & (turn == maximum_filter1d(turn, 5, mode="wrap")))
    merit = {
        (a, b): turn[a] + turn[b] - 0.7 * np.hypot(*(rim[a] - rim[b])) / _WIDTH
        for a, b in combinations(notches, 2)
        if min(b - a, len(rim) + a - b) > 1.5 * np.hypot(*(rim[a] - rim[b])) + _WIDTH
    }
    for a, b in sorted(merit, key=lambda pair: -merit[pair])[:2]:
        cuts.append(cv2.line(image.copy(), rim[a].tolist(), rim[b].tolist(), 0, 1, cv2.LINE_4))
    for cut in cuts:
        count, parts, stats, _ = cv2.connectedComponentsWithStats(cut)
        if count > 2:
            one, other = 1 + np.argsort(-stats[1:, cv2.CC_STAT_AREA])[:2]
            yield np.argwhere(parts == one) - 1, np.argwhere(parts == other) - 1


def _joints(path: Array, depth: Array) -> list[int]:
    """Places along a centre line where it narrows or turns, the most marked first."""
    reach = round(_WIDTH)
    if len(path) <= 2 * reach + 2:
        return []
    line, thick = (gaussian_filter1d(x.astype(float), 1.0, axis=0) for x in (path, depth[tuple(path.T)]))
    before, after = line[reach:-reach] - line[: -2 * reach], line[2 * reach :] - line[reach:-reach]
    cosine = (before * after).sum(axis=1) / (np.hypot(*before.T) * np.hypot(*after.T) + 1e-6)
    mark = 0.5 * (1 - cosine) + 1 - thick[reach:-reach] / np.median(thick)
    places: list[int] = []
    for place in np.argsort(-mark).tolist():
        if mark[place] > 0.05 and all(abs(place - other) > 0.7 * reach for other in places):
            places.append(place)
    return [place + reach for place in places]


def _away(mask: Array, path: Array) -> Array:
    off = np.ones(mask.shape, np.uint8)
    off[tuple(path.T)] = 0
    return cv2.distanceTransform(off, cv2.DIST_L2, 3)
