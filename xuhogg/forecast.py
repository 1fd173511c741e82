"""Forecasts along a whole walk, any number of frames ahead."""

from collections.abc import Sequence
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
    past: np.ndarray  # (F, span, 17)
    ages: np.ndarray  # (F,): 0, but for frames that are missing from the walk
    memory: np.ndarray  # (F, ...)
    poses: np.ndarray  # (F, 18)


@dataclass(frozen=True)
class Forecast:
    frames: np.ndarray  # (F,): the frames that the forecasts are FOR
    states: np.ndarray  # (F, 7): compact, with dx and dy in pixels
    poses: np.ndarray  # (F, 18), from which `to_controls` draws the outlines


def frames_needed(steps: int) -> int:
    """One frame that gives no state, five that do, and the frames to be forecast."""
    return 1 + LAGS + steps


def can_forecast(walk: Walk, steps: int) -> bool:
    """Whether some sighting has five states behind it, and `steps` frames of the walk ahead."""
    first, last = int(walk.frames[0]), int(walk.frames[-1])
    return any(first + LAGS <= frame <= last - steps for frame in walk.frames.tolist())


def bridge(walks: Sequence[Walk], most: int) -> list[Walk]:
    """Join each walk to the one before it, if between 1 and `most` frames are missing there."""
    groups: list[list[Walk]] = []
    for walk in walks:
        if not groups or not 1 <= walk.frames[0] - groups[-1][-1].frames[-1] - 1 <= most:
            groups.append([])
        groups[-1].append(walk)
    return [
        Walk(np.concatenate([w.frames for w in group]), np.concatenate([w.controls for w in group]))
        for group in groups
    ]


def origins(model: Model, walk: Walk, steps: int) -> Origins:
    """Feed the walk to the model, and note where it stands `steps` frames before each frame.

    A frame that is missing from the walk is filled by the model's own forecast.
    """
    if not can_forecast(walk, steps):
        raise ValueError(f"a forecast {steps} ahead needs a walk of {frames_needed(steps)} frames")
    seen = dict(zip(walk.frames.tolist(), to_poses(model.shapes, walk.controls)))
    follower = follow(model, seen[walk.frames[0]])
    notes = []
    for frame in range(walk.frames[0] + 1, walk.frames[-1] + 1 - steps):
        advance(model, [follower])
        if frame in seen:
            follower.observe(seen[frame])
        if follower.seen >= LAGS:
            past = follower.past(model.predictor.span)
            notes.append((frame, past, follower.age(), follower.memory, follower.pose()))
    return Origins(*map(np.array, zip(*notes)))


def slide(windows: np.ndarray, states: np.ndarray) -> np.ndarray:
    """Drop the oldest state of each window, (L, T, D), and add the newest, (L, D)."""
    return np.concatenate([windows[:, 1:], states[:, None]], axis=1)


def forecast(model: Model, walk: Walk, steps: int = 1) -> Forecast:
    """Each frame's forecast from the frames up to `steps` before it, feeding forecasts back in."""
    start = origins(model, walk, steps)
    past, memory, poses = start.past, start.memory, start.poses
    for step in range(steps):
        states, memory = model.step(past, start.ages + step, memory)
        past, poses = slide(past, states), next_pose(poses, states)
    return Forecast(start.frames + steps, in_pixels(states[:, COMPACT], poses[:, SIZE]), poses)
