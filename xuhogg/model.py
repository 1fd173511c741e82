"""A trained model: eigenshapes, the scaling of the states, and something that forecasts them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Protocol

import numpy as np

from xuhogg.eigenshapes import Eigenshapes, align, fit_eigenshapes
from xuhogg.network import Nets, forward, remember
from xuhogg.state import COMPACT, LAGS, Scaling, fit_scaling, to_poses, to_states
from xuhogg.training import History, Progress, Settings, TrainingError, train
from xuhogg.walks import SHORTEST, Walk


class Predictor(Protocol):
    def rollouts(self, states: np.ndarray, steps: int) -> Iterator[np.ndarray]:
        """From each pattern of one walk's scaled states (T, 17), forecast `steps` frames on.

        Yields one frame's forecasts at a time, (T − 4, 17). Each is fed back in for the next.
        """


def slide(windows: np.ndarray, states: np.ndarray) -> np.ndarray:
    """Drop the oldest state of each window, (L, T, D), and add the newest, (L, D)."""
    return np.concatenate([windows[:, 1:], states[:, None]], axis=1)


@dataclass(frozen=True)
class SevenNets:
    """The paper's predictor (its Fig. 5). It leaves b6..b15 at their means."""

    nets: Nets

    def step(self, windows: np.ndarray, M: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """From windows (L, 5, 17) and memory (7, h, L) to the next states (L, 17) and memory."""
        X = windows[:, :, COMPACT].reshape(len(windows), -1).T
        activity = forward(self.nets, X[self.nets.inputs], M)
        states = np.zeros_like(windows[:, -1])
        states[:, COMPACT] = activity.y[:, 0].T
        return states, remember(M, activity.H, self.nets.a)

    def rollouts(self, states: np.ndarray, steps: int) -> Iterator[np.ndarray]:
        windows = np.array([states[t : t + LAGS] for t in range(len(states) - LAGS + 1)])
        memories = [self.nets.empty_memory(1)]
        for window in windows[:-1]:
            memories.append(self.step(window[None], memories[-1])[1])
        M = np.concatenate(memories, axis=2)
        for _ in range(steps):
            ahead, M = self.step(windows, M)
            windows = slide(windows, ahead)
            yield ahead


@dataclass(frozen=True)
class Model:
    shapes: Eigenshapes
    scaling: Scaling
    predictor: Predictor
    training: Sequence[np.ndarray]  # poses (T, 18) of each training walk, to tune baselines on


def unbroken(walks: Sequence[Walk], shortest: int = SHORTEST) -> list[Walk]:
    """The stretches of consecutive frames that are long enough: no pattern may span a gap."""
    stretches: list[Walk] = []
    for walk in walks:
        gaps = np.flatnonzero(np.diff(walk.frames) != 1) + 1
        stretches += map(Walk, np.split(walk.frames, gaps), np.split(walk.controls, gaps))
    return [walk for walk in stretches if len(walk.frames) >= shortest]


def describe(walks: Sequence[Walk]) -> tuple[Eigenshapes, Scaling, list[np.ndarray]]:
    """What every method first fits to the training walks, and those walks as poses."""
    walks = unbroken(walks)
    if not walks:
        raise TrainingError(f"too short for one pattern, which takes {SHORTEST} frames in a row")
    shapes = fit_eigenshapes(align(np.concatenate([walk.controls for walk in walks]))[0])
    poses = [to_poses(shapes, walk.controls) for walk in walks]
    return shapes, fit_scaling([to_states(walk) for walk in poses]), poses


def fit_paper(
    walks: Sequence[Walk],
    settings: Settings = Settings(),  # noqa: B008 (it is frozen)
    seed: int = 0,
    test: Sequence[Walk] = (),
    progress: Progress = iter,
) -> tuple[Model, History]:
    """The paper's whole method. The `test` walks only add a curve to the history."""
    shapes, scaling, poses = describe(walks)

    def compact(walk: np.ndarray) -> np.ndarray:
        return scaling.apply(to_states(walk))[:, COMPACT]

    watched = [compact(to_poses(shapes, walk.controls)) for walk in unbroken(test)]
    nets, history = train([compact(walk) for walk in poses], settings, seed, watched, progress)
    return Model(shapes, scaling, SevenNets(nets), poses), history
