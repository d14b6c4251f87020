"""Teach My Lab through the real window, with a stand-in for the teacher."""

import multiprocessing

import pytest
from PySide6.QtWidgets import QPushButton

from karyodesk.analysis.lab_profile import read_profile
from karyodesk.editor.editor import Editor
from karyodesk.engine import teaching
from tests import standin


@pytest.fixture
def dialog(hand, monkeypatch):
    monkeypatch.setattr(teaching, "TEACHER", "tests.standin:teach")
    hand.window.commands["Teach My Lab…"].trigger()
    return hand.window.teach_dialog


def press(button: QPushButton):
    assert button.isVisible()
    assert button.isEnabled()
    button.click()


def propose_again(hand):
    hand.window.commands["Detected stain"].trigger()
    hand.settle()
    return hand.cell.model


def test_a_profile_is_taught_while_editing_goes_on_and_counts_only_once_adopted(hand, dialog, notes):
    status, name = hand.window.teaching_button, standin.profile().name
    assert status.isHidden()
    press(dialog.teach)
    dialog.close()
    hand.wait(lambda: status.text() == "Teaching, 40%")
    hand.click(hand.in_metaphase(standin.THREE))
    hand.keys("7")
    assert hand.at(standin.THREE).label == "7"
    (notes / "go").touch()
    hand.wait(lambda: status.text() == "Lab profile ready…")
    assert propose_again(hand) == "stand-in"
    press(status)
    assert "20.0% before, 95.0% after" in dialog.score.text()
    assert "No reviewed example of Y" in dialog.cautions.text()
    press(dialog.adopt)
    hand.wait(lambda: name in dialog.in_use.text())
    assert (hand.cell.model, status.isHidden()) == ("stand-in", True)
    assert propose_again(hand) == f"stand-in+{name}"
    assert hand.window.workspace.cell_panel.model.text() == f"By {name}"
    with Editor.open(hand.desk.editor.path, read_only=True) as stored:
        assert stored.case.cells[0].model == f"stand-in+{name}"

    press(dialog.export)
    hand.type_file_name(hand.folder / "ours")
    assert read_profile(hand.folder / "ours.karyolab").name == name
    press(dialog.drop)
    assert propose_again(hand) == "stand-in"
    assert hand.at(standin.THREE).label == "7"


def test_cancelling_or_closing_leaves_no_process_and_a_bad_profile_is_never_adopted(hand, dialog):
    before = set(multiprocessing.active_children())
    press(dialog.teach)
    press(dialog.discard)
    assert set(multiprocessing.active_children()) == before
    for content, cause in (
        (b"notes", "not a Karyodesk lab profile"),
        (standin.profile("unfit").to_bytes(), "differently"),
    ):
        (path := hand.folder / "theirs.karyolab").write_bytes(content)
        press(dialog.bring_in)
        hand.type_file_name(path)
        if dialog.adopt.isVisible():
            press(dialog.adopt)
        hand.wait(lambda cause=cause: cause in dialog.fault.text())
        assert hand.window.shelf.profile is None
    press(dialog.discard)
    hand.drop(hand.image("slow.png", standin.WAITS))
    press(dialog.teach)
    assert len(multiprocessing.active_children()) == 2
    hand.window.close()
    assert not multiprocessing.active_children()
