"""From the table of findings to a change recorded in all its cells, through the real window."""

from dataclasses import replace
from types import SimpleNamespace

import pytest

from karyodesk.editor import review
from karyodesk.gui.state.view_state import resolve
from karyodesk.model import tally
from tests import simulated

TERM = "t(9;22)(q34;q11.2)"


@pytest.fixture
def study(launch, tmp_path):
    def start(*karyotypes):
        for number, karyotype in enumerate(karyotypes, 1):
            simulated.write_cell(tmp_path / "slide" / f"{number}.png", karyotype, number)
        hand = launch(simulated.ANALYZER)
        hand.drop(tmp_path / "slide")
        hand.settle()
        return hand, hand.window.case_screen.findings

    return start


def look(hand, page):
    hand.wait(lambda: page.copies.cards and page.copies.is_ready)
    hand.qtbot.wait(20)


def look_at_all(hand, page):
    look(hand, page)
    while not all(map(page.copies.was_seen, page.copies.cells)):
        hand.keys("Space")
        look(hand, page)


def karyotypes(hand):
    return [tally.karyotype(cell) for cell in hand.session.case.cells]


def test_findings_are_recorded_where_seen_and_ticked_and_rejected_elsewhere(study):
    hand, page = study(*[f"47,XY,{TERM},+21"] * 3, f"46,XY,{TERM}", "46,XY")
    tabs, before = hand.window.case_screen.tabs, hand.session.case
    assert tabs.tabText(1) in ("Findings: t(9;22), +21", "Findings: +21, t(9;22)")
    hand.session.show_page("Findings")
    page.choose([found.term for found in hand.session.state.findings].index(TERM))
    page.record()
    assert hand.session.case is before, "nothing has been drawn yet"

    look(hand, page)
    [card] = [card for card in page.copies.cards if card.cell.id == 4]
    hand.click(
        hand.on(page.copies.viewport(), card.box.topLeft() + (card.box.center() - card.box.topLeft()) / 9)
    )
    look_at_all(hand, page)
    assert page.buttons["Record Finding"].text() == "Record in 3 Cells"
    hand.keys("Return")
    assert karyotypes(hand) == [*[f"47,XY,{TERM},+21"] * 3, "46,XY", "46,XY"]
    assert [sum(c.reviewed for c in cell.chromosomes) for cell in hand.session.case.cells] == [2, 2, 2, 0, 0]
    assert all(c.flagged for cell in hand.session.case.cells for c in cell.chromosomes if c.abnormality)
    hand.keys("Ctrl+Z")
    assert hand.session.case == before
    hand.keys("Ctrl+Shift+Z", "Ctrl+1", "Ctrl+F")

    look_at_all(hand, page)
    hand.keys("Shift+D")
    assert (page.finding.term, tabs.tabText(1)) == ("+21", "Findings: +21")
    assert hand.session.case.cell(4).unreviewed == 46 and not hand.session.case.cell(4).unusual
    look(hand, page)
    page.field.origin.choose("c")
    page.field.origin.activated.emit(0)
    hand.keys("Return")
    assert not any(doubt.kind == "cell" for doubt in review.queue(hand.session.case.cell(1)))
    assert (karyotypes(hand)[0], tabs.tabText(1)) == (f"47,XY,{TERM},+21c", "Findings")

    earlier = SimpleNamespace(signed=True, karyotype="47,XY,del(5)(q13q33),+8[20]")
    state = replace(hand.session.state, earlier=(earlier,))
    found = resolve(hand.session.state, state).after.findings
    assert [(f.term, f.cells) for f in found[:2]] == [("del(5)(q13q33)", ()), ("+8", ())]


def test_the_other_homologue_can_be_picked_and_a_double_click_opens_the_cell(study):
    hand, page = study(*[f"46,XY,{TERM}"] * 3)
    hand.keys("Ctrl+F")
    look(hand, page)
    card = page.copies.cards[0]
    cell = card.cell
    [(proposed, small)] = [s.ids for s in page.finding.sightings if s.cell == cell.id]
    [other] = [c.id for c in cell.in_class("9") if c.id != proposed]
    hand.click(hand.on(page.copies.viewport(), card.waists[0]))
    assert [c.id for c in page.copies.chromosomes_of(cell, ())][:2] == [proposed, other]

    table = page.table
    hand.double_click(hand.on(table.viewport(), table.visualRect(table.rows.index(0, cell.id - 1)).center()))
    state = hand.session.state
    assert (state.page, state.cell.id, set(state.selection)) == ("Cell", cell.id, {other, small})

    hand.keys("Ctrl+F")
    look_at_all(hand, page)
    hand.keys("Return")
    assert {c.id for c in hand.session.case.cell(cell.id).chromosomes if c.abnormality} == {other, small}
    assert karyotypes(hand) == [f"46,XY,{TERM}"] * 3
