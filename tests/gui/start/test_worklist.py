from dataclasses import replace
from datetime import date, timedelta

import pytest
from PySide6.QtCore import Qt

from karyodesk.benchmarks.features.filing import file_case
from karyodesk.editor.editor import Editor
from karyodesk.editor.user_data import UserData
from karyodesk.gui.lab.people_forms import SignInForm
from karyodesk.gui.start.assign_form import AssignForm
from karyodesk.gui.state.preferences import Preferences
from karyodesk.model.record import CONSTITUTIONAL, Record
from karyodesk.model.report import Letterhead
from karyodesk.model.routing import Routing
from karyodesk.storage.lab_file import LabFile
from tests.formats.reading import unpack
from tests.gui.hand import PASSPHRASE

TODAY = date.today()


@pytest.fixture
def share(tmp_path):
    (folder := tmp_path / "share").mkdir()
    for name, days, signed in (("late", 20, None), ("new", 1, None), ("done", 30, TODAY - timedelta(22))):
        record = Record(name, specimen_id=name, received=TODAY - timedelta(days), karyotype="46,XX")
        file_case(
            folder / f"{name}.karyo", replace(record, study_type=replace(CONSTITUTIONAL, days=14)), signed
        )
    return folder


def column(hand, title):
    return [row[title] for row in hand.listed()]


def test_the_worklist_follows_the_lab_and_cases_are_assigned_from_it(launch, share, tmp_path):
    person = LabFile(share).add("Analyst A", ("analyst",), PASSPHRASE, None)
    UserData(tmp_path / "data").join_lab(share)
    hand = launch()
    cases = hand.window.start.cases
    assert [(r["Patient"], r["Stage"], r["Days in lab"]) for r in hand.listed()] == [
        ("late", "To analyse", "20"),
        ("new", "To analyse", "1"),
        ("done", "Signed", "8"),
    ]
    assert column(hand, "Due")[0] == "6 days late"
    cases.table.selectRow(0)
    with Editor.open(share / "new.karyo") as colleague:
        colleague.route(Routing(priority="urgent"))
        assert column(hand, "Patient") == ["new", "late", "done"]
        assert [entry.path.stem for entry in cases.table.selected] == ["late"]
        cases.table.selectAll()
        hand.click(hand.on(cases.assign))
        hand.identify(hand.dialog(SignInForm), "Analyst A")
        form = hand.dialog(AssignForm)
        form.assignee.choose(person.id)
        hand.fill(form, {form.due: str(TODAY)})
        assert "new.karyo could not be written: it is already open" in hand.answer()
    assert [(r["With"], r["Priority"]) for r in hand.listed()[:2]] == [
        ("", "Urgent"),
        ("Analyst A", "Routine"),
    ]
    cases.mine.click()
    assert (column(hand, "Patient"), column(hand, "Due")) == (["late"], ["Today"])
    cases.mine.click()
    cases.table.horizontalHeader().setSortIndicator(7, Qt.SortOrder.DescendingOrder)
    assert column(hand, "Days in lab") == ["20", "8", "1"]
    cases.stages.setCurrentIndex(4)
    assert column(hand, "Patient") == ["done"]
    cases.stages.setCurrentIndex(0)
    (share / "done.karyo").unlink()
    assert column(hand, "Patient") == ["late", "new"]

    hand.open_listed(0)
    hand.keys("F4")
    form = hand.dialog(AssignForm)
    form.priority.choose("urgent")
    hand.fill(form, {})
    assert hand.session.case.record.routing == Routing(person.id, "Analyst A", "urgent", TODAY)
    assert [step.who.split(" (")[0] for step, _ in hand.session.editor.history()[1:]] == ["Analyst A"] * 2


def test_a_released_workstation_shares_its_settings_by_itself_and_follows_the_labs(launch, share, tmp_path):
    own = UserData(unpack(2, tmp_path / "data"))
    letterhead = own.letterhead("A4")
    Preferences(own.folder).keep("cases", str(share))
    hand = launch()
    assert len(hand.listed()) == 3
    (colleague := UserData(tmp_path / "colleague")).join_lab(share)
    assert colleague.letterhead("A4") == letterhead != Letterhead()
    used = []
    hand.session.engine.use = used.append
    colleague.drop_profile()
    hand.wait(lambda: used == [None])
    share.rename(tmp_path / "away")
    hand.wait(lambda: "cannot be read" in hand.window.start.cases.note.text())
