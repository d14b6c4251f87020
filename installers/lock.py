"""Makes requirements.lock again from pyproject.toml.

    python -m installers.lock [--upgrade | --upgrade-package NAME]

A version that is locked stays while it fits, unless it is upgraded.
"""

import os
import re
import subprocess
import sys

from installers.product import OLDEST_MACOS, ROOT
from installers.start import LOCK

HEADER = """\
# The exact versions for Linux, Windows and macOS. `python -m installers.lock` makes this from pyproject.toml.
"""
WINDOWS = "x86_64-pc-windows-msvc"
PLATFORMS = ("x86_64-manylinux_2_36", WINDOWS, "aarch64-apple-darwin")
UV = (sys.executable, "-m", "uv", "--quiet")
# Only PyPI's torch for Linux asks for these, and the CPU build takes its place.
_CUDA = re.compile(r"nvidia-|cuda-|triton==")


def main(upgrades: list[str]) -> None:
    _resolve("--universal", "--annotation-style=line", f"--output-file={LOCK}", *upgrades)
    # Of the reasons for a package, only our own is kept: the others would change with every upgrade.
    lines = [
        line.partition("#")[0].strip() + "  # declared" * ("(pyproject.toml)" in line)
        for line in LOCK.read_text("utf-8").splitlines()
        if not _CUDA.match(line)
    ]
    LOCK.write_text(HEADER + "\n".join(lines) + "\n", newline="\n")
    for platform in PLATFORMS:  # fails where a locked version has no wheel
        _resolve(f"--python-platform={platform}", "--only-binary=:all:", f"--constraints={LOCK}")


def _resolve(*options: str) -> None:
    command = [*UV, "pip", "compile", "pyproject.toml", "--extra=dev", "--python-version=3.11", "--no-header"]
    environment = os.environ | {"MACOSX_DEPLOYMENT_TARGET": OLDEST_MACOS}
    subprocess.run([*command, *options], cwd=ROOT, env=environment, stdout=subprocess.DEVNULL, check=True)


if __name__ == "__main__":
    main(sys.argv[1:])
