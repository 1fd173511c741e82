"""Forecasts along a whole walk, any number of frames ahead."""

from dataclasses import dataclass

import numpy as np

from xuhogg.model import Model
from xuhogg.state import COMPACT, LAGS, SIZE, in_pixels, next_pose, to_poses, to_states
from xuhogg.walks import Walk


@dataclass(frozen=True)
class Forecast:
    frames: np.ndarray  # (F,): the frames that the forecasts are FOR
    states: np.ndarray  # (F, 7): compact, with dx and dy in pixels
    poses: np.ndarray  # (F, 18), from which `to_controls` draws the outlines


def frames_needed(steps: int) -> int:
    """One frame that gives no state, five that do, and the frames to be forecast."""
    return 1 + LAGS + steps


def forecast(model: Model, walk: Walk, steps: int = 1) -> Forecast:
    """Each frame's forecast from the frames up to `steps` before it."""
    if steps < 1 or len(walk.frames) < frames_needed(steps) or np.any(np.diff(walk.frames) != 1):
        raise ValueError(f"a forecast {steps} ahead needs {frames_needed(steps)} frames in a row")
    known = to_poses(model.shapes, walk.controls[:-steps])
    poses = known[LAGS:]
    for scaled in model.predictor.rollouts(model.scaling.apply(to_states(known)), steps):
        states = model.scaling.undo(scaled)
        poses = next_pose(poses, states)
    return Forecast(
        walk.frames[LAGS + steps :], in_pixels(states[:, COMPACT], poses[:, SIZE]), poses
    )
