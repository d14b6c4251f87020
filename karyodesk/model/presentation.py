"""How a cell and its chromosomes are shown. None of it changes a source pixel or a decision."""

from dataclasses import dataclass, replace
from typing import Literal

from karyodesk.iscn.bands import Level
from karyodesk.model.outline import Point

Alignment = Literal["baseline", "centromeres"]

LONGEST_NOTE = 60  # characters


@dataclass(frozen=True)
class Note:
    """An arrow, a line of text or both, tied to one place on a chromosome."""

    at: Point  # in source pixels, so that it stays on its band however the chromosome is posed
    reach: tuple[float, float]  # (x, y) from there to the arrow's tail and the text, in page millimetres
    text: str = ""
    arrow: bool = True


@dataclass(frozen=True)
class Pose:
    tilt: float = 0.0  # degrees clockwise from upright
    straight: bool | None = None  # None follows the cell's View
    notes: tuple[Note, ...] = ()
    own_axis: bool = False  # the reader has dragged the axis, so no fitted one replaces it
    contrast: float = 0.0  # these two are added to the cell's
    brightness: float = 0.0


@dataclass(frozen=True)
class Tone:
    """The part of a View that changes how pixels look."""

    contrast: float = 0.0
    brightness: float = 0.0
    enhancement: float = 0.0
    inverted: bool = False

    def of(self, pose: Pose) -> "Tone":
        """With a chromosome's own settings added, up to the ends of the scale."""
        if not (pose.contrast or pose.brightness):
            return self
        contrast, brightness = self.contrast + pose.contrast, self.brightness + pose.brightness
        return replace(self, contrast=min(max(contrast, -1), 1), brightness=min(max(brightness, -1), 1))


@dataclass(frozen=True)
class View:
    contrast: float = 0.0  # -1 to 1
    brightness: float = 0.0  # -1 to 1
    enhancement: float = 0.0  # of the bands, 0 to 1
    inverted: bool = False  # a fluorescent cell shown dark on white, as inverted DAPI is
    straight: bool = False
    alignment: Alignment = "baseline"
    ideograms: bool = False
    bands: Level = 400  # the ideograms' resolution
    colours: bool = False  # a FISH cell's, in place of DAPI
    marks: bool = True  # an abnormal homologue stands on the right, with arrows at its breakpoints
    scale_bar: bool = True  # where the pixel size is known

    @property
    def tone(self) -> Tone:
        return Tone(self.contrast, self.brightness, self.enhancement, self.inverted)

    def straightens(self, pose: Pose) -> bool:
        return self.straight if pose.straight is None else pose.straight
