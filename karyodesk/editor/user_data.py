"""The user's data folder: recent cases, those that have no name yet, and the way to the lab's."""

import json
import os
from contextlib import suppress
from datetime import datetime
from itertools import chain, count
from pathlib import Path

from platformdirs import user_data_path

from karyodesk.analysis import lab_profile
from karyodesk.editor.editor import Editor
from karyodesk.model.record import Lab
from karyodesk.model.report import Letterhead, Paper
from karyodesk.storage import atomic
from karyodesk.storage.case_file import SUFFIX, CaseFileError
from karyodesk.storage.case_lock import writer_lock
from karyodesk.storage.lab_file import LabFile, LabFileError
from karyodesk.storage.lab_settings import LAB, LETTERHEAD, PROFILE, PROFILES, LabSettings

RECENT = 12


class UserData:
    """Unnamed cases are found by looking in their folder, so no crash can lose track of one."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._unnamed = folder.resolve() / "Unnamed cases"
        self._recent = folder / "recent.json"
        self.index = folder / "worklist.sqlite"
        self._cases_folder = folder / "cases-folder.json"
        self.cases_folder = next(iter(_read_paths(self._cases_folder)), None)

    @classmethod
    def of_user(cls) -> "UserData":
        return cls(user_data_path("Karyodesk", appauthor=False))

    @property
    def settings(self) -> LabSettings:
        return LabSettings(self.folder, self.cases_folder)

    def keep_cases_folder(self, folder: Path) -> None:
        self.cases_folder = folder
        _write_paths(self._cases_folder, [folder])

    def join_lab(self, folder: Path) -> str:
        """Makes it the cases folder, and brings along this workstation's settings, profile and people.

        Returns what the user should know of that, if anything.
        """
        before, lab = self.settings.local, LabSettings(self.folder, folder)
        # One lab's settings follow it to a new folder, but are never mixed into another lab's.
        known = lab.is_shared and lab.folder.is_dir()
        differing = [] if known else lab.join(self.folder if lab.folder.is_dir() else before)
        own, shared = LabFile(self.folder), LabFile(folder)
        try:
            if own.exists() and not shared.exists():
                own.copy_to(shared)
        except LabFileError as error:
            raise CaseFileError(error) from error
        self.keep_cases_folder(folder)
        if not differing:
            return ""
        return (
            f"This workstation now uses the lab's {' and '.join(differing)}. "
            f"Its own differed, and are kept in {self.folder}."
        )

    def lab(self) -> Lab:
        return self.settings.read(LAB)

    def letterhead(self, usual: Paper) -> Letterhead:
        """A blank one on the `usual` paper, until the lab has set its own."""
        return self.settings.read(LETTERHEAD, Letterhead(paper=usual))

    def keep_lab(self, lab: Lab, was: Lab | None = None) -> Lab:
        return self.settings.keep(LAB, lab, was)

    def keep_letterhead(self, letterhead: Letterhead, was: Letterhead | None = None) -> Letterhead:
        return self.settings.keep(LETTERHEAD, letterhead, was)

    @property
    def profile(self) -> Path | None:
        """The one that the lab has adopted."""
        self.settings.fetch(PROFILE)
        return self.last_profile

    @property
    def last_profile(self) -> Path | None:
        """As `profile` last found it, without waiting for the share."""
        path = self.settings.local / PROFILE
        return path if path.exists() else None

    @property
    def profiles(self) -> Path:
        return self.settings.folder / PROFILES

    def adopt(self, profile: lab_profile.LabProfile) -> None:
        self.settings.adopt(profile.name, profile.to_bytes())

    def drop_profile(self) -> None:
        self.settings.drop_profile()

    def create(self, hint: str) -> Editor:
        """A new unnamed case, filed under `hint` and the time."""
        try:
            self._unnamed.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise CaseFileError(f"{self._unnamed} could not be created: {error.strerror}.") from error
        stem = f"{hint[:40]} {datetime.now():%Y-%m-%d %H.%M}"
        stems = chain([stem], (f"{stem} ({n})" for n in count(2)))
        paths = (self._unnamed / f"{each}{SUFFIX}" for each in stems)
        return Editor.create(next(path for path in paths if not path.exists()), self.lab().new_record())

    def is_unnamed(self, path: Path) -> bool:
        return path.parent == self._unnamed

    def cases(self) -> list[tuple[Path, datetime]]:
        """The recent and the unnamed ones, with the time of their last change, latest first."""
        found = {}
        for path in (*self._unnamed.glob(f"*{SUFFIX}"), *self._remembered()):
            with suppress(OSError):  # a share that is away today may be back tomorrow
                found[path] = datetime.fromtimestamp(path.stat().st_mtime)
        return sorted(found.items(), key=lambda entry: entry[1], reverse=True)

    def remember(self, path: Path) -> None:
        if not self.is_unnamed(path):
            _write_paths(self._recent, [path, *(p for p in self._remembered() if p != path)][:RECENT])

    def forget(self, path: Path) -> None:
        """Takes a named case off the list. An unnamed one is deleted, unless it is open somewhere."""
        if not self.is_unnamed(path):
            _write_paths(self._recent, [p for p in self._remembered() if p != path])
            return
        try:
            with writer_lock(path):
                path.unlink(missing_ok=True)
        except OSError as error:
            raise CaseFileError(f"{path.name} could not be deleted; it may be open.") from error

    def _remembered(self) -> list[Path]:
        return _read_paths(self._recent)


def _read_paths(file: Path) -> list[Path]:
    try:
        return [Path(name) for name in json.loads(file.read_bytes())]
    except (OSError, ValueError, TypeError):
        return []


def _write_paths(file: Path, paths: list[Path]) -> None:
    # They are a convenience, and must not stop a case from opening.
    with suppress(OSError, atomic.ExportError):
        file.parent.mkdir(parents=True, exist_ok=True)
        atomic.write(file, json.dumps([os.fspath(path) for path in paths]).encode())
