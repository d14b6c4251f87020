"""Where a cell is from, as its sheet says it."""

from pathlib import Path

from karyodesk.model.case import Cell
from karyodesk.model.record import Record


def case_name(record: Record, path: Path) -> str:
    return record.specimen_id or path.stem


def place(cell: Cell) -> list[str]:
    named = ("Slide", cell.slide), ("Stage", cell.coordinates)
    return [f"{word} {value}" for word, value in named if value]


def origin(cell: Cell, case: str) -> str:
    """Where there are no coordinates, only its name tells the cell from the others."""
    own = (f"Spread {cell.spread_number}" if cell.spread_number else "") if cell.coordinates else cell.name
    return " · ".join(filter(None, [case and f"Case {case}", *place(cell), own]))
