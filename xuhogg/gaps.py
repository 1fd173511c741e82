"""Beyond the paper: forecasts along a walk from which frames are missing."""

from collections.abc import Sequence
from copy import copy

import numpy as np

from xuhogg.following import Follower, advance, follow
from xuhogg.forecast import Forecast, frames_needed
from xuhogg.model import Model
from xuhogg.state import LAGS, reported_states, to_poses
from xuhogg.walks import Walk


def join_walks(walks: Sequence[Walk], most: int) -> list[Walk]:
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


def can_forecast(walk: Walk, steps: int) -> bool:
    """Whether some sighting has five states behind it, and `steps` frames of the walk ahead."""
    first, last = int(walk.frames[0]), int(walk.frames[-1])
    return any(first + LAGS <= t <= last - steps for t in walk.frames.tolist())


def origins(model: Model, walk: Walk, steps: int) -> dict[int, Follower]:
    """The walker as known at each frame from which a forecast starts. The nets fill the gaps."""
    if steps < 1:
        raise ValueError(f"`steps` must be 1 or more, not {steps}")
    if not can_forecast(walk, steps):
        raise ValueError(f"a forecast {steps} ahead needs a walk of {frames_needed(steps)} frames")
    seen = dict(zip(walk.frames.tolist(), to_poses(model.shapes, walk.controls)))
    follower, known = follow(model, seen[walk.frames[0]]), {}
    for frame in range(walk.frames[0] + 1, walk.frames[-1] + 1 - steps):
        advance(model, [follower])
        if frame in seen:
            follower.observe(seen[frame])
        if follower.seen >= LAGS:
            known[frame] = copy(follower)
    return known


def predict(model: Model, walk: Walk, steps: int = 1) -> Forecast:
    """One walk's forecasts, each from the frames up to `steps` before it. Gaps are bridged."""
    known = origins(model, walk, steps)
    advance(model, list(known.values()), steps)
    ends = np.array([follower.poses[-2:] for follower in known.values()])
    states = np.concatenate([reported_states(poses) for poses in ends])
    return Forecast(np.array(list(known)) + steps, states, ends[:, -1])
