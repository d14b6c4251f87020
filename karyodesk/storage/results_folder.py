"""Signed reports, put where the lab's information system looks for them."""

import re
from dataclasses import dataclass
from pathlib import Path, PureWindowsPath

from karyodesk.model.report import Report
from karyodesk.storage import atomic

_URI = re.compile(r"[A-Za-z][A-Za-z0-9+.-]*:\S+")


@dataclass(frozen=True)
class ResultsOut:
    folder: str = ""  # within the cases folder, unless it is absolute; with none, signing sends nothing
    # Whose numbers they are, as FHIR's identifiers say it.
    report_system: str = ""
    patient_system: str = ""
    specimen_system: str = ""
    order_system: str = ""  # for an order that did not say

    def __post_init__(self) -> None:
        for system in (self.report_system, self.patient_system, self.specimen_system, self.order_system):
            if system and not _URI.fullmatch(system):
                raise ValueError(f"“{system}” is not a URI. A system begins with http://, https:// or urn:.")

    def place(self, cases_folder: Path | None) -> Path:
        """Raises ExportError for a path of another operating system, which would pass for a relative one."""
        folder = Path(self.folder)
        if folder.is_absolute():
            return folder
        if not cases_folder or PureWindowsPath(self.folder).anchor:
            raise atomic.ExportError(f"{self.folder} is not a full path on this computer")
        return cases_folder / folder


def drop(folder: Path, report: Report, pdf: bytes, fhir: bytes) -> None:
    """The FHIR file comes last, so that its PDF is there by then. Raises ExportError."""
    specimen = re.sub(r"[^A-Za-z0-9]+", "-", report.content.record.specimen_id).strip("-")[:40]
    stem = "_".join(filter(None, (specimen, report.uuid[:8], f"r{report.revision}")))
    atomic.write(folder / f"{stem}.pdf", pdf)
    atomic.write(folder / f"{stem}.json", fhir)
