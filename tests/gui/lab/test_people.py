"""People, passphrases and signed cases, through the real window."""

from dataclasses import replace

import pytest
from PySide6.QtWidgets import QApplication

from karyodesk.editor.editor import Editor
from karyodesk.gui.case.case_form import CaseForm
from karyodesk.gui.lab.people import People
from karyodesk.gui.lab.people_forms import PassphraseForm, SignInForm
from karyodesk.gui.report.second_review import BeginForm
from karyodesk.model import edits
from karyodesk.storage.lab_file import LabFile
from tests import signers, standin
from tests.cases import settle_all
from tests.gui.hand import PASSPHRASE
from tests.storage.test_revisions import JSON, alter


def opened(launch, path):
    hand = launch()
    hand.window.user_data.keep_letterhead(signers.LETTERHEAD)
    hand.window.cases.open_case(path)
    return hand


def turn(hand):
    return hand.session.edit("Turn", lambda cell: edits.turn(cell, [1]))


def last_by(hand):
    return hand.session.editor.history()[-1][0].who


@pytest.fixture
def case(editor, monkeypatch):
    monkeypatch.setenv("LOGNAME", "bench")
    settle_all(signers.ready(editor))
    editor.close()
    return editor.path


def test_nobody_is_asked_until_the_first_signature_and_one_person_cannot_sign_twice(launch, case):
    hand = opened(launch, case)
    page = hand.window.case_screen.report
    assert turn(hand) and last_by(hand) == "bench" and not QApplication.activeModalWidget()
    hand.keys("Ctrl+Z", "Ctrl+4")
    hand.sign(page.analyst, "A. Tech")
    assert [p.name for p in LabFile(case.parent).read().roster.people] == ["A. Tech"]
    page.reviewer.click()
    form = hand.dialog(BeginForm)
    hand.identify(form, "A Tech")
    assert "A. Tech is on the list already" in form.fault.text()
    form.reject()
    hand.sign(page.reviewer, "Reviewer B")
    assert (
        last_by(hand) == "Reviewer B (bench)"
        and "digital signature of “Laboratory A” holds" in page.state.text()
    )

    assert not hand.window.staff.person  # or the analyst would work on under the reviewer's name
    assert not turn(hand) and "until an amendment is opened" in hand.remark
    hand.keys("F2")
    form = hand.dialog(CaseForm)
    assert form.fields["patient"].isReadOnly() and not form.save.isVisible()
    form.reject()
    hand.amend("A. Tech", "A chromosome was upside down.")
    assert turn(hand) and last_by(hand) == "A. Tech (bench)"
    hand.keys("Ctrl+W")
    [row] = hand.listed()
    assert row["Stage"] == "Amending: to analyse" and row["Result"].startswith("46,XX")
    hand.window.cases.open_case(case)
    hand.window.case_screen.standing.withdraw.click()
    hand.answer("Withdraw")
    assert hand.window.case_screen.signed.text() == "Signed, revision 1"


def test_a_lab_with_people_asks_who_is_working_and_a_colleague_resets_a_passphrase(launch, case):
    lab = LabFile(case.parent)
    lab.add("Analyst A", ("analyst",), "forgotten words", None)
    lab.add("Reviewer B", ("reviewer",), PASSPHRASE, None)
    hand = opened(launch, case)
    assert hand.window.case_screen.standing.sign_in.isVisible() and not turn(hand)
    form = hand.dialog(SignInForm)
    hand.identify(form, "Analyst A")
    assert form.fault.text() == "That is not the passphrase of Analyst A."
    form.reject()

    hand.window.commands["People…"].trigger()
    people = hand.dialog(People)
    people.table.setCurrentItem(people.table.topLevelItem(0))
    people.passphrase.click()
    form = hand.dialog(PassphraseForm)
    form.sponsor.who.setCurrentText("Reviewer B")
    fields = form.passphrase.first, form.passphrase.again, form.sponsor.passphrase
    hand.fill(form, dict.fromkeys(fields, PASSPHRASE))
    assert [people.record.topLevelItem(0).text(n) for n in (1, 2)] == [
        "Reviewer B (bench)",
        "Reset the passphrase of Analyst A",
    ]
    people.reject()

    hand.keys("Ctrl+4")
    hand.sign(hand.window.case_screen.report.analyst, "Analyst A")
    assert "with a passphrase that Reviewer B reset" in hand.session.editor.history()[-1][1]
    hand.keys("Ctrl+3")
    hand.write(hand.window.case_screen.result.interpretation, "Half typed")
    hand.window.staff.idle.timeout.emit()
    assert (hand.session.case.record.interpretation, last_by(hand)) == ("Half typed", "Analyst A (bench)")
    assert hand.session.state.read_only and not hand.window.staff.person


def test_an_altered_revision_is_reported_on_opening_and_not_shown(launch, case):
    with Editor.open(case) as editor:
        signers.issue(editor)
    alter(case, JSON, "Test Patient", "Another Patient")
    hand = opened(launch, case)
    screen = hand.window.case_screen
    assert "Revision 1 was altered" in hand.answer() and "was altered" in screen.standing.text.text()
    hand.keys("Ctrl+4", "Ctrl+P")
    assert "was altered" in hand.answer() and screen.report.preview.sheets.pages is None


def test_people_who_began_on_one_computer_follow_into_the_cases_folder(launch, tmp_path):
    hand = launch()
    hand.window.commands["Sign In…"].trigger()
    hand.identify(hand.dialog(SignInForm), "Analyst A")
    (share := tmp_path / "share").mkdir()
    hand.window.start.folder.click()
    hand.type_file_name(share)
    assert hand.window.staff.lab.path.parent == share
    assert [p.name for p in LabFile(share).read().roster.people] == ["Analyst A"]


def test_whoever_signs_the_sample_joins_no_list_and_does_no_work_on_a_real_case(launch, case):
    hand = launch()
    hand.window.user_data.keep_letterhead(signers.LETTERHEAD)
    hand.window.cases.open_case(case)
    hand.session.edit("Simulate", lambda cell: replace(cell, simulated=True))
    hand.keys("Ctrl+4")
    hand.sign(hand.window.case_screen.report.analyst, "Learner A")
    practice = hand.window.staff.lab
    assert hand.window.staff.person.name == "Learner A" and practice.exists()
    hand.drop(hand.image("spread.png"))
    hand.settle()
    assert turn(hand) and last_by(hand) == "bench"
    assert not any(lab.exists() for lab in (practice, hand.window.staff.lab, LabFile(case.parent)))


def test_images_that_were_dropped_before_signing_in_are_added_after_it(launch, case):
    LabFile(case.parent).add("Analyst A", ("analyst",), PASSPHRASE, None)
    hand = opened(launch, case)
    before = len(hand.session.case.cells)
    hand.drop(hand.image("further.png", standin.CROWDED))
    hand.identify(hand.dialog(SignInForm), "Analyst A")
    hand.settle()
    assert [cell.name for cell in hand.session.case.cells[before:]] == ["further.png"]
