"""The closed cubic B-spline that stands for a boundary: 40 control points for 300 or more.

    r(u) = Σ_k B(u − k) · Q_k        0 ≤ u < 40, with u − k taken round the loop

Q is (40, 2), the control points as x, y. The parameter u is proportional to the distance
along the boundary from its first point, so Q_k lies near the same part of every walker.
"""

from collections.abc import Sequence
from functools import cache

import numpy as np

from xuhogg.boundary import fill_polygon

CONTROL_POINTS = 40
SAMPLES_PER_SPAN = 8


def bump(t: np.ndarray) -> np.ndarray:
    """B(t), the uniform cubic B-spline: a smooth hill on −2 < t < 2, and zero elsewhere."""
    wide, narrow = np.maximum(2 - np.abs(t), 0), np.maximum(1 - np.abs(t), 0)
    return (wide**3 - 4 * narrow**3) / 6


def basis(u: np.ndarray, n: int = CONTROL_POINTS) -> np.ndarray:
    """The matrix of B(u_i − k), (len(u), n), for a loop of n ≥ 4 control points."""
    t = u[:, None] - np.arange(n)
    return bump((t + n / 2) % n - n / 2)


@cache
def even_basis(samples: int, n: int) -> np.ndarray:
    """The basis at evenly spaced u, (samples, n)."""
    return basis(np.arange(samples) * n / samples, n)


@cache
def fitting_matrix(n: int) -> np.ndarray:
    """(BᵀB)⁻¹Bᵀ, which takes evenly spaced points to their least-squares control points."""
    B = even_basis(SAMPLES_PER_SPAN * n, n)
    return np.linalg.solve(B.T @ B, B.T)


def resample(boundary: np.ndarray, samples: int) -> np.ndarray:
    """Evenly spaced points round a polygon (N, 2), from its first point: (samples, 2)."""
    x, y = np.concatenate([boundary, boundary[:1]]).T
    distance = np.append(0, np.hypot(np.diff(x), np.diff(y)).cumsum())
    if distance[-1] == 0:
        raise ValueError("a boundary of a single point is too small for a spline")
    even = np.arange(samples) * distance[-1] / samples
    return np.column_stack([np.interp(even, distance, x), np.interp(even, distance, y)])


def fit_spline(boundary: np.ndarray, n: int = CONTROL_POINTS) -> np.ndarray:
    """Least-squares control points, (n, 2), for one boundary, (N, 2)."""
    return fitting_matrix(n) @ resample(boundary, SAMPLES_PER_SPAN * n)


def fit_splines(boundaries: Sequence[np.ndarray], n: int = CONTROL_POINTS) -> np.ndarray:
    """The same for M boundaries of any lengths: (M, n, 2)."""
    return np.reshape([fit_spline(boundary, n) for boundary in boundaries], (-1, n, 2))


def curve(controls: np.ndarray, samples: int = 160) -> np.ndarray:
    """Points on the spline, (..., samples, 2), from its control points, (..., n, 2)."""
    return even_basis(samples, controls.shape[-2]) @ controls


def fill_spline(controls: np.ndarray, shape: tuple[int, ...]) -> np.ndarray:
    """The mask, (H, W), of the pixels inside the spline."""
    return fill_polygon(curve(controls), shape)
