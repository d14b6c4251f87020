"""The engine errs too seldom on the cells that it learned from, so they are crowded until it does."""

from collections.abc import Sequence

import cv2
import numpy as np
from numpy.random import Generator

from karyodesk.analysis.arrays import Array
from karyodesk.analysis.foreground.survey import grey
from karyodesk.analysis.separation.seams import touching
from karyodesk.analysis.shape.size import typical_width
from karyodesk.model.outline import Outline
from karyodesk.training.strokes.faults import grown

MOVED = 16  # chromosomes a cell
MOST_HIDDEN = 0.6  # of any chromosome; a reader could not tell where more of it lies


def crowded(pixels: Array, truth: Sequence[Outline], random: Generator) -> tuple[Array, list[Outline]]:
    """A bright field with some of its free chromosomes moved onto the others, and the outlines after that."""
    image = grey(pixels, pixels.shape[:2])
    ground, width = np.percentile(image, 90), typical_width(truth)
    stain, outlines = (ground - image).clip(0), list(truth)
    free = sorted(set(range(len(truth))).difference(*touching(truth)))
    moved = random.permutation(free)[:MOVED].tolist()
    hosts = [outline for index, outline in enumerate(truth) if index not in moved]
    halos = [grown(truth[index].within(0, 0, *image.shape), 2) for index in moved]
    cut_out = [stain * halo for halo in halos]
    stain *= ~np.logical_or.reduce([np.zeros(image.shape, bool), *halos])
    for index, own in zip(moved, cut_out, strict=True):
        matrix, outlines[index] = _placed(truth[index], hosts, width, image.shape, random)
        laid = cv2.warpAffine(own, matrix, image.shape[::-1])
        stain = np.maximum(stain, laid) + random.uniform(0.1, 0.4) * np.minimum(stain, laid)
        hosts.append(outlines[index])
    return (ground - stain).clip(0).astype(pixels.dtype), outlines


def _placed(
    outline: Outline, hosts: Sequence[Outline], width: float, shape: tuple[int, ...], random: Generator
) -> tuple[Array, Outline]:
    """The affine map that lays it on or against a host, and its outline there. Failing that, it stays."""
    mask = outline.within(0, 0, shape[0], shape[1]).astype(np.uint8)
    for _ in range(10):
        host = hosts[int(random.integers(len(hosts)))]
        pivot, target = (random.choice(o.points)[::-1] for o in (outline, host))
        matrix = cv2.getRotationMatrix2D(pivot.tolist(), random.uniform(0, 360), 1)
        matrix[:, 2] += target + random.normal(0, 0.6 * width, 2) - pivot
        if (cover := cv2.warpAffine(mask, matrix, mask.shape[::-1]) > 0).sum() > 0.95 * outline.area:
            there = Outline.from_mask(cover)
            hidden = [sum(map(there.shared, hosts)) / there.area, *(h.shared(there) / h.area for h in hosts)]
            if max(hidden) < MOST_HIDDEN:
                return matrix, there
    return np.eye(2, 3), outline
