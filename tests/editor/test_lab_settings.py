from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest

from karyodesk.editor.user_data import UserData
from karyodesk.model.record import NEOPLASTIC, Counts, Lab, StudyType
from karyodesk.model.report import Letterhead
from karyodesk.storage.case_file import CaseFileError
from karyodesk.storage.lab_file import LabFile
from tests.formats.reading import unpack


@pytest.fixture
def share(tmp_path):
    (tmp_path / "share").mkdir()
    return tmp_path / "share"


def workstation(share, name):
    UserData(share.parent / name).join_lab(share)
    return UserData(share.parent / name)  # as the next run finds it


def with_type(lab, name):
    return replace(lab, study_types=(*lab.study_types, StudyType(name, Counts(5))))


@pytest.mark.parametrize("version", [1, 2])
def test_what_a_release_kept_on_one_workstation_reaches_the_others(version, share):
    old = UserData(unpack(version, share.parent / "old"))
    before = old.lab(), old.letterhead("A4"), old.profile.read_bytes()
    assert before[:2] != (Lab(), Letterhead())
    assert old.join_lab(share) == ""
    for each in (old, workstation(share, "new")):
        assert (each.lab(), each.letterhead("A4"), each.profile.read_bytes()) == before


def test_a_later_workstation_brings_its_study_types_and_people_and_is_told_what_differs(share):
    first, second = workstation(share, "first"), UserData(share.parent / "second")
    first.keep_lab(Lab((NEOPLASTIC,)))
    first.keep_letterhead(Letterhead("The lab's"))
    second.keep_lab(with_type(Lab((NEOPLASTIC,)), "Prenatal"))
    second.keep_letterhead(Letterhead("Its own", "Street"))
    LabFile(second.folder).add("Analyst A", ("analyst",), "some long words", None)
    assert "the lab's letterhead. Its own differed" in second.join_lab(share)
    assert [each.name for each in first.lab().study_types] == ["Neoplastic", "Prenatal"]
    assert second.letterhead("A4") == Letterhead("The lab's")
    assert "Its own" in (second.folder / "letterhead.json").read_text()
    assert len(LabFile(share).read().roster.people) == 1
    first.keep_lab(Lab((NEOPLASTIC,)))
    assert (second.join_lab(share), second.lab()) == ("", Lab((NEOPLASTIC,)))


def test_workstations_that_save_at_once_lose_nothing(share):
    stations = [workstation(share, f"bench {n}") for n in range(6)]
    was = stations[0].lab()
    changes = [replace(was, edition=2020), Lab((NEOPLASTIC,)), *(with_type(was, name) for name in "ABCD")]
    with ThreadPoolExecutor(6) as pool:
        list(pool.map(lambda each, lab: each.keep_lab(lab, was), stations, changes))
    lab = stations[3].lab()
    assert (lab.edition, sorted(each.name for each in lab.study_types)) == (2020, [*"ABCD", "Neoplastic"])


def test_two_changes_to_the_same_thing_are_not_settled_silently(share):
    first, second, was = workstation(share, "first"), workstation(share, "second"), Letterhead()
    first.keep_letterhead(Letterhead("One"), was)
    with pytest.raises(CaseFileError, match="changed “name” too"):
        second.keep_letterhead(Letterhead("Two", "Street"), was)
    assert second.keep_letterhead(Letterhead("", "Street"), was) == Letterhead("One", "Street")


def test_with_the_share_away_the_last_settings_hold_and_cannot_be_changed(share):
    station = workstation(share, "laptop")
    station.keep_lab(Lab((NEOPLASTIC,)))
    share.rename(share.with_name("away"))
    assert station.lab() == Lab((NEOPLASTIC,))
    with pytest.raises(CaseFileError, match="could not be saved"):
        station.keep_lab(Lab())
    assert not share.exists()


def test_a_lab_that_moves_to_a_new_folder_takes_its_settings_along(share):
    station = workstation(share, "bench")
    station.keep_letterhead(Letterhead("The lab's"))
    (new := share.with_name("new")).mkdir()
    station.join_lab(new)
    assert workstation(new, "other").letterhead("A4").name == "The lab's"
