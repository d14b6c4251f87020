"""The worklist of a lab with 5,000 cases, in the real window. It makes its own cases, and needs no data.

They hold details and signatures but no images. Once a case is indexed, its size no longer matters.
"""

import os
import random
import tempfile
import time
from collections.abc import Callable
from contextlib import closing
from dataclasses import replace
from datetime import date, datetime, timedelta
from itertools import pairwise
from pathlib import Path

from PySide6.QtCore import QEventLoop, Qt, QTimer
from PySide6.QtWidgets import QApplication

from karyodesk.benchmarks import BenchmarkError
from karyodesk.editor.handover import hand_over
from karyodesk.editor.user_data import UserData
from karyodesk.gui.shell.window import Window
from karyodesk.gui.start.case_table import COLUMNS
from karyodesk.gui.widgets import theme
from karyodesk.model.case import Case
from karyodesk.model.record import CONSTITUTIONAL, Record
from karyodesk.model.report import Letterhead, Report, Signature, compose
from karyodesk.storage import case_file_reports
from karyodesk.storage.case_file import SUFFIX, CaseFile

CASES, OPEN = 5000, 40
PATIENCE = 600  # seconds
SPECIMENS = ("Peripheral blood", "Bone marrow", "Amniotic fluid")
KARYOTYPES = ("46,XX", "46,XY", "46,XX", "46,XY", "47,XY,+21", "46,XX,t(9;22)(q34;q11.2)")


def run(_data: Path) -> dict[str, float]:
    app = QApplication.instance() or QApplication(["karyodesk"])
    assert isinstance(app, QApplication)
    theme.apply(app)
    with tempfile.TemporaryDirectory() as name:
        (share := Path(name, "cases")).mkdir()
        paths = fill(share, CASES)
        (user_data := UserData(Path(name, "workstation"))).join_lab(share)
        with closing(_Timed(user_data)) as first:
            indexing = first.list_all()
        with closing(_Timed(user_data)) as again:
            listing, cases = again.list_all(), again.window.start.cases
            query, header = "patient 4321", cases.table.horizontalHeader()
            typing = [again.time(cases.search.setText, query[:n]) for n in (*range(1, len(query) + 1), 0)]
            sorting = [
                again.time(lambda n: header.setSortIndicator(n, Qt.SortOrder.AscendingOrder), n)
                for n in (*range(len(COLUMNS)), -1)
            ]
            hand_over(paths[:1], {"priority": "urgent"}, "")
            seen = again.wait(lambda: cases.table.entries[0].routing.priority == "urgent")
    return {
        "cases": CASES,
        "first_indexing_s": indexing,
        "listed_s": listing,
        "slowest_search_ms": 1000 * max(typing),
        "slowest_sort_ms": 1000 * max(sorting),
        "change_seen_s": seen,
        "longest_pause_indexing_ms": 1000 * first.longest_pause,
        "longest_pause_ms": 1000 * again.longest_pause,
    }


def fill(folder: Path, count: int) -> list[Path]:
    """Five years of made-up cases, of which the latest are open."""
    chance, paths = random.Random(0), []
    for number in range(count):
        received = date.today() - timedelta(number * 5 * 365 // count)
        record = Record(
            f"Patient {number}",
            f"P{number:06}",
            received - timedelta(chance.randrange(30_000)),
            specimen=chance.choice(SPECIMENS),
            specimen_id=f"S{received:%y}-{number:04}",
            received=received,
            study_type=replace(CONSTITUTIONAL, days=14),
            karyotype=chance.choice(KARYOTYPES),
            interpretation="A made-up case, with an interpretation of about the usual length. " * 4,
        )
        issued = received + timedelta(chance.randrange(3, 15))
        paths.append(path := folder / f"{record.specimen_id}{SUFFIX}")
        file_case(path, record, issued if number >= OPEN else None)
        os.utime(path, (0, time.time() - 86_400 * (number + 1)))
    return paths


def file_case(path: Path, record: Record, issued: date | None) -> None:
    """Its revision has no real PDF, which would take most of the time."""
    with closing(CaseFile.create(path)) as file:
        signed = None
        if issued:
            signature = Signature("Signer", datetime(issued.year, issued.month, issued.day).astimezone())
            report = Report(
                compose(Case(record=record)), Letterhead(), 1, None, signature, signature, path.stem
            )
            signed = case_file_reports.encode(report), b"%PDF"
        file.write(
            "signature" if signed else "engine", "File", {}, {}, record, record.karyotype, signed=signed
        )


class _Timed:
    """A window, and the longest time for which it did not answer while it was waited on."""

    def __init__(self, user_data: UserData) -> None:
        self.window, self.longest_pause = Window(user_data), 0.0
        self.window.resize(1366, 740)
        self.window.show()
        self.window.repaint()

    def close(self) -> None:
        self.window.close()

    def list_all(self) -> float:
        return self.wait(lambda: len(self.window.start.cases.table.entries) == CASES)

    def time(self, gesture: Callable[..., object], *values: object) -> float:
        start = time.perf_counter()
        gesture(*values)
        self.window.repaint()
        return time.perf_counter() - start

    def wait(self, done: Callable[[], bool]) -> float:
        ticks, timer = [time.perf_counter()], QTimer(interval=5)
        timer.timeout.connect(lambda: ticks.append(time.perf_counter()))
        timer.start()
        while not done():
            if ticks[-1] - ticks[0] > PATIENCE:
                raise BenchmarkError(f"the worklist did not answer within {PATIENCE} s")
            QApplication.processEvents(QEventLoop.ProcessEventsFlag.WaitForMoreEvents)
        timer.stop()
        self.window.repaint()
        ticks.append(time.perf_counter())
        self.longest_pause = max(self.longest_pause, *(b - a for a, b in pairwise(ticks)))
        return ticks[-1] - ticks[0]
