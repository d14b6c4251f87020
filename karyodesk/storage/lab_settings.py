"""The settings that belong to the lab: a file each, in a folder among its cases.

Each workstation keeps a copy, with which it works while the share is away. One that has no cases folder
keeps settings of its own, and brings them along when it joins a lab.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, Generic, TypeVar

from pydantic import TypeAdapter
from pydantic_core import from_json, to_json

from karyodesk.model.case import digest_of
from karyodesk.model.interpretation import Templates
from karyodesk.model.record import Lab
from karyodesk.model.report import Letterhead
from karyodesk.storage import atomic, merging, shared_folder
from karyodesk.storage.case_faults import cause_of
from karyodesk.storage.case_file import CaseFileError
from karyodesk.storage.case_format import JSON
from karyodesk.storage.results_folder import ResultsOut

FOLDER = "Karyodesk settings"
PROFILE, PROFILES = "lab.karyolab", "Lab profiles"  # the adopted one, and all that ever were

T = TypeVar("T")


@dataclass(frozen=True)
class Setting(Generic[T]):
    """`kind` is a dataclass with defaults. Its lists merge item by item where the items have a `name`."""

    file: str
    kind: type[T]
    title: str
    menu: str  # where it is set

    def decode(self, data: bytes) -> T:
        plain = from_json(data)
        return self.of(plain[0] if isinstance(plain, list) and plain else plain)  # 0.1.0 wrote a list of one

    def of(self, plain: object) -> T:
        return self._adapter.validate_python([plain])[0]

    def plain(self, value: T) -> Any:
        return self._adapter.dump_python([value], mode="json", by_alias=True)[0]

    @cached_property
    def _adapter(self) -> TypeAdapter[list[T]]:
        kind: Any = self.kind
        return TypeAdapter(list[kind], config=JSON)  # a bare dataclass takes no config


LAB = Setting("lab.json", Lab, "settings", "Case ▸ Lab Settings")
LETTERHEAD = Setting("letterhead.json", Letterhead, "letterhead", "Report ▸ Letterhead")
TEMPLATES = Setting("templates.json", Templates, "templates", "Case ▸ Interpretation Templates")
RESULTS_OUT = Setting("results.json", ResultsOut, "settings for results", "Report ▸ Results Out")
SETTINGS: tuple[Setting[Any], ...] = (LAB, LETTERHEAD, TEMPLATES, RESULTS_OUT)


class LabSettings:
    """Methods raise CaseFileError."""

    def __init__(self, own: Path, cases_folder: Path | None) -> None:
        self._own = own
        self.folder = cases_folder / FOLDER if cases_folder else own
        self._copy = own / "Copies of lab settings" / digest_of(bytes(self.folder))[:12]

    @property
    def is_shared(self) -> bool:
        """Whether this workstation has joined the lab of its cases folder."""
        return self._copy.is_dir()

    @property
    def local(self) -> Path:
        """The folder that has them as they were last fetched. Looking there never waits for a share."""
        return self._copy if self.is_shared else self._own

    def read(self, setting: Setting[T], default: T | None = None) -> T:
        """Settings shape the karyotype, so a file that cannot be read is never taken for the defaults."""
        try:
            data = _content(self.fetch(setting.file))
            return (default or setting.kind()) if data is None else setting.decode(data)
        except (OSError, ValueError) as error:
            raise CaseFileError(
                f"The lab's {setting.title} in {self.folder / setting.file} could not be read. "
                f"Use {setting.menu} to save that file anew."
            ) from error

    def keep(self, setting: Setting[T], value: T, was: T | None = None) -> T:
        """`was` is what the form began with. What others have changed since then stays, and is returned."""
        with self._changing(setting.file) as path:
            if was is not None and (theirs := _readable(setting, path)) is not None:
                base, ours, other = map(setting.plain, (was, value, theirs))
                try:
                    value = setting.of(merging.merged(base, ours, other))
                except (merging.ConflictError, ValueError) as error:
                    part = str(error).replace("_", " ") if isinstance(error, merging.ConflictError) else ""
                    raise CaseFileError(
                        f"Another workstation has just changed “{part or setting.title}” too, so nothing "
                        f"was saved. Cancel, and open {setting.menu} again to see their change."
                    ) from error
            shared_folder.write(path, to_json(setting.plain(value), indent=2))
        return value

    def adopt(self, name: str, profile: bytes) -> None:
        """A copy stays under its name for good, since cells name it."""
        with self._changing(PROFILE) as path:
            shared_folder.make_folder(self.folder / PROFILES)
            shared_folder.write(self.folder / PROFILES / f"{name}{path.suffix}", profile)
            shared_folder.write(path, profile)

    def drop_profile(self) -> None:
        with self._changing(PROFILE) as path:
            path.unlink(missing_ok=True)

    def fetch(self, file: str) -> Path:
        """This workstation's copy, brought up to date unless the share is away. There may be none."""
        copy = self.local / file
        with _failing("read"):
            if self.is_shared and self.folder.is_dir():
                if (data := _content(self.folder / file)) is None:
                    copy.unlink(missing_ok=True)
                elif data != _content(copy):
                    atomic.write(copy, data)
        return copy

    def fetch_all(self) -> None:
        for file in (PROFILE, *(setting.file for setting in SETTINGS)):
            self.fetch(file)

    def join(self, source: Path | None = None) -> list[str]:
        """Gives the lab what `source` has and it lacks. Returns the titles of those in which the two differ.

        The lab's own stand, and this workstation's files stay as they are.
        """
        source, differing = source or self._own, []
        with _failing("shared"):
            shared_folder.make_folder(self.folder)
            for setting in SETTINGS:
                if (ours := _readable(setting, source / setting.file)) and not self._bring(setting, ours):
                    differing.append(setting.title)
            for path in sorted(source.glob(f"{PROFILES}/*.karyolab")):
                shared_folder.make_folder(self.folder / PROFILES)
                _offer(path.read_bytes(), self.folder / PROFILES / path.name)
            if (profile := _content(source / PROFILE)) and not _offer(profile, self.folder / PROFILE):
                differing.append("lab profile")
            self._copy.mkdir(parents=True, exist_ok=True)
        self.fetch_all()
        return differing

    def _bring(self, setting: Setting[T], ours: T) -> bool:
        """Whether the lab's now says all that ours does."""
        path, mine = self.folder / setting.file, setting.plain(ours)
        with shared_folder.changing(path):
            if (theirs := _readable(setting, path) if path.exists() else ours) is None:
                return False
            found = merging.joined(mine, setting.plain(theirs))
            shared_folder.write(path, to_json(found, indent=2))
        return bool(merging.joined(found, mine) == merging.joined(mine, found))

    @contextmanager
    def _changing(self, file: str) -> Iterator[Path]:
        with _failing("saved"):
            if self.folder == self._own:
                self._own.mkdir(parents=True, exist_ok=True)
            elif not self.is_shared:
                self.join()
            self.folder.stat()  # the lock would make a folder where a share is away
            with shared_folder.changing(self.folder / file):
                yield self.folder / file
        self.fetch(file)


def _offer(data: bytes, path: Path) -> bool:
    """Writes it unless there is such a file. Returns whether that now holds it."""
    with shared_folder.changing(path):
        if not path.exists():
            shared_folder.write(path, data)
        return path.read_bytes() == data


def _content(path: Path) -> bytes | None:
    try:
        return path.read_bytes()
    except FileNotFoundError:
        return None


def _readable(setting: Setting[T], path: Path) -> T | None:
    try:
        return setting.decode(_content(path) or b"")
    except ValueError:
        return None


@contextmanager
def _failing(verb: str) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        where = f" in {error.filename}" if error.filename else ""
        raise CaseFileError(f"The lab's settings{where} could not be {verb}: {cause_of(error)}.") from error
    except atomic.ExportError as error:
        raise CaseFileError(f"The lab's settings could not be {verb}: {error}") from error
