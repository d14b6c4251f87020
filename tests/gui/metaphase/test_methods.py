"""The real classical methods through the real window, with a stand-in for the networks."""

from dataclasses import replace

import numpy as np
import pytest

from karyodesk.editor.editor import Editor
from karyodesk.gui.inspector.partner_form import PartnerForm
from karyodesk.gui.metaphase.method_form import MethodForm
from karyodesk.model.case import Method
from tests import printed, simulated, standin


def test_where_the_engine_finds_nothing_a_method_is_picked_for_the_case_and_ordered_by_size(launch):
    hand = launch()
    hand.drop(*(simulated.write_unfamiliar(hand.folder / f"{seed}.png", seed) for seed in (1, 2)))
    hand.settle()
    assert not hand.cell.chromosomes
    hand.click(hand.on(hand.window.workspace.banner.methods))
    form = hand.dialog(MethodForm)
    hand.settle()
    assert [name for name, tile in form.tiles.items() if tile.icon().isNull()] == []
    assert len({thumbnail.tobytes() for thumbnail in hand.session.editor.exchange.thumbnails.values()}) > 4
    for button in (form.tiles["vgg_unet"], form.by_size, form.everywhere, form.save):
        button.click()
    hand.settle()
    for cell in hand.session.case.cells:
        assert (cell.method, cell.model) == (Method("vgg_unet", True), "classical-vgg_unet")
        assert len(cell.chromosomes) == pytest.approx(46, abs=4)
    slots = hand.window.workspace.karyogram.page.slots
    assert [slot.label for slot in slots] == [f"#{n + 1}" for n in range(len(slots))]
    assert sum(len(slot.placements) == 2 for slot in slots) >= 18
    assert slots[0].placements[0].box.height > 2 * slots[-1].placements[0].box.height

    hand.keys("Ctrl+Return", "Ctrl+4")
    count, text = len(hand.cell.chromosomes), " ".join(hand.export_report(hand.folder / "report.pdf"))
    assert f"{count} chromosomes in 1 cell" in text
    assert "#12" in text
    assert "Karyotype (ISCN" not in text
    assert hand.session.editor.content.karyotype == ""
    hand.keys("Ctrl+1", "Ctrl+E")
    hand.type_file_name(hand.folder / "sheet.pdf")
    assert "not human classes" in printed.pages((hand.folder / "sheet.pdf").read_bytes())[0]
    with Editor.open(hand.session.editor.path, read_only=True) as stored:
        assert stored.case == hand.session.case


def test_a_method_proposes_around_decisions_and_the_classifier_names_its_outlines(launch):
    hand = launch(simulated.ANALYZER)
    simulated.write_cell(path := hand.folder / "cell.png", "46,XY", 1)
    hand.drop(path)
    hand.settle()
    hand.click(hand.in_karyogram(mine := hand.cell.in_class("1")[0]))
    hand.keys("7")
    before = hand.cell
    hand.window.commands["Compare Methods…"].trigger()
    form = hand.dialog(MethodForm)
    form.tiles["otsu"].click()
    form.save.click()
    hand.settle()
    assert hand.cell.model == "classical-otsu, stand-in"
    kept, *fresh = hand.cell.chromosomes
    assert (kept.outline, kept.label) == (mine.outline, "7")
    assert len(fresh) == pytest.approx(45, abs=4)
    assert all(c.id >= before.next_id for c in fresh)
    for c in fresh:
        expected = standin.reading(c.outline)
        assert replace(c.reading, axis=expected.axis) == expected
        assert np.allclose(c.reading.axis, expected.axis, rtol=0, atol=1e-3)  # old libraries differ by 1e-5
    hand.keys("Ctrl+Z")
    assert hand.cell == before


def test_the_inspector_marks_two_bands_and_a_suggested_partner_joins_the_class(hand):
    hand.click(hand.in_metaphase(standin.TWO))
    hand.keys("7", "Shift+P")
    assert len(hand.window.workspace.inspector.picture.striking()) == 2
    form = hand.dialog(PartnerForm)
    hand.wait(form.save.isEnabled)
    assert form.partners[0][0] == hand.at(standin.OTHER_TWO)
    form.save.click()
    assert hand.cell.in_class("7") == (hand.at(standin.TWO), hand.at(standin.OTHER_TWO))

    hand.window.commands["Order by Size"].trigger()
    hand.settle()
    assert hand.at(standin.JOINED).label == "#1"
    assert hand.cell.in_class(hand.at(standin.TWO).label) == (
        hand.at(standin.TWO),
        hand.at(standin.OTHER_TWO),
    )
    hand.keys("0")
    assert hand.cell.in_class(hand.at(standin.TWO).label) == (hand.at(standin.TWO),)
    hand.window.commands["Order by Size"].trigger()
    hand.settle()
    assert (hand.at(standin.ONE).label, hand.at(standin.TWO).label) == ("1", "2")


def test_a_rough_outline_snaps_to_the_edge_unless_that_is_off(hand):
    loop, drawn = ((191, 196), (191, 218), (269, 218), (269, 196)), 70 * standin.WIDTH
    hand.keys("O")
    hand.stroke(*loop)
    assert hand.at(standin.MISSED).outline.area == pytest.approx(drawn, rel=0.25)
    hand.keys("Ctrl+Z", "S")
    hand.stroke(*loop)
    assert hand.at(standin.MISSED).outline.area > 1.6 * drawn


def test_another_opinion_offers_a_way_where_the_engine_had_none(launch):
    hand = launch()
    hand.drop(hand.image("clusters.png", standin.CROWDED))
    hand.settle()
    hand.click(hand.in_metaphase(standin.DOWN))
    assert len(hand.session.state.ways) == 1
    hand.keys("Shift+Space")
    hand.settle()
    offered, crossing = hand.session.state.ways[1].alternative, hand.at(standin.DOWN)
    assert offered.source
    hand.keys("Space", "Return")
    hand.settle()
    assert {c.outline for c in hand.cell.chromosomes if crossing.id in c.parents} == {
        p.outline for p in offered.proposals
    }
    assert len(offered.proposals) > 1
