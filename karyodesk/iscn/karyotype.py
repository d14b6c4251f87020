"""A karyotype as records. `str` of any of them is its ISCN. Spans take no part in comparisons."""

from dataclasses import dataclass, field, replace
from typing import Self

from karyodesk.iscn.problem import Span

AUTOSOMES = tuple(map(str, range(1, 23)))
SEX_CHROMOSOMES = ("X", "Y")
CHROMOSOMES = (*SEX_CHROMOSOMES, *AUTOSOMES)  # in ISCN's order
MARKER = "mar"
UNKNOWN = "?"
OR = " or "


@dataclass(frozen=True)
class Range:
    low: int
    high: int
    estimate: str = ""  # the >, < or ~ of >50dmin

    @classmethod
    def of(cls, number: int) -> Self:
        return cls(number, number)

    def __str__(self) -> str:
        return f"{self.estimate}{self.low}" if self.low == self.high else f"{self.low}~{self.high}"


ONE = Range.of(1)


@dataclass(frozen=True)
class Change:
    """One symbol with its parentheses, such as t(9;22)(q34;q11.2)."""

    symbol: str
    chromosomes: tuple[str, ...]
    breakpoints: tuple[tuple[str, ...], ...] = ()  # the bands of each chromosome
    detailed: tuple[str, ...] = ()  # instead, the band composition of each product
    doubtful: bool = False
    span: Span = field(default=(0, 0), compare=False, repr=False)

    def __str__(self) -> str:
        places = ";".join(self.detailed or map("".join, self.breakpoints))
        name = f"{UNKNOWN if self.doubtful else ''}{self.symbol}({';'.join(self.chromosomes)})"
        return f"{name}({places})" if places else name


@dataclass(frozen=True, kw_only=True)
class _Term:
    sign: str = ""
    doubtful: bool = False
    copies: Range = ONE
    origin: str = ""  # c, c?, mat, pat, dn, inh, dmat, dpat or dinh
    alternatives: "tuple[Term, ...]" = ()  # other readings; the clone is worked out from the first
    cells: int | None = None  # how many of a composite's cells have it
    span: Span = field(default=(0, 0), compare=False, repr=False)

    def bare(self) -> Self:
        """The abnormality itself, whatever its number and origin."""
        return replace(self, sign="", doubtful=False, copies=ONE, origin="", alternatives=(), cells=None)

    def _around(self, body: str) -> str:
        text = self.sign + (UNKNOWN if self.doubtful else "") + body
        if self.copies != ONE:
            text += f"×{self.copies}"
        text += f" {self.origin}" if self.origin and text[-1].islower() else self.origin
        return OR.join([text, *map(str, self.alternatives)]) + (
            "" if self.cells is None else f"[{self.cells}]"
        )


@dataclass(frozen=True)
class Numerical(_Term):
    chromosome: str

    def __str__(self) -> str:
        return self._around(self.chromosome)


@dataclass(frozen=True)
class Unidentified(_Term):
    symbol: str = MARKER  # or r, dmin, ace, inc
    amount: Range = ONE
    number: int | None = None  # tells mar1 from mar2

    def __str__(self) -> str:
        amount = "" if self.amount == ONE else self.amount
        return self._around(f"{amount}{self.symbol}{'' if self.number is None else self.number}")


@dataclass(frozen=True)
class Variant(_Term):
    chromosome: str
    feature: str  # such as qh+

    def __str__(self) -> str:
        return self._around(self.chromosome + self.feature)


@dataclass(frozen=True)
class Rearrangement(_Term):
    changes: tuple[Change, ...]  # the first names the chromosome; any others say how it arose

    @property
    def head(self) -> Change:
        return self.changes[0]

    def __str__(self) -> str:
        return self._around("".join(map(str, self.changes)))


Term = Numerical | Unidentified | Variant | Rearrangement


@dataclass(frozen=True)
class Parent:
    symbol: str  # idem, sl or sdl
    number: int | None = None
    times: int = 1

    def __str__(self) -> str:
        name = self.symbol if self.number is None else f"{self.symbol}{self.number}"
        return name if self.times == 1 else f"{name}×{self.times}"


@dataclass(frozen=True)
class Clone:
    count: Range
    sex: str = ""  # the normal sex chromosomes, as listed
    terms: tuple[Term, ...] = ()
    sex_origin: str = ""  # the c of 48,XXYc,+8
    parent: Parent | None = None
    ploidy: int | None = None  # only where it is written
    cells: int | None = None
    composite: bool = False
    donor: bool = False
    multiple: "tuple[Clone, int] | None" = None  # a line in parentheses, and how many times over
    span: Span = field(default=(0, 0), compare=False, repr=False)
    count_span: Span = field(default=(0, 0), compare=False, repr=False)
    sex_span: Span = field(default=(0, 0), compare=False, repr=False)  # or the parent's

    @property
    def normal(self) -> bool:
        abnormal = any(not isinstance(term, Variant) for term in self.terms)
        return self.count == Range.of(46) and self.sex in ("XX", "XY", "U") and not abnormal

    def __str__(self) -> str:
        count = str(self.count) + ("" if self.ploidy is None else f"<{self.ploidy}n>")
        if self.multiple:
            count += f"({self.multiple[0]})×{self.multiple[1]}"
        parts = (count, self.parent or self.sex + self.sex_origin, *self.terms)
        cells = "" if self.cells is None else f"[{'cp' if self.composite else ''}{self.cells}]"
        return ",".join(str(part) for part in parts if part) + cells


@dataclass(frozen=True)
class Karyotype:
    clones: tuple[Clone, ...]
    mosaic: str = ""  # mos or chi
    transplant: bool = False  # written with //, the recipient's clones before the donor's
    molecular: str = ""  # a result such as ".ish ...", kept as typed and not checked

    @property
    def normal(self) -> bool:
        """Two normal lines in one person are not, unless one is a donor's."""
        return all(clone.normal for clone in self.clones) and len(self.clones) <= 1 + self.transplant

    def __str__(self) -> str:
        own, donor = ("/".join(str(c) for c in self.clones if c.donor == side) for side in (False, True))
        return f"{self.mosaic} ".lstrip() + own + ("//" if self.transplant else "") + donor + self.molecular


def usual_ploidy(count: int) -> int:
    """ISCN's levels: near-haploid up to 34, near-diploid to 57, near-triploid to 80, and so on."""
    return max(1, round(count / 23))


def plain(chromosome: str) -> str:
    """Without the doubt of ?7 or the arm of 6p."""
    return chromosome.strip("?pq") or UNKNOWN
