"""From a flag to a recorded translocation in every cell, through the real window."""

from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from karyodesk.gui.cells.cell_form import CellForm
from karyodesk.gui.inspector.abnormality_dialog import AbnormalityDialog
from karyodesk.iscn.kinds import KINDS
from karyodesk.model import edits, tally
from karyodesk.model.result import result
from karyodesk.model.status import status
from tests import simulated

TERM = "t(9;22)(q34;q11.2)"
LEFT = Qt.MouseButton.LeftButton


def test_a_recurring_flag_is_recorded_and_a_lone_one_dismissed(launch, tmp_path):
    karyotypes = [f"46,XY,del(2)(q35),{TERM}", f"46,XY,{TERM}", f"46,XY,{TERM}"]
    for number, karyotype in enumerate(karyotypes, 1):
        simulated.write_cell(tmp_path / "slide" / f"{number}.png", karyotype, number)
    hand = launch(simulated.ANALYZER)
    hand.drop(tmp_path / "slide")
    hand.settle()
    bar = hand.window.workspace.review
    hand.keys("Ctrl+Return")
    assert (tally.karyotype(hand.cell), status(hand.cell), result(hand.session.case).karyotype) == (
        "46,XY",
        None,
        "",
    )
    assert hand.session.state.queue[-1].chromosome.label == "2"
    assert "q arm, as in two other cells" in bar.detail.text()

    hand.click(hand.in_karyogram(next(c for c in hand.cell.unusual if c.label == "22")))
    hand.click(hand.on(bar.record))
    dialog = hand.dialog(AbnormalityDialog)
    dialog.kind.choose(next(kind for kind in KINDS if kind.name == "Reciprocal translocation"))
    dialog.partner.choose("9")
    dialog.kind.activated.emit(0)
    hand.qtbot.wait(20)
    for view, band in zip(dialog.views, ("q11.2", "q34"), strict=True):
        assert not dialog.save.isEnabled()
        QTest.mouseClick(view, LEFT, pos=view.band_place(band).toPoint())
    assert dialog.text.text() == TERM
    assert [[s.chromosome for s in view.derivative.segments] for view in dialog.views] == [
        ["22", "9"],
        ["9", "22"],
    ]
    hand.press(dialog, "Return")
    hand.keys("Tab", "Shift+D")
    assert (tally.karyotype(hand.cell), status(hand.cell)) == (f"46,XY,{TERM}", "analysed")

    hand.turn_to("2.png")
    hand.keys("Ctrl+Return", "Shift+A")
    hand.press(hand.dialog(AbnormalityDialog), "Return")
    hand.turn_to("3.png")
    hand.keys("Ctrl+Return", "Ctrl+2", "Del")
    page = hand.window.case_screen.compare
    for label in ("9", "22"):
        assert status(hand.cell) is None
        hand.click(hand.on(page.classes[label]))
        page.click.setCurrentText(f"records {TERM}")
        [box] = [box for figure, box in hand.bench().placed(hand.cell.id) if figure.chromosome.open_flag]
        hand.click(hand.on(page.lineup, box.center()))
    assert result(hand.session.case).karyotype == f"46,XY,{TERM}[3]"

    before = hand.session.case
    hand.keys("Ctrl+W")
    hand.open_listed(0)
    assert hand.session.case == before
    hand.turn_to("1.png")
    assert not hand.session.state.queue


def test_a_marker_is_the_partner_and_doubt_origin_and_a_variant_are_recorded(launch, tmp_path):
    simulated.write_cell(tmp_path / "slide" / "1.png", f"46,XY,{TERM}", 1)
    hand = launch(simulated.ANALYZER)
    hand.drop(tmp_path / "slide")
    hand.settle()
    nine, small = sorted(hand.cell.unusual, key=lambda c: int(c.label))
    hand.session.edit("Move", lambda cell: edits.classify(cell, [small.id], "mar"))
    hand.session.select([nine.id])
    hand.keys("Shift+A")
    dialog = hand.dialog(AbnormalityDialog)
    QTest.keyClicks(dialog.text, TERM)
    assert dialog.views[1].abnormal == small.id
    dialog.field.doubted.click()
    dialog.field.origin.choose("mat")
    dialog.field.origin.activated.emit(0)
    hand.press(dialog, "Return")
    assert tally.karyotype(hand.cell) == f"46,XY,?{TERM}mat"
    assert hand.cell.chromosome(small.id).label == "22"

    hand.session.select([hand.cell.in_class("16")[0].id])
    hand.keys("Shift+A")
    dialog = hand.dialog(AbnormalityDialog)
    dialog.field.offers["16qh+"].click()
    hand.press(dialog, "Return")
    assert hand.window.workspace.inspector.abnormality.text() == "16qh+"
    CellForm(hand.window, hand.session).open()
    form = hand.dialog(CellForm)
    form.minutes.setValue(40)
    hand.fill(form, {})
    assert tally.karyotype(hand.cell) == f"46,XY,?{TERM}mat,40dmin"
