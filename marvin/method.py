"""What a `Tracker` asks of the method behind it, the paper's or the improved one."""

from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

import numpy as np

Pair = tuple[float, float]

LOST = 0.3  # below this confidence no method teaches itself, and a robot holds still


@dataclass(frozen=True)
class Head:
    """An estimate of the head's centre and size, in pixels from the top-left corner."""

    x: float
    y: float
    confidence: float  # from 0 (no head in sight) to 1
    width: float
    height: float


@dataclass(frozen=True)
class View:
    """The network's insides, for display."""

    saliency: np.ndarray  # (rows, columns) in 0..1; stretch it over the whole frame
    kernels: np.ndarray  # (channels, k, k)
    weights: np.ndarray  # (channels,): how much each channel counts
    names: tuple[str, ...]  # one for each channel


class Method(Protocol):
    """Works on small images, all of one shape, and in their pixels. Its input is valid."""

    def step(self, image: np.ndarray, shift: Pair | None) -> Head:
        """Find the head in `image`: (H, W, 3) float32 RGB in 0..255.

        `shift` is how far the camera's own motion has moved the scene since the last image.
        """

    def correct(self, x: float, y: float, size: Pair | None) -> None:
        """Learn that the head in the last image is centred on (x, y)."""

    def view(self) -> View:
        """What the network made of the last image, and its present weights."""

    def arrays(self) -> dict[str, np.ndarray]:
        """All that has been learned, to be saved."""

    def restore(self, path: Path, arrays: dict[str, np.ndarray]) -> None:
        """Take back what `arrays` gave. `path` names the file if they are wrong."""
