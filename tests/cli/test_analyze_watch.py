import signal
import sys
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
import tifffile

from karyodesk.cli import analyze, analyze_cases, analyze_outputs
from karyodesk.editor.editor import Editor
from karyodesk.storage import watch
from tests.cli.blobs import save_field
from tests.cli.outputs import cells, listed, names
from tests.cli.test_analyze_scenes import slide


@pytest.fixture
def night(karyodesk, monkeypatch):
    """Watches on its own clock. The scene acts while the command idles, and yields seconds to let pass."""

    def run(line, scene):
        clock = SimpleNamespace(now=0.0, until=0.0)

        def sleep(_):
            clock.now += 1
            if clock.now >= clock.until:
                if (pause := next(scene, None)) is None:
                    signal.raise_signal(signal.SIGINT)
                clock.until = clock.now + pause

        for module in analyze, analyze_cases, analyze_outputs, watch:
            monkeypatch.setattr(module, "time", SimpleNamespace(monotonic=lambda: clock.now, sleep=sleep))
        Path("scan").mkdir(exist_ok=True)
        return karyodesk(f"analyze scan --watch --jobs 1 {line}")

    return run


def test_a_slow_scanner(night, asked):
    whole = save_field(Path("whole.png"), [0, 1]).read_bytes()

    def scene():
        Path("scan/1.png").write_bytes(whole[:60])
        Path("scan/2.png.part").write_bytes(whole)
        yield 600
        assert not asked
        Path("scan/1.png").write_bytes(whole)
        Path("scan/2.png.part").rename("scan/2.png")
        yield 2
        assert not asked
        yield 10
        assert [cell.name for cell in cells()] == listed() == ["1.png", "2.png"]
        Path("scan/3.png").touch()
        yield 2

    result = night("--case case.karyo --coco out.json", scene())
    assert result.status == 0
    assert result.lines[1].startswith("[2] 2.png: 2 chromosomes")
    assert result.errors.count("1.png: the PNG file is damaged or incomplete; it is still watched") == 1
    assert "1 file not yet whole or not yet reached: 3.png" in result.errors


def test_a_file_that_has_its_size_before_its_pixels(night, asked):
    pixels = np.full((200, 200), 255, np.uint8)
    pixels[10:40, 6:12] = pixels[150:180, 6:12] = 1

    def scene():
        tifffile.imwrite("scan/1.tif", pixels * (np.arange(200) < 100)[:, None])
        yield 60
        tifffile.imwrite("scan/1.tif", pixels)
        yield 10
        assert len(asked) == 1
        tifffile.imwrite("scan/dark.tif", pixels * (np.arange(200) < 190)[:, None])
        yield 130

    assert [line.split()[1:3] for line in night("", scene()).lines] == [["1.tif:", "2"], ["dark.tif:", "3"]]


def test_a_file_that_is_renamed_late_stays_one_cell(night, asked):
    def scene():
        save_field(Path("scan/capture.png"), [0])
        yield 10
        Path("scan/capture.png").rename("scan/1.png")
        yield 10

    night("--case case.karyo --coco out.json --karyograms out", scene())
    assert [cell.name for cell in cells()] == listed() == ["1.png"]
    assert (names("out"), len(asked)) == (["1-karyogram.pdf", "1-karyogram.png"], 1)


def test_a_reviewer_comes_and_goes(night):
    def scene():
        save_field(Path("scan/A/1.png"), [0])
        yield 10
        with Editor.open(Path("cases/A.karyo")) as editor:
            save_field(Path("scan/A/2.png"), [1])
            save_field(Path("scan/B/1.png"), [2])
            yield 10
            assert len(cells("cases/B.karyo")) == 1
            editor.add_images([("theirs.png", Path("scan/B/1.png").read_bytes())])
        yield 5
        assert [cell.name for cell in cells("cases/A.karyo")] == ["1.png", "theirs.png", "2.png"]

    result = night("--cases cases", scene())
    assert (result.status, result.errors.count("already open")) == (0, 1)


def test_a_share_that_drops_out_and_a_file_that_is_replaced(night):
    def scene():
        save_field(Path("scan/1.png"), [0])
        save_field(Path("scan/2.png"), [1])
        yield 10
        Path("scan").rename("away")
        yield 600
        Path("away").rename("scan")
        save_field(Path("scan/1.png"), [0, 0, 0])
        yield 10

    result = night("--coco out.json", scene())
    assert [line.split()[1:3] for line in result.lines] == [["1.png:", "1"], ["2.png:", "1"], ["1.png:", "3"]]
    assert (listed(), result.errors.count("it is still watched")) == (["2.png", "1.png"], 1)


@pytest.mark.skipif(sys.platform == "win32", reason="it has no such signal")
def test_sigterm_ends_it_cleanly(launch):
    Path("scan").mkdir()
    program = launch("analyze scan --watch --case case.karyo")
    assert program.stderr.readline().startswith("Watching")
    program.terminate()
    assert (program.communicate()[1], program.returncode) == ("Stopped watching, after 0 images.\n", 0)


def test_a_reader_of_the_coco_file_does_not_end_the_watch(night, hold):
    def scene():
        save_field(Path("scan/1.png"), [0])
        yield 10
        with hold(Path("out.json")):
            save_field(Path("scan/2.png"), [0, 1])
            yield 30
            assert listed() == ["1.png"]
        yield 2
        assert listed() == ["1.png", "2.png"]

    result = night("--coco out.json", scene())
    assert result.status == 0
    assert result.errors.count("another program has it open); it will be tried again") == 1


def test_a_file_of_scenes_is_taken_as_it_arrives_and_followed_when_it_is_renamed(night, asked):
    whole = slide("whole.dcm").read_bytes()

    def scene():
        Path("scan/a.dcm").write_bytes(whole[:-100])
        yield 600
        assert len(cells()) == 2
        Path("scan/a.dcm").write_bytes(whole)
        yield 20
        Path("scan/a.dcm").rename("scan/b.dcm")
        yield 20

    result = night("--case case.karyo", scene())
    assert result.errors.count("a.dcm (scene 3): the DICOM file is damaged or incomplete") == 1
    assert [cell.name for cell in cells()] == [f"b.dcm (scene {number})" for number in (1, 2, 3)]
    assert len(asked) == 3
