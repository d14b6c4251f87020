"""Knowing a cell again, however it was turned, mirrored, enlarged, cropped or saved.

Its chromosomes lie as no other cell's do. As in matching a field of stars, each one and its nearest
neighbours make a figure that no such change alters. Two like figures propose how one image lies on the other,
and most of the chromosomes must then fall on each other, end for end.
"""

from collections.abc import Iterator, Sequence
from functools import lru_cache

import cv2
import numpy as np

from karyodesk.analysis.arrays import Array
from karyodesk.model.outline import Outline
from karyodesk.model.worksheet import Spread

NEIGHBOURS = 4
FEWEST, MOST = 15, 200  # chromosomes; fewer could coincide by chance
SHARE = 0.75  # of the cell that has fewer; on two karyogram sheets of one lab, over half can coincide
LIKE_FIGURES = 0.15  # in the distance to the furthest neighbour
AT_ONCE = 50  # spreads, whose figures then fit the processor's cache
SLACK = 0.15  # in the root of a typical chromosome's area, so about a third of its width
MOST_ENLARGED = 1.3  # that unit grows with the image, so only the outlines' tightness is left


def spread_of(outlines: Sequence[Outline]) -> Spread | None:
    """None if they are too few to tell."""
    if len(outlines) < FEWEST:
        return None
    largest = sorted(outlines, key=lambda outline: -outline.area)[:MOST]
    marks = np.array([_moments(outline) for outline in largest])
    marks[:, 0] -= marks[:, 0].mean()
    marks /= np.sqrt(np.median([outline.area for outline in largest]))
    return Spread(marks.view(float).astype("<f2").tobytes())


def find(spread: Spread, others: Sequence[Spread]) -> int | None:
    """The place of the first of `others` that is the same cell."""
    own = Figures([spread])
    for start in range(0, len(others), AT_ONCE):
        for _, place in own.matches(Figures(others[start : start + AT_ONCE])):
            return start + place
    return None


class Figures:
    """Those of several spreads, to be compared all at once. None holds the place of a cell that has none."""

    def __init__(self, spreads: Sequence[Spread | None]) -> None:
        self._spreads = [_figures(spread.landmarks if spread else b"") for spread in (*spreads, None)]
        self._starts = np.cumsum([0, *(len(each.marks) for each in self._spreads)])
        self._shapes = np.concatenate([each.shapes for each in self._spreads])

    def matches(self, theirs: "Figures") -> Iterator[tuple[int, int]]:
        """The places of one of these and one of theirs that are the same cell, in the order of theirs."""
        apart = theirs._shapes @ (-2 * self._shapes.T)
        apart += np.einsum("ij,ij->i", self._shapes, self._shapes) - LIKE_FIGURES**2
        alike = np.flatnonzero(apart < -np.einsum("ij,ij->i", theirs._shapes, theirs._shapes)[:, None])
        found = set[tuple[int, int]]()
        for its, mine in zip(*np.divmod(alike, len(self._shapes)), strict=True):
            (place, mine), (their_place, its) = self._locate(mine), theirs._locate(its)
            own, other = self._spreads[place], theirs._spreads[their_place]
            laid = own.marks.conj() if own.mirrored[mine] != other.mirrored[its] else own.marks
            if (place, their_place) not in found and _coincide(
                laid, other.marks, own.members[mine], other.members[its]
            ):
                found.add((place, their_place))
                yield place, their_place

    def _locate(self, figure: int) -> tuple[int, int]:
        """Its spread's place, and its own within that."""
        place = int(self._starts.searchsorted(figure, "right")) - 1
        return place, figure - self._starts[place]


class _Figures:
    """Each chromosome with its nearest neighbours, whatever their place, size, angle and hand."""

    def __init__(self, landmarks: bytes) -> None:
        self.marks = np.frombuffer(landmarks, "<f2").astype(np.float32).view(np.complex64).reshape(-1, 2)
        centres = self.marks[:, 0]
        nearest = np.argsort(abs(centres[:, None] - centres), axis=1)[:, : NEIGHBOURS + 1]
        self.members = nearest.astype("u1").reshape(-1, NEIGHBOURS + 1)
        arms = centres[self.members[:, 1:]] - centres[:, None]
        shapes = arms[:, :-1] / (arms[:, -1:] + 1e-6)
        self.mirrored = shapes[:, 0].imag < 0
        shapes[self.mirrored] = shapes[self.mirrored].conj()
        self.shapes = np.hstack([shapes.real, shapes.imag])


_figures = lru_cache(maxsize=4096)(_Figures)


def _moments(outline: Outline) -> tuple[complex, complex]:
    """Its centre, and the way from there to either end."""
    m = cv2.moments(outline.mask.view(np.uint8))
    centre = complex(outline.top + m["m01"] / m["m00"], outline.left + m["m10"] / m["m00"])
    return centre, np.sqrt(3 * complex(m["mu02"] - m["mu20"], 2 * m["mu11"]) / m["m00"])


def _coincide(marks: Array, others: Array, mine: Array, theirs: Array) -> bool:
    """Lays `mine` on `theirs`, and fits again to all that then fall together."""
    for slack in (3 * SLACK, 2 * SLACK, SLACK):
        start, goal = marks[mine, 0], others[theirs, 0]
        offsets = start - start.mean()
        turn = np.vdot(offsets, goal - goal.mean()) / (np.vdot(offsets, offsets) + 1e-6)
        if not 1 / MOST_ENLARGED < abs(turn) < MOST_ENLARGED:
            return False
        apart = abs(((marks[:, 0] - start.mean()) * turn + goal.mean())[:, None] - others[:, 0])
        nearest, ends = apart.argmin(axis=1), marks[:, 1] * turn
        askew = np.minimum(abs(ends - others[nearest, 1]), abs(ends + others[nearest, 1]))
        mine = np.flatnonzero((apart.min(axis=1) < slack) & (askew < slack))
        theirs = nearest[mine]
        if len(mine) <= NEIGHBOURS:
            return False
    return len(set(theirs)) >= max(FEWEST, SHARE * min(len(marks), len(others)))
