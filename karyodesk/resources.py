"""What is installed: the version, and where the shipped models, tables, sample and manual are."""

from pathlib import Path

VERSION = "0.2.0"  # the package and every installer take it from here

_PACKAGE = Path(__file__).parent
# A wheel carries the two folders inside the package; a checkout has them at the top level.
SHIPPED = _PACKAGE / "_shipped" if (_PACKAGE / "_shipped").is_dir() else _PACKAGE.parent
RESOURCES, MANUAL = SHIPPED / "resources", SHIPPED / "docs"
MODELS = RESOURCES / "models"
_SAMPLE = RESOURCES / "sample"


def program() -> str:
    return f"Karyodesk {VERSION}"


def sample_images() -> list[Path]:
    """The simulated metaphases of the sample case."""
    return sorted(_SAMPLE.glob("*.png"))


def is_sample(image: Path) -> bool:
    return image.resolve().parent == _SAMPLE.resolve()
