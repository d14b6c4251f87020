"""A whole cell from another lab, made from the straightened chromosomes of a real one."""

from dataclasses import dataclass, replace

import cv2
import numpy as np

from karyodesk.analysis.arrays import Array
from karyodesk.analysis.classification.network import WHOLE
from karyodesk.analysis.shape.size import typical
from karyodesk.model.outline import Outline
from karyodesk.model.proposal import Stain
from karyodesk.training.classifier.centromeres import ALONG, likely_rows
from karyodesk.training.classifier.examples import LOW, STEP, UNKNOWN
from karyodesk.training.classifier.rearrange import Stretch, rearrange
from karyodesk.training.other_labs.camera import photograph
from karyodesk.training.other_labs.preparation import WIDTH, Donor, Preparation, Prepared, log_stain, prepare

REARRANGED = 0.05  # the share of the chromosomes
FEWEST_DONORS = 36  # chromosomes, with their p ends known


@dataclass(frozen=True)
class MadeCell:
    pixels: Array
    stain: Stain
    outlines: list[Outline]
    axes: list[Array]  # from the p end
    donors: list[Donor]


def donors_of(examples: Array) -> list[Donor]:
    """The whole chromosomes among one cell's strips whose class and p end are known."""
    known = (examples["kind"] == WHOLE) & (examples["label"] != UNKNOWN) & (examples["inverted"] != UNKNOWN)
    examples = examples[known]
    strips = examples["strip"] * STEP + LOW
    strips[examples["inverted"] == 1] = strips[examples["inverted"] == 1, :, ::-1, ::-1]
    centromeres = ALONG[likely_rows(strips, examples["label"])[0][:, 0].argmax(axis=1)]
    return [
        Donor(np.dstack(strip), int(example["label"]), float(np.exp(example["sizes"][0])), float(centromere))
        for strip, example, centromere in zip(strips, examples, centromeres, strict=True)
    ]


def can_donate(examples: Array) -> bool:
    return int(np.sum((examples["kind"] == WHOLE) & (examples["inverted"] != UNKNOWN))) >= FEWEST_DONORS


def make(rng: np.random.Generator, examples: Array) -> MadeCell:
    """`examples` are the strips of one G-banded cell."""
    normal = donors_of(examples)
    slenderness = 4 * float(np.exp(np.median(examples["sizes"][:, 2] - examples["sizes"][:, 0])))
    how = Preparation.random(rng, slenderness)
    donors = [
        _rearranged(rng, d, normal[rng.integers(len(normal))], slenderness)
        if rng.random() < REARRANGED
        else d
        for d in normal
    ]
    return lay_out(rng, donors, how)


def lay_out(rng: np.random.Generator, donors: list[Donor], how: Preparation) -> MadeCell:
    """Those that find no room are left out."""
    donors = sorted(donors, key=lambda donor: -donor.length)
    stains = np.stack([log_stain(donor.strip) for donor in donors])
    inner = stains[np.stack([donor.strip[..., 1] for donor in donors]) > 0.9]
    # Some of what sets a whole chromosome apart is uneven light, or another that lies across it.
    stains -= 0.3 * (stains.mean(axis=(1, 2), keepdims=True) - inner.mean())
    stains = ((stains - inner.mean()) / inner.std()).clip(-3, 2.5)
    prepared = [prepare(rng, donor, stain, how) for donor, stain in zip(donors, stains, strict=True)]
    bands = np.concatenate([p.picture[::2, ::2, 0][p.picture[::2, ::2, 1] > 0.8] for p in prepared])
    middle, gain = np.median(bands), 1.35 * how.contrast / np.ptp(np.percentile(bands, (25, 75)))
    area = typical([float(p.picture[..., 1].sum()) for p in prepared])
    side = round(np.sqrt(len(donors) * area * rng.uniform(4, 7)) + 1.2 * WIDTH * how.length)
    stain, body = np.zeros((2, side, side), np.float32)
    overlap = rng.choice([0, 0.02, 0.06, 0.25], p=[0.25, 0.35, 0.25, 0.15])
    rounding, threshold = WIDTH * rng.uniform(0.04, 0.12) * how.chromatid, rng.uniform(0.25, 0.5)
    outlines, axes, laid = [], [], []
    for donor, one in zip(donors, prepared, strict=True):
        soft = cv2.GaussianBlur(np.ascontiguousarray(one.picture[..., 1]), (0, 0), rounding)
        if (soft > 0.5).sum() < WIDTH or (corner := _place(rng, body, one, overlap)) is None:
            continue
        window = np.s_[corner[0] : corner[0] + soft.shape[0], corner[1] : corner[1] + soft.shape[1]]
        own = np.clip(0.5 + 2.5 * (soft - 0.45), 0, 1)
        density = np.exp((gain * (one.picture[..., 0] - middle)).clip(-1.3, 0.9)) * own
        stain[window] += density - rng.uniform(0.4, 0.8) * np.minimum(stain[window], density)
        body[window] = np.maximum(body[window], own)
        mask = cv2.morphologyEx(
            (soft > threshold).astype(np.uint8), cv2.MORPH_CLOSE, np.ones((3, 3), np.uint8)
        )
        outlines.append(Outline.from_mask(mask > 0, *corner))
        axes.append(one.axis + corner)
        laid.append(donor)
    return MadeCell(photograph(rng, stain / (body + 1e-3), body, how), how.stain, outlines, axes, laid)


def _rearranged(rng: np.random.Generator, host: Donor, other: Donor, slenderness: float) -> Donor:
    arm = Stretch(other.strip, other.centromere + 0.04, 1.0, other.length / host.length)
    made = rearrange(rng, host.strip, host.centromere, arm, host.length * slenderness)
    kept = np.nan_to_num(made.origin, nan=-99)
    centromere = ALONG[np.abs(kept - ALONG.searchsorted(host.centromere)).argmin()].clip(0.05, 0.95)
    strip = np.ascontiguousarray(made.strip)
    return replace(host, strip=strip, length=host.length * made.length, centromere=centromere, normal=False)


def _place(rng: np.random.Generator, taken: Array, one: Prepared, overlap: float) -> Array | None:
    """A corner at which no more than the share `overlap` of the chromosome lies on others."""
    body = one.picture[..., 1]
    room = np.subtract(taken.shape, body.shape)
    points = np.argwhere(cv2.dilate(body, np.ones((3, 3), np.uint8))[::2, ::2] > 0.1) * 2
    if room.min() <= 0:
        return None
    corners = rng.integers(0, room, (60, 2))
    covered = (taken[tuple(np.moveaxis(corners[:, None] + points, -1, 0))] > 0.02).mean(axis=1)
    return np.asarray(corners[(covered <= overlap).argmax()]) if covered.min() <= overlap else None
