"""How tall a person looks at each row of the image, learned from the people who are found.

On flat ground, height in the image is a straight line in the row of the feet. A pigeon, or a
figure on a poster, is far from that line.
"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from xuhogg.detector.detection import Detection

SURE = 0.65  # the score of those who place the line
ENOUGH = 25  # of them, and the share that must lie near it
MOSTLY = 0.7
NEAR = 0.2  # in log height: how much adults differ, with the detector's error
CHILD, GIANT = -0.45, 0.3  # log heights beyond which a score begins to fall
FALL = 0.4  # and how much further it takes to lose two fifths of it


def fit_line(feet: np.ndarray, heights: np.ndarray) -> np.ndarray | None:
    """Slope and intercept by RANSAC, or None if the people lie along no one line."""
    if len(feet) < ENOUGH:
        return None
    i, j = np.random.default_rng(0).integers(len(feet), size=(2, 100))
    run = feet[i] - feet[j]
    slopes = ((heights[i] - heights[j]) * run / (run**2 + 1)).clip(0, 3)
    errors = (heights[i, None] + slopes[:, None] * (feet - feet[i, None])) / heights - 1
    near = np.abs(errors[np.minimum(errors**2, NEAR**2).sum(axis=1).argmin()]) < NEAR
    # People who all stand at one distance say nothing about the slope.
    if near.mean() < MOSTLY or np.ptp(np.log(np.quantile(heights[near], [0.05, 0.95]))) < NEAR:
        return None
    return np.polyfit(feet[near], heights[near], 1, w=1 / heights[near])


def in_perspective(steps: Sequence[list[Detection]]) -> list[list[Detection]]:
    """The same detections, with lower scores for those of an unlikely size for their place."""
    sure = [d.whole for found in steps for d in found if d.score > SURE and d.visible > 0.7]
    _, tops, _, heights = np.reshape(sure, (-1, 4)).T
    if (line := fit_line(tops + heights, heights)) is None:
        return list(steps)

    def doubted(d: Detection) -> Detection:
        _, top, _, height = d.whole
        # The error in a box's height moves its feet too, so allow the nearest of three rows.
        usual = np.maximum(np.polyval(line, top + height * np.array([0.85, 1.15])), 1)
        tallest, shortest = np.log(height / np.sort(usual))
        excess = max(CHILD - tallest, shortest - GIANT, 0)
        return replace(d, score=d.score * max(float(np.exp(-0.5 * (excess / FALL) ** 2)), 0.5))

    return [list(map(doubted, found)) for found in steps]
