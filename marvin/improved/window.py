"""A window is a grid of cells laid over the frame: one level of a pyramid with any ratio."""

from dataclasses import dataclass

import numpy as np

from marvin.correlation import K

HEAD = 9  # cells across the head, so that a 16x16 kernel sees its outline and a little more
SIDE = 32  # cells across the window that is searched first, and learned from


@dataclass(frozen=True)
class Window:
    centre: np.ndarray  # (x, y) in the frame's pixels
    size: np.ndarray  # the head's (w, h), which sets the scale
    rows: int = SIDE
    columns: int = SIDE

    @property
    def cell(self) -> np.ndarray:
        """A cell's (w, h) in pixels."""
        return self.size / HEAD

    def point(self, i: float, j: float) -> np.ndarray:
        """The (x, y) that unit (i, j) of the saliency map stands for: its patch's centre."""
        return self.centre + self.cell * (j - (self.columns - K) / 2, i - (self.rows - K) / 2)


def around(centre: np.ndarray, size: np.ndarray, reach: float, frame: np.ndarray) -> Window:
    """The window whose map covers as much of the frame (w, h) as is within `reach` cells."""
    cell = size / HEAD
    low = np.maximum(centre - reach * cell, 0)
    high = np.minimum(centre + reach * cell, frame)
    columns, rows = np.ceil((high - low) / cell).astype(int) + K
    return Window((low + high) / 2, size, int(rows), int(columns))


def sampler(centre: float, steps: np.ndarray, count: int, length: int) -> np.ndarray:
    """Matrices (S, count, length) that take `count` samples of a line of `length` pixels.

    There is one for each of the S `steps` between samples. A sample is the mean of a stretch one
    step wide, or one pixel if that is more. Past the line's ends, its last pixels repeat.
    """
    steps = steps.astype(np.float32)[:, None, None]
    width = np.maximum(steps, 1)
    places = np.arange(count, dtype=np.float32)[:, None] - (count - 1) / 2
    starts = float(centre) + steps * places - width / 2
    borders = np.arange(length + 1, dtype=np.float32)
    borders[0], borders[-1] = -np.inf, np.inf
    before = borders / width - starts / width  # how much of each stretch is before each border
    before.clip(0, 1, out=before)
    return before[:, :, 1:] - before[:, :, :-1]
