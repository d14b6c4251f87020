"""The figures of M-FISH, dicentrics and chromatin texture."""

from pathlib import Path

from karyodesk.benchmarks.assays import chromatin, dicentrics, mfish


def run(data: Path) -> dict[str, float]:
    return chromatin.run(data) | dicentrics.run(data) | mfish.run(data)
