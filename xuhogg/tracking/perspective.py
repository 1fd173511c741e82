"""How tall a person looks at each row of the image, learned from the people who pass.

On flat ground, height in the image is a straight line in the row of the feet:

    height = typical + slope · (feet − middle)
"""

from collections import deque

import numpy as np

SPREAD = 0.08  # how much adults' heights differ, as a share of the height
MAX_SLOPE = 0.5  # the prior's standard deviation for the slope
ALIKE = 10  # successive samples of one walker say little more than one does


class Perspective:
    """A robust line through the latest (feet, height) samples, with its uncertainty."""

    def __init__(self) -> None:
        self.samples: deque[tuple[float, float]] = deque(maxlen=1000)
        self.middle = self.typical = self.slope = 0.0
        self.slope_variance = MAX_SLOPE**2
        self.tall = 1.0  # the stature of the taller people: well above 1 where most are children

    @property
    def known(self) -> bool:
        return self.typical > 0

    def fit(self) -> None:
        """Least squares, reweighted so that a pair taken for one person hardly counts."""
        if len(self.samples) < 3:
            return
        feet, heights = np.array(self.samples).T
        weights = np.ones(len(feet))
        for _ in range(6):
            self.middle = weights @ feet / weights.sum()
            self.typical = weights @ heights / weights.sum()
            rows, noise = feet - self.middle, ALIKE * (SPREAD * self.typical) ** 2
            self.slope_variance = 1 / (MAX_SLOPE**-2 + weights @ rows**2 / noise)
            self.slope = self.slope_variance * (weights @ (rows * heights)) / noise
            errors = heights - self.typical - self.slope * rows
            weights = 1 / (1 + (errors / (SPREAD * self.typical)) ** 2)
        statures = heights / np.maximum(heights - errors, 1)
        self.tall = max(float(np.quantile(statures, 0.8)) - SPREAD, 1)

    def height(self, feet: float) -> float:
        """The usual height, in pixels, of somebody who stands on this row."""
        return max(self.typical + self.slope * (feet - self.middle), 1.0)

    def stature(self, feet: float, height: float) -> float:
        """A height as a share of the usual one."""
        return height / self.height(feet) if self.known else 1.0

    def height_below(self, head: float) -> float:
        """The height of somebody whose head is at this row: solves h = height(head + h)."""
        return max(self.typical + self.slope * (head - self.middle), 1.0) / max(1 - self.slope, 0.2)

    def surprise(self, feet: float, height: float) -> float:
        """By how many standard deviations this is too tall (+) or too short (−)."""
        if not self.known:
            return 0.0
        expected = self.height(feet)
        variance = (SPREAD * expected) ** 2 + self.slope_variance * (feet - self.middle) ** 2
        return float((height - expected) / np.sqrt(variance))
