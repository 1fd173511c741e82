"""Leave out the frames in which a walker is partly hidden: half a body is not a phase of a gait."""

from collections.abc import Collection, Iterator

import numpy as np

from xuhogg.spline import curve
from xuhogg.walks import Walk

# Shares of the usual height and area: below the first a part is missing, and then for as long
# as they stay below the second.
SHORT, NEARLY_TALL = 0.85, 0.95
THIN, NEARLY_WIDE = 0.7, 0.87
AROUND = 40  # frames, on either side, that say what is usual


def usual_share(sizes: np.ndarray) -> np.ndarray:
    """Each size, (T,), over the upper quartile of those around it, less their trend."""
    logs, lag = np.log(np.maximum(sizes, 1e-6)), min(len(sizes) // 2, 3)
    shares = np.ones(len(sizes))
    for t in range(len(sizes) if lag else 0):
        near = np.arange(max(t - AROUND, 0), min(t + AROUND + 1, len(sizes)))
        slope = np.median(logs[near[lag:]] - logs[near[:-lag]]) / lag  # a jump has no say
        shares[t] = np.exp(logs[t] - np.quantile(logs[near] - slope * (near - t), 0.75))
    return shares


def stretches(flags: np.ndarray) -> list[np.ndarray]:
    """The indices of each unbroken run of True."""
    indices = np.flatnonzero(flags)
    return np.split(indices, np.flatnonzero(np.diff(indices) > 1) + 1) if len(indices) else []


def partly_hidden(walk: Walk, known: Collection[int] = ()) -> np.ndarray:
    """Bool (T,), by hysteresis on the outline's size. In the frames `known`, we need not guess."""
    x, y = np.array([curve(controls) for controls in walk.controls]).transpose(2, 0, 1)
    shoelace = np.abs(np.sum(x * np.roll(y, 1, axis=1) - y * np.roll(x, 1, axis=1), axis=1)) / 2
    height, area = usual_share(np.ptp(y, axis=1)), usual_share(shoelace)
    hidden = (height < SHORT) | (area < THIN) | [frame in known for frame in walk.frames.tolist()]
    for run in stretches(hidden | (height < NEARLY_TALL) | (area < NEARLY_WIDE)):
        hidden[run] = hidden[run].any()
    return hidden


def in_full_view(walk: Walk, known: Collection[int] = ()) -> Iterator[Walk]:
    """The parts of a walk in which nothing hides the walker."""
    for run in stretches(~partly_hidden(walk, known)):
        yield Walk(walk.frames[run], walk.controls[run])
