from dataclasses import replace
from datetime import date

from karyodesk.benchmarks.features.filing import file_case
from karyodesk.editor.user_data import UserData
from karyodesk.model.record import Record
from tests import signers


def test_a_patients_earlier_case_stands_beside_the_present_one_and_is_looked_for_first(
    launch, editor, tmp_path
):
    details = {"patient_id": "P-1", "karyotype": "47,XX,+8", "collected": date(2024, 3, 1)}
    signers.ready(editor).set_record("Edit", replace(editor.case.record, **details))
    signers.issue(editor)
    file_case(tmp_path / "namesake.karyo", Record("Test Patient", karyotype="47,XY,+21"), date(2024, 1, 1))
    UserData(tmp_path / "data").join_lab(tmp_path)
    hand = launch()
    hand.listed()
    hand.drop(hand.image("next.png"))
    hand.settle()
    session, banner = hand.session, hand.window.case_screen.earlier
    session.set_record("Edit", replace(session.case.record, patient="Test Patient"))
    assert not banner.isVisible()
    session.set_record("Edit", replace(session.case.record, patient_id="P-1"))
    assert banner.isVisible() and banner.text.text() == "1 earlier case. 1 Mar 2024: 47,XX,+8"
    assert (session.state.findings[0].term, session.state.findings[0].earlier) == ("+8", True)
    hand.keys("F9")
    panel = banner.panel
    hand.wait(lambda: panel.sheet.found)
    assert panel.isVisible() and "matched by patient number and name" in panel.note.text()
    assert panel.sheet.found.cells == editor.signatures.revisions[-1].content.karyograms != ()
    panel.sheet.repaint()
    panes = hand.window.workspace.panes
    hand.wait(lambda: panes["Karyogram"].width() > panel.width())
    assert [name for name in panes if panes[name].isVisible()] == ["Cell List", "Karyogram"]
    hand.keys("F9")
    assert all(pane.isVisible() for pane in panes.values())
    hand.keys("F9")
    session.set_record("Edit", replace(session.case.record, patient_id="P-2"))
    assert not (banner.isVisible() or panel.isVisible() or panel.sheet.found)
    assert not any(finding.earlier for finding in session.state.findings)
