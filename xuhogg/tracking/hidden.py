"""Leave out the frames in which a walker is partly hidden: half a body is not a phase of a gait."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from xuhogg.boundary import signed_area
from xuhogg.eigenshapes import centre_and_size
from xuhogg.spline import curve
from xuhogg.tracking.settings import CHEST, LIMB, MISSING, NEIGHBOURS, RECOVERED
from xuhogg.walks import Walk


@dataclass(frozen=True)
class MarkedWalk(Walk):
    hidden: np.ndarray  # bool (T,): where the segmenter saw that a part was hidden


def sizes(controls: np.ndarray) -> tuple[float, float, float]:
    """An outline's height, its area above the chest, and its whole area."""
    points = curve(controls)
    top, height = points[:, 1].min(), np.ptp(points[:, 1])
    upper = np.minimum(points, (np.inf, top + CHEST * height))
    return height, signed_area(upper), signed_area(points)


def usual_share(sizes: np.ndarray) -> np.ndarray:
    """Each size, (T,), over the upper quartile of those around it, less their trend."""
    logs, lag = np.log(np.maximum(sizes, 1e-6)), min(len(sizes) // 2, 3)
    shares = np.ones(len(sizes))
    for t in range(len(sizes) if lag else 0):
        near = np.arange(max(t - NEIGHBOURS, 0), min(t + NEIGHBOURS + 1, len(sizes)))
        slope = np.median(logs[near[lag:]] - logs[near[:-lag]]) / lag  # a jump has no say
        shares[t] = np.exp(logs[t] - np.quantile(logs[near] - slope * (near - t), 0.75))
    return shares


def stretches(flags: np.ndarray) -> list[np.ndarray]:
    """The indices of each unbroken run of True."""
    indices = np.flatnonzero(flags)
    return np.split(indices, np.flatnonzero(np.diff(indices) > 1) + 1) if len(indices) else []


def partly_hidden(walk: Walk) -> np.ndarray:
    """Bool (T,), by hysteresis on the outline's size."""
    shares = np.transpose([usual_share(s) for s in np.transpose(list(map(sizes, walk.controls)))])
    hidden = (shares < MISSING).any(axis=1)
    if isinstance(walk, MarkedWalk):
        hidden |= walk.hidden
    for run in stretches(hidden | (shares < RECOVERED).any(axis=1)):
        hidden[run] = hidden[run].any()
    # An arm or a leg goes behind first, and nothing shows it: leave out those steps too.
    centre, size = centre_and_size(walk.controls)
    for t in np.flatnonzero(hidden):
        near = slice(max(t - NEIGHBOURS // 4, 0), t + NEIGHBOURS // 4 + 1)
        hidden[near] |= np.linalg.norm(centre[near] - centre[t], axis=1) < LIMB * size[near]
    return hidden


def in_full_view(walk: Walk) -> Iterator[Walk]:
    """The parts of a walk in which nothing hides the walker."""
    for run in stretches(~partly_hidden(walk)):
        yield Walk(walk.frames[run], walk.controls[run])
