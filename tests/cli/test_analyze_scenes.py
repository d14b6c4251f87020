"""A microscope's file of several scenes, in a batch."""

import csv
from pathlib import Path

import numpy as np
import pytest
import tifffile
from PIL import Image

from karyodesk.benchmarks.features import microscopes
from tests.cli.blobs import save_field
from tests.cli.outputs import cells, names


def slide(path, count=3):
    fields = [np.array(Image.open(save_field(Path("field.png"), [n, 7]))) for n in range(count)]
    return microscopes.save(Path(path), fields)


@pytest.mark.parametrize("suffix", microscopes.WRITERS)
def test_each_scene_is_a_cell_once(karyodesk, suffix):
    line = f"analyze {slide(f'a{suffix}')} --case case.karyo --jobs 1"
    first = karyodesk(line)
    assert first.status == 0
    assert first.lines[2].startswith(f"[3/3] a{suffix} (scene 3")
    assert all("already in the case" in said for said in karyodesk(line).lines[:3])
    assert [(c.coordinates, c.pixel_size, c.chromosomes[0].label) for c in cells()] == [
        ("12.000 / 3.400", 0.08, "1"),
        ("13.500 / 3.400", 0.08, "2"),
        ("15.000 / 3.400", 0.08, "3"),
    ]


def test_sheets_are_named_by_scene_and_lengths_are_in_micrometres(karyodesk):
    save_field(Path("b.png"), [0])
    karyodesk(f"analyze {slide('a.czi', 2)} b.png --case case.karyo --karyograms out --jobs 1")
    assert names("out")[:4:2] == ["a-scene-1-karyogram.pdf", "a-scene-2-karyogram.pdf"]
    karyodesk("export case.karyo --csv out.csv")
    first, *_, plain = csv.DictReader(Path("out.csv").read_text("utf-8-sig").splitlines())
    assert float(first["length_um"]) == pytest.approx(0.08 * float(first["length_px"]), abs=0.01)
    assert plain["length_px"] and plain["length_um"] == ""


def test_a_channel_is_chosen_where_the_names_do_not_tell(karyodesk):
    fields = [np.array(Image.open(save_field(Path("field.png"), [n, 7]))) for n in range(2)]
    dyes = {"axes": "CYX", "Channel": {"Name": ["Cy3", "Cy5"]}}
    tifffile.imwrite("a.tif", np.array(fields), ome=True, metadata=dyes)
    assert karyodesk("analyze a.tif --case case.karyo --jobs 1").status == 1
    assert karyodesk("analyze a.tif --case case.karyo --jobs 1 --channel cy5").status == 0
    assert [cell.chromosomes[0].label for cell in cells()] == ["2"]
