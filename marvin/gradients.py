"""Gradient checks for `marvin gradcheck`: eqs. 6-7 against the cost of eqs. 4-5."""

from collections.abc import Iterator, Mapping
from functools import partial

import numpy as np

from labkit.gradient.table import Case
from marvin.correlation import K, Level
from marvin.learning import ETA, cost, update
from marvin.pyramid import CHANNELS, SPREAD
from marvin.saliency import Unit, Weights, saliency

# Tiny maps keep thousands of forward passes quick. The pairs (m, n) visit every scale,
# the corners, and a winner that is also the true position.
SHAPES = ((20, 24), (18, 20), (16, 18))
PAIRS = (
    (Unit(0, 0, 0), Unit(1, 2, 4)),
    (Unit(1, 0, 3), Unit(2, 0, 0)),
    (Unit(2, 0, 2), Unit(0, 4, 8)),
    (Unit(0, 2, 5), Unit(0, 2, 5)),
)


def gradient_cases(
    rng: np.random.Generator, arrays: Mapping[str, np.ndarray] | None = None
) -> Iterator[Case]:
    """(equation, loss, params, grads) at a saved model's weights, or at random ones."""
    if arrays is None:
        W, c = rng.normal(0, 0.3, (4, K, K)), rng.uniform(0.3, 0.8, 4)
        weights = Weights(W, c, c0=np.array(rng.uniform(-0.3, 0.3)))
    else:
        weights = Weights(arrays["W"], arrays["c"], arrays["c0"])
    old = by_name(weights)
    for channel, (m, n) in zip(CHANNELS, PAIRS):
        levels = [Level(rng.normal(0, SPREAD, (4, *shape))) for shape in SHAPES]
        new = by_name(update(levels, weights, m, n, ETA))
        grads = {name: (old[name] - new[name]) / ETA for name in old}  # a step is −η·gradient
        loss = partial(cost_with, old, levels, m, n)
        groups = {"eq. 6": [f"c_{A}" for A in (*CHANNELS, "0")], "eq. 7": [f"W_{channel}"]}
        for equation, names in groups.items():
            yield equation, loss, {k: old[k] for k in names}, {k: grads[k] for k in names}


def by_name(weights: Weights) -> dict[str, np.ndarray]:
    """The weights under the paper's names: W_Y ... W_D, c_Y ... c_D and c_0."""
    kernels = {f"W_{A}": W_A for A, W_A in zip(CHANNELS, weights.W)}
    return kernels | {f"c_{A}": c_A for A, c_A in zip(CHANNELS, weights.c)} | {"c_0": weights.c0}


def cost_with(
    old: Mapping[str, np.ndarray],
    levels: list[Level],
    m: Unit,
    n: Unit,
    changed: Mapping[str, np.ndarray],
) -> float:
    """Eqs. 1-5, the whole forward pass, with some of the weights changed."""
    named = {**old, **changed}
    W, c = (np.array([named[f"{kind}_{A}"] for A in CHANNELS]) for kind in "Wc")
    return cost(saliency(levels, Weights(W, c, named["c_0"])), m, n)
