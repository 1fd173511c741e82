"""Which peak of the paper's saliency map is worth a saccade.

The paper's net looks at each frame afresh, so now and then a flowerpot wins. On a fixed camera
that costs one frame. A robot that turns to the flowerpot may lose the head for good. So it
keeps to the peak near where the head was, until a rival has made its case. The net, its
learning and its estimates are left as they are.
"""

import math

import numpy as np

from marvin.robot.optics import to_degrees

REACH = 4.0  # degrees: the spread of the window round the head's last direction
NEAR = 6.0  # degrees: a winner this close to that direction is the head
WALKED = 6.0  # degrees that a rival must travel, which furniture does not
FAINT, STRONG = 0.5, 0.9  # shares of the head's usual saliency
MEMORY = 2.0  # seconds over which that is averaged
NEWCOMER = 1.2  # a winner this much stronger than the last, in the same view, has just come in


class Attention:
    """Directions are (pan, tilt) in degrees, in the room and not in the image."""

    def __init__(self) -> None:
        self.direction = np.zeros(2)  # where the head was last seen,
        self.seen = -math.inf  # when,
        self.usual = 0.0  # and how salient it has been
        self.best, self.pose = math.inf, np.zeros(2)  # the last winner's saliency, and whence
        self.rival: tuple[np.ndarray, np.ndarray] | None = None  # where it first won, and last

    def choose(
        self, saliency: np.ndarray, winner: np.ndarray, pose: np.ndarray, t: float
    ) -> np.ndarray | None:
        """The head's direction, or None if it is lost. `saliency` (H, W) was seen from `pose`."""
        choice, strength = winner, float(saliency.max())
        is_new = strength > NEWCOMER * max(self.best, self.usual) and np.array_equal(
            pose, self.pose
        )
        self.best, self.pose = strength, pose
        if math.dist(winner, self.direction) < NEAR:
            self.rival = None
        elif not (self.has_walked(winner) or is_new):
            near, near_strength = peak_near(saliency, pose, self.direction)
            if near_strength > FAINT * (self.usual or strength):
                choice, strength = near, near_strength
            elif strength < STRONG * self.usual:
                return None  # nothing here, and nothing elsewhere as good as the head was
        if strength < FAINT * self.usual:
            return None
        share = min(t - self.seen, 0.2) / MEMORY if self.usual else 1
        self.usual += share * (strength - self.usual)
        self.direction, self.seen = choice, t
        return choice

    def has_walked(self, winner: np.ndarray) -> bool:
        """Whether the far winner has won frame after frame while it moved, as a person would."""
        if self.rival is None or math.dist(winner, self.rival[1]) > REACH:
            self.rival = winner, winner
        self.rival = self.rival[0], winner
        return math.dist(*self.rival) > WALKED

    def reset(self, direction: np.ndarray) -> None:
        """A teacher has shown where the head is, and its saliency may have changed."""
        self.direction, self.usual, self.best, self.rival = direction, 0.0, math.inf, None


def peak_near(
    saliency: np.ndarray, pose: np.ndarray, direction: np.ndarray
) -> tuple[np.ndarray, float]:
    """The direction and saliency of the best pixel under a Gaussian window on `direction`."""
    height, width = saliency.shape
    pan = pose[0] + to_degrees(np.arange(width) + 0.5 - width / 2, width)
    tilt = pose[1] + to_degrees(np.arange(height) + 0.5 - height / 2, width)
    distance2 = (pan - direction[0]) ** 2 + (tilt[:, None] - direction[1]) ** 2
    i, j = divmod(int(np.argmax(saliency * np.exp(-distance2 / (2 * REACH**2)))), width)
    return np.array([pan[j], tilt[i]]), float(saliency[i, j])
