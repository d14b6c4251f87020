"""The quality figures as CSV."""

from karyodesk.model.quality_figures import MEASURES, Figures
from karyodesk.storage.measurements import as_csv


def table(figures: Figures) -> bytes:
    rows = (
        (
            f"{row.month:%Y-%m}" if row.month else "all",
            row.specimen,
            *("" if value is None else round(value, 2) for value in row.values),
        )
        for row in figures.rows
    )
    return as_csv(("month", "specimen", *(measure.column for measure in MEASURES)), rows)
