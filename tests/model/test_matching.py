from dataclasses import replace
from datetime import date

import pytest

from karyodesk.model import matching
from karyodesk.model.worklist import Details, Entry

BORN = date(1980, 2, 29)
OURS = Details("Tést Patient", "P-12", BORN, "female", specimen_id="S3", collected=date(2024, 5, 1))


@pytest.mark.parametrize(
    ("other", "agrees"),
    [
        (Details("PATIENT, Test", "p12"), "patient number and name"),
        (Details("Married Name", "P-12", BORN), "patient number and date of birth"),
        (Details("Test Patient", "", BORN), "name and date of birth"),
        (Details("", "P-12"), "patient number"),
        (Details("Test Patient"), ""),
        (Details("Test Patient", "P-13", BORN), ""),
        (Details("Test Patient", "P-12", date(1950, 1, 1)), ""),
        (Details("Test Patient", "", BORN, "male"), ""),
        (Details("Somebody Else", "P-12"), ""),
        (Details("Twin Patient", "", BORN), ""),
        (Details(), ""),
    ],
)
def test_a_name_alone_never_matches(other, agrees):
    assert matching.agreement(OURS, other) == matching.agreement(other, OURS) == agrees


@pytest.mark.parametrize("number", ["unknown", "0000", "-"])
def test_a_placeholder_is_no_patient_number(number):
    assert not matching.agreement(Details(patient_id=number), Details(patient_id=number))


def test_earlier_cases_are_other_specimens_up_to_this_one_with_the_latest_first():
    def case(name, year, **more):
        return Entry(name, replace(OURS, specimen_id=name, collected=date(year, 1, 1)), **more)

    entries = [case("S1", 2022), case("S2", 2023), case("S3", 2024), case("S4", 2025)]
    entries += case("sample", 2020, simulated=True), case("misnamed", 2020, signed=Details("Another", "P-9"))
    assert [entry.file for entry in matching.earlier_cases(OURS, "ours", entries)] == ["S2", "S1"]


@pytest.mark.parametrize(
    ("folder", "number", "matches"),
    [
        *[("g24-112", "G24-112", True), ("G24_112", "G24/112", True), ("G24-112", "G24/112", True)],
        *[("G241-12", "G24-112", False), ("G24112", "G24-112", False), ("G24_112", "G24-112", False)],
        *[("G24-1120", "G24-112", False), ("G24-112 slide 1", "G24-112", False), ("112", "0112", False)],
        ("", "", False),
    ],
)
def test_a_folder_matches_the_whole_specimen_number(folder, number, matches):
    assert matching.names_specimen(folder, number) == matches
