"""Poses, view settings, ideograms and notes, as they reach the page."""

from dataclasses import replace
from xml.etree import ElementTree

import numpy as np
import pytest

from karyodesk.iscn import bands
from karyodesk.iscn.segments import Segment, unknown, whole
from karyodesk.model.case import Image
from karyodesk.model.notice import Notice
from karyodesk.model.outline import Outline
from karyodesk.model.presentation import Note, Pose, View
from karyodesk.page import export, notes
from karyodesk.page.geometry import upright_transform
from karyodesk.page.ideogram import stripes
from karyodesk.page.layout import FIELD, lay_out
from karyodesk.page.renderer import Renderer
from tests.page.drawn import NORMAL, drawn_cell

pytestmark = pytest.mark.usefixtures("qapp")


def posed(cell, pose):
    return replace(cell, chromosomes=tuple(replace(c, pose=pose) for c in cell.chromosomes))


def shades(renderer, cell):
    pictures = [picture for _, picture in renderer.pictures(cell, lay_out(cell))]
    return [np.array(p.constBits()).reshape(p.height(), p.width(), 4)[..., 0].astype(int) for p in pictures]


@pytest.mark.parametrize("tilt", [0, 35, -90])
@pytest.mark.parametrize("straight", [False, True])
@pytest.mark.parametrize("way", [1, -1])
def test_no_stance_mirrors_a_bent_chromosome(tilt, straight, way):
    rows, columns = np.mgrid[:70, :70]
    outline = Outline.from_mask(abs(np.hypot(rows, columns) - 50) < 7)
    axis = tuple((50 * np.cos(a), 50 * np.sin(a)) for a in np.linspace(0, np.pi / 2, 24))[::way]
    transform = upright_transform(outline, axis, tilt, straight)
    for point in np.add(axis[2:-2], 3):
        here, down, right = (np.array(transform.place(point + step)) for step in ((0, 0), (1, 0), (0, 1)))
        assert np.linalg.det([right - here, down - here]) > 0.7
        assert transform.source(*here) == pytest.approx(point, abs=0.1)
    if straight and not tilt:
        assert transform.extent[2:] == pytest.approx((16, 25 * np.pi + 2), abs=1.5)


def test_centromeres_of_a_row_stand_level_with_the_ideograms():
    layout = lay_out(replace(drawn_cell()[0], view=View(alignment="centromeres", ideograms=True)))
    lines = {}
    for slot in layout.slots[:-1]:
        waist = bands.centromere(slot.label, 400) / bands.length(slot.label, 400)
        heights = [p.to_page(p.chromosome.centromere_point)[1] for p in slot.placements]
        [ideogram] = (each.box for each in slot.ideograms)
        heights.append(ideogram.top + waist * ideogram.height)
        assert heights == pytest.approx([lines.setdefault(slot.baseline, heights[0])] * len(heights))
        assert slot.box.left < ideogram.right < slot.placements[0].box.left
        for box in (ideogram, *(p.box for p in slot.placements)):
            assert slot.box.top <= box.top < box.bottom < slot.baseline


def test_a_derivative_is_drawn_from_its_segments():
    start, stop = bands.span("9", "q34", 400)
    strand = whole("22", 400), Segment("9", stop, start - 10, 400), unknown(400)
    drawn = stripes(strand)
    assert [s.chromosome + s.band for s in drawn[-4:]] == ["22q13", "9q34", "9q33", "?"]
    assert [s.top for s in drawn] + [1] == pytest.approx([0] + [s.bottom for s in drawn])


def test_a_row_makes_room_for_a_note_and_never_overflows():
    cell, _ = drawn_cell()
    first, *others = cell.chromosomes
    note = Note(first.centromere_point, (6, -3), "del(1)(q21)")
    one, homologue = lay_out(
        replace(cell, chromosomes=(replace(first, pose=Pose(notes=(note,))), *others))
    ).placements[:2]
    shape = notes.shape_of(one, note)
    assert one.box.right - 1 < shape.tip[0] < shape.text.left < shape.text.right < homologue.box.left
    crowded = posed(
        replace(drawn_cell(NORMAL * 2)[0], view=View(ideograms=True)),
        Pose(notes=(replace(note, text="W" * 60),)),
    )
    assert all(FIELD.distance(slot.box.right, slot.box.bottom) == 0 for slot in lay_out(crowded).slots)


def test_inverted_dapi_looks_like_a_light_field():
    cell, pixels = drawn_cell(["1", "2"])
    dapi = replace(cell, dark_field=True, view=View(inverted=True))
    pairs = zip(
        shades(Renderer(lambda _: pixels), cell), shades(Renderer(lambda _: 255 - pixels), dapi), strict=True
    )
    assert all(abs(light - inverted).max() <= 8 for light, inverted in pairs)


def test_each_image_of_a_cell_has_its_own_brightness_scale():
    cell, pixels = drawn_cell(["1"])
    [one] = cell.chromosomes
    both = replace(
        cell, images=(*cell.images, Image("dim", "")), chromosomes=(one, replace(one, id=2, image="dim"))
    )
    bright, dim = shades(Renderer({"digest": pixels, "dim": pixels / 4}.get), both)
    assert abs(bright - dim).max() <= 1


def test_an_export_holds_the_notes_and_says_what_was_altered(tmp_path):
    cell, pixels = drawn_cell(["1", "2"])

    def texts(cell):
        export.export(Renderer(lambda _: pixels), cell, tmp_path / "page.svg")
        return " ".join(text.text for text in ElementTree.parse(tmp_path / "page.svg").iterfind(".//{*}text"))

    assert "Straightened" not in texts(cell) and "enhanced" not in texts(cell)
    first, second = cell.chromosomes
    first = replace(first, pose=Pose(straight=True, notes=(Note(first.centromere_point, (6, 0), "<b>&"),)))
    said = texts(
        replace(
            cell,
            chromosomes=(first, second),
            view=View(enhancement=0.5),
            notice=Notice("wrong_kit", ("long " * 99,)),
        )
    )
    assert "Straightened: chromosome 1 · Bands enhanced" in said
    assert "<b>&" in said
    assert "Unreviewed proposals" in said
