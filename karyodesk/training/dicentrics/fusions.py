"""What radiation makes of two chromosomes, as stretches of real ones."""

from dataclasses import dataclass

import numpy as np

from karyodesk.analysis.arrays import Array
from karyodesk.analysis.classification.network import ROWS, WHOLE
from karyodesk.training.chromatids import Pattern
from karyodesk.training.classifier.centromeres import ALONG, likely_rows
from karyodesk.training.classifier.examples import LOW, STEP, UNKNOWN


@dataclass(frozen=True)
class Piece:
    """From `start` to `stop` along a donor, as fractions of its length."""

    donor: Pattern
    start: float
    stop: float

    @property
    def length(self) -> float:
        return abs(self.stop - self.start) * self.donor.length

    @property
    def centromere(self) -> float | None:
        """How far along the piece it lies, if the piece has it."""
        share = (float(self.donor.centromeres[0]) - self.start) / (self.stop - self.start)
        return share * self.length if 0 < share < 1 else None

    def reversed(self) -> "Piece":
        return Piece(self.donor, self.stop, self.start)


def donors(examples: Array) -> list[Pattern]:
    """The whole chromosomes among the classifier's examples."""
    examples = examples[(examples["kind"] == WHOLE) & (examples["label"] != UNKNOWN)]
    strips, inverted = examples["strip"] * STEP + LOW, examples["inverted"]
    likely, clearer = likely_rows(strips, examples["label"])
    rows = likely[np.arange(len(strips)), np.where(inverted == UNKNOWN, clearer, inverted)].argmax(-1)
    return [
        Pattern.of(np.dstack(strip), ALONG[row], float(np.exp(length)))
        for strip, row, length in zip(strips, rows, examples["sizes"][:, 0], strict=True)
    ]


def fused(pieces: list[Piece]) -> Pattern:
    ends = np.cumsum([0, *(piece.length for piece in pieces)])
    places = (np.arange(ROWS) + 0.5) / ROWS * ends[-1]
    bands, girth, centromeres = np.zeros(ROWS), np.zeros(ROWS), []
    for piece, start, stop in zip(pieces, ends, ends[1:], strict=False):
        here = places >= start
        rows = np.rint(np.interp(places[here], (start, stop), (piece.start, piece.stop)) * (ROWS - 1)).astype(
            int
        )
        bands[here], girth[here] = piece.donor.bands[rows], piece.donor.girth[rows]
        if piece.centromere is not None:
            centromeres.append((start + piece.centromere) / ends[-1])
    return Pattern(bands, girth, np.array(centromeres), float(ends[-1]))


def chromosome(rng: np.random.Generator, pool: list[Pattern], centromeres: int) -> list[Piece]:
    """Pieces, from tip to tip. Monocentrics have seams too, so that a seam tells nothing."""

    def broken() -> tuple[Pattern, float, float]:
        """A donor, a break in it and that arm's tip. Breaks fall by length, and clear of the centromere."""
        while True:
            donor, place = pool[rng.integers(len(pool))], rng.uniform(0.06, 0.94)
            if 2 * rng.random() < donor.length and abs(place - donor.centromeres[0]) * donor.length > 0.1:
                return donor, place, float(place > donor.centromeres[0])

    def centric() -> Piece:
        donor, place, tip = broken()
        return Piece(donor, 1 - tip, place)

    def acentric() -> Piece:
        donor, place, tip = broken()
        return Piece(donor, tip, place)

    if centromeres == 0:
        return [acentric(), acentric().reversed()]
    if centromeres == 1:
        whole = Piece(pool[rng.integers(len(pool))], 0, 1)
        return [centric(), acentric().reversed()] if rng.random() < 0.4 else [whole]
    middle = [centric() for _ in range(centromeres - 2)]
    shortened = [Piece(p.donor, (p.start + p.donor.centromeres[0]) / 2, p.stop) for p in middle]
    return [centric(), *shortened, centric().reversed()]
