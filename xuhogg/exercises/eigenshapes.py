"""Exercises of chapter 4: eigenshapes."""

from collections.abc import Callable

import numpy as np

from labkit.course import exercise, question
from xuhogg import eigenshapes
from xuhogg.spline import curve


def _polygon(rng: np.random.Generator, n: int) -> tuple[np.ndarray]:
    """A lopsided star, away from the origin, that runs either way round."""
    corners = 3 * n + 2
    angles = (np.arange(corners) + rng.uniform(0, 0.8, corners)) * 2 * np.pi / corners
    star = rng.uniform(1, 5, (corners, 1)) * np.column_stack([np.cos(angles), np.sin(angles)])
    return ((star + rng.uniform(3, 9, 2)).round(1)[:: rng.choice([1, -1])],)


@exercise(
    "core",
    inputs=_polygon,
    hints=[
        "`q = np.roll(p, -1, axis=0)` holds each corner's successor.",
        "Make an array of the $N$ signed areas, and an $(N, 2)$ array of the triangles' centres.",
        "`areas @ centres / areas.sum()` is their weighted mean. Keep the areas' signs.",
    ],
)
def area_centre(p: np.ndarray) -> np.ndarray:
    """Return the centre of area (2,) of the polygon with corners p (N, 2), in either direction."""
    q = np.roll(p, -1, axis=0)
    areas = (p[:, 0] * q[:, 1] - p[:, 1] * q[:, 0]) / 2
    centres = (p + q) / 3  # the third corner is the origin
    return areas @ centres / areas.sum()


def _unsigned(p: np.ndarray) -> np.ndarray:
    q = np.roll(p, -1, axis=0)
    return np.average((p + q) / 3, axis=0, weights=np.abs(p[:, 0] * q[:, 1] - p[:, 1] * q[:, 0]))


def _each_centre(answer: Callable, controls: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    points = curve(controls)
    centres = [answer(polygon) for polygon in points.reshape(-1, *points.shape[-2:])]
    return np.reshape(centres, (*points.shape[:-2], 2)), np.ptp(points[..., 1], axis=-1)


area_centre.mistake("That is the mean of the corners, not of the area.", lambda p: p.mean(axis=0))
area_centre.mistake("Keep the signs: they cancel what lies outside the polygon.", _unsigned)
area_centre.mistake(
    "A triangle has three corners: its centre is (0 + p + q) / 3.", lambda p: 1.5 * area_centre(p)
)
area_centre.replaces(eigenshapes.centre_and_size, _each_centre)


@exercise(
    "warm-up",
    inputs=lambda rng, n: (rng.uniform(0, 9, (n + 2, 2)), rng.uniform(3, 6, 2), rng.uniform(2, 5)),
    hints=["Subtract first, then divide.", "`.ravel()` reads an array one row after another."],
)
def aligned_shape(controls: np.ndarray, centre: np.ndarray, size: float) -> np.ndarray:
    """Return x (2K,) = x₁, y₁, x₂, y₂, ... for controls (K, 2), less centre (2,), over size."""
    return ((controls - centre) / size).ravel()


def _each_shape(answer: Callable, controls: np.ndarray) -> tuple[np.ndarray, ...]:
    centre, size = eigenshapes.centre_and_size(controls)
    x = [answer(controls[i], centre[i], size[i]) for i in np.ndindex(size.shape)]
    return np.reshape(x, (*size.shape, -1)), centre, size


aligned_shape.mistake(
    "The centre is in pixels, so subtract it before you divide.",
    lambda controls, centre, size: (controls / size - centre).ravel(),
)
aligned_shape.mistake(
    "You have all the x and then all the y. They should take turns.",
    lambda controls, centre, size: ((controls - centre) / size).T.ravel(),
)
aligned_shape.replaces(eigenshapes.align, _each_shape)


@question(
    "warm-up",
    choices={"u": [5, 6, 7, 8, 9], "v": [2, 3, 4], "c": [-2, -1.5, 1.5, 2]},
    hints=[
        "The variance along a mode is its eigenvalue, a root of $\\det(C - \\lambda I) = 0$.",
        "Solve $(u - \\lambda)(v - \\lambda) - c^2 = 0$, and take the larger root.",
    ],
)
def first_variance(u: float, v: float, c: float) -> float:
    """The larger eigenvalue of [[u, c], [c, v]]."""
    # λ² − (u + v) λ + u v − c² = 0, by the formula for a quadratic.
    return (u + v) / 2 + np.sqrt((u - v) ** 2 / 4 + c**2)


first_variance.mistake("That is along the first axis. A slanting line has more.", lambda u, v, c: u)
first_variance.mistake(
    "That is the smaller eigenvalue.", lambda u, v, c: u + v - first_variance(u, v, c)
)


def _cloud(rng: np.random.Generator, n: int) -> tuple[np.ndarray, int, np.ndarray]:
    D = n + 2
    x = rng.normal(size=(3 * n + 2, D)) @ rng.normal(size=(D, D)) + rng.uniform(2, 4, D)
    return x.round(1), n + 1, rng.normal(size=D)


@exercise(
    "hard",
    inputs=_cloud,
    hints=[
        "With `d = x - mean`, the covariance is `d.T @ d / len(x)`.",
        "`np.linalg.eigh` returns the eigenvalues *smallest* first, and the eigenvectors as "
        "*columns*. Reverse both, then keep `m`.",
        "`towards @ P` holds one dot product for each column. Multiply `P` by their signs.",
    ],
)
def principal_modes(
    x: np.ndarray, m: int, towards: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Return the mean (D,), the first m modes P (D, m) and their variances (m,), largest first.

    x is (N, D), one shape in each row. The covariance divides by N. Each mode is a unit vector
    whose dot product with `towards` (D,) is positive.
    """
    mean = x.mean(axis=0)
    covariance = (x - mean).T @ (x - mean) / len(x)
    variances, P = np.linalg.eigh(covariance)  # smallest first
    variances, P = variances[::-1][:m], P[:, ::-1][:, :m]
    return mean, P * np.where(towards @ P < 0, -1, 1), variances


def _smallest_modes(x: np.ndarray, m: int, towards: np.ndarray) -> tuple[np.ndarray, ...]:
    mean, P, variances = principal_modes(x, x.shape[1], towards)
    return mean, P[:, ::-1][:, :m], variances[::-1][:m]


def _uncentred(x: np.ndarray, m: int, towards: np.ndarray) -> tuple[np.ndarray, ...]:
    return x.mean(axis=0), *principal_modes(np.vstack([x, -x]), m, towards)[1:]


def _one_fewer(x: np.ndarray, m: int, towards: np.ndarray) -> tuple[np.ndarray, ...]:
    mean, P, variances = principal_modes(x, m, towards)
    return mean, P, variances * len(x) / (len(x) - 1)


def _as_model(
    answer: Callable, x: np.ndarray, modes: int = eigenshapes.MODES
) -> eigenshapes.Eigenshapes:
    return eigenshapes.Eigenshapes(*answer(x, modes, np.sqrt(np.arange(x.shape[1]) + 2)))


principal_modes.mistake("Those modes vary least: eigh puts the smallest first.", _smallest_modes)
principal_modes.mistake("Subtract the mean before you form the covariance.", _uncentred)
principal_modes.mistake("Divide by N. np.cov divides by N - 1 unless bias=True.", _one_fewer)
principal_modes.replaces(eigenshapes.fit_eigenshapes, _as_model)


def _shapes_and_modes(rng: np.random.Generator, n: int) -> tuple[np.ndarray, ...]:
    D = n + 3
    P = np.linalg.qr(rng.normal(size=(D, n + 1)))[0]
    return rng.normal(size=(n + 2, D)).round(1), rng.normal(size=D).round(1), P


@exercise(
    "warm-up",
    inputs=_shapes_and_modes,
    hints=[
        "The formula is for one shape, as a column. Here the shapes are rows.",
        "Transpose it: $b^\\top = (x - \\bar x)^\\top P$.",
    ],
)
def shape_parameters(x: np.ndarray, mean: np.ndarray, P: np.ndarray) -> np.ndarray:
    """Return b (N, m) for shapes x (N, D), given the mean (D,) and the modes P (D, m)."""
    return (x - mean) @ P


def _of_any_stack(answer: Callable, shapes: eigenshapes.Eigenshapes, x: np.ndarray) -> np.ndarray:
    b = answer(x.reshape(-1, x.shape[-1]), shapes.mean, shapes.P)
    return np.reshape(b, (*x.shape[:-1], -1))


shape_parameters.mistake("The mean has not been subtracted.", lambda x, mean, P: x @ P)
shape_parameters.mistake(
    "Use the mean that is given. The mean of these shapes is another one.",
    lambda x, mean, P: (x - x.mean(axis=0)) @ P,
)
shape_parameters.replaces(eigenshapes.Eigenshapes.parameters, _of_any_stack)


@exercise(
    "core",
    inputs=_shapes_and_modes,
    hints=[
        "For each $k$, use `P[:, :k]` to go to $b$ and back. With $k = 0$ that gives the mean.",
        "Sum the squares along each row, and take the mean of those sums.",
    ],
)
def rebuilding_errors(x: np.ndarray, mean: np.ndarray, P: np.ndarray) -> np.ndarray:
    """Return the mean of ‖x − x̂‖² over the shapes when k = 0, 1, ..., m modes are used, (m + 1,).

    x is (N, D), the mean is (D,), and P is (D, m) with orthonormal columns.
    """
    errors = []
    for k in range(P.shape[1] + 1):
        b = (x - mean) @ P[:, :k]
        rebuilt = mean + b @ P[:, :k].T
        errors.append(np.sum((x - rebuilt) ** 2, axis=1).mean())
    return np.array(errors)


rebuilding_errors.mistake(
    "Start at k = 0, where every shape is rebuilt as the mean.",
    lambda x, mean, P: rebuilding_errors(x, mean, P)[1:],
)
rebuilding_errors.mistake(
    "Sum over a shape's D entries. Only over the N shapes do you take a mean.",
    lambda x, mean, P: rebuilding_errors(x, mean, P) / x.shape[1],
)
