"""From gradients to steps: Adam, and for the hidden kernels, Muon."""

import numpy as np

from xuhogg.detector.layers import rows
from xuhogg.detector.net import LAYERS, Weights

BETA1, BETA2 = 0.9, 0.99
DECAY = 0.05  # of the kernels, per unit of rate
MUON = 0.3  # the rms size of its steps, which is about that of Adam's
HIDDEN = {f"{layer.name}.K" for layer in LAYERS[1:]}


def adam(
    g: np.ndarray, m: np.ndarray, v: np.ndarray, t: int
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Step t ≥ 1 of Adam: the direction, and the new running means m of g and v of g².

    Dividing by √v gives every weight a step of about 1, whatever the size of its gradient.
    """
    m, v = BETA1 * m + (1 - BETA1) * g, BETA2 * v + (1 - BETA2) * g * g
    return m / (1 - BETA1**t) / (np.sqrt(v / (1 - BETA2**t)) + 1e-8), m, v


def orthogonalised(G: np.ndarray) -> np.ndarray:
    """G (GᵀG)^−½, for a tall matrix: G with all but its tiniest singular values set to 1.

    This is Muon's step. Where Adam evens out the weights, it evens out the directions, of which
    a few would otherwise take nearly all of each step.
    """
    squares, V = np.linalg.eigh(G.T @ G)
    return G @ (V / np.sqrt(np.abs(squares) + 1e-5 * squares[-1] + 1e-20) @ V.T)


def update(w: Weights, grads: Weights, m: Weights, v: Weights, t: int, rate: float) -> None:
    """Take step t, changing w, m and v."""
    for name, g in grads.items():
        if name in HIDDEN:
            m[name] = BETA1 * m[name] + (1 - BETA1) * g
            G = rows(BETA1 * m[name] + (1 - BETA1) * g)  # Nesterov's look ahead
            direction = MUON * len(G) ** 0.5 * orthogonalised(G).reshape(g.shape)
        else:
            direction, m[name], v[name] = adam(g, m[name], v[name], t)
        decay = DECAY if name.endswith(".K") else 0
        w[name] = w[name] - rate * (direction + decay * w[name])


def schedule(t: int, steps: int) -> float:
    """The share of the full rate at step t: it rises quickly, holds, and falls to nothing."""
    return min(t / min(0.1 * steps, 100), 1, (steps + 1 - t) / (0.7 * steps))
