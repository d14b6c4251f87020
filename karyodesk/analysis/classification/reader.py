"""Readings from the two classifiers."""

from collections import defaultdict
from collections.abc import Callable, Collection, Sequence
from dataclasses import replace

import numpy as np

from karyodesk.analysis.arrays import Array
from karyodesk.analysis.classification.anomaly_network import read_features
from karyodesk.analysis.classification.axes import AxisReading, as_classed, reading_of
from karyodesk.analysis.classification.axis_free import BANDING, G_BANDS, SEEN_BANDINGS
from karyodesk.analysis.classification.chances import Chances, chances
from karyodesk.analysis.classification.directions import Directions, directions
from karyodesk.analysis.classification.ensemble import Ensemble
from karyodesk.analysis.classification.network import CROSSWISE, WHOLE
from karyodesk.analysis.classification.strips import Strips
from karyodesk.analysis.pairing.assign import Assignment, assign, costs, misfit
from karyodesk.analysis.shape.axis import axis_towards, is_crosswise, is_stubby
from karyodesk.analysis.shape.folds import folded_axes, is_ring
from karyodesk.model.outline import Outline
from karyodesk.model.proposal import MARKER, STAINS, Proposal, Reading, Stain

AXIS_FREE_SHARE = 0.5  # of the log likelihood
_AT_ONCE = 64
_SURE, _NONE = 0.9, 0.02  # chances of a normal chromosome that need no second look
_FOLDED = 0.9
_FOLD_SURE = 0.3
# The odds of G, Q and DAPI on a light and on a dark field. Fluorescence is now and then saved inverted.
_USUAL = ((1.0, 0.05, 0.15), (0.02, 1.0, 1.0))
_USUAL_BANDING = ((1.0, 1.0, 1.0), (1.0, 0.5, 0.1))  # the same, of G bands, R bands and none
_PLAIN, _PAIRS = 0.8, 4.0  # the share of the votes that settles the banding, and else the pairs' weight


class Reader:
    """Reads outlines in one image. With no `stain`, the outlines of the `cell` tell which it is."""

    def __init__(
        self,
        ensemble: Ensemble,
        strips: Strips,
        cell: Sequence[Outline],
        stain: Stain | None,
        pause: Callable[[], None] = lambda: None,
        up: float | None = None,
    ) -> None:
        """`up` is the direction of all the p ends, where that is known."""
        self._ensemble, self.strips, self._pause, self._up = ensemble, strips, pause, up
        self._directions: dict[Outline, Directions] = {}
        self._unclear: dict[Outline, list[AxisReading]] = {}
        self._votes = np.zeros(len(_USUAL[0]))
        self._told = stain or self._other_banding(cell)

    @property
    def stain(self) -> Stain:
        """It is the surer, the more has been read."""
        return self._told or STAINS[int((self._votes * _USUAL[self.strips.dark_field]).argmax())]

    def read(self, outlines: Sequence[Outline], unlikely: Collection[Outline] = ()) -> list[Reading]:
        """No fold is sought in the `unlikely`."""
        strips = self.strips
        options = self._at_a_glance([o for o in outlines if not is_stubby(o, strips.width)])
        self._look_at(unclear := [o for o in outlines if o not in options])
        options |= self._along([(o, self._axes(o)) for o in unclear])
        found = {outline: reading_of(each) for outline, each in options.items()}
        doubtful = [o for o, reading in found.items() if reading.sureness < _FOLDED and o not in unlikely]
        folds = [(outline, folded_axes(outline, strips.axis(outline), strips.width)) for outline in doubtful]
        for outline, each in self._along(folds).items():
            if (reading := reading_of(each)).sureness > max(_FOLD_SURE, found[outline].sureness):
                if is_ring(outline, strips.width):  # opened at its seam, it has a normal chromosome's bands
                    reading, each = replace(reading, rearranged=1.0, odd_span=(0.0, 1.0)), []
                found[outline], options[outline] = reading, each
        self._unclear |= {outline: options[outline] for outline in unclear}
        return [found[outline] for outline in outlines]

    def as_paired(self, cell: Sequence[Proposal]) -> tuple[Proposal, ...]:
        """The cell, each chromosome turned as befits the class that the pairing gives it."""

        def turned(p: Proposal, given: Assignment) -> Proposal:
            options = self._unclear.get(p.outline) if given.label != MARKER else None
            return replace(p, reading=as_classed(p.reading, options, given.label)) if options else p

        return tuple(map(turned, cell, assign([p.reading for p in cell])))

    def with_features(self, proposals: Sequence[Proposal]) -> tuple[Proposal, ...]:
        """Ready to be compared with their homologues. A ring is known by its shape, and needs none."""
        asked = [p for p in proposals if p.reading.rearranged < 1]
        ensemble = self._ensemble
        found = read_features(
            ensemble.anomaly, ensemble.models, self.strips, asked, reverse=self._told == "R"
        )
        read = {p.outline: reading for p, reading in zip(asked, found, strict=True)}
        return tuple(replace(p, reading=read.get(p.outline, p.reading)) for p in proposals)

    def _at_a_glance(self, outlines: Sequence[Outline]) -> dict[Outline, list[AxisReading]]:
        """Those that one look at one strip settles: plainly a normal chromosome, or plainly none."""
        tried, found = [(outline, self.strips.axis(outline)) for outline in outlines], {}
        for (outline, axis), answer in zip(tried, self._ask(tried, thorough=False), strict=True):
            normal = answer.kind[WHOLE] * answer.classes.max() * (1 - answer.rearranged)
            if normal > _SURE or answer.kind[WHOLE] + answer.kind[CROSSWISE] < _NONE:
                found[outline] = [AxisReading(axis, answer.classes, answer)]
        return found

    def _look_at(self, outlines: Sequence[Outline]) -> None:
        new = [outline for outline in outlines if outline not in self._directions]
        seen = directions(self._ensemble.axis_free, self.strips, new, self._pause)
        self._directions.update(zip(new, seen, strict=True))

    def _other_banding(self, cell: Sequence[Outline]) -> Stain | None:
        """A few of the larger chromosomes mostly show it beyond doubt."""
        for asked in (sorted(cell, key=lambda outline: outline.area)[len(cell) // 2 :: 3], cell):
            self._look_at(asked)
            votes = sum(self._directions[outline].banding for outline in asked) / np.array(SEEN_BANDINGS)
            votes *= _USUAL_BANDING[self.strips.dark_field]
            if votes.max() > _PLAIN * votes.sum():
                break
        else:  # in doubt, the right banding also reads the chromosomes into better pairs
            g_bands, r_bands = self._misfit(cell, "G"), self._misfit(cell, "R")
            votes *= np.exp(-_PAIRS * np.array([g_bands, r_bands, g_bands]))
        return next((stain for stain in STAINS if BANDING.get(stain) == votes.argmax()), None)

    def _misfit(self, cell: Sequence[Outline], stain: Stain) -> float:
        """In nats a chromosome."""
        reader = Reader(self._ensemble, self.strips, cell, stain, self._pause, self._up)
        reader._directions = self._directions
        return misfit(costs(reader.read(cell, unlikely=cell)), len(cell)) / len(cell)

    def _axes(self, outline: Outline) -> list[Array]:
        """An outline shows how a long chromosome runs; only its bands show that of a short one."""
        angles = self._directions[outline].likeliest() if self._up is None else [self._up]
        width = self.strips.width
        if is_stubby(outline, width):
            return [axis_towards(outline, angle) for angle in angles]
        fitted = self.strips.axis(outline)
        crosswise = is_crosswise(fitted, (np.sin(angles[0]), np.cos(angles[0])), width)
        return [fitted, axis_towards(outline, angles[0])] if crosswise else [fitted]

    def _along(self, choices: Sequence[tuple[Outline, Sequence[Array]]]) -> dict[Outline, list[AxisReading]]:
        tried = [(outline, axis) for outline, axes in choices for axis in axes]
        share, options = 0.0 if self._ensemble.strips_alone else AXIS_FREE_SHARE, defaultdict(list)
        for (outline, axis), answer in zip(tried, self._ask(tried, thorough=True), strict=True):
            classes, kind = answer.classes, answer.kind
            if seen := self._directions.get(outline):
                other = seen.classes(axis, BANDING.get(self._told or "", G_BANDS))
                classes = classes ** (1 - share) * other**share
            along = 1 - kind[CROSSWISE] if is_stubby(outline, self.strips.width) else kind[WHOLE]
            options[outline].append(AxisReading(axis, classes * np.sqrt(along + 1e-4), answer))
        return dict(options)

    def _ask(self, tried: Sequence[tuple[Outline, Array]], *, thorough: bool) -> list[Chances]:
        answers = []
        for start in range(0, len(tried), _AT_ONCE):
            self._pause()
            cut = [self.strips.cut(*pair) for pair in tried[start : start + _AT_ONCE]]
            reverse = self._told == "R" and not self._ensemble.strips_alone
            answers += chances(self._ensemble.strips, cut, self._told, reverse=reverse, thorough=thorough)
        self._votes += sum(answer.kind[WHOLE] * answer.stain[: len(self._votes)] for answer in answers)
        return answers
