"""The quality manager's figures: of the signed cases, by the month of their first report and by specimen."""

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from datetime import date
from statistics import median

from karyodesk.model.free_text import folded
from karyodesk.model.worklist import Entry, Outcome

ALL, NOT_GIVEN = "All specimens", "Not given"


@dataclass(frozen=True)
class Report:
    outcome: Outcome
    specimen: str
    failed: bool
    days: int | None
    late: bool | None  # None if no day was set


@dataclass(frozen=True)
class Measure:
    title: str
    column: str  # in the exported table
    of: Callable[[Sequence[Report]], float | None]
    decimals: int = 0
    plotted: bool = True

    @property
    def heading(self) -> str:
        """Its title on two lines."""
        return self.title.replace(", ", ",\n").replace(" a ", "\na ")


@dataclass(frozen=True)
class Row:
    month: date | None  # its first day; None for the whole period
    specimen: str
    values: tuple[float | None, ...]  # one for each of MEASURES; None where no case tells

    @property
    def texts(self) -> list[str]:
        pairs = zip(MEASURES, self.values, strict=True)
        return ["" if value is None else f"{value:.{measure.decimals}f}" for measure, value in pairs]


def _known(values: Iterable[float | None]) -> list[float]:
    return sorted(value for value in values if value is not None)


def _median(values: Iterable[float | None]) -> float | None:
    return median(known) if (known := _known(values)) else None


def _ninetieth(values: Iterable[float | None]) -> float | None:
    return known[math.ceil(9 * len(known) / 10) - 1] if (known := _known(values)) else None


def _per_cent(verdicts: Iterable[bool | None]) -> float | None:
    return 100 * sum(known) / len(known) if (known := _known(verdicts)) else None


def _corrections(reports: Sequence[Report]) -> float | None:
    cells = sum(r.outcome.analysed for r in reports)
    return sum(r.outcome.corrections for r in reports) / cells if cells else None


MEASURES = (
    Measure("Reports", "reports", len),
    Measure("Turnaround, median days", "turnaround_median_days", lambda rs: _median(r.days for r in rs), 1),
    Measure("90% within, days", "turnaround_90_days", lambda rs: _ninetieth(r.days for r in rs), 0, False),
    Measure("Late, %", "late_percent", lambda rs: _per_cent(r.late for r in rs), 1, False),
    Measure("Failed, %", "failed_percent", lambda rs: _per_cent(r.failed for r in rs), 1),
    Measure("Abnormal, %", "abnormal_percent", lambda rs: _per_cent(r.outcome.abnormal for r in rs), 1),
    Measure("Band level, median", "band_level_median", lambda rs: _median(r.outcome.band_level for r in rs)),
    Measure("Corrections a cell", "corrections_per_cell", _corrections, 1),
)


@dataclass(frozen=True)
class Figures:
    months: tuple[date, ...]  # every one of the period
    specimens: tuple[str, ...]  # ALL, and then the commonest first
    rows: tuple[Row, ...]  # the whole period and then the latest month first; none is without reports

    @property
    def period(self) -> str:
        return f"{self.months[0]:%B %Y} to {self.months[-1]:%B %Y}"


def figures(entries: Iterable[Entry], first: date, last: date) -> Figures:
    """From the month of `first` to that of `last`."""
    steps = range(12 * first.year + first.month - 1, 12 * last.year + last.month)
    months = tuple(date(step // 12, step % 12 + 1, 1) for step in steps)
    reports = [r for r in _reports(entries) if months[0] <= r.outcome.issued.replace(day=1) <= months[-1]]
    # "Bone marrow" and "bone  marrow" are one type, under its commonest spelling.
    spellings, names = Counter(r.specimen for r in reports), dict[str, str]()
    named = {s: names.setdefault(" ".join(folded(s).split()), s) for s, _ in spellings.most_common()}
    groups: defaultdict[tuple[date | None, str], list[Report]] = defaultdict(list)
    for report in reports:
        for month in (None, report.outcome.issued.replace(day=1)):
            for specimen in {ALL, named[report.specimen]}:
                groups[month, specimen].append(report)
    specimens = tuple(dict.fromkeys([ALL, *sorted(names.values(), key=lambda s: -len(groups[None, s]))]))
    rows = (
        Row(month, specimen, tuple(measure.of(group) for measure in MEASURES))
        for month in (None, *reversed(months))
        for specimen in specimens
        if (group := groups.get((month, specimen)))
    )
    return Figures(months, specimens, tuple(rows))


def _reports(entries: Iterable[Entry]) -> Iterable[Report]:
    """Copies of a case count once, by the one that has gone furthest."""
    found: dict[str, Report] = {}
    for entry in entries:
        if (outcome := entry.outcome) and not entry.simulated:
            copy = found.get(key := outcome.uuid or entry.file)
            if not copy or copy.outcome.revision < outcome.revision:
                late = outcome.issued > due if (due := entry.due) else None
                found[key] = Report(
                    outcome,
                    entry.shown.specimen or NOT_GIVEN,
                    entry.failed,
                    entry.days_in_lab(outcome.issued),
                    late,
                )
    return found.values()
