"""The karyotype of a case, from its cells, by ISCN's rules for clones."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, replace

from karyodesk.iscn.cell import Held, cell_karyotype, gathered, ploidy_of, sex_of
from karyodesk.iscn.chimerism import SEXES, by_sex
from karyodesk.iscn.clonality import CELLS_FOR_A_GAIN, Pattern, Population, doubles
from karyodesk.iscn.complement import Chromosome, accounted_sex
from karyodesk.iscn.double_minutes import with_dmin
from karyodesk.iscn.karyotype import SEX_CHROMOSOMES, Clone, Karyotype, Numerical, Range, usual_ploidy
from karyodesk.iscn.lineage import arranged


@dataclass(frozen=True)
class Study:
    neoplastic: bool = False
    sex: str = ""  # the patient's own sex chromosomes, in a neoplastic study; read from the cells if empty
    mos: bool | None = None  # whether to write mos; by default only constitutional studies do
    recipient: str = ""  # XX or XY after a transplant from the other sex, which is then written with //


@dataclass(frozen=True)
class CellLine:
    clone: Clone  # in full, without idem or sl
    cells: tuple[str, ...]

    @property
    def name(self) -> str:
        """What a counted-only cell is confirmed against, such as "47,XX,+21"."""
        return str(replace(self.clone, cells=None))


@dataclass(frozen=True)
class NonClonal:
    """A cell that differs from every clone."""

    cell: str
    karyotype: Clone
    line: str  # the name of the clone that it counts with; empty if it is left out of the karyotype


@dataclass(frozen=True)
class Summary:
    karyotype: Karyotype | None  # none until a cell is analysed
    lines: tuple[CellLine, ...] = ()  # in the karyotype's order
    single_findings: tuple[NonClonal, ...] = ()  # gains and structural changes that are not clonal
    random_losses: tuple[NonClonal, ...] = ()
    unplaced: tuple[str, ...] = ()  # counted-only cells whose clone is not given, or no longer exists
    # XX cells of an XY patient, or the reverse; after a transplant, the donor's.
    other_sex: tuple[str, ...] = ()

    @property
    def non_clonal(self) -> tuple[NonClonal, ...]:
        return *self.single_findings, *self.random_losses


def summarize(
    analysed: Mapping[str, Held],
    counted: Mapping[str, str | None] | None = None,
    study: Study | None = None,
    dmin: Mapping[str, int] | None = None,
) -> Summary:
    """`analysed` has each cell's chromosomes by its name. `counted` has each counted-only cell's
    confirmed clone, as a `CellLine.name`, or None. `dmin` has the number of double minutes in the
    analysed cells that have any."""
    counted, study = counted or {}, study or Study()
    if not analysed:
        return Summary(None, unplaced=tuple(counted))
    own, others = _people(analysed, study)
    if study.recipient or (others and study.neoplastic):
        donor = replace(study, sex="")
        parts = [
            _one_person({name: analysed[name] for name in names}, person, len(analysed))
            for names, person in ((own, replace(study, sex=study.sex or study.recipient)), (others, donor))
        ]
    else:
        parts = [_one_person(analysed, study, len(analysed))]
    parts = [_with_double_minutes(part, dmin or {}, min(CELLS_FOR_A_GAIN, len(analysed))) for part in parts]
    lines = []
    for side, part in enumerate(parts):
        for line in part.lines:
            cells = (*line.cells, *(name for name, clone in counted.items() if clone == line.name))
            clone = replace(line.clone, cells=len(cells), donor=bool(side and study.recipient))
            lines.append(CellLine(clone, cells))
    order: list[tuple[CellLine, Clone]] = []
    for from_donor in (False, True):
        if listed := [line for line in lines if line.clone.donor == from_donor]:
            written = arranged([line.clone for line in listed], study.neoplastic)
            order += [(listed[index], clone) for index, clone in written]
    mos = (not study.neoplastic if study.mos is None else study.mos) and len(parts) == 1 and len(lines) > 1
    placed = {name for line in lines for name in line.cells}
    return Summary(
        Karyotype(tuple(clone for _, clone in order), "mos" if mos else "", transplant=bool(study.recipient)),
        tuple(line for line, _ in order),
        tuple(stray for part in parts for stray in part.single_findings),
        tuple(stray for part in parts for stray in part.random_losses),
        tuple(name for name in counted if name not in placed),
        tuple(others),
    )


def _people(cells: Mapping[str, Held], study: Study) -> tuple[list[str], list[str]]:
    """The patient's cells, and those of the other sex."""
    stated = study.recipient or (study.sex if study.neoplastic else "")
    usual = stated or ("" if study.neoplastic else _commonest_sex(cells))
    if usual not in ("", *SEXES):
        return list(cells), []  # from XXY, one loss leads to either sex
    groups = by_sex(cells, stated, bool(study.recipient))
    own = groups.pop(stated or next(iter(groups)), [])
    return own, [name for names in groups.values() for name in names]


def _one_person(cells: Mapping[str, Held], study: Study, analysed: int) -> Summary:
    """The lines and the strays, in no order."""
    if not cells:
        return Summary(None)
    own_sex = (study.sex or sex_of(cells.values())) if study.neoplastic else _commonest_sex(cells)

    def write(held: Held) -> Clone:
        clone = cell_karyotype(held, neoplastic=study.neoplastic, sex=own_sex)
        # A lone X is called constitutional only if the user says so.
        return cell_karyotype(held, neoplastic=True) if clone.sex_origin and not study.sex else clone

    population = Population(cells, own_sex, study.neoplastic, analysed)
    lines = []
    findings: list[NonClonal] = []
    losses: list[NonClonal] = []
    for pattern, names in population.clones.items():
        held = pattern.held()
        lines.append(CellLine(write(held), tuple(names)))
        for name in (name for name in names if cells[name] != held):
            telling = cells[name] - held or doubles(population.found[name], pattern)
            (findings if telling else losses).append(NonClonal(name, write(cells[name]), lines[-1].name))
    for pattern, names in population.composites.items():
        constitutional = study.neoplastic and study.sex not in ("", *SEXES)
        clone = _composite(pattern, [cells[name].total() for name in names], constitutional)
        lines.append(CellLine(clone, tuple(names)))
        odd = (name for name in names if population.found[name].gains - pattern.gains)
        findings += [NonClonal(name, write(cells[name]), lines[-1].name) for name in odd]
    for name in population.left_out:
        found = population.found[name]
        broken = found.ploidy == 1 or (found.losses and not found.gains)
        (losses if broken else findings).append(NonClonal(name, write(cells[name]), ""))
    return Summary(None, tuple(lines), tuple(findings), tuple(losses))


def _with_double_minutes(part: Summary, dmin: Mapping[str, int], needed: int) -> Summary:
    """Enough cells of a line with double minutes are a clone of their own. In fewer they are a finding."""
    lines, strays = [], {stray.cell: stray for stray in part.non_clonal}
    telling = {stray.cell for stray in part.single_findings}
    for line in part.lines:
        holding = tuple(name for name in line.cells if name in dmin)
        if len(holding) < needed:
            strays = {name: NonClonal(name, line.clone, line.name) for name in holding} | strays
            telling.update(holding)
            lines.append(line)
            continue
        rest = () if line.clone.composite else tuple(name for name in line.cells if name not in dmin)
        clone = with_dmin(line.clone, [dmin[name] for name in holding])
        lines.append(CellLine(clone, tuple(name for name in line.cells if name not in rest)))
        if rest:
            lines.append(CellLine(line.clone, rest))
    names = {name: line.name for line in lines for name in line.cells}
    telling.update(name for name in strays if name in dmin and name not in names)
    found = [
        NonClonal(name, with_dmin(stray.karyotype, [dmin.get(name, 0)]), names.get(name, ""))
        for name, stray in strays.items()
    ]
    findings, losses = (tuple(s for s in found if (s.cell in telling) == kind) for kind in (True, False))
    return Summary(None, tuple(lines), findings, losses)


def _composite(pattern: Pattern, counts: list[int], constitutional: bool) -> Clone:
    """No one cell holds all its changes, so they are listed as they are: +13 does not undo -13."""
    changes, listed = [term for term, _ in pattern.terms], Counter(pattern.sex)
    if not constitutional:
        # Set against an XYY line, XY cells have lost a Y. But they are written XY, and not XY,-Y.
        for label in pattern.sex:
            if listed.total() > pattern.ploidy and (loss := Numerical(label, sign="-")) in changes:
                changes.remove(loss)
                listed[label] -= 1
        listed -= Counter(accounted_sex(changes))
    count = Range(min(counts), max(counts))
    return Clone(
        count,
        "".join(listed.elements()),
        gathered(changes),
        sex_origin="c" if constitutional else "",
        ploidy=None if pattern.ploidy == usual_ploidy((count.low + count.high) // 2) else pattern.ploidy,
        composite=True,
    )


def mosaicism_excluded(cells: int, confidence: float = 0.95) -> int:
    """The percentage of a second cell line that so many like cells rule out, rounded up."""
    if cells < 1 or not 0 < confidence < 1:
        raise ValueError("it takes at least one cell, and a confidence between 0 and 1")
    return next(percent for percent in range(1, 101) if (1 - percent / 100) ** cells <= 1 - confidence)


def _commonest_sex(cells: Mapping[str, Held]) -> str:
    """In a constitutional study, gains and losses are set against what most cells have."""
    usual = sex_of(cells.values())
    seen = Counter(
        "".join(label * held[Chromosome(label)] for label in SEX_CHROMOSOMES)
        for held in cells.values()
        if ploidy_of(held) == 2
    )
    commonest = max(seen, key=lambda sex: (seen[sex], sex == usual), default=usual)
    return commonest if len(commonest) > 2 else usual
