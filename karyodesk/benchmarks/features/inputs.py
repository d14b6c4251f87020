"""What the features are timed on. Each input is made when it is first asked for, from the labelled data."""

import csv
import gzip
import json
import multiprocessing
import shutil
from collections import defaultdict
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from functools import partial
from itertools import cycle, islice
from pathlib import Path
from typing import Any, TypeVar

import cv2
import numpy as np
import tifffile
from PIL import Image

from karyodesk.analysis.arrays import Array
from karyodesk.benchmarks import BenchmarkError, large_case
from karyodesk.benchmarks.features import microscopes
from karyodesk.storage import images

FORMATS = ("tif", "png", "jpg", "bmp", "webp", "czi", "nd2", "lif", "dcm")
# The usual sizes.
CELLS, FIELDS, NUCLEI, ORDERS, CAMERA = 20, 2, 30, 20, (1200, 1600)

T = TypeVar("T")


def apart(work: Callable[..., T], *arguments: Any) -> T:
    """In a new process, which finds nothing loaded or remembered, and leaves nothing in this one's memory."""
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(work, *arguments).result()


@dataclass(frozen=True)
class Inputs:
    data: Path
    folder: Path
    times: int  # the usual size

    def case(self, copy: Path) -> Path:
        """Of the cells of one patient with a gain or a loss, over and over. Half of them are accepted."""

        def build(path: Path) -> None:
            apart(large_case.build, path, self._patient(), CELLS * self.times)

        copy.parent.mkdir(parents=True, exist_ok=True)
        return Path(shutil.copy(self._made("case.karyo", build), copy))

    def scan(self, usual: int = FIELDS, kind: str = "jpg") -> Path:
        """A folder of raw fields. A microscope's format holds them all in one file."""
        return self._made(
            f"{usual} {kind}", lambda path: apart(_save, self._fields(), usual * self.times, path)
        )

    def fields(self) -> list[Path]:
        """Two spreads with so many times their pixels, in 12-bit fields of so many times a usual camera's."""

        def enlarge(source: Path, path: Path) -> None:
            zoom, grey = self.times**0.5, _grey(source)
            margins = [(max(side - own, 0) // 2,) * 2 for side, own in zip(CAMERA, grey.shape, strict=True)]
            field = np.pad(grey, margins, constant_values=np.median(grey))
            tifffile.imwrite(path, cv2.resize(16 * field.astype(np.uint16), None, fx=zoom, fy=zoom))

        return [self._made(f"field {n}.tif", partial(enlarge, self._fields()[n])) for n in range(2)]

    def sheets(self) -> list[Path]:
        return self._found("clinic/dev/sheets/*")[: self.times]

    def dyes(self) -> Path:
        """A file of M-FISH channels for each cell."""

        def stack(folder: Path) -> None:
            folder.mkdir()
            for dapi in self._found("adir/dev/*.webp")[: self.times]:
                dyes = self._found(f"adir/dev/mfish/{dapi.stem}.*.webp")
                names = ["DAPI", *(dye.stem.partition(".")[2] for dye in dyes)]
                planes, described = np.array([*map(_grey, (dapi, *dyes))]), {"Channel": {"Name": names}}
                tifffile.imwrite(
                    folder / f"{dapi.stem}.ome.tif", planes, metadata={"axes": "CYX", **described}
                )

        return self._made("dyes", stack)

    def irradiated(self) -> Path:
        return self._made(
            "irradiated jpg", lambda path: _save(self._found("dicentric/*.jpg"), self.times, path)
        )

    def nuclei(self) -> tuple[Path, Path]:
        """A folder of Pap-stained cells, and the table of their labels."""
        with self._found("herlev/cells.csv")[0].open() as file:
            rows = list(csv.DictReader(file))
        rows = rows[:: max(len(rows) // (NUCLEI * self.times), 1)][: NUCLEI * self.times]

        def copy(folder: Path) -> None:
            folder.mkdir()
            for row in rows:
                shutil.copy(self.data / "herlev" / row["file"], folder)

        lines = ["image,label,group", *(f"{row['file']},{row['abnormal']},{row['field']}" for row in rows)]
        return self._made("nuclei", copy), self._table("labels.csv", lines)

    def curve(self) -> Path:
        return self._found("hard/curve-plain.csv")[0]

    def orders(self) -> Path:
        rows = (f"N-{n},Patient N{n},N{n:06},Bone marrow" for n in range(ORDERS * self.times))
        return self._table("orders.csv", ["specimen number,patient,patient number,specimen", *rows])

    def _table(self, name: str, lines: list[str]) -> Path:
        return self._made(name, lambda path: path.write_text("\n".join(lines)))

    def _made(self, name: str, make: Callable[[Path], object]) -> Path:
        self.folder.mkdir(exist_ok=True)
        if not (path := self.folder / name).exists():
            make(path)
        return path

    def _found(self, pattern: str) -> list[Path]:
        if not (paths := sorted(self.data.glob(pattern))):
            raise BenchmarkError(f"{self.data} holds no {pattern}")
        return paths

    def _fields(self) -> list[Path]:
        return self._found("taichung/dev/*.jpg")

    def _patient(self) -> list[Path]:
        [split], cases = self._found("taichung/dev.json.gz"), defaultdict(list)
        for image in json.loads(gzip.decompress(split.read_bytes()))["images"]:
            if image["finding"] == "numerical":
                cases[image["case"]].append(split.parent / image["file_name"])
        return max(cases.values(), key=len)


def _grey(path: Path) -> Array:
    return np.atleast_3d(images.read(path)[1])[..., 0]


def _save(sources: list[Path], count: int, folder: Path) -> None:
    """In the format that ends the folder's name. A source that is needed again is moved by a pixel."""
    kind, numbered = folder.name.split()[-1], islice(enumerate(cycle(sources)), count)
    fields = (np.roll(_grey(source), n // len(sources), axis=0) for n, source in numbered)
    folder.mkdir()
    if f".{kind}" in microscopes.WRITERS:
        scenes = list(fields)
        microscopes.save(folder / f"slide.{kind}", [cv2.resize(s, scenes[0].shape[::-1]) for s in scenes])
    else:
        for number, field in enumerate(fields, 1):
            Image.fromarray(field).save(folder / f"{number}.{kind}", quality=95)
