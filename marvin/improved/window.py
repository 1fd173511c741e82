"""The search window: a grid of cells round the head, and one level of a pyramid with any ratio."""

from dataclasses import dataclass

import numpy as np

from marvin.correlation import K

HEAD = 9  # cells across the head, so that a 16x16 kernel sees its outline and a little more
SIDE = 32  # cells across the window that is searched first, and learned from
MIDDLE = (SIDE - K) // 2  # the row and column of that window's central unit


@dataclass(frozen=True)
class SearchWindow:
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


def clamp_size(size: np.ndarray) -> np.ndarray:
    """A head's (w, h), kept where cells are neither finer than pixels nor wider than faces."""
    enlarged = size * max(1, 10 / np.sqrt(size[0] * size[1]))
    return enlarged.clip(6, 130)


def covering(centre: np.ndarray, size: np.ndarray, reach: float, frame: np.ndarray) -> SearchWindow:
    """The window whose map covers as much of the frame (w, h) as is within `reach` cells."""
    cell = size / HEAD
    low = np.maximum(centre - reach * cell, 0)
    high = np.minimum(centre + reach * cell, frame)
    columns, rows = np.ceil((high - low) / cell).astype(int) + K
    return SearchWindow((low + high) / 2, size, int(rows), int(columns))


def sampling_matrix(
    centre: float, steps: list[float], count: int, length: int
) -> tuple[np.ndarray, slice]:
    """Matrices (S, count, n) that take `count` samples from the n pixels in a slice of a line.

    There is one for each of the S `steps` between samples. A sample is the mean of a stretch one
    step wide, or one pixel if that is more. Past the line's ends, its last pixels repeat.
    """
    reach = max(steps) * count / 2 + 1
    first = min(max(int(centre - reach), 0), length - 1)
    last = min(max(int(centre + reach) + 1, 1), length)
    borders = np.arange(first, last + 1, dtype=np.float32) - centre
    borders[0], borders[-1] = -np.inf, np.inf

    step = np.array(steps, np.float32)[:, None, None]
    middles = step * np.arange((1 - count) / 2, count / 2, dtype=np.float32)
    # The share of each stretch that lies before each border, less a half.
    before = ((borders[:, None] - middles) / np.maximum(step, 1)).clip(-0.5, 0.5)
    return (before[:, 1:] - before[:, :-1]).mT, slice(first, last)
