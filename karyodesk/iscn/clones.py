"""The karyotype of a case, from its cells, by ISCN's rules for clones."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, replace

from karyodesk.iscn.cell import Held, cell_karyotype, differences, expected_sex, ploidy_of, sex_of
from karyodesk.iscn.complement import Chromosome, complement, products, replaced
from karyodesk.iscn.karyotype import AUTOSOMES, SEX_CHROMOSOMES, Clone, Karyotype, Numerical, Range, Term
from karyodesk.iscn.lineage import arranged

CELLS_FOR_A_GAIN = 2  # or a structural change
CELLS_FOR_A_LOSS = 3


@dataclass(frozen=True)
class Study:
    neoplastic: bool = False
    sex: str = ""  # the patient's own sex chromosomes, in a neoplastic study; read from the cells if empty
    mos: bool | None = None  # whether to write mos; by default only constitutional studies do


@dataclass(frozen=True)
class CellLine:
    clone: Clone  # in full, without idem or sl
    cells: tuple[str, ...]

    @property
    def name(self) -> str:
        """What a counted-only cell is confirmed against, such as "47,XX,+21"."""
        return str(replace(self.clone, cells=None))


@dataclass(frozen=True)
class Stray:
    """A cell that counts with a clone although it differs from it."""

    cell: str
    karyotype: Clone
    line: str  # the name of the clone


@dataclass(frozen=True)
class Summary:
    karyotype: Karyotype | None  # none until a cell is analysed
    lines: tuple[CellLine, ...] = ()  # in the karyotype's order
    single_findings: tuple[Stray, ...] = ()  # gains and structural changes that are not clonal
    random_losses: tuple[Stray, ...] = ()
    unplaced: tuple[str, ...] = ()  # counted-only cells whose clone is not given, or no longer exists


@dataclass(frozen=True)
class _Pattern:
    """The abnormalities of a cell or a clone, one term for each copy."""

    ploidy: int
    sex: str
    terms: frozenset[tuple[Term, int]]  # the number tells a second copy from the first

    def held(self) -> Held:
        held = Counter(Chromosome(label) for label in (*AUTOSOMES * self.ploidy, *self.sex))
        for term, _ in self.terms:
            (held.subtract if term.sign == "-" else held.update)(products(term))
            held.subtract(map(Chromosome, replaced(term)))
        return +held


def summarize(
    analysed: Mapping[str, Held], counted: Mapping[str, str | None] | None = None, study: Study | None = None
) -> Summary:
    """`analysed` has each cell's chromosomes by its name. `counted` has each counted-only cell's
    confirmed clone, as a `CellLine.name`, or None."""
    counted, study = counted or {}, study or Study()
    if not analysed:
        return Summary(None, unplaced=tuple(counted))
    own_sex = (study.sex or sex_of(analysed.values())) if study.neoplastic else _commonest_sex(analysed)

    def write(held: Held) -> Clone:
        clone = cell_karyotype(held, neoplastic=study.neoplastic, sex=own_sex)
        # A lone X is called constitutional only if the user says so.
        return cell_karyotype(held, neoplastic=True) if clone.sex_origin and not study.sex else clone

    patterns = _clonal_parts({name: _pattern(held, own_sex) for name, held in analysed.items()})
    clones = {pattern: pattern.held() for pattern in _established(patterns, analysed, study.neoplastic)}
    groups: dict[_Pattern, list[str]] = {pattern: [] for pattern in clones}
    mixed = [name for name, pattern in patterns.items() if _unexplained(pattern, analysed[name], clones)]
    for name in (name for name in analysed if name not in mixed):

        def distance(pattern: _Pattern, name: str = name) -> tuple[float, bool, float]:
            extra, missing = _compare(analysed[name], patterns[name].ploidy, clones[pattern], pattern.ploidy)
            return extra, pattern != patterns[name], missing

        groups[min(clones, key=distance)].append(name)

    found = [(write(clones[pattern]), clones[pattern], names) for pattern, names in groups.items() if names]
    for ploidy in sorted({patterns[name].ploidy for name in mixed}):
        names = [name for name in mixed if patterns[name].ploidy == ploidy]
        terms = frozenset().union(*(patterns[name].terms for name in names))
        counts = [analysed[name].total() for name in names]
        union = write(replace(patterns[names[0]], terms=terms).held())
        composite = replace(union, count=Range(min(counts), max(counts)), composite=True)
        found.append((composite, Counter(complement(union).chromosomes), names))

    lines, findings, losses = [], [], []
    for clone, held, names in found:
        confirmed = [name for name, line in counted.items() if line == str(clone)]
        lines.append(CellLine(replace(clone, cells=len(names) + len(confirmed)), (*names, *confirmed)))
        for name in names:
            stray = Stray(name, write(analysed[name]), str(clone))
            if analysed[name] - held:
                findings.append(stray)
            elif held - analysed[name] and not clone.composite:
                losses.append(stray)
    order = arranged([line.clone for line in lines], study.neoplastic)
    mos = (not study.neoplastic if study.mos is None else study.mos) and len(lines) > 1
    placed = {name for line in lines for name in line.cells}
    return Summary(
        Karyotype(tuple(clone for _, clone in order), "mos" * mos),
        tuple(lines[index] for index, _ in order),
        tuple(findings),
        tuple(losses),
        tuple(name for name in counted if name not in placed),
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


def _pattern(held: Held, sex: str) -> _Pattern:
    ploidy = ploidy_of(held)
    expected = expected_sex(held, ploidy, sex)
    terms = Counter(differences(held, ploidy, expected))
    copies = frozenset((term, copy) for term, number in terms.items() for copy in range(number))
    return _Pattern(ploidy, "".join(sorted(expected.elements())), copies)


def _is_loss(term: Term) -> bool:
    return isinstance(term, Numerical) and term.sign == "-"


def _clonal_parts(cells: Mapping[str, _Pattern]) -> dict[str, _Pattern]:
    """Each cell without what too few cells share. What every cell shows is kept, however few they are."""
    seen = Counter((cell.ploidy, term) for cell in cells.values() for term in cell.terms)

    def clonal(ploidy: int, term: tuple[Term, int]) -> bool:
        return seen[ploidy, term] >= min(
            CELLS_FOR_A_LOSS if _is_loss(term[0]) else CELLS_FOR_A_GAIN, len(cells)
        )

    parts = {
        name: replace(cell, terms=frozenset(term for term in cell.terms if clonal(cell.ploidy, term)))
        for name, cell in cells.items()
    }
    # The same goes within a clone of two: 45,XX,der(9)t(9;17),-17 in both cells is not a clone of 46.
    for part, size in Counter(parts.values()).items():
        if size == CELLS_FOR_A_GAIN and not all(_is_loss(term) for term, _ in part.terms):
            first, second = (name for name in parts if parts[name] == part)
            parts[first] = parts[second] = replace(part, terms=cells[first].terms & cells[second].terms)
    return parts


def _established(cells: Mapping[str, _Pattern], held: Mapping[str, Held], neoplastic: bool) -> list[_Pattern]:
    """The patterns that enough cells show. One that is another less some chromosomes counts as a loss."""
    shared = {p: p.held() for p, size in Counter(cells.values()).items() if size >= CELLS_FOR_A_GAIN}

    def shows(cell: Held, pattern: _Pattern) -> bool:
        """A 45,X cell beside 46,X,r(X) ones may as well have lost the ring, and so shows no 46,XX."""
        whole = pattern.held()
        rivals = (theirs for other, theirs in shared.items() if other.ploidy == pattern.ploidy)
        return not any(cell <= theirs != whole and theirs.total() <= whole.total() for theirs in rivals)

    sizes = Counter(pattern for name, pattern in cells.items() if shows(held[name], pattern))
    kept: list[_Pattern] = []
    for pattern in sorted(sizes, key=lambda pattern: (-sizes[pattern], -pattern.held().total())):
        normal = not pattern.terms and pattern.ploidy == 2
        lesser = any(_remnant(pattern.held(), pattern.ploidy, other) for other in kept)
        needed = CELLS_FOR_A_LOSS if lesser else CELLS_FOR_A_GAIN
        if sizes[pattern] >= min(needed, len(cells)) or (normal and (neoplastic or not kept)):
            kept.append(pattern)
    return kept


def _remnant(held: Held, ploidy: int, clone: _Pattern) -> bool:
    """Whether losses alone lead there from the clone. A badly broken spread looks near-haploid."""
    return ploidy in (1, clone.ploidy) and held <= clone.held()


def _unexplained(pattern: _Pattern, held: Held, clones: Mapping[_Pattern, Held]) -> bool:
    """Whether a cell has a clonal abnormality that no clone reports, so that it needs a composite."""
    reported = {term for clone in clones if clone.ploidy == pattern.ploidy for term in clone.terms}
    new = [term for term, _ in pattern.terms - reported]
    if any(_remnant(held, pattern.ploidy, clone) for clone in clones):
        # It is a clone less some chromosomes. What is left of a translocation is then nothing new.
        return bool(new) and all(map(_is_loss, new))
    return bool(new) or not clones


def _compare(cell: Held, ploidy: int, clone: Held, clone_ploidy: int) -> tuple[float, float]:
    """How many chromosomes the cell has that the clone lacks, and the reverse, at the clone's ploidy."""
    gaps = [cell[one] * clone_ploidy / ploidy - clone[one] for one in cell | clone]
    return sum(gap for gap in gaps if gap > 0), -sum(gap for gap in gaps if gap < 0)
