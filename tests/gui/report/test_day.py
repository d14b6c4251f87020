"""The second review, the microscope's cells, templates, a failed culture and results out, in the window."""

import json
from dataclasses import replace

from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from karyodesk.gui.case.case_form import CaseForm
from karyodesk.gui.case.microscope_form import MicroscopeForm
from karyodesk.gui.case.outside_form import OutsideForm
from karyodesk.gui.lab.people_forms import SignInForm
from karyodesk.gui.lab.results_form import ResultsForm
from karyodesk.gui.lab.template_form import TemplateForm
from karyodesk.gui.report.second_review import BeginForm, CommentForm, SendBackForm
from karyodesk.model.record import FAILURES
from karyodesk.resources import program
from tests import printed
from tests.signers import LETTERHEAD


def type_lines(hand, form, *lines):
    for line in lines:
        hand.press(form)
        QTest.keyClicks(QApplication.focusWidget(), line)
        hand.press(form, "Return")


def form_of(hand, action, kind):
    hand.window.commands[action].trigger()
    return hand.dialog(kind)


def test_a_review_is_sent_back_answered_and_signed(hand, tmp_path):
    session, screen = hand.session, hand.window.case_screen
    bar, page = screen.second_review, screen.report
    hand.window.user_data.keep_letterhead(LETTERHEAD)
    hand.keys("Ctrl+Return", "Ctrl+4")
    details = {"patient": "Test Patient", "karyotype": "46,XX", "interpretation": "First."}
    session.set_record("Edit", replace(session.case.record, **details))
    hand.settle_checks()
    assert bar.isHidden()
    hand.sign(page.analyst, "Analyst A")
    page.reviewer.click()
    hand.identify(hand.dialog(BeginForm), "Reviewer B")
    assert session.state.page == "Compare" and "0 of" in bar.progress.text()
    while session.state.page == "Compare":
        hand.keys("Ctrl+G")
    hand.keys("Right", "Ctrl+M")
    chosen = session.selection
    type_lines(hand, hand.dialog(CommentForm), "Is it upside down?")
    hand.keys("Ctrl+Shift+B")
    type_lines(hand, hand.dialog(SendBackForm), "One question.")
    assert not session.state.person  # it is the analyst's bench
    assert bar.progress.text() == "Reviewer B sent the case back: One question."

    hand.identify(form_of(hand, "Sign In…", SignInForm), "Analyst A")
    hand.keys("Esc", "Ctrl+3", "F6")
    assert (session.state.page, session.selection) == ("Cell", chosen)
    assert bar.comments.text() == f"Reviewer B: (chromosome {session.selected[0].label}) Is it upside down?"
    hand.keys("Ctrl+M")
    type_lines(hand, hand.dialog(CommentForm), "No.")
    hand.keys("Ctrl+4")
    assert not page.reviewer.isEnabled()
    hand.sign(page.analyst, "Analyst A")
    hand.sign(page.reviewer, "Reviewer B")
    assert bar.isHidden() and session.editor.file.is_signed
    text = " ".join(" ".join(hand.export_report(tmp_path / "report.pdf")).split())
    assert "The reviewer looked at 1 cell" in text and f"Made with {program()}." in text
    assert hand.cell.model in text and "upside" not in text


def test_a_case_from_the_microscope_with_a_template_and_a_fish_result(launch, tmp_path):
    hand = launch()
    hand.keys("Ctrl+N")
    form = hand.dialog(CaseForm)
    hand.fill(form, {form.fields["patient"]: "Test Patient", form.fields["specimen"]: "Blood"})
    session, page = hand.session, hand.window.case_screen.result
    hand.keys("F3")
    form = hand.dialog(MicroscopeForm)
    hand.press(form)
    form.analysed.setChecked(True)
    type_lines(hand, form, "A1", "K1", "46,XY", "K3", "", "K2", "", "K2", "")
    assert "already has the cell at K2" in form.fault.text()
    form.analysed.setChecked(False)
    form.coordinates.setFocus()
    type_lines(hand, form, "b", "46")
    hand.press(form, "Esc")
    page.counted.confirm.click()
    hand.keys("Ctrl+T")
    assert page.karyotype.field.text() == "46,XY[4]"
    assert page.interpretation.toPlainText().startswith("Normal male karyotype.")

    hand.keys("F3")
    type_lines(hand, form := hand.dialog(MicroscopeForm), "K4", "47,XY,+21", "K5", "")
    form.accept()
    assert "outdated_interpretation" in [check.kind for check in page.checks.checks]
    form = form_of(hand, "Interpretation Templates…", TemplateForm)
    form.add.click()
    form.outcome.choose("abnormal")
    form.text.setPlainText("Mosaic trisomy in {cells} cells.")
    hand.fill(form, {form.name: "Normal", form.specimen: "blood", form.change: "47,XY,+21"})
    assert "name of its own" in form.fault.text()
    hand.fill(form, {form.name: "Ours"})
    hand.keys("Ctrl+T")
    menu = QApplication.activePopupWidget()
    next(action for action in menu.actions() if "Ours" in action.text()).trigger()
    menu.close()
    assert session.case.record.interpretation == "Mosaic trisomy in 6 cells."

    form = form_of(hand, "Results Made Elsewhere…", OutsideForm)
    hand.fill(form, {form.reported: "nuc ish(D21S259×3)[40/200]", form.source: "Laboratory B"})
    first = hand.export_report(tmp_path / "report.pdf")[0]
    said = "mos 47,XY,+21[2]/46,XY[4]", "FISH, made elsewhere", "D21S259×3", "no image kept: 6 cells"
    assert [each for each in said if each not in first] == []


def test_a_failed_culture_is_signed_and_reaches_a_folder_that_was_away(launch, tmp_path):
    hand, folder = launch(), tmp_path / "results"
    hand.window.user_data.keep_letterhead(LETTERHEAD)
    form = form_of(hand, "Results Out…", ResultsForm)
    hand.fill(form, {form.folder: str(folder)})
    assert "there is no folder" in form.fault.text()
    folder.mkdir()
    hand.fill(form, {form.systems["report_system"]: "our lab"})
    assert "not a URI" in form.fault.text()
    hand.fill(form, {form.systems["report_system"]: "https://lab.example/reports"})
    folder.rmdir()

    hand.keys("Ctrl+N")
    form = hand.dialog(CaseForm)
    hand.fill(form, {form.fields["patient"]: "Test Patient", form.fields["specimen_id"]: "../24/7"})
    session, screen = hand.session, hand.window.case_screen
    screen.result.failure.setFocus()
    hand.keys("Down", "Ctrl+T", "Ctrl+4")
    hand.sign(screen.report.analyst, "Analyst A")
    hand.sign(screen.report.reviewer, "Reviewer B")
    assert "is signed and kept, but was not sent" in hand.answer() and not folder.exists()
    path = session.editor.path
    hand.keys("Ctrl+W")
    [row] = hand.listed()
    assert (row["Stage"], row["Result"]) == ("Signed, not sent", "No result")
    hand.window.cases.open_case(path)
    assert "has not reached the results folder" in screen.standing.text.text()

    folder.mkdir()
    screen.standing.send.click()
    hand.wait(screen.standing.send.isHidden)
    result, pdf = sorted(folder.iterdir())
    [report] = session.editor.signatures.revisions
    assert (result.name, pdf.stem) == (f"24-7_{report.uuid[:8]}_r1.json", result.stem)
    assert pdf.read_bytes() == session.editor.signatures.issued(report)
    assert json.loads(result.read_bytes())["identifier"][0]["system"] == "https://lab.example/reports"
    [text] = printed.pages(pdf.read_bytes())
    assert "Chromosome analysis: no result" in text and FAILURES["no_growth"] in text
    assert "normal" not in text.lower()
    assert not session.editor.signatures.has_unsigned_changes
