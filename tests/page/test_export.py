import shutil
import subprocess
from dataclasses import replace
from xml.etree import ElementTree

import numpy as np
import pytest
from PIL import Image

from karyodesk.model import edits
from karyodesk.model.case import ASPECTS
from karyodesk.page import cutout
from karyodesk.page.export import export
from karyodesk.page.layout import SHEET, lay_out
from karyodesk.page.renderer import Renderer
from karyodesk.storage.atomic import ExportError
from tests.page.drawn import drawn_cell

pytestmark = pytest.mark.usefixtures("qapp")
needs_poppler = pytest.mark.skipif(not shutil.which("pdftotext"), reason="needs poppler-utils")

FEW = ["1", "1", "7", "21", "21", "21", "X", "mar"]


def exported(cell, pixels, path, origin=""):
    export(Renderer(lambda _: pixels), cell, path, origin)
    return path


def picture(cell, pixels, path):
    with Image.open(exported(cell, pixels, path)) as image:
        return np.array(image.convert("L")).astype(int)


def quarters(page, box):
    """Top left, top right, bottom left, bottom right."""
    dots = page.shape[1] / SHEET.width
    return [
        page[round((box.top + y * box.height) * dots), round((box.left + x * box.width) * dots)]
        for y in (0.25, 0.75)
        for x in (0.3, 0.7)
    ]


def poppler(*command):
    return subprocess.run(command, capture_output=True, encoding="utf-8", check=True).stdout


def test_chromosomes_stand_p_arm_up_and_are_never_mirrored(tmp_path):
    cell, pixels = drawn_cell(FEW)
    cell = edits.turn(cell, [3])
    page = picture(cell, pixels, tmp_path / "page.png")
    for placement in lay_out(cell).placements:
        shades = quarters(page, placement.box)
        darkest = 3 if placement.chromosome.id == 3 else 0
        assert shades.pop(darkest) < 60
        assert all(120 < shade < 230 for shade in shades)


def test_a_dim_16_bit_dark_field_is_drawn_bright_on_black(tmp_path):
    cell, pixels = drawn_cell(FEW)
    cell, pixels = replace(cell, dark_field=True), (255 - pixels.astype(np.uint16)) * 3 + 200
    pixels[0, 0] = 65535  # a hot pixel
    page = picture(cell, pixels, tmp_path / "page.png")
    assert np.median(page) == 0
    assert all(quarters(page, placement.box)[0] > 195 for placement in lay_out(cell).placements)


def test_png_and_tiff_hold_the_same_pixels_from_any_depth(tmp_path):
    cell, pixels = drawn_cell(FEW)
    png = picture(cell, pixels, tmp_path / "page.png")
    assert (picture(cell, pixels, tmp_path / "page.TIFF") == png).all()
    assert np.abs(picture(cell, np.dstack([pixels / 256] * 3), tmp_path / "page.png") - png).max() <= 1


def test_an_edit_cuts_out_only_what_it_changed(monkeypatch):
    cell, pixels = drawn_cell()
    renderer, cuts, cut_out = Renderer(lambda _: pixels), [], cutout.cut_out
    renderer.pictures(cell, lay_out(cell))
    monkeypatch.setattr(cutout, "cut_out", lambda *given: cuts.append(given[1]) or cut_out(*given))
    cell = edits.classify(edits.turn(cell, [5]), [9], "mar")
    renderer.pictures(cell, lay_out(cell))
    assert cuts == [cell.chromosome(5).outline]


@needs_poppler
def test_a_pdf_is_lossless_and_says_what_is_unreviewed(tmp_path):
    cell, pixels = drawn_cell(FEW)
    reviewed = replace(cell, chromosomes=tuple(replace(c, decided=ASPECTS) for c in cell.chromosomes))
    nearly = replace(reviewed, chromosomes=cell.chromosomes[:1] + reviewed.chromosomes[1:], simulated=True)
    path = exported(nearly, pixels, tmp_path / "page.pdf", "first field Ωμέγα")
    text = poppler("pdftotext", path, "-")
    for words in "Unreviewed proposals: 1 of 8 chromosomes", "first field Ωμέγα", "Simulated image":
        assert words in text
    listed = [line.split() for line in poppler("pdfimages", "-list", path).splitlines()[2:]]
    assert [row[8] for row in listed if row[2] == "image"] == ["image"] * len(FEW)
    text = poppler("pdftotext", exported(reviewed, pixels, path), "-")
    assert "8 chromosomes, reviewed" in text
    assert "Unreviewed" not in text


def test_a_name_stays_text_in_an_svg(tmp_path):
    cell, pixels = drawn_cell(FEW)
    svg = ElementTree.parse(exported(cell, pixels, tmp_path / "page.svg", '<b>A&B</b> "染"\x01'))
    assert '<b>A&B</b> "染" ' in "".join(text.text for text in svg.iterfind(".//{*}text"))
    links = [image.get("{http://www.w3.org/1999/xlink}href")[:15] for image in svg.iterfind(".//{*}image")]
    assert links == ["data:image/png;"] * len(FEW)


@pytest.mark.parametrize("name", ["cell.png", "cell.tif"])
def test_an_export_replaces_an_export_but_no_source_image(tmp_path, name):
    cell, pixels = drawn_cell(["1"])
    first = exported(cell, pixels, tmp_path / name).read_bytes()
    assert exported(edits.turn(cell, [1]), pixels, tmp_path / name).read_bytes() != first
    Image.fromarray(pixels).save(tmp_path / name)
    with pytest.raises(ExportError, match="source image"):
        exported(cell, pixels, tmp_path / name)


def test_a_lossy_or_unknown_format_is_refused(tmp_path):
    with pytest.raises(ExportError, match="must end in"):
        exported(*drawn_cell([]), tmp_path / "page.jpg")
