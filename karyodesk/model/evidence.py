"""What one cell brings to its case's findings, in a few kilobytes, so that a batch can keep thousands."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import median
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from numpy.typing import NDArray

from karyodesk.iscn import bands
from karyodesk.model.proposal import CLASSES, MARKER

if TYPE_CHECKING:
    from karyodesk.model.case import Cell

_LABELS = (*CLASSES, MARKER)


class Copy(NamedTuple):
    """One chromosome. Its arms are in the band table's units, so that they compare from cell to cell."""

    id: int
    label: str
    p: float
    q: float
    anomaly: float  # 0 once the reader has found it normal
    span: tuple[float, float]  # where its bands differ, as fractions of the axis
    dismissed: bool
    reviewed: bool
    abnormality: str


@dataclass(frozen=True, eq=False)
class Evidence:
    cell: int
    numbers: NDArray[np.float32]  # for each chromosome, the fields of a `Copy`
    recorded: tuple[tuple[int, str, str], ...]  # the id, class and abnormality of each that has one
    counts: bytes  # in each class, and then among the markers
    oddest: NDArray[np.float32]  # the highest anomaly in each class, but for what is recorded
    reviewed: bool
    refuted: tuple[str, ...]

    def copies(self, label: str) -> list[Copy]:
        place, texts = _LABELS.index(label), {i: text for i, _, text in self.recorded}
        first = sum(self.counts[:place])
        rows = self.numbers[first : first + self.counts[place]].tolist()
        return [
            Copy(int(i), label, p, q, odd, (start, stop), bool(normal), bool(seen), texts.get(int(i), ""))
            for i, p, q, odd, start, stop, normal, seen in rows
        ]


def evidence_of(cell: "Cell") -> Evidence | None:
    """None for a cell that has no human classes, or more chromosomes than a cell can hold."""
    known = sorted((c for c in cell.chromosomes if c.label in _LABELS), key=lambda c: _LABELS.index(c.label))
    lengths = [sum(map(math.dist, c.axis, c.axis[1:])) for c in known]
    scales = [n / bands.length(c.label) for c, n in zip(known, lengths, strict=True) if c.label != MARKER]
    counts = Counter(c.label for c in known)
    if cell.by_size or cell.grouped or not scales or max(counts.values()) > 255:
        return None
    scale, oddest = median(scales) or 1.0, dict.fromkeys(CLASSES, 0.0)
    rows: list[Sequence[float]] = []
    for c, length in zip(known, lengths, strict=True):
        odd = 0.0 if c.dismissed else max(c.anomaly, float(c.marked))
        arms = c.centromere * length / scale, (1 - c.centromere) * length / scale
        rows.append((c.id, *arms, odd, *c.odd_span, c.dismissed, c.reviewed))
        if c.label != MARKER and not c.abnormality:
            oddest[c.label] = max(oddest[c.label], odd)
    return Evidence(
        cell.id,
        np.array(rows, np.float32),
        tuple((c.id, c.label, c.abnormality) for c in known if c.abnormality),
        bytes(counts[label] for label in _LABELS),
        np.array(list(oddest.values()), np.float32),
        not cell.unreviewed,
        cell.refuted,
    )
