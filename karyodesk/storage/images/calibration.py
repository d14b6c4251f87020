"""What a microscope noted of a picture: how large its pixels are, and where on the stage it lies."""

import math
from dataclasses import dataclass

# In micrometres. Every printer's and scanner's pixel is larger, and 1 is what an uncalibrated program writes.
FINEST, COARSEST = 0.01, 0.999
MICROMETRES = {"m": 1e6, "cm": 1e4, "mm": 1e3, "µm": 1.0, "nm": 1e-3}


@dataclass(frozen=True)
class Calibration:
    """In micrometres."""

    pixel: tuple[float, float] = (0.0, 0.0)  # width and height
    stage: tuple[float, float] = (0.0, 0.0)  # x and y; a stage without a motor reports zeros

    @property
    def pixel_size(self) -> float:
        """0 unless the pixels are square, and could be those of a metaphase."""
        width, height = self.pixel
        plausible = FINEST <= width <= COARSEST and math.isclose(width, height, rel_tol=0.01)
        return round(width, 6) if plausible else 0.0

    @property
    def coordinates(self) -> str:
        """In millimetres, as a stage's verniers are read."""
        known = any(self.stage) and all(abs(value) < 1e6 for value in self.stage)
        return " / ".join(f"{value / 1000:z.3f}" for value in self.stage) if known else ""
