"""Builds the application for this system, checks it, and packs its installers into dist.

`python installers/start.py --build` sets up what this needs, and runs it.
"""

import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import torch.version

from installers import icons, linux, macos, smoke, windows
from installers.product import FILES, ROOT

WORK = ROOT / "build" / "application"
BUILT = WORK / "built"
OUT = ROOT / "dist"
SYSTEMS = {
    "linux": (linux.package, "karyodesk/karyodesk"),
    "win32": (windows.package, "karyodesk/karyodesk.exe"),
    "darwin": (macos.package, f"{macos.APPLICATION}/Contents/MacOS/karyodesk"),
}


def main() -> None:
    if torch.version.cuda:
        raise SystemExit("This PyTorch would bring gigabytes of CUDA. Build with its CPU version.")
    if sys.platform == "linux" and not shutil.which("dpkg-deb"):
        raise SystemExit("The Linux installers are built on Debian or Ubuntu.")
    os.umask(0o022)  # every user must be able to read what is installed
    package, program = SYSTEMS[sys.platform]
    freeze()
    smoke.check(BUILT / program, WORK / "smoke")
    OUT.mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory(dir=WORK) as staging:
        for installer in package(BUILT, Path(staging), OUT):
            print(f"{installer} ({installer.stat().st_size / 1e6:.0f} MB)")


def freeze() -> None:
    WORK.mkdir(parents=True, exist_ok=True)
    icons.write(WORK)
    options = ["--noconfirm", "--log-level=WARN", f"--workpath={WORK}", f"--distpath={BUILT}"]
    subprocess.run(
        [sys.executable, "-m", "PyInstaller", *options, FILES / "karyodesk.spec"],
        check=True,
        env=os.environ | {"QT_API": "pyside6", "NAPARI_CONFIG": ""},
    )


if __name__ == "__main__":
    main()
