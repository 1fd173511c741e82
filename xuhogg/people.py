"""Which regions of a mask are people: the constraints on regions that the paper leaves open."""

import numpy as np

from xuhogg.boundary import trace_boundary
from xuhogg.regions import Region, find_regions

MIN_AREA = 40  # pixels: anything smaller has too short a boundary for 40 control points
MIN_PIECE = 0.01  # of the body's area: anything smaller is a speck, not a head or a foot
MAX_GAP = 0.07  # of the body's height
MIN_GAP = 6.0  # pixels: so wide a gap is joined however small the body
MOST_PIECES = 200  # a frame with more is noise


def find_people(mask: np.ndarray, min_area: float = MIN_AREA) -> list[Region]:
    """The large regions, largest first, each joined to any head or foot cut off from it."""
    pieces = find_regions(mask, min_area / 10)[:MOST_PIECES]
    people = []
    while pieces and pieces[0].area >= min_area:
        body, *others = pieces
        pieces = []
        for piece in others:
            if may_belong(piece, body) and len(line := joining_line(body, piece)):
                body = join(body, piece, line)
            else:
                pieces.append(piece)
        people.append(body)
    return people


def is_flat(region: Region) -> bool:
    """Whether a region is too low for its width to be people, even several abreast."""
    height, width = region.mask.shape
    return width > 3 * height


def reach(body: Region) -> float:
    """The widest gap, in pixels, across which a piece is joined to this body."""
    return max(MAX_GAP * len(body.mask), MIN_GAP)


def may_belong(piece: Region, body: Region) -> bool:
    """Whether the piece's box is near the body's, and it is no speck, nor a person alongside."""
    columns, rows = piece.shared(body)
    near = min(columns, rows) >= -reach(body)
    return near and piece.area >= MIN_PIECE * body.area and rows < 0.6 * len(body.mask)


def joining_line(body: Region, piece: Region) -> np.ndarray:
    """Points x, y, (N, 2), that span the gap where it is narrowest; none if it is too wide."""
    near, far = boundary_points(piece), boundary_points(body)
    distances = np.hypot(near[:, :1] - far[:, 0], near[:, 1:] - far[:, 1])
    gaps = distances.min(axis=1)
    starts = gaps <= min(gaps.min() + 1.5, reach(body))
    ends = far[distances[starts].argmin(axis=1)]
    return np.linspace(near[starts], ends, num=int(2 * reach(body))).reshape(-1, 2)


def boundary_points(region: Region) -> np.ndarray:
    """The region's boundary in the image, thinned to at most a thousand points."""
    points = trace_boundary(region.mask) + (region.left, region.top)
    return points[:: len(points) // 1000 + 1]


def join(body: Region, piece: Region, line: np.ndarray) -> Region:
    """One region of both, and of the pixels under the points of `line`."""
    boxes = np.array([body.box, piece.box])
    corner = boxes[:, :2].min(axis=0)
    width, height = (boxes[:, :2] + boxes[:, 2:]).max(axis=0) - corner
    left, top = corner.tolist()
    mask = np.zeros((height, width), dtype=bool)
    for part in (body, piece):
        mask[Region(part.top - top, part.left - left, part.mask).window] |= part.mask
    x, y = np.minimum(line - corner, (width - 1, height - 1)).astype(int).T
    mask[y, x] = True
    return Region(top, left, mask)
