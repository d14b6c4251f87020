from dataclasses import replace
from datetime import date

from karyodesk.model.routing import Routing
from tests import signers

URGENT = Routing("2", "Reviewer B", "urgent", date(2030, 1, 2))


def test_a_case_goes_through_the_stages_and_handing_it_over_disturbs_no_signature(editor):
    signatures = signers.ready(editor).signatures
    assert signatures.stage == "to analyse"
    signers.sign(editor, "analyst")
    editor.route(URGENT)
    assert signatures.stage == "to review"
    signers.sign(editor, "reviewer")
    assert (signatures.stage, signatures.has_unsigned_changes) == ("signed", False)
    signers.amend(editor)
    signers.sign(editor, "analyst")
    editor.set_record("Edit", replace(editor.case.record, interpretation="Second."))
    assert signatures.stage == "to analyse"
    signers.issue(editor)
    assert signatures.stage == "amended"


def test_neither_undo_nor_a_withdrawal_takes_a_case_from_whoever_has_it(editor):
    signers.ready(editor).route(URGENT)
    editor.undo()
    assert (editor.case.record.patient, editor.case.record.routing) == ("", URGENT)
    editor.redo()
    signers.issue(editor)
    signers.amend(editor)
    editor.route(Routing())
    editor.signatures.withdraw()
    assert (editor.case.record.routing, editor.signatures.stage) == (Routing(), "signed")
