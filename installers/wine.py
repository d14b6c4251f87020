"""Builds the Windows installer on Debian, and tries it and the tests under Wine.

    python installers/start.py --wine [--cell IMAGE] [STEP...]

Wine runs from a Debian 13 of its own, as an ordinary user, and each step gets a new prefix.
"""

import argparse
import os
import shutil
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path, PureWindowsPath

from installers import build, start
from installers.lock import UV, WINDOWS
from installers.product import ROOT, work_folder
from installers.trial import usual_cell

WORK = work_folder("wine")
DEBIAN, PYTHON, POPPLER, HOME = (WORK / name for name in ("debian", "python", "poppler", "home"))
PREFIX = HOME / ".wine"
DRIVE = PREFIX / "drive_c"
PACKAGES = "wine,wine64,libgl1,libegl1,libgl1-mesa-dri,libglx-mesa0,fonts-dejavu-core"
TESTS = ("tests/storage", "tests/cli", "tests/engine")
# Dask's cluster, which the installer does not hold, never comes up under Wine.
PYTEST = (
    *("-m", "pytest", "-q", "-rfEs", "--ignore=tests/cli/test_analyze_cluster.py"),
    *("-o", "faulthandler_timeout=300", "-o", "faulthandler_exit_on_timeout=true"),
)
SETTINGS = {
    "HOME": str(HOME),
    "USER": "Zoë Lab",  # a space and an accent are in many a user's folder
    "LANG": "C.UTF-8",
    "PATH": "/usr/bin",
    "WINEDEBUG": "-all",
    # No .NET, browser or debugger, and Microsoft's C library, since Wine's lacks complex numbers.
    "WINEDLLOVERRIDES": "mscoree,mshtml,winedbg.exe,winemenubuilder.exe=;ucrtbase=n,b",
    "KMP_AFFINITY": "disabled",  # torch's OpenMP asks for a processor layout that Wine cannot give
}


def main() -> None:
    steps = ("build", "trial", "tests")
    parser = argparse.ArgumentParser("start.py --wine")
    parser.add_argument("steps", nargs="*", metavar="STEP", help=f"of {', '.join(steps)}; default: all")
    parser.add_argument("--cell", type=Path, metavar="IMAGE", default=usual_cell(), help="a human metaphase")
    options = parser.parse_args()
    if unknown := set(options.steps) - set(steps):
        parser.error(f"there is no step {min(unknown)}")
    if not shutil.which("micromamba"):
        raise SystemExit("This needs micromamba, to fetch a Windows Python from conda-forge.")
    os.umask(0o022)
    set_up()
    chosen = options.steps or steps
    if "build" in chosen:
        with new_prefix():
            python("-m", "installers.freeze")
        build.pack("win32")
    if "trial" in chosen:
        with new_prefix():
            python("-m", "installers.trial", on_windows(Path(shutil.copy(options.cell, HOME))))
    if "tests" in chosen:
        with new_prefix():
            python(*PYTEST, *TESTS)


def set_up() -> None:
    """Only what is not there yet."""
    WORK.mkdir(parents=True, exist_ok=True)
    if not DEBIAN.exists():
        if (root := start.administrator()) is None:
            raise SystemExit("debootstrap needs root, once.")
        run(*root, "rm", "-rf", "--one-file-system", unfinished := WORK / "unfinished")
        run(*root, "debootstrap", "--variant=minbase", f"--include={PACKAGES}", "trixie", unfinished)
        unfinished.rename(DEBIAN)
    for folder, package in (PYTHON, "python=3.11"), (POPPLER, "poppler"):  # the tests read PDFs with Poppler
        if not folder.exists():
            source = ["--override-channels", "--channel=conda-forge", "--platform=win-64"]
            run("micromamba", "create", "--quiet", "--yes", *source, f"--prefix={folder}", package)
    shutil.copyfile(PYTHON / "LICENSE_PYTHON.txt", PYTHON / "LICENSE.txt")  # its name in Python's own builds
    wheels = [f"--python-platform={WINDOWS}", "--python-version=3.11", "--only-binary=:all:"]
    locked = [f"--constraints={start.LOCK}", "--requirements=pyproject.toml", "--extra=dev"]
    run(*UV, "pip", "install", "--exact", *wheels, *locked, f"--target={PYTHON}/Lib/site-packages")


@contextmanager
def new_prefix() -> Iterator[None]:
    shutil.rmtree(HOME, ignore_errors=True)
    HOME.mkdir()
    inside("wineboot --init")
    # The screen has no window manager, which Wine would leave a maximised window to.
    inside(r"wine reg add 'HKCU\Software\Wine\X11 Driver' /v Managed /d N /f")
    shutil.copyfile(PYTHON / "ucrtbase.dll", DRIVE / "windows/system32/ucrtbase.dll")
    yield
    if "Karyodesk" in (PREFIX / "system.reg").read_text("utf-8"):
        raise SystemExit("Something wrote to HKEY_LOCAL_MACHINE, which takes an administrator.")


def python(*arguments: str) -> None:
    inside('wine "$@"', str(PYTHON / "python.exe"), *arguments)


def inside(script: str, *arguments: str) -> None:
    """Wine makes every user an administrator, so what only one may change is mounted read-only."""
    command = [
        "bwrap",
        "--unshare-user",
        "--uid",
        "1000",
        "--gid",
        "1000",
        "--unshare-pid",
        "--die-with-parent",
    ]
    command += ["--dev", "/dev", "--proc", "/proc", "--ro-bind", "/sys", "/sys", "--bind", "/tmp", "/tmp"]
    for name in ("bin", "etc", "lib", "lib64", "usr"):
        command += ["--ro-bind", str(DEBIAN / name), f"/{name}"]
    command += ["--bind", str(ROOT), str(ROOT), "--ro-bind-try", *[str(ROOT.parent / "shared")] * 2]
    for name in ("windows", "Program Files", "Program Files (x86)", "ProgramData"):
        command += ["--ro-bind-try", *[str(DRIVE / name)] * 2]
    search = ";".join(map(on_windows, (PYTHON, PYTHON / "Library/bin", POPPLER / "Library/bin")))
    screen = {name: os.environ[name] for name in ("DISPLAY", "XAUTHORITY")}
    # The server writes the registry as it ends. Wine cannot write to every kind of output, but can to a pipe.
    script = f"set -o pipefail; {script} 2>&1 | cat; status=$?; wineserver --wait; exit $status"
    environment = SETTINGS | screen | {"WINEPATH": search, "PYTHONPATH": on_windows(ROOT)}
    run(*command, "bash", "-c", script, "bash", *arguments, environment=environment)


def on_windows(path: Path) -> str:
    return str(PureWindowsPath("Z:", path))


def run(*command: str | Path, environment: dict[str, str] | None = None) -> None:
    if status := subprocess.call(command, cwd=ROOT, env=environment, stdin=subprocess.DEVNULL):
        sys.exit(status)


if __name__ == "__main__":
    main()
