"""Arrows at the breakpoints of a recorded abnormality. They follow from it, and are never stored."""

from dataclasses import replace
from functools import lru_cache
from itertools import accumulate, pairwise

import numpy as np

from karyodesk.iscn import bands
from karyodesk.iscn.bands import Level
from karyodesk.iscn.derivatives import derivatives
from karyodesk.iscn.karyotype import UNKNOWN
from karyodesk.iscn.problem import IscnError
from karyodesk.iscn.segments import Strand, centromeres
from karyodesk.model.case import Chromosome
from karyodesk.model.findings import term_of
from karyodesk.model.presentation import Note, View
from karyodesk.model.proposal import point_along

REACH = (5.0, 0.0)  # level, so that it is plain which band is meant
TIP = 0.04  # of the axis; an arrow at a broken end still meets the chromosome's side


@lru_cache(maxsize=256)
def derivative(abnormality: str, label: str, level: Level) -> Strand:
    """What a chromosome of that class is made of; nothing where the abnormality does not say."""
    try:
        made = derivatives(term_of(abnormality), level) if abnormality else []
    except IscnError:
        return ()
    return next((m for m in made if m.label == label), made[0]).segments if made else ()


def breaks(strand: Strand) -> list[float]:
    """Where two pieces join, or an end is no telomere, as fractions from the top."""

    def broken(chromosome: str, position: float, level: Level) -> bool:
        return chromosome != UNKNOWN and 0 < position < bands.length(chromosome, level)

    first, last = strand[0], strand[-1]
    joins = [
        (a.chromosome, a.stop, a.start < a.stop) != (b.chromosome, b.start, b.start < b.stop)
        for a, b in pairwise(strand)
    ]
    ends = broken(first.chromosome, first.start, first.level), broken(last.chromosome, last.stop, last.level)
    places = [0, *accumulate(segment.length for segment in strand)]
    return [at / places[-1] for at, found in zip(places, [ends[0], *joins, ends[1]], strict=True) if found]


def pins(strand: Strand, c: Chromosome) -> tuple[tuple[float, float], ...]:
    """Fractions of the strand, each with that of the axis where it lies: the ends, and a sole centromere."""
    waists = {round(at, 6) for at in centromeres(strand)}
    pinned = [(at, c.centromere) for at in waists if len(waists) == 1 and 0 < at < 1 and 0 < c.centromere < 1]
    return (0.0, 0.0), *pinned, (1.0, 1.0)


def at_breakpoints(view: View, c: Chromosome) -> tuple[Note, ...]:
    if not (view.marks and (strand := derivative(c.abnormality, c.label, view.bands))):
        return ()
    along = np.interp(breaks(strand), *np.transpose(pins(strand, c))).clip(TIP, 1 - TIP)
    return tuple(Note(point_along(c.axis, at), REACH) for at in along.tolist())


def notes_of(view: View, c: Chromosome) -> tuple[Note, ...]:
    """All that is drawn at it. The reader's own arrows take the place of those at its breakpoints."""
    own = c.pose.notes
    return own if not c.abnormality or any(note.arrow for note in own) else own + at_breakpoints(view, c)


def with_notes(view: View, c: Chromosome, notes: tuple[Note, ...]) -> Chromosome:
    """Arrows that the reader has left alone go on following the breakpoints."""
    if tuple(note for note in notes if note.arrow) == at_breakpoints(view, c):
        notes = tuple(note for note in notes if not note.arrow)
    return replace(c, pose=replace(c.pose, notes=notes))
