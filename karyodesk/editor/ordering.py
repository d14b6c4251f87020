"""Gives each order its case, once however often it is imported, and on however many workstations."""

import re
from collections import Counter, defaultdict
from contextlib import closing
from dataclasses import dataclass, replace
from datetime import date
from itertools import chain, count
from pathlib import Path
from typing import Any, Literal

from karyodesk.editor.user_data import UserData
from karyodesk.model import matching
from karyodesk.model.free_text import words
from karyodesk.model.record import DETAILS, Lab, Record
from karyodesk.model.routing import Routing
from karyodesk.model.worklist import Details, Entry
from karyodesk.phrases import counted, listed, plural
from karyodesk.progress import steps
from karyodesk.storage import catalogue, orders, shared_folder
from karyodesk.storage.case_faults import cause_of
from karyodesk.storage.case_file import SUFFIX, CaseFile, CaseFileError
from karyodesk.storage.catalogue_index import CatalogueIndex
from karyodesk.storage.orders.dates import DateOrder
from karyodesk.storage.orders.order import Order, OrderError

Verdict = Literal["made", "completed", "known", "passed over", "refused"]
ORDERED = DETAILS | {"sex": "Sex", "indication": "Indication"}
TITLE = "Take the order"
_TUMOUR = re.compile(r"marrow|\bbm\b|lymph node|tumou?r|leuka?emi|lymphoma|myeloma|oncolog|neoplas")


@dataclass(frozen=True)
class Filed:
    place: str
    verdict: Verdict
    what: str
    remark: str = ""  # something that a person should look at

    def __str__(self) -> str:
        return f"{self.place}: {self.what} {self.remark}".strip()


@dataclass(frozen=True)
class Import:
    filed: list[Filed]
    unused: tuple[str, ...]  # columns

    def __str__(self) -> str:
        verdicts = Counter(each.verdict for each in self.filed)
        said = {"completed": "completed a case", "known": "had a case already"}
        parts = [f"Made {counted(verdicts.pop('made', 0), 'case')}."]
        for verdict, number in verdicts.items():
            done = said.get(verdict, f"{plural(number, 'was', 'were')} {verdict}")
            parts.append(f"{counted(number, 'order')} {done}.")
        if self.unused:
            parts.append(f"Columns that were not understood: {', '.join(self.unused)}.")
        return " ".join(parts)


def import_orders(
    path: Path, dates: DateOrder | None, folder: Path, user_data: UserData, person: str = ""
) -> Import:
    """Raises OrderError or CaseFileError where no order at all can be taken."""
    found, lab, known = orders.read(path, dates), user_data.lab(), CatalogueIndex(user_data.index)
    try:
        known.read(folder)  # the long part, before others have to wait
        with shared_folder.changing(folder / "orders"):
            filing = _Filing(folder.resolve(), lab, known.read(folder), person)
            return Import(
                [filing.file(order) for order in steps(found.orders, "Filing orders")], found.unused
            )
    except TimeoutError as error:
        raise OrderError(f"Another workstation is importing orders into {folder}. Try again") from error
    except OSError as error:
        raise OrderError(f"{folder} cannot take new cases: {cause_of(error)}") from error


class _Filing:
    def __init__(self, folder: Path, lab: Lab, entries: list[Entry], person: str) -> None:
        self._folder, self._lab, self._person = folder, lab, person
        self._unreadable = [entry for entry in entries if entry.fault]
        # An import that was cut off may have left one with no step in it.
        self._begun = {e.path for e in entries if not (e.changed or e.cells or e.fault)}
        # A scanner's batch may have come first, and made a case that has only its folder's name.
        self._scanned = [e for e in entries if e.details == Details() and not (e.fault or e.signed)]
        self._under: defaultdict[tuple[str, str], dict[str, Entry]] = defaultdict(dict)
        for entry in entries:
            self._note(entry)

    def file(self, order: Order) -> Filed:
        if order.fault:
            return Filed(order.place, "refused", order.fault)
        if order.inactive:
            return Filed(
                order.place, "passed over", "", f"Order {order.record.order_id} is {order.inactive}."
            )
        try:
            entry = self._case_of(Details.of(order.record))
            filed = self._complete(order, entry) if entry else self._make(order)
            return filed if filed.verdict == "known" else replace(filed, remark=order.doubt + filed.remark)
        except (OrderError, CaseFileError) as error:
            return Filed(order.place, "refused", str(error))

    def _case_of(self, ours: Details) -> Entry | None:
        specimen = matching.specimen_key(ours.specimen_id)
        found = [
            entry
            for entry in self._under["specimen", specimen.lstrip("0")].values()
            # A spreadsheet drops leading zeros.
            if matching.specimen_key(entry.details.specimen_id) == specimen
            or words(ours.patient) == words(entry.details.patient) != []
            or matching.agreement(ours, entry.details)
        ] or [
            entry
            for entry in self._under["order", matching.specimen_key(ours.order_id)].values()
            if not (specimen and entry.details.specimen_id)
            and len({ours.order_system, entry.details.order_system} - {""}) < 2
        ]
        for entry in found:
            if not matching.may_be_one_patient(ours, entry.details):
                number = ours.specimen_id or ours.order_id
                raise OrderError(
                    f"{entry.path.name} has the number {number} too, but another patient's details."
                )
        for entry in self._unreadable:
            if not found and entry.path.name.startswith(f"{_stem(ours)} "):
                raise OrderError(f"{entry.fault} It may be this order's case.")
        scanned = (e for e in self._scanned if matching.names_specimen(e.path.stem, ours.specimen_id))
        return next(chain(found, scanned), None)

    def _make(self, order: Order) -> Filed:
        # With a date, its name is not that of a scanner's folder, which may come to be another specimen's.
        record, remark = self._with_study(order, order.record)
        stem = f"{_stem(Details.of(record))} {record.received or date.today()}"
        stems = chain([stem], (f"{stem} ({n})" for n in count(2)))
        paths = (self._folder / f"{each}{SUFFIX}" for each in stems)
        path = next(path for path in paths if path in self._begun or not path.exists())
        self._begun.discard(path)
        with closing(CaseFile(path) if path.exists() else CaseFile.create(path)) as file:
            file.write("engine", TITLE, {}, {}, record, "", person=self._person)
        self._note(catalogue.entry(path))
        return Filed(order.place, "made", f"Made {path.name} ({record.study_type.name}).", remark)

    def _complete(self, order: Order, entry: Entry) -> Filed:
        """Fills in what the case lacks, unless somebody has signed it. Nothing is overwritten."""
        with closing(CaseFile(entry.path, read_only=True)) as file:
            was = file.record()
        given = {name: value for name in ORDERED if (value := getattr(order.record, name))}
        lacking: dict[str, Any] = {name: value for name, value in given.items() if not getattr(was, name)}
        may_change = entry.stage == "to analyse" and not entry.signed
        differing = [n for n in given if given[n] != getattr(was, n) and not (may_change and n in lacking)]
        names = [ORDERED[name].lower() for name in differing]
        record, remark = replace(was, **lacking), ""
        if "order_id" in lacking:
            record = replace(record, order_system=order.record.order_system)
        if entry in self._scanned:
            record, remark = self._with_study(order, record)
        if lacking and was.routing == Routing():
            record = replace(record, routing=order.record.routing)
        if entry.is_open and order.record.routing.priority == "urgent" != record.routing.priority:
            names.append("priority")
        remark += f"The order gives another {listed(names)}; the case keeps its own." if names else ""
        if not (lacking and may_change):
            return Filed(order.place, "known", f"{entry.path.name} is its case already.", remark)
        with closing(CaseFile(entry.path)) as file:
            if file.record() != was:
                raise OrderError(f"{entry.path.name} has just been changed. Import the orders again.")
            file.write("gesture", TITLE, {}, {}, record, file.karyotype(), person=self._person)
        self._scanned = [other for other in self._scanned if other is not entry]
        self._note(catalogue.entry(entry.path))
        return Filed(order.place, "completed", f"Completed the details of {entry.path.name}.", remark)

    def _with_study(self, order: Order, record: Record) -> tuple[Record, str]:
        """The study type that is named as its study or its specimen is, or else the first that suits it.

        As a constitutional study, a marrow would have five cells analysed instead of twenty.
        """
        types = self._lab.study_types
        tumour = _TUMOUR.search(" ".join(words(f"{order.study} {record.specimen}")))
        usual = next((each for each in types if tumour and each.neoplastic), types[0])
        named = (t for name in (order.study, record.specimen) for t in types if words(t.name) == words(name))
        found = next(named, None)
        remark = f"The lab has no study type “{order.study}”, so it is {usual.name}. "
        record = self._lab.applied_to(replace(record, study_type=found or usual))
        return record, remark if order.study and not found else ""

    def _note(self, entry: Entry) -> None:
        if entry.details.specimen_id:
            self._under["specimen", matching.specimen_key(entry.details.specimen_id).lstrip("0")][
                entry.file
            ] = entry
        if entry.details.order_id:
            self._under["order", matching.specimen_key(entry.details.order_id)][entry.file] = entry


def _stem(details: Details) -> str:
    number = details.specimen_id or f"Order {details.order_id}"
    return re.sub(rf"{matching.NOT_IN_FILE_NAMES}|^\.", "_", number)[:60]
