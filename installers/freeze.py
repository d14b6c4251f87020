"""Freezes the application for this system, and runs tests inside it.

python -m installers.freeze
"""

import os
import shutil
import subprocess
import sys
from pathlib import Path

from installers import icons, macos, slimming
from installers.product import FILES, ROOT, work_folder

WORK = work_folder(sys.platform)
BUILT = WORK / "built"
PROGRAM = BUILT / {
    "linux": "karyodesk/karyodesk",
    "win32": "karyodesk/karyodesk.exe",
    "darwin": f"{macos.APPLICATION}/Contents/MacOS/karyodesk",
}[sys.platform]  # fmt: skip
# What only the window does, or only with files that these tests know how to make.
PROBED = (
    *("tests/installers/test_whole.py", "tests/storage", "tests/page", "tests/gui/report"),
    *("tests/assays/chromatin", "tests/assays/dose", "tests/assays/mfish", "tests/cli/test_train.py"),
)


def main() -> None:
    freeze()
    probe(*PROBED)


def freeze() -> None:
    WORK.mkdir(parents=True, exist_ok=True)
    icons.write(WORK)
    options = ["--noconfirm", "--log-level=WARN", f"--workpath={WORK}", f"--distpath={BUILT}"]
    subprocess.run(
        [sys.executable, "-m", "PyInstaller", *options, FILES / "karyodesk.spec"],
        check=True,
        env=os.environ | {"QT_API": "pyside6", "NAPARI_CONFIG": ""},
    )
    if sys.platform == "linux":
        slimming.slim(PROGRAM.with_name("_internal"))


def probe(*arguments: str) -> None:
    """The probe finds the libraries as the program does, by lying beside it."""
    program = Path(shutil.copy(WORK / "karyodesk" / PROGRAM.with_stem("probe").name, PROGRAM.parent))
    try:
        failed = subprocess.call(
            [program, "-q", "-p", "pytestqt.plugin", "-o", "pythonpath=", "-W", "ignore", *arguments],
            cwd=ROOT,
            env=os.environ | {"BUILDER_PATH": os.pathsep.join([str(ROOT), *sys.path])},
        )
    finally:
        program.unlink()
    if failed:
        raise SystemExit("The frozen application lacks something. See installers/contents.py.")


if __name__ == "__main__":
    main()
