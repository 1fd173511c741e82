"""Connected regions of a mask, found from its runs.

A run is an unbroken stretch of on pixels in one row. A frame has half a million pixels but
only a few thousand runs, so we join runs instead of pixels.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from xuhogg.morphology import with_margin


@dataclass(frozen=True)
class Region:
    """Some pixels of an image: `mask` (h, w), with its corner at row `top` and column `left`."""

    top: int
    left: int
    mask: np.ndarray

    @cached_property
    def area(self) -> int:
        return int(np.count_nonzero(self.mask))

    @property
    def box(self) -> tuple[int, int, int, int]:
        """x, y, w, h."""
        return self.left, self.top, self.mask.shape[1], self.mask.shape[0]

    @property
    def window(self) -> tuple[slice, slice]:
        """`image[region.window]` is the part of the image under `mask`."""
        x, y, w, h = self.box
        return slice(y, y + h), slice(x, x + w)

    def touches_edge(self, shape: tuple[int, ...]) -> bool:
        x, y, w, h = self.box
        return x == 0 or y == 0 or x + w == shape[1] or y + h == shape[0]

    def shared(self, other: Region) -> tuple[int, int]:
        """How many columns and how many rows the two boxes share; negative across a gap."""
        (x, y, w, h), (X, Y, W, H) = self.box, other.box
        return min(x + w, X + W) - max(x, X), min(y + h, Y + H) - max(y, Y)


def find_regions(mask: np.ndarray, min_area: float = 1) -> list[Region]:
    """The regions of at least `min_area` pixels, largest first. Diagonal neighbours connect."""
    rows, starts, stops = find_runs(mask)
    labels = label_runs(rows, starts, stops)
    areas = np.bincount(labels, weights=stops - starts)
    kept = np.flatnonzero(areas >= max(min_area, 1))
    kept = kept[np.argsort(-areas[kept], kind="stable")]

    order = np.argsort(labels, kind="stable")
    firsts, lasts = np.searchsorted(labels[order], [kept, kept + 1])
    members = (order[first:last] for first, last in zip(firsts, lasts))
    return [region_of_runs(rows[runs], starts[runs], stops[runs]) for runs in members]


def find_runs(mask: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Rows, starts and stops, each (R,), in reading order: a run is mask[row, start:stop]."""
    # With a margin, the rows can be read as one long line, and no run crosses into the next.
    line = with_margin(mask, 0, 1).ravel()
    changes = np.flatnonzero(line[1:] != line[:-1])
    rows, columns = np.divmod(changes, mask.shape[1] + 2)
    return rows[::2], columns[::2], columns[1::2]


def label_runs(rows: np.ndarray, starts: np.ndarray, stops: np.ndarray) -> np.ndarray:
    """For each run, the index of the first run of its region, (R,)."""
    lower, upper = touching_runs(rows, starts, stops)
    labels = np.arange(len(rows))
    while not np.array_equal(labels[lower], labels[upper]):
        # Where two labels touch, the larger now points at the smaller...
        a, b = labels[lower], labels[upper]
        np.minimum.at(labels, np.maximum(a, b), np.minimum(a, b))
        # ...and every run follows the pointers to their end.
        while not np.array_equal(labels, labels[labels]):
            labels = labels[labels]
    return labels


def touching_runs(
    rows: np.ndarray, starts: np.ndarray, stops: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Every pair of runs that touch, as the indices of the lower and of the upper one."""
    width = stops.max(initial=0) + 1  # with pixels in reading order, − width is a row up
    begins, ends = rows * width + starts, rows * width + stops
    # The runs that a run touches in the row above are consecutive: first, ..., last - 1.
    first = np.searchsorted(ends, begins - width, side="left")
    last = np.searchsorted(begins, ends - width, side="right")
    counts = last - first
    lower = np.repeat(np.arange(len(rows)), counts)
    place = np.arange(len(lower)) - (np.cumsum(counts) - counts)[lower]
    return lower, first[lower] + place


def region_of_runs(rows: np.ndarray, starts: np.ndarray, stops: np.ndarray) -> Region:
    top, left = int(rows[0]), int(starts.min())
    shape = int(rows[-1]) + 1 - top, int(stops.max()) - left
    return Region(top, left, paint_runs(rows - top, starts - left, stops - left, shape))


def paint_runs(
    rows: np.ndarray, starts: np.ndarray, stops: np.ndarray, shape: tuple[int, ...]
) -> np.ndarray:
    """The inverse of `find_runs`: the mask that has these runs, given in reading order."""
    height, width = shape
    changes = np.zeros(2 * len(rows) + 2, dtype=int)
    changes[1:-1:2] = rows * width + starts
    changes[2:-1:2] = rows * width + stops
    changes[-1] = height * width
    off_on_off = np.arange(len(changes) - 1) % 2 == 1
    return np.repeat(off_on_off, changes[1:] - changes[:-1]).reshape(shape)


def run_lengths(mask: np.ndarray) -> np.ndarray:
    """For each on pixel, the length of its run; 0 for the others."""
    _, starts, stops = find_runs(mask)
    lengths = np.zeros(mask.shape, dtype=int)
    lengths[mask] = np.repeat(stops - starts, stops - starts)
    return lengths


def fill_holes(mask: np.ndarray) -> np.ndarray:
    """Turn on the off pixels that have no path, by rows and columns, to the image's edge."""
    gaps = ~with_margin(mask, 1, 1)
    rows, starts, stops = find_runs(gaps)
    # Shortened by a pixel, runs that met only at a corner no longer touch.
    outside = label_runs(rows, starts, stops - 1) == 0  # run 0 is in the margin
    return ~paint_runs(rows[outside], starts[outside], stops[outside], gaps.shape)[1:-1, 1:-1]
