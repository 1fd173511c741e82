"""Forecasts along a whole walk, any number of frames ahead."""

from dataclasses import dataclass

import numpy as np

from xuhogg.following import advance, follow
from xuhogg.model import Model
from xuhogg.state import COMPACT, LAGS, SIZE, in_pixels, next_pose, to_poses
from xuhogg.walks import Walk


@dataclass(frozen=True)
class Origins:
    """All that is known about the walker at each of F frames from which a forecast starts."""

    frames: np.ndarray  # (F,)
    windows: np.ndarray  # (F, 5, 17)
    memory: np.ndarray  # (F, ...)
    poses: np.ndarray  # (F, 18)


@dataclass(frozen=True)
class Forecast:
    frames: np.ndarray  # (F,): the frames that the forecasts are FOR
    states: np.ndarray  # (F, 7): compact, with dx and dy in pixels
    poses: np.ndarray  # (F, 18), from which `to_controls` draws the outlines


def origins(model: Model, walk: Walk, steps: int) -> Origins:
    """Feed the walk to the model, and note where it stands `steps` frames before each frame.

    A frame that is missing from the walk is filled by the model's own forecast.
    """
    seen = dict(zip(walk.frames.tolist(), to_poses(model.shapes, walk.controls)))
    follower = follow(model, seen[walk.frames[0]])
    notes = []
    for frame in range(walk.frames[0] + 1, walk.frames[-1] + 1 - steps):
        advance(model, [follower])
        if frame in seen:
            follower.observe(seen[frame])
        if follower.seen >= LAGS and frame + steps in seen:
            notes.append((frame, follower.window(), follower.memory, follower.pose()))
    if not notes:
        raise ValueError(f"a forecast {steps} ahead takes a walk of {LAGS + 1 + steps} frames")
    return Origins(*map(np.array, zip(*notes)))


def slide(windows: np.ndarray, states: np.ndarray) -> np.ndarray:
    """Drop the oldest state of each window, (L, 5, D), and add the newest, (L, D)."""
    return np.concatenate([windows[:, 1:], states[:, None]], axis=1)


def forecast(model: Model, walk: Walk, steps: int = 1) -> Forecast:
    """Each frame's forecast from the frames up to `steps` before it, feeding forecasts back in."""
    start = origins(model, walk, steps)
    windows, memory, poses = start.windows, start.memory, start.poses
    for _ in range(steps):
        states, memory = model.step(windows, memory)
        windows, poses = slide(windows, states), next_pose(poses, states)
    return Forecast(start.frames + steps, in_pixels(states[:, COMPACT], poses[:, SIZE]), poses)
