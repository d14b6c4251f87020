"""The pixels that one chromosome owns."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

Point = tuple[float, float]
Mask = NDArray[np.bool_]


@dataclass(frozen=True)
class Outline:
    """A tight box in source pixels and the mask inside it. Two outlines may share pixels."""

    top: int
    left: int
    height: int
    width: int
    bits: bytes

    def __post_init__(self) -> None:
        if min(self.height, self.width) < 1 or len(self.bits) != -(-self.height * self.width // 8):
            raise ValueError("an outline's mask must fill its box")

    @classmethod
    def from_mask(cls, mask: Mask, top: int = 0, left: int = 0) -> Outline:
        """The outline of `mask`, whose first pixel lies at (`top`, `left`) in the image."""
        rows, columns = np.flatnonzero(mask.any(axis=1)), np.flatnonzero(mask.any(axis=0))
        if not rows.size:
            raise ValueError("an outline needs at least one pixel")
        tight = mask[rows[0] : rows[-1] + 1, columns[0] : columns[-1] + 1]
        height, width = tight.shape
        return cls(int(top + rows[0]), int(left + columns[0]), height, width, np.packbits(tight).tobytes())

    @classmethod
    def union(cls, outlines: Iterable[Outline]) -> Outline:
        parts = list(outlines)
        top, left = min(o.top for o in parts), min(o.left for o in parts)
        height, width = max(o.bottom for o in parts) - top, max(o.right for o in parts) - left
        mask = np.logical_or.reduce([o.within(top, left, height, width) for o in parts])
        return cls.from_mask(mask, top, left)

    @cached_property
    def mask(self) -> Mask:
        flat = np.unpackbits(np.frombuffer(self.bits, np.uint8), count=self.height * self.width)
        mask = flat.reshape(self.height, self.width).astype(bool)
        mask.flags.writeable = False
        return mask

    @cached_property
    def area(self) -> int:
        return int.from_bytes(self.bits).bit_count()

    @property
    def bottom(self) -> int:
        return self.top + self.height

    @property
    def right(self) -> int:
        return self.left + self.width

    @property
    def window(self) -> tuple[slice, slice]:
        """The box, as an index into the image."""
        return slice(self.top, self.bottom), slice(self.left, self.right)

    @property
    def points(self) -> NDArray[np.intp]:
        """The row and column of each of its pixels in the image."""
        rows, columns = np.divmod(np.flatnonzero(self.mask), self.width)  # quicker than `argwhere`
        return np.column_stack([rows + self.top, columns + self.left])

    def within(self, top: int, left: int, height: int, width: int) -> Mask:
        """The mask as seen through another box."""
        seen = np.zeros((height, width), bool)
        r0, r1 = max(top, self.top), min(top + height, self.bottom)
        c0, c1 = max(left, self.left), min(left + width, self.right)
        if r0 < r1 and c0 < c1:
            part = self.mask[r0 - self.top : r1 - self.top, c0 - self.left : c1 - self.left]
            seen[r0 - top : r1 - top, c0 - left : c1 - left] = part
        return seen

    def meets(self, other: Outline) -> bool:
        """Whether their boxes overlap."""
        rows = self.top < other.bottom and other.top < self.bottom
        return rows and self.left < other.right and other.left < self.right

    def shared(self, other: Outline) -> int:
        """How many pixels both own."""
        if not self.meets(other):
            return 0
        return int(np.count_nonzero(self.mask & other.within(self.top, self.left, self.height, self.width)))

    def iou(self, other: Outline) -> float:
        shared = self.shared(other)
        return shared / (self.area + other.area - shared)

    def contains(self, point: Point) -> bool:
        row, column = round(point[0]) - self.top, round(point[1]) - self.left
        return 0 <= row < self.height and 0 <= column < self.width and bool(self.mask[row, column])


def same_object(one: Outline, other: Outline) -> bool:
    return 2 * one.shared(other) >= min(one.area, other.area)
