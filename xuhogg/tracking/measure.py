"""A walker who has a blob to themselves is measured as in the paper: boundary, spline, modes."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from xuhogg.boundary import outline
from xuhogg.eigenshapes import align
from xuhogg.morphology import closing
from xuhogg.regions import Region, find_regions
from xuhogg.spline import fit_spline
from xuhogg.tracking.body import Body, make_body
from xuhogg.tracking.perspective import Perspective
from xuhogg.tracking.walker import Walker

SHORTEST = 14  # pixels: a smaller person has no outline to speak of
MIN_AREA = 40
BORDER = 2  # pixels at the image's edge, which many cameras leave dead
THIN = 0.8  # of a walker's own bulk; a thinner blob is half behind something
PULL = 0.05  # of a walker's height toward what the perspective expects, per step


def find_blobs(mask: np.ndarray) -> list[Region]:
    """Regions of the foreground, after mending the gaps at a neck or a belt."""
    return find_regions(closing(mask, 2, 1), MIN_AREA)


def is_whole(blob: Region, shape: tuple[int, ...]) -> bool:
    """Whether the blob has the proportions of one person, all inside an image of this shape."""
    x, y, w, h = blob.box
    upright = h >= SHORTEST and 0.15 < w / h < 0.75 and blob.area > 0.3 * w * h
    return upright and min(x, y, shape[1] - x - w, shape[0] - y - h) > BORDER


def covered(blob: Region, body: Body) -> np.ndarray:
    """The blob's mask, where it lies inside the body's outline."""
    x, y, w, h = blob.box
    return blob.mask & body.covers(y + np.arange(h) + 0.5, x + np.arange(w) + 0.5)


def occupants(blob: Region, walkers: Sequence[Walker]) -> list[Walker]:
    """The walkers who stand on this blob."""
    x, y, w, h = blob.box
    found = []
    for walker in walkers:
        (cx, cy), height = walker.body.centre.tolist(), walker.body.height
        near = abs(cx - x - w / 2) < (w + height) / 2 and abs(cy - y - h / 2) < (h + height) / 2
        enough = 0.1 * min(blob.area, walker.bulk * height**2)
        if near and not walker.lost and np.count_nonzero(covered(blob, walker.body)) > enough:
            found.append(walker)
    return found


def follow_perspective(walker: Walker, before: Body, perspective: Perspective) -> None:
    """Grow or shrink with the move since `before`: in a crowd, nothing else tells the height."""
    body = walker.body
    height = body.height + perspective.slope * (body.centre[1] - before.centre[1])
    if perspective.known:
        height += PULL * (walker.stature * perspective.height(body.feet) - height)
    walker.body = replace(body, height=max(height, SHORTEST / 2))


def measure_height(walker: Walker, blob: Region, perspective: Perspective) -> None:
    """Believe the blob's height at once if it is plausible, and slowly if it keeps up."""
    height = len(blob.mask)
    feet = blob.top + height
    if height < 0.5 * walker.body.height:
        return
    if walker.identity and walker.moving:
        perspective.samples.append((feet, height))
        walker.stature += 0.05 * (perspective.stature(feet, height) - walker.stature)
    if min(abs(perspective.surprise(feet, h)) for h in (height, height / walker.stature)) < 2.5:
        height_now = walker.body.height
        walker.body = replace(walker.body, height=height_now + 0.3 * (height - height_now))


def measure_shape(walker: Walker, blob: Region) -> bool:
    """Take the blob's own outline, unless it is too large or too small to be this walker alone."""
    height = len(blob.mask)
    bulk = blob.area / height**2
    if abs(height / walker.body.height - 1) > 0.15 or not 0.5 < bulk / walker.bulk < 1.5:
        return False
    walker.bulk += max(0.1, 1 / (walker.sightings + 1)) * (bulk - walker.bulk)
    if bulk < THIN * walker.bulk:
        return False
    x, centre, size = align(fit_spline(outline(blob)))
    walker.body = make_body(centre, (walker.body.height + float(size)) / 2, x.reshape(-1, 2))
    return True
