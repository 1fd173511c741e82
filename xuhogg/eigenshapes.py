"""Eigenshapes: the few ways in which a walker's outline varies (section 2.1 of the paper).

    b = Pᵀ(x − x̄)        x = x̄ + P b

x is the 80-vector of an outline's control points, aligned so that only its shape is left.
This is principal component analysis, and the result is a point distribution model.
"""

from dataclasses import dataclass

import numpy as np

from xuhogg.spline import curve

MODES = 15
NEGLIGIBLE = 1e-12  # a variance, in heights squared, that is round-off and not a mode


def centre_and_size(controls: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The centre of area, (..., 2), and the height, (...), of outlines (..., 40, 2).

    The mean of the control points would lurch whenever a gap opened between the legs.
    """
    points = curve(controls)
    inside = points.mean(axis=-2, keepdims=True)
    p = points - inside
    q = np.roll(p, -1, axis=-2)
    # The outline is a fan of triangles (0, p, q), each with its centre at (p + q) / 3.
    areas = (p[..., 0] * q[..., 1] - p[..., 1] * q[..., 0])[..., None, :]
    centre = inside + areas @ (p + q) / (3 * areas.sum(axis=-1, keepdims=True))
    return centre[..., 0, :], np.ptp(points[..., 1], axis=-1)


def align(controls: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Split outlines (..., 40, 2) into shapes x (..., 80), centres (..., 2) and sizes (...).

    x is centred on the origin and is one unit tall. It is not rotated: people stand upright,
    and the way they lean tells where they are going.
    """
    centre, size = centre_and_size(controls)
    shape = (controls - centre[..., None, :]) / size[..., None, None]
    return shape.reshape(*size.shape, -1), centre, size


def place(x: np.ndarray, centre: np.ndarray, size: np.ndarray) -> np.ndarray:
    """Undo `align`: control points in pixels, (..., 40, 2)."""
    shape = x.reshape(*x.shape[:-1], x.shape[-1] // 2, 2)
    return shape * np.asarray(size)[..., None, None] + centre[..., None, :]


@dataclass(frozen=True)
class Eigenshapes:
    """`mean` x̄ (80,); `P` (80, m), one mode per column; `variances` (m,), largest first."""

    mean: np.ndarray
    P: np.ndarray
    variances: np.ndarray

    def parameters(self, x: np.ndarray) -> np.ndarray:
        """b = Pᵀ(x − x̄): (..., 80) to (..., m)."""
        return (x - self.mean) @ self.P

    def shape(self, b: np.ndarray) -> np.ndarray:
        """x = x̄ + P b: (..., k) to (..., 80), from the first k ≤ m modes."""
        return self.mean + b @ self.P[:, : b.shape[-1]].T


def fit_eigenshapes(x: np.ndarray, modes: int = MODES) -> Eigenshapes:
    """Principal components of aligned shapes x, (count, 80).

    A few shapes span fewer than `modes` directions. The remaining columns of P are then zero,
    since any choice for them would be an accident of round-off.
    """
    mean = x.mean(axis=0)
    covariance = (x - mean).T @ (x - mean) / len(x)
    variances, P = np.linalg.eigh(covariance)
    variances, P = variances[::-1][:modes], P[:, ::-1][:, :modes]

    # An eigenvector's sign is arbitrary. To have one sign on every machine, make its dot product
    # with some fixed vector positive.
    signs = np.where(np.sqrt(np.arange(len(P)) + 2) @ P < 0, -1, 1)
    present = variances > NEGLIGIBLE
    return Eigenshapes(mean, P * signs * present, variances * present)
