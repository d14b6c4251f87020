"""Runs the main job through a built or installed Karyodesk, with no Python on its path.

    python -m installers.smoke PROGRAM FOLDER [STEP...]

A new subfolder of FOLDER gets all that was written, and a picture of the window, which needs a display.
"""

import os
import subprocess
import sys
import tempfile
import time
import zipfile
from collections import deque
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import psutil
import tifffile
from PIL import Image, ImageGrab

from installers.product import ROOT
from karyodesk.editor.editor import Editor
from karyodesk.model import edits
from karyodesk.resources import RESOURCES
from karyodesk.storage.case_format import FORMAT

SAMPLES = sorted((RESOURCES / "sample").glob("*.png"))
CALIBRATION = "dose,cells,dicentrics\n0,5000,8\n0.5,2000,55\n1,1000,100\n2,500,160\n4,200,220\n"
FEWEST = 44  # chromosomes in a sample cell
PATIENCE = 1200  # seconds; teaching on a busy machine takes the longest
PAUSE = 0.5  # seconds between looks at the window


class SmokeError(Exception):
    pass


@dataclass(frozen=True)
class Program:
    command: Sequence[str | Path]
    folder: Path
    apart: bool = (
        True  # as a user of its own, so that neither a lab's profile nor its recent cases are touched
    )

    @property
    def environment(self) -> dict[str, str]:
        home = str(self.folder / "home")
        kept = {k: v for k, v in os.environ.items() if not k.startswith(("PYTHON", "XDG_", "QT_API"))}
        path = str(Path(os.environ["SYSTEMROOT"], "System32")) if sys.platform == "win32" else home
        return (
            kept
            | {"PATH": path}
            | ({"HOME": home, "WIN_PD_OVERRIDE_LOCAL_APPDATA": home} if self.apart else {})
        )

    def run(self, *arguments: str | Path, says: str = "") -> None:
        done = subprocess.run(
            [*self.command, *arguments],
            cwd=self.folder,
            env=self.environment,
            capture_output=True,
            encoding="utf-8",
            errors="replace",
            timeout=PATIENCE,
        )
        good = done.returncode == 0 and says in done.stdout and "Traceback" not in done.stderr
        expect(good, f"karyodesk {arguments[0]} ended with {done.returncode}:\n{done.stdout}{done.stderr}")


def expect(good: object, fault: str) -> None:
    if not good:
        raise SmokeError(fault)


def counts(case: Path) -> list[int]:
    with Editor.open(case, read_only=True) as editor:
        return [len(cell.chromosomes) for cell in editor.case.cells]


def commands(program: Program) -> None:
    folder = program.folder
    images = [SAMPLES[0], folder / "second.tif", folder / "third.jpg"]
    tifffile.imwrite(images[1], np.asarray(Image.open(SAMPLES[1])), compression="lzw")
    Image.open(SAMPLES[2]).save(images[2], quality=95)
    (folder / "curve.csv").write_text(CALIBRATION)
    outputs = ["--case", "case.karyo", "--coco", "cells.json", "--karyograms", "karyograms"]
    program.run("analyze", *images, "--jobs", "2", *outputs)
    found = counts(folder / "case.karyo")
    expect(len(found) == len(images) and min(found) >= FEWEST, f"the cells have {found} chromosomes")
    expect(len(list(folder.glob("karyograms/*-karyogram.*"))) == 2 * len(images), "karyograms are missing")
    program.run("report", "case.karyo", "--out", "report.pdf", says="3 karyograms")
    with zipfile.ZipFile(ROOT / "tests" / "formats" / f"{FORMAT}.zip") as kept:
        signed = kept.extract("case.karyo", folder / "signed")
    program.run("report", signed, "--out", "signed.pdf", "--revision", "1")  # checks its digital signature
    program.run("iscn", "47,XY,t(9;22)(q34;q11.2),+21", says="47,XY")
    program.run("dose", "--cells", "302,28,22,8,1", "--calibration", "curve.csv", says="Gy")


def methods(program: Program) -> None:
    """These bring parts of scikit-image, scikit-learn and PyWavelets that nothing else does."""
    program.run("analyze", SAMPLES[0], "--foreground", "local_otsu", "--by-size", says="chromosomes")
    rows, columns = np.ogrid[-48:48, -48:48]
    nucleus = np.where(np.hypot(rows, columns) < 20, 80, 200) + np.random.default_rng(0).normal(
        0, 6, (96, 96)
    )
    Image.fromarray(nucleus.astype(np.uint8)).convert("RGB").save(program.folder / "nucleus.png")
    program.run("chromatin", "nucleus.png", "--csv", "nuclei.csv")
    expect("nucleus.png" in (program.folder / "nuclei.csv").read_text("utf-8"), "no nucleus was measured")


def teaching(program: Program) -> None:
    """Torch's optimisers import a great deal more than its networks do."""
    program.run("analyze", *SAMPLES, "--case", "lesson.karyo")
    with Editor.open(program.folder / "lesson.karyo") as editor:
        ids = [cell.id for cell in editor.case.cells]
        editor.edit_cells(ids, "Accept", lambda cell: edits.accept(cell, [c.id for c in cell.chromosomes]))
    program.run("train", "lesson.karyo", "--out", "lab.karyolab", says="Wrote")


def window(program: Program) -> str:
    """Opens a cell that awaits the worker, with a stripe to know it by on the screen. Returns the output."""
    folder = program.folder
    case, tinted, output = folder / "window.karyo", folder / "tinted.png", folder / "window.txt"
    image = np.array(Image.open(SAMPLES[0]).convert("RGB"))
    stripe = image[len(image) // 2 :][:16, :, 1]
    stripe -= stripe // 6
    Image.fromarray(image).save(tinted)
    with Editor.create(case) as editor:
        editor.add_images([(tinted.name, tinted.read_bytes())])
    with output.open("w") as file:
        process = psutil.Popen(
            [*program.command, case], cwd=folder, env=program.environment, stdout=file, stderr=file
        )

    def wait_for(what: str, happened: Callable[[], bool]) -> None:
        deadline = time.monotonic() + PATIENCE
        while True:
            time.sleep(PAUSE)
            said = output.read_text(errors="replace")
            failed = process.poll() is not None or "Traceback" in said or any(folder.rglob("errors.log"))
            expect(time.monotonic() < deadline and not failed, f"the window failed to {what}:\n{said}")
            if happened():
                return

    def shows_stripe() -> bool:
        """Only OpenGL draws it. The screen must have come to rest, with the karyogram on it."""
        screens.append(ImageGrab.grab().convert("RGB"))
        screens[-1].save(folder / "window.png", compress_level=1)
        red, green, blue = np.moveaxis(np.asarray(screens[-1], int), -1, 0)
        pink = (red > 220) & (abs(red - blue) < 4) & (red - green > 25)
        return bool(pink.sum() > 500) and screens.count(screens[-1]) == screens.maxlen

    screens: deque[Image.Image] = deque(maxlen=3)
    try:
        wait_for("analyse its cell", lambda: counts(case)[0] >= FEWEST)
        wait_for("show the image", shows_stripe)
        if sys.platform != "darwin":  # which does not tell
            loaded = [" ".join(part.path for part in member.memory_maps()) for member in family(process)]
            workers = [libraries for libraries in loaded if "torch_cpu" in libraries]
            expect(workers, "the window has no worker")
            expect("QtWidgets" not in " ".join(workers), "the window's process has loaded torch")
    finally:
        if process.poll() is None:
            for member in family(process):
                with suppress(psutil.NoSuchProcess):
                    member.kill()
            process.wait()
    return output.read_text(errors="replace")


def family(process: psutil.Process) -> list[psutil.Process]:
    """On Windows, a window that has restarted in software is the first one's child."""
    return [process, *process.children(recursive=True)]


STEPS = {step.__name__: step for step in (commands, window, methods, teaching)}


def check(program: Path, folder: Path, steps: Sequence[str] = ()) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    trial = Program([program.absolute()], Path(tempfile.mkdtemp(dir=folder.absolute())))
    for name in steps or STEPS:
        try:
            STEPS[name](trial)
        except SmokeError as error:
            raise SystemExit(f"{name}: {error}\nSee {trial.folder}") from error
        print(f"{name}: passed", flush=True)


if __name__ == "__main__":
    if len(sys.argv) < 3 or not set(sys.argv[3:]) <= set(STEPS):
        raise SystemExit(f"{__doc__}The steps are {', '.join(STEPS)}.")
    check(Path(sys.argv[1]), Path(sys.argv[2]), sys.argv[3:])
