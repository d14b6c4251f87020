"""With a real worker process."""

import multiprocessing
import subprocess
import sys
import threading
from pathlib import Path

import pytest

from karyodesk.editor import outlining
from karyodesk.editor.dispatcher import CANCELLED, Dispatcher
from karyodesk.model import edits
from tests import standin


@pytest.fixture
def engine(editor, notes):
    woken = threading.Event()
    engine = Dispatcher(woken.set, standin.ANALYZER)
    engine.serve(editor)

    def run(until=lambda: not engine.waiting(), first=None):
        assert not engine.pump(first)
        while not until():
            assert woken.wait(120)
            woken.clear()
            assert not engine.pump(first)

    engine.run = run
    yield engine
    engine.close()
    assert not multiprocessing.active_children()


def add(editor, *moods):
    return editor.add_images([("cell.png", standin.png(mood)) for mood in moods])


def test_the_visible_cell_goes_first_and_a_failure_stops_no_other(engine, editor):
    broken, empty, visible = add(editor, standin.RAISES, standin.FINDS_NOTHING, standin.PLAIN)
    engine.run(lambda: editor.case.cell(visible).analysed, first=visible)
    assert not editor.case.cell(empty).analysed
    engine.run()
    assert "a tensor went astray" in engine.held(broken)
    assert editor.case.cell(empty).notice.kind == "no_metaphase"
    assert len(editor.case.cell(visible).chromosomes) == 9


def test_edits_are_answered_during_an_analysis_which_can_be_cancelled(engine, editor, notes):
    [slow] = add(editor, standin.WAITS)
    [analysis] = editor.exchange.owed()
    engine.run(lambda: engine.progress(analysis) == 0.5)
    scene = editor.scene(1, editor.case.cells[0].images[0].digest)
    editor.edit(1, "Split", outlining.cut(scene, [(130, 270), (130, 304)]).apply)
    engine.run(lambda: editor.exchange.owed() == [analysis])
    engine.cancel()
    engine.run(lambda: engine.progress(analysis) is None)
    assert (engine.held(slow), editor.case.cell(slow).analysed) == (CANCELLED, False)
    (notes / "go").touch()
    engine.resume()
    engine.run()
    assert editor.case.cell(slow).analysed


def test_a_dead_worker_restarts_and_its_cell_is_tried_once_more(engine, editor):
    once, always, plain = add(editor, standin.DIES_ONCE, standin.DIES, standin.PLAIN)
    engine.run()
    assert [editor.case.cell(i).analysed for i in (once, always, plain)] == [True, False, True]
    assert "stopped twice" in engine.held(always)


def test_a_worker_out_of_memory_is_replaced_and_editing_goes_on(engine, editor, notes):
    [cell] = add(editor, standin.STARVES_ONCE)
    engine.run(lambda: (notes / "starved").exists())
    editor.edit(1, "Turn", lambda cell: edits.turn(cell, [1]))
    engine.run()
    assert editor.case.cell(cell).analysed and editor.undo_title == "Turn"
    [worker] = multiprocessing.active_children()
    assert worker.pid != int((notes / "starved").read_text())


def test_a_busy_worker_ends_when_the_program_is_killed(notes):
    script = (
        "import time\n"
        "from karyodesk.engine import jobs, local, settings\n"
        "from tests import standin\n"
        "busy = local.LocalEngine(settings.Settings(None, standin.ANALYZER))\n"
        "images = {'': standin.png(standin.WAITS)}\n"
        "busy.submit(jobs.Analyse(1, '', None), images, lambda _: print('Progress', flush=True))\n"
        "time.sleep(120)\n"
    )
    root = Path(standin.__file__).parents[1]
    with subprocess.Popen([sys.executable, "-c", script], cwd=root, stdout=subprocess.PIPE) as program:
        assert program.stdout.readline().strip() == b"Progress"
        program.kill()
        program.communicate(timeout=60)  # the pipe closes only when every process that inherited it has ended
