"""The licence of everything in the application, and the credits for the data that its models learned from."""

import platform
import re
import sys
import sysconfig
from collections.abc import Iterable, Iterator
from importlib import metadata
from pathlib import Path

from installers.product import ROOT, VERSION

LICENCES = ROOT / "installers" / "licences"
# For the packages that come without their own.
SUPPLIED = {
    "pyside6_essentials": ("Qt", "LGPL-3.0", "GPL-3.0", "ICU"),
    "shiboken6": ("Qt",),
    "pycocotools": ("pycocotools",),
}
_LICENCE_FILE = re.compile(r"(^|/)(licen[cs]e|copying|notice)(?!.*\.pyc?$)", re.IGNORECASE)

Section = tuple[str, Iterable[Path]]


def text(packages: Iterable[metadata.Distribution], system: Iterable[Section]) -> str:
    sections = [*_own(), _python(), *(_package(p) for p in packages if p.name != "karyodesk"), *system]
    lines = ["Karyodesk holds the following, each under the terms that stand further down.\n"]
    lines += [f"  {title}" for title, _ in sections]
    for title, files in sections:
        lines += ["", "=" * 100, title, "=" * 100, ""]
        lines += dict.fromkeys(file.read_text("utf-8", "replace") for file in files)
    return "\n".join(lines)


def _own() -> Iterator[Section]:
    resources = ROOT / "resources"
    yield f"Karyodesk {VERSION}", [ROOT / "LICENSE"]
    yield "The models and band tables, and the data behind them", sorted(resources.rglob("README.md"))
    yield "The font Open Sans", [resources / "fonts" / "LICENSE.txt"]


def _python() -> Section:
    folder = sys.base_prefix if sys.platform == "win32" else sysconfig.get_path("stdlib")
    return f"Python {platform.python_version()}", [Path(folder, "LICENSE.txt")]


def _package(package: metadata.Distribution) -> Section:
    files = [Path(str(file.locate())) for file in package.files or () if _LICENCE_FILE.search(str(file))]
    files += [LICENCES / f"{name}.txt" for name in SUPPLIED.get(package.name.lower(), ())]
    if not files:
        raise SystemExit(f"{package.name} comes with no licence. Add it to {LICENCES} and to SUPPLIED.")
    return f"{package.name} {package.version}", files
