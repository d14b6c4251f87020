import json
from dataclasses import replace
from datetime import date

import pytest
from fhir.resources.R4B.bundle import Bundle

from karyodesk.model.record import Record
from karyodesk.model.routing import Routing
from karyodesk.storage import orders
from karyodesk.storage.orders.dates import AmbiguousDateError
from karyodesk.storage.orders.order import OrderError

RECORD = Record(
    *("Tést Patient", "007", date(1980, 2, 3), "female", "Bone marrow", "G24/12", "Referrer A"),
    *(date(2024, 3, 4), date(2024, 3, 25), "Anaemia, new"),
    order_id="O-1",
    routing=Routing(priority="urgent", due=date(2024, 4, 1)),
)
CLEAN = (
    "order,specimen number,patient,patient number,born,sex,specimen,collected,received,referrer,indication,"
    "priority,due\n"
    "O-1,G24/12,Tést Patient,007,1980-02-03,female,Bone marrow,2024-03-04,2024-03-25,Referrer A,"
    '"Anaemia, new",urgent,2024-04-01\n'
)
EXCEL = (
    "Orders of the day;;\r\n\r\nOrder #;Accession No.;First name;Surname;MRN;DOB (DD.MM.YYYY);"
    "Gender;Sample type;Collection date;Date received;Requester;Reason;Urgency;Due date\r\n"
    'O-1;G24/12 ;Tést;Patient;"=""007""";03.02.1980;F;Bone marrow;4.3.2024 08:15;25.03.2024;Referrer A;'
    "Anaemia, new;STAT;1 April 2024\r\n;;;\r\n"
)


def bundle(**request):
    patient = {
        "resourceType": "Patient",
        "identifier": [
            {"value": "insurance"},
            {"value": "007", "type": {"coding": [{"code": "MR"}]}},
        ],
        "name": [{"use": "maiden", "family": "Former"}, {"family": "Patient", "given": ["Tést"]}],
        "gender": "female",
        "birthDate": "1980-02-03",
    }
    specimen = {
        "resourceType": "Specimen",
        "id": "s",
        "accessionIdentifier": {"value": "G24/12"},
        "type": {"coding": [{"display": "Bone marrow"}]},
        "subject": {"reference": "urn:uuid:1"},
        "receivedTime": "2024-03-25T23:30:00-05:00",
        "collection": {"collectedDateTime": "2024-03-04"},
    }
    order = {
        "resourceType": "ServiceRequest",
        "contained": [{"resourceType": "Practitioner", "id": "r", "name": [{"text": "Referrer A"}]}],
        "identifier": [{"system": "urn:example:orders", "value": "O-1"}],
        "status": "active",
        "intent": "order",
        "priority": "stat",
        "subject": {"reference": "urn:uuid:1"},
        "occurrencePeriod": {"end": "2024-04-01"},
        "requester": {"reference": "#r"},
        "reasonCode": [{"text": "Anaemia, new"}],
        "specimen": [{"reference": "Specimen/s"}],
    }
    entries = [
        {"resource": order | request},
        {"fullUrl": "urn:uuid:1", "resource": patient},
        {"resource": specimen},
    ]
    whole = {"resourceType": "Bundle", "type": "collection", "entry": entries}
    Bundle.model_validate(whole)
    return json.dumps(whole)


@pytest.fixture
def read(tmp_path):
    def run(text, dates=None, encoding="utf-8"):
        (tmp_path / "orders").write_bytes(text.encode(encoding))
        return orders.read(tmp_path / "orders", dates).orders

    return run


@pytest.mark.parametrize(("text", "encoding"), [(CLEAN, "utf-8"), (CLEAN, "utf-16"), (EXCEL, "cp1252")])
def test_a_table_reads_the_same_however_it_was_saved(read, text, encoding):
    assert [(order.record, order.fault) for order in read(text, None, encoding)] == [(RECORD, "")]


def test_a_bundle_gives_the_same_details_and_the_orders_own_system(read):
    assert [order.record for order in read(bundle())] == [replace(RECORD, order_system="urn:example:orders")]


def test_a_request_that_is_revoked_or_names_another_patients_specimen_is_not_taken(read):
    assert read(bundle(status="revoked"))[0].inactive == "revoked"
    assert "from another patient" in read(bundle(subject={"display": "Somebody Else"}))[0].fault


def test_whether_the_day_or_the_month_comes_first_is_never_guessed(read):
    table = "accession,patient,born\nS1,A,03/04/1980\n"
    with pytest.raises(AmbiguousDateError, match=r"“03/04/1980” \(line 2\)"):
        read(table)
    assert [read(table, order)[0].record.born.month for order in ("dmy", "mdy")] == [4, 3]
    assert read(table + "S2,B,12/25/1980")[0].record.born.month == 3
    with pytest.raises(OrderError, match="has the day first"):
        read(table + "S2,B,12/25/1980\nS3,C,25/12/1980")


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("S1,Patient, Test,1980-01-02,f", "more values than columns"),
        ("1.23457E+11,A,,", "has rounded"),
        *(
            (f"S1,A,{text},", "cannot be read")
            for text in ("1980", "Mar-80", "80-Mar-25", "250380", "0001-01-01")
        ),
        ("S1,A,2999-01-01,", "in the future"),
        ("S1,A,,2", "not a sex"),
        ("S1,,,", "neither a patient's name"),
        (",A,,", "neither a specimen number"),
    ],
)
def test_a_bad_row_is_named_and_holds_up_no_other(read, row, cause):
    bad, good = read(f"accession,patient,born,sex\n{row}\nS2,B,,")
    assert (bad.place, cause in bad.fault, good.fault) == ("Line 2", True, "")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "no line names"),
        ("accession,patient\n", "no orders"),
        ('accession,patient\nS1,"A\nS2,B', "never closed"),
        ("accession,lab no,patient\n1,2,A", "mean the same"),
        ('{"resourceType": "Bundle", "entry": [{"resource": 1}]}', "not laid out"),
        ('{"resourceType": ', "not valid JSON"),
        ("<Bundle/>", "XML"),
    ],
)
def test_a_file_that_cannot_be_read_says_why(read, text, cause):
    with pytest.raises(OrderError, match=cause):
        read(text)


@pytest.mark.parametrize("born", ["25/03/80", "3/25/80", "25-Mar-80", "Mar 25, 80", "29305", "29305.75"])
def test_a_year_of_two_digits_or_a_serial_is_taken(read, born):
    [order] = read(f'accession,patient,born,received\nS1,A,"{born}",45355')
    assert (order.record.born, order.record.received) == (date(1980, 3, 25), date(2024, 3, 4))
    assert not (order.fault or order.doubt)


def test_a_birth_is_never_in_the_future_and_a_doubtful_century_is_named(read):
    year = date.today().year
    table = "accession,patient,born,due\nS1,A,1 Jan {0:02},1 Jan {0:02}"
    [old], [young] = (read(table.format(each % 100)) for each in (year + 1, year - 2))
    assert (old.record.born.year, old.record.routing.due.year, old.doubt) == (year - 99, year + 1, "")
    assert young.record.born.year == year - 2 and f"if it is {year - 102}" in young.doubt


def test_short_dates_that_could_be_read_otherwise_are_not_guessed(read):
    table = "accession,patient,born\nS1,A,24/03/05\n"
    with pytest.raises(AmbiguousDateError, match="or the year comes first"):
        read(table)
    assert read(table + "S2,B,25/03/80")[0].record.born == date(2005, 3, 24)
    with pytest.raises(OrderError, match=r"“250380” .* is unclear"):
        read("accession,patient,born\nS1,A,30480\nS2,B,250380")
