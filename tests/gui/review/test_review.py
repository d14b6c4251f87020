"""The review queue and the inspector, through the real window."""

from dataclasses import replace

import pytest
from PySide6.QtCore import QPointF
from PySide6.QtTest import QTest

from tests.editor.test_causes import fused, split
from tests.editor.test_review import tangle
from tests.gui.hand import CTRL
from tests.standin import JOINED, ONE, OTHER_ONE, SPECK, TWO


def walk_to(hand, wanted):
    for _ in hand.session.state.queue:
        hand.keys("Tab")
        if wanted(hand.session.state.doubt):
            return
    pytest.fail("Tab never got there")


def test_tab_and_enter_work_through_the_queue(hand):
    bar = hand.window.workspace.review
    keys = [doubt.key for doubt in hand.session.state.queue]
    hand.keys("Tab", "Tab", "Tab", "Shift+Tab")
    assert hand.session.state.doubt.key == keys[1]
    walk_to(hand, lambda doubt: doubt.key == hand.at(JOINED).id)
    assert hand.session.selected == [hand.at(JOINED)]
    assert "may be two chromosomes" in bar.detail.text().lower()
    hand.keys("Return")
    assert hand.at(JOINED).reviewed
    assert hand.session.state.doubt
    hand.keys(*["Return"] * (len(keys) - 1))  # each thing is put once
    assert not hand.session.state.queue
    assert bar.headline.text().startswith(("Nothing doubtful", "Reviewed"))
    assert all(c.decided for c in hand.cell.set_aside)


def test_something_set_aside_can_be_brought_back_and_the_rest_accepted(hand):
    walk_to(hand, lambda doubt: doubt.kind == "set aside")
    assert hand.window.workspace.review.highlight.outline.contains(SPECK)
    hand.settle()
    hand.click(hand.on(hand.window.workspace.review.repair))
    assert hand.session.selected == [hand.at(SPECK)]
    hand.keys("Ctrl+Z", "Ctrl+Return")
    assert not hand.cell.unreviewed
    assert not hand.session.state.queue
    assert "21 and 22" in hand.remark


def test_what_is_solved_again_is_marked_until_the_next_gesture(hand):
    before, view = hand.cell, hand.window.workspace.karyogram
    hand.click(hand.in_karyogram(hand.at(ONE)))
    hand.click(hand.in_karyogram(hand.at(OTHER_ONE)), CTRL)
    hand.keys("3")
    free = [c for c in hand.cell.chromosomes if not c.decided]
    assert view.moved
    assert view.moved == {c.id: was for c in free if (was := before.chromosome(c.id).label) != c.label}
    hand.keys("T")
    assert not view.moved


def test_the_inspector_names_bands_and_applies_its_other_answers(hand):
    inspector = hand.window.workspace.inspector
    picture, two = inspector.picture, hand.at(TWO)
    read = replace(two, reading=replace(two.reading, centromeres=(0.4, 0.2)))
    hand.session.edit(
        "Read",
        lambda cell: replace(
            cell, chromosomes=tuple(read if c.id == two.id else c for c in cell.chromosomes)
        ),
    )
    hand.click(hand.in_karyogram(two))
    assert "index 0.40" in inspector.index.text()
    own, homologue, *_ = picture.columns()
    for at, arm in ((0.37, "p1"), (0.43, "q1")):
        QTest.mouseMove(
            hand.window.windowHandle(), hand.on(picture, QPointF(own.box.center().x(), own.y(at)))
        )
        assert inspector.band.text().startswith(two.label + arm)
    hand.click(hand.on(picture, homologue.box.center()))
    assert hand.session.selection == (homologue.subject.chromosome.id,)

    hand.click(hand.in_karyogram(two))
    hand.keys("T")
    [(_, handle)] = picture.candidates()
    hand.click(hand.on(picture, handle))
    assert hand.at(TWO).centromere == pytest.approx(0.8, abs=0.01)
    hand.click(hand.on(inspector.levels[850]))
    assert inspector.inspection.subjects[0].strand[0].level == hand.cell.view.bands == 850
    third = inspector.inspection.classes[2][0]
    hand.click(hand.on(inspector.classes[2]))
    assert hand.at(TWO).label == third != two.label
    hand.keys("0")
    assert inspector.title.text() == "Marker"
    assert not picture.grab().isNull()


def test_one_key_makes_the_repair_that_an_odd_count_leads_to(hand):
    bar, image = hand.window.workspace.review, hand.session.image
    made = replace(fused(), alternatives=(split(0.02),))
    here = tuple(replace(c, image=image) for c in made.chromosomes)
    drawn = {"chromosomes": here, "set_aside": (), "alternatives": made.alternatives, "next_id": 99}
    hand.session.edit("Draw", lambda cell: replace(cell, **drawn))
    hand.keys("Tab")
    assert (hand.session.selection, len(hand.session.state.ways)) == ((16,), 2)
    assert (bar.repair.text(), "only one 22" in bar.detail.text()) == ("Split (Shift+Enter)", True)
    hand.keys("Shift+Return")
    assert ([c.label for c in hand.session.selected], hand.session.state.queue) == (["16", "22"], ())


def test_tab_puts_a_tangle_once_and_enter_accepts_only_what_is_selected(hand):
    here = tuple(replace(c, image=hand.session.image) for c in tangle().chromosomes)
    drawn = {"chromosomes": here, "set_aside": (), "alternatives": (), "next_id": 99}
    hand.session.edit("Draw", lambda cell: replace(cell, **drawn))
    shown = set()
    for _ in range(2):
        hand.keys("Tab")
        shown.add(
            (frozenset(hand.session.selection), "1 beside it" in hand.window.workspace.review.headline.text())
        )
    assert shown == {(frozenset({1, 2}), True), (frozenset({9}), False)}
    hand.session.select([1])
    hand.keys("Return")
    assert [hand.cell.chromosome(i).reviewed for i in (1, 2)] == [True, False]


def test_the_inspector_compares_copies_that_are_selected_together(hand):
    hand.session.select([hand.at(ONE).id, hand.at(OTHER_ONE).id])
    assert hand.window.workspace.inspector.title.text() == "Chromosome 1"
