"""A region's boundary: traced clockwise, and restarted at a reference point.

A boundary is a closed polygon, (N, 2), of points x, y. The origin is the image's top-left
corner and y runs down, so the pixel in row i and column j has its centre at (j + ½, i + ½).
"""

import numpy as np

from xuhogg.morphology import with_margin
from xuhogg.regions import Region, paint_runs


def outline(region: Region) -> np.ndarray:
    """The region's boundary in the image's coordinates, starting at the reference point."""
    return restart(trace_boundary(region.mask) + (region.left, region.top))


def trace_boundary(mask: np.ndarray) -> np.ndarray:
    """Walk clockwise round the region that holds the mask's first on pixel.

    We walk along the cracks between pixels, from corner to corner, with the region on our
    right. No crack is walked twice, even round a line one pixel thin, so the walk is over
    when it is back at its first corner. Returns the middle of each crack, (N, 2).
    """
    if not mask.any():
        raise ValueError("an empty mask has no boundary")
    padded = with_margin(mask, 1, 1)
    on, width = padded.tobytes(), padded.shape[1]

    # A corner has the index of the pixel below and right of it. Headings: east, south, west, north.
    step = (1, width, -1, -width)
    ahead_left = (-width, 0, -1, -width - 1)
    ahead_right = (0, -1, -width - 1, -width)

    start = on.index(1)
    corners, corner, heading = [start], start + 1, 0
    while corner != start:
        corners.append(corner)
        if on[corner + ahead_left[heading]]:
            heading = (heading - 1) % 4
        elif not on[corner + ahead_right[heading]]:
            heading = (heading + 1) % 4
        corner += step[heading]

    y, x = np.divmod(np.array([*corners, start]), width)
    path = np.column_stack([x, y]) - 1
    return (path[:-1] + path[1:]) / 2


def following(points: np.ndarray) -> np.ndarray:
    """Each point's successor round the polygon."""
    return np.concatenate([points[1:], points[:1]])


def signed_area(points: np.ndarray) -> float:
    """The area inside a polygon (the shoelace formula): positive if it runs clockwise."""
    (x, y), (next_x, next_y) = points.T, following(points).T
    return float(x @ next_y - next_x @ y) / 2


def principal_axis(points: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The centre of the points, (2,), and the unit vector of their greatest spread, upward."""
    centre = points.mean(axis=0)
    (xx, xy), (_, yy) = (points - centre).T @ (points - centre)
    lean = np.arctan2(-2 * xy, yy - xx) / 2  # from the vertical, so that upright is no edge case
    return centre, np.array([np.sin(lean), -np.cos(lean)])


def restart(points: np.ndarray) -> np.ndarray:
    """The same polygon, clockwise from where its principal axis leaves it at the top."""
    if signed_area(points) < 0:
        points = points[::-1]
    centre, up = principal_axis(points)
    after = following(points)
    side = (points - centre) @ (-up[1], up[0])
    next_side = following(side)
    edges = np.flatnonzero((side <= 0) & (next_side > 0))
    share = side[edges] / (side[edges] - next_side[edges])
    crossings = points[edges] + share[:, None] * (after[edges] - points[edges])
    top = np.argmax(crossings @ up)
    return np.concatenate([crossings[top : top + 1], after[edges[top] :], after[: edges[top]]])


def fill_polygon(points: np.ndarray, shape: tuple[int, ...]) -> np.ndarray:
    """The mask, (H, W), of the pixels whose centres lie inside a polygon.

    Along each row, the polygon's edges take turns to let us in and out.
    """
    height, width = shape
    (x, y), (next_x, next_y) = points.T, following(points).T
    centres = np.arange(*np.clip([np.floor(y.min()), np.ceil(y.max())], 0, height)) + 0.5
    crossed, edges = np.nonzero((y <= centres[:, None]) != (next_y <= centres[:, None]))
    share = (centres[crossed] - y[edges]) / (next_y[edges] - y[edges])
    crossings = x[edges] + share * (next_x[edges] - x[edges])

    order = np.lexsort((crossings, crossed))
    rows = centres[crossed].astype(int)
    columns = np.clip(np.ceil(crossings[order] - 0.5), 0, width).astype(int)
    return paint_runs(rows[::2], columns[::2], columns[1::2], shape)
