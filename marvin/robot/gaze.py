"""Saccades: quick turns that bring the head to the middle of the view, with rests between.

The loop has dead time. Until a frame shows the end of the last turn, the error in it has
already been corrected, and correcting it again would make the mount oscillate.
"""

import math

import numpy as np
from numpy.typing import ArrayLike

from marvin.robot.mount import Axis, Mount
from marvin.robot.settings import DEAD_ZONE, LAG


class Gaze:
    """Turns the mount, and knows which frames were taken at rest. Times are in seconds."""

    def __init__(self, mount: Mount, lag: float = LAG, dead_zone: float = DEAD_ZONE) -> None:
        self.mount, self.lag, self.dead_zone = mount, lag, dead_zone
        self.arrival = -math.inf  # when the servos end their latest turn

    def at_rest(self, t: float) -> bool:
        """Whether the frame read at time t was taken after the latest turn, from `mount.pose`."""
        return t - self.lag >= self.arrival

    def turn(self, pose: ArrayLike, now: float) -> None:
        """Start towards (pan, tilt), once any turn under way is allowed for."""
        self.arrival = max(now, self.arrival) + self.mount.move(pose)

    def saccade(self, direction: ArrayLike, now: float) -> bool:
        """Turn to `direction` if that is worth it, and say whether it was."""
        # Clamp first: a head beyond the limit would otherwise ask for the same turn for ever.
        pose = self.mount.clamp(direction)
        if np.abs(pose - self.mount.pose).max() <= self.dead_zone:
            return False
        self.turn(pose, now)
        return True


class NoBoard:
    """The `Board` of a fixed camera."""

    def pulse(self, pin: int, microseconds: float) -> None:
        pass

    def is_high(self, pin: int) -> bool:
        return True

    def listen(self) -> None:
        pass


def fixed_gaze() -> Gaze:
    """The gaze of a fixed camera: its limits are 0°, so no turn is ever worth making."""
    return Gaze(Mount(NoBoard(), Axis(0, low=0, high=0), Axis(1, low=0, high=0)), lag=0)
