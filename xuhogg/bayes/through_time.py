"""Back-propagation through time: training nets on their own rollouts, for distant forecasts.

    E = ½ Σ_k ‖y_k − t_k‖²        where y_k joins the window from which y_(k+1) is forecast

A net trained one step ahead believes its window, which is right for measurements and wrong for
forecasts. Trained through time, it learns how far to trust them.
"""

from dataclasses import dataclass

import numpy as np

from xuhogg.bayes.inputs import WIDTH, make_patterns, pick, predict, window_gradient
from xuhogg.bayes.net import Net, backward, forward
from xuhogg.bayes.settings import BATCH, RATE
from xuhogg.detector.optimiser import adam
from xuhogg.model import slide
from xuhogg.state import MOTION, VARIABLES


@dataclass(frozen=True)
class Sequences:
    """L sequences of K frames to be forecast. All states are scaled."""

    window: np.ndarray  # (L, 5, 17): the states before the sequence
    periodic: np.ndarray  # (L, K + 1, 17): from the window's newest frame on
    trust: np.ndarray  # (L,)
    targets: np.ndarray  # (L, K, 17), NaN after the end of a walk

    def take(self, rows: np.ndarray) -> Sequences:
        return Sequences(*(array[rows] for array in vars(self).values()))

    def first_patterns(self) -> np.ndarray:
        return make_patterns(self.window, self.periodic[:, :2], self.trust)

    def after(self, states: np.ndarray) -> Sequences:
        """The rest of each sequence, once `states`, (L, 17), have been forecast for its start."""
        window = slide(self.window, states)
        return Sequences(window, self.periodic[:, 1:], self.trust, self.targets[:, 1:])


def unroll(nets: Net, inputs: np.ndarray, data: Sequences) -> list[tuple[np.ndarray, ...]]:
    """Run a stack of 17 nets free. Each step gives its x, its H and its errors, (L, 17)."""
    steps: list[tuple[np.ndarray, ...]] = []
    while data.targets.shape[1]:
        x = pick(data.first_patterns(), inputs)
        H, y = forward(nets, x)
        states, targets = y[:, :, 0].T, data.targets[:, 0]
        steps.append((x, H, np.where(np.isnan(targets), 0, states - targets)))
        data = data.after(states)
    return steps


def cost(steps: list[tuple[np.ndarray, ...]]) -> float:
    """E, from the steps that `unroll` gives."""
    return sum(float(np.sum(e**2)) for _, _, e in steps) / 2


def gradient(nets: Net, inputs: np.ndarray, data: Sequences) -> Net:
    """The exact ∂E/∂(each weight), by back-propagation through the windows."""
    shares = []
    d_window = np.zeros_like(data.window)  # nothing reads the last window
    for x, H, e in reversed(unroll(nets, inputs, data)):
        # y_k is an error in itself, and is also the newest state of the next window.
        share, dx = backward(nets, x, H, (e + d_window[:, -1]).T[:, :, None])
        shares.append(vars(share).values())
        # A state of this window is read by the nets now, and lives on in the next window.
        d_patterns = np.zeros((WIDTH, len(e)), e.dtype)
        for entries, d_entries in zip(inputs, dx):
            d_patterns[entries] += d_entries.T
        survivors = d_window[:, :-1]
        d_window = window_gradient(d_patterns.T, data.trust)
        d_window[:, 1:] += survivors
    return Net(*(np.sum(layer, axis=0) for layer in zip(*shares)))


def augmented(data: Sequences, rng: np.random.Generator) -> Sequences:
    """Data augmentation: mix each sequence's shape modes a little, as for another person.

    The nets know the training walkers too well to need the Gaussian process. For others they do.
    """
    mixing = rng.normal(0, 0.5 / VARIABLES**0.5, (len(data.trust), VARIABLES, VARIABLES))
    mixing[:, :, MOTION] = 0
    mixing[:, :, 0] *= 0.4  # b1, the stride, is much the same in everybody
    mixing[:, 0] *= 2  # and it drives the other modes
    change = (np.eye(VARIABLES) + mixing).astype(data.window.dtype)
    return Sequences(
        data.window @ change, data.periodic @ change, data.trust, data.targets @ change
    )


def train_through_time(
    nets: Net, inputs: np.ndarray, data: Sequences, updates: int, rng: np.random.Generator
) -> Net:
    """Nets for every step after the first, which `nets` still take: a copy, retrained by Adam."""
    weights = {name: layer.copy() for name, layer in vars(nets).items()}
    m = {name: np.zeros_like(layer) for name, layer in weights.items()}
    v = dict(m)
    for update in range(1, updates + 1):
        batch = augmented(data.take(rng.integers(len(data.trust), size=BATCH)), rng)
        batch = batch.after(predict(nets, inputs, batch.first_patterns()))
        rate = RATE * (1 - update / (updates + 1))
        for name, g in vars(gradient(Net(**weights), inputs, batch)).items():
            direction, m[name], v[name] = adam(g, m[name], v[name], update)
            weights[name] -= rate * direction
    return Net(**weights)
