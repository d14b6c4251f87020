"""The comparing bench, through the real window."""

from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QGuiApplication, QImage
from PySide6.QtTest import QTest

from karyodesk.editor import review
from karyodesk.gui.inspector.abnormality_dialog import AbnormalityDialog
from karyodesk.gui.state.view_state import Tool
from karyodesk.iscn import bands
from karyodesk.iscn.kinds import KINDS
from karyodesk.model import clearing, findings
from karyodesk.model.record import Counts, StudyType
from karyodesk.model.status import status
from tests import simulated


@pytest.fixture
def bench(launch, tmp_path):
    def start(*karyotypes, accepted=None, **options):
        for number, karyotype in enumerate(karyotypes, 1):
            path = tmp_path / "slide" / f"{number}.png"
            simulated.write_cell(path, karyotype, number, **{"width": 7.0 + number} | options)
        hand = launch(simulated.ANALYZER)
        hand.drop(tmp_path / "slide")
        hand.settle()
        hand.session.edit_cells(
            [c.id for c in hand.session.case.cells[:accepted]], "Accept", review.accept_rest
        )
        hand.keys("Ctrl+2")
        return hand

    return start


def ticks(hand, label):
    return ["".join(clearing.ticked(cell, label)) for cell in hand.session.case.cells]


def point(hand, figure, box, fraction):
    place = QPointF(sum(figure.sides(box, fraction), QPointF()) / 2)
    QTest.mouseMove(hand.window.windowHandle(), hand.on(hand.bench(), place))


def greys(image):
    image = image.convertToFormat(QImage.Format.Format_Grayscale8)
    return np.frombuffer(image.constBits(), np.uint8).copy()


def test_copies_stand_at_the_ideograms_scale_and_the_line_marks_one_band_in_all(bench):
    hand = bench("46,XY", "46,XY", "46,XY,del(5)(q13q33)")
    hand.keys("5", "K")
    lineup = hand.bench()
    [row] = lineup.rows
    copies = [each for card in row.cards for each in lineup.placed(card.cell.id)]
    assert [box.top() + f.waist * f.scale(box) for f, box in copies] == pytest.approx([row.waist] * 6)
    lengths = sorted(f.length * f.scale(box) / row.ideogram.height() for f, box in copies)
    assert lengths[0] < 0.7 and lengths[1:] == pytest.approx([1] * 5, abs=0.15)

    [short] = hand.session.case.cell(3).unusual
    hand.session.edit_cells([3], "Record", lambda cell: findings.record(cell, [short.id], "del(5)(q13q33)"))
    figure, box = hand.bench().placed(1)[0]
    for band, holding in (("p14", 6), ("q21", 5)):
        [stripe] = [s for s in figure.stripes if s.band == band]
        point(hand, figure, box, (stripe.top + stripe.bottom) / 2)
        spot = lineup.spot()
        marked = [
            at
            for card in lineup.cards
            for f, _ in lineup.placed(card.cell.id)
            for at in spot.fractions(f.stripes)
        ]
        assert (spot.band, len(marked)) == (band, holding)
        assert marked == pytest.approx(
            [sum(bands.span("5", band, 400)) / 2 / bands.length("5", 400)] * holding, abs=0.1
        )


def test_zoom_contrast_and_straightening_act_on_all_and_store_nothing(bench):
    hand = bench("46,XY", "46,XY", crossings=3)
    before, lineup = hand.session.case, hand.bench()
    assert not any(f.transform.straightened for f, _ in lineup.placed(1))
    plain, scales = greys(lineup.grab().toImage()), [card.scale for card in lineup.cards]
    hand.window.case_screen.compare.sliders["contrast"].setValue(10)
    assert (greys(hand.bench().grab().toImage()) < 40).sum() > 1.2 * (plain < 40).sum()
    hand.keys("-", "K")
    assert [card.scale for card in hand.bench().cards] < [0.9 * scale for scale in scales]
    assert all(f.transform.straightened for cell in (1, 2) for f, _ in lineup.placed(cell))
    hand.keys("Ctrl+C")
    named = QGuiApplication.clipboard().image()
    assert hand.session.case is before and greys(named).min() < 40
    hand.session.edit_cells([1, 2], "Rename", lambda cell: replace(cell, name="Somebody", slide="S1"))
    hand.keys("Ctrl+C")
    assert QGuiApplication.clipboard().image() == named


def test_one_key_a_class_clears_the_cells_on_show_and_accepts_nothing(bench):
    hand = bench("46,XY", "46,XY", "46,XY", accepted=2)
    page = hand.window.case_screen.compare
    hand.bench()
    page.choose("12")
    page.clear.click()
    assert "unseen" in hand.remark and ticks(hand, "12") == [""] * 3
    hand.clear_classes(24)
    assert hand.remark == "Every class is cleared." and ticks(hand, "12") == ["pq"] * 3
    assert all(each.done for each in clearing.progress(hand.session.case).values())
    assert [status(cell) for cell in hand.session.case.cells] == ["analysed", "analysed", None]
    hand.keys("Ctrl+Z")
    assert page.classes["11"].text() == "11" and page.classes["12"].text() == "12 ✓"


def test_only_the_arms_in_sight_are_cleared(bench):
    hand = bench("46,XY", "46,XY")
    page = hand.window.case_screen.compare
    hand.keys("K", "+")
    hand.clear_classes(1)
    assert (page.label, ticks(hand, "1")) == (
        "1",
        ["p", "p"],
    ) and "p 2 of 2, q 0 of 2" in page.headline.text()
    lineup = hand.bench()
    hand.click(hand.on(lineup, lineup.tick_box(lineup.cards[0], "q").center()))
    assert "unseen" in hand.remark
    lineup.verticalScrollBar().setValue(lineup.verticalScrollBar().maximum())
    hand.clear_classes(1)
    assert (page.label, ticks(hand, "1")) == ("2", ["pq", "pq"])
    hand.keys("F")
    hand.bench()
    hand.keys("Q")
    [card] = [card for card in hand.bench().cards if card.cell.id == 1]
    for arm in "pq":
        hand.click(hand.on(hand.bench(), lineup.tick_box(card, arm).center()))
    assert ticks(hand, "2") == ["p", "q"]


def test_cells_beyond_the_page_are_not_cleared_and_a_flag_stays_until_dismissed(bench):
    hand = bench("46,XY,del(1)(q41)", *["46,XY"] * 3, accepted=0)
    hand.window.resize(900, 740)
    hand.qtbot.wait(50)
    first = [card.cell.id for card in hand.bench().cards]
    assert first[0] == 1 and len(first) < 4
    hand.keys("Space", "Left")
    assert ticks(hand, "1") == ["pq" * (cell in first) for cell in range(1, 5)]
    assert hand.session.case.cell(1).unusual
    hand.bench()
    hand.keys("Shift+D", "PgDown")
    assert not hand.session.case.cell(1).unusual
    assert set(first).isdisjoint(card.cell.id for card in hand.bench().cards)


def test_pointing_at_a_junction_gives_both_ends_of_a_deletion(bench):
    hand = bench("46,XY,del(5)(q14q31)")
    hand.keys("5")
    [(figure, box)] = [each for each in hand.bench().placed(1) if each[0].chromosome.flagged]
    start, stop = (sum(bands.span("5", band)) / 2 for band in ("q14", "q31"))
    point(hand, figure, box, start / (bands.length("5") - (stop - start)))
    hand.keys("Shift+A")
    dialog = hand.dialog(AbnormalityDialog)
    view = dialog.views[0]
    assert dialog.text.text() == "del(5)(q14)"
    dialog.kind.choose(next(kind for kind in KINDS if kind.name == "Interstitial deletion"))
    dialog.kind.activated.emit(0)
    assert dialog.text.text() == "del(5)(q14q31)" and len(view.derivative.segments) == 2

    (normal, box), _ = view.placed()
    for stripe in (s for s in normal.stripes if s.band in ("q13", "q34")):
        middle = sum(normal.sides(box, (stripe.top + stripe.bottom) / 2), QPointF()) / 2
        QTest.mouseClick(view, Qt.MouseButton.LeftButton, pos=middle.toPoint())
    hand.press(dialog, "Return")
    assert [c.abnormality for c in hand.cell.unusual] == ["del(5)(q13q34)"]


def test_finishing_cells_leads_through_the_study_to_the_bench_but_not_past_a_flag(bench):
    hand = bench("46,XY", "46,XY,del(5)(q13)", "46,XY", accepted=0)
    session, needs = hand.session, StudyType("Small", Counts(3, 2, 1))
    session.set_record("Study", replace(session.case.record, study_type=needs))
    hand.keys("Ctrl+1")
    hand.turn_to("1.png")
    hand.keys("Ctrl+Shift+Return")
    hand.turn_to("2.png")
    hand.keys("Ctrl+Shift+Return")
    assert hand.cell.name == "2.png" and session.state.doubt.flag
    hand.keys("Shift+D", "Ctrl+Shift+Return")
    assert (hand.cell.name, session.state.tool) == ("3.png", Tool.COUNT)
    assert [status(cell) for cell in session.case.cells] == ["karyotyped", "analysed", None]
    hand.keys("Ctrl+Shift+Return")
    assert session.state.page == "Compare"
