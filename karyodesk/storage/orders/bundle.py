"""FHIR R4 ServiceRequests in JSON, with the patients, specimens and requesters that come with them."""

import json
import re
from collections import defaultdict
from datetime import date
from functools import partial
from typing import Any

from karyodesk.model.record import Record, Sex
from karyodesk.model.routing import Routing
from karyodesk.storage.orders import dates
from karyodesk.storage.orders.order import Order, OrderError, Orders, checked

SEXES: dict[str, Sex] = {"female": "female", "male": "male", "other": "other"}
Plain = dict[str, Any]


def read(text: str) -> Orders:
    try:
        top = json.loads(text)
    except (ValueError, RecursionError) as error:
        raise OrderError(f"this is not valid JSON ({error})") from error
    try:
        bundle = _Bundle(top.get("entry", []) if top.get("resourceType") == "Bundle" else [{"resource": top}])
        requests = enumerate(bundle.of_type["ServiceRequest"], 1)
        return Orders([order for n, request in requests for order in bundle.orders(f"Request {n}", request)])
    except (AttributeError, LookupError, TypeError) as error:
        raise OrderError("this is not laid out as FHIR R4 is") from error


class _Bundle:
    def __init__(self, entries: list[Plain]) -> None:
        self.of_type: defaultdict[str, list[Plain]] = defaultdict(list)
        self._named: defaultdict[str, list[Plain]] = defaultdict(list)
        self._pointing: defaultdict[int, list[Plain]] = defaultdict(list)  # specimens, by their request
        for entry in (entry for entry in entries if "resource" in entry):
            resource = entry["resource"]
            self.of_type[kind := resource["resourceType"]].append(resource)
            for name in {entry.get("fullUrl"), resource.get("id") and f"{kind}/{resource['id']}"}:
                if name and resource not in self._named[name]:
                    self._named[name].append(resource)
        for specimen in self.of_type["Specimen"]:
            for reference in specimen.get("request", ()):
                self._pointing[id(self._resolve(reference, specimen))].append(specimen)

    def orders(self, place: str, request: Plain) -> list[Order]:
        """One for each of its specimens."""
        status = "not to be performed" if request.get("doNotPerform") else request.get("status", "active")
        if status != "active":
            return [Order(place, Record(order_id=_identifier(request, "PLAC")[0]), inactive=_text(status))]
        specimens = [self._resolve(reference, request) for reference in request.get("specimen", ())]
        return [
            checked(place, partial(self._record, request, specimen))
            for specimen in specimens or self._pointing[id(request)] or [{}]
        ]

    def _record(self, request: Plain, specimen: Plain) -> tuple[Record, str]:
        patient = self._resolve(request.get("subject", {}), request)
        theirs = self._resolve(specimen.get("subject", {}), request)
        if patient.get("resourceType", "Patient") != "Patient":
            raise OrderError("Its subject is not a patient")
        if "resourceType" in theirs and theirs != patient:
            raise OrderError("Its specimen is from another patient")
        requester = self._resolve(request.get("requester", {}), request)
        if "practitioner" in requester:  # a PractitionerRole
            requester = self._resolve(requester["practitioner"], request)
        reasons = map(_concept, request.get("reasonCode", ()))
        collection, (order_id, order_system) = specimen.get("collection", {}), _identifier(request, "PLAC")
        record = Record(
            _name(patient),
            _identifier(patient, "MR")[0],
            _day(patient.get("birthDate")),
            SEXES.get(patient.get("gender", ""), ""),
            _concept(specimen.get("type", {})),
            _text(specimen.get("accessionIdentifier", {}).get("value")) or _identifier(specimen, "ACSN")[0],
            _name(requester),
            _day(collection.get("collectedDateTime") or collection.get("collectedPeriod", {}).get("start")),
            _day(specimen.get("receivedTime")),
            "; ".join(filter(None, reasons)),
            order_id=order_id,
            order_system=order_system,
            routing=Routing(
                priority="urgent" if request.get("priority") in ("urgent", "asap", "stat") else "routine",
                due=_day(request.get("occurrencePeriod", {}).get("end")),
            ),
        )
        return record, _concept(request.get("code", {}))

    def _resolve(self, reference: Plain, holder: Plain) -> Plain:
        """The resource, or else what the reference itself says of it."""
        target = reference.get("reference", "").partition("/_history")[0]
        contained = [each for each in holder.get("contained", ()) if f"#{each.get('id')}" == target]
        found = contained or self._named.get(target, [])
        if len(found) == 1:
            return found[0]
        return {"name": reference.get("display"), "identifier": [reference.get("identifier", {})]}


def _text(value: str | None) -> str:
    return " ".join(value.encode(errors="replace").decode().split()) if value else ""


def _day(text: str | None) -> date | None:
    """FHIR also allows a year or a month alone, which is no day."""
    return None if re.fullmatch(r"\d{4}(-\d\d)?", _text(text)) else dates.parse(_text(text), None)


def _concept(concept: Plain) -> str:
    displays = (coding.get("display") for coding in concept.get("coding", ()))
    return _text(concept.get("text") or next(filter(None, displays), ""))


def _identifier(resource: Plain, kind: str) -> tuple[str, str]:
    """The value and system of the one of that kind, or else of the usual one."""

    def rank(each: Plain) -> tuple[bool, bool]:
        kinds = [coding.get("code") for coding in each.get("type", {}).get("coding", ())]
        return kind not in kinds, each.get("use") not in ("usual", "official")

    current = (
        each for each in resource.get("identifier", ()) if each.get("value") and each.get("use") != "old"
    )
    best: Plain = min(current, key=rank, default={})
    return _text(best.get("value")), _text(best.get("system"))


def _name(resource: Plain) -> str:
    if not isinstance(names := resource.get("name"), list):  # an organisation's, or a reference's
        return _text(names)
    name: Plain = min(
        names, key=lambda n: (n.get("use") != "official", n.get("use") in ("old", "maiden")), default={}
    )
    return _text(name.get("text") or " ".join([*name.get("given", ()), name.get("family", "")]))
