"""The FHIR report, as an independent library reads it. R4B is the nearest release that it has."""

import base64
import json
import random
from dataclasses import replace
from datetime import date

import pytest
from fhir.resources.R4B.diagnosticreport import DiagnosticReport
from pydantic import BaseModel

from karyodesk.editor.editor import Editor
from karyodesk.model.record import OutsideResult, Record
from karyodesk.storage import catalogue
from karyodesk.storage.fhir import diagnostic_report
from karyodesk.storage.results_folder import ResultsOut
from tests import signers
from tests.formats.reading import unpack
from tests.signers import LETTERHEAD, amend, issue, sign

LAB = ResultsOut("", *(f"https://lab.example/{name}" for name in ("report", "patient", "specimen", "order")))


def check_codes(element):
    """The library lists each element's codes, but does not hold a value to them. "+" ends a partial list."""
    for name, field in type(element).model_fields.items():
        value, codes = getattr(element, name), (field.json_schema_extra or {}).get("enum_values")
        assert not (value and codes) or value in codes or "+" in codes, (name, value)
        for inner in value if isinstance(value, list) else [value]:
            if isinstance(inner, BaseModel):
                check_codes(inner)


def exported(editor, report=None, lab=LAB):
    signatures = editor.signatures
    text = diagnostic_report(
        report or signatures.current(LETTERHEAD), b"%PDF", signatures.revisions, lab
    ).decode()
    assert not any(empty in text for empty in ('""', "[]", "{}", "null"))
    check_codes(DiagnosticReport.model_validate_json(text))
    found = json.loads(text)
    inside = {each["id"]: each for each in found["contained"]}
    assert all(f'"#{name}"' in text for name in inside)
    return found, inside


def write(editor, **fields):
    editor.set_record("Edit", replace(editor.case.record, **fields))


def test_from_the_draft_to_an_amendment(editor):
    fish = OutsideResult("FISH", "nuc ish(BCR,ABL1)×3", True, "Laboratory B")
    details = {"patient_id": "P1", "specimen_id": "S1", "order_id": "O1", "sex": "other", "outside": (fish,)}
    write(signers.ready(editor), received=date(2024, 3, 1), **details)
    sign(editor, "analyst")
    draft, inside = exported(editor)
    assert (draft["status"], inside["karyotype"]["status"]) == ("partial", "preliminary")
    assert not {"issued", "identifier"} & set(draft)

    sign(editor, "reviewer")
    final, inside = exported(editor)
    assert (final["status"], final["category"][0]["coding"][0]["code"]) == ("final", "CG")
    assert final["resultsInterpreter"] == [{"display": "Reviewer B"}]
    karyotype, *counts = (inside[each["reference"][1:]] for each in final["result"][:4])
    assert (karyotype["code"]["coding"][0]["code"], karyotype["valueString"]) == ("62356-1", "46,XX")
    assert [each["valueInteger"] for each in counts] == [1, 1, 0]
    assert inside["outside-1"]["valueString"] == fish.result and fish.result in final["conclusion"]
    assert final["identifier"][0]["system"] == LAB.report_system
    assert inside["patient"]["identifier"] == [{"system": LAB.patient_system, "value": "P1"}]
    assert inside["specimen"]["accessionIdentifier"] == {"system": LAB.specimen_system, "value": "S1"}
    assert final["basedOn"][0]["identifier"] == {"system": LAB.order_system, "value": "O1"}

    amend(editor, "Reworded.")
    write(editor, patient="Another Patient", order_system="urn:oid:1.2.3", outside=())
    assert "identifier" not in exported(editor)[0]
    issue(editor)
    amended, inside = exported(editor)
    assert (amended["status"], amended["id"], amended["identifier"]) == (
        "amended",
        final["id"],
        final["identifier"],
    )
    assert all(
        said in amended["conclusion"] for said in ("Test Patient → Another", "Reworded.", "Other results")
    )
    assert inside["request"]["identifier"] == [{"system": "urn:oid:1.2.3", "value": "O1"}]
    assert exported(editor, lab=ResultsOut())[0]["identifier"] == final["identifier"][1:]


@pytest.mark.parametrize("assay", ["", "dicentrics"])
def test_a_failed_culture_is_signed_with_no_cells_and_gives_no_karyotype(tmp_path, assay):
    record = Record(
        "Test Patient", karyotype="46,XX", interpretation="Resend.", failure="no_growth", assay=assay
    )
    with Editor.create(tmp_path / "failed.karyo", record) as editor:
        issue(editor)
        found, inside = exported(editor)
    assert catalogue.entry(editor.path).failed
    assert found["conclusion"].startswith("No result. The culture did not grow.")
    assert "dataAbsentReason" in inside["karyotype"] and "46,XX" not in json.dumps(found)


@pytest.mark.parametrize("version", [1, 2])
def test_the_revisions_of_released_formats_share_an_identifier(tmp_path, version):
    with Editor.open(unpack(version, tmp_path) / "case.karyo", read_only=True) as editor:
        identifiers = [exported(editor, report)[0]["identifier"] for report in editor.signatures.revisions]
    assert identifiers == [identifiers[0]] * len(identifiers)


def test_a_long_pdf_arrives_whole_whatever_the_text_says(editor):
    write(editor, interpretation="See the <pdf>.")
    pdf = random.Random(0).randbytes(2_000_001)
    found = json.loads(diagnostic_report(editor.signatures.current(LETTERHEAD), pdf, [], LAB))
    assert base64.b64decode(found["presentedForm"][0]["data"], validate=True) == pdf
    assert "See the <pdf>." in found["conclusion"]
