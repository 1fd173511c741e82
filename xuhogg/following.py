"""Beyond the paper: following walkers step by step, through dropped frames and at any rate.

The nets know one time step only: the interval between the frames they were trained on. Call it
a tick. A `Follower` keeps a walker's recent path on that clock. `advance` lets the nets extend
the path, and `observe` bends the part that they made up until it meets the next sighting.
"""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from xuhogg.model import Model, SevenNets, slide
from xuhogg.state import LAGS, MOTION, VARIABLES, next_pose, to_states

KEPT = 100  # ticks of the path, which is more than any predictor reads
INSTANT = 1e-6  # ticks; times closer than this are the same time

Step = tuple[np.ndarray, np.ndarray]  # states and memory


class Stepwise(ABC):
    """A predictor that can take one step for L walkers at once. All states are scaled."""

    @property
    def span(self) -> int:
        """How many of a walker's latest states it reads."""
        return LAGS

    def empty_memory(self) -> np.ndarray:
        """One walker's memory at the start of a walk."""
        return np.zeros(0)

    @abstractmethod
    def step(self, past: np.ndarray, ages: np.ndarray, memory: np.ndarray) -> Step:
        """The next states, (L, 17), and the new memory, (L, ...).

        `past` is (L, span, 17), NaN before a walker was first seen; its last five states are
        always there. `ages`, (L,), counts the newest states that are forecasts, not sightings.
        """

    def rollouts(self, states: np.ndarray, steps: int) -> Iterator[np.ndarray]:
        """`Predictor.rollouts`, for those whose memory starts afresh at each sighting."""
        padded = np.vstack([np.full((self.span - LAGS, VARIABLES), np.nan), states])
        past = np.array([padded[t : t + self.span] for t in range(len(states) - LAGS + 1)])
        memory = np.array([self.empty_memory()] * len(past))
        for age in range(steps):
            ahead, memory = self.step(past, np.full(len(past), age), memory)
            past = slide(past, ahead)
            yield ahead


@dataclass(frozen=True)
class Recurrent(Stepwise):
    """The paper's nets, with each walker's memory apart."""

    seven: SevenNets

    def empty_memory(self) -> np.ndarray:
        return self.seven.nets.empty_memory(1)[:, :, 0]

    def step(self, past: np.ndarray, ages: np.ndarray, memory: np.ndarray) -> Step:
        states, M = self.seven.step(past, memory.transpose(1, 2, 0))
        return states, M.transpose(2, 0, 1)


def stepwise(model: Model) -> Stepwise:
    if isinstance(model.predictor, SevenNets):
        return Recurrent(model.predictor)
    assert isinstance(model.predictor, Stepwise)
    return model.predictor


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
        if not self.times[-1] > self.now:
            return self.poses[-1]
        overshoot = (self.times[-1] - self.now) / (self.times[-1] - self.times[-2])
        return self.poses[-1] + overshoot * (self.poses[-2] - self.poses[-1])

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
    return Follower(np.zeros(1), pose[None].copy(), stepwise(model).empty_memory())


def advance(model: Model, followers: Sequence[Follower], ticks: float = 1.0) -> None:
    """Let time pass for all the walkers. `ticks` is the model's frame rate over the video's."""
    for follower in followers:
        follower.now += ticks
        while follower.seen < LAGS - INSTANT and is_behind(follower):
            follower.extend(coasting(follower))
    predictor = stepwise(model)
    while behind := [follower for follower in followers if is_behind(follower)]:
        known = [(f.past(predictor.span), f.age(), f.memory) for f in behind]
        past, ages, memories = map(np.array, zip(*known))
        states, memories = predictor.step(model.scaling.apply(past), ages, memories)
        for follower, state, memory in zip(behind, model.scaling.undo(states), memories):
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
