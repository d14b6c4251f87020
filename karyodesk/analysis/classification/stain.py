"""Which stain a cell has."""

from collections.abc import Sequence

import numpy as np

from karyodesk.analysis.arrays import Array
from karyodesk.analysis.classification.network import ROWS
from karyodesk.analysis.classification.strips import Strips
from karyodesk.model.proposal import STAINS, Proposal, Stain

# The odds of each of STAINS on a light and on a dark field. Fluorescence is now and then saved inverted.
_USUAL = ((1.0, 0.05, 0.15, 2.0), (0.1, 1.0, 1.0, 0.05))
_FAINTEST_BANDS = 0.115  # of any held-out train cell
_LEGIBLE = 0.76  # the mean likelihood of the best class, which length and centromere alone do not reach


def stain_of(votes: Array, dark_field: bool, strips: Strips, chromosomes: Sequence[Proposal]) -> Stain:
    """`votes` are the classifier's, for each of STAINS. It knows solid stain only from drawings."""
    illegible = np.mean([max(c.reading.likelihood) for c in chromosomes]) < _LEGIBLE
    if illegible and not dark_field and _band_contrast(strips, chromosomes) < _FAINTEST_BANDS:
        return "solid"
    return STAINS[int((votes * _USUAL[dark_field]).argmax())]


def _band_contrast(strips: Strips, chromosomes: Sequence[Proposal]) -> float:
    """How much the chromatids' density varies along the larger chromosomes, their tips aside."""
    contrasts = []
    for c in sorted(chromosomes, key=lambda c: c.outline.area)[len(chromosomes) // 2 :]:
        (density, mask), _ = strips.cut(c.outline, np.array(c.reading.axis))
        ridge = np.sort(density * (mask > 0.5), axis=1)[ROWS // 6 : -ROWS // 6, -3:].mean(axis=1)
        pale, usual, dark = np.percentile(ridge, [25, 50, 85])
        contrasts.append((dark - pale) / max(usual, 0.05))
    return float(np.median(contrasts))
