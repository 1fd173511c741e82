"""A trained model: eigenshapes, the scaling of the states, and something that forecasts them."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

import numpy as np

from xuhogg.eigenshapes import Eigenshapes, align, fit_eigenshapes
from xuhogg.network import Nets, forward, remember
from xuhogg.state import COMPACT, LAGS, Scaling, fit_scaling, to_poses, to_states
from xuhogg.training import History, Progress, Settings, TrainingError, train
from xuhogg.walks import SHORTEST, Walk

Step = tuple[np.ndarray, np.ndarray]  # states and memory


class Predictor(Protocol):
    """Forecasts one frame ahead for L walkers at once. All states are scaled."""

    @property
    def span(self) -> int:
        """How many of a walker's latest states it reads."""

    def empty_memory(self) -> np.ndarray:
        """One walker's memory at the start of a walk."""

    def step(self, past: np.ndarray, ages: np.ndarray, memory: np.ndarray) -> Step:
        """The next states, (L, 17), and the new memory, (L, ...).

        `past` is (L, span, 17), NaN before a walker was first seen; its last five states are
        always there. `ages`, (L,), counts the newest states that are forecasts, not sightings.
        """


@dataclass(frozen=True)
class SevenNets:
    """The paper's predictor (its Fig. 5). It leaves b6..b15 at their means."""

    nets: Nets
    span = LAGS

    def empty_memory(self) -> np.ndarray:
        return self.nets.empty_memory(1)[:, :, 0]

    def step(self, past: np.ndarray, ages: np.ndarray, memory: np.ndarray) -> Step:
        X, M = past[:, :, COMPACT].reshape(len(past), -1).T, memory.transpose(1, 2, 0)
        activity = forward(self.nets, X[self.nets.inputs], M)
        states = np.zeros_like(past[:, -1])
        states[:, COMPACT] = activity.y[:, 0].T
        return states, remember(M, activity.H, self.nets.a).transpose(2, 0, 1)


@dataclass(frozen=True)
class Model:
    shapes: Eigenshapes
    scaling: Scaling
    predictor: Predictor
    training: Sequence[np.ndarray]  # poses (T, 18) of each training walk, to tune baselines on

    def step(self, past: np.ndarray, ages: np.ndarray, memory: np.ndarray) -> Step:
        """`Predictor.step` for states in their own units."""
        scaled, memory = self.predictor.step(self.scaling.apply(past), ages, memory)
        return self.scaling.undo(scaled), memory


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
