"""Where new walkers come from: foreground that nobody explains."""

from collections.abc import Iterator, Sequence

import numpy as np

from xuhogg.regions import Region, find_regions
from xuhogg.tracking.body import CENTRE, Body, make_body
from xuhogg.tracking.measure import MIN_AREA, SHORTEST, covered, is_whole
from xuhogg.tracking.perspective import Perspective

STATURES = 0.55, 1.4  # from a child to a giant, as shares of the usual height
LEAST_BULK = 0.08  # in heights squared: about a third of a person


def unexplained(blob: Region, bodies: Sequence[Body]) -> Iterator[Region]:
    """The large parts of a blob that lie outside these bodies."""
    rest = blob.mask
    for body in bodies:
        rest = rest & ~covered(blob, body)
    if np.count_nonzero(rest) >= MIN_AREA:
        for part in find_regions(rest, MIN_AREA):
            yield Region(blob.top + part.top, blob.left + part.left, part.mask)


def likely_height(part: Region, alone: bool, perspective: Perspective) -> float:
    """The height of a person whose head is the top of `part`; 0 if it cannot be told."""
    height, width = part.mask.shape
    if not perspective.known:
        return height if height > width else 0
    feet = part.top + height
    stature = perspective.stature(feet, height)
    plausible = STATURES[0] < stature < STATURES[1] or abs(perspective.surprise(feet, height)) < 3
    if alone and plausible:
        return height
    usual = perspective.height_below(part.top)
    return float(np.clip(height, usual, perspective.tall * usual))


def propose(
    blob: Region,
    bodies: Sequence[Body],
    perspective: Perspective,
    shape: np.ndarray,
    image_shape: tuple[int, ...],
) -> Iterator[Body]:
    """Bodies of the given `shape` that might explain what `bodies` leave over of the blob.

    In a group the feet are a tangle but the heads stand out, so we hang a body from the top.
    """
    if bodies and not perspective.known:
        return  # with no idea of size, a stray arm would pass for a small person
    alone = not bodies and is_whole(blob, image_shape)
    for part in unexplained(blob, bodies):
        height = likely_height(part, alone, perspective)
        if height >= SHORTEST and part.area >= LEAST_BULK * height**2:
            _, columns = np.nonzero(part.mask[: len(part.mask) // 3 + 1])
            centre = part.left + np.median(columns) + 0.5, part.top + CENTRE[1] * height
            yield make_body(np.array(centre), height, shape)
