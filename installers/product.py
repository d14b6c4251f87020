"""What every installer says of the product."""

import tomllib
from pathlib import Path

from karyodesk import resources

ROOT = Path(__file__).resolve().parent.parent
FILES = ROOT / "installers" / "files"
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
VERSION = resources.VERSION
SUMMARY: str = PROJECT["description"]
MAKER = "Karyodesk contributors"
OLDEST_MACOS = "15.0"  # installers/lock.py checks that every wheel runs on it
NOTICES = "NOTICES.txt"
OUT = ROOT / "dist"


def work_folder(system: str) -> Path:
    return ROOT / "build" / system
