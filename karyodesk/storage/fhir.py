"""A report as one HL7 FHIR R4 DiagnosticReport, which contains the resources that it refers to."""

import base64
import json
from collections.abc import Sequence
from typing import Any
from uuid import NAMESPACE_URL, uuid5

from karyodesk.model.amendment import sentences
from karyodesk.model.case import STAIN_NAMES
from karyodesk.model.record import FAILURES, NO_RESULT
from karyodesk.model.report import Report
from karyodesk.storage.results_folder import ResultsOut

Json = dict[str, Any]

LOINC = "http://loinc.org"
SECTIONS = "http://terminology.hl7.org/CodeSystem/v2-0074"
TEST_DATA = {"system": "http://terminology.hl7.org/CodeSystem/v3-ActReason", "code": "HTEST"}
ABSENT = "http://terminology.hl7.org/CodeSystem/data-absent-reason"
INTERPRETATIONS = "http://terminology.hl7.org/CodeSystem/v3-ObservationInterpretation"

_PDF, _PIECE = "<pdf>", 3 * 2**18  # what stands in for it, and bytes that encode with no padding


def diagnostic_report(report: Report, pdf: bytes, revisions: Sequence[Report], lab: ResultsOut) -> bytes:
    """`revisions` are its case's. A draft has no identifier, so that it never replaces a signed report."""
    uuid = _uuid(revisions[0]) if report.reviewer else ""
    content, record, amendment = report.content, report.content.record, report.amendment
    status = "partial" if not report.reviewer else "amended" if amendment else "final"
    subject = {"reference": "#patient"}
    patient = {
        "resourceType": "Patient",
        "id": "patient",
        "identifier": [_identifier(lab.patient_system, record.patient_id)],
        "name": [{"text": record.patient}],
        "gender": record.sex,
        "birthDate": record.born,
    }
    specimen = {
        "resourceType": "Specimen",
        "id": "specimen",
        "accessionIdentifier": _identifier(lab.specimen_system, record.specimen_id),
        "status": "unsatisfactory" if record.failure else "",
        "type": {"text": record.specimen},
        "subject": subject,
        "receivedTime": record.received,
        "collection": {"collectedDateTime": record.collected},
    }
    order = _identifier(record.order_system or lab.order_system, record.order_id)
    request = {
        "resourceType": "ServiceRequest",
        "id": "request",
        "identifier": [order],
        "status": "completed" if report.reviewer else "active",
        "intent": "order",
        "subject": subject,
        "requester": {"display": record.referrer},
        "reasonCode": [{"text": record.indication}],
    }
    observations = [
        {
            "resourceType": "Observation",
            "status": status if report.reviewer else "preliminary",
            "subject": subject,
            **observation,
        }
        for observation in _observations(report)
    ]
    reason = "\n".join([f"Amended: {amendment.reason}", *sentences(amendment)]) if amendment else ""
    result = f"No result. {FAILURES[record.failure]} {NO_RESULT}" if record.failure else content.karyotype
    conclusion = (
        result,
        *map(str, record.outside),
        reason,
        record.interpretation.strip(),
        *content.limitations,
    )
    resource = {
        "resourceType": "DiagnosticReport",
        "id": uuid,
        "meta": {"security": [TEST_DATA] if content.simulated else []},
        "contained": [patient, specimen, request, *observations],
        "identifier": [
            _identifier(lab.report_system, lab.report_system and uuid),
            _identifier("urn:ietf:rfc:3986", uuid and f"urn:uuid:{uuid}"),
        ],
        "basedOn": [{"reference": "#request", "identifier": order}],
        "status": status,
        "category": [{"coding": [{"system": SECTIONS, "code": "CG", "display": "Cytogenetics"}]}],
        "code": _loinc("62389-2", "Chromosome analysis"),
        "subject": subject,
        "effectiveDateTime": record.collected,
        "issued": report.reviewer and report.reviewer.time,
        "performer": [
            {"display": report.letterhead.name},
            {"display": report.analyst and report.analyst.name},
        ],
        "resultsInterpreter": [{"display": report.reviewer and report.reviewer.name}],
        "specimen": [{"reference": "#specimen"}],
        "result": [{"reference": f"#{observation['id']}"} for observation in observations],
        "conclusion": "\n\n".join(filter(None, conclusion)),
        "conclusionCode": [{"text": "No result" if record.failure else ""}],
        "presentedForm": [{"contentType": "application/pdf", "title": report.title, "data": _PDF}],
    }
    text = json.dumps(_pruned(resource), indent=2, ensure_ascii=False, default=lambda day: day.isoformat())
    # The PDF comes last. Encoding a long one in one piece would hold every other thread.
    before, _, after = text.encode().rpartition(_PDF.encode())
    pieces = (base64.b64encode(pdf[at : at + _PIECE]) for at in range(0, len(pdf), _PIECE))
    return b"".join([before, *pieces, after])


def _observations(report: Report) -> list[Json]:
    content = report.content
    stains = ", ".join(STAIN_NAMES[stain] for stain in content.stains)
    found = {
        "karyotype": (_loinc("62356-1", f"Karyotype (ISCN {content.record.edition})"), content.karyotype),
        "counted": ({"text": "Cells counted"}, content.counts.counted),
        "analysed": ({"text": "Cells analysed"}, content.counts.analysed),
        "karyotyped": ({"text": "Cells karyotyped"}, content.counts.karyotyped),
        "bands": ({"text": "Band level"}, content.band_level),
        "stain": ({"text": "Stain"}, stains),
    }
    own: list[Json] = [
        {"id": name, "code": code, "valueInteger" if isinstance(value, int) else "valueString": value}
        for name, (code, value) in found.items()
        if value != "" and content.karyotyping
    ]
    if failure := content.record.failure:
        absent = {"coding": [{"system": ABSENT, "code": "error"}], "text": FAILURES[failure]}
        own.insert(0, {"id": "karyotype", "code": found["karyotype"][0], "dataAbsentReason": absent})
    outside = [
        {
            "id": f"outside-{number}",
            "code": {"text": each.test},
            "performer": [{"display": each.source}],
            "valueString": each.result,
            "interpretation": [{"coding": [{"system": INTERPRETATIONS, "code": "A"}]}] * each.abnormal,
            "note": [{"text": each.meaning}],
        }
        for number, each in enumerate(content.record.outside, 1)
    ]
    return own + outside


def _uuid(first: Report) -> str:
    """The first revision's. The earliest release gave it none, so one follows from its signature."""
    assert first.reviewer
    signature = first.reviewer.name, first.reviewer.time.isoformat(), first.content.record.specimen_id
    return first.uuid or str(uuid5(NAMESPACE_URL, repr(signature)))


def _identifier(system: str, value: str) -> Json:
    return {"system": system, "value": value} if value else {}


def _loinc(code: str, text: str) -> Json:
    return {"coding": [{"system": LOINC, "code": code}], "text": text}


def _pruned(value: Any) -> Any:
    """FHIR allows no empty string, list or object."""
    empty: tuple[object, ...] = (None, "", [], {})
    if isinstance(value, dict):
        return {key: kept for key, each in value.items() if (kept := _pruned(each)) not in empty}
    if isinstance(value, list):
        return [kept for each in value if (kept := _pruned(each)) not in empty]
    return value
