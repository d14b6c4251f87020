"""Images as a scanner finishes them. It looks again and again, since a network share sends no events."""

import os
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path

from karyodesk.model.case import digest_of
from karyodesk.storage import atomic, folders, images, inputs
from karyodesk.storage.images.samples import UNFILLED
from karyodesk.storage.inputs import Loaded, Source

LOOK_SECONDS = 1.0
QUIET_SECONDS = 5.0  # for which a file must stay as it is
PATIENCE_SECONDS = 120.0  # for one that looks unfinished
LOOKING_SHARE = 0.05  # of the time, at most, however many files there are
TEMPORARY = (".part", ".partial", ".filepart", ".crdownload", ".tmp", ".temp", "~")

Signature = tuple[int, int]  # size and time of change


@dataclass(slots=True)
class _File:
    source: Source
    signature: Signature
    since: float  # on this computer's clock, which a share's need not agree with
    due: float | None  # when to read it; None once it is dealt with
    digest: str = ""  # when it was last read, if it looked unfilled
    taken: dict[Source, str] = field(default_factory=dict)  # the digest of each scene that was handed on
    told: set[str] = field(default_factory=set)  # its troubles


class Watch:
    """`tell` hears each trouble once. Nothing is given up on."""

    def __init__(
        self, tops: list[Path], subfolders: bool, tell: Callable[[str], None], channel: str | None = None
    ) -> None:
        self._channel = channel
        self._tops, self._subfolders, self._tell = inputs.shortest_names(tops), subfolders, tell
        self._files: dict[Path, _File] = {}
        self._gone: dict[str, tuple[Source, float]] = {}  # by digest; they may be back by another name
        self._troubles: set[str] = set()
        self._next_look = 0.0
        self._look()
        self.found_at_first = len(self._files)

    def __iter__(self) -> Iterator[Loaded | None]:
        """Never ends. None says that there is nothing for now."""
        while True:
            if time.monotonic() >= self._next_look:
                self._look()
                now = time.monotonic()
                ripe = [file for file in self._files.values() if file.due is not None and file.due <= now]
                for file in sorted(ripe, key=lambda file: folders.natural(file.source.path)):
                    yield from self._read(file)
            yield None

    def unfinished(self) -> list[str]:
        """The names of the images that have not been handed on."""
        files = self._files.values()
        return [
            file.source.name for file in files if file.due is not None and images.is_image(file.source.path)
        ]

    def _look(self) -> None:
        start = time.monotonic()
        errors: list[OSError] = []
        troubles, present = set(), {}
        for top, path, signature in self._listing(errors.append):
            file = self._files.get(path)
            if self._subfolders and path.parent == top:
                if path.suffix.lower() in images.SUFFIXES and not atomic.is_export(path):
                    troubles.add(f"{inputs.as_text(path.name)}: lies in no subfolder")
            elif file and file.signature == signature:
                present[path] = file
            else:
                present[path] = _File(self._source(top, path), signature, start, start + QUIET_SECONDS)
        if lost := {Path(error.filename) for error in errors}:  # out of reach is not gone
            present |= {path: file for path, file in self._files.items() if lost.intersection(path.parents)}
        went = (file for path, file in self._files.items() if path not in present)
        self._gone = {d: was for d, was in self._gone.items() if start - was[1] < 2 * PATIENCE_SECONDS}
        self._gone |= {digest: (source, start) for file in went for source, digest in file.taken.items()}
        troubles |= {f"{e.filename}: cannot be read ({e.strerror}); it is still watched" for e in errors}
        for trouble in sorted(troubles - self._troubles):
            self._tell(trouble)
        self._files, self._troubles = present, troubles
        self._next_look = start + max(LOOK_SECONDS, (time.monotonic() - start) / LOOKING_SHARE)

    def _listing(self, failed: Callable[[OSError], None]) -> Iterator[tuple[Path, Path, Signature]]:
        for top in self._tops:
            for folder in inputs.walk(top, failed) if self._subfolders else [top]:
                if any(map(_is_temporary, folder.relative_to(top).parts)):
                    continue
                try:
                    with os.scandir(folder) as entries:
                        names = [e.name for e in entries if e.is_file() and not _is_temporary(e.name)]
                except OSError as error:
                    failed(error)
                    continue
                for path in map(folder.joinpath, names):
                    if signature := _signature(path):
                        yield top, path, signature

    def _source(self, top: Path, path: Path) -> Source:
        if self._subfolders:
            return inputs.in_subfolder(top, path)
        name = inputs.as_text(path.name)
        return Source(path, f"{self._tops[top]}/{name}" if len(self._tops) > 1 else name)

    def _read(self, file: _File) -> Iterator[Loaded]:
        path, now = file.source.path, time.monotonic()
        # A share may show neither the size nor the time of a file until it is closed, so it is read again.
        file.due = now + min(max(QUIET_SECONDS, now - file.since), PATIENCE_SECONDS)
        if not images.is_image(path) or atomic.is_export(path):
            file.due = None if now - file.since >= PATIENCE_SECONDS or atomic.is_export(path) else file.due
            return
        whole = True
        for scene in images.scenes(path):
            if file.source.of(scene) in file.taken:
                continue
            if image := self._read_scene(file, scene, now):
                yield image
            else:
                whole = False
        if whole:
            file.due = None

    def _read_scene(self, file: _File, scene: images.Scene, now: float) -> Loaded | None:
        source = file.source.of(scene)
        try:
            data, pixels = scene.read(self._channel)
        except images.ImageError as error:
            trouble = f"{source.name}: {error}; it is still watched"
            if now - file.since >= PATIENCE_SECONDS and trouble not in file.told:
                file.told.add(trouble)
                self._tell(trouble)
            return None
        if _signature(source.path) != file.signature:
            return None
        digest = digest_of(data)
        # Some writers claim the whole size first, and such a file decodes with its last rows black.
        if data.endswith(UNFILLED):
            file.since, file.digest = file.since if digest == file.digest else now, digest
            if now - file.since < PATIENCE_SECONDS:
                file.due = file.since + PATIENCE_SECONDS
                return None
        file.taken[source] = digest
        was, _ = self._gone.pop(digest, (source, now))
        renamed = was != source and was.path not in self._files
        return Loaded(replace(source, former=was) if renamed else source, data, pixels)


def _is_temporary(name: str) -> bool:
    return name.startswith((".", "~")) or name.lower().endswith(TEMPORARY)


def _signature(path: Path) -> Signature | None:
    try:
        state = path.stat()
    except OSError:
        return None
    return state.st_size, state.st_mtime_ns
