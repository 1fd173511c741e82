"""What the nets must beat: repeating the last state, a Kalman filter and ridge regression.

Each takes one walk's states, (T, D), and forecasts the targets of `patterns(states, steps)`.
Whatever they leave open is tuned on the training walks, per variable and per horizon.
"""

from collections.abc import Sequence

import numpy as np

from xuhogg.state import LAGS, fit_scaling, patterns

NOISE_RATIOS = np.logspace(-7, 3, 21)
FIRST_VELOCITY_VARIANCES = np.logspace(-6, 2, 5)
PENALTIES = np.logspace(-4, 5, 28)


def repeat(states: np.ndarray, steps: int) -> np.ndarray:
    """Nothing will change."""
    return states[LAGS - 1 : -steps]


def kalman_filter(z: np.ndarray, q: np.ndarray, p: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Constant-velocity filters, one per variable: their value x and velocity u after each z_t.

    z is (T, ...), measured with variance 1. The velocity starts at 0 with variance p, and
    changes by a variance of q each frame. The covariance of (x, u) is [[Pxx, Pxu], [Pxu, Puu]].
    """
    x, u = np.broadcast_arrays(z[0], 0 * q * p)
    Pxx, Pxu, Puu = np.ones_like(p), np.zeros_like(p), p
    values, velocities = [x], [u]
    for measured in z[1:]:
        # Predict: x ← F x and P ← F P Fᵀ + Q, where F = [[1, 1], [0, 1]].
        x = x + u
        Pxx, Pxu, Puu = Pxx + 2 * Pxu + Puu + q / 4, Pxu + Puu + q / 2, Puu + q
        # Correct: K = P Hᵀ / (H P Hᵀ + 1) and P ← (I − K H) P, where H = [1, 0].
        Kx, Ku = Pxx / (Pxx + 1), Pxu / (Pxx + 1)
        surprise = measured - x
        x, u = x + Kx * surprise, u + Ku * surprise
        Pxx, Pxu, Puu = (1 - Kx) * Pxx, (1 - Kx) * Pxu, Puu - Ku * Pxu
        values.append(x)
        velocities.append(u)
    return np.array(values), np.array(velocities)


def kalman(states: np.ndarray, steps: int, q: np.ndarray, p: np.ndarray) -> np.ndarray:
    """Each variable will go on changing at its present rate."""
    x, u = kalman_filter(states, q, p)
    return (x + steps * u)[LAGS - 1 : -steps]


def tune_kalman(walks: Sequence[np.ndarray], steps: int) -> tuple[np.ndarray, np.ndarray]:
    """The q and p, (D,) each, with the least error on the training walks."""
    q, p = (grid.ravel() for grid in np.meshgrid(NOISE_RATIOS, FIRST_VELOCITY_VARIANCES))
    squares = np.zeros((walks[0].shape[1], len(q)))
    for states in walks:
        targets = patterns(states, steps)[1]
        errors = kalman(states[:, :, None], steps, q, p) - targets[:, :, None]
        squares += (errors**2).sum(axis=0)
    best = squares.argmin(axis=1)
    return q[best], p[best]


def ridge(states: np.ndarray, steps: int, weights: np.ndarray) -> np.ndarray:
    """The future is a linear function of the pattern: `weights` is (5·D + 1, D), bias last."""
    return patterns(states, steps)[0] @ weights[:-1] + weights[-1]


def ridge_weights(X: np.ndarray, Y: np.ndarray) -> np.ndarray:
    """(XᵀX + λI)⁻¹XᵀY for each of the PENALTIES λ, (28, 5·D + 1, D). The bias goes free."""
    scaling = fit_scaling([X])
    Z = scaling.apply(X)
    slopes = np.linalg.solve(Z.T @ Z + PENALTIES[:, None, None] * np.eye(Z.shape[1]), Z.T @ Y)
    slopes /= scaling.deviation[:, None]
    bias = Y.mean(axis=0) - scaling.mean @ slopes
    return np.concatenate([slopes, bias[:, None]], axis=1)


def tune_ridge(walks: Sequence[np.ndarray], steps: int) -> np.ndarray:
    """Weights for `ridge`, with each variable's λ chosen by leaving out walks in turn."""
    pairs = [patterns(states, steps) for states in walks if len(states) >= LAGS + steps]
    X, Y = map(np.concatenate, zip(*pairs))
    if len(pairs) >= 3:
        fold = np.repeat(np.arange(len(pairs)) % 10, [len(targets) for _, targets in pairs])
    else:  # too few walks to spare one, so leave out stretches of them
        fold = np.arange(len(X)) * 5 // len(X)

    squares = np.zeros((len(PENALTIES), Y.shape[1]))
    for out in (fold == k for k in np.unique(fold)):
        if not out.all():
            weights = ridge_weights(X[~out], Y[~out])
            squares += ((X[out] @ weights[:, :-1] + weights[:, -1:] - Y[out]) ** 2).sum(axis=1)
    return ridge_weights(X, Y)[squares.argmin(axis=0), :, np.arange(Y.shape[1])].T
