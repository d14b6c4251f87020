"""The engine as it is shipped, or with a lab profile's classifiers. Either names what answered."""

import hashlib
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
import torch
from torch import nn

from karyodesk.analysis.analyzer import NETWORKS, Analyzer, Metaphase
from karyodesk.analysis.arrays import Array
from karyodesk.analysis.classification.axis_free import AxisFreeNetwork, views
from karyodesk.analysis.classification.ensemble import Ensemble
from karyodesk.analysis.classification.network import UNKNOWN_STAIN, ClassifierNetwork
from karyodesk.analysis.classification.reader import Reader
from karyodesk.analysis.classification.strips import Strips
from karyodesk.analysis.foreground.survey import Survey
from karyodesk.analysis.lab_profile import AXIS_FREE, TEACH_AGAIN, LabProfile, ProfileError
from karyodesk.analysis.layers import WEIGHTS, Network, beside, channels_last, device, halved
from karyodesk.model.outline import Outline
from karyodesk.model.proposal import Stain
from karyodesk.resources import MODELS

SURER = 0.1  # by how much the shipped classifier must be surer of a cell to take it from the profile
_PROBE, _PROBE_TOLERANCE = "probe", 0.25  # in log odds


def shipped_name(models: Path = MODELS) -> str:
    """Changes with the weights, and with nothing else."""
    weights = b"".join((models / name / WEIGHTS).read_bytes() for name in NETWORKS)
    return f"karyodesk-{hashlib.sha256(weights).hexdigest()[:12]}"


def load(threads: int | None = None, profile: LabProfile | None = None) -> Analyzer:
    return TaughtAnalyzer(profile, threads)


class TaughtAnalyzer(Analyzer):
    """Its `ensemble` stays the shipped one."""

    def __init__(self, profile: LabProfile | None, threads: int | None = None, models: Path = MODELS) -> None:
        super().__init__(threads, models)
        self.shipped_model = shipped_name(models)
        self.use(profile)

    def use(self, profile: LabProfile | None) -> None:
        """Raises ProfileError if this version cannot run the profile as it was taught."""
        self.use_tensors(profile.tensors if profile else {})
        self.model = f"{self.shipped_model}+{profile.name}" if profile else self.shipped_model

    def use_tensors(self, tensors: dict[str, Array]) -> None:
        self.taught = unpack(tensors, self.ensemble) if tensors else None

    def open(self, pixels: Array, stain: Stain | None = None) -> "TaughtMetaphase":
        return TaughtMetaphase(self, pixels, stain)


class TaughtMetaphase(Metaphase):
    """A profile forgets other stains, so a cell that is plainly in one goes to the shipped classifiers."""

    def __init__(self, analyzer: TaughtAnalyzer, pixels: Array, stain: Stain | None) -> None:
        super().__init__(analyzer, pixels, stain)
        self._lab = analyzer
        self._chosen = None if analyzer.taught else analyzer.ensemble

    @property
    def model(self) -> str:
        """The name of what has answered for this image."""
        return self._lab.shipped_model if self._chosen is self._lab.ensemble else self._lab.model

    def _ensemble_for(self, cell: Sequence[Outline]) -> Ensemble:
        taught, shipped = self._lab.taught or self._lab.ensemble, self._lab.ensemble
        if not self._chosen and cell:
            strips = Strips(self._pixels, self._searched.survey if self._searched else self.survey, cell)

            def sureness(ensemble: Ensemble) -> float:
                readings = Reader(ensemble, strips, cell, self._stain).read(cell)
                return float(np.mean([max(r.likelihood) for r in readings]))

            bar = sureness(taught) + SURER
            self._chosen = shipped if bar < 1 and sureness(shipped) > bar else taught
        return self._chosen or taught


def pack(strips: ClassifierNetwork, axis_free: AxisFreeNetwork) -> dict[str, Array]:
    """The weights in half precision, and what they make of a drawn chromosome."""
    tensors: dict[str, Array] = {}
    for prefix, network in (("", strips), (AXIS_FREE, axis_free)):
        own = {name: t.numpy() for name, t in halved(network).items()}
        own[_PROBE] = _probe(_network(type(network)(), own))
        tensors |= {prefix + name: t for name, t in own.items()}
    return tensors


def unpack(tensors: dict[str, Array], shipped: Ensemble) -> Ensemble:
    """A profile of format 1 has no axis-free classifier, and the `shipped` one finds its p ends."""
    other = {name.removeprefix(AXIS_FREE): t for name, t in tensors.items() if name.startswith(AXIS_FREE)}
    own = {name: t for name, t in tensors.items() if not name.startswith(AXIS_FREE)}
    strips = _checked(ClassifierNetwork(), own)
    if not other:
        return replace(shipped, strips=strips, strips_alone=True)
    return replace(shipped, strips=strips, axis_free=_checked(AxisFreeNetwork(), other))


def _checked(network: Network, tensors: dict[str, Array]) -> Network:
    unfit = ProfileError(
        f"The lab profile was taught by a Karyodesk that reads chromosomes differently. {TEACH_AGAIN}"
    )
    try:
        _network(network, {name: t for name, t in tensors.items() if name != _PROBE})
        # Weights can still fit a network whose inputs or outputs have come to mean something else.
        alike = np.allclose(_probe(network), tensors[_PROBE], rtol=0, atol=_PROBE_TOLERANCE)
    except (RuntimeError, KeyError, ValueError) as error:
        raise unfit from error
    if not alike:
        raise unfit
    return network.to(device())


def _network(network: Network, tensors: dict[str, Array]) -> Network:
    network.load_state_dict({name: torch.from_numpy(t) for name, t in tensors.items()})
    return channels_last(network.eval().requires_grad_(False))


@torch.inference_mode()
def _probe(network: nn.Module) -> Array:
    rows, columns = np.mgrid[-100:100, -100:100]
    mask = (np.abs(rows) < 35) & (np.abs(columns) < 7 - 3 * np.exp(-((rows / 4 + 3) ** 2)))
    pixels = (mask * (100 + 40 * np.sin(rows / 3))).astype(np.float32)
    outline = Outline.from_mask(mask)
    strips = Strips(pixels, Survey(True, 13.0, 100.0, (100.0, 100.0)), [outline])
    if isinstance(network, AxisFreeNetwork):
        image, measures = (beside(network, part)[None] for part in strips.cut_out(outline))
        answer = network(*views(image, measures, torch.tensor([-np.pi / 2])))
    else:
        cut = strips.cut(outline, np.linspace((65.0, 100.0), (135.0, 100.0), 8))
        answer = network(*(beside(network, part)[None] for part in cut), torch.tensor([UNKNOWN_STAIN]))
    return torch.cat([part.flatten() for part in answer]).numpy()
