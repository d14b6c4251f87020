"""One module a benchmark. Each has `run(data: Path) -> dict[str, float]`."""

BENCHMARKS = (
    "accuracy",
    "aneuploidy",
    "anomaly",
    "archive",
    "centromeres",
    "fields",
    "invariance",
    "speed",
    "case",
    "gestures",
    "methods",
    "assays",
    "volume",
    "features",
    "constants",
)


class BenchmarkError(Exception):
    """The data cannot be measured on; the message says why."""
