"""A copy of a case for teaching or a second opinion. It is built up from what is known to name nobody."""

import tempfile
from collections.abc import Callable, Mapping
from contextlib import closing
from dataclasses import replace
from pathlib import Path

from karyodesk.model.case import Case, Cell, Chromosome, Image, digest_of
from karyodesk.model.record import CONSTITUTIONAL, NEOPLASTIC, Record
from karyodesk.model.result import standing
from karyodesk.storage.case_file import CaseFile
from karyodesk.storage.images import Pixels, encode

CAUTION = "Its pixels are unchanged, so look for writing inside the images before you share it."


def write(case: Case, pixels_of: Callable[[str], Pixels], path: Path) -> None:
    """Raises CaseFileError, and never replaces a file."""
    files: dict[str, bytes] = {}
    renamed: dict[str, str] = {}  # the digest of the original would link the copy to it
    for digest in (digest for cell in case.cells for digest in _pictures(cell)):
        data = encode(pixels_of(digest))
        renamed[digest] = digest_of(data)
        files[renamed[digest]] = data
    cells = {number: _cell(cell, number, renamed) for number, cell in enumerate(case.cells, 1)}
    record = Record(
        profile=NEOPLASTIC if case.record.profile.neoplastic else CONSTITUTIONAL,
        mos=case.record.mos,
        edition=case.record.edition,
        sex_chromosomes=case.record.sex_chromosomes,
        assay=case.record.assay,
        calibration=case.record.calibration and replace(case.record.calibration, name="Calibration"),
    )
    karyotype = standing(Case(tuple(cells.values()), record))
    with tempfile.TemporaryDirectory() as folder, closing(CaseFile.create(Path(folder, path.name))) as file:
        file.write("engine", "Anonymous copy", cells, files, record, karyotype, stamped=False)
        file.copy_to(path)


def _pictures(cell: Cell) -> list[str]:
    """Not its `sources`, which are whole files with their metadata."""
    layers = cell.paint.layers if cell.paint else ()
    return [*(image.digest for image in cell.images), *filter(None, [cell.colours]), *layers]


def _cell(cell: Cell, number: int, renamed: Mapping[str, str]) -> Cell:
    def bare(c: Chromosome) -> Chromosome:
        return replace(c, image=renamed[c.image], pose=replace(c.pose, notes=()))

    count = cell.count and replace(
        cell.count, dots=tuple(replace(dot, image=renamed[dot.image]) for dot in cell.count.dots)
    )
    paint = cell.paint and replace(
        cell.paint,
        kit="Own kit" if cell.paint.own_kit else cell.paint.kit,
        layers=tuple(renamed[digest] for digest in cell.paint.layers),
    )
    return Cell(
        number,
        f"Cell {number}",
        tuple(Image(renamed[image.digest], f"Image {n}") for n, image in enumerate(cell.images, 1)),
        tuple(map(bare, cell.chromosomes)),
        tuple(map(bare, cell.set_aside)),
        analysed=cell.analysed,
        stain=cell.stain,
        method=cell.method,
        model=cell.model,
        dark_field=cell.dark_field,
        width=cell.width,
        simulated=cell.simulated,
        view=cell.view,
        alternatives=cell.alternatives,
        awaited=tuple(renamed[digest] for digest in cell.awaited),
        quality=cell.quality,
        band_level=cell.band_level,
        count=count,
        karyotyped=cell.karyotyped,
        excluded=cell.excluded,
        cleared=cell.cleared,
        noted=cell.noted,
        colours=renamed.get(cell.colours, ""),
        paint=paint,
        scoring=cell.scoring,
        nuclei=cell.nuclei,
        next_id=cell.next_id,
    )
