"""Which changes are clonal, and which cells make up each clone."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from functools import cache

from karyodesk.iscn.cell import Held, cell_karyotype, differences, expected_sex, ploidy_of
from karyodesk.iscn.complement import Chromosome, products, replaced
from karyodesk.iscn.karyotype import AUTOSOMES, SEX_CHROMOSOMES, Numerical, Term

CELLS_FOR_A_GAIN = 2  # or a structural change
CELLS_FOR_A_LOSS = 3

Copy = tuple[Term, int]  # the number tells a second copy from the first


@dataclass(frozen=True)
class Pattern:
    """The abnormalities of a cell or a clone, one term for each copy."""

    ploidy: int
    sex: str
    terms: frozenset[Copy]

    @property
    def normal(self) -> bool:
        return self.ploidy == 2 and not self.terms

    @property
    def losses(self) -> frozenset[Copy]:
        return frozenset(copy for copy in self.terms if _is_loss(copy[0]))

    @property
    def gains(self) -> frozenset[Copy]:
        """With the structural changes, for which the same rules hold."""
        return self.terms - self.losses

    def held(self) -> Held:
        held = Counter(Chromosome(label) for label in (*AUTOSOMES * self.ploidy, *self.sex))
        for term, _ in self.terms:
            (held.subtract if term.sign == "-" else held.update)(products(term))
            held.subtract(map(Chromosome, replaced(term)))
        return +held


class Population:
    """One person's cells, sorted into `clones`, `composites` and those `left_out`."""

    def __init__(self, cells: Mapping[str, Held], sex: str, neoplastic: bool, analysed: int) -> None:
        """`analysed` is the number of cells in the case, anyone else's included."""
        self._cells, self._neoplastic = cells, neoplastic
        self.found = {name: _pattern(held, sex) for name, held in cells.items()}
        # In neoplasia a cell is set against the patient's own sex chromosomes, whatever they are.
        self._normal = {
            name: found
            for name, found in self.found.items()
            if (found.normal if neoplastic else cell_karyotype(cells[name]).normal)
        }
        self.clonal = self._clonal_parts(analysed)
        self._held = {pattern: pattern.held() for pattern in set(self.clonal.values())}
        established = self._established()
        abnormal = any(pattern.terms for pattern in self._held)
        clones: dict[Pattern, list[str]] = {pattern: [] for pattern in established}
        mixed: dict[int, list[str]] = {}
        self.left_out: list[str] = []  # without a clonal change, yet unable to stand for a normal line
        for name, pattern in self.clonal.items():
            if abnormal and not pattern.terms and not self._fits(name, established):
                self.left_out.append(name)
            elif self._unexplained(name, established):
                mixed.setdefault(pattern.ploidy, []).append(name)
            else:
                clones[min(established, key=lambda clone: self._distance(name, clone))].append(name)
        self.clones = {pattern: names for pattern, names in clones.items() if names}
        self.composites = {self._union(names): names for names in mixed.values()}

    def _clonal_parts(self, analysed: int) -> dict[str, Pattern]:
        """Each cell without what too few cells share. What every cell shows is kept, however few they are."""
        cells = self.found
        seen = Counter((cell.ploidy, copy) for cell in cells.values() for copy in cell.terms)

        def clonal(ploidy: int, term: Term, copy: int) -> bool:
            here = seen[ploidy, (term, copy)]
            if not _is_loss(term):
                return here >= min(CELLS_FOR_A_GAIN, len(cells))
            # A line and its double bear out each other's losses.
            kin = seen[ploidy * 2, (term, copy * 2 + 1)]
            kin += 0 if ploidy % 2 else seen[ploidy // 2, (term, copy // 2)]
            return here >= min(CELLS_FOR_A_LOSS, analysed) or (here >= CELLS_FOR_A_GAIN and kin > 0)

        parts = {
            name: replace(cell, terms=frozenset(copy for copy in cell.terms if clonal(cell.ploidy, *copy)))
            for name, cell in cells.items()
        }
        # Two cells that share a gain may share losses too: 45,XX,der(9)t(9;17),-17 in both is no clone of 46.
        kept = dict(parts)
        for part in (part for part in set(parts.values()) if part.gains):
            names = [name for name in parts if parts[name] == part]
            pairs = [names, *_grouped({name: cells[name] for name in names if self._neoplastic})]
            for first, second in (pair for pair in pairs if len(pair) == CELLS_FOR_A_GAIN):
                kept[first] = kept[second] = replace(part, terms=cells[first].terms & cells[second].terms)
        # A normal cell is taken as it is, as 46,XY among 47,XXY, unless it can count with other normal ones.
        return kept | {n: found for n, found in self._normal.items() if kept[n] not in self._normal.values()}

    def _established(self) -> list[Pattern]:
        """The patterns that enough cells show."""
        shared = [p for p, size in Counter(self.clonal.values()).items() if size >= CELLS_FOR_A_GAIN]

        @cache
        def rivals(pattern: Pattern) -> list[Held]:
            whole = self._held[pattern]
            others = (self._held[other] for other in shared if other.ploidy == pattern.ploidy)
            return [theirs for theirs in others if theirs != whole and theirs.total() <= whole.total()]

        def shows(cell: Held, pattern: Pattern) -> bool:
            """A 45,X cell beside 46,X,r(X) ones may as well have lost the ring, and so shows no 46,XX."""
            return not any(cell <= theirs for theirs in rivals(pattern))

        sizes = Counter(pattern for name, pattern in self.clonal.items() if shows(self._cells[name], pattern))
        kept: list[Pattern] = []
        for pattern in sorted(sizes, key=lambda pattern: (-sizes[pattern], -self._held[pattern].total())):
            if sizes[pattern] >= min(self._needed(pattern, kept), len(self._cells)):
                kept.append(pattern)
        return [pattern for pattern in kept if not self._varies(pattern, kept)]

    def _needed(self, pattern: Pattern, larger: list[Pattern]) -> int:
        """The number of cells. A pattern that is a larger clone less some chromosomes counts as a loss."""
        if pattern in self._normal.values():
            return 1
        if pattern.normal:
            # A cell that has lost several chromosomes may have lost the abnormal ones among them.
            whole = any(len(self.found[name].losses) < 2 for name in self._showing(pattern))
            return 1 if whole or not any(other.terms for other in self._held) else CELLS_FOR_A_GAIN
        sources = [other for other in larger if self._remnant(self._held[pattern], pattern.ploidy, other)]
        # Broken spreads do not break alike.
        repeated = self._exactly(pattern) >= CELLS_FOR_A_GAIN
        subclone = pattern.gains and all(other.gains <= pattern.gains for other in sources)
        doubled = any(doubles(pattern, other) or doubles(other, pattern) for other in self._held)
        acquired = self._neoplastic and (doubled or (repeated and (pattern.ploidy == 1 or subclone)))
        return CELLS_FOR_A_LOSS if sources and not acquired else CELLS_FOR_A_GAIN

    def _varies(self, clone: Pattern, clones: list[Pattern]) -> bool:
        """Whether it is only a composite: no two cells have just its changes, and others have only some."""
        partial = (p for p in self._held if p.terms and p.ploidy == clone.ploidy and p not in clones)
        rare = self._exactly(clone) < CELLS_FOR_A_GAIN
        return self._neoplastic and rare and any(pattern.terms < clone.terms for pattern in partial)

    def _showing(self, pattern: Pattern) -> list[str]:
        return [name for name in self._cells if self.clonal[name] == pattern]

    def _exactly(self, pattern: Pattern) -> int:
        return sum(found == pattern for found in self.found.values())

    def _remnant(self, held: Held, ploidy: int, clone: Pattern) -> bool:
        """Whether losses alone lead there from the clone. A badly broken spread looks near-haploid."""
        return ploidy in (1, clone.ploidy) and held <= self._held[clone]

    def _fits(self, name: str, clones: list[Pattern]) -> bool:
        """Whether a cell without a clonal change can count with one of the clones."""
        pattern = self.clonal[name]
        if pattern.normal:
            return pattern in clones or any(self._remnant(self._cells[name], 2, clone) for clone in clones)
        return bool(clones)

    def _unexplained(self, name: str, clones: list[Pattern]) -> bool:
        """Whether a cell has a clonal abnormality that no clone reports, so that it needs a composite."""
        pattern = self.clonal[name]
        reported = {copy for clone in clones if clone.ploidy == pattern.ploidy for copy in clone.terms}
        new = pattern.terms - reported
        if any(self._remnant(self._cells[name], pattern.ploidy, clone) for clone in clones):
            # It is a clone less some chromosomes. What is left of a translocation is then nothing new.
            return bool(new) and new <= pattern.losses
        return bool(new) or not clones

    def _distance(self, name: str, clone: Pattern) -> tuple[float, bool, float]:
        """How many chromosomes the cell has that the clone lacks, and the reverse, at the clone's ploidy."""
        cell, theirs, own = self._cells[name], self._held[clone], self.clonal[name]
        gaps = [cell[one] * clone.ploidy / own.ploidy - theirs[one] for one in cell | theirs]
        return sum(gap for gap in gaps if gap > 0), clone != own, -sum(gap for gap in gaps if gap < 0)

    def _union(self, names: list[str]) -> Pattern:
        terms = frozenset().union(*(self.clonal[name].terms for name in names))
        return replace(self.clonal[names[0]], terms=terms)


def doubles(half: Pattern, whole: Pattern) -> bool:
    """Whether doubling the first comes much nearer to the second than to a cell without changes."""
    if whole.ploidy <= half.ploidy:
        return False
    doubled = half.held() + half.held()

    def gap(other: Held) -> int:
        unlike = (doubled - other) + (other - doubled)
        return sum(copies for one, copies in unlike.items() if one.label not in SEX_CHROMOSOMES)

    return 2 * gap(whole.held()) < gap(Pattern(half.ploidy * 2, "", frozenset()).held())


def _pattern(held: Held, sex: str) -> Pattern:
    ploidy = ploidy_of(held)
    expected = expected_sex(held, ploidy, sex)
    terms = Counter(differences(held, ploidy, expected))
    copies = frozenset((term, copy) for term, number in terms.items() for copy in range(number))
    return Pattern(ploidy, "".join(sorted(expected.elements())), copies)


def _is_loss(term: Term) -> bool:
    return isinstance(term, Numerical) and term.sign == "-"


def _grouped(cells: Mapping[str, Pattern]) -> Iterable[list[str]]:
    groups: dict[Pattern, list[str]] = {}
    for name, pattern in cells.items():
        groups.setdefault(pattern, []).append(name)
    return groups.values()
