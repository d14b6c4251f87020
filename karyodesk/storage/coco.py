"""Cells as a COCO file, for scoring and for other programs."""

import json
import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import count
from pathlib import Path
from typing import Any

import numpy as np
from pycocotools import mask as rle

from karyodesk.model.case import LABELS, Cell, Chromosome
from karyodesk.model.case_findings import Finding
from karyodesk.model.groups import GROUPS
from karyodesk.model.outline import Outline
from karyodesk.model.proposal import MARKER
from karyodesk.storage import atomic

Annotation = dict[str, Any]

_OPENING = '{"info": {"description": "Chromosomes proposed by Karyodesk"}, "images": ['


def is_ours(path: Path) -> bool:
    """Whether the file is as a `CocoFile` began it. Raises OSError."""
    with path.open("rb") as file:
        return file.read(len(_OPENING)) == _OPENING.encode()


def annotations(cell: Cell, shape: tuple[int, ...]) -> list[Annotation]:
    """One for each chromosome in the cell's first image, whose pixels have `shape`."""
    rows = []
    for chromosome in cell.chromosomes:
        if chromosome.image != cell.images[0].digest:
            continue
        label = MARKER if cell.by_size else chromosome.guess or chromosome.label
        landmarks = chromosome.axis[0], chromosome.centromere_point, chromosome.axis[-1]
        rows.append(
            {
                "category_id": LABELS.index(label) + 1,
                **shape_of(chromosome.outline, shape),
                "score": _score(chromosome),
                "keypoints": [n for y, x in landmarks for n in (round(float(x), 2), round(float(y), 2), 2)],
                "num_keypoints": len(landmarks),
                "reviewed": chromosome.reviewed and not chromosome.guess,
                "cell": cell.spread_number or 1,
                "anomaly": _anomaly(chromosome),
            }
        )
    return rows


def shape_of(outline: Outline, shape: tuple[int, ...]) -> Annotation:
    return {
        "bbox": [outline.left, outline.top, outline.width, outline.height],
        "area": outline.area,
        "iscrowd": 0,
        "segmentation": {"size": list(shape[:2]), "counts": _runs(outline, *shape[:2])},
    }


def _entries(finding: Finding, images: list[int]) -> Iterator[dict[str, Any]]:
    """One for each class, so a translocation has two."""
    for label in finding.labels:
        yield {
            "category_id": LABELS.index(label) + 1,
            "kind": finding.kind,
            "image_ids": sorted(images),
            "score": round(finding.score, 6),
            "term": finding.term,
        }


def _score(chromosome: Chromosome) -> float:
    """A guess within a group is taken to be no better than chance."""
    sure = 1.0 if chromosome.reviewed else chromosome.confidence
    return round(sure / len(GROUPS[chromosome.label]), 6) if chromosome.guess else sure


def _anomaly(chromosome: Chromosome) -> float:
    """The engine's score stands only until the reader has decided."""
    if chromosome.abnormality:
        return 1.0
    return 0.0 if chromosome.dismissed else chromosome.anomaly


def _runs(outline: Outline, height: int, width: int) -> str:
    """As `rle.encode` gives them, at the cost of the outline's box and not of the whole image."""
    columns, rows = np.nonzero(outline.mask.T)
    inside = (columns + outline.left) * height + rows + outline.top
    edges = np.setxor1d(inside, inside + 1, assume_unique=True)
    lengths = np.trim_zeros(np.diff(edges, prepend=0, append=height * width), "b")
    packed = rle.frPyObjects({"size": [height, width], "counts": lengths.tolist()}, height, width)
    return str(packed["counts"].decode())


class CocoFile:
    """Its cells wait in a temporary file, which goes however the program ends. Raises ExportError."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._db = sqlite3.connect("", isolation_level=None)
        self._db.execute("CREATE TABLE cell (name TEXT UNIQUE, height INT, width INT, annotations TEXT)")

    def __len__(self) -> int:
        return int(self._db.execute("SELECT count(*) FROM cell").fetchone()[0])

    def close(self) -> None:
        self._db.close()

    def add(self, name: str, cells: Sequence[Cell], shape: tuple[int, ...], former: str = "") -> None:
        """It replaces any image of that name or of its `former` one."""
        lines = "\n".join(json.dumps(row) for cell in cells for row in annotations(cell, shape))
        with self._failing():
            self._db.execute("DELETE FROM cell WHERE name = ?", (former,))
            self._db.execute("REPLACE INTO cell VALUES (?, ?, ?, ?)", (name, *shape[:2], lines))

    def write(self, findings: Sequence[tuple[Finding, Sequence[str]]]) -> None:
        """Each finding has its images' names. A reader finds the earlier file or this, never a part."""
        with self._failing():
            atomic.write(self.path, map(str.encode, self._text(findings)))

    def _text(self, findings: Sequence[tuple[Finding, Sequence[str]]]) -> Iterator[str]:
        yield _OPENING
        sizes = self._db.execute("SELECT name, height, width FROM cell ORDER BY rowid")
        ids = {}
        for image, (name, height, width) in enumerate(sizes, 1):
            ids[name] = image
            row = {"id": image, "file_name": name, "height": height, "width": width}
            yield (", " if image > 1 else "") + json.dumps(row)
        categories = [
            {"id": number, "name": label, "keypoints": ["p end", "centromere", "q end"]}
            for number, label in enumerate(LABELS, 1)
        ]
        yield f'], "categories": {json.dumps(categories)}, "annotations": ['
        numbers = count(1)
        for image, (lines,) in enumerate(self._db.execute("SELECT annotations FROM cell ORDER BY rowid"), 1):
            for line, number in zip(lines.splitlines(), numbers, strict=False):
                yield (", " if number > 1 else "") + f'{{"id": {number}, "image_id": {image}, {line[1:]}'
        rows = [row for found, names in findings for row in _entries(found, [ids[name] for name in names])]
        yield f'], "findings": {json.dumps(rows)}}}'

    @contextmanager
    def _failing(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.Error as error:
            raise atomic.ExportError(f"{self.path} has no room in the temporary folder ({error})") from error
