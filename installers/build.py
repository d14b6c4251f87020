"""Builds the application for this system, checks it, and packs its installers into dist.

`python installers/start.py --build` sets up what this needs, and runs it.
"""

import os
import shutil
import sys
import tempfile
from pathlib import Path

import torch.version

from installers import freeze, linux, macos, smoke, windows
from installers.product import OUT, work_folder

PACKERS = {"linux": linux.package, "win32": windows.package, "darwin": macos.package}


def main() -> None:
    if torch.version.cuda:
        raise SystemExit("This PyTorch would bring gigabytes of CUDA. Build with its CPU version.")
    if sys.platform == "linux" and not shutil.which("dpkg-deb"):
        raise SystemExit("The Linux installers are built on Debian or Ubuntu.")
    os.umask(0o022)  # every user must be able to read what is installed
    freeze.main()
    smoke.check(freeze.PROGRAM, freeze.WORK / "smoke")
    pack(sys.platform)


def pack(system: str) -> None:
    work = work_folder(system)
    OUT.mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory(dir=work) as staging:
        for installer in PACKERS[system](work / "built", Path(staging), OUT):
            print(f"{installer} ({installer.stat().st_size / 1e6:.0f} MB)")


if __name__ == "__main__":
    main()
