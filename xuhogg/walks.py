"""From silhouettes to walks: one spline per frame, for each pass across the view."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np

from labkit.boxes import centres
from xuhogg.boundary import outline
from xuhogg.people import find_people
from xuhogg.regions import Region
from xuhogg.spline import fit_splines

SHORTEST = 7  # frames: a first one, five that a net reads, and one that it forecasts


@dataclass(frozen=True)
class Walk:
    """`frames` (T,), consecutive frame numbers; `controls` (T, 40, 2), x, y in pixels."""

    frames: np.ndarray
    controls: np.ndarray


def find_walks(masks: Iterable[np.ndarray], shortest: int = SHORTEST) -> list[Walk]:
    """Every pass of at least `shortest` frames in masks (H, W), which are read one at a time."""
    return [
        Walk(np.array(list(boundaries)), fit_splines(list(boundaries.values())))
        for boundaries in passes(masks)
        if len(boundaries) >= max(shortest, 1)
    ]


def passes(masks: Iterable[np.ndarray]) -> Iterator[dict[int, np.ndarray]]:
    """The walker's boundary by frame, for each stretch in which the whole walker is in view.

    The walker is the largest person. Each boundary comes from its own frame's mask alone.
    """
    boundaries: dict[int, np.ndarray] = {}
    before = None
    for frame, mask in enumerate(masks):
        people = find_people(mask)
        walker = people[0] if people and not people[0].touches_edge(mask.shape) else None
        if before and not (walker and continues(before, walker)):
            yield boundaries
            boundaries = {}
        if walker:
            boundaries[frame] = outline(walker)
        before = walker
    yield boundaries


def continues(before: Region, after: Region) -> bool:
    """Whether one person could be both: nobody moves their own height between two frames."""
    boxes = np.array([before.box, after.box])
    return bool(np.linalg.norm(np.diff(centres(boxes), axis=0)) < boxes[:, 3].min())
