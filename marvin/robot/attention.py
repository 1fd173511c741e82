"""Gating: which peak of the paper's saliency map is worth a saccade.

The paper's net searches each frame afresh, so now and then a distractor wins. A robot that turns
to it may lose the head for good. So it keeps to the peak near the head's last direction, unless
that fades, or the distant winner moves or has just appeared. The net itself is not changed.
"""

import math

import numpy as np

from marvin.robot.optics import to_degrees
from marvin.robot.settings import FAINT, GATE, MIN_TRAVEL, ONSET, SPREAD, STRONG, TIME_CONSTANT


class Attention:
    """Directions are (pan, tilt) in degrees, in the room and not in the image."""

    def __init__(self) -> None:
        self.direction = np.zeros(2)  # where the head was last seen,
        self.seen = -math.inf  # when,
        self.usual = 0.0  # and how salient it has been
        self.best, self.pose = math.inf, np.zeros(2)  # the last winner's saliency and pose
        self.candidate: tuple[np.ndarray, np.ndarray] | None = None  # first and last place

    def choose(
        self, saliency: np.ndarray, winner: np.ndarray, pose: np.ndarray, t: float
    ) -> np.ndarray | None:
        """The head's direction, or None if it is lost. `saliency` (H, W) was seen from `pose`."""
        choice, strength = winner, float(saliency.max())
        is_new = strength > ONSET * max(self.best, self.usual) and all(pose == self.pose)
        self.best, self.pose = strength, pose
        if math.dist(winner, self.direction) < GATE:
            self.candidate = None
        elif not (self.has_moved(winner) or is_new):
            near, near_strength = peak_near(saliency, pose, self.direction)
            if near_strength > FAINT * (self.usual or strength):
                choice, strength = near, near_strength
            elif strength < STRONG * self.usual:
                return None  # nothing here, and nothing elsewhere as good as the head was
        if strength < FAINT * self.usual:
            return None
        share = min(t - self.seen, 0.2) / TIME_CONSTANT if self.usual else 1
        self.usual += share * (strength - self.usual)
        self.direction, self.seen = choice, t
        return choice

    def has_moved(self, winner: np.ndarray) -> bool:
        """Whether the far winner has won frame after frame while it moved, as a person would."""
        if self.candidate is None or math.dist(winner, self.candidate[1]) > SPREAD:
            self.candidate = winner, winner
        self.candidate = self.candidate[0], winner
        return math.dist(*self.candidate) > MIN_TRAVEL

    def reset(self, direction: np.ndarray) -> None:
        """A teacher has shown where the head is, and its saliency may have changed."""
        self.direction, self.usual, self.best, self.candidate = direction, 0.0, math.inf, None


def peak_near(
    saliency: np.ndarray, pose: np.ndarray, direction: np.ndarray
) -> tuple[np.ndarray, float]:
    """The direction and saliency of the best pixel under a Gaussian window on `direction`."""
    height, width = saliency.shape
    pan = pose[0] + to_degrees(np.arange(width) + 0.5 - width / 2, width)
    tilt = pose[1] + to_degrees(np.arange(height) + 0.5 - height / 2, width)
    distance2 = (pan - direction[0]) ** 2 + (tilt[:, None] - direction[1]) ** 2
    i, j = divmod(int(np.argmax(saliency * np.exp(-distance2 / (2 * SPREAD**2)))), width)
    return np.array([pan[j], tilt[i]]), float(saliency[i, j])
