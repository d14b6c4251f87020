"""python -m tests.endurance.fuzz FOLDER KIND=COUNT...

Each damaged input is used or is refused with a message. Its number is its seed.
"""

import logging
import random
import sqlite3
import sys
import warnings
from contextlib import closing, suppress
from dataclasses import replace
from functools import cache
from pathlib import Path

import imagecodecs
import numpy as np
from PIL import Image

from karyodesk.analysis.lab_profile import ProfileError, read_profile
from karyodesk.editor import review
from karyodesk.editor.editor import Editor
from karyodesk.editor.user_data import UserData
from karyodesk.iscn.checker import read, read_term
from karyodesk.iscn.derivatives import derivatives
from karyodesk.iscn.explanation import explain
from karyodesk.iscn.problem import IscnError
from karyodesk.model import findings, signing
from karyodesk.model.edits import EditError
from karyodesk.model.result import result
from karyodesk.page import export, report
from karyodesk.page.renderer import Renderer
from karyodesk.storage import case_format, catalogue, images, measurements
from karyodesk.storage.case_file import CaseFileError
from karyodesk.storage.channels import ChannelError, read_channels
from tests import signers, standin
from tests.endurance import capped, damage
from tests.formats.reading import unpack
from tests.iscn.test_checker import VALID
from tests.storage.test_images import COLOUR, DEEP, EXACT, GREY, saved, tiff

FOLDER = Path(sys.argv[1])
KEPT = unpack(case_format.FORMAT, FOLDER / "kept")
TURNED = Image.Exif()
TURNED[274] = 6
IMAGES = [
    *(data for data, _ in EXACT.values()),
    *(saved(pixels, "JPEG", progressive=p, exif=TURNED) for pixels in (GREY, COLOUR) for p in (False, True)),
    imagecodecs.jpeg8_encode(DEEP[..., 0].copy(), bitspersample=12),
    saved(COLOUR, "WEBP", exif=TURNED),
    saved(COLOUR, "PNG", exif=TURNED),
    *(saved(COLOUR, "TIFF", compression=way) for way in ("jpeg", "packbits", "tiff_lzw")),
    saved(GREY > 99, "TIFF", compression="group4"),
    saved(COLOUR, "TIFF", big_tiff=True),
    tiff(GREY, GREY, GREY, compression="zlib", description="DAPI"),
    tiff(np.dstack([GREY] * 6), photometric="minisblack", planarconfig="contig"),
]
BY_FORMAT = {}
for each in IMAGES:
    BY_FORMAT.setdefault(images.format_of(each), []).append(each)


def image(number):
    chance, path = random.Random(number), FOLDER / "image"
    kind = chance.choice([*BY_FORMAT, "TIFF", "TIFF"])
    clean = chance.choice(BY_FORMAT[kind])
    path.write_bytes(damage.of_bytes(clean, chance))
    with suppress(ChannelError):
        assert read_channels([path])
    try:
        pixels = images.read(path)[1]
    except images.ImageError:
        return "refused"
    assert pixels.size and pixels.shape[2:] in ((), (3,)) and np.isfinite(pixels).all()
    with suppress(images.ImageError):
        if np.array_equal(pixels, images.decode(clean)):
            return "unharmed"
    assert kind != "PNG", "its checksums could have told"
    return "altered"


@cache
def kept_case():
    with Editor.open(KEPT / "case.karyo", read_only=True) as editor:
        return editor.case


def iscn(number):
    text = damage.of_text(VALID, random.Random(number))
    with suppress(EditError, IscnError):
        findings.classes_of(term := text.rpartition(",")[2])
        assert derivatives(read_term(term))
    try:
        karyotype = read(text)
    except IscnError as error:
        for problem in error.problems:
            assert problem.message and 0 <= problem.span[0] <= problem.span[1] <= len(text)
            problem.repaired(text)
        return "refused"
    assert explain(karyotype)
    case = kept_case()
    assert result(replace(case, record=replace(case.record, karyotype=text, failure=""))).karyotype == str(
        karyotype
    )
    return "valid"


@cache
def live_text():
    """The JSON of the kept case's present state. It is little of the file."""
    query = """SELECT json FROM version WHERE id IN (SELECT version FROM cell) UNION ALL
        SELECT json FROM record WHERE step = (SELECT max(step) FROM record) UNION ALL
        SELECT json FROM report WHERE step = (SELECT max(step) FROM report)"""
    with closing(sqlite3.connect(KEPT / "case.karyo")) as db:
        return [text.encode() for (text,) in db.execute(query)]


def damaged_case(chance):
    data, text = (KEPT / "case.karyo").read_bytes(), chance.choice(live_text())
    kind, start = chance.choice(["file", "page", "page", "text", "text"]), chance.randrange(len(text) - 40)
    if kind == "text" and (at := data.rfind(text[max(start - 200, 0) : start + 40])) > 0:
        at += min(start, 200)
        return data[:at] + bytes([data[at] ^ 1 << chance.randrange(5)]) + data[at + 1 :]
    if kind == "page":
        at = 4096 * chance.choice([chance.randrange(14), chance.randrange(len(data) // 4096)])
        page = damage.of_bytes(data[at : at + 4096], chance)[:4096].ljust(4096, b"\0")
        return data[:at] + page + data[at + 4096 :]
    return damage.of_bytes(data, chance)


def forge_checksums(path):
    """As a stranger could, so that what lies behind the checksums is tried too."""
    with suppress(sqlite3.Error, ValueError), closing(sqlite3.connect(path)) as db, db:
        db.execute("DELETE FROM checksum")
        case_format.seal(db)


def case(number):
    path = FOLDER / "case.karyo"
    path.write_bytes(damaged_case(random.Random(number)))
    if forged := number % 2:
        forge_checksums(path)
    data = path.read_bytes()
    catalogue.entry(path)
    try:
        editor = Editor.open(path)
    except CaseFileError as error:
        assert path.name in str(error) and path.read_bytes() == data
        return "refused"
    with editor:
        try:
            outcome = use(editor)
        except CaseFileError:
            return "refused in part"
    assert forged or outcome == "unharmed", "its checksums could have told"
    return outcome


@cache
def kept_reports():
    with Editor.open(KEPT / "case.karyo", read_only=True) as editor:
        return editor.signatures.reports


def use(editor):
    """What the damage has left as it was need not be drawn again."""
    renderer, whole = (
        Renderer(editor.pixels),
        (editor.case, editor.signatures.reports) == (kept_case(), kept_reports()),
    )
    for cell in editor.case.cells:
        assert all(editor.image(each.digest) for each in cell.images + cell.sources)
    for step, subjects in editor.history():
        " ".join([step.kind, step.title, step.who, step.time, step.karyotype, *subjects])
    editor.checks(""), measurements.table(editor.case), editor.exchange.owed(), editor.content
    assert len(editor.signatures.verified) >= len(editor.signatures.revisions)
    signers.amend(editor)
    for cell in set(editor.case.cells) - set(kept_case().cells):
        review.ranked(editor.case, cell)
        export.export(renderer, cell, FOLDER / "karyogram.pdf")
        editor.edit(cell.id, "Accept all", review.accept_rest)
    for each in set(editor.signatures.reports) - set(kept_reports()):
        report.pdf(renderer, each)
    if editor.case.record != kept_case().record:
        report.pdf(renderer, signing.draft(editor.content, [], kept_reports()[0].letterhead))
    editor.undo()
    return "unharmed" if whole else "altered"


def lab_file(number):
    chance, user_data = random.Random(number), UserData(FOLDER)
    name, read_it = chance.choice(
        [("lab.json", user_data.lab), ("letterhead.json", lambda: user_data.letterhead("A4"))]
    )
    (FOLDER / name).write_bytes(damage.of_bytes((KEPT / name).read_bytes(), chance))
    try:
        read_it()
    except CaseFileError:
        return "refused"
    return "read"


def profile(number):
    clean, path = standin.profile(), FOLDER / "lab.karyolab"
    path.write_bytes(damage.of_bytes(clean.to_bytes(), random.Random(number)))
    try:
        assert read_profile(path).name == clean.name
    except ProfileError:
        return "refused"
    return "unharmed"


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    logging.disable()  # the codecs complain of each
    export.start_without_display()
    wanted = (argument.split("=") for argument in sys.argv[2:])
    faults = [fault for kind, count in wanted for fault in capped.try_all(globals()[kind], int(count))]
    sys.exit("\n\n".join(faults) or 0)
