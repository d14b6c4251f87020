"""What a stroke means: whether it runs along a chromosome, and which pixels are then whose."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from karyodesk.analysis.arrays import Array
from karyodesk.analysis.separation import stroke_network
from karyodesk.analysis.separation.patch import WIDTH, Patch, values
from karyodesk.analysis.separation.strip import Strip

LONGEST = 60  # widths; a longer stroke follows no chromosome
SHORT_OF_TIP = 1.3  # widths by which a stroke may stop short; twice that on stain that nothing owns
_SURE = 6.0  # a logit


@dataclass(frozen=True)
class Intent:
    """`along`, `own` and `others` are logits."""

    along: float
    strip: Strip
    _patch: Patch
    _maps: Array

    @property
    def own(self) -> Array:
        """That a pixel of the patch belongs to the chromosome under the stroke."""
        return self._in_patch[..., 0]

    @property
    def others(self) -> Array:
        """That it belongs to another. In a crossing both hold."""
        return self._in_patch[..., 1]

    @cached_property
    def _in_patch(self) -> Array:
        return self.strip.in_patch(self._maps, (-_SURE, _SURE), self._patch.body.shape)


def of(patch: Patch) -> Intent | None:
    """None where the stroke cannot be along a chromosome."""
    if (values(patch.body, patch.line) > 0.5).sum() < 2 or not 3 < len(patch.line) < LONGEST * WIDTH:
        return None
    strip = Strip(patch.line)
    maps, along = stroke_network.read(strip.view(patch.field.density, patch.masks))
    if along > 0 and len(line := _to_tip(patch, _to_tip(patch, patch.line)[::-1])) > len(patch.line):
        strip = Strip(line)
        maps, _ = stroke_network.read(strip.view(patch.field.density, patch.masks))
    return Intent(along, strip, patch, maps.clip(-_SURE, _SURE))


def _to_tip(patch: Patch, line: Array) -> Array:
    """A stroke that stops short is carried on, if a free tip follows without a neck."""
    heading = line[-1] - line[max(len(line) - round(1.5 * WIDTH), 0)]
    heading /= max(np.hypot(*heading), 1e-9)
    reach = SHORT_OF_TIP * (2 if values(patch.unclaimed, line).mean() > 0.5 else 1)
    ahead = line[-1] + heading * np.arange(1, round(reach * WIDTH))[:, None]
    across = np.array([-heading[1], heading[0]]) * np.arange(-9, 10)[:, None]
    body = values(patch.body, ahead[:, None] + across)
    tip = int(np.argmax(body[:, 9] < 0.5))
    breadths = body[:tip].sum(axis=1) / WIDTH
    if tip < 0.75 * WIDTH or body[:tip, [0, -1]].max() > 0.5:
        return line
    if (breadths - np.minimum.accumulate(breadths)).max() > 0.15:
        return line
    return np.vstack([line, ahead[:tip]])
