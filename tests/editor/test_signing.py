from dataclasses import replace
from datetime import date

import pytest

from karyodesk.assays.mfish.assay import MFISH
from karyodesk.editor import review
from karyodesk.editor.editor import Editor, NotSignedInError
from karyodesk.model import amendment, edits, signing
from karyodesk.model.edits import EditError
from karyodesk.model.people import ROLES, Person
from karyodesk.model.report import Change, Letterhead
from karyodesk.storage import catalogue
from karyodesk.storage.case_file import SignedError
from tests import signers, standin
from tests.signers import ANALYST, LETTERHEAD, REVIEWER, amend, blank_page, issue, lab_certificate, sign


def write(editor, **fields):
    editor.set_record("Edit", replace(editor.case.record, **fields))


def current(editor, letterhead=LETTERHEAD):
    return editor.signatures.current(letterhead)


@pytest.fixture
def ready(editor):
    return signers.ready(editor)


def test_no_proposal_is_signed(editor):
    write(editor, patient="Test Patient", karyotype="46,XX")
    assert editor.content.karyograms[0].unreviewed
    with pytest.raises(EditError, match="proposal cannot be signed"):
        sign(editor, "analyst")
    [other] = editor.add_images([("other.png", standin.png())])
    editor.take_proposal(other, standin.Metaphase(standin.pixels()).propose())
    editor.edit(other, "Accept all", review.accept_rest)
    editor.edit(1, "Mark", lambda cell: replace(cell, karyotyped=True))
    write(editor, partials=tuple({c.label for c in editor.case.cells[0].chromosomes}))
    assert [cell.id for cell in editor.content.karyograms + editor.content.partials] == [other, other]
    write(editor, karyotype="46,XX[2]")
    with pytest.raises(EditError, match="names 2 cells, more than the 1 counted"):
        sign(editor, "analyst")


@pytest.mark.parametrize(
    ("fields", "role", "person", "cause"),
    [
        ({"patient": ""}, "analyst", ANALYST, "name or number"),
        ({"karyotype": "47,XX"}, "analyst", ANALYST, "not valid ISCN"),
        ({}, "analyst", replace(REVIEWER, roles=("reviewer",)), "not one of the lab's analysts"),
        ({}, "reviewer", REVIEWER, "analyst signs first"),
    ],
)
def test_what_cannot_be_signed(ready, fields, role, person, cause):
    write(ready, **fields)
    with pytest.raises(EditError, match=cause):
        sign(ready, role, person)
    assert not ready.signatures.reports


@pytest.mark.parametrize(
    ("person", "cause"),
    [
        (Person("1", "A new name", ROLES), "someone other"),
        (Person("from another list", "A. Analyst", ROLES), "someone other"),
        (Person("3", "Analyst C", ("analyst",)), "not one of the lab's reviewers"),
    ],
)
def test_the_reviewer_is_another_person_and_a_reviewer(ready, person, cause):
    sign(ready, "analyst")
    with pytest.raises(EditError, match=cause):
        sign(ready, "reviewer", person)


def test_a_signature_holds_only_for_what_was_seen(ready):
    sign(ready, "analyst")
    seen = signing.sign(current(ready), "reviewer", REVIEWER)
    write(ready, interpretation="Second.")
    assert current(ready).analyst is None
    with pytest.raises(EditError, match="changed meanwhile"):
        ready.signatures.keep(seen, blank_page, lab_certificate().key)
    ready.undo()
    assert current(ready).analyst.name == "Analyst A"


def test_the_reviewers_computer_does_not_swap_the_letterhead_that_the_analyst_signed(ready):
    sign(ready, "analyst")
    sign(ready, "reviewer", letterhead=Letterhead("Laboratory B", small_print="Other words"))
    assert current(ready).letterhead == LETTERHEAD


def test_a_name_that_an_earlier_release_took_on_a_draft_is_no_signature(ready):
    sign(ready, "analyst", replace(ANALYST, id=""))
    with pytest.raises(EditError, match="analyst signs first"):
        sign(ready, "reviewer")


@pytest.mark.parametrize(
    "change",
    [
        lambda editor: write(editor, patient="Another Patient"),
        lambda editor: editor.edit(1, "Turn", lambda cell: edits.turn(cell, [1])),
        lambda editor: editor.add_images([("more.png", standin.png(standin.WARNS))]),
        lambda editor: editor.extend_cell(1, [("more.png", standin.png(standin.BEYOND))]),
        lambda editor: editor.add_cells(editor.case.cells, {}, MFISH),
        lambda editor: editor.remove_cell(1),
        lambda editor: editor.undo(),
    ],
)
def test_a_signed_case_takes_no_change_until_an_amendment_is_opened(ready, change, tmp_path):
    issue(ready)
    signed = ready.case
    ready.continue_in(tmp_path / "copy.karyo")  # which reads from the file that it is signed
    before = ready.path.read_bytes()
    with pytest.raises(SignedError):
        change(ready)
    with pytest.raises(EditError, match="Say why"):
        amend(ready, " \u200b.")
    assert (ready.case, ready.path.read_bytes()) == (signed, before)
    amend(ready)
    change(ready)
    assert ready.case != signed


def test_the_engine_leaves_a_signed_case_alone(ready):
    ready.edit(1, "Analyse again", lambda cell: edits.analyse_again(cell, cell.stain))
    assert ready.exchange.owed()
    issue(ready)
    assert not ready.exchange.owed()
    amend(ready)
    assert ready.exchange.owed()


def test_an_amendment_lists_what_changed_with_the_patient_first(ready):
    first = issue(ready)
    amend(ready, "The  wrong\ntube.")
    assert current(ready).amendment.changes == ()
    write(
        ready, interpretation="Second.", karyotype="46,XY", patient="Another Patient", born=date(1990, 4, 3)
    )
    ready.edit(1, "Turn", lambda cell: edits.turn(cell, [1]))
    second = issue(ready, letterhead=Letterhead("Laboratory B"))
    assert second.amendment.changes == (
        Change("patient", "Test Patient", "Another Patient"),
        Change("born", "", "1990-04-03"),
        Change("karyotype", "46,XX", "46,XY"),
        Change("interpretation", "First.", "Second."),
        Change("karyograms", "spread.png", "spread.png"),
        Change("letterhead", "Laboratory A", "Laboratory B"),
    )
    assert amendment.sentences(second.amendment)[0].startswith("The patient's details have changed")
    with Editor.open(ready.path, read_only=True) as again:
        assert (again.signatures.revisions, again.file.is_signed) == ([first, second], True)
        assert current(again).amendment.reason == "The wrong tube."
        assert again.history()[-1][0].title == "Sign revision 2 as reviewer: Reviewer B"


@pytest.mark.parametrize(
    "field",
    [
        *amendment.PATIENT,
        "specimen",
        "specimen_id",
        "referrer",
        "collected",
        "received",
        "indication",
        "limitations",
        "edition",
        "metaphases",
        "partials",
        "assay",
    ],
)
def test_an_amendment_misses_no_printed_detail(ready, field):
    issue(ready)
    amend(ready)
    dates = dict.fromkeys(("born", "collected", "received"), date(2020, 1, 2))
    values = dates | {
        "sex": "other",
        "edition": 2020,
        "metaphases": True,
        "partials": ("1",),
        "assay": "mfish",
    }
    write(ready, **{field: values.get(field, "Another")})
    assert field in [change.subject for change in current(ready).amendment.changes]


def test_a_reworded_reason_needs_the_analyst_again(ready):
    issue(ready)
    amend(ready, "One reason.")
    sign(ready, "analyst")
    amend(ready, "Another.")
    assert (current(ready).analyst, current(ready).amendment.reason) == (None, "Another.")


def test_a_withdrawn_amendment_leaves_the_signed_case_and_loses_no_work(ready):
    first, signed = issue(ready), ready.case
    amend(ready)
    write(ready, karyotype="46,XY")
    ready.add_images([("more.png", standin.png(standin.WARNS))])
    ready.remove_cell(1)
    drafted = ready.case
    ready.signatures.withdraw()
    ready.close()
    with Editor.open(ready.path) as again:
        assert (again.case, current(again), again.file.is_signed) == (signed, first, True)
        assert not again.signatures.has_unsigned_changes
        amend(again)
        again.undo()
        assert again.case == drafted


def test_the_case_list_gives_the_signed_result_and_its_patient_and_never_a_later_draft(ready):
    assert catalogue.entry(ready.path).signed is None
    issue(ready)
    amend(ready)
    write(ready, karyotype="47,XX,+21", patient="Another")
    sign(ready, "analyst")
    entry = catalogue.entry(ready.path)
    assert (entry.karyotype, entry.signed.patient, entry.amending) == ("46,XX", "Test Patient", True)
    assert [word in entry.text for word in ("test", "46,xx", "another", "+21")] == [True, True, True, False]
    sign(ready, "reviewer")
    entry = catalogue.entry(ready.path)
    assert (entry.karyotype, entry.signed.patient, entry.amending) == ("47,XX,+21", "Another", False)


def test_gestures_carry_the_persons_name_and_the_engines_results_do_not(editor, monkeypatch):
    monkeypatch.setenv("LOGNAME", "bench")
    editor.needs_person = True
    with pytest.raises(NotSignedInError):
        editor.undo()
    editor.person = "Analyst A"
    [cell] = editor.add_images([("more.png", standin.png(standin.WARNS))])
    editor.take_proposal(cell, standin.Metaphase(standin.pixels()).propose())
    editor.undo()
    assert [step.who for step, _ in editor.history()[-3:]] == [
        "Analyst A (bench)",
        "bench",
        "Analyst A (bench)",
    ]
