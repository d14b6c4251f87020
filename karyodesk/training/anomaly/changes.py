"""Changes at band positions, and the normal variants that are none, spliced from one cell's chromosomes."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import replace
from functools import cache

import cv2
import numpy as np
from numpy.random import Generator

from karyodesk.analysis.arrays import Array
from karyodesk.analysis.classification.network import COLUMNS, ROWS
from karyodesk.iscn import bands
from karyodesk.iscn.checker import read_term
from karyodesk.iscn.derivatives import derivatives
from karyodesk.iscn.segments import Segment, Strand, turned, whole
from karyodesk.model.proposal import CLASSES
from karyodesk.training.classifier.rearrange import Stretch, splice
from karyodesk.training.other_labs.preparation import Donor

LEVEL: bands.Level = 400
SMALLEST = 700  # units of the band table, or about 11 Mb
_SUBTLE = 2000  # larger changes are easy to learn, and so are drawn less often
_TIP = 300
_RECURRENT = """t(9;22)(q34;q11.2) t(8;21)(q22;q22) t(15;17)(q24;q21) inv(3)(q21q26) inv(16)(p13.1q22)
del(5)(q13q33) del(5)(q22q33) del(7)(q22q36) del(7)(q22q34) del(20)(q11.2q13.1) del(20)(q11.2q13.3)
i(17)(q10) del(13)(q12q14) del(13)(q14q22) del(11)(q14q23) del(9)(q13q22) del(6)(q15q23) del(12)(p13p11.2)
t(4;11)(q21;q23) t(9;11)(p21;q23) t(11;19)(q23;p13.1) t(1;19)(q23;p13.3) t(8;14)(q24.1;q32)
t(11;14)(q13;q32) t(14;18)(q32;q21) t(11;22)(q23;q11.2) der(13;14)(q10;q10) der(14;21)(q10;q10)
der(21;21)(q10;q10) der(13;15)(q10;q10) der(15;22)(q10;q10) i(X)(q10) del(X)(p22.3p11.2) del(X)(q21q28)
del(X)(q25q28) del(4)(p16p15.2) del(5)(p15.3p14) del(18)(q21q23) i(18)(p10) i(12)(p10)"""
_KINDS = {"t": 0.36, "terminal del": 0.09, "del": 0.11, "dup": 0.08, "inv": 0.24, "ins": 0.04, "arm": 0.08}
_ACROCENTRIC = ("13", "14", "15", "21", "22")

Span = tuple[float, float]


def changed(rng: Generator, name: str) -> Strand:
    """A derivative with the centromere of that class."""
    if (common := _recurrent()[name]) and rng.random() < 0.22:
        return common[rng.integers(len(common))]
    while True:
        strand = _random(rng, name, rng.choice(list(_KINDS), p=list(_KINDS.values())))
        if (
            strand
            and all(segment.length for segment in strand)
            and rng.random() * _size(name, strand) < _SUBTLE
        ):
            return strand


def usual(rng: Generator, name: str) -> Strand:
    """The normal chromosome, now and then with more or less heterochromatin, or with the common inv(9)."""
    length, variable = bands.length(name, LEVEL), _variable(name)
    if not variable or rng.random() < 0.75:
        return (whole(name, LEVEL),)
    if name == "9" and rng.random() < 0.3:
        return _pieces(name, (0, 2400), (3780, 2400), (3780, length))
    start, stop = variable
    kept = (stop - start) * rng.uniform(0.25, 0.9)
    middle = start + (stop - start - kept) / 2, stop - (stop - start - kept) / 2
    # A stretch from its middle is left out, or is there twice.
    first, second = middle if rng.random() < 0.4 else middle[::-1]
    return _pieces(name, (0, first), (second, length))


def spliced(
    rng: Generator, host: Donor, strand: Strand, donor_of: Callable[[str], Donor], slenderness: float
) -> Donor:
    """The strand made of real chromosomes. Its odd stretch lies between its breaks.

    Normal or not, it gets about as many seams, some of them with its homologue, so that a seam tells
    nothing. `slenderness` is a typical chromosome's length in widths.
    """
    name, parts, centromere = CLASSES[host.label], list[Stretch](), 0.0
    for segment in strand:
        own = segment.chromosome == name
        source = host if own else donor_of(segment.chromosome)
        start, stop = (_along(rng, source, place) for place in (segment.start, segment.stop))
        if own and segment.centric and not centromere:
            centromere = sum(part.length for part in parts) + abs(source.centromere - start)
        parts.append(Stretch(source.strip, start, stop, source.length / host.length))
    ends = np.cumsum([part.length for part in parts])
    breaks = ends[:-1] if len(parts) > 1 else ends
    first, last = strand[0], strand[-1]
    top = breaks[0] if first.chromosome == name and first.start == 0 else 0
    bottom = breaks[-1] if last.chromosome == name and last.stop == bands.length(name, LEVEL) else ends[-1]
    for _ in range(rng.integers(1, 4) - len(parts) + 1):
        index = int(rng.choice(len(parts), p=(p := np.array([part.length for part in parts])) / p.sum()))
        part = parts[index]
        middle = part.start + (part.stop - part.start) * rng.uniform(0.08, 0.92)
        parts[index : index + 1] = replace(part, stop=middle), replace(part, start=middle)
    parts = [_swapped(part, host, donor_of(name)) if rng.random() < 0.22 else part for part in parts]
    parts = [_jolted(rng, part) for part in parts]
    made = splice(parts, host.strip, (0, 0), rng.uniform(0.06, 0.2) / (host.length * slenderness))
    share = float(np.clip(centromere / made.length, 0.05, 0.95))
    margin = 0.35 / (host.length * slenderness)
    span = (min(top, bottom) - margin) / made.length, (max(top, bottom) + margin) / made.length
    return replace(host, strip=made.strip, length=host.length * made.length, centromere=share, odd=span)


def _random(rng: Generator, name: str, kind: str) -> Strand:
    """Nothing, where the breaks that were drawn leave too little to see."""
    length, other = bands.length(name, LEVEL), CLASSES[rng.integers(len(CLASSES) - 1)]
    if kind in ("t", "terminal del", "arm"):
        return _exchanged(rng, name, other, kind)
    start, stop = sorted((_break(rng, name), _break(rng, name)))
    if kind == "ins":
        piece = Segment(other, _break(rng, other), _break(rng, other), LEVEL)
        fits = SMALLEST < _seen(other, piece.start, piece.stop) < 3500 and not piece.centric
        return (*_pieces(name, (0, start)), piece, *_pieces(name, (start, length))) if fits else ()
    if kind == "inv":
        fits = _seen(name, start, stop) > 1.8 * SMALLEST
        return _pieces(name, (0, start), (stop, start), (stop, length)) if fits else ()
    if _seen(name, start, stop) < SMALLEST or start < bands.centromere(name, LEVEL) < stop:
        return ()
    if kind == "dup":
        return _pieces(name, (0, stop), (start, length))
    return _pieces(name, (0, start), (stop, length))


def _exchanged(rng: Generator, name: str, other: str, kind: str) -> Strand:
    """One of its ends gives way to an end of the `other`."""
    length, waist = bands.length(name, LEVEL), bands.centromere(name, LEVEL)
    if kind == "arm":
        other = name if rng.random() < 0.35 else other  # an isochromosome
        place, given = float(waist), float(bands.centromere(other, LEVEL))
        on_q = name not in _ACROCENTRIC and rng.random() < 0.5
        from_q = not on_q if other == name else rng.random() < 0.7
    else:
        place, given = _break(rng, name), _break(rng, other)
        on_q, from_q = place > waist, given > bands.centromere(other, LEVEL)
    end = bands.length(other, LEVEL) if from_q else 0
    if kind == "terminal del":  # any tip will do to round it off
        given = end - _TIP if from_q else _TIP
    lost = _seen(name, place, length if on_q else 0)
    if (other == name and from_q == on_q) or max(lost, _seen(other, given, end)) < SMALLEST:
        return ()
    gained = (Segment(other, given, end, LEVEL),)
    return _pieces(name, (0, place)) + gained if on_q else turned(gained) + _pieces(name, (place, length))


def _size(name: str, strand: Strand) -> float:
    """What was lost or gained, whichever is more."""
    kept = sum(s.length for s in strand if s.chromosome == name and s.start < s.stop)
    return max(abs(bands.length(name, LEVEL) - kept), sum(s.length for s in strand) - kept)


def _pieces(name: str, *spans: Span) -> Strand:
    return tuple(Segment(name, start, stop, LEVEL) for start, stop in spans)


def _break(rng: Generator, name: str) -> float:
    """Most breaks fall in pale bands, and more of them towards the tips."""
    places, chances = _fragility(name)
    return float(np.interp(rng.random(), chances, places))


@cache
def _fragility(name: str) -> tuple[Array, Array]:
    table, length = bands.bands(name, LEVEL), bands.length(name, LEVEL)
    places = np.linspace(_TIP / 2, length - _TIP / 2, 400)
    stains = np.array([band.stain for band in table])[np.searchsorted([b.stop for b in table], places)]
    chances = np.where(stains == "gneg", 2.0, 1.0) * (
        1 + 2 * np.exp(-np.minimum(places, length - places) / 1500)
    )
    return places, np.cumsum(chances) / chances.sum()


@cache
def _variable(name: str) -> Span | None:
    """The stretch whose size differs between healthy people."""
    if name in _ACROCENTRIC:
        return _TIP / 2, bands.centromere(name, LEVEL) - _TIP / 2
    block = {"1": "q12", "9": "q12", "16": "q11.2", "Y": "q12"}.get(name)
    start, stop = bands.span(name, block, LEVEL) if block else (0, 0)
    return (start, min(stop, bands.length(name, LEVEL) - _TIP)) if block else None


def _seen(name: str, one: float, other: float) -> float:
    """How much of that stretch would be missed."""
    (start, stop), (first, last) = sorted((one, other)), _variable(name) or (0, 0)
    return stop - start - max(min(stop, last) - max(start, first), 0)


@cache
def _recurrent() -> defaultdict[str, list[Strand]]:
    found = defaultdict(list)
    for text in _RECURRENT.split():
        for product in derivatives(read_term(text), LEVEL):
            found[product.label].append(product.segments)
    return found


def _along(rng: Generator, donor: Donor, place: float) -> float:
    """From the band table to the share of this chromosome. Breaks within one band differ a little."""
    name = CLASSES[donor.label]
    marks = 0, bands.centromere(name, LEVEL), bands.length(name, LEVEL)
    return float(
        np.interp(place if place in marks else place + rng.normal(0, 60), marks, (0, donor.centromere, 1))
    )


def _swapped(part: Stretch, host: Donor, homologue: Donor) -> Stretch:
    """The same bands from the homologue, if they are the host's."""
    if part.strip is not host.strip:
        return part
    marks = (0, host.centromere, 1), (0, homologue.centromere, 1)
    start, stop = np.interp((part.start, part.stop), *marks)
    return Stretch(homologue.strip, start, stop, homologue.length / host.length)


def _jolted(rng: Generator, part: Stretch) -> Stretch:
    """A little longer or shorter, and at times unlike its neighbour in width, stain and chromatid too."""
    part = replace(part, scale=part.scale * np.exp(rng.normal(0, 0.025)))
    if rng.random() < 0.8:
        return part
    widening, shift, gain = rng.normal(0, (0.045, 0.2, 0.035))
    widening, middle = np.exp(widening) * rng.choice((-1, 1)), (COLUMNS - 1) / 2
    matrix = np.array([[widening, 0, middle * (1 - widening) + shift], [0, 1, 0]])
    moved = cv2.warpAffine(part.strip, matrix, (COLUMNS, ROWS), borderMode=cv2.BORDER_REPLICATE)
    moved[..., 0] *= np.exp(gain)
    return replace(part, strip=moved)
