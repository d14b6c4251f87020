"""Takes out of the Linux application what its libraries carry and never run."""

import re
import struct
import subprocess
from itertools import pairwise
from pathlib import Path

_OPENCV = "opencv_python_headless.libs"
_VIDEO = re.compile(r"lib(avcodec|avformat|avutil|avif|swscale)-")
# Qt asks ICU to sort and to convert text. It has its own tables for the rest, and we name no time zone.
_UNASKED = re.compile(rb"/(brkitr|curr|lang|rbnf|region|translit|unit|zone)/|/(unames\.icu|confusables\.cfu)")


def slim(inside: Path) -> None:
    _replace_opencv_libraries(inside)
    _drop_unwanted(inside)
    [tables] = inside.glob("PySide6/Qt/lib/libicudata.so.*")
    _drop_tables(tables)
    # These hold only names for a debugger. The libraries in *.libs were rearranged by their packers, in a
    # way that strip can spoil.
    ask("strip", "--strip-unneeded", *(file for file in code_in(inside) if not _is_packed(file)))


def _replace_opencv_libraries(inside: Path) -> None:
    """OpenCV does not load without FFmpeg, AVIF and an OpenBLAS of its own, so each gets a small stand-in.

    Karyodesk reads no video and no AVIF, and the linear algebra is passed on to SciPy's OpenBLAS.
    """
    [opencv], [blas] = inside.glob("cv2/cv2*.so"), inside.glob("scipy.libs/libscipy_openblas*")
    called = _symbols(opencv, "--undefined-only")
    for library in sorted((inside / _OPENCV).iterdir()):
        symbols = sorted(called & _symbols(library, "--defined-only"))
        names = [symbol.partition("@")[0] for symbol in symbols]
        if library.name.startswith("libopenblas"):
            source = [
                f'void scipy_{name}(void); void {name}(void) __attribute__((ifunc("find_{name}")));'
                f"static void *find_{name}(void) {{ return scipy_{name}; }}"
                for name in names
            ]
            _compile(library, source, blas, f"-Wl,-rpath,$ORIGIN/../{blas.parent.name}")
        elif _VIDEO.match(library.name):
            version = symbols[0].partition("@")[2]  # FFmpeg's names have one
            (script := library.with_suffix(".map")).write_text(f"{version} {{ global: *; }};")
            source = [f"void *{name}(void) {{ return 0; }}" for name in names]
            _compile(library, source, f"-Wl,--version-script={script}")
            script.unlink()


def _drop_unwanted(inside: Path) -> None:
    """Those of the packers' libraries that nothing links to any more, and second copies."""
    files = code_in(inside)
    packed = {file.name: file for file in files if _is_packed(file)}
    wanted: set[str] = set()
    asking = [file for file in files if not _is_packed(file)]
    while asking:
        found = needed(asking) - wanted
        wanted |= found
        asking = [packed[name] for name in found & set(packed)]
    for file in inside.rglob("lib*.so*"):  # with the links to them
        if file.name in packed and file.name not in wanted:
            file.unlink()
    for file in filter(_is_packed, code_in(inside)):  # a packer names each after a digest of its content
        if file != (kept := packed[file.name]):
            file.unlink()
            file.symlink_to(Path("..", kept.relative_to(inside)))


def _drop_tables(library: Path) -> None:
    """ICU's data is a header, a count, the offsets of each table's name and content, and then those."""
    data = library.read_bytes()
    data = data[data.index(b"CmnD") - 12 :]
    [length] = struct.unpack_from("H", data)
    header, body = data[:length], data[length:]
    [count] = struct.unpack_from("I", body)
    offsets = [*struct.iter_unpack("II", body[4 : 4 + 8 * count]), (0, len(body))]
    names_end = offsets[0][1]
    entries, contents = [], bytearray()
    for (name, start), (_, end) in pairwise(offsets):
        if not _UNASKED.search(body[name : body.index(0, name)]):
            entries += [name, names_end + len(contents)]
            contents += body[start:end]
    listing = struct.pack(f"I{len(entries)}I", len(entries) // 2, *entries)
    (kept := library.with_suffix(".dat")).write_bytes(
        header + listing + body[len(listing) : names_end] + contents
    )
    symbol = f"icudt{library.suffix[1:]}_dat"
    _compile(
        library, [f'asm(".section .rodata; .balign 16; .globl {symbol}; {symbol}: .incbin \\"{kept}\\"");']
    )
    kept.unlink()


def needed(code: list[Path]) -> set[str]:
    """The libraries that these link to."""
    return set(re.findall(r"NEEDED +(\S+)", ask("objdump", "--private-headers", *code)))


def code_in(folder: Path) -> list[Path]:
    return [
        file for file in folder.rglob("*") if re.search(r"\.so(\.|$)", file.name) and not file.is_symlink()
    ]


def _is_packed(library: Path) -> bool:
    return library.parent.suffix == ".libs"


def _symbols(library: Path, which: str) -> set[str]:
    return set(ask("nm", "--dynamic", "--format=just-symbols", which, library).replace("@@", "@").split())


def _compile(library: Path, source: list[str], *options: str | Path) -> None:
    command: list[str | Path] = [
        "gcc",
        "-shared",
        "-fPIC",
        "-nostdlib",
        f"-Wl,-soname,{library.name},-z,defs",
        "-o",
        library,
    ]
    subprocess.run([*command, "-xc", "-", "-xnone", *options], input="\n".join(source), text=True, check=True)


def ask(*command: str | Path) -> str:
    return subprocess.check_output(command, text=True)
