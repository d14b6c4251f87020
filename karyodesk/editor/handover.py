"""Changes who has cases that are not open here, and how soon they are wanted. No cell is read for it."""

from collections.abc import Mapping, Sequence
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from typing import Any

from karyodesk.progress import steps
from karyodesk.storage.case_file import CaseFile, CaseFileError


def hand_over(paths: Sequence[Path], changes: Mapping[str, Any], person: str) -> list[str]:
    """Sets those fields of each one's routing. Returns why it could not, for each that is left as it was."""
    faults = []
    for path in steps(paths, "Assigning cases"):
        try:
            with closing(CaseFile(path)) as file:
                record = file.record()
                if (routing := replace(record.routing, **changes)) != record.routing:
                    record = replace(record, routing=routing)
                    file.write("routing", str(routing), {}, {}, record, file.karyotype(), person=person)
        except CaseFileError as error:
            faults.append(str(error))
    return faults
