"""M-FISH on adir's dev cells. The dyes' names are given, as files give them; the kit is not."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np

from karyodesk.analysis.analyzer import Analyzer
from karyodesk.analysis.arrays import Array
from karyodesk.analysis.pairing.exchanges import Exchange, exchanges
from karyodesk.assays.mfish.method.painting import Painting, paint
from karyodesk.assays.mfish.method.planes import moved
from karyodesk.assays.mfish.method.proposal import propose
from karyodesk.benchmarks import BenchmarkError, accuracy, scoring
from karyodesk.benchmarks.assays.swaps import Sizes, swapped
from karyodesk.editor.proposals import proposed_cell
from karyodesk.model.proposal import CLASSES, NoMetaphaseError, Proposal
from karyodesk.storage import coco
from karyodesk.training.mfish import painted_cells

TRANSLOCATIONS = {"46": ("9", "22"), "52": ("4", "9")}  # by the source's karyotype code
SWAPS_A_CELL = 3  # of each size
SIZES: dict[Sizes, str] = {(10, 10): "10mb", (20, 20): "20mb", (40, 40): "40mb", (5, 20): "unequal"}


def run(data: Path) -> dict[str, float]:
    if not (data / "adir" / accuracy.SPLIT).is_file():
        raise BenchmarkError(f"{data} holds no adir/{accuracy.SPLIT}")
    truths, analyzer = accuracy.load(data / "adir" / accuracy.SPLIT), Analyzer()
    seen: list[scoring.Observation] = []
    right = labelled = 0
    false_exchanges, random = [], np.random.default_rng(0)
    for cell in painted_cells(data, "dev"):
        (dapi, dyes), classes, truth = cell.planes(), cell.classes(), truths[cell.path]
        single = (classes > 0) & (classes <= len(CLASSES))
        labelled += int(single.sum())
        annotations = []
        found: tuple[Exchange, ...] = ()
        try:
            painting = paint([dapi, *dyes], ["DAPI", *cell.dyes])
            right += int((painting.classes == classes)[single].sum())
            proposal = propose(painting, analyzer.open(dapi, "DAPI"))
            proposed = proposed_cell(cell.path.name, b"", proposal)
            annotations, found = coco.annotations(proposed, dapi.shape), exchanges(proposed.chromosomes)
            if truth.finding == "normal":
                false_exchanges.append(len(found))
                seen += _made(analyzer, [dapi, *dyes], painting, proposal.chromosomes, random)
        except NoMetaphaseError:
            pass  # counts as all missed
        seen += scoring.observe(truth, annotations)
        if partners := TRANSLOCATIONS.get(cell.code):
            name, shown = f"t{'_'.join(partners)}", [e for e in found if e.labels == partners]
            seen += [(f"{name}_shown", bool(shown)), (f"{name}_reciprocal", any(e.reciprocal for e in shown))]
    figures = {
        name: value
        for name, value in scoring.figures(seen).items()
        if name in ("class", "found", "corrections", "count_right")
        or name.endswith(("_shown", "_reciprocal"))
    }
    figures |= {
        "pixels": 100 * right / labelled,
        "false_exchanges_per_cell": float(np.mean(false_exchanges or 0)),
    }
    return {f"mfish_{name}": round(value, 2) for name, value in figures.items()}


def _made(
    analyzer: Analyzer,
    planes: Sequence[Array],
    painting: Painting,
    cell: Sequence[Proposal],
    random: np.random.Generator,
) -> Iterator[scoring.Observation]:
    """Whether each exchange that is made in a normal cell shows, once the cell is analysed afresh."""
    places = zip((0, *painting.dye_planes), ((0.0, 0.0), *painting.shifts), strict=True)
    registered = np.dstack([moved(planes[index].astype(np.float32), shift) for index, shift in places])
    for _ in range(SWAPS_A_CELL):
        changed, made = swapped(registered, cell, painting.width, list(SIZES), random)
        dapi, *dyes = np.moveaxis(changed, -1, 0).copy()
        again = paint([dapi, *dyes], ["DAPI", *painting.kit.dyes], painting.kit)
        proposed = proposed_cell("", b"", propose(again, analyzer.open(dapi, "DAPI")))
        found = [set(exchange.labels) for exchange in exchanges(proposed.chromosomes)]
        yield from ((f"made_{SIZES[sizes]}_shown", set(partners) in found) for sizes, partners in made)
