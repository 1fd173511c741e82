"""Small nets and clips for Marvin's tests."""

import numpy as np
from hypothesis import strategies as st

from marvin.correlation import Level
from marvin.method import Head
from marvin.pyramid import pyramid
from marvin.saliency import Weights

seeds = st.integers(0, 2**32 - 1)


class Unmoving:
    """Stays wherever it was last told the head is."""

    x = y = 0.0

    def step(self, frame):
        return Head(self.x, self.y, 1.0, 1.0, 1.0)

    def correct(self, x, y, size=None):
        self.x, self.y = x, y


def random_net(seed, shape=(64, 72), gain=1.0, scales=3):
    """Levels and weights in float64. Ā and X have a spread of about `gain`."""
    rng = np.random.default_rng(seed)
    levels = [Level(A) for A in pyramid(rng.normal(size=(4, *shape)), scales)]
    W, c, c0 = rng.normal(size=(4, 16, 16)) / 16, rng.normal(size=4) / 2, rng.normal(size=()) / 2
    return levels, Weights(gain * W, gain * c, np.array(c0))


def moving_face(count=12, height=120, width=160):
    """A face-like disc crossing a textured wall: frames, and their boxes."""
    rng = np.random.default_rng(0)
    wall = rng.integers(60, 120, (15, 20, 3), dtype=np.uint8)
    rows, columns = np.arange(height) * 15 // height, np.arange(width) * 20 // width
    y, x = np.indices((height, width)) + 0.5
    radius = np.sqrt(height * width) / 18
    frames, boxes = [], []
    for t in np.linspace(0, 1, count):
        cx, cy = width * (0.35 + 0.2 * t), height * (0.55 - 0.1 * t)
        frame = wall[rows][:, columns]
        disc = np.hypot(x - cx, y - cy) < radius
        frame[disc] = (235, 170, 140)
        frame[disc & (y < cy - radius / 2)] = (30, 20, 10)
        frames.append(frame)
        boxes.append((cx - radius, cy - radius, 2 * radius, 2 * radius))
    return np.array(frames), np.array(boxes)
