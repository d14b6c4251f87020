"""Torch imports its compiler, its cluster code and SymPy in part, and never runs the rest for us.

Which part changes with each release of torch, so it is found by training a small network.
"""

import json
import linecache
import re
import subprocess
import sys
from dataclasses import dataclass
from functools import cache

from installers.contents import modules_of
from installers.product import ROOT

_PACKAGES = ("torch", "torchgen", "functorch", "sympy")
_ON_DEMAND = re.compile(
    r"(sympy|torchgen|functorch|torch\.(_dynamo|_export|_functorch|_inductor|_lazy|_native|_vendor|ao|distributed"
    r"|export|fx|onnx|testing|utils\.(benchmark|hipify|model_dump|tensorboard)))(\.|$)"
)


@dataclass(frozen=True)
class Parts:
    loaded: list[str]
    read: list[str]  # the modules that look at their own source
    unused: list[str]


@cache
def find() -> Parts:
    loaded, read = json.loads(subprocess.check_output([sys.executable, "-m", __name__], cwd=ROOT))
    on_demand = {name for package in _PACKAGES for name in modules_of(package) if _ON_DEMAND.match(name)}
    return Parts(loaded, read, sorted(on_demand - set(loaded)))


def _train() -> None:
    import torch
    from torch import nn

    with torch.device("meta"):
        nn.Conv2d(1, 2, 3)
    network = nn.Sequential(nn.Conv2d(1, 2, 3), nn.BatchNorm2d(2), nn.Flatten(), nn.Linear(2, 2))
    for fused in (False, True):
        optimiser = torch.optim.AdamW(network.parameters(), fused=fused)
        for images, labels in torch.utils.data.DataLoader([(torch.rand(1, 3, 3), 0)] * 2, 2):  # type: ignore[arg-type]
            loss = nn.functional.cross_entropy(network(images), labels)
            torch.autograd.backward(loss, torch.ones(()))
            nn.utils.clip_grad_norm_(network.parameters(), 1)
            optimiser.step()


if __name__ == "__main__":
    _train()
    files = {
        name: vars(module).get("__file__")
        for name, module in sys.modules.copy().items()
        if name.partition(".")[0] in _PACKAGES
    }
    loaded = [name for name, file in files.items() if file]
    # A package would bring the source of all that it holds, and none insists on its own.
    read = [name for name in loaded if files[name] in linecache.cache and "__init__" not in str(files[name])]
    print(json.dumps([loaded, read]))
