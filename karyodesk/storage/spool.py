"""Files on their way into a case, which together may be larger than the memory."""

import tempfile
import threading
import weakref
from collections.abc import Iterator, Mapping

from karyodesk.storage.images import ImageError

IN_MEMORY, LARGE = 64 * 2**20, 16 * 2**20  # bytes; copying a large image in memory holds every thread


class Spool(Mapping[str, bytes]):
    """What does not fit goes to a temporary file, which only this program sees and which goes with it."""

    def __init__(self) -> None:
        self._file = tempfile.SpooledTemporaryFile(IN_MEMORY)  # noqa: SIM115
        weakref.finalize(self, self._file.close)
        self._places: dict[str, tuple[int, int]] = {}
        self._end, self._lock = 0, threading.Lock()

    def __setitem__(self, key: str, data: bytes) -> None:
        with self._lock:
            try:
                if len(data) > LARGE:
                    self._file.rollover()
                self._file.seek(self._end)
                self._file.write(data)
                self._file.flush()
            except OSError as error:
                raise ImageError(f"the folder for temporary files has no room ({error.strerror})") from error
            self._places[key] = self._end, len(data)
            self._end += len(data)

    def __getitem__(self, key: str) -> bytes:
        start, size = self._places[key]
        with self._lock:
            self._file.seek(start)
            return self._file.read(size)

    def __iter__(self) -> Iterator[str]:
        return iter(self._places)

    def __len__(self) -> int:
        return len(self._places)
