from dataclasses import replace

import pytest

from karyodesk.editor import reviewing
from karyodesk.editor.editor import Editor
from karyodesk.model import findings, second_review, signing
from karyodesk.model.edits import EditError
from karyodesk.model.people import Person
from karyodesk.model.report import compose
from karyodesk.model.review_entry import Subject
from karyodesk.storage import catalogue
from tests import signers
from tests.cases import NORMAL, case_of, proposed, reviewed
from tests.signers import ANALYST, LETTERHEAD, REVIEWER, blank_page, lab_certificate, sign

CELL = Subject(1)


@pytest.fixture
def submitted(editor):
    sign(signers.ready(editor), "analyst")
    return editor


def states(editor, person=REVIEWER):
    return {item.subject: item.state for item in reviewing.items(editor, person)}


def sign_unaided(editor, person=REVIEWER):
    report = signing.sign(editor.signatures.current(LETTERHEAD), "reviewer", person)
    editor.signatures.keep(report, blank_page, lab_certificate().key)


def test_the_signature_needs_the_signers_own_pass_and_keeps_what_they_saw(submitted):
    assert submitted.signatures.stage == "to review"
    with pytest.raises(EditError, match="second review is not finished"):
        sign_unaided(submitted)
    with pytest.raises(EditError, match="someone other than the analyst"):
        reviewing.agree(submitted, CELL, replace(ANALYST, roles=REVIEWER.roles))
    signers.agree_with_all(submitted)
    assert submitted.signatures.stage == catalogue.entry(submitted.path).stage == "to sign"
    with pytest.raises(EditError, match="second review is not finished"):
        sign_unaided(submitted, Person("3", "Reviewer C", ("reviewer",)))
    sign_unaided(submitted)
    with Editor.open(submitted.path, read_only=True) as again:
        [seen] = [each for each in again.signatures.revisions[0].agreed if each.subject == CELL]
        assert (seen.name, states(again)[CELL]) == ("Reviewer B", "agreed")
        assert f"Agree with {again.case.cells[0].name} ({seen.seen})" in [s.title for s, _ in again.history()]


def test_an_agreement_lapses_with_a_decision_but_not_with_the_view(submitted):
    reviewing.agree(submitted, CELL, REVIEWER)
    submitted.edit(1, "Invert", lambda cell: replace(cell, view=replace(cell.view, inverted=True)))
    assert states(submitted)[CELL] == "agreed"
    submitted.edit(1, "Record", lambda cell: findings.record(cell, [cell.chromosomes[0].id], "+mar"))
    assert states(submitted)[CELL] == "changed"
    submitted.undo()
    assert states(submitted)[CELL] == "agreed"


def test_a_case_goes_back_with_its_comments_which_undo_leaves(submitted):
    signers.agree_with_all(submitted)
    reviewing.comment(submitted, CELL, REVIEWER, "Look at this again.", [1])
    with pytest.raises(EditError, match="not finished"):
        sign_unaided(submitted)
    reviewing.send_back(submitted, REVIEWER, "One comment.")
    submitted.undo()
    submitted.redo()
    with Editor.open(submitted.path, read_only=True) as again:
        assert (again.signatures.stage, again.signatures.sent_back.comment) == ("to analyse", "One comment.")
        assert catalogue.entry(again.path).sent_back
        assert again.case.record.routing.assignee == ANALYST.id
        assert [item.subject for item in second_review.commented(again.case)] == [CELL]
    with pytest.raises(EditError, match="analyst signs first"):
        reviewing.agree(submitted, CELL, REVIEWER)
    reviewing.comment(submitted, CELL, ANALYST, "I looked, and it stands.")
    sign(submitted, "analyst")
    assert not submitted.signatures.sent_back and states(submitted)[CELL] == "commented"
    reviewing.agree(submitted, CELL, REVIEWER)
    sign_unaided(submitted)
    assert submitted.signatures.stage == "signed"


def test_findings_and_printed_cells_are_needed_and_other_decisions_offered():
    trisomic = reviewed([*NORMAL, "21"])
    case = case_of(
        replace(trisomic, karyotyped=True), trisomic, replace(proposed(), excluded=True), proposed()
    )
    found = [(item.subject, item.required) for item in second_review.items(case, compose(case))]
    assert found == [(Subject(label="21"), True), (CELL, True), (Subject(2), False), (Subject(3), False)]


def test_a_finding_lapses_when_another_cell_joins_and_a_comment_outlives_its_cell():
    trisomic, finding = reviewed([*NORMAL, "21"]), Subject(label="21")
    case = case_of(trisomic, trisomic)
    said = (
        second_review.agreement(case, finding, REVIEWER),
        second_review.comment(case, Subject(2), REVIEWER, "Whose is this?"),
    )
    grown = case_of(trisomic, trisomic, trisomic, review=said)
    assert second_review.items(grown, compose(grown))[0].state == "changed"
    [item] = second_review.commented(case_of(trisomic, review=said))
    assert (item.subject, item.comments) == (second_review.RESULT, said[1:])


def test_the_review_leads_to_no_class_for_a_cell_that_the_bench_leaves_out():
    first, *others = (cell := reviewed()).chromosomes
    dismissed = replace(cell, chromosomes=(replace(first, dismissed=True), *others))
    for excluded in (False, True):
        case = case_of(reviewed(), replace(dismissed, excluded=excluded))
        subjects = [item.subject for item in second_review.items(case, compose(case))]
        assert (Subject(label=first.label) in subjects) != excluded
