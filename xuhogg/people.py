"""Which regions of a mask are people: the constraints on regions that the paper leaves open."""

import numpy as np

from xuhogg.boundary import trace_boundary
from xuhogg.regions import Region, find_regions

MIN_AREA = 40  # pixels: anything smaller has too short a boundary for 40 control points
MIN_PIECE = 0.01  # of the body's area: anything smaller is a speck, not a head or a foot
MAX_GAP = 0.07  # of the body's height
MIN_GAP = 5.0  # pixels: so wide a gap is always bridged


def find_people(mask: np.ndarray, min_area: float = MIN_AREA) -> list[Region]:
    """The large regions, largest first, each joined to any head or foot cut off from it."""
    pieces = find_regions(mask, min_area / 10)
    people = []
    while pieces and pieces[0].area >= min_area:
        body, *others = pieces
        pieces, smallest = [], MIN_PIECE * body.area
        for piece in others:
            joined = join(body, piece) if piece.area >= smallest else None
            if joined:
                body = joined
            else:
                pieces.append(piece)
        people.append(body)
    return people


def join(body: Region, piece: Region) -> Region | None:
    """Both as one region, with the gap between them bridged; None if they are too far apart."""
    reach = max(MAX_GAP * len(body.mask), MIN_GAP)
    boxes = np.array([body.box, piece.box])
    lows, highs = boxes[:, :2], boxes[:, :2] + boxes[:, 2:]
    if np.any(lows.max(axis=0) - highs.min(axis=0) > reach):
        return None

    # Draw a line from each point of the piece's boundary to the body, where that is near.
    shore, far_shore = trace_boundary(piece.mask) + lows[1], trace_boundary(body.mask) + lows[0]
    distances = np.linalg.norm(shore[:, None] - far_shore, axis=-1)
    gaps = distances.min(axis=1)
    if gaps.min() > reach:
        return None
    near = gaps <= gaps.min() + 1.5
    ends = shore[near], far_shore[distances[near].argmin(axis=1)]
    bridge = np.linspace(*ends, num=int(2 * reach) + 6).reshape(-1, 2)

    corner = lows.min(axis=0)
    width, height = highs.max(axis=0) - corner
    mask = np.zeros((height, width), dtype=bool)
    for part, (x, y) in zip((body, piece), lows - corner):
        mask[Region(y, x, part.mask).window] |= part.mask
    x, y = np.minimum(bridge - corner, (width - 1, height - 1)).astype(int).T
    mask[y, x] = True
    return Region(int(corner[1]), int(corner[0]), mask)
