"""A copy of a case for teaching or a second opinion. It is built up from what is known to name nobody."""

import tempfile
from collections.abc import Callable, Iterator, Mapping
from contextlib import closing
from dataclasses import dataclass, replace
from pathlib import Path

from karyodesk.model.assay import held, layers
from karyodesk.model.case import Case, Cell, Chromosome, Image, digest_of
from karyodesk.model.record import CONSTITUTIONAL, NEOPLASTIC, Record
from karyodesk.model.status import distinct
from karyodesk.model.summary import standing
from karyodesk.progress import steps
from karyodesk.storage.blanking import anonymous, blanked, outlines_in, trusted
from karyodesk.storage.case_file import CaseFile
from karyodesk.storage.images import Pixels, encode
from karyodesk.storage.spool import Spool


@dataclass(frozen=True)
class LeftOut:
    cells: int  # excluded, further images of another, or with nothing to keep
    proposals: int  # in the other cells; nobody has accepted them, and they could be writing

    def __str__(self) -> str:
        sentences = [
            "All but the chromosomes and other confirmed objects is blanked. "
            "Writing inside the images stays only where it lies on one of them, so look before you share it."
        ]
        if self.cells:
            sentences.append(f"Cells left out, as excluded, repeated or without such objects: {self.cells}.")
        if self.proposals:
            sentences.append(f"Doubtful proposals left out, until they are accepted: {self.proposals}.")
        return " ".join(sentences)


def write(case: Case, pixels_of: Callable[[str], Pixels], path: Path) -> LeftOut:
    """Raises CaseFileError, and never replaces a file."""
    files = Spool()
    cells: dict[int, Cell] = {}
    proposals = 0
    for original in steps([cell for cell in distinct(case) if not cell.excluded], "Blanking cells"):
        cell, renamed = trusted(original), {}  # the digest of the original would link the copy to it
        for digest, pixels in _pictures(cell, pixels_of):
            data = encode(pixels)
            renamed[digest] = digest_of(data)
            files[renamed[digest]] = data
        if renamed:
            cells[len(cells) + 1] = _cell(cell, len(cells) + 1, renamed)
            proposals += len(original.chromosomes) - len(cell.chromosomes)
    record = Record(
        study_type=NEOPLASTIC if case.record.study_type.neoplastic else CONSTITUTIONAL,
        mos=case.record.mos,
        edition=case.record.edition,
        sex_chromosomes=case.record.sex_chromosomes,
        recipient=case.record.recipient,
        assay=case.record.assay,
        assay_data=anonymous(case.record).assay_data,
    )
    karyotype = standing(Case(tuple(cells.values()), record))
    with tempfile.TemporaryDirectory() as folder, closing(CaseFile.create(Path(folder, path.name))) as file:
        file.write("engine", "Anonymous copy", cells, files, record, karyotype, stamped=False)
        file.copy_to(path)
    return LeftOut(len(case.cells) - len(cells), proposals)


def _pictures(cell: Cell, pixels_of: Callable[[str], Pixels]) -> Iterator[tuple[str, Pixels]]:
    """Those with something to keep. Not its `sources`, which are whole files with their metadata."""
    derived = [*filter(None, [cell.colours]), *layers(cell)]
    for image in cell.images:
        if outlines := outlines_in(cell, image.digest):
            size = pixels_of(image.digest).shape[:2]
            for digest in (image.digest, *(derived if image == cell.images[0] else ())):
                pixels = pixels_of(digest)
                # Some layers are tables, and no pictures.
                yield digest, blanked(pixels, outlines, cell.width) if pixels.shape[:2] == size else pixels


def _cell(cell: Cell, number: int, renamed: Mapping[str, str]) -> Cell:
    def bare(c: Chromosome) -> Chromosome:
        return replace(c, image=renamed[c.image], pose=replace(c.pose, notes=()))

    images = [image for image in cell.images if image.digest in renamed]
    count = cell.count and replace(
        cell.count,
        dots=tuple(replace(d, image=renamed[d.image]) for d in cell.count.dots if d.image in renamed),
    )
    assay_data = tuple(
        (field.name, field.with_images(value, tuple(renamed[digest] for digest in field.images(value))))
        for field, value in held(cell)
        if cell.images[0].digest in renamed
    )
    return Cell(
        number,
        f"Cell {number}",
        tuple(Image(renamed[i.digest], f"Image {n}", i.pixel_size) for n, i in enumerate(images, 1)),
        tuple(map(bare, cell.chromosomes)),
        analysed=cell.analysed,
        stain=cell.stain,
        method=cell.method,
        model=cell.model,
        dark_field=cell.dark_field,
        width=cell.width,
        simulated=cell.simulated,
        view=cell.view,
        alternatives=cell.alternatives,
        region=cell.region,
        double_minutes=cell.double_minutes,
        minutes_counted=cell.minutes_counted,
        quality=cell.quality,
        band_level=cell.band_level,
        count=count,
        karyotyped=cell.karyotyped,
        cleared=cell.cleared,
        noted=cell.noted,
        refuted=cell.refuted,
        colours=renamed.get(cell.colours, ""),
        assay_data=assay_data,
        next_id=cell.next_id,
    )
