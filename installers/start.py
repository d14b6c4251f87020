#!/usr/bin/env python3
"""Install Karyodesk into .venv, if that is not done yet, and run it.

    python installers/start.py [ARGUMENT...]    the arguments go to karyodesk
    python installers/start.py --test [...]     run the tests; further arguments go to pytest
    python installers/start.py --build          build this system's installers in dist
    python installers/start.py --wine [...]     on Debian, build the Windows installer and try it under Wine

With no display and no arguments, it analyses the sample and writes its karyograms.
Only the standard library may be used here, and an old Python must get as far as the version check.
"""

from __future__ import annotations

import hashlib
import os
import platform
import shutil
import signal
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
ENVIRONMENT = ROOT / ".venv"
LOCK = ROOT / "requirements.lock"
SAMPLE_OUTPUT = ROOT / "build" / "sample"

OLDEST_PYTHON = (3, 11)
PYTORCH_INDEX = "https://download.pytorch.org/whl/cpu"

LIBRARIES = """
    libgl1 libegl1 libgl1-mesa-dri libglx-mesa0 libxcb-cursor0 libxcb-icccm4 libxcb-keysyms1 libxcb-image0
    libxcb-randr0 libxcb-render-util0 libxcb-shape0 libxcb-xkb1 libxkbcommon-x11-0 libdbus-1-3 libfontconfig1
    libglib2.0-0 libgssapi-krb5-2 fonts-dejavu-core
"""
TOOLS = "xvfb xauth xdotool poppler-utils binutils gcc"
WINE_TOOLS = "bubblewrap debootstrap nsis"


class SetupError(Exception):
    pass


def main(arguments: list[str]) -> int:
    task = arguments[0] if arguments[:1] in (["--test"], ["--build"], ["--wine"]) else ""
    try:
        check_computer()
        install_system_packages(f"{TOOLS} {WINE_TOOLS}" if task == "--wine" else TOOLS if task else "")
        install_environment(bool(task))
    except SetupError as error:
        tell(str(error))
        return 1
    if task == "--test":
        return run_tests(arguments[1:])
    if task:
        return run_on_own_screen([python(), "-m", f"installers.{task[2:]}", *arguments[1:]])
    if arguments or has_display():
        return hand_over([python(), "-P", "-m", "karyodesk", *arguments])
    tell("There is no display, so the simulated sample is analysed instead of opening the editor.")
    sample = ROOT / "resources" / "sample"
    status = hand_over(
        [python(), "-P", "-m", "karyodesk", "analyze", str(sample), "--karyograms", str(SAMPLE_OUTPUT)]
    )
    if status == 0:
        print("The sample's karyograms:", *sorted(SAMPLE_OUTPUT.glob("*-karyogram*")), sep="\n  ")
    return status


def tell(message: str) -> None:
    print(message, file=sys.stderr, flush=True)


def succeeds(command: list[str], quiet: bool = False) -> bool:
    """Set-up talks on standard error, which leaves standard output to karyodesk."""
    sink = subprocess.DEVNULL if quiet else 2
    try:
        return subprocess.call(command, stdout=sink, stderr=sink) == 0
    except OSError:
        return False


def hand_over(command: list[str], folder: Path | None = None) -> int:
    """Ctrl+C reaches the child too, and is the child's to handle."""
    with subprocess.Popen(command, cwd=folder) as child:
        before = (
            signal.signal(signal.SIGINT, signal.SIG_IGN),
            signal.signal(signal.SIGTERM, lambda *_: child.terminate()),
        )
        status = child.wait()
    signal.signal(signal.SIGINT, before[0])
    signal.signal(signal.SIGTERM, before[1])
    return status if status >= 0 else 128 - status


def python() -> str:
    return str(ENVIRONMENT / ("Scripts/python.exe" if os.name == "nt" else "bin/python"))


def has_display() -> bool:
    return platform.system() != "Linux" or bool(os.getenv("DISPLAY") or os.getenv("WAYLAND_DISPLAY"))


def check_computer() -> None:
    if sys.version_info < OLDEST_PYTHON:
        raise SetupError(f"Karyodesk needs Python 3.11 or newer; this is {platform.python_version()}.")
    if (platform.system(), platform.machine()) == ("Darwin", "x86_64"):
        raise SetupError("PyTorch has no build for Intel Macs. On Apple Silicon, use an arm64 Python.")


def missing_packages(wanted: list[str]) -> list[str]:
    """A package counts when another provides it, as libglib2.0-0t64 does for libglib2.0-0."""
    listing = subprocess.run(
        ["dpkg-query", "--show", "--showformat", "${db:Status-Status} ${Package} ${Provides}\n"],
        capture_output=True,
        text=True,
    ).stdout
    installed = " ".join(line for line in listing.splitlines() if line.startswith("installed "))
    present = set(installed.replace(",", " ").split())
    return [package for package in wanted if package not in present]


def install_system_packages(tools: str) -> None:
    """On Debian and Ubuntu. Karyodesk is tried even if this fails, since not every command needs them all."""
    if not (shutil.which("apt-get") and shutil.which("dpkg-query")):
        return
    wanted = LIBRARIES.split() + tools.split()
    if not Path(python()).exists() and not succeeds([sys.executable, "-c", "import ensurepip"], quiet=True):
        wanted.append(f"python3.{sys.version_info.minor}-venv")
    missing = missing_packages(wanted)
    if not missing:
        return
    tell(f"These system packages are missing: {' '.join(missing)}")
    prefix = administrator()
    if prefix is not None:
        apt = [*prefix, "env", "DEBIAN_FRONTEND=noninteractive", "apt-get", "-qq"]
        succeeds([*apt, "update"])  # one stale source fails this, and need not stop the next
        if succeeds([*apt, "install", "--yes", "--no-install-recommends", *missing]):
            return
    tell(f"Going on without them. To add them: sudo apt-get install {' '.join(missing)}")


def administrator() -> list[str] | None:
    """What to put before a command that needs root; None without the means or the user's consent."""
    if os.geteuid() == 0:
        return []
    if not shutil.which("sudo"):
        return None
    if os.getenv("CI", "").lower() in ("true", "1"):
        return ["sudo", "--non-interactive"]
    if not sys.stdin.isatty():
        return None
    print("Install them now with sudo? [y/N] ", end="", file=sys.stderr, flush=True)
    return ["sudo"] if sys.stdin.readline().strip().lower() in ("y", "yes") else None


def install_environment(developing: bool) -> None:
    """Does nothing while pyproject.toml, the lock and the checkout's place stay the same."""
    wanted = (ROOT / "pyproject.toml").read_bytes() + LOCK.read_bytes() + os.fsencode(ROOT)
    fingerprint = hashlib.sha256(wanted).hexdigest()
    stamp = ENVIRONMENT / "karyodesk-installed"
    good_stamps = [f"{fingerprint} dev"] if developing else [f"{fingerprint} dev", fingerprint]
    if Path(python()).exists() and stamp.exists() and stamp.read_text() in good_stamps:
        return
    tell(f"Installing Karyodesk in {ENVIRONMENT}. The first time, this takes a few minutes.")
    pip = [python(), "-m", "pip", "--disable-pip-version-check"]
    if not succeeds([*pip, "--version"], quiet=True) and not succeeds(
        [sys.executable, "-m", "venv", "--clear", str(ENVIRONMENT)]
    ):
        raise SetupError(f"The environment {ENVIRONMENT} could not be made.")
    # Compiling every module of every package would take longer than the rest together.
    install = [*pip, "install", "--no-compile"]
    # On Linux, plain torch would bring gigabytes of CUDA.
    [torch] = [f"{word}+cpu" for word in LOCK.read_text("utf-8").split() if word.startswith("torch==")]
    if platform.system() == "Linux" and not (
        succeeds([*install, "--no-deps", torch], quiet=True)
        or succeeds([*install, "--no-deps", "--index-url", PYTORCH_INDEX, torch])
    ):
        raise SetupError(f"{torch} could not be installed. Check the network and run this again.")
    project = f"{ROOT}[dev]" if developing else str(ROOT)
    if not succeeds([*install, "--constraint", str(LOCK), "--editable", project]):
        raise SetupError(
            "The installation failed; pip's messages above say why. Running this again resumes it."
        )
    stamp.write_text(good_stamps[-1])


def run_tests(arguments: list[str]) -> int:
    in_parallel = ["--numprocesses=2", "--dist=loadgroup", "--no-loadscope-reorder"]
    return run_on_own_screen([python(), "-m", "pytest", *in_parallel, *arguments])


def run_on_own_screen(command: list[str]) -> int:
    if platform.system() == "Linux":
        # Always a screen of its own: the tests move the pointer and take the keyboard.
        if not shutil.which("xvfb-run"):
            tell("This needs xvfb-run, from the package xvfb.")
            return 1
        screen = ["xvfb-run", "--auto-servernum", "--server-args=-screen 0 1920x1080x24"]
        command = ["env", "-u", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM=xcb", *screen, *command]
    return hand_over(command, ROOT)


if __name__ == "__main__":
    try:
        sys.exit(main(sys.argv[1:]))
    except KeyboardInterrupt:
        sys.exit(130)
