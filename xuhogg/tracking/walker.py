"""One walker: where the nets expect them, how sure that is, what they wear, and where they were.

Positions are in the world's pixels: the image's, with the camera's own shift taken out.
"""

from collections.abc import Sequence
from copy import copy
from dataclasses import dataclass, field

import numpy as np

from labkit.boxes import centres
from xuhogg.eigenshapes import align
from xuhogg.following import Follower, advance, follow
from xuhogg.model import Model
from xuhogg.state import MODES, POSITION, SHAPE, SIZE
from xuhogg.tracking.settings import COLOUR_MEMORY, ERROR, SPEED, STRAY
from xuhogg.tracking.smoothing import Sighting

HORIZON = 6  # steps of the forecast that is reported


@dataclass(frozen=True, eq=False)
class Measurement:
    """A detection, as the tracker takes it."""

    box: np.ndarray  # (4,): the whole body
    score: float
    visible: float
    colours: np.ndarray
    controls: np.ndarray | None  # (40, 2), if the detector gives outlines

    @property
    def place(self) -> np.ndarray:
        """x and y of the box's centre, and its height."""
        return np.append(centres(self.box), self.box[3])

    @property
    def variance(self) -> np.ndarray:
        """R, (3,): what is hidden has to be guessed."""
        return ERROR**2 / max(self.visible, 0.2)


@dataclass(eq=False)
class Walker:
    follower: Follower  # the recent poses, and the nets' memory
    variance: np.ndarray  # P, (3,)
    colours: np.ndarray
    aspect: float  # the box's width over its height
    path: dict[int, Sighting] = field(default_factory=dict)  # by step
    identity: int = 0  # 0 until confirmed
    evidence: float = 0.0  # that this is a person
    sightings: int = 1
    unseen: int = 0  # steps since the last sighting

    @property
    def place(self) -> np.ndarray:
        return self.follower.pose()[POSITION.start :]

    @property
    def box(self) -> np.ndarray:
        x, y, h = self.place
        return np.array([x - self.aspect * h / 2, y - h / 2, self.aspect * h, h])

    def drift(self, seconds: float) -> None:
        """Be less sure of the forecast, as time passes."""
        unknown = (SPEED * seconds) ** 2 * (2 * self.unseen + 1) / self.sightings**2
        self.variance = self.variance + STRAY**2 * seconds + unknown

    def update(self, model: Model, z: Measurement, seconds: float) -> None:
        """Kalman's update of the nets' forecast, K = P / (P + R), which then goes back to them."""
        K = self.variance / (self.variance + z.variance)
        pose = self.follower.pose()
        place = self.place + K * (z.place - self.place)
        self.follower.observe(np.concatenate([shape_parameters(model, z, pose[SHAPE]), place]))
        self.variance = (1 - K) * self.variance
        self.aspect += 0.3 * (z.box[2] / z.box[3] - self.aspect)
        # Somebody half hidden would learn the clothes of whoever hides them.
        self.colours = np.exp(-seconds / COLOUR_MEMORY) * self.colours + z.visible**4 * z.colours
        self.sightings += 1


def new_walker(model: Model, z: Measurement) -> Walker:
    pose = np.concatenate([shape_parameters(model, z, np.zeros(MODES)), z.place])
    return Walker(follow(model, pose), z.variance, z.visible**4 * z.colours, z.box[2] / z.box[3])


def shape_parameters(model: Model, z: Measurement, otherwise: np.ndarray) -> np.ndarray:
    """b = Pᵀ(x − x̄), kept within the three standard deviations that the nets know."""
    if z.controls is None or z.visible < 0.7:
        return otherwise
    most = 3 * np.sqrt(model.shapes.variances)
    return model.shapes.parameters(align(z.controls)[0]).clip(-most, most)


def outline_of(model: Model, pose: np.ndarray) -> np.ndarray:
    """x̄ + P b as control points, (40, 2), in the middle of the pose's box."""
    shape = model.shapes.shape(pose[SHAPE]).reshape(-1, 2)
    return pose[POSITION] + pose[SIZE] * (shape - (shape.min(axis=0) + shape.max(axis=0)) / 2)


def look_ahead(
    model: Model, walkers: Sequence[Walker], ticks: float, steps: int
) -> list[np.ndarray]:
    """Each walker's pose now and after each of some more steps, (steps + 1, 18)."""
    rollouts = [copy(walker.follower) for walker in walkers]
    advance(model, rollouts, steps * ticks)
    return [rollout.at(rollout.now + ticks * np.arange(-steps, 1)) for rollout in rollouts]
