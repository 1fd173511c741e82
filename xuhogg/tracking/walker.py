"""One walker: where they are, what they wear, what the nets expect next, and where they were."""

from collections.abc import Sequence
from copy import copy
from dataclasses import dataclass, field

import numpy as np

from xuhogg.following import Follower, advance, follow
from xuhogg.model import Model
from xuhogg.state import MODES, POSITION, SHAPE, SIZE
from xuhogg.tracking.body import Body, make_body, with_bulk
from xuhogg.tracking.colours import BANDS, COLOURS
from xuhogg.tracking.hindsight import Sighting

STRAY = np.array([0.03, 0.015])  # how far, in body heights, one step strays from its forecast
FIRST_STRAY = np.array([0.12, 0.05])  # the same before the walker's speed is known
COAST = 20  # steps for which a walker who is not seen is still looked for at the forecast place
HORIZON = 6  # steps of the forecast that is reported


@dataclass(eq=False)
class Walker:
    body: Body
    follower: Follower  # the recent poses, and the nets' memory
    bulk: float  # the silhouette's area, in heights squared
    stature: float = 1.0  # height, as a share of the usual height at the same row
    identity: int = 0  # 0 until confirmed
    variance: np.ndarray = field(default_factory=lambda: np.zeros(2))  # of the centre, in heights²
    colours: np.ndarray = field(default_factory=lambda: np.zeros((BANDS, COLOURS)))
    path: dict[int, Sighting] = field(default_factory=dict)  # by step
    sightings: int = 0
    unseen: int = 0  # steps since the last sighting

    @property
    def lost(self) -> bool:
        return self.unseen >= COAST

    @property
    def moving(self) -> bool:
        """Whether the walker has gone some way in the last four steps."""
        then = self.path.get(next(reversed(self.path), 0) - 3)
        distance = np.hypot(*(self.body.centre - then.body.centre)) if then else 0
        return bool(distance > 0.08 * self.body.height)

    def expect(self, model: Model, pace: float) -> None:
        """Stand where, and in the shape that, the nets forecast; be less sure than before."""
        pose = self.follower.pose()
        self.body = make_body(pose[POSITION], float(pose[SIZE]), self.shape_in(model, pose))
        stray = pace * (STRAY if self.sightings > 2 else FIRST_STRAY)
        self.variance = self.variance + stray**2

    def shape_in(self, model: Model, pose: np.ndarray) -> np.ndarray:
        """x̄ + P b as control points, (40, 2), with this walker's own bulk."""
        return with_bulk(model.shapes.shape(pose[SHAPE]).reshape(-1, 2), self.bulk)

    def tell_nets(self, b: np.ndarray | None) -> None:
        """Feed back the body as found. Without measured shape parameters, the forecast stands."""
        b = self.follower.pose()[SHAPE] if b is None else b
        self.follower.observe(to_pose(self.body, b))


def new_walker(model: Model, body: Body, bulk: float, stature: float = 1.0) -> Walker:
    return Walker(body, follow(model, to_pose(body, np.zeros(MODES))), bulk, stature)


def to_pose(body: Body, b: np.ndarray) -> np.ndarray:
    return np.concatenate([b, body.centre, [body.height]])


def neighbours(walker: Walker, walkers: Sequence[Walker]) -> list[Walker]:
    """The others who might cover this walker, or be covered."""
    return [w for w in walkers if w is not walker and not w.lost and w.body.is_near(walker.body)]


def look_ahead(model: Model, walkers: Sequence[Walker], ticks: float) -> list[np.ndarray]:
    """Each walker's pose now and after each of HORIZON more steps, (HORIZON + 1, 18)."""
    dreams = [copy(walker.follower) for walker in walkers]
    advance(model, dreams, HORIZON * ticks)
    return [dream.at(dream.now + ticks * np.arange(-HORIZON, 1)) for dream in dreams]
