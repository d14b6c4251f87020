"""The networks that read an outline. The two classifiers answer as one, and seldom make the same mistake."""

from dataclasses import dataclass
from pathlib import Path

from karyodesk.analysis.classification.anomaly_network import AnomalyNetwork
from karyodesk.analysis.classification.axis_free import AxisFreeNetwork
from karyodesk.analysis.classification.network import ClassifierNetwork
from karyodesk.analysis.layers import device, load_weights


@dataclass(frozen=True)
class Ensemble:
    strips: ClassifierNetwork
    axis_free: AxisFreeNetwork
    anomaly: AnomalyNetwork
    models: Path  # the folder that they came from
    # A lab profile of format 1 taught the strips alone, and taught them any stain as it came.
    strips_alone: bool = False

    @classmethod
    def load(cls, models: Path) -> "Ensemble":
        return cls(
            load_weights(ClassifierNetwork(), models / "classifier").to(device()),
            load_weights(AxisFreeNetwork(), models / "axis-free").to(device()),
            load_weights(AnomalyNetwork(), models / "anomaly").to(device()),
            models,
        )
