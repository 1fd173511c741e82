"""Following walkers step by step, through dropped frames and at any frame rate.

The nets know one time step only: the interval between the frames they were trained on. Call it
a tick. A `Follower` keeps a walker's recent path on that clock. `advance` lets the nets extend
the path, and `observe` bends the part that they made up until it meets the next sighting.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from xuhogg.model import Model
from xuhogg.state import LAGS, MOTION, next_pose, to_states

KEPT = 100  # ticks of the path, which is more than any predictor reads
INSTANT = 1e-6  # ticks; times closer than this are the same time


@dataclass
class Follower:
    """One walker. Its arrays are replaced and never changed, so `copy.copy` gives a what-if."""

    times: np.ndarray  # (K,), in ticks since the first sighting
    poses: np.ndarray  # (K, 18); those after `seen` are forecasts
    memory: np.ndarray
    seen: float = 0.0  # the time of the last sighting
    now: float = 0.0

    def at(self, times: np.ndarray) -> np.ndarray:
        """The poses at any times, (len(times), 18), on straight lines between those we hold."""
        index = np.interp(times, self.times, np.arange(len(self.times)))
        before = self.poses[index.astype(int)]
        return before + (index % 1)[:, None] * (self.poses[np.ceil(index).astype(int)] - before)

    def pose(self) -> np.ndarray:
        """Where and in what shape the walker is now, (18,)."""
        return self.at(np.array([self.now]))[0]

    def past(self, span: int) -> np.ndarray:
        """The path's last states, a tick apart, (span, 17); NaN before the first sighting."""
        times = self.times[-1] + np.arange(-span, 1)
        states = to_states(self.at(times))
        states[times[:-1] < -INSTANT] = np.nan
        return states

    def age(self) -> int:
        """How many ticks at the end of the path are forecasts."""
        return round(self.times[-1] - self.seen)

    def extend(self, state: np.ndarray) -> None:
        """Add a tick to the path, and forget its distant past."""
        oldest = max(np.searchsorted(self.times, self.times[-1] - KEPT) - 1, 0)
        self.times = np.append(self.times[oldest:], self.times[-1] + 1)
        self.poses = np.vstack([self.poses[oldest:], next_pose(self.poses[-1], state)])

    def observe(self, pose: np.ndarray) -> None:
        """Take the pose measured now. Forecasts since the last sighting share out the surprise."""
        share = np.maximum(self.times - self.seen, 0) / max(self.now - self.seen, INSTANT)
        bent = self.poses + share[:, None] * (pose - self.pose())
        earlier = self.times < self.now - INSTANT
        self.times = np.append(self.times[earlier], self.now)
        self.poses = np.vstack([bent[earlier], pose])
        self.seen = self.now


def follow(model: Model, pose: np.ndarray) -> Follower:
    """Start on a walker who has just been seen for the first time, in `pose`, (18,)."""
    return Follower(np.zeros(1), pose[None].copy(), model.predictor.empty_memory())


def advance(model: Model, followers: Sequence[Follower], ticks: float = 1.0) -> None:
    """Let time pass for all the walkers. `ticks` is the model's frame rate over the video's."""
    for follower in followers:
        follower.now += ticks
        while follower.seen < LAGS - INSTANT and is_behind(follower):
            follower.extend(coasting(follower))
    while behind := [follower for follower in followers if is_behind(follower)]:
        known = [(f.past(model.predictor.span), f.age(), f.memory) for f in behind]
        states, memories = model.step(*map(np.array, zip(*known)))
        for follower, state, memory in zip(behind, states, memories):
            follower.extend(state)
            follower.memory = memory


def is_behind(follower: Follower) -> bool:
    return bool(follower.times[-1] < follower.now - INSTANT)


def coasting(follower: Follower) -> np.ndarray:
    """The next state of a walker too new to have a pattern: the same shape, the mean velocity."""
    first, last = follower.poses[0], follower.poses[-1]
    state = to_states(np.array([first, last]))[0]
    state[MOTION] /= max(follower.times[-1] - follower.times[0], INSTANT)
    return state
