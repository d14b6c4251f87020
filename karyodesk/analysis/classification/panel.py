"""Several classifiers that answer as one. They seldom make the same mistake on an unfamiliar chromosome."""

from pathlib import Path

import torch
from torch import Tensor, nn

from karyodesk.analysis.classification.network import ClassifierNetwork, Verdict
from karyodesk.analysis.layers import WEIGHTS, load_weights


class Panel(nn.Module):
    def __init__(self, folder: Path) -> None:
        """One member for the weights in `folder`, and one for those in each subfolder."""
        super().__init__()
        others = sorted(path.parent for path in folder.glob(f"*/{WEIGHTS}"))
        self.members = nn.ModuleList(load_weights(ClassifierNetwork(), each) for each in (folder, *others))

    def forward(self, strips: Tensor, sizes: Tensor, stain: Tensor) -> Verdict:
        verdicts = [member(strips, sizes, stain) for member in self.members]
        return Verdict(*(torch.stack(logits).mean(0) for logits in zip(*verdicts, strict=True)))


Classifier = ClassifierNetwork | Panel
