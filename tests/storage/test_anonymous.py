import getpass
import io
import sqlite3
from contextlib import closing
from dataclasses import fields, is_dataclass, replace
from datetime import UTC, date, datetime

import numpy as np
import pytest
import tifffile
from scipy import ndimage

from karyodesk.assays.chromatin.records import HEADLINES, NUCLEI, Nucleus
from karyodesk.assays.mfish.records import PAINT, Paint
from karyodesk.editor import review
from karyodesk.editor.editor import Editor
from karyodesk.model import clearing, counting, edits, findings, variants
from karyodesk.model.case import Case, Cell, Chromosome, Image
from karyodesk.model.notice import Notice
from karyodesk.model.outline import Outline
from karyodesk.model.presentation import Note, Pose
from karyodesk.model.record import Counts, OutsideResult, Record, StudyType
from karyodesk.model.report import Letterhead
from karyodesk.model.review_entry import ReviewEntry, Subject
from karyodesk.model.settlement import Settlement
from karyodesk.model.template import Taken, Template
from karyodesk.model.worksheet import MicroscopeCell, Spread
from karyodesk.storage import anonymous
from tests import signers, standin

MARK = "Identifying"


@pytest.mark.parametrize("kind", [np.uint8, np.uint16, np.float32])
def test_the_copy_holds_pixels_and_chromosomes_and_nothing_that_was_typed(tmp_path, monkeypatch, kind):
    monkeypatch.setattr(getpass, "getuser", lambda: MARK)
    pixels, file = standin.pixels().astype(kind), io.BytesIO()
    tifffile.imwrite(file, pixels, description=MARK)
    typed = {field.name: MARK for field in fields(Record) if field.type is str}
    typed |= {"assay": "", "sex_chromosomes": "", "karyotype": f"46,XX.ish {MARK}"}
    record = Record(**typed, born=date(1990, 4, 3), study_type=StudyType(MARK, Counts()))
    noted = Pose(notes=(Note((1.0, 1.0), (1.0, 1.0), MARK),))

    def annotate(cell):
        cell = edits.change_each(cell, [1, 2], lambda c: replace(c, pose=noted))
        cell = counting.confirm(review.accept_rest(edits.remove(cell, [2])))
        return replace(cell, slide=MARK, coordinates=MARK, notice=Notice("wrong_kit", (MARK,)))

    with Editor.create(tmp_path / "case.karyo", record) as editor:
        editor.add_images([(f"{MARK}.tif", file.getvalue()), (f"{MARK}.png", standin.png())])
        editor.remove_cell(2)
        editor.take_proposal(1, standin.Metaphase(standin.pixels()).propose())
        editor.edit(1, MARK, annotate)
        signers.sign(editor, "analyst", replace(signers.ANALYST, name=MARK), Letterhead(MARK))
        anonymous.write(editor.case, editor.pixels, tmp_path / "copy.karyo")
        [cell] = editor.case.cells

    original, copy = ((tmp_path / name).read_bytes() for name in ("case.karyo", "copy.karyo"))
    for trace in (MARK, "1990-04-03", cell.images[0].digest, f"{datetime.now(UTC):%Y-%m-}"):
        assert trace.encode() in original and trace.encode() not in copy
    with Editor.open(tmp_path / "copy.karyo") as opened:
        [same] = opened.case.cells
        kept = opened.pixels(same.chromosomes[0].image)
        assert kept.dtype == kind and kept.shape == pixels.shape
        for outline in (c.outline for c in cell.chromosomes):
            assert np.array_equal(kept[outline.window][outline.mask], pixels[outline.window][outline.mask])
        assert cell.set_aside and all((kept[c.outline.window] == 240).all() for c in cell.set_aside)
        assert [(c.outline, c.label, c.decided) for c in same.chromosomes] == [
            (c.outline, c.label, c.decided) for c in cell.chromosomes
        ]
        assert {dot.image for dot in same.count.dots} == {same.images[0].digest}
        assert (len(opened.history()), opened.signatures.reports, opened.undo_title) == (1, [], None)


def test_no_note_of_the_user_lies_beside_the_copy_even_for_a_moment(tmp_path, monkeypatch):
    shared, seen = tmp_path / "shared", []
    shared.mkdir()
    with Editor.create(tmp_path / "case.karyo") as editor:
        editor.add_images([("cell.png", standin.png())])
        # A kill would leave what lies there while a note is being written.
        monkeypatch.setattr(getpass, "getuser", lambda: seen.extend(shared.iterdir()) or MARK)
        anonymous.write(editor.case, editor.pixels, shared / "copy.karyo")
    assert not seen and [path.name for path in shared.iterdir()] == ["copy.karyo"]


def bar(number, top, left, whole=1.0, decided=(), image="field"):
    outline = Outline.from_mask(np.ones((40, 10), bool), top, left)
    reading = replace(standin.reading(outline), whole=whole)
    return Chromosome(
        number, image, outline, reading.axis, 0.4, "1", whole, reading=reading, decided=frozenset(decided)
    )


def copied(tmp_path, *cells):
    """In the originals every pixel differs from its neighbours, as if there were writing everywhere."""
    noise = np.random.default_rng(0).integers(0, 60_000, (300, 400), np.uint16)
    left_out = anonymous.write(Case(cells), lambda digest: noise + len(digest), tmp_path / "copy.karyo")
    return left_out, Editor.open(tmp_path / "copy.karyo")


FIELD = Image("field", "field.png")
SPREAD = (bar(1, 100, 100), bar(2, 100, 300), bar(3, 230, 200))


def test_excluded_cells_and_images_without_chromosomes_are_left_out(tmp_path):
    label = Image("label photograph", "label.png")
    letters = tuple(bar(n, 50, 30 * n, 1.0 if n == 1 else 0.5, image=label.digest) for n in range(1, 6))
    left_out, copy = copied(
        tmp_path,
        Cell(1, "excluded", (FIELD,), SPREAD, excluded=True),
        Cell(2, "empty", (label,), analysed=True),
        Cell(3, "letters taken for chromosomes", (label,), letters),
        Cell(4, "with the label as a further image", (FIELD, label), SPREAD),
    )
    with copy:
        [cell] = copy.case.cells
        assert (cell.name, len(cell.images), len(cell.chromosomes)) == ("Cell 1", 1, 3)
    assert left_out == anonymous.LeftOut(cells=3, proposals=0)
    with closing(sqlite3.connect(tmp_path / "copy.karyo")) as database:
        assert database.execute("SELECT count(*) FROM image").fetchone() == (1,)


def test_writing_is_blanked_in_every_plane_though_it_was_proposed_or_set_aside(tmp_path):
    within, letter, marker = bar(4, 150, 200, 0.3), bar(5, 5, 5, 0.6), bar(6, 250, 5, 0.1, ["outline"])
    nuclei = tuple(
        Nucleus(bar(0, 5, left).outline, tuple(dict.fromkeys(HEADLINES).items()), confirmed)
        for left, confirmed in ((200, True), (300, None))
    )
    cell = Cell(
        1,
        "cell",
        (FIELD,),
        (*SPREAD, within, letter, marker),
        (bar(7, 5, 40, decided=["outline"]),),
        colours="false colours",
    )
    cell = NUCLEI.put(PAINT.put(cell, Paint("ASI", (), (), 10, ("dye",))), nuclei)
    left_out, copy = copied(tmp_path, cell)
    with copy:
        [same] = copy.case.cells
        assert [c.id for c in same.chromosomes] == [1, 2, 3, 4, 6] and not same.set_aside
        assert NUCLEI.of(same) == nuclei[:1]
        kept = Outline.union(one.outline for one in (*same.chromosomes, *NUCLEI.of(same))).within(
            0, 0, 300, 400
        )
        for digest in (same.images[0].digest, same.colours, *PAINT.of(same).layers):
            pixels = copy.pixels(digest)
            assert np.ptp(pixels[~ndimage.binary_dilation(kept, np.ones((5, 5)))]) == 0 < np.ptp(pixels[kept])
    assert "until they are accepted: 1." in str(left_out)


def test_two_cells_of_one_field_each_keep_their_own_chromosomes(tmp_path):
    cells = (Cell(n, "cell", (FIELD,), (SPREAD[n],), spread=Spread(bytes(8 * n))) for n in (1, 2))
    _, copy = copied(tmp_path, *cells)
    with copy:
        first, second = (copy.pixels(cell.images[0].digest) for cell in copy.case.cells)
    window = SPREAD[1].outline.window
    assert np.ptp(first[window]) > 0 == np.ptp(second[window])


# Text that the program writes or checks. Any other may have been typed, also in a field that is added later.
CONTROLLED = {
    "assay",
    "digest",
    "image",
    "label",
    "guess",
    "abnormality",
    "origin",
    "variant",
    "clone",
    "foreground",
    "model",
    "colours",
    "sex_chromosomes",
}


def typed_everywhere(value):
    if isinstance(value, tuple):
        return tuple(map(typed_everywhere, value))
    if not is_dataclass(value):
        return value
    free = {f.name: MARK for f in fields(value) if f.type in (str, "str") and f.name not in CONTROLLED}
    return replace(value, **{f.name: typed_everywhere(getattr(value, f.name)) for f in fields(value)} | free)


def test_no_field_of_free_text_reaches_the_copy(tmp_path):
    with Editor.create(tmp_path / "case.karyo") as editor:
        editor.add_images([("cell.png", standin.png())])
        editor.take_proposal(1, standin.Metaphase(standin.pixels()).propose())
        editor.edit(1, "Review", lambda c: clearing.clear(counting.confirm(review.accept_rest(c)), "1"))
        record = Record(
            microscope=(MicroscopeCell("", "", 46),),
            outside=(OutsideResult("", "", False),),
            template=Taken(Template("", "normal", ""), ""),
            review=(ReviewEntry(Subject(), "", "", "", "", datetime.now(UTC)),),
            settlements=(Settlement("markers", "", "other"),),
        )
        case = typed_everywhere(replace(editor.case, record=record))
        record = case.record
        assert case.cells[0].slide == record.study_type.name == record.routing.assignee_name == MARK
        assert record.order_id == record.review[0].comment == record.outside[0].result == MARK
        assert anonymous.write(case, editor.pixels, tmp_path / "copy.karyo").cells == 0
    assert MARK.encode() not in (tmp_path / "copy.karyo").read_bytes()


@pytest.mark.parametrize("enter", [findings.record, variants.note])
@pytest.mark.parametrize("text", [MARK, f"inv(1)(p22q31){MARK}", f"1qh+ {MARK}"])
def test_an_abnormality_its_origin_and_a_variant_take_no_free_text(enter, text):
    with pytest.raises(edits.EditError, match="cannot be read"):
        enter(Cell(1, "cell", (FIELD,), SPREAD), [1], text)


def test_no_signer_and_no_reason_of_theirs_reaches_the_copy(editor, tmp_path):
    editor.person = f"{MARK} worker"
    signers.ready(editor)
    for role, person in (("analyst", signers.ANALYST), ("reviewer", signers.REVIEWER)):
        signers.sign(editor, role, replace(person, name=f"{MARK} {role}", reset_by=MARK), Letterhead(MARK))
    signers.amend(editor, MARK)
    settled = tuple(replace(each, note=MARK) for each in editor.case.record.settlements)
    assert settled
    editor.set_record(MARK, replace(editor.case.record, settlements=settled))
    assert anonymous.write(editor.case, editor.pixels, tmp_path / "copy.karyo").cells == 0
    assert MARK.encode() not in (tmp_path / "copy.karyo").read_bytes()
    with Editor.open(tmp_path / "copy.karyo") as copy:
        assert not copy.signatures.revisions and not copy.file.reason_to_amend
