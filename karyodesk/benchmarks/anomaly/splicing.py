"""Rearrangements spliced where a chromosome lies in its field. No network or constant learned from these.

Training and fitting rearrange straightened strips. Here nothing is straightened: each piece keeps its bends,
and is turned and moved as a whole to carry on from the one before.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import cv2
import numpy as np
from numpy.random import Generator
from scipy import ndimage

from karyodesk.analysis.arrays import Array
from karyodesk.benchmarks.centre_line import CentreLine, as_places
from karyodesk.iscn import bands
from karyodesk.model.outline import Outline, Point

CONTROL = "control"  # a stretch is replaced by the same stretch of the homologue: two seams, and normal bands
KINDS = ("deletion", "duplication", "inversion", "translocation")
SIZES = (0.2, 0.4)  # of the change, as a share of the chromosome
KEPT = 0.04  # of the chromosome, on either side of the centromere and at each tip
SEAM = 0.4  # widths over which one piece fades into the next
HALO = 3  # pixels of faint stain around an outline

Normal = tuple[str, Outline, Point]  # a chromosome's class, outline and p end


@dataclass(frozen=True)
class _Body:
    label: str
    outline: Outline
    line: CentreLine
    centromere: float  # as a share of the line
    halo: Array

    @property
    def folded(self) -> bool:
        """A break across its line would not be one across the chromosome."""
        length, places = self.line.length, self.line.places
        off = abs(as_places(self.outline.points)[:, None] - self.line.at(np.arange(length))).min(axis=1)
        return bool(abs(places[-1] - places[0]) < 0.9 * length or off.max() > self.outline.area / length)

    def reversed(self) -> "_Body":
        return replace(self, line=self.line.reversed(), centromere=1 - self.centromere)


_Piece = tuple[_Body, float, float]  # from one share of its line to another


def spliced(
    grey: Array, normal: Sequence[Normal], outlines: Sequence[Outline], random: Generator
) -> tuple[Array, dict[str, Outline]]:
    """A bright field with up to one chromosome of each kind and a control, and the outlines of those.

    Of `normal`, only those serve that lie clear of the field's other `outlines`. No class is changed twice.
    """
    field, changed = _Field(grey, normal, outlines), set()
    made: dict[str, Outline] = {}
    for kind in (CONTROL, *random.permutation(KINDS).tolist()):
        for host in (field.bodies[index] for index in random.permutation(len(field.bodies))):
            donors = [
                b for b in field.bodies if b is not host and (b.label == host.label) == (kind == CONTROL)
            ]
            if host.label in changed or not donors:
                continue
            if outline := field.change(kind, host, donors[random.integers(len(donors))], random):
                made[kind] = outline
                changed.add(host.label)
                break
    return field.grey, made


class Change(NamedTuple):
    """One that is the same in every cell."""

    kind: str
    label: str
    donor: str  # the class that a translocation takes from
    seed: int  # of its breaks


def with_change(
    grey: Array, normal: Sequence[Normal], outlines: Sequence[Outline], change: Change
) -> Array | None:
    """As `spliced`; None where neither homologue lies clear and has room."""
    wanted = (change.label, change.donor) if change.kind == "translocation" else (change.label,)
    field = _Field(grey, [chromosome for chromosome in normal if chromosome[0] in wanted], outlines)
    hosts, donors = ([b for b in field.bodies if b.label == label] for label in (wanted[0], wanted[-1]))
    for host in hosts if donors else ():
        if field.change(change.kind, host, donors[0], np.random.default_rng(change.seed)):
            return field.grey
    return None


class _Field:
    def __init__(self, grey: Array, normal: Sequence[Normal], outlines: Sequence[Outline]) -> None:
        owners = np.sum([outline.within(0, 0, *grey.shape) for outline in outlines], axis=0)
        bodies = [_body(*chromosome, grey.shape) for chromosome in normal]
        self.bodies = [b for b in bodies if owners[b.halo].sum() == b.outline.area and not b.folded]
        self._image, self._taken = grey.astype(np.float32), owners > 0
        self._stain = _background(self._image, self._taken) - self._image

    @property
    def grey(self) -> Array:
        return self._image.clip(0, 255).round().astype(np.uint8)

    def change(self, kind: str, host: _Body, donor: _Body, random: Generator) -> Outline | None:
        """The new chromosome, unless it would touch another or the edge."""
        stain, mask = _joined(_pieces(kind, host, donor, random), self._stain)
        around = ndimage.binary_dilation(mask, iterations=HALO)
        if (around & self._taken & ~host.halo).any() or around[[0, -1]].any() or around[:, [0, -1]].any():
            return None
        self._image += self._stain * host.halo - stain
        self._taken |= mask
        return Outline.from_mask(mask)


def _background(image: Array, taken: Array) -> Array:
    clear = (~ndimage.binary_dilation(taken, iterations=HALO)).astype(np.float32)
    light, weight = (cv2.GaussianBlur(layer, (0, 0), 4 * HALO) for layer in (image * clear, clear))
    return np.asarray(light / np.maximum(weight, 1e-9))


def _body(label: str, outline: Outline, p_end: Point, shape: tuple[int, ...]) -> _Body:
    line = CentreLine.of(outline)
    first, last = abs(line.places[[0, -1]] - as_places(np.array(p_end)))
    halo = ndimage.binary_dilation(outline.within(0, 0, *shape), iterations=HALO)
    centromere = bands.centromere(label) / bands.length(label)
    return _Body(label, outline, line if first < last else line.reversed(), centromere, halo)


def _pieces(kind: str, host: _Body, donor: _Body, random: Generator) -> list[_Piece]:
    """Breaks fall anywhere that leaves one centromere. An inversion and the control may take it in."""
    size = random.uniform(*SIZES)
    if kind == "translocation":
        host, donor = _either_arm(host, random), _either_arm(donor, random)
        kept = max(1 - random.uniform(*SIZES), host.centromere + KEPT)
        given = max(1 - size * host.line.length / donor.line.length, donor.centromere + KEPT)
        return [(host, 0, kept), (donor, given, 1)]
    starts = np.linspace(KEPT, 1 - KEPT - size, 100)
    in_one_arm = (starts > host.centromere + KEPT) | (starts + size < host.centromere - KEPT)
    start = random.choice(starts[in_one_arm | (kind in ("inversion", CONTROL))])
    stop = start + size
    middle: dict[str, list[_Piece]] = {
        "deletion": [],
        "duplication": [(host, start, stop)] * 2,
        "inversion": [(host.reversed(), 1 - stop, 1 - start)],
        CONTROL: [(donor, start, stop)],
    }
    return [(host, 0, start), *middle[kind], (host, stop, 1)]


def _either_arm(body: _Body, random: Generator) -> _Body:
    """With the short arm last half of the time, if any change fits in it."""
    return body.reversed() if body.centromere > max(SIZES) and random.random() < 0.5 else body


def _joined(pieces: Sequence[_Piece], stain: Array) -> tuple[Array, Array]:
    """The stain and the mask of the pieces end to end. The first stays where it is."""
    host = pieces[0][0]
    place, heading = host.line.at(0), host.line.heading(0)
    seam = SEAM * host.outline.area / host.line.length
    total = np.zeros((*stain.shape, 2), np.float32)
    for body, *shares in pieces:
        line, (start, stop) = body.line, np.multiply(shares, body.line.length)
        pixels, stops = np.argwhere(body.halo), np.arange(-2 * HALO, line.length + 2 * HALO, 0.5)
        along = stops[abs(as_places(pixels)[:, None] - line.at(stops)).argmin(axis=1)]
        within = np.minimum(along - start if shares[0] else np.inf, stop - along if shares[1] < 1 else np.inf)
        layers = np.zeros_like(total)
        layers[*pixels.T] = (0.5 + within / seam).clip(0, 1)[:, None]
        layers *= np.dstack([stain, body.outline.within(0, 0, *stain.shape)])
        turn = heading / line.heading(start)
        shift = place - turn * line.at(start)
        matrix = np.array([[turn.real, -turn.imag, shift.real], [turn.imag, turn.real, shift.imag]])
        total += cv2.warpAffine(layers, matrix, stain.shape[::-1], flags=cv2.INTER_CUBIC)
        place, heading = turn * line.at(stop) + shift, turn * line.heading(stop)
    return total[..., 0], total[..., 1] > 0.5
