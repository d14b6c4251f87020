"""The checks before signing, through the real window."""

from dataclasses import replace

import pytest
from PIL import Image
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from karyodesk.editor import review
from karyodesk.gui.case.settle_form import SettleForm
from karyodesk.gui.inspector.abnormality_dialog import AbnormalityDialog
from karyodesk.model import edits, findings, report, summary, tally
from karyodesk.model.result import result
from karyodesk.model.status import status
from tests import signers, simulated


@pytest.fixture
def study(launch, tmp_path):
    def start(*karyotypes, accepted=None):
        for number, karyotype in enumerate(karyotypes, 1):
            simulated.write_cell(tmp_path / "slide" / f"{number}.png", karyotype, number)
        hand = launch(simulated.ANALYZER)
        hand.drop(tmp_path / "slide")
        hand.settle()
        hand.session.edit_cells(
            [c.id for c in hand.session.case.cells[:accepted]], "Accept", review.accept_rest
        )
        return hand

    return start


def follow(hand, kind, link):
    hand.keys("Ctrl+3")
    listed = hand.window.case_screen.result.checks
    item = listed.items[[check.kind for check in listed.checks].index(kind)]
    assert item.isVisible() and f'href="{link}"' in item.text()
    item.linkActivated.emit(str(link))


def answer(hand, kind, start):
    follow(hand, kind, "settle")
    form = hand.dialog(SettleForm)
    hand.fill(form, {})
    assert form.fault.text() == "Choose an answer."
    next(button for button in form.answers if button.text().startswith(start)).click()
    hand.fill(form, {form.note: "Seen twice."})
    assert not form.isVisible()


def open_kinds(hand):
    return {check.kind for check in hand.session.editor.checks("Laboratory") if check.is_open}


def test_a_recurring_proposal_leads_to_its_cells_and_is_settled_with_a_reason(study):
    hand = study("46,XY", "46,XY", "47,XY,+21", "47,XY,+21", accepted=2)
    follow(hand, "recurring_change", 4)
    assert (hand.session.state.page, hand.cell.name, [c.label for c in hand.session.selected]) == (
        "Cell",
        "4.png",
        ["21"] * 3,
    )
    answer(hand, "recurring_change", "I looked")
    assert "recurring_change" not in open_kinds(hand) and result(hand.session.case).mosaicism_excluded
    assert hand.session.editor.undo_title.endswith("the proposal is wrong. Seen twice.")
    follow(hand, "recurring_change", "reopen")
    assert "recurring_change" in open_kinds(hand)
    for name in ("3.png", "4.png"):
        hand.keys("Ctrl+1")
        hand.turn_to(name)
        hand.window.commands["Remove Cell"].trigger()
    assert "removed_change" in open_kinds(hand) and not result(hand.session.case).mosaicism_excluded
    hand.keys("Ctrl+Z", "Ctrl+Z")
    assert not hand.session.case.record.removed


def test_a_chromosome_removed_from_two_cells_is_shown_and_counted_again(study):
    hand = study("47,XY,+21", "47,XY,+21")
    hand.session.edit_cells([1, 2], "Remove", lambda cell: edits.remove(cell, [cell.in_class("21")[0].id]))
    follow(hand, "recurring_aside", "settle")
    form = hand.dialog(SettleForm)
    hand.wait(lambda: len(form.lineup.placed(form.lineup.cells[1].id)) == 3)
    form.reject()
    answer(hand, "recurring_aside", "They are chromosomes")
    assert result(hand.session.case).karyotype == "47,XY,+21[2]"


def test_enter_leaves_a_flag_open_and_dismissing_it_in_two_cells_is_raised(study):
    hand = study(*["46,XY,del(5)(q13)"] * 2, accepted=0)
    for name in ("1.png", "2.png"):
        hand.turn_to(name)
        hand.keys("Ctrl+Return", "Return", "Return")
        assert status(hand.cell) is None and "flag stays open" in hand.remark
        hand.keys("Shift+D")
        assert status(hand.cell) == "analysed"
    assert "recurring_flag" in open_kinds(hand)


def test_the_check_of_uncleared_classes_leads_to_the_bench(study):
    hand = study(*["46,XY"] * 3)
    follow(hand, "uncleared", "mend")
    hand.clear_classes(24)
    assert hand.remark == "Every class is cleared." and "uncleared" not in open_kinds(hand)


def test_breakpoints_markers_and_a_transplant_are_answered_where_they_are_asked(study):
    hand = study("47,XX,del(5)(q13q33),+mar", "47,XX,del(5)(q14q33),+mar", "46,XY", "46,XY")
    session = hand.session
    for cell, text in zip(session.case.cells, ("del(5)(q13q33)", "del(5)(q14q33)"), strict=False):
        [deleted] = [c.id for c in cell.unusual if c.label == "5"]
        session.edit_cells([cell.id], "Record", lambda c, i=deleted, t=text: findings.record(c, [i], t))
        session.edit_cells([cell.id], "Dismiss", lambda c: findings.dismiss(c, [x.id for x in c.unusual]))
    answer(hand, "other_sex", "A transplant: the patient is XX")
    answer(hand, "near_breakpoints", "They are one change")
    answer(hand, "markers", "It is the same marker")
    assert result(session.case).karyotype == "47,XX,del(5)(q13q33),+mar[2]//46,XY[2]"
    session.open_cell(1, [c.id for c in session.case.cell(1).unusual if c.label == "5"])
    hand.keys("Shift+A")
    dialog = hand.dialog(AbnormalityDialog)
    dialog.text.selectAll()
    QTest.keyClicks(dialog.text, "del(5)(q15q33)")
    assert dialog.everywhere.isVisible()
    QTest.keyClick(dialog.text, Qt.Key.Key_Return)
    assert result(session.case).karyotype == "47,XX,del(5)(q15q33),+mar[2]//46,XY[2]"


def test_the_window_names_the_same_cell_and_another_patients_case(study, tmp_path):
    hand = study("46,XY")
    session = hand.session
    Image.open(tmp_path / "slide" / "1.png").save(tmp_path / "again.tif")
    hand.drop(tmp_path / "again.tif")
    hand.settle()
    hand.keys("Ctrl+Return")
    assert "The same cell as 1.png" in [row.detail for row in hand.window.workspace.cells.rows]
    assert result(session.case).karyotype == "46,XY[1]"
    answer(hand, "same_cell", "It is the same cell")
    session.set_record("Edit", replace(session.case.record, patient="Test Patient"))
    (tmp_path / "cases").mkdir()
    hand.window.user_data.join_lab(tmp_path / "cases")
    session.editor.continue_in(tmp_path / "cases" / "first.karyo")
    hand.keys("Ctrl+W")
    hand.drop(tmp_path / "again.tif")
    hand.settle()
    session.set_record("Edit", replace(session.case.record, patient="Test Other"))
    hand.keys("Ctrl+4")
    listed = hand.window.case_screen.report.checks
    hand.wait(lambda: listed.checks[0].kind == "image_elsewhere")
    assert "first.karyo" in listed.items[0].text()


def test_a_signed_case_shows_what_was_signed_though_later_rules_read_its_markers_apart(study, monkeypatch):
    hand = study("47,XY,+mar", "47,XY,+mar", "46,XY", "46,XY", "46,XY")
    editor = hand.session.editor
    editor.edit_cells([1, 2], "Dismiss", lambda c: findings.dismiss(c, [x.id for x in c.unusual]))
    editor.set_record("Edit", replace(editor.case.record, patient="Test Patient", interpretation="A marker."))
    with monkeypatch.context() as earlier:
        earlier.setattr(summary, "_held", lambda cells: list(map(tally.held, cells)))
        earlier.setattr(summary, "_summarized", summary._summarized.__wrapped__)
        signers.issue(editor)
    hand.session.refresh()
    hand.keys("Ctrl+3")
    shown = hand.window.case_screen.result.karyotype
    assert shown.field.text() == "mos 47,XY,+mar[2]/46,XY[3]" and "now give 46,XY[5]" in shown.origin.text()


def test_a_revision_stands_as_signed_where_the_cells_now_give_another_karyotype(study, monkeypatch):
    hand = study("47,XX,+21", "47,XX,+21", "46,XX")
    editor, then = hand.session.editor, "47,XX,+21[3]"
    editor.set_record("Edit", replace(editor.case.record, patient="Test Patient", interpretation="Trisomy."))
    with monkeypatch.context() as earlier:
        earlier.setattr(report, "result", lambda case: replace(result(case), karyotype=then))
        signed = signers.issue(editor)
    hand.keys("Ctrl+W")
    hand.drop(editor.path)
    signatures = hand.session.editor.signatures
    assert signatures.current(signers.LETTERHEAD) == signed and signed.content.karyotype == then
    assert not signatures.has_unsigned_changes
    hand.keys("Ctrl+3")
    assert f"Revision 1 was signed as {then}" in hand.window.case_screen.result.basis.text()
