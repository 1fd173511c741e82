"""Eqs. 4-7, online gradient descent: lower the wrong winner, and raise the true position."""

import math

import numpy as np

from labkit.errors import InputError
from marvin.correlation import K, Level
from marvin.saliency import Unit, Weights, at, centre, g, nearest, saliency, winner

G_M, G_N = 0.0, 1.0  # what g(X) should be at a wrong winner, and at the true position
ETA = 0.1
CLOSE = 3.0  # pixels: the paper's "very close"
REPEATS = 50
SATURATED = 9.0  # g′(9) is 6e-8: a unit out there has stopped learning


def true_unit(X: list[np.ndarray], x: float, y: float) -> Unit:
    """Eq. 5: of each scale's unit nearest (x, y), the one with the least e_n².

    Coarse units stop far short of the image's edge. A scale with none close by is left out.
    """
    units = [nearest(x, y, s, X_s.shape) for s, X_s in enumerate(X)]
    within = [unit for unit in units if math.dist(centre(unit), (x, y)) <= 2**unit.s] or units[:1]
    return max(within, key=lambda unit: at(X, unit))  # g < g_n, so the largest X errs least


def cost(X: list[np.ndarray], m: Unit, n: Unit) -> float:
    """Eqs. 4-5: ½(e_m² + e_n²), for the winner m and the true position n."""
    e_m = G_M - g(at(X, m))
    e_n = G_N - g(at(X, n))
    return (e_m**2 + e_n**2) / 2


def patch(levels: list[Level], unit: Unit) -> np.ndarray:
    """The inputs under a unit, the paper's A_m or A_n: (4, 16, 16)."""
    return levels[unit.s].A[:, unit.i : unit.i + K, unit.j : unit.j + K]


def pull(A: np.ndarray, weights: Weights, target: float) -> Weights:
    """The negative gradient −∂(½e²)/∂weights of the unit over patch A: a term of eqs. 6-7."""
    hidden = g(np.sum(weights.W * A, axis=(1, 2)))  # g(Ā), (4,)
    output = g(weights.c @ hidden + weights.c0)  # g(X)
    e = target - output
    delta = e * (1 - output**2)  # e·g′(X), since tanh′ = 1 − tanh²
    delta_hidden = delta * (1 - hidden**2) * weights.c  # e·g′(X)·g′(Ā)·c_A, (4,)
    return Weights(W=delta_hidden[:, None, None] * A, c=delta * hidden, c0=delta)


def update(levels: list[Level], weights: Weights, m: Unit, n: Unit, eta: float = ETA) -> Weights:
    """Eqs. 6-7: the weights after one step, with both terms worked out from the old ones."""
    down = pull(patch(levels, m), weights, G_M)
    up = pull(patch(levels, n), weights, G_N)
    return Weights(
        W=weights.W + eta * (down.W + up.W),
        c=weights.c + eta * (down.c + up.c),
        c0=weights.c0 + eta * (down.c0 + up.c0),
    )


def learn(
    levels: list[Level],
    weights: Weights,
    x: float,
    y: float,
    eta: float = ETA,
    close: float = CLOSE,
    repeats: int = REPEATS,
) -> tuple[Weights, int]:
    """Repeat eqs. 6-7 on one frame until the winner is very close to (x, y).

    Returns the new weights and the number of steps taken: none if the winner was right.
    """
    for steps in range(repeats):
        X = saliency(levels, weights)
        m, n = winner(X), true_unit(X, x, y)
        if m == n or math.dist(centre(m), (x, y)) <= close:
            return weights, steps
        weights = update(levels, weights, m, n, eta)
    if abs(at(X, m)) > SATURATED:
        raise InputError(f"learning diverged at the rate {eta:g}: tanh is saturated; try {ETA}")
    return weights, repeats
