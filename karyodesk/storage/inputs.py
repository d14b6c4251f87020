"""From the names that a user typed or dropped to the images to analyse, and what to call each."""

import glob
import os
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path

from karyodesk.model.case import digest_of
from karyodesk.storage import folders
from karyodesk.storage.images import Pixels, Scene


@dataclass(frozen=True, slots=True)
class Source:
    path: Path
    name: str
    subfolder: str = ""  # with which the name begins, where each has a case of its own
    former: "Source | None" = None  # what the same file was called when it was last seen
    scene: int = 0  # with which the name ends, where the file has several

    def of(self, scene: Scene) -> "Source":
        return replace(self, name=scene.named(self.name), scene=scene.number)

    @property
    def cell_name(self) -> str:
        return self.name.partition("/")[2] if self.subfolder else self.name


@dataclass(frozen=True)
class Loaded:
    source: Source
    data: bytes
    pixels: Pixels

    @property
    def path(self) -> Path:
        return self.source.path

    @cached_property
    def digest(self) -> str:
        return digest_of(self.data)


@dataclass
class Inputs:
    names: dict[Path, str] = field(default_factory=dict)  # the images, in order
    passed_over: list[Path] = field(default_factory=list)  # in a folder, yet no metaphase image
    problems: list[str] = field(default_factory=list)


def gather(typed: list[Path]) -> Inputs:
    inputs = Inputs()
    found: dict[str, Path] = {}  # a file that is named twice is still one cell
    for path in (match for pattern in typed for match in _expand(pattern)):
        files = _in_folder(path, inputs) if os.path.isdir(path) else [path]  # noqa: PTH112  never raises
        for file in files:
            found.setdefault(os.path.realpath(file), file)
    inputs.names = shortest_names(list(found.values()))
    return inputs


def gather_subfolders(top: Path) -> Inputs:
    """The images at any depth in its subfolders, each named from its subfolder on."""
    inputs = Inputs()
    for folder in walk(top, lambda error: inputs.problems.append(_unreadable(error))):
        try:
            taken, others = folders.contents(folder)
        except OSError as error:
            inputs.problems.append(_unreadable(error))
            continue
        if folder == top:
            inputs.problems += [f"{as_text(path.name)}: lies in no subfolder" for path in taken]
        else:
            inputs.names |= {path: in_subfolder(top, path).name for path in taken}
        inputs.passed_over += others
    if not inputs.names:
        inputs.problems.append(f"{top}: no images in its subfolders")
    return inputs


def in_subfolder(top: Path, image: Path) -> Source:
    below = image.relative_to(top)
    return Source(image, as_text(below.as_posix()), below.parts[0])


def walk(top: Path, failed: Callable[[OSError], None]) -> Iterator[Path]:
    """The folder and the visible ones below it, each once, however they are linked."""
    seen = {os.path.realpath(top)}
    for folder, below, _ in os.walk(top, onerror=failed, followlinks=True):
        visible = sorted((Path(folder, n) for n in below if not n.startswith(".")), key=folders.natural)
        below.clear()
        for path in visible:
            if (real := os.path.realpath(path)) not in seen:
                seen.add(real)
                below.append(path.name)
        yield Path(folder)


def as_text(name: str) -> str:
    """A file's name need not be UTF-8."""
    return os.fsencode(name).decode(errors="replace")


def slides_of(images: Iterable[Path]) -> dict[Path, str]:
    """A folder is taken for a slide. Where two share a name, all are named with their parents."""
    parents = {image: Path(os.path.realpath(image.parent)) for image in images}
    depth = max(
        (name.count("/") + 1 for name in shortest_names(list(set(parents.values()))).values()), default=1
    )
    return {image: ending(folder, depth) for image, folder in parents.items()}


def ending(path: Path, depth: int) -> str:
    return as_text("/".join(path.parts[1:][-depth:]))


def _expand(path: Path) -> list[Path]:
    """Windows' shells leave wildcards to the program."""
    if os.path.lexists(path) or not any(wildcard in str(path) for wildcard in "*?"):
        return [path]
    return sorted(map(Path, glob.glob(str(path))), key=folders.natural) or [path]  # noqa: PTH207


def _in_folder(folder: Path, inputs: Inputs) -> list[Path]:
    try:
        taken, others = folders.contents(folder)
    except OSError as error:
        inputs.problems.append(_unreadable(error))
        return []
    inputs.passed_over += others
    if not taken:
        inputs.problems.append(f"{folder}: no images directly inside this folder")
    return taken


def _unreadable(error: OSError) -> str:
    return f"{error.filename}: cannot be read ({error.strerror})"


def shortest_names(paths: list[Path]) -> dict[Path, str]:
    """The name of each, with as many of its folders as tell it from its namesakes."""
    names, left, depth = dict.fromkeys(paths, ""), paths, 1
    while left:
        endings = {path: path.absolute().parts[-depth:] for path in left}
        copies = Counter(endings.values())
        for path, parts in endings.items():
            names[path] = as_text("/".join(parts))
        left = [path for path, parts in endings.items() if copies[parts] > 1 and len(parts) == depth]
        depth += 1
    return names
