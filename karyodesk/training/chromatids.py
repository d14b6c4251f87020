"""A late metaphase, which the labelled sets rarely show: real bands, redrawn on two short chromatids."""

from dataclasses import dataclass, replace

import cv2
import numpy as np

from karyodesk.analysis.arrays import Array
from karyodesk.analysis.classification.network import ROWS
from karyodesk.training.classifier.centromeres import ALONG

SCALE = 10  # canvas pixels to a chromosome's width
PAD, BREADTH = 8, 32  # canvas pixels beyond each tip, and across
_SIDEWAYS = ((np.arange(BREADTH, dtype=np.float32) + 0.5) - BREADTH / 2) / SCALE
_SIDES = np.array([[-1], [1]], np.float32)
_PLACES = np.linspace(0.025, 0.975, ROWS)  # the very tips fade, and are drawn anew
NOISE = np.random.default_rng(0).standard_normal((2048, BREADTH)).astype(np.float32)
_WAVES: Array = cv2.GaussianBlur(NOISE, (1, 0), 0.1, sigmaY=6)
_WAVES /= _WAVES.std()
_MOTTLE: Array = cv2.GaussianBlur(NOISE, (0, 0), 1.1)
_MOTTLE /= _MOTTLE.std()


@dataclass(frozen=True)
class Pattern:
    """A chromosome from tip to tip, in even steps."""

    bands: Array  # stain density
    girth: Array  # over its usual width
    centromeres: Array  # as fractions of the length
    length: float  # over that of a typical chromosome of its cell
    acrocentric: bool = False

    @classmethod
    def of(cls, strip: Array, centromere: float, length: float) -> "Pattern":
        """From a (ROWS, COLUMNS, 2) strip of density and mask."""
        density, mask = strip[..., 0].clip(0), strip[..., 1]
        inner = mask * np.roll(mask, 1, 1) * np.roll(mask, -1, 1) + 0.02 * mask + 1e-4
        bands, girth = (density * inner).sum(1) / inner.sum(1), mask.sum(1)
        girth = (girth / max(np.median(girth), 1)).clip(0.6, 1.15)
        bands, girth = np.interp(_PLACES, ALONG, bands), np.interp(_PLACES.clip(0.1, 0.9), ALONG, girth)
        return cls(bands + 0.03, girth, np.array([centromere]), length)


@dataclass(frozen=True)
class Preparation:
    """What the chromosomes of one cell have in common. Sizes are in widths."""

    typical: float  # a typical chromosome's length
    radius: float  # of a chromatid; from 0.25 on, the two touch
    splay: float  # how fast they part towards the tips
    contrast: float  # the power to which the bands are raised; near 0 in a solid stain
    swelling: float  # trypsin leaves a pale middle within a dark rim
    mottle: float
    blur: float

    @classmethod
    def random(cls, rng: np.random.Generator, solid: bool) -> "Preparation":
        parted = rng.random() < (0.85 if solid else 0.45)
        swollen = not solid and rng.random() < (0.25 if parted else 0.6)
        return cls(
            float(np.exp(rng.uniform(np.log(1.6), np.log(3.6 if parted else 4.4)))),
            rng.uniform(0.17, 0.27) if parted else rng.uniform(0.26, 0.42),
            rng.exponential(0.06) if parted else 0.0,
            rng.uniform(0, 0.2) if solid else rng.uniform(0.9, 2.3),
            rng.uniform(0.1, 0.5) * swollen,
            rng.uniform(0.03, 0.22 if swollen else 0.08 if solid else 0.15),
            rng.uniform(0.04, 0.085) if rng.random() < 0.85 else rng.uniform(0.085, 0.15),
        )

    @classmethod
    def late(cls, rng: np.random.Generator, solid: bool) -> "Preparation":
        """After hours of colcemid: very short, with thick chromatids side by side."""
        stubby = {"typical": (1.3, 2.6), "radius": (0.22, 0.33), "splay": (0, 0.03), "blur": (0.06, 0.14)}
        return replace(cls.random(rng, solid), **{name: rng.uniform(*span) for name, span in stubby.items()})


@dataclass(frozen=True)
class Drawing:
    density: Array  # (rows, BREADTH), PAD rows longer than the chromosome at either end
    body: Array  # from 0 to 1, whatever the stain
    centromeres: Array  # rows
    origin: Array  # for each row, the fraction of the pattern that it shows
    girth: float  # over that of a typical chromosome

    @property
    def length(self) -> int:
        return len(self.density) - 2 * PAD


def draw(rng: np.random.Generator, pattern: Pattern, preparation: Preparation) -> Drawing:
    # Short chromosomes condense less than long ones, and pale bands more than dark ones.
    wanted = preparation.typical * pattern.length ** rng.uniform(0.78, 1) * np.exp(rng.normal(0, 0.03))
    kept = np.ones(len(pattern.bands))
    if pattern.acrocentric and rng.random() < 0.55:  # stalk and satellites condense to next to nothing
        waist = pattern.centromeres[0]
        kept[(waist > _PLACES) == (waist < 0.5)] = rng.uniform(0.1, 0.7)
    rows = round(SCALE * max(wanted * kept.mean() ** 0.7, 0.55))
    length, along = rows / SCALE, (np.arange(rows + 2 * PAD, dtype=np.float32) + 0.5 - PAD) / SCALE
    extents = kept * pattern.bands ** (rng.uniform(0, 0.2) * preparation.contrast)
    edges = np.concatenate([[0], np.cumsum(extents)])
    edges, steps = edges * length / edges[-1], np.linspace(0, 1, len(edges))
    origin, centromeres = np.interp(along, edges, steps), np.interp(pattern.centromeres, steps, edges)
    girth = pattern.length**0.12 * np.exp(rng.normal(0, 0.06))
    thickness = girth * np.interp(origin, steps[1:], pattern.girth) ** (0.4 * min(preparation.contrast, 1))
    # With no other arm to hold them, parted chromatids swing out into an arch.
    arch = rng.exponential(0.22) / max(length, 1) if pattern.acrocentric and preparation.splay else 0.0
    depth = _depths(rng, along, length, centromeres, thickness, preparation, min(arch, 0.5))
    row = rng.integers(len(_MOTTLE) - len(along))
    mottle = preparation.mottle * _MOTTLE[row : row + len(along)]
    bodies = np.clip(0.5 + depth * SCALE * preparation.radius + 2 * mottle, 0, 1) * (depth > -0.5)
    domes = bodies * (1 - rng.uniform(0.1, 0.6) * (1 - depth.clip(0, 1)) ** 2)
    bands = _bands(rng, pattern.bands, edges, along, preparation)[..., None]
    piled = np.float32(rng.uniform(0, 0.3))
    plain, density = (x.max(axis=0) + piled * x.min(axis=0) for x in (domes, domes * bands))
    body = bodies.max(axis=0)
    if preparation.swelling:
        middle = np.clip(2.2 * cv2.GaussianBlur(body, (0, 0), rng.uniform(1, 2)) - 1.2, 0, 1) ** 2
        density = density * (1 - preparation.swelling * middle) + 0.5 * preparation.swelling * (body - middle)
        plain = plain * (1 - 0.4 * preparation.swelling)
    density = density * np.exp(mottle[::-1])
    density, plain, body = (
        cv2.GaussianBlur(np.asarray(x, np.float32), (0, 0), SCALE * preparation.blur)
        for x in (density, plain, body)
    )
    level = float(np.median(plain[body > 0.4 * body.max()]))
    return Drawing(density / level, body, centromeres * SCALE + PAD - 0.5, origin, float(girth))


def _depths(
    rng: np.random.Generator,
    along: Array,
    length: float,
    centromeres: Array,
    thickness: Array,
    preparation: Preparation,
    arch: float,
) -> Array:
    """(2, rows, BREADTH): for each chromatid, 1 on its middle, 0 on its edge and less outside."""
    away = np.abs(along[:, None] - centromeres).min(axis=1, initial=9)
    bounds = np.array([0, *centromeres, length])
    arm = bounds[1:-1].searchsorted(along)
    reach = np.diff(bounds)[arm]
    stump = np.clip(0.45 + reach, 0, 1) if len(centromeres) else 1  # an acrocentric's p arm is a thin one
    opened = 1 - np.exp(-((away / rng.uniform(0.16, 0.5)) ** 2))
    waist = np.exp(-((away / rng.uniform(0.12, 0.25)) ** 2))
    row = rng.integers(len(_WAVES) - len(along))
    waves = _WAVES[row : row + len(along), :4].T
    apart = np.sqrt(1 / 12 - preparation.radius**2 / 3)  # one width across both
    held = rng.uniform(0.15, 0.6) * min(apart, preparation.radius)
    splay = preparation.splay * rng.uniform(-0.4, 2.2, (2, len(bounds) - 1))[:, arm]
    loose = splay * (np.minimum(away, 1.6) - 0.3) + (0.02 + 0.3 * preparation.splay) * waves[:2]
    loose += arch * np.minimum(away, 0.5)
    middle = _SIDES * thickness * (held + opened * (apart * stump - held + loose))
    radius = preparation.radius * thickness * stump * (1 - rng.uniform(0.05, 0.35) * waist + 0.04 * waves[2:])
    # Each chromatid ends in its own round tip.
    short = np.abs(rng.normal(0, 0.04, (2, 2, 1))) * [[[1], [0]], [[0], [1]]][rng.integers(2)]
    beyond = np.maximum(radius + short[0] - along, along + radius + short[1] - length).clip(0)
    slant = np.sqrt(1 + (np.gradient(middle, axis=1) * SCALE) ** 2)
    middle, slant, beyond, radius = (x.astype(np.float32)[..., None] for x in (middle, slant, beyond, radius))
    return np.asarray(1 - np.hypot((_SIDEWAYS - middle) / slant, beyond) / radius)


def _bands(
    rng: np.random.Generator, bands: Array, edges: Array, along: Array, preparation: Preparation
) -> Array:
    """(2, rows). Neighbouring bands have fused, and those of the two chromatids are seldom level."""
    fusion = rng.uniform(0.5, 2.2) / SCALE
    places = (along + rng.normal(0, 0.025, (2, 1))).clip(fusion / 2, edges[-1] - fusion / 2)
    total = np.concatenate([[0], np.cumsum(bands * np.diff(edges))])
    fused = (
        np.interp(places + fusion / 2, edges, total) - np.interp(places - fusion / 2, edges, total)
    ) / fusion
    return np.asarray(fused.clip(0, 1.7) ** preparation.contrast, np.float32)


def outline(rng: np.random.Generator, body: Array) -> Array:
    """A mask, tight or loose, with the gap between the chromatids left open or filled."""
    soft = cv2.GaussianBlur(body, (0, 0), rng.uniform(0.3, 1.3))
    mask: Array = (soft > rng.uniform(0.2, 0.5) * soft.max()).astype(np.float32)
    if rng.random() < 0.5:
        mask = cv2.morphologyEx(mask, cv2.MORPH_CLOSE, np.ones((1, 5), np.uint8))
    return cv2.GaussianBlur(mask, (3, 3), 0.5)
