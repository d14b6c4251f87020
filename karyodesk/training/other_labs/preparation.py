"""One real chromosome as another culture and another stain would leave it. Sizes are in widths."""

from dataclasses import dataclass

import cv2
import numpy as np

from karyodesk.analysis.arrays import Array
from karyodesk.analysis.classification.network import COLUMNS, ROWS
from karyodesk.analysis.classification.strips import ACROSS, MARGIN
from karyodesk.analysis.shape.axis import NODES
from karyodesk.model.proposal import CLASSES, Stain
from karyodesk.training.classifier.centromeres import ALONG
from karyodesk.training.other_labs import reverse_bands

WIDTH = 16  # pixels
_PAD = 0.4
_ACROCENTRIC = [CLASSES.index(name) for name in ("13", "14", "15", "21", "22", "Y")]
_STAINS: dict[Stain, float] = {"G": 0.65, "R": 0.26, "solid": 0.09}


@dataclass(frozen=True)
class Donor:
    strip: Array  # (ROWS, COLUMNS, 2) density and mask, p end up
    label: int
    length: float  # over that of a typical chromosome of its cell
    centromere: float
    normal: bool = True
    odd: tuple[float, float] = (0.0, 0.0)  # the stretch that holds its change, where that is known


@dataclass(frozen=True)
class Preparation:
    """What the chromosomes of one cell have in common."""

    stain: Stain
    length: float  # of a typical chromosome
    shortening: float  # the log of how much longer the donors are
    chromatid: float  # its breadth; at 1 the two lie as one, and under 0.5 they have parted
    splay: float  # how fast they part towards the tips
    waist: float  # how much deeper the constriction is
    roundness: float  # of the tips
    contrast: float  # of the bands, as the spread of the log stain
    fusion: float  # how far neighbouring bands run together
    ideogram: float  # its share in R bands
    bend: float

    @classmethod
    def random(cls, rng: np.random.Generator, donors: float) -> "Preparation":
        """`donors` is the typical length in the real cell."""
        stain = list(_STAINS)[rng.choice(len(_STAINS), p=list(_STAINS.values()))]
        kind = rng.random() - 0.3 * (stain == "solid")
        parted = kind < 0.22
        chromatid = rng.uniform(0.4, 0.52) if parted else rng.uniform(0.52, 0.75) if kind < 0.45 else 1.0
        longest = min(1.15 * donors, 3.6 if parted else 8.0)
        shortest = min(max(1.3, donors / 3.4), 0.8 * longest)
        length = float(np.exp(rng.uniform(np.log(shortest), np.log(longest))))
        contrast = {"G": rng.uniform(0.15, 0.48), "R": rng.uniform(0.25, 0.72), "solid": rng.uniform(0, 0.07)}
        return cls(
            stain,
            length,
            float(np.log(donors / length)),
            chromatid,
            rng.exponential(0.13) if parted else rng.exponential(0.015),
            rng.uniform(0, 0.35),
            rng.uniform(0.1, 0.6),
            contrast[stain],
            rng.uniform(*((0.05, 0.2) if stain == "R" else (0.025, 0.11))),
            rng.uniform(0.2, 0.85),
            rng.uniform(0.03, 0.22),
        )


@dataclass(frozen=True)
class Prepared:
    picture: Array  # (rows, columns, 2): bands, and the body from 0 to 1
    axis: Array  # from the p end


def log_stain(strip: Array) -> Array:
    """The bands without the fading at the edges, carried on beyond them."""
    inner = cv2.erode(strip[..., 1], np.ones((3, 3), np.uint8)) ** 2 + 0.01 * strip[..., 1] + 1e-6
    stain = np.log(strip[..., 0].clip(0.15, 2.2))
    middle = (stain * inner).sum(axis=1, keepdims=True) / inner.sum(axis=1, keepdims=True)
    middle = middle[ALONG.searchsorted(ALONG.clip(0.03, 0.96))]
    return np.asarray(middle + (stain - middle) * inner.clip(0, 1), np.float32)


def prepare(rng: np.random.Generator, donor: Donor, stain: Array, how: Preparation) -> Prepared:
    """`stain` is the donor's `log_stain`, standardised over its cell."""
    if how.stain == "R":
        drawn = reverse_bands.along(donor.label, ALONG, donor.centromere)[:, None]
        share = how.ideogram * donor.normal
        profile = stain[:, COLUMNS // 2 - 2 : COLUMNS // 2 + 2].mean(axis=1, keepdims=True)
        reverse = share * drawn - (1 - share) * profile + 0.4 * (stain - profile)
    extents = np.exp(0.15 * how.shortening * stain[:, COLUMNS // 2] + _waves(rng, ROWS, 5, 0.12))
    if donor.label in _ACROCENTRIC and donor.normal:  # stalks and satellites condense to next to nothing
        extents[donor.centromere > ALONG] *= rng.uniform(0.45, 1.25)
    edges = np.interp(ALONG, ALONG, np.cumsum(extents))
    edges = (edges - np.interp(0, ALONG, edges)) / np.ptp(np.interp((0, 1), ALONG, edges))
    # Short chromosomes condense less than long ones, and stay thinner.
    length = how.length * donor.length ** (1 - 0.17 * how.shortening) * np.exp(rng.normal(0, 0.025))
    length /= np.hypot(1, min(how.splay, 0.5) * (2 if donor.label in _ACROCENTRIC else 0.8))  # slanting arms
    girth = donor.length ** (0.12 * how.shortening) * np.exp(rng.normal(0, 0.05))
    layers = np.dstack([reverse if how.stain == "R" else stain, donor.strip[..., 1]]).astype(np.float32)
    layers[..., 0] = cv2.GaussianBlur(layers[..., 0], (1, 0), 0.1, sigmaY=min(how.fusion * ROWS / length, 8))
    down = (np.arange(round((length + 2 * _PAD) * WIDTH), dtype=np.float32) + 0.5) / WIDTH - _PAD
    rows = (np.interp(down / length, edges, ALONG) + MARGIN) / (1 + 2 * MARGIN) * ROWS - 0.5
    away = down - length * np.interp(donor.centromere, ALONG, edges)
    middles = _middles(rng, away, donor, how) * girth
    reach = round((np.abs(middles).max() + 0.9) * WIDTH)
    across = (np.arange(-reach, reach, dtype=np.float32) + 0.5) / WIDTH
    radius = how.roundness * how.chromatid
    tip = np.sqrt((1 - (1 - (np.minimum(down, length - down) / radius).clip(0, 1)) ** 2).clip(1e-4))
    waist = 1 - how.waist * rng.uniform(0.4, 1.4) * how.chromatid * np.exp(-((away / 0.22) ** 2))
    drawn_chromatids = []
    for middle in middles:
        slant = np.hypot(1, np.gradient(middle) * WIDTH)
        breadth = girth * how.chromatid * tip * waist * slant * np.exp(_waves(rng, len(down), 6, 0.04))
        columns = (across - middle[:, None]) / breadth[:, None] * COLUMNS / ACROSS + (COLUMNS - 1) / 2
        slipped = (rows + rng.normal(0, 0.03 * ROWS / length) * (len(middles) - 1))[:, None] + 0 * across
        grid = columns.clip(-2, COLUMNS + 1).astype(np.float32), slipped.astype(np.float32)
        chromatid = cv2.remap(layers, *grid, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
        chromatid[..., 1] *= (np.abs(columns - (COLUMNS - 1) / 2) < COLUMNS / 2) & (tip > 0.02)[:, None]
        drawn_chromatids.append(chromatid)
    stains, bodies = np.moveaxis(np.stack(drawn_chromatids), -1, 0)
    mixed = (stains * (bodies + 1e-3)).sum(axis=0) / (bodies + 1e-3).sum(axis=0)
    groove = (len(middles) - 1) * np.exp(-((across / 0.12) ** 2)) * (1 - np.exp(-8 * away**2))[:, None]
    picture = np.dstack([mixed + rng.normal(0, 0.1) - 0.6 * groove, bodies.max(axis=0)])
    return _laid(rng, picture.astype(np.float32), length, how.bend)


def _waves(rng: np.random.Generator, count: int, knots: int, height: float) -> Array:
    return np.interp(np.linspace(0, knots - 1, count), np.arange(knots), rng.normal(0, height, knots))


def _middles(rng: np.random.Generator, away: Array, donor: Donor, how: Preparation) -> Array:
    """For each chromatid, how far aside it runs in the rows that lie `away` from the centromere."""
    if how.chromatid == 1:
        return np.zeros((1, len(away)))
    opened = 1 - np.exp(-((away / rng.uniform(0.2, 0.5)) ** 2))
    # With no other arm to hold them, an acrocentric's chromatids swing out into an arch.
    arms = np.array([-1.0, 2.2] if donor.label in _ACROCENTRIC else [1.0, 1.0])
    splay = (how.splay * (arms * rng.uniform(-0.3, 2.0, (2, 2)))).clip(-0.08, 1.1)[:, (away > 0).astype(int)]
    loose = splay * np.minimum(np.abs(away), rng.uniform(0.5, 2.5))
    loose += [_waves(rng, len(away), 5, 0.015 + 0.3 * min(how.splay, 0.3)) for _ in "ab"]
    held = rng.uniform(0.15, 0.45) * how.chromatid * min(1, 2 * (1 - how.chromatid))
    apart = np.where((away < 0) & (donor.label in _ACROCENTRIC), 0.35, 0.52) * (1 - how.chromatid)
    return np.asarray((held + opened * (apart - held + loose)) * [[-1], [1]])


def _laid(rng: np.random.Generator, picture: Array, length: float, bend: float) -> Prepared:
    """Bent along an arc, lumpy, and turned any way."""
    angle = np.clip(rng.normal(0, bend * max(length - 1, 0.2)), -2.4, 2.4) or 1e-3
    radius = np.copysign(max(length / abs(angle), 1.1), angle) * WIDTH
    turn = rng.uniform(0, 2 * np.pi)
    cos, sin = float(np.cos(turn)), float(np.sin(turn))
    along = np.linspace(-0.5, 0.5, NODES) * length * WIDTH / radius
    y, x = radius * np.sin(along), radius * (1 - np.cos(along))
    axis = np.column_stack([cos * y - sin * x, sin * y + cos * x])
    corner = axis.min(axis=0) - picture.shape[1] / 2
    size = np.ptp(axis, axis=0) + picture.shape[1]
    rows, columns = (np.arange(n, dtype=np.float32) + float(c) for n, c in zip(size, corner, strict=True))
    y, x = cos * rows[:, None] + sin * columns, cos * columns - sin * rows[:, None]
    side, reach = float(np.sign(radius)), float(abs(radius))
    knots = rng.normal(0, WIDTH * rng.uniform(0.01, 0.055), (*(size / (0.45 * WIDTH)).astype(int), 2))
    lumps = cv2.resize(knots.astype(np.float32), y.shape[::-1], interpolation=cv2.INTER_CUBIC)
    grid = (
        side * (reach - np.hypot(y, reach - side * x)) + (picture.shape[1] - 1) / 2 + lumps[..., 0],
        reach * np.arctan2(y, reach - side * x) + (len(picture) - 1) / 2 + lumps[..., 1],
    )
    return Prepared(cv2.remap(picture, *grid, cv2.INTER_LINEAR), axis - corner)
