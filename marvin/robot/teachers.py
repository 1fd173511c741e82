"""The paper's two teachers. Each can only say one thing: "the head is in the centre now"."""

import math

import numpy as np

from marvin.robot.gaze import Gaze
from marvin.robot.settings import CONE, NOD, NOD_SPEED, PAUSE, SLACK, SWEEP_SPEED


class Steering:
    """The user turns the camera by hand. Where they leave it, the head is in the centre."""

    def __init__(self, gaze: Gaze) -> None:
        self.gaze = gaze
        self.latest: float | None = None  # when they last steered, while they are in control
        self.blocked = False

    def steer(self, pan: float, tilt: float, now: float) -> None:
        """Turn by these degrees. Pressing against a limit does not centre anything."""
        mount = self.gaze.mount
        pose = mount.clamp(mount.pose + (pan, tilt))
        self.blocked = np.array_equal(pose, mount.pose)
        self.latest = now
        if not self.blocked:
            self.gaze.turn(pose, now)

    def teaches(self, t: float) -> bool:
        """True once, for the first frame at rest after the user has let go."""
        if self.latest is None or t < self.latest + PAUSE or not self.gaze.at_rest(t):
            return False
        self.latest = None
        return not self.blocked


class Infrared:
    """The detector fires while the beacon is straight ahead."""

    def __init__(self, gaze: Gaze) -> None:
        self.gaze = gaze
        self.since = math.inf  # when it began to fire without a break

    def teaches(self, t: float) -> bool:
        """Whether the detector has fired ever since the frame read at time t was taken."""
        self.since = min(self.since, t) if self.gaze.mount.sees_beacon() else math.inf
        return self.since <= t - self.gaze.lag + SLACK and self.gaze.at_rest(t)

    @staticmethod
    def in_cone(angles: np.ndarray) -> bool:
        """Whether the detector would fire for a beacon at this (pan, tilt) from its axis."""
        return bool(np.hypot(*angles) <= CONE)

    def sweep(self, now: float) -> None:
        """Search from side to side, nodding, and stop for as long as the detector fires."""
        if self.since == math.inf:
            pan = zigzag(SWEEP_SPEED * now, self.gaze.mount.low[0], self.gaze.mount.high[0])
            self.gaze.turn((pan, zigzag(NOD_SPEED * now, -NOD, NOD)), now)


def zigzag(distance: float, low: float, high: float) -> float:
    """A triangle wave: the place after `distance` from 0, turning back at `low` and `high`."""
    span = high - low
    return high - abs((distance - low) % (2 * span) - span) if span else low
