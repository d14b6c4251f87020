"""Installs the Windows installer that is in dist, uses it, upgrades it and removes it.

    python -m installers.trial [IMAGE]

It takes the user's own folders, and so is for a computer or a Wine prefix that has never had Karyodesk.
"""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from installers import smoke, windows
from installers.product import OUT, ROOT, VERSION, work_folder
from installers.smoke import Program, SmokeError, expect
from karyodesk.editor.editor import Editor
from karyodesk.editor.user_data import UserData
from karyodesk.model.record import Lab

WORK = work_folder("win32") / "smoke"
_ENTRY = r"HKCU\Software\Microsoft\Windows\CurrentVersion\Uninstall\Karyodesk"
_KIND = r"HKCU\Software\Classes\Karyodesk.Case"
_LAB = Lab(edition=2020)


def usual_cell() -> Path:
    """A real one where the labelled data is at hand, and else the simulated sample."""
    return min((ROOT.parent / "shared/data/taichung/dev").glob("*.jpg"), default=smoke.SAMPLES[0])


class Trial:
    def __init__(self, cell: Path) -> None:
        self.cell, self.user = cell, UserData.of_user()
        self.place = Path(os.environ["LOCALAPPDATA"], "Programs", "Karyodesk")
        self.shortcut = Path(os.environ["APPDATA"], "Microsoft/Windows/Start Menu/Programs/Karyodesk.lnk")
        if self.place.exists() or self.user.folder.exists():
            raise SystemExit("This user has Karyodesk or its settings, which the trial would change.")
        WORK.mkdir(parents=True, exist_ok=True)
        self.program = Program([self.place / "karyodesk.exe"], Path(tempfile.mkdtemp(dir=WORK)), apart=False)
        self.case = self.place / "_internal" / "王芳.karyo"  # the worst place for one
        self.kept: dict[Path, bytes] = {}

    def install(self) -> None:
        subprocess.run([OUT / windows.SETUP, "/S"], check=True)
        self.program.run("--version", says=VERSION)
        expect(self.shortcut.exists(), "the Start menu has no shortcut")
        expect(VERSION in _registered(_ENTRY), "Settings does not list the program")
        expect(f"{windows.EDITOR}.exe" in _registered(_KIND), "a case does not open the editor")

    def report(self) -> None:
        self.user.keep_lab(_LAB)
        self.user.create("Unnamed").close()
        self._analyse(self.case, "report.pdf")
        print(
            f"{self.cell.name}: {smoke.counts(self.case)} chromosomes in {self.program.folder / 'report.pdf'}"
        )
        files = [self.case, *self.user.folder.rglob("*.json"), *self.user.folder.rglob("*.karyo")]
        self.kept = {path: path.read_bytes() for path in files}

    def smoke(self) -> None:
        smoke.check(self.place / "karyodesk.exe", WORK, ["commands", "methods"])
        smoke.check(self.place / f"{windows.EDITOR}.exe", WORK, ["window"])

    def upgrade(self) -> None:
        (library := self.place / "_internal" / "python3.dll").write_bytes(b"of the release before")
        self.install()
        expect(library.read_bytes().startswith(b"MZ"), "the upgrade kept an old library")
        self._expect_kept()
        self.program.run("report", self.case, "--out", "upgraded.pdf", says="1 karyogram")
        self._analyse(self.program.folder / "next.karyo", "next.pdf")

    def uninstall(self) -> None:
        subprocess.run([self.place / "uninstall.exe", "/S"], check=True)
        deadline = time.monotonic() + smoke.PATIENCE
        while _registered(_ENTRY) and time.monotonic() < deadline:  # it goes on as a copy of itself
            time.sleep(smoke.PAUSE)
        left = [path for path in self.place.rglob("*") if path.is_file() and "王芳" not in path.name]
        expect(not left, f"the uninstaller left {left[:5]}")
        expect(
            not (self.shortcut.exists() or _registered(_ENTRY) or _registered(_KIND)),
            "Windows still lists it",
        )
        self._expect_kept()

    def _analyse(self, case: Path, report: str) -> None:
        self.program.run("analyze", self.cell, "--case", case, says="chromosomes")
        self.program.run("report", case, "--out", report, says="1 karyogram")
        with Editor.open(case, read_only=True) as editor:
            expect(len(editor.case.cells[0].chromosomes) >= smoke.FEWEST, "the cell lacks chromosomes")
            expect(editor.case.record.edition == _LAB.edition, "the lab's settings were not used")

    def _expect_kept(self) -> None:
        lost = [path for path, data in self.kept.items() if not path.exists() or path.read_bytes() != data]
        expect(not lost, f"these were lost or changed: {lost}")


def _registered(key: str) -> str:
    asked = subprocess.run(["reg", "query", key, "/s"], capture_output=True, errors="replace")
    return "" if asked.returncode else asked.stdout


def main(cell: Path) -> None:
    trial = Trial(cell.absolute())
    for step in (trial.install, trial.report, trial.smoke, trial.upgrade, trial.uninstall):
        try:
            step()
        except SmokeError as error:
            raise SystemExit(f"{step.__name__}: {error}") from error
        print(f"{step.__name__}: passed", flush=True)


if __name__ == "__main__":
    main(Path(sys.argv[1]) if sys.argv[1:] else usual_cell())
