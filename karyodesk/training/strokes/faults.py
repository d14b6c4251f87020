"""The ways in which a chromosome comes to be wrongly outlined. The first mask is always its own."""

import cv2
import numpy as np
from numpy.random import Generator

from karyodesk.analysis.arrays import Array
from karyodesk.analysis.separation.patch import WIDTH

RIGHT = 0.75  # intersection over union at which a reader mostly leaves an outline alone


def outlined(density: Array, truth: list[Array], random: Generator) -> list[Array]:
    """The outlines that the reader finds."""
    if random.random() < 0.2:
        return _thresholded(density, truth, random)
    masks = _roughened(truth, random)
    for _ in range(4):
        _spoil(masks, 0, random)
        if max(_iou(truth[0], mask) for mask in masks) < RIGHT or random.random() < 0.1:
            break
    if len(masks) > 1 and random.random() < 0.25:
        _spoil(masks, int(random.integers(1, len(masks))), random)
    return [mask for mask in masks if np.count_nonzero(mask) > 0.15 * WIDTH**2]


def grown(mask: Array, pixels: int) -> Array:
    return cv2.dilate(mask.view(np.uint8), np.ones((2 * pixels + 1,) * 2, np.uint8)) > 0


def _iou(a: Array, b: Array) -> float:
    return int(np.count_nonzero(a & b)) / max(int(np.count_nonzero(a | b)), 1)


def _waves(shape: tuple[int, ...], random: Generator) -> Array:
    coarse = random.standard_normal((shape[0] // 7 + 2, shape[1] // 7 + 2), np.float32)
    return cv2.resize(coarse, shape[::-1])


def _roughened(truth: list[Array], random: Generator) -> list[Array]:
    """No outline follows its label to the pixel, and a crossing is not always shared."""
    level, waves = random.uniform(0.45, 0.68), 0.11 * _waves(truth[0].shape, random).clip(-2.5, 2.5)
    masks: list[Array] = []
    for mask in truth:
        masks.append(cv2.blur(mask.astype(np.float32), (5, 5)) + waves * random.uniform(-1, 1) > level)
    if random.random() < 0.25:
        taken = np.zeros_like(truth[0])
        for index in random.permutation(len(masks)):
            masks[index], taken = masks[index] & ~taken, taken | masks[index]
    return masks


def _thresholded(density: Array, truth: list[Array], random: Generator) -> list[Array]:
    """Connected stain, from which some neighbours have been lifted already."""
    stain = cv2.blur(density, (3, 3)) > random.uniform(0.25, 0.55)
    stain &= grown(np.logical_or.reduce(truth), 1)
    lifted = (random.random(len(truth)) < random.choice([0, 0.5])) & (np.arange(len(truth)) > 0)
    rest = np.logical_or.reduce([mask for mask, out in zip(truth, lifted, strict=True) if not out])
    count, labels = cv2.connectedComponents((stain & grown(rest, int(not lifted.any()))).view(np.uint8))
    masks = [labels == label for label in range(1, count)]
    masks += [mask & stain for mask, out in zip(truth, lifted, strict=True) if out]
    return [mask for mask in masks if np.count_nonzero(mask) > 0.15 * WIDTH**2]


def _spoil(masks: list[Array], index: int, random: Generator) -> None:
    own, nothing = masks[index], np.zeros_like(masks[0])
    if not own.any():
        return
    reach = grown(own, 2)
    touching = [i for i, mask in enumerate(masks) if i != index and (mask & reach).any()]
    fault = random.random()
    if fault < 0.04:  # missed
        masks[index] = nothing
    elif fault < 0.14 or not touching:  # in pieces, of which one may be missed
        piece = own & _one_side(own, own, random)
        masks[index] = own & ~piece
        masks.append(piece if random.random() < 0.75 else nothing)
    elif fault < 0.24:  # its border wanders into its neighbours
        soft = cv2.blur(own.astype(np.float32), (13, 13))
        ragged = soft * (1 + 0.4 * _waves(own.shape, random)) > random.uniform(0.1, 0.5)
        masks[index] = ragged & np.logical_or.reduce(masks)
    else:
        place = touching[random.integers(len(touching))]
        other = masks[place]
        contact = other & reach
        given, taken = (mask & _one_side(mask, contact, random) for mask in (own, other))
        if fault < 0.52:  # joined
            masks[index], masks[place] = own | other, nothing
        elif fault < 0.68:  # a neighbour has part of it
            masks[index], masks[place] = own & ~(given & ~other), other | given
        elif fault < 0.88:  # it has part of a neighbour
            if random.random() < 0.5:
                taken = other & grown(contact, int(random.integers(3, 12)))
            masks[index] = own | taken
            masks[place] = other & ~taken if random.random() < 0.5 else other
        else:  # their arms are paired wrongly
            masks[index], masks[place] = own & ~(given & ~other) | taken, other & ~(taken & ~own) | given


def _one_side(mask: Array, near: Array, random: Generator) -> Array:
    """Of a line that runs roughly across `mask`, about where `near` lies."""
    places = np.argwhere(near)
    y, x = places[random.integers(len(places))] + random.normal(0, 0.3 * WIDTH, 2)
    moments = cv2.moments(mask.view(np.uint8), binaryImage=True)
    angle = np.arctan2(2 * moments["mu11"], moments["mu20"] - moments["mu02"]) / 2 + random.normal(0, 0.4)
    angle += np.pi * random.integers(2)
    rows, columns = np.ogrid[: mask.shape[0], : mask.shape[1]]
    return np.asarray((rows - y) * np.sin(angle) > (x - columns) * np.cos(angle))
