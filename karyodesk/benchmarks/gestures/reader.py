"""A simulated reader, who knows the true outlines and has an unsteady hand."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from scipy import ndimage
from skimage.filters import threshold_otsu

from karyodesk.analysis.arrays import Array
from karyodesk.analysis.foreground.survey import grey
from karyodesk.benchmarks import scoring
from karyodesk.benchmarks.gestures import strokes
from karyodesk.benchmarks.scoring import Truth
from karyodesk.model.outline import Outline, Point
from karyodesk.storage import coco

MOST_TRIES = 4
SMALLEST_BLOB = 30  # pixels


@dataclass(frozen=True)
class Mending:
    """What it took to put one chromosome right."""

    gestures: int
    right: bool
    spoiled: int  # how many of those gestures made a right neighbour wrong
    slivers: int  # and how many left a wrong outline that is smaller than any of the cell's chromosomes


def shares(mendings: Sequence[Mending]) -> dict[str, float]:
    if not mendings:
        return {}
    gestures = sum(m.gestures for m in mendings)
    return {
        "wrong_count": len(mendings),
        "one_gesture": 100 * sum(m.right and m.gestures == 1 for m in mendings) / len(mendings),
        "two_gestures": 100 * sum(m.right and m.gestures <= 2 for m in mendings) / len(mendings),
        "spoiled": 100 * sum(m.spoiled for m in mendings) / gestures,
        "slivers": 100 * sum(m.slivers for m in mendings) / gestures,
    }


def blobs(pixels: Array) -> list[Outline]:
    """The connected areas under Otsu's threshold, in a bright field."""
    image = grey(pixels, pixels.shape[:2])
    labels, _ = ndimage.label(
        ndimage.binary_fill_holes(image < threshold_otsu(image)) & (image < image.max())
    )
    found = [
        Outline.from_mask(labels[window] == label, window[0].start, window[1].start)
        for label, window in enumerate(ndimage.find_objects(labels), 1)
    ]
    return [outline for outline in found if outline.area >= SMALLEST_BLOB]


class Reader:
    def __init__(
        self, truth: Truth, outlines: Mapping[int, Outline], shape: tuple[int, ...], seed: int
    ) -> None:
        """`outlines` are those of the labels, by their place, as far as the reader can tell them."""
        self._labels, self._truth, self._shape = truth, outlines, shape
        self._random = np.random.default_rng(seed)

    def matches(self, shown: Sequence[Outline]) -> dict[int, int]:
        """For each true chromosome that is rightly outlined, its place in `shown`."""
        return scoring.found(self._labels, [coco.shape_of(outline, self._shape) for outline in shown])

    def mend(
        self, look: Callable[[], Sequence[Outline]], stroke: Callable[[list[Point]], None]
    ) -> list[Mending]:
        """Goes through the cell once. One that a neighbour's gesture has put right is not counted."""
        mendings, right = [], self.matches(look())
        for index in self._random.permutation(list(self._truth)).tolist():
            tries = spoiled = slivers = 0
            while index not in right and tries < MOST_TRIES:
                stroke(self.aim(index, shown := look(), first=not tries))
                before, right = right, self.matches(look())
                tries, spoiled = tries + 1, spoiled + bool(before.keys() - right.keys())
                slivers += any(outline not in shown for outline in self._slivers(look(), right))
            if tries:
                mendings.append(Mending(tries, index in right, spoiled, slivers))
        return mendings

    def _slivers(self, shown: Sequence[Outline], right: Mapping[int, int]) -> list[Outline]:
        smallest = min(true.area for true in self._truth.values())
        return [o for place, o in enumerate(shown) if o.area < smallest and place not in right.values()]

    def aim(self, index: int, shown: Sequence[Outline], first: bool) -> list[Point]:
        """A click on one that was missed, a cut where one only touches the rest, or else a stroke along."""
        true = self._truth[index]
        holders = [outline for outline in shown if outline.shared(true) > 0.1 * true.area]
        if first and not holders:
            return strokes.click(true, self._random)
        if first and len(holders) == 1 and holders[0].shared(true) > 0.9 * true.area:
            others = [
                o for o in self._truth.values() if o is not true and o.shared(holders[0]) > 0.1 * o.area
            ]
            if others and (cut := strokes.between(true, Outline.union(others), self._random)):
                return cut
        return strokes.along(true, self._random)
