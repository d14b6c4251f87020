"""Whether a case's findings name what recurs in it first, and name nothing where nothing does."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice

from numpy.random import Generator

from karyodesk.analysis.analyzer import Analyzer
from karyodesk.benchmarks.anomaly.seen import Seen, proposed
from karyodesk.benchmarks.anomaly.splicing import KINDS, Change, with_change
from karyodesk.benchmarks.scoring import Observation, Truth
from karyodesk.editor.proposals import recognised
from karyodesk.iscn.clonality import CELLS_FOR_A_GAIN
from karyodesk.model import case_findings
from karyodesk.model.case import Case, Cell
from karyodesk.model.proposal import CLASSES

FEWEST, FULL_STUDY = 3, 20  # cells
CHANGES, CARRIERS = 40, 4
POOLS = 40
_TRIES = 24  # cells in which one change is tried


def real(cells: Sequence[Seen]) -> Iterator[Observation]:
    cases = defaultdict(list)
    for seen in cells:
        cases[seen.truth.case].append(seen)
    for case in (case for case in cases.values() if len(case) >= FEWEST):
        found = findings([seen.cell for seen in case])
        if all(seen.truth.finding == "normal" for seen in case):
            yield "normal_cases_flagged", bool(found)
        elif clonal := _clonal([seen.truth for seen in case]):
            yield "clonal_first", bool(found) and (found[0].kind, found[0].labels[0]) in clonal


def made(analyzer: Analyzer, normal: Sequence[Seen], random: Generator) -> Iterator[Observation]:
    """Cases pooled from the cells of several people of one sex, since no real one has enough."""
    sexes = [[seen for seen in normal if ("Y" in _counts(seen.truth)) == male] for male in (False, True)]
    sexes = [cells for cells in sexes if len(cells) >= FULL_STUDY]

    def pool() -> list[Seen]:
        cells = sexes[random.integers(len(sexes))]
        return [cells[index] for index in random.permutation(len(cells))]

    for _ in range(POOLS if sexes else 0):
        yield "pooled_normal_cases_flagged", bool(findings([seen.cell for seen in pool()[:FULL_STUDY]]))
    for number in range(CHANGES if sexes else 0):
        label, donor = random.choice(CLASSES[:-1], 2, replace=False).tolist()
        change, cells = Change(KINDS[number % len(KINDS)], label, donor, number), pool()
        tried = (with_change(*seen.material(), change) for seen in cells[:_TRIES])
        carriers = [
            proposed(analyzer, grey) for grey in islice((g for g in tried if g is not None), CARRIERS)
        ]
        if len(carriers) == CARRIERS:
            others = [seen.cell for seen in cells[-2 * CARRIERS :]]
            for share, case in (("every_cell", carriers), ("a_third", carriers + others)):
                first = findings(case)[:1]
                yield (
                    f"made_in_{share}_first",
                    any(f.kind == "structural" and label in f.labels for f in first),
                )


def findings(cells: Sequence[Cell]) -> tuple[case_findings.Finding, ...]:
    """A further image of one cell counts once, as in the window."""
    case: list[Cell] = []
    for number, cell in enumerate(cells, 1):
        case.append(recognised(replace(cell, id=number), [other.spread for other in case]))
    return case_findings.of_case(Case(tuple(case)))


def _clonal(truths: Sequence[Truth]) -> set[tuple[str, str]]:
    """The kind and class of each change that is labelled in two cells or more."""
    changes = Counter(change for truth in truths for change in _changes(truth))
    return {change for change, cells in changes.items() if cells >= CELLS_FOR_A_GAIN}


def _changes(truth: Truth) -> Iterator[tuple[str, str]]:
    yield from (("structural", label) for label in truth.involved)
    counts = _counts(truth)
    if truth.finding == "numerical":
        male = int("Y" in counts)
        usual = Counter(dict.fromkeys(CLASSES, 2) | {"X": 2 - male, "Y": male})
        yield from (("gain", label) for label in counts - usual)
        yield from (("loss", label) for label in usual - counts)


def _counts(truth: Truth) -> Counter[str]:
    return Counter(CLASSES[label["category_id"] - 1] for label in truth.labels)
