"""Gains and losses that recur more often than errors and broken spreads would make them."""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from functools import lru_cache

import numpy as np

from karyodesk.iscn.clonality import CELLS_FOR_A_GAIN, CELLS_FOR_A_LOSS
from karyodesk.iscn.karyotype import AUTOSOMES, SEX_CHROMOSOMES
from karyodesk.model.case import LABELS
from karyodesk.model.case_findings import odds
from karyodesk.model.case_findings.records import Finding, Sighting
from karyodesk.model.case_findings.shapes import parts_of
from karyodesk.model.evidence import Evidence
from karyodesk.model.proposal import MARKER

HAPLOID = 23

Surplus = Counter[str]  # of each class in one cell; less than nothing for a loss


def surpluses(cells: Sequence[Evidence], male: bool) -> list[Surplus]:
    """A lone X has lost what the other cells have beside theirs or, if they do not tell, what `male` says."""
    held = [_held(cell) for cell in cells]
    with_y = sum(bool(y) for _, _, y, _ in held)
    two_x = sum(x >= ploidy > 0 and not y for _, x, y, ploidy in held)
    if two_x or with_y >= min(CELLS_FOR_A_GAIN, len(cells) / 5):  # one Y among many cells may be misread
        male = with_y > two_x
    found = []
    for others, x, y, ploidy in held:
        # A cell that is simply of the other sex is not a gain and a loss, and has a check of its own.
        due_y = ploidy // 2 if y or (male and x < ploidy) else 0
        sex = {"X": x - (ploidy - due_y), "Y": y - due_y} if x + y != ploidy or not x else {}
        found.append(Counter(others | {label: number for label, number in sex.items() if number}))
    return found


@lru_cache(maxsize=1024)
def _held(cell: Evidence) -> tuple[dict[str, int], int, int, int]:
    """The surplus of autosomes and markers, the numbers of X and Y, and the ploidy."""
    counts = Counter(dict(zip(LABELS, cell.counts, strict=True)))
    ploidy = max(2, round(counts.total() / HAPLOID))
    if counts.total() < HAPLOID:  # a piece of a spread says nothing of numbers
        return {}, 0, 0, 0
    for _, label, text in cell.recorded:
        if len(parts := parts_of(text)) == 1:
            counts[label] -= 1
            counts.update(parts[0].labels)
    surplus = {label: counts[label] - ploidy for label in AUTOSOMES} | {MARKER: counts[MARKER]}
    return {label: number for label, number in surplus.items() if number}, counts["X"], counts["Y"], ploidy


def findings(
    cells: Sequence[Evidence], surplus: Sequence[Surplus], earlier: Collection[str]
) -> Iterator[Finding]:
    shown = [
        {f"{'+' if number > 0 else '-'}{label}" for label, number in own.items() if number}.difference(
            cell.refuted
        )
        for cell, own in zip(cells, surplus, strict=True)
    ]
    seen = Counter(term for terms in shown for term in terms)
    common = {term for term, number in seen.items() if number >= max(CELLS_FOR_A_GAIN, len(cells) / 4)}
    strays = [terms - common for terms in shown]
    for term in sorted({*seen, *earlier}):
        gain, label = term[0] == "+", term[1:]
        needed = CELLS_FOR_A_GAIN if gain else max(2, min(CELLS_FOR_A_LOSS, len(cells) // 2 + 1))
        if seen[term] < needed and term not in earlier:
            continue
        chance = odds.CHANCE_MARKER if label == MARKER else odds.CHANCE_GAIN if gain else odds.CHANCE_LOSS
        chances = [
            chance[cell.reviewed] + odds.CHANCE_FOR_EACH_STRAY * len(own - {term})
            if term in terms
            else np.inf
            for cell, terms, own in zip(cells, shown, strays, strict=True)
        ]
        log_odds = float(odds.log_odds(-np.log(chances)))
        if log_odds > 0 or term in earlier:
            carrying = [
                (cell, own) for cell, own, its in zip(cells, surplus, shown, strict=True) if term in its
            ]
            copies = Counter(_due(cell, label) + own[label] for cell, own in carrying)
            yield Finding(
                "gain" if gain else "loss",
                (label,),
                term,
                log_odds,
                tuple(_sighting(cell, label) for cell, _ in carrying),
                len(cells),
                copies=max(copies, key=copies.__getitem__, default=0),
                earlier=term in earlier,
            )


def _due(cell: Evidence, label: str) -> int:
    """The usual number of an autosome. Sex chromosomes and markers are given by their surplus."""
    return _held(cell)[3] if label in AUTOSOMES else 0


@lru_cache(maxsize=4096)
def _sighting(cell: Evidence, label: str) -> Sighting:
    copies = [
        c for each in (SEX_CHROMOSOMES if label in SEX_CHROMOSOMES else [label]) for c in cell.copies(each)
    ]
    if label == MARKER:  # one at a time, since they may be of several kinds
        unnamed = [c for c in copies if not c.abnormality]
        return Sighting(cell.cell, ((unnamed or copies)[0].id,), True, not unnamed)
    settled = all(c.reviewed for c in copies) if copies else cell.reviewed
    return Sighting(cell.cell, tuple(c.id for c in copies), True, settled)
