"""Keeps the list of the lab's cases current. It looks again and again, since a share sends no events.

A thread lists the folders, and may wait for a share for as long as that takes. The cases are read in a
process of their own, which takes no time from the window's and cannot drop its locks on an open case.
"""

import threading
import time
from collections import deque
from collections.abc import Callable
from concurrent.futures import CancelledError
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from karyodesk.editor.user_data import UserData
from karyodesk.engine.protocols import WorkerDiedError
from karyodesk.engine.worker import Worker
from karyodesk.model.worklist import Entry, urgency
from karyodesk.storage import catalogue
from karyodesk.storage.case_file import CaseFileError
from karyodesk.storage.catalogue import Stamp
from karyodesk.storage.catalogue_index import CatalogueIndex

LOOK_SECONDS = 2.0
BUSY_SECONDS = 20.0  # the same while a case is open, and the list out of sight
LOOKING_SHARE = 0.05  # of the time, at most, however slow the share is
TELL_SECONDS = 0.5  # between lists, while many cases are being read
BATCH = 20


@dataclass(frozen=True)
class Listing:
    entries: tuple[Entry, ...] = ()  # in the order of their urgency
    unread: int | None = None  # cases that are yet to be read; None before the first look
    fault: str = ""
    profile: Stamp | None = None  # of the lab profile


class CaseWatch:
    def __init__(self, user_data: UserData, tell: Callable[[Listing], None], note: Callable[[str], None]):
        """Both are called in another thread: `tell` with each new listing, `note` with news for the user."""
        self._user_data, self._tell, self._note = user_data, tell, note
        self.open_case = ""  # it changes with every gesture, and is read once it is closed
        self._worker = Worker(behind_window=True)
        self._told = Listing()
        self._woken, self._closed = threading.Event(), False
        self._thread = threading.Thread(target=self._run, daemon=True)

    def look(self) -> None:
        """Now, and from then on by itself."""
        self._woken.set()
        if not (self._thread.ident or self._closed):
            self._thread.start()

    def close(self) -> None:
        self._closed = True
        self._woken.set()
        self._worker.close()

    def _run(self) -> None:
        index = CatalogueIndex(self._user_data.index)
        took = deque([0.0], maxlen=3)  # one slow look says nothing of the share
        while not self._closed:
            self._woken.clear()
            start = time.monotonic()
            stamps, fault = self._list(index)
            took.append(time.monotonic() - start)
            with suppress(CancelledError, WorkerDiedError):  # the next look starts another
                self._read(index, stamps, fault)
            rest = min(took) / LOOKING_SHARE
            self._woken.wait(max(BUSY_SECONDS if self.open_case else LOOK_SECONDS, rest))

    def _list(self, index: CatalogueIndex) -> tuple[dict[str, Stamp], str]:
        user_data = self._user_data
        stamps = {str(path): stamp for path, _ in user_data.cases() if (stamp := catalogue.stamp(path))}
        try:
            if folder := user_data.cases_folder:
                stamps |= catalogue.stamps_in(folder)
        except OSError as error:  # out of reach is not gone, so the index keeps them
            return stamps, f"{folder} cannot be read: {error.strerror}."
        index.drop([file for file in index.entries if file not in stamps])
        try:
            if folder and not user_data.settings.is_shared and (note := user_data.join_lab(folder)):
                self._note(note)
            user_data.settings.fetch_all()
        except CaseFileError as error:
            return stamps, str(error)
        return stamps, ""

    def _read(self, index: CatalogueIndex, stamps: dict[str, Stamp], fault: str) -> None:
        stale = [file for file in index.stale(stamps) if file != self.open_case]
        at_once = self._told.unread is None or len(stale) > BATCH
        next_word = 0.0 if at_once else time.monotonic() + TELL_SECONDS
        for start in range(0, len(stale), BATCH):
            if time.monotonic() >= next_word:
                self._publish(index, stamps, len(stale) - start, fault)
                next_word = time.monotonic() + TELL_SECONDS
            index.put(self._worker.call(partial(_entries, stale[start : start + BATCH])), stamps)
        self._publish(index, stamps, 0, fault)

    def _publish(self, index: CatalogueIndex, stamps: dict[str, Stamp], unread: int, fault: str) -> None:
        entries = sorted(filter(None, map(index.entries.get, stamps)), key=urgency)
        listing = Listing(tuple(entries), unread, fault, catalogue.stamp(self._user_data.last_profile))
        if listing != self._told and not self._closed:
            self._told = listing
            self._tell(listing)


def _entries(files: list[str], _report: object) -> list[Entry]:
    return [catalogue.entry(Path(file)) for file in files]
