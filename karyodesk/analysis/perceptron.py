"""A three-layer perceptron, kept as JSON and run without torch."""

import json
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np
from scipy.special import softmax

from karyodesk.analysis.arrays import Array
from karyodesk.resources import MODELS

CLASSICAL = MODELS / "classical"


@dataclass(frozen=True)
class Perceptron:
    """Each matrix has its biases as the last row."""

    hidden: Array
    output: Array

    def __call__(self, features: Array) -> Array:
        """(..., outcomes) probabilities from (..., features)."""
        middle = np.maximum(features @ self.hidden[:-1] + self.hidden[-1], 0)
        return np.asarray(softmax(middle @ self.output[:-1] + self.output[-1], axis=-1))

    def save(self, path: Path) -> None:
        write_arrays(path, hidden=self.hidden, output=self.output)


def write_arrays(path: Path, **arrays: Array) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    content = {name: array.astype(float).round(5).tolist() for name, array in arrays.items()}
    path.write_text(json.dumps(content, separators=(",", ":")) + "\n", "utf-8")


@cache
def fitted(name: str) -> dict[str, Array]:
    content = json.loads((CLASSICAL / f"{name}.json").read_text("utf-8"))
    return {key: np.array(values) for key, values in content.items()}


def perceptron(name: str) -> Perceptron:
    return Perceptron(**fitted(name))
