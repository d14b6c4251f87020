import gc
import threading
import weakref

import pytest
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication

from karyodesk import progress
from karyodesk.editor import review
from karyodesk.editor.editor import Editor
from karyodesk.gui.state import session
from karyodesk.gui.widgets import waiting
from karyodesk.model.report import Letterhead
from karyodesk.page.report import Pages
from karyodesk.storage import case_file, images
from karyodesk.storage.lab_file import LabFile
from tests import signers, standin
from tests.gui.hand import cancelling


@pytest.fixture
def two(hand):
    hand.drop(hand.image("other.png", standin.WARNS))
    hand.settle()
    assert len(hand.session.case.cells) == 2
    return hand


def test_what_a_timer_would_do_to_the_case_comes_after_the_wait(qtbot):
    order, fired = [], threading.Event()
    QTimer.singleShot(0, lambda: (waiting.when_free(lambda: order.append("timer")), fired.set()))
    order.append(waiting.wait("Working…", lambda: fired.wait(60)))
    qtbot.waitUntil(lambda: order == [True, "timer"])


def test_a_cancelled_change_of_many_cells_stores_none_of_it(two):
    case, path = two.session.case, two.session.editor.path
    with cancelling(case_file, "encode"):
        assert two.session.edit_cells([1, 2], "Accept all", review.accept_rest) is None
    assert two.remark == "Cancelled."
    with Editor.open(path, read_only=True) as stored:
        assert two.session.case == stored.case == case
    assert two.session.edit_cells([1, 2], "Accept all", review.accept_rest)


def test_a_case_whose_opening_was_cancelled_is_not_left_locked(hand):
    path = hand.session.editor.path
    hand.window.cases.close()
    with cancelling(case_file, "decode"):
        hand.window.cases.open_case(path)
    assert not hand.session.editor
    Editor.open(path).close()


def test_a_cancelled_export_leaves_no_file(hand):
    hand.window.commands["Export Report…"].trigger()
    with cancelling(Pages, "draw"):
        hand.type_file_name(hand.folder / "report.pdf")
    assert not list(hand.folder.glob("*.pdf")) and not list(hand.folder.glob(".*.part"))


@pytest.mark.parametrize("during", [(LabFile, "add"), (Editor, "require_settled")])
def test_a_cancelled_signature_is_not_stored_and_can_be_given_again(hand, during):
    editor = signers.ready(hand.session.editor)
    hand.window.user_data.keep_letterhead(Letterhead("Laboratory A"))
    hand.settle_checks()
    hand.keys("Ctrl+4")
    hand.window.commands["Sign as Analyst…"].trigger()
    form = QApplication.activeModalWidget()
    with cancelling(*during):
        hand.identify(form, "Analyst A")
    assert "cancelled" in form.fault.text() and not editor.signatures.reports
    hand.identify(form, "Analyst A")
    assert editor.signatures.submitted


def test_the_preview_is_drawn_by_another_thread(hand, monkeypatch):
    threads, draw = set(), Pages.draw
    monkeypatch.setattr(Pages, "draw", lambda *given: (threads.add(threading.current_thread()), draw(*given)))
    hand.keys("Ctrl+4")
    hand.wait(lambda: hand.window.case_screen.report.preview.sheets.is_ready)
    assert threads and threading.main_thread() not in threads


def test_steps_are_the_bare_items_where_nobody_watches():
    assert progress.steps(items := [1, 2], "Counting") is items


def test_a_closed_case_leaves_the_memory_with_no_search_for_garbage(hand):
    hand.keys("Ctrl+2", "Ctrl+3", "Ctrl+4", "Ctrl+1")
    editor = weakref.ref(hand.session.editor)
    gc.freeze()
    hand.window.cases.close()
    hand.wait(lambda: not editor())


def test_the_preview_scrolls_to_the_end_of_the_report(hand):
    hand.keys("Ctrl+4")
    preview = hand.window.case_screen.report.preview
    hand.wait(lambda: preview.sheets.is_ready)
    hand.qtbot.wait(50)
    assert preview.sheets.height() == preview.sheets.heightForWidth(preview.sheets.width()) > preview.height()


def test_another_thread_reads_a_large_image_and_the_next_cell(two, monkeypatch):
    readers, decode = {}, images.decode

    def noting(data):
        readers[data] = threading.current_thread()
        return decode(data)

    two.drop(two.image("third.png", standin.CROWDED))
    two.settle()
    path = two.session.editor.path
    two.window.cases.close()
    monkeypatch.setattr(images, "decode", noting)
    monkeypatch.setattr(session, "LARGE_FILE", 0)
    two.window.cases.open_case(path)
    two.click(two.row(two.window.workspace.cells, 2))
    assert two.cell is two.session.state.order[2]
    two.click(two.row(two.window.workspace.cells, 0))
    two.wait(lambda: len(readers) == 3)
    assert threading.main_thread() not in readers.values()
