"""A lab's folder of made-up cases. Their cells hold only what they are recognised by, and no images."""

import os
import random
import time
from collections.abc import Sequence
from contextlib import closing
from dataclasses import replace
from datetime import date, datetime, timedelta
from pathlib import Path

import numpy as np

from karyodesk.model.case import Case, Cell, Image
from karyodesk.model.record import CONSTITUTIONAL, Record
from karyodesk.model.report import Letterhead, Report, Signature, compose
from karyodesk.model.worksheet import Spread
from karyodesk.storage import case_file_reports
from karyodesk.storage.case_file import SUFFIX, CaseFile

OPEN, CELLS = 40, 5
SPECIMENS = ("Peripheral blood", "Bone marrow", "Amniotic fluid")
KARYOTYPES = ("46,XX", "46,XY", "46,XX", "46,XY", "47,XY,+21", "46,XX,t(9;22)(q34;q11.2)")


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
        file_case(path, record, issued if number >= OPEN else None, _cells(number))
        os.utime(path, (0, time.time() - 86_400 * (number + 1)))
    return paths


def file_case(path: Path, record: Record, issued: date | None, cells: Sequence[Cell] = ()) -> None:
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
            "signature" if signed else "engine",
            "File",
            {c.id: c for c in cells},
            {},
            record,
            record.karyotype,
            signed=signed,
        )


def _cells(case: int) -> list[Cell]:
    """Each has 46 chromosomes that are strewn at random, about as densely as in a spread."""
    marks = np.random.default_rng(case).normal(size=(CELLS, 46, 4)) * (4, 4, 0.8, 0.8)
    return [
        Cell(n, f"{n}.png", (Image(f"{case} {n}", f"{n}.png"),), spread=Spread(each.astype("<f2").tobytes()))
        for n, each in enumerate(marks, 1)
    ]
