from dataclasses import replace
from itertools import permutations

import numpy as np
import pytest

from karyodesk.analysis.pairing.exchanges import exchanges
from karyodesk.assays.mfish.layers import exchanges_in
from karyodesk.assays.mfish.method.kit_table import read_kit
from karyodesk.assays.mfish.method.kits import KitError, known_kits
from karyodesk.assays.mfish.method.painting import paint
from karyodesk.assays.mfish.method.pictures import channel_strips, false_colour, overlay
from karyodesk.assays.mfish.method.planes import prepare
from karyodesk.assays.mfish.method.probes import GREEN, RED, told_apart
from karyodesk.assays.mfish.method.proposal import propose
from karyodesk.benchmarks.assays.swaps import swapped
from karyodesk.editor.proposals import proposed_cell
from karyodesk.model.outline import Outline
from karyodesk.model.proposal import CLASSES
from karyodesk.storage.images import Channel
from karyodesk.training.mfish import labelling
from tests.painted import OWN_KIT as OWN
from tests.painted import OWN_TABLE as TABLE
from tests.painted import Counterstain, painted_cell


@pytest.fixture(scope="module")
def cell():
    return painted_cell(("4", "9"))


@pytest.fixture(scope="module")
def painting(cell):
    return paint(cell.planes, cell.names)


def agreement(painting, cell):
    return (painting.classes == cell.classes)[cell.classes > 0].mean()


def test_pixels_are_classified_despite_shift_glow_and_crosstalk(cell, painting):
    assert painting.kit.name == "Vysis" and not painting.notice
    assert np.allclose(painting.shifts, (-2, 3), atol=0.5)
    assert agreement(painting, cell) > 0.97
    third = painting.dyes[(cell.classes == 3) & (painting.dapi > 0.9)].mean(axis=0)
    assert np.allclose(third, painting.kit.table[2], atol=0.15)


def test_unnamed_pages_are_told_from_their_colours(cell):
    painting = paint([cell.planes[i] for i in (3, 1, 5, 2, 4, 0)], [""] * 6)
    assert (painting.kit.name, painting.dapi_plane, painting.dye_planes) == ("Vysis", 5, (1, 3, 0, 4, 2))


@pytest.mark.parametrize("named", [True, False])
@pytest.mark.parametrize("inverted", [True, False])
def test_dapi_is_found_in_the_middle_whatever_it_is_called(cell, named, inverted):
    planes = [*cell.planes[1:3], 4000 - cell.planes[0] if inverted else cell.planes[0], *cell.planes[3:]]
    painting = paint(planes, [*cell.names[1:3], "blue", *cell.names[3:]] if named else [""] * 6)
    assert painting.dapi_plane == 2 and agreement(painting, cell) > 0.97


def test_a_dye_is_never_taken_for_dapi(cell):
    with pytest.raises(KitError, match="put DAPI in its name"):
        paint(cell.planes, [cell.names[1], "other", *cell.names[2:]])
    with pytest.raises(KitError, match="put DAPI in its name"):
        paint(cell.planes[1:], [""] * 5)


def probe_at(cell, *places):
    plane = np.random.default_rng(places[0]).normal(100, 3, cell.classes.shape)
    for place in places:
        plane[place : place + 4, place : place + 4] += 300
    return plane


@pytest.mark.parametrize(
    ("green", "red", "counterstain"),
    [
        ("Green", "Red", "DAPI"),
        ("FITC", "TxRed", "Hoechst"),
        ("SpectrumGreen", "SpectrumOrange", "blue"),
        ("G", "R", "B"),
        ("AF488", "AF594", "ch3"),
    ],
)
def test_a_probe_has_the_colour_of_its_name(cell, green, red, counterstain):
    planes = {green: probe_at(cell, 20), red: probe_at(cell, 60), counterstain: cell.planes[0]}
    for names in permutations(planes):
        dapi, signals = told_apart([Channel(name, (planes[name],)) for name in names])
        assert dapi is cell.planes[0]
        assert signals[GREEN][21, 21] > 300 < signals[RED][61, 61]


def test_a_probe_keeps_the_signals_of_all_its_focus_planes(cell):
    planes = probe_at(cell, 20), probe_at(cell, 60)
    _, signals = told_apart([Channel("DAPI", (cell.planes[0],)), Channel("Red", planes)])
    assert signals[RED][21, 21] > 300 < signals[RED][61, 61]


def test_another_kit_needs_only_its_table():
    cell = painted_cell(kit=OWN)
    assert agreement(paint(cell.planes, cell.names, OWN), cell) > 0.95


def test_what_cannot_be_painted_is_named(cell):
    with pytest.raises(KitError, match="4 dye images beside DAPI, but ASI has"):
        paint(cell.planes[:5], cell.names[:5])
    with pytest.raises(KitError, match=r"are named .*DEAC, but .* labelling table"):
        paint(cell.planes, [*cell.names[:5], "DEAC"])
    with pytest.raises(KitError, match="Gold is a copy"):
        paint([*cell.planes[:5], cell.planes[1]], cell.names)


def proposed(painting, cell):
    return proposed_cell("cell", b"", propose(painting, Counterstain(cell)))


def test_a_translocation_stays_whole_and_shows_its_exchange(cell, painting):
    found = proposed(painting, cell)
    assert [c.label for c in found.chromosomes] == [c.label for c in cell.chromosomes]
    (exchange,) = exchanges_in(found, painting)
    assert exchange.name == "t(4;9)" and exchange.reciprocal
    assert [c.id for c in found.chromosomes if c.flagged] == exchange.ids
    assert exchange.chromosomes[0].odd_span == pytest.approx((0.68, 1), abs=0.08)


def test_an_older_cell_whose_readings_keep_no_colours_shows_the_same(cell, painting):
    found = proposed(painting, cell)
    older = tuple(replace(c, reading=replace(c.reading, colours=())) for c in found.chromosomes)
    assert exchanges_in(replace(found, chromosomes=older), painting) == exchanges(found.chromosomes)


def test_a_tip_too_short_for_its_own_colour_is_seen_in_its_blend(cell, painting):
    found = propose(painting, Counterstain(cell)).chromosomes
    dyes, made = swapped(painting.dyes, found, 9, [(10, 10), (20, 20), (40, 40)], np.random.default_rng(1))
    # Only the dyes change, so no patch has another class, and the blend is all that there is to see.
    found = exchanges(proposed(replace(painting, dyes=dyes), cell).chromosomes)
    assert len(made) == 3
    assert {frozenset(e.labels) for e in found if e.reciprocal} == {
        frozenset("49"),
        *(frozenset(p) for _, p in made),
    }


def test_a_small_or_faint_nucleus_is_not_taken_for_chromosomes(cell):
    dapi, *dyes = (np.pad(plane, ((0, 90), (0, 0)), "edge").astype(float) for plane in cell.planes)
    rows, columns = np.indices(dapi.shape)
    for column, radius, brightness in ((60, 17, 900), (200, 35, 400)):
        dapi += brightness * (np.hypot(rows - len(dapi) + 45, columns - column) < radius)
    stained = prepare(dapi, dyes).stained
    assert not stained[-85:].any() and stained[:-90][cell.classes > 0].mean() > 0.8


def test_colour_splits_a_join_and_finds_what_was_missed(cell, painting):
    truth = [c.outline for c in cell.chromosomes]
    a, b, missed = (next(c.outline for c in cell.chromosomes if c.label == n) for n in ("7", "12", "16"))
    given = [o for o in truth if o not in (a, b, missed)] + [Outline.union((a, b))]
    found = [c.outline for c in propose(painting, Counterstain(cell, given)).chromosomes]
    assert len(found) == 46 and all(max(map(o.iou, found)) > 0.7 for o in truth)


def test_pictures(cell, painting):
    picture, first = false_colour(painting), cell.chromosomes[0]
    assert picture[cell.classes == 1].mean(axis=0)[2] < 40 < picture[cell.classes == 1].mean(axis=0)[0]
    strips = dict(channel_strips(painting, first.outline, first.axis))
    lit = tuple(bool(strips[dye].mean() > 30) for dye in painting.kit.dyes)
    assert lit == painting.kit.table[CLASSES.index(first.label)]
    probe = np.random.default_rng(0).normal(100, 3, cell.classes.shape)
    assert overlay(cell.planes[0], {RED: probe})[cell.classes == 0][:, 0].max() < 80
    probe[50:54, 60:64] += 300
    assert overlay(cell.planes[0], {RED: probe})[52, 62, 0] == 255


@pytest.mark.parametrize("delimiter", ",;\t")
@pytest.mark.parametrize(
    "rows",
    [
        TABLE,
        list(zip(*TABLE, strict=True)),
        [["My kit"], [], *TABLE, []],
        [[*TABLE[0], "Remark"], ["-"] * 6, *([*row, "dim" * (row[0] == "4")] for row in TABLE[1:])],
        [TABLE[0], *([row[0], *("1E+00" if mark else "0.0" for mark in row[1:])] for row in TABLE[1:])],
    ],
)
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_table_is_read_as_it_is_saved(tmp_path, delimiter, rows, encoding):
    (tmp_path / "Own.csv").write_text("\r\n".join(map(delimiter.join, rows)), encoding)
    assert read_kit(tmp_path / "Own.csv") == OWN


@pytest.mark.parametrize(
    ("rows", "cause"),
    [
        (TABLE[:-1], "chromosome Y is missing"),
        ([*TABLE, TABLE[3]], "chromosome 3 is listed twice"),
        ([*TABLE[:-1], ["Y", *TABLE[1][1:]]], "1 and Y have the same dyes"),
        ([*TABLE[:-1], ["Y", "maybe"]], '"maybe" for chromosome Y'),
        ([[*row[:-1], row[-1].replace("x", "positive")] for row in TABLE], '"positive" for chromosome 16'),
        ([["Chromosome", "Dyes"], *([c, f"FITC + Cy{c}"] for c in CLASSES)], "no column marks"),
        (TABLE[1:], "dyes have no names"),
        ([], "not a table"),
    ],
)
def test_a_bad_table_names_the_cause(tmp_path, rows, cause):
    (tmp_path / "Own.csv").write_text("\n".join(map(",".join, rows)))
    with pytest.raises(KitError, match=cause):
        read_kit(tmp_path / "Own.csv")


def test_the_shipped_tables_follow_from_their_measurements():
    for kit in known_kits():
        assert (labelling(kit.signatures) == kit.table).all()
