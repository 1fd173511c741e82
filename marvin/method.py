"""What either method, the paper's or the improved one, reports about a frame."""

from dataclasses import dataclass

import numpy as np

from labkit.boxes import around

Pair = tuple[float, float]

LOST = 0.3  # below this confidence, the position is only a guess


@dataclass(frozen=True)
class Head:
    """An estimate of the head's centre and size, in pixels from the top-left corner."""

    x: float
    y: float
    confidence: float  # from 0 (no head in sight) to 1
    width: float
    height: float

    @property
    def box(self) -> tuple[float, float, float, float]:
        """x, y, w, h, from the box's top-left corner."""
        x, y, w, h = around((self.x, self.y), (self.width, self.height)).tolist()
        return x, y, w, h


@dataclass(frozen=True)
class View:
    """The network's saliency map and weights, for display."""

    saliency: np.ndarray  # (rows, columns) in 0..1; stretch it over the whole frame
    kernels: np.ndarray  # (channels, k, k)
    weights: np.ndarray  # (channels,): how much each channel counts
    names: tuple[str, ...]  # one for each channel
