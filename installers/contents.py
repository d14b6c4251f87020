"""What goes into the application besides what PyInstaller finds by itself, and what stays out."""

import re
import sys
from collections.abc import Iterable
from importlib import metadata
from importlib.util import find_spec
from pathlib import Path

Entry = tuple[str, str, str]  # PyInstaller's: the name in the application, the source, and the kind

# Like Karyodesk, these import their own modules by name, and read their own data files.
WHOLE_PACKAGES = ("imagecodecs", "napari", "napari_resources", "vispy", "tlz", "toolz")
# Those that a TIFF or a DICOM file can need. The rest serve other sciences' formats.
_CODECS = (
    "bmp|ccitt|deflate|imcd|jpeg2k|jpeg8|jpegls|jpegsof3|jpegxl|jpegxr|lerc|ljpeg|lzma|png|shared|shared_cython"
    "|webp|zlib|zstd"
)
_UNUSED_MODULES = re.compile(
    rf"\.(_?tests?|testing|conftest|__main__)(\.|$)|^imagecodecs\.(numcodecs|_(?!({_CODECS})$))"
    r"|^napari\.benchmarks|^vispy\.app\.backends\._(?!pyside6$|qt$)|^karyodesk\.plugin"
)

LEFT_OUT = """
    IPython ipykernel jedi jupyter_client napari_console qtconsole tornado zmq
    PyQt5 PyQt6 PySide2 PySide6.QtNetwork PySide6.QtQml PySide6.QtQuick matplotlib tkinter readline
    _pytest babel build docutils hypothesis mypy py pytest pytestqt sphinx
    dask.dataframe distributed lxml numba pandas torchvision transformers triton
    PIL._avif PIL._imagingtk imageio pydoc_data scipy.io setuptools
    skimage.filters.rank skimage.io skimage.restoration sklearn.cluster networkx
""".split()  # noqa: SIM905

_UNUSED_FILES = re.compile(
    r"^torch/(include|share|test|bin(?!/torch_shm_manager))/|^torch/lib/.*(test|backend_with|custom_ops)"
    r"|^cv2/.*(haarcascade|videoio_ffmpeg)|^skimage/data/.*\.(png|jpg|gif|tif|npy|npz|xml)$|/_?tests/"
    r"|\.dist-info/(RECORD|direct_url\.json)$|^(hypothesis|pytest)-|^OpenGL/DLLS/"
    r"|^pydicom/data/(test|charset)_files/|^sklearn/datasets/|^napari_resources/resources/fonts/"
    r"|^napari/resources/(icon\.icns|multichannel)|^skimage/feature/(_haar|_cascade|_sift|_hog|orb|brief|censure)"
    r"|^skimage/(segmentation/_(slic|quickshift)|transform/_(hough|radon)|graph/_ncut)"
    r"|\.(pyx|pxd|pxi|tp|c|cpp|h|hpp|lib)$"
    # Qt's virtual keyboard is under the GPL alone.
    r"|Qt6?(Qml|Quick|Pdf|VirtualKeyboard|Network|Egl[Ff][Ss])|PySide6/(Qt/)?translations/"
    r"|plugins/(egldeviceintegrations|generic|networkinformation|tls)/"
    r"|plugins/.*(qpdf|virtualkeyboard|qvnc|qeglfs|qlinuxfb|qminimal|qvkkhr)"
)

# Graphics drivers fail beside an older copy of a library that they share, so Linux's own are used. The
# exceptions are those that a desktop may lack.
_CARRIED_ON_LINUX = re.compile(
    r"lib(python3|sqlite3|bz2|xcb-(cursor|icccm|image|keysyms|render-util|shape|util)\.)"
)


def modules_of(package: str) -> list[str]:
    """Read from its folder. PyInstaller would import each part, and silently drop one that failed."""
    spec = find_spec(package)
    assert spec and spec.origin, f"{package} is not installed"
    folder = Path(spec.origin).parent
    names = (".".join(file.relative_to(folder.parent).with_suffix("").parts) for file in folder.rglob("*.py"))
    return [name.removesuffix(".__init__") for name in names]


def is_used(module: str) -> bool:
    return not _UNUSED_MODULES.search(module)


def is_from_linux(entry: Entry) -> bool:
    name, source, kind = entry
    own = "-packages" in source or Path(name).parent != Path() or name.startswith("libpython3")
    return sys.platform == "linux" and kind == "BINARY" and not own


def is_kept(entry: Entry) -> bool:
    name, source, kind = entry
    if is_from_linux(entry):
        return bool(_CARRIED_ON_LINUX.match(name))
    names = [name, source] if kind == "SYMLINK" else [name]
    return not any(_UNUSED_FILES.search(Path(each).as_posix()) for each in names)


def packages(entries: Iterable[Entry]) -> list[metadata.Distribution]:
    """The installed packages that gave any of these files."""
    sources = {Path(source) for _, source, _ in entries if source}
    giving = {
        package.name.lower(): package
        for package in metadata.distributions()
        if any(Path(str(file.locate())) in sources for file in package.files or ())
    }
    return [giving[name] for name in sorted(giving)]


def descriptions(bundled: Iterable[metadata.Distribution]) -> list[Entry]:
    """Many a package looks up its own version."""
    return [
        (str(Path(file)), str(file.locate()), "DATA")
        for package in bundled
        for file in package.files or ()
        if file.name == "METADATA" and len(file.parts) == 2
    ]
