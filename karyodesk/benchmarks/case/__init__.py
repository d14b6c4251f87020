"""Cases in the real window: the speed and memory of one of 200 cells, and the gestures of two whole ones."""

import multiprocessing
import tempfile
import time
from collections import defaultdict
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
from PySide6.QtCore import QEventLoop, Qt, QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QStackedWidget

from karyodesk.benchmarks import BenchmarkError, gestures_launch
from karyodesk.benchmarks.gestures_hand import SIZE, TimedHand
from karyodesk.benchmarks.large_case import build
from karyodesk.benchmarks.memory import peak_bytes
from karyodesk.editor.user_data import UserData
from karyodesk.gui.shell.window import Window
from karyodesk.gui.state.view_state import PAGES
from karyodesk.gui.widgets import theme
from karyodesk.model.proposal import CLASSES
from karyodesk.storage import folders

SET = Path("taichung", "dev")  # raw fields, the largest images
CELLS, SPREADS = 200, 10
STEPS, READING_MS = 20, 1500  # cells that are gone through in order, and the time spent on each
GLANCE_MS = 700  # at a class on the bench
LOOKING_MS = 10_000  # the reader finds the case, and the window warms up meanwhile


def run(data: Path) -> dict[str, float]:
    from karyodesk.benchmarks.case import whole  # it also runs by itself

    if not (data / SET).is_dir() or not (found := folders.contents(data / SET)[0]):
        raise BenchmarkError(f"{data} holds no images in {SET}")
    with tempfile.TemporaryDirectory() as folder:
        case = Path(folder, "large.karyo")
        # In another process, so that neither torch nor a warm cache is in the one that is measured.
        with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
            pool.submit(build, case, found[:: max(len(found) // SPREADS, 1)][:SPREADS], CELLS).result()
        with gestures_launch.display():
            return measure(case) | whole.run(data)


def measure(case: Path) -> dict[str, float]:
    app = QApplication.instance()
    assert isinstance(app, QApplication)
    theme.apply(app)
    window = Window(UserData(case.parent))
    window.resize(*SIZE)
    window.show()
    try:
        window.warm_up()
        _pause(LOOKING_MS)
        start = time.perf_counter()
        window.cases.open_case(case)
        hand = TimedHand(window)
        hand.fit()  # waits for a finished frame
        opened, session = time.perf_counter() - start, window.session

        def turn(key: Qt.Key) -> None:
            before = hand.cell
            QTest.keyClick(window.windowHandle(), key)
            hand.fit()
            if hand.cell is before:
                raise BenchmarkError("the window did not turn to the next cell")

        steps = []
        for _ in session.state.order[1:STEPS]:
            _pause(READING_MS)
            steps.append(_milliseconds(partial(turn, Qt.Key.Key_Down)))
        # Backwards and without a pause, so that no cell has been seen or prepared.
        session.refresh(session.state.order[-1].id)
        hand.fit()
        switches = [_milliseconds(partial(turn, Qt.Key.Key_Up)) for _ in session.state.order[STEPS + 2 :]]
        pages = page_times(window) | bench_times(window)
    finally:
        window.close()
    figures = {
        "open_s": opened,
        "switch_ms": float(np.percentile(switches, 95)),
        "switch_median_ms": float(np.median(switches)),
        "next_cell_ms": float(np.percentile(steps, 95)),
        **pages,
        "memory_gb": peak_bytes() / 1e9,
    }
    return {key: round(value, 2) for key, value in figures.items()}


def page_times(window: Window) -> dict[str, float]:
    """Of the first turn to each page. A case has the last one only once it is scored for an assay."""
    session, pages, times = window.session, window.case_screen.findChild(QStackedWidget), {}
    assert pages
    for page in PAGES[1:]:
        if page == "Assay":
            session.set_record("Score dicentrics", replace(session.case.record, assay="dicentrics"))
            QApplication.processEvents()
        before = pages.currentWidget()
        times[f"{page.lower()}_page_ms"] = _milliseconds(partial(session.show_page, page))
        if pages.currentWidget() is before:
            raise BenchmarkError(f"the window did not turn to the {page} page")
    return times


def bench_times(window: Window) -> dict[str, float]:
    """Up to the first frame and until every copy is drawn, as the 95th percentile of the classes."""
    lineup, times = window.case_screen.compare.lineup, defaultdict[str, list[float]](list)

    def drawn() -> None:
        while not lineup.is_ready:
            QApplication.processEvents()

    window.session.show_page("Compare")
    for name, action, looking in (
        ("class_unprepared", "Previous Class", 0),
        ("class", "Next Class", GLANCE_MS),
        ("clear", "Clear Class", GLANCE_MS),
    ):
        for _ in CLASSES[:-1]:
            drawn()
            _pause(looking)
            before, start = window.session.state, time.perf_counter()
            window.commands[action].trigger()
            window.repaint()
            times[f"{name}_ms"].append(1000 * (time.perf_counter() - start))
            drawn()
            times[f"{name}_drawn_ms"].append(1000 * (time.perf_counter() - start))
            if lineup.labels == (before.bench.label,) and window.session.case is before.case:
                raise BenchmarkError("the bench neither turned to another class nor cleared this one")
    return {name: float(np.percentile(each, 95)) for name, each in times.items()}


def _pause(milliseconds: int) -> None:
    loop = QEventLoop()
    QTimer.singleShot(milliseconds, loop.quit)
    loop.exec()


def _milliseconds(act: Callable[[], None]) -> float:
    start = time.perf_counter()
    act()
    QApplication.processEvents()
    return 1000 * (time.perf_counter() - start)
