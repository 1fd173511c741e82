"""Eqs. 2-3: mix the filtered channels into saliency maps, and pick the winner."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from marvin.correlation import K, Level, correlate

g = np.tanh


@dataclass(frozen=True)
class Weights:
    """The whole network, 1,029 numbers. One set serves every scale."""

    W: np.ndarray  # (4, 16, 16): a kernel for each of Y, U, V, D
    c: np.ndarray  # (4,): how much each channel counts
    c0: np.ndarray  # (): the bias


class Unit(NamedTuple):
    """A place in the saliency maps: scale, row and column."""

    s: int
    i: int
    j: int


def random_weights(rng: np.random.Generator, size: float = 0.001, c: float = 1.0) -> Weights:
    """Small random kernels, and the same weight `c` for each channel.

    Eq. 7 is proportional to c, so kernels behind a c near zero would hardly learn.
    """
    return Weights(rng.uniform(-size, size, (4, K, K)), np.full(4, c), np.zeros(()))


def combine(A_bar: np.ndarray, c: np.ndarray, c0: np.ndarray) -> np.ndarray:
    """Eq. 2: X = c_Y·g(Ȳ) + c_U·g(Ū) + c_V·g(V̄) + c_D·g(D̄) + c_0. (4, h, w) → (h, w)."""
    return np.tensordot(c.astype(A_bar.dtype), g(A_bar), axes=1) + float(c0)


def saliency(levels: list[Level], weights: Weights) -> list[np.ndarray]:
    """Eqs. 1-2: the map X^s (H_s − 15, W_s − 15) of each level (4, H_s, W_s)."""
    return [combine(correlate(level, weights.W), weights.c, weights.c0) for level in levels]


def winner(X: list[np.ndarray]) -> Unit:
    """Eq. 3: the most salient unit of any scale. We compare X, as g(X) rounds to ties at 1."""
    peaks = [Unit(s, *divmod(int(X_s.argmax()), X_s.shape[1])) for s, X_s in enumerate(X)]
    return max(peaks, key=lambda unit: at(X, unit))


def at(X: list[np.ndarray], unit: Unit) -> float:
    """X^s(i, j)."""
    return float(X[unit.s][unit.i, unit.j])


def centre(unit: Unit) -> tuple[float, float]:
    """The (x, y) that a unit stands for: the middle of its patch, in the finest level's pixels."""
    f = 2**unit.s
    return f * (unit.j + K / 2), f * (unit.i + K / 2)


def nearest(x: float, y: float, s: int, shape: tuple[int, ...]) -> Unit:
    """The unit of scale s, whose map has this shape, that stands closest to (x, y)."""
    i, j = round(y / 2**s - K / 2), round(x / 2**s - K / 2)
    return Unit(s, min(max(i, 0), shape[0] - 1), min(max(j, 0), shape[1] - 1))
