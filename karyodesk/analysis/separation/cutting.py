"""The pale path between concave points that a cut snaps to."""

from dataclasses import dataclass

import cv2
import numpy as np
from scipy.spatial.distance import cdist
from skimage.graph import route_through_array

from karyodesk.analysis.arrays import Array
from karyodesk.analysis.separation import strokes
from karyodesk.analysis.separation.patch import WIDTH, Patch, values
from karyodesk.model.outline import Outline, Point

SMALLEST_PIECE = 0.5  # square widths
REACH = 0.6  # widths; the furthest that a cut strays from the stroke, carried on at both ends
_STOPS = np.linspace(0, 1, 9)[:, None]
_MOST_RIM_POINTS = 48


@dataclass(frozen=True)
class Snap:
    outline: Outline
    pieces: list[Outline]
    path: list[Point]  # in source pixels
    cost: float  # high for a long, dark cut, and for one that is far from the stroke


@dataclass(frozen=True)
class _Chord:
    """Two points on an outline's rim, in the patch's pixels, between which it could be cut."""

    outline: Outline
    ends: Array
    cost: float


def snap(patch: Patch) -> Snap | None:
    """The cut that the stroke most likely means, if there is one within reach of it."""
    away = patch.away_from(patch.line)
    corridor = patch.away_from(np.array(strokes.extended(patch.line.tolist(), WIDTH))) <= REACH
    chords = [
        _chord(patch, outline, mask, away, corridor)
        for outline, mask in zip(patch.outlines, patch.masks, strict=True)
        if (away[mask] < 0.4).any()
    ]
    for chord in sorted(filter(None, chords), key=lambda chord: chord.cost)[:2]:
        path = _palest_path(patch, chord, corridor)
        if len(pieces := strokes.cut(chord.outline, path)) > 1:
            return Snap(chord.outline, pieces, path, chord.cost)
    return None


def _palest_path(patch: Patch, chord: _Chord, corridor: Array) -> list[Point]:
    """The palest way between the chord's ends, and a little beyond them; in source pixels."""
    away = np.minimum(patch.away_from(chord.ends), patch.away_from(patch.line))
    # Bare background is not cheaper than a seam, or the path would go round the object.
    cost = np.where(patch.mask_of(chord.outline), 0.3 + patch.field.density.clip(0) ** 2, 1.5) + away**2
    path, _ = route_through_array(np.where(corridor, cost, 1e3), *chord.ends.tolist())
    points = [(row, column) for row, column in patch.field.to_source(np.array(path, float)).tolist()]
    return strokes.extended(points, 0.3 * patch.width)


def _chord(patch: Patch, outline: Outline, mask: Array, away: Array, corridor: Array) -> _Chord | None:
    rings = cv2.findContours(mask.astype(np.uint8), cv2.RETR_LIST, cv2.CHAIN_APPROX_NONE)[0]
    rim = np.concatenate(rings)[:, 0, ::-1]
    ring = np.repeat(np.arange(len(rings)), [len(each) for each in rings])
    near = np.flatnonzero((corridor & (away < 1.1))[tuple(rim.T)])
    if len(near) < 2:
        return None
    hollow = cv2.blur(mask.astype(np.float32), (7, 7))[tuple(rim.T)]
    merit = (hollow - 0.2 * away[tuple(rim.T)])[near]
    near = np.sort(near[np.argsort(-merit)[:_MOST_RIM_POINTS]])
    a, b = (near[side] for side in np.triu_indices(len(near), 1))
    length = np.hypot(*(rim[a] - rim[b]).T)
    # A cut is a short way between points that lie far apart along the rim.
    round_about = np.minimum(b - a, np.bincount(ring)[ring[a]] - (b - a))
    real = (ring[a] == ring[b]) & (round_about > np.maximum(2.4 * WIDTH, 1.25 * length)) & (length > 0)
    a, b, length = a[real], b[real], length[real]
    if not len(a):
        return None
    step = rim[b] - rim[a]
    stops = rim[a][:, None] + step[:, None] * _STOPS
    crossed = values(np.where(mask, 0.3 + patch.field.density.clip(0) ** 2, 1.0), stops).mean(axis=1)
    drawn = patch.line[::2]
    heading = (patch.line[-1] - patch.line[0]) / WIDTH
    aside = (step[:, 0] * heading[1] - step[:, 1] * heading[0]) / length
    gaps = cdist(stops.reshape(-1, 2), drawn).reshape(len(a), len(_STOPS), -1) / WIDTH
    inside = values(mask, drawn)
    # After a long stroke between two that lie side by side, a short way across one of them is no bargain.
    charged = np.maximum(length, 2 * inside.sum() - 0.7 * WIDTH)
    cost = (
        1.5 * crossed * charged / WIDTH  # short and pale
        - 0.5 * (hollow[a] + hollow[b] - 1)  # between concave points
        + 1.5 * (gaps.min(axis=2) ** 2).mean(axis=1)  # near the stroke
        + np.minimum(gaps.min(axis=1), 1.5) ** 2 @ inside / WIDTH  # near all of it that is on the object
        + 2 * aside**2 / (1 + heading @ heading)  # and in its direction, if it is long enough to have one
    )
    best = cost.argmin()
    return _Chord(outline, rim[[a[best], b[best]]], float(cost[best]))
