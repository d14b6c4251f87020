"""What a lab looks for on the sheet: size, greys, arrows, the heading and the scale bar."""

from dataclasses import replace
from pathlib import Path
from xml.etree import ElementTree

import cv2
import numpy as np
import pytest
from PIL import Image

from karyodesk.iscn import bands
from karyodesk.model import arrows, findings
from karyodesk.model.case import ASPECTS, Case
from karyodesk.model.edits import fraction_along
from karyodesk.model.outline import Outline
from karyodesk.model.presentation import Note, View
from karyodesk.model.record import Record
from karyodesk.model.report import Letterhead, Report, compose
from karyodesk.model.wording.origin import case_name, origin
from karyodesk.page import cutout, export, notes
from karyodesk.page.geometry import upright_transform
from karyodesk.page.layout import FIELD, FOOTER, SHEET, lay_out, lay_out_partial
from karyodesk.page.renderer import Renderer
from karyodesk.page.report_figures import partial_cells
from karyodesk.storage import case_file_reports
from tests.page.drawn import NORMAL, drawn_cell

pytestmark = pytest.mark.usefixtures("qapp")
PHILADELPHIA = "t(9;22)(q34;q11.2)"


def reviewed(labels=NORMAL, abnormality="", ids=(9, 22)):
    cell, pixels = drawn_cell(labels)
    cell = replace(cell, chromosomes=tuple(replace(c, decided=ASPECTS) for c in cell.chromosomes))
    return findings.record(cell, ids, abnormality) if abnormality else cell, pixels


def texts(cell, pixels, folder, said=""):
    export.export(Renderer(lambda _: pixels), cell, folder / "page.svg", said)
    return [text.text for text in ElementTree.parse(folder / "page.svg").iterfind(".//{*}text")]


def test_the_chromosomes_fill_the_sheet():
    layout = lay_out(drawn_cell()[0])
    rows = {}
    for slot in layout.slots:
        rows.setdefault(slot.baseline, []).extend(p.box for p in slot.placements)
    tall = sum(max(box.height for box in row) for row in rows.values()) / SHEET.height
    wide = max(sum(box.width for box in row) for row in rows.values()) / SHEET.width
    assert max(tall, wide) > 0.72


def test_dull_bands_take_the_range_of_greys_and_keep_their_order():
    cell, pixels = drawn_cell(["1"])
    [c] = cell.chromosomes
    rows = np.arange(pixels.shape[0])[:, None]
    pixels = np.where(pixels < 230, 120 + 30 * np.sin(rows / 2), 230).astype(np.uint8)
    levels = cutout.agree([cutout.measure(pixels, c.outline, False)], False)

    def printed(source):
        flat, transform = np.full_like(pixels, source), upright_transform(c.outline, c.axis)
        picture = cutout.cut_out(flat, c.outline, transform, levels, View().tone, 14, 1)
        return int(picture[len(picture) // 2, picture.shape[1] // 2, 0])

    assert printed(90) < 25 and 195 < printed(150) < 225
    shades = [printed(source) for source in range(70, 230, 10)]
    assert shades == sorted(set(shades))  # neither a pale satellite nor a crossing is cut off


@pytest.mark.parametrize("step", [2, 3])
def test_a_chromosome_that_is_shown_small_keeps_its_bands_in_their_places(step):
    rows, columns = np.ogrid[:400, :120]
    mask = (abs(columns - 60) < 24) & (abs(rows - 200) < 149)
    pixels = np.where(mask, 120 + 60 * np.sin(rows / 6), 230).astype(np.uint8)
    outline = Outline.from_mask(mask)
    transform = upright_transform(outline, ((52, 60), (348, 60)))
    levels = cutout.agree([cutout.measure(pixels, outline, False)], False)
    full, small = (
        cutout.cut_out(pixels, outline, transform, levels, View().tone, 47, cutout.enlargement(47, shown))
        for shown in (1, 1 / step)
    )
    assert len(small) == pytest.approx(len(full) / step, abs=1)
    expected = cv2.resize(full, small.shape[1::-1], interpolation=cv2.INTER_AREA)
    assert abs(small.astype(int) - expected)[3:-3, 3:-3].max() <= 6


@pytest.mark.parametrize(
    ("abnormality", "count"),
    [
        ("del(5)(q13)", 1),
        ("del(5)(q13q33)", 1),
        ("inv(5)(p13q31)", 2),
        ("add(5)(p15)", 1),
        ("i(5)(p10)", 1),
        ("ins(5;2)(p14;q22q32)", 2),
        ("r(5)(p15q35)", 2),
        ("der(5)", 0),
    ],
)
def test_each_place_where_a_derivative_broke_has_an_arrow(abnormality, count):
    cell, _ = reviewed(["5", "5"], abnormality, [1])
    normal, abnormal = lay_out(cell).placements
    assert (abnormal.chromosome.id, len(abnormal.notes), normal.notes) == (1, count, ())
    assert all(notes.shape_of(abnormal, note).tip[0] > abnormal.box.right - 1 for note in abnormal.notes)


def test_an_arrow_stands_at_its_band_between_the_centromere_and_the_end():
    cell, _ = reviewed(["5"], "inv(5)(q13q31)", [1])
    [c], waist, length = cell.chromosomes, bands.centromere("5", 400), bands.length("5", 400)
    shares = [(np.mean(bands.span("5", band, 400)) - waist) / (length - waist) for band in ("q13", "q31")]
    found = [fraction_along(c.axis, note.at) for note in arrows.notes_of(cell.view, c)]
    assert found == pytest.approx([0.4 + 0.6 * share for share in shares], abs=1e-3)


def test_text_leaves_the_arrows_following_and_an_own_arrow_replaces_them():
    cell, _ = reviewed(["5"], "inv(5)(q13q31)", [1])
    [c], view = cell.chromosomes, cell.view
    automatic, text = arrows.notes_of(view, c), Note(c.axis[0], (1, 0), "inv", arrow=False)
    assert arrows.with_notes(view, c, (*automatic, text)).pose.notes == (text,)
    assert arrows.notes_of(view, arrows.with_notes(view, c, automatic[:1])) == automatic[:1]
    assert arrows.notes_of(View(marks=False), c) == ()


def test_a_partial_karyogram_has_arrows_and_both_ideograms():
    cell, _ = reviewed(abnormality=PHILADELPHIA)
    layout = lay_out_partial(replace(cell, view=View(ideograms=True)), ["9", "22"])
    for slot, partner in zip(layout.slots, ["22", "9"], strict=True):
        (normal, derived), (left, right) = slot.ideograms, slot.placements
        assert [s.chromosome for s in normal.strand + derived.strand] == [slot.label, slot.label, partner]
        [arrow] = right.notes
        tail = notes.shape_of(right, arrow, layout.field).tail
        assert normal.box.right < left.box.left < right.box.left < tail[0] < derived.box.left
        assert derived.box.right < slot.box.right <= layout.field.right


def test_a_row_full_of_derivatives_still_fits():
    cell, _ = reviewed(["8"] * 40, "del(8)(q22)", range(1, 41))
    layout = lay_out(replace(cell, view=View(ideograms=True)))
    assert all(FIELD.distance(slot.box.right, slot.box.bottom) < 1e-6 for slot in layout.slots)


def test_what_an_earlier_release_signed_gains_no_arrows():
    cell, _ = reviewed(abnormality=PHILADELPHIA)
    report = Report(compose(Case((cell,), Record(partials=("9",)))), Letterhead())
    text = case_file_reports.encode(report)
    earlier = case_file_reports.decode(text.replace(',"marks":true', ""))
    assert earlier == report  # so an analyst's signature holds, and an amendment lists no change
    for content, order, count in (
        (case_file_reports.decode(text).content, [31, 9], 1),
        (earlier.content, [9, 31], 0),
    ):
        placements = lay_out_partial(*partial_cells(content), ["9"]).placements
        assert [p.chromosome.id for p in placements] == order
        assert sum(len(p.notes) for p in placements) == count


def test_the_heading_gives_the_karyotype_and_the_origin(tmp_path):
    cell, pixels = reviewed(abnormality=PHILADELPHIA)
    cell = replace(cell, slide="2", coordinates="K34/2")
    said = origin(cell, case_name(Record(specimen_id="C-17"), Path("Smith.karyo")))
    found = texts(cell, pixels, tmp_path, said)
    assert {f"46,XY,{PHILADELPHIA}", "Case C-17 · Slide 2 · Stage K34/2"} <= set(found)
    assert "mar" not in found
    assert "46,XY proposed" in texts(*drawn_cell(), tmp_path)
    assert origin(drawn_cell([])[0], case_name(Record(), Path("a.karyo"))) == "Case a · cell 1"


def test_a_long_karyotype_is_given_whole(tmp_path):
    gains = NORMAL[:10]
    found = "".join(texts(*reviewed(NORMAL + gains), tmp_path))
    assert f"56,XY,{','.join(f'+{label}' for label in gains)}" in found


def test_the_scale_bar_is_as_long_as_it_says(tmp_path):
    cell, pixels = drawn_cell()
    assert not any("µm" in text for text in texts(cell, pixels, tmp_path))
    cell = replace(cell, images=(replace(cell.images[0], pixel_size=0.1),))
    [length] = (int(text.split()[0]) for text in texts(cell, pixels, tmp_path) if "µm" in text)
    export.export(Renderer(lambda _: pixels), cell, tmp_path / "page.png")
    with Image.open(tmp_path / "page.png") as page:
        dots = page.width / SHEET.width
        line = np.array(page.convert("L"))[round((FOOTER.top + FOOTER.height / 2) * dots)] < 128
    bar = np.argmin(line[: np.flatnonzero(line)[-1]][::-1]) / dots
    assert bar == pytest.approx(length / 0.1 * lay_out(cell).scale, abs=0.3)
