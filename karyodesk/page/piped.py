"""Exports the karyogram that its parent process pipes to it. See `karyodesk.api.karyogram`."""

import pickle
import sys

from karyodesk.page import export
from karyodesk.page.renderer import Renderer
from karyodesk.storage.atomic import ExportError

if __name__ == "__main__":
    cell, images, origin, path = pickle.load(sys.stdin.buffer)
    export.start_without_display()
    try:
        export.export(Renderer(images.__getitem__), cell, path, origin)
    except ExportError as error:
        sys.exit(str(error))
