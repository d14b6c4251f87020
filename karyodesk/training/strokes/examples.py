"""Simulated strokes on wrongly outlined chromosomes, each with what it should give."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import cv2
import numpy as np
from numpy.random import Generator

from karyodesk.analysis.arrays import Array
from karyodesk.analysis.separation.patch import WIDTH, Patch, pixel_by_pixel
from karyodesk.analysis.separation.seams import touching
from karyodesk.analysis.separation.strip import Strip
from karyodesk.analysis.shape.axis import arc_length, fit_axis, walk
from karyodesk.analysis.shape.size import typical_width
from karyodesk.model.outline import Outline
from karyodesk.training.strokes.faults import RIGHT, grown, outlined

STROKES = 1.7  # times a weight that favours small chromosomes, and those that touch or cross
TRIES = 4  # at each chromosome that the engine got wrong


@dataclass(frozen=True)
class Example:
    layers: Array  # uint8: the strip's view, and then the two maps
    along: bool


def from_cell(
    pixels: Array, dark_field: bool, truth: Sequence[Outline], random: Generator
) -> Iterator[Example]:
    width = typical_width(truth)
    wanted = np.full(len(truth), 0.4)
    for pair in touching(truth):
        crossing = truth[pair[0]].shared(truth[pair[1]]) > 0.2 * width**2
        wanted[list(pair)] += 2.2 if crossing else 0.7
    wanted *= STROKES * np.clip(3.2 * width**2 / np.array([o.area for o in truth]), 0.6, 1.8)
    scale = width * np.exp(random.normal(0, 0.08))
    strangers: list[tuple[Array, Array]] = []
    for index in random.permutation(len(truth)):
        if not (count := random.poisson(min(wanted[index], 14))):
            continue
        own, axis = truth[index], fit_axis(truth[index], width)
        patch = Patch(pixels, dark_field, scale, [own, *(o for o in truth if o is not own)], axis.tolist())
        if not patch.masks[0].any():
            continue
        for _ in range(count):
            density, masks = patch.field.density, list(patch.masks)
            for _ in range(random.choice(3, p=(0.62, 0.26, 0.12)) if strangers else 0):
                stranger = strangers[random.integers(len(strangers))]
                density = _lay_over(density, masks, *stranger, random)
            yield from _examples(density, masks, outlined(density, masks, random), patch.line, random)
        strangers.append((patch.field.density, patch.masks[0]))


def from_mistakes(
    pixels: Array, truth: Sequence[Outline], proposed: Sequence[Outline], random: Generator
) -> Iterator[Example]:
    """Strokes on what the engine got wrong in a bright field, some of it put right on the way."""
    width, shown = typical_width(truth), list(proposed)
    for index in random.permutation(len(truth)):
        own = truth[index]
        if max(map(own.iou, shown)) >= RIGHT:
            continue
        patch = Patch(pixels, False, width, shown, fit_axis(own, width).tolist())
        masks = [patch.mask_of(o) for o in (own, *(o for o in truth if o is not own))]
        if masks[0].any():
            near = [mask for mask in masks if mask.any()]
            for _ in range(TRIES):
                yield from _examples(patch.field.density, near, patch.masks, patch.line, random)
        if random.random() < 0.4:
            shown = [o for o in shown if o.shared(own) < 0.75 * o.area] + [own]


def _lay_over(density: Array, masks: list[Array], stain: Array, mask: Array, random: Generator) -> Array:
    """Real cells hold few buried chromosomes, so others are laid across or against the first of `masks`."""
    here, there = (np.argwhere(m)[:, ::-1] for m in (masks[0], mask))
    pivot = there[random.integers(len(there))]
    matrix = cv2.getRotationMatrix2D(pivot.tolist(), random.uniform(0, 360), 1)
    matrix[:, 2] += here[random.integers(len(here))] + random.normal(0, 0.7 * WIDTH, 2) - pivot
    laid, cover = (
        cv2.warpAffine(image.astype(np.float32), matrix, density.shape[::-1])
        for image in (stain * grown(mask, 1), mask)
    )
    hidden = np.count_nonzero(np.logical_or.reduce([*masks[1:], cover > 0.5]) & masks[0]) / len(here)
    if hidden > random.uniform(0.15, 0.7):
        return density
    masks.append(cover > 0.5)
    return np.asarray(
        np.maximum(density, laid) + random.uniform(0.1, 0.6) * np.minimum(density, laid).clip(0)
    )


def _examples(
    density: Array, truth: list[Array], masks: list[Array], axis: Array, random: Generator
) -> Iterator[Example]:
    """The first of `truth` is to be put right; `masks` are the outlines that the reader finds."""
    own = truth[0]
    width = np.count_nonzero(own) / max(arc_length(axis), WIDTH)
    others = np.logical_or.reduce([np.zeros_like(own), *truth[1:]])
    cuts = [cut for _ in range(2) if (cut := _between(own, others, masks, width, random)) is not None]
    if random.random() < 0.04 and any((mask & own).any() for mask in masks):
        cuts.append(_across(axis, width, random))
    lifts = [_along(axis, width, random)] if not cuts or random.random() < 0.6 else []
    for index, points in enumerate(lifts + cuts):
        tremor = 0.25 if random.random() < 0.7 else random.uniform(0.02, 0.25)
        strip = Strip(pixel_by_pixel(points + random.normal(0, tremor * width, points.shape)))
        layers = np.dstack([strip.view(density, masks), strip.of(own), strip.of(others)])
        yield Example((255 * layers + 0.5).astype(np.uint8), index < len(lifts))


def _along(axis: Array, width: float, random: Generator) -> Array:
    """From tip to tip, or else a little short or long."""
    length = arc_length(axis)
    slack = random.normal(0, 0.55 * width, 2) * (random.random() < 0.2)
    before, after = slack.clip(-0.22 * length)
    count = min(2 + round(length / width), 6 if random.random() < 0.8 else 12)
    return walk(axis, np.linspace(-before, length + after, count))


def _across(axis: Array, width: float, random: Generator) -> Array:
    """Through the chromosome itself: the reader may know better than the label."""
    before, after = walk(axis, random.uniform(0.25, 0.75) * arc_length(axis) + np.array([-1.0, 1.0]))
    across = (after - before)[::-1] * (1, -1) / 2
    stops = np.linspace(-random.uniform(0.6, 1.8), random.uniform(0.6, 1.8), 3) * width
    return np.asarray((before + after) / 2 + stops[:, None] * across)


def _between(own: Array, others: Array, masks: list[Array], width: float, random: Generator) -> Array | None:
    """Where it meets the rest of the outline that holds it, if they meet in one place and do not cross."""
    holder = max(masks, key=lambda mask: np.count_nonzero(mask & own), default=np.zeros_like(own))
    rest = holder & others
    if (holder & own).sum() < 0.75 * own.sum() or (rest & ~own).sum() < 0.3 * WIDTH**2:
        return None
    contact = grown(own, 1) & grown(rest, 1) & holder
    if (own & rest).sum() > 0.25 * width**2 or cv2.connectedComponents(contact.view(np.uint8))[0] != 2:
        return None
    seam = np.argwhere(contact)
    centre = seam.mean(axis=0)
    sides = [side[np.hypot(*(side - centre).T) < width] for side in map(np.argwhere, (own, rest))]
    if not all(map(len, sides)):
        return None
    apart = sides[1].mean(axis=0) - sides[0].mean(axis=0)
    heading = apart[::-1] * (1, -1) / max(np.hypot(*apart), 1e-6)
    reached, past = (
        (seam - centre) @ heading,
        width * (random.uniform(0.1, 1.2, 2) if random.random() < 0.3 else np.full(2, 0.5)),
    )
    return np.asarray(
        centre + np.linspace(reached.min() - past[0], reached.max() + past[1], 3)[:, None] * heading
    )
