"""Exercises of chapter 3: from boundary to B-spline."""

import numpy as np

from labkit.course import exercise, question
from xuhogg import boundary, regions, spline
from xuhogg.spline import basis, bump


def _one_region(rng: np.random.Generator, n: int) -> tuple[np.ndarray]:
    mask = rng.random((2 * n + 1, 2 * n + 2)) < 0.6
    mask[:2, :3] = [[1, 0, 0], [0, 1, 1]]  # joined only at a corner
    return (regions.find_regions(mask)[0].mask,)


@exercise(
    "hard",
    inputs=_one_region,
    hints=[
        "Keep a corner (x, y) and a heading (dx, dy). With y down, your right is (−dy, dx).",
        "The pixels ahead have their centres at corner + (heading ± right) / 2.",
        "Note the crack's middle, step, and turn: left if the pixel ahead on the left is on; "
        "otherwise right if the one ahead on the right is off. Stop at the first corner.",
    ],
)
def crack_boundary(mask: np.ndarray) -> np.ndarray:
    """Return (N, 2): x, y of the middle of each crack round the mask's one region, clockwise.

    Start with the top side of the first on pixel in reading order, and give each crack once.
    The pixel mask[i, j] covers x from j to j + 1 and y from i to i + 1. Ignore any holes.
    """
    centres = {(j + 0.5, i + 0.5) for i, j in np.argwhere(mask).tolist()}
    y, x = np.argwhere(mask)[0].tolist()
    start, dx, dy = (x, y), 1, 0
    points: list[tuple[float, float]] = []
    while not points or (x, y) != start:
        points.append((x + dx / 2, y + dy / 2))
        x, y = x + dx, y + dy
        if (x + (dx + dy) / 2, y + (dy - dx) / 2) in centres:  # ahead on the left
            dx, dy = dy, -dx
        elif (x + (dx - dy) / 2, y + (dy + dx) / 2) not in centres:  # ahead on the right
            dx, dy = -dy, dx
    return np.array(points)


def _crack_starts(middles: np.ndarray) -> np.ndarray:
    corners = [middles[0] - (0.5, 0)]
    for middle in middles[:-1]:
        corners.append(2 * middle - corners[-1])
    return np.array(corners)


crack_boundary.mistake(
    "Those are rows and columns. Give x first.", lambda mask: crack_boundary(mask)[:, ::-1]
)
crack_boundary.mistake(
    "The first crack appears again at the end. Stop one step sooner.",
    lambda mask: np.concatenate([crack_boundary(mask), crack_boundary(mask)[:1]]),
)
crack_boundary.mistake(
    "Every point is one too far right and down: take off the margin that you added.",
    lambda mask: crack_boundary(mask) + 1,
)
crack_boundary.mistake(
    "Those are the corners. Record the middle of each crack, half a step further on.",
    lambda mask: _crack_starts(crack_boundary(mask)),
)
crack_boundary.replaces(boundary.trace_boundary)


def _polygon(rng: np.random.Generator, n: int) -> np.ndarray:
    return rng.permutation(20 * n).reshape(-1, 2)[: 2 * n + 1].astype(float)


@exercise(
    "warm-up",
    inputs=lambda rng, n: (_polygon(rng, n),),
    hints=[
        "`np.roll(points, -1, axis=0)` holds each point's successor, the first for the last.",
        "Sum $x_i y_{i+1} - x_{i+1} y_i$, and halve it.",
    ],
)
def polygon_area(points: np.ndarray) -> float:
    """Return the signed area of the closed polygon whose corners, (N, 2), are x, y."""
    x, y = points.T
    next_x, next_y = np.roll(points, -1, axis=0).T
    return float(np.sum(x * next_y - next_x * y) / 2)


polygon_area.mistake(
    "The edge from the last point back to the first is missing.",
    lambda p: np.sum(p[:-1, 0] * p[1:, 1] - p[1:, 0] * p[:-1, 1]) / 2,
)
polygon_area.mistake(
    "Each term is a parallelogram. The triangle is half of it.", lambda p: 2 * polygon_area(p)
)
polygon_area.mistake("Keep the sign: it tells the direction.", lambda p: abs(polygon_area(p)))
polygon_area.replaces(boundary.signed_area)


@question(
    "warm-up",
    choices={"before": [0, 3, 9], "own": [12, 18, 24, 30], "after": [1, 4, 7]},
    hints=["At $u = k$ you need $B(-1)$, $B(0)$ and $B(1)$.", "They are 1/6, 4/6 and 1/6."],
)
def curve_at_knot(before: float, own: float, after: float) -> float:
    """The spline's x at u = k, from the x of control points k − 1, k and k + 1."""
    return (before + 4 * own + after) / 6


curve_at_knot.mistake(
    "A B-spline does not pass through its control points.", lambda before, own, after: own
)
curve_at_knot.mistake(
    "The three do not weigh the same.", lambda before, own, after: (before + own + after) / 3
)


@exercise(
    "core",
    inputs=lambda rng, n: (np.round(rng.uniform(0, n + 4, n + 1) * ([0.1] + [1] * n), 2), n + 4),
    hints=[
        "`u[:, None] - np.arange(n)` is every $u_i - k$.",
        "On a loop of 40, a difference of 39.5 is really −0.5. Bring each into [−n/2, n/2).",
    ],
)
def basis_matrix(u: np.ndarray, n: int) -> np.ndarray:
    """Return (len(u), n): bump(u[i] − k), with the difference taken the short way round a loop."""
    t = u[:, None] - np.arange(n)
    t -= n * np.round(t / n)  # take away whole laps
    return bump(t)


basis_matrix.mistake(
    "The loop is open: near u = 0 the last control points must count too.",
    lambda u, n: bump(u[:, None] - np.arange(n)),
)
basis_matrix.mistake(
    "% n makes every difference positive, which loses the left half of each bump.",
    lambda u, n: bump((u[:, None] - np.arange(n)) % n),
)


@exercise(
    "core",
    inputs=lambda rng, n: (_polygon(rng, n), 3 * n + 1),
    hints=[
        "Append the first point, then use `np.cumsum` for the distance walked to each point.",
        "`np.interp(wanted, distance, x)` gives x at the wanted distances. Do the same for y.",
    ],
)
def even_points(points: np.ndarray, count: int) -> np.ndarray:
    """Return (count, 2): points at distances 0, L / count, 2 L / count, ... round a closed polygon.

    `points`, (N, 2), are its corners, and L is its whole length. Distance 0 is points[0].
    """
    closed = np.concatenate([points, points[:1]])
    lengths = np.linalg.norm(np.diff(closed, axis=0), axis=1)
    distance = np.concatenate([[0], np.cumsum(lengths)])
    wanted = np.arange(count) * distance[-1] / count
    return np.column_stack([np.interp(wanted, distance, column) for column in closed.T])


def _even_by_index(points: np.ndarray, count: int) -> np.ndarray:
    wanted, index = np.arange(count) * len(points) / count, np.arange(len(points))
    return np.column_stack([np.interp(wanted, index, p, period=len(points)) for p in points.T])


def _even_but_open(points: np.ndarray, count: int) -> np.ndarray:
    there_and_back = np.concatenate([points, points[-2:0:-1]])
    return even_points(there_and_back, 2 * count)[:count]


even_points.mistake("The edge from the last corner back to the first is missing.", _even_but_open)
even_points.mistake("You space them by corner number, not by distance.", _even_by_index)
even_points.mistake(
    "Your last point repeats the first: np.linspace needs endpoint=False.",
    lambda points, count: np.concatenate([even_points(points, count - 1), points[:1]]),
)
even_points.replaces(spline.resample)


@exercise(
    "core",
    inputs=lambda rng, n: (_polygon(rng, n + 2), n + 3),
    hints=[
        "Point i has $u_i = i n / N$, and `basis(u, n)` is the matrix B.",
        "Solve $B^T B Q = B^T R$ with `np.linalg.solve`. It handles both columns at once.",
    ],
)
def control_points(R: np.ndarray, n: int) -> np.ndarray:
    """Return the n least-squares control points, (n, 2), for N evenly spaced points R, (N, 2)."""
    B = basis(np.arange(len(R)) * n / len(R), n)
    return np.linalg.solve(B.T @ B, B.T @ R)


def _fitted_with_end(R: np.ndarray, n: int) -> np.ndarray:
    return np.linalg.pinv(basis(np.linspace(0, n, len(R)), n)) @ R


control_points.mistake("u = n is the same place as u = 0: leave it out.", _fitted_with_end)
control_points.mistake(
    "That is only the right-hand side of the normal equations.",
    lambda R, n: basis(np.arange(len(R)) * n / len(R), n).T @ R,
)
