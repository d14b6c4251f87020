"""A karyogram for a script or a notebook.

It is drawn in a process of its own. Qt allows a process one application, and ours, which has no display,
would crash a napari viewer or a plot window that the caller opened afterwards.
"""

import os
import pickle
import subprocess
import sys
from collections.abc import Mapping
from functools import cached_property
from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from karyodesk.model.case import Cell
from karyodesk.storage.atomic import ExportError
from karyodesk.storage.images import Pixels


class Karyogram:
    """It shows in a notebook. `numpy.asarray` gives its RGB pixels at 300 dpi."""

    def __init__(self, cell: Cell, images: Mapping[str, Pixels], origin: str) -> None:
        self._cell, self._images, self._origin = cell, images, origin

    def save(self, path: str | os.PathLike[str]) -> None:
        """As .pdf, .png, .tif or .svg. It never replaces a case or a source image. Raises ExportError."""
        done = subprocess.run(
            [sys.executable, "-P", "-X", "utf8", "-m", "karyodesk.page.piped"],
            input=pickle.dumps((self._cell, self._images, self._origin, Path(path).expanduser())),
            capture_output=True,
            env=os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)},
        )
        if done.returncode:
            last_line = done.stderr.decode(errors="replace").strip().rpartition("\n")[2]
            raise ExportError(last_line or f"{path} could not be drawn")

    def __array__(
        self, dtype: np.dtype[np.generic] | None = None, copy: bool | None = None
    ) -> NDArray[np.generic]:
        return np.array(self._picture, dtype)

    def _repr_png_(self) -> bytes:
        file = BytesIO()
        self._picture.reduce(2).save(file, "PNG")
        return file.getvalue()

    @cached_property
    def _picture(self) -> Image.Image:
        with TemporaryDirectory() as folder:
            self.save(path := Path(folder, "karyogram.png"))
            return Image.open(BytesIO(path.read_bytes()))
