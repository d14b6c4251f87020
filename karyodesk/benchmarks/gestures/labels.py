"""The outlines that a simulated reader knows: a set's masks or, where it has only boxes, what fills each."""

from itertools import combinations

import cv2
import numpy as np
from pycocotools import mask as rle
from scipy import ndimage
from skimage.filters import threshold_otsu
from skimage.graph import MCP_Geometric
from skimage.morphology import skeletonize

from karyodesk.analysis.arrays import Array
from karyodesk.analysis.foreground.survey import grey
from karyodesk.analysis.shape.axis import arc_length
from karyodesk.benchmarks import scoring
from karyodesk.benchmarks.scoring import Truth
from karyodesk.iscn import bands
from karyodesk.model.case import LABELS, Cell
from karyodesk.model.outline import Outline
from karyodesk.storage import coco


def masks(truth: Truth) -> dict[int, Outline]:
    return {
        i: Outline.from_mask(rle.decode(label["segmentation"]) > 0) for i, label in enumerate(truth.labels)
    }


def outlines(truth: Truth, cell: Cell, pixels: Array) -> dict[int, Outline]:
    """By the label's place. A box has the engine's outline, or else a traced one, if that fits."""
    if truth.box_margin is None:
        return masks(truth)
    found = scoring.found(truth, coco.annotations(cell, pixels.shape))
    right = {index: cell.chromosomes[place] for index, place in found.items()}
    lengths = [bands.length(LABELS[label["category_id"] - 1]) for label in truth.labels]
    scale = np.median([arc_length(np.array(c.axis)) / lengths[index] for index, c in right.items()])
    known = {index: c.outline for index, c in right.items()}
    for index in sorted(set(range(len(lengths))) - right.keys()):
        box = np.add(truth.labels[index]["bbox"], _tightening(truth))
        traced = _traced(pixels, box, cell.width, scale * lengths[index], [c.outline for c in right.values()])
        if traced and index in scoring.found(truth, [coco.shape_of(traced, pixels.shape)]):
            known[index] = traced
    return known


def _tightening(truth: Truth) -> Array:
    before, after = np.reshape(truth.box_margin or (), (2, 2))
    return np.concatenate([before, -before - after])


def _traced(pixels: Array, box: Array, width: float, length: float, others: list[Outline]) -> Outline | None:
    """A band along the stain of a bright field that spans the box, has that length, and spares the others."""
    left, top = np.maximum(box[:2] - width / 2, 0).astype(int).tolist()
    part = pixels[top : int(box[1] + box[3] + width / 2), left : int(box[0] + box[2] + width / 2)]
    image = cv2.GaussianBlur(grey(part, part.shape[:2]), (0, 0), width / 12)
    stain = image < (2 * threshold_otsu(image) + np.percentile(image, 95)) / 3
    taken = np.logical_or.reduce([o.within(top, left, *stain.shape) for o in others])
    depth = ndimage.distance_transform_edt(stain).clip(0, width / 2) / (width / 2)
    rows, columns = np.indices(stain.shape) + np.reshape([top - box[1], left - box[0]], (2, 1, 1))
    inset = np.minimum.reduce([rows, columns, box[3] - rows, box[2] - columns])
    free = stain & ~taken & (inset > 0)
    # It ends where the middle of the stain does, or where that leaves the box.
    ridges = (skeletonize(mask & (depth > 0.3)) & (inset > 0.25 * width) for mask in (stain, stain & ~taken))
    ends = [r & (ndimage.convolve(r.astype(int), np.ones((3, 3), int), mode="constant") == 2) for r in ridges]
    tips = [tuple(tip) for tip in np.argwhere(np.logical_or(*ends)).tolist()]
    walkers = {tip: MCP_Geometric((1 + taken) / (depth + 0.1) ** 2) for tip in tips}
    for tip, walker in walkers.items():
        walker.find_costs([tip])
    merits = {}
    for start, stop in combinations(tips, 2):
        path, band = np.array(walkers[start].traceback(stop)), np.zeros(stain.shape, np.uint8)
        cv2.polylines(band, [path[:, ::-1].astype(np.int32)], False, 1, round(width))
        outline = Outline.from_mask(band > 0, top, left)
        spans = rle.iou(
            np.array([[outline.left, outline.top, outline.width, outline.height]], float),
            box[None] * 1.0,
            [0],
        )
        fills = (free & (band > 0)).sum() / max(free.sum(), 1) - (taken | ~stain)[*path.T].mean()
        merits[outline] = 2 * spans[0, 0] + fills - abs(np.log((arc_length(path) + width) / length))
    return max(merits, key=merits.__getitem__, default=None)
