import argparse
from pathlib import Path

from karyodesk.benchmarks import features

if __name__ == "__main__":
    parser = argparse.ArgumentParser("python -m karyodesk.benchmarks.features", description=features.__doc__)
    parser.add_argument("data", type=Path, metavar="DATA_DIR")
    parser.add_argument("parts", nargs="+", choices=features.PARTS)
    asked = parser.parse_args()
    for key, figure in features.run(asked.data, asked.parts).items():
        print(f"{key:48}{figure:10.3f}")
