"""Orders from the lab's information system: a table, or a FHIR bundle of ServiceRequests."""

from pathlib import Path

from karyodesk.storage import spreadsheets
from karyodesk.storage.orders import bundle, table
from karyodesk.storage.orders.dates import DateOrder
from karyodesk.storage.orders.order import OrderError, Orders

SUFFIXES = (".csv", ".tsv", ".txt", ".json")
MOST_ORDERS = 5000


def read(path: Path, dates: DateOrder | None = None) -> Orders:
    """Raises OrderError where the file as a whole cannot be read."""
    with spreadsheets.reading(path, OrderError) as lines:
        text = "".join(lines).strip()
        if text.startswith("<"):
            raise OrderError("this is XML. Ask for FHIR in JSON, or for a table in CSV")
        found = bundle.read(text) if text.startswith("{") else table.read(lines, dates)
        if not found.orders:
            raise OrderError("it holds no orders")
        if len(found.orders) > MOST_ORDERS:
            raise OrderError(f"it holds more than {MOST_ORDERS} orders. Split it")
    return found
