"""From outlines to the numbers that the nets see (sections 2.2 and 3.1 of the paper).

    pose      (b1..b15, x, y, size)   all that is needed to draw one frame's outline again
    state     (b1..b15, dx, dy)       shape, and the move since the frame before
    compact   (b1..b5, dx, dy)        the seven variables that are forecast and scored
    pattern   five consecutive states; its target is the state after them

Poses are in pixels. A state's dx and dy are in heights of the walker, so that a net trained on
small walkers serves for large ones; `in_pixels` turns them back for the user.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from xuhogg.eigenshapes import MODES, Eigenshapes, align, place

NAMES = ("b1", "b2", "b3", "b4", "b5", "dx", "dy")
COMPACT = [0, 1, 2, 3, 4, MODES, MODES + 1]  # where those seven are in a state
VARIABLES = MODES + 2
LAGS = 5  # states in a pattern

SHAPE = slice(0, MODES)  # in a pose or a state
POSITION = MOTION = slice(MODES, MODES + 2)  # in a pose, in a state
SIZE = MODES + 2  # in a pose


def to_poses(shapes: Eigenshapes, controls: np.ndarray) -> np.ndarray:
    """Control points (..., 40, 2) to poses (..., 18)."""
    x, centre, size = align(controls)
    return np.concatenate([shapes.parameters(x), centre, size[..., None]], axis=-1)


def to_controls(shapes: Eigenshapes, poses: np.ndarray) -> np.ndarray:
    """Poses (..., 18) to control points (..., 40, 2)."""
    return place(shapes.shape(poses[..., SHAPE]), poses[..., POSITION], poses[..., SIZE])


def to_states(poses: np.ndarray) -> np.ndarray:
    """Consecutive poses (..., T, 18) to states (..., T − 1, 17): the first has no dx, dy."""
    later = poses[..., 1:, :]
    motion = np.diff(poses[..., POSITION], axis=-2) / later[..., SIZE, None]
    return np.concatenate([later[..., SHAPE], motion], axis=-1)


def next_pose(poses: np.ndarray, states: np.ndarray) -> np.ndarray:
    """Where states (..., 17) take poses (..., 18) in one frame. The size stays as it was."""
    size = poses[..., SIZE, None]
    position = poses[..., POSITION] + states[..., MOTION] * size
    return np.concatenate([states[..., SHAPE], position, size], axis=-1)


def in_pixels(compact: np.ndarray, sizes: np.ndarray) -> np.ndarray:
    """Compact states (T, 7) with dx and dy in pixels, for walkers of heights `sizes`, (T,)."""
    return np.concatenate([compact[:, :-2], compact[:, -2:] * sizes[:, None]], axis=1)


def reported_states(poses: np.ndarray) -> np.ndarray:
    """What users see of consecutive poses (T, 18): compact states in pixels, (T − 1, 7)."""
    return in_pixels(to_states(poses)[:, COMPACT], poses[1:, SIZE])


def patterns(states: np.ndarray, steps: int = 1) -> tuple[np.ndarray, np.ndarray]:
    """One walk's states (T, D) as inputs (P, 5·D), oldest state first, and targets (P, D).

    A target is `steps` frames after its pattern's newest state, so P = T − 4 − steps.
    """
    targets = states[LAGS - 1 + steps :]
    return np.hstack([states[lag : lag + len(targets)] for lag in range(LAGS)]), targets


@dataclass(frozen=True)
class Scaling:
    """The training mean and standard deviation of each variable, (D,) each."""

    mean: np.ndarray
    deviation: np.ndarray

    def apply(self, states: np.ndarray) -> np.ndarray:
        return (states - self.mean) / self.deviation

    def undo(self, scaled: np.ndarray) -> np.ndarray:
        return scaled * self.deviation + self.mean


def fit_scaling(walks: Sequence[np.ndarray]) -> Scaling:
    """From the states, (T, D), of each training walk."""
    states = np.concatenate(walks)
    # The floor is far below a pixel. It keeps a variable that never changes from blowing up.
    return Scaling(states.mean(axis=0), np.maximum(states.std(axis=0), 1e-4))
