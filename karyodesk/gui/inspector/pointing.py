"""Which band of the normal chromosome a place on the abnormal one stands for."""

from dataclasses import dataclass

import numpy as np

from karyodesk.gui.widgets import figures
from karyodesk.gui.widgets.figures import Figure
from karyodesk.iscn import bands
from karyodesk.iscn.kinds import Kind
from karyodesk.iscn.segments import whole
from karyodesk.model.case import Cell
from karyodesk.page.ideogram import Stripe, stripes


@dataclass(frozen=True)
class Ruler:
    """The normal chromosome, as it is in this cell. Lengths are in source pixels."""

    drawn: tuple[Stripe, ...]
    p_arm: float
    length: float

    @classmethod
    def of(cls, cell: Cell, label: str, level: bands.Level, homologue: Figure | None) -> "Ruler":
        """Without a normal homologue, it is the ideogram at the cell's scale."""
        if homologue:
            return cls(homologue.stripes, homologue.p_arm, homologue.length)
        length = bands.length(label) / figures.ideogram_units(cell, label)
        share = bands.centromere(label, level) / bands.length(label, level)
        return cls(stripes((whole(label, level),)), share * length, length)

    def breaks_at(self, abnormal: Figure, fraction: float, kind: Kind) -> list[str]:
        """Up to a break, a chromosome is as its homologue is, so the place is measured from the centromere.

        Where a segment is missing or doubled, the same junction measured from the tip is its other end.
        An inversion may move the centromere, but keeps the length.
        """
        along, in_p = fraction * abnormal.length, fraction < abnormal.chromosome.centromere
        if kind.symbol == "inv":
            return [self._band(fraction * self.length)]
        places = [self.p_arm + along - abnormal.p_arm]
        if kind.symbol in ("del", "dup") and kind.breaks == 2:
            from_tip = along if in_p else self.length - (abnormal.length - along)
            places.append(min(from_tip, self.p_arm - 0.01) if in_p else max(from_tip, self.p_arm + 0.01))
        return [self._band(place) for place in places]

    def places_of(self, band: str, abnormal: Figure, kind: Kind) -> list[float]:
        """The fractions of the abnormal one's axis at which pointing would give that band."""
        if band in bands.CENTROMERE:
            return [abnormal.chromosome.centromere]
        steps = np.linspace(0, 1, 101)
        found = np.char.startswith([self.breaks_at(abnormal, at, kind) for at in steps.tolist()], band)
        return [float(steps[column].mean()) for column in found.T if column.any()]

    def _band(self, place: float) -> str:
        return (figures.stripe_at(self.drawn, max(place / self.length, 0)) or self.drawn[-1]).band
