"""A synthetic room, wider than the view, in which a head wanders among drifting balloons.

Everything in it is a flat picture hung at some direction from the camera, and its place is a
function of the time. So any moment can be rendered, from any pose, in any order.
"""

import numpy as np
from numpy.typing import ArrayLike

from marvin.robot import scenery
from marvin.robot.optics import to_degrees, to_pixels

HEAD_WIDTH = 0.8  # as a share of its height
NOISE = 2.0  # the sensor's standard deviation, in grey levels
RATIOS = np.array([1, 2.3, 5.1])  # of the frequencies in a path: not whole, so it never repeats


class RandomPath:
    """A smooth path: in each coordinate, three sine waves about `middle`."""

    def __init__(
        self, rng: np.random.Generator, middle: ArrayLike, reach: ArrayLike, period: float
    ) -> None:
        self.middle = np.asarray(middle)
        self.amplitude = np.outer(np.asarray(reach), [0.65, 0.27, 0.08])
        self.frequency = rng.uniform(0.8, 1.2, self.amplitude.shape) * (RATIOS / period)
        self.phase = rng.uniform(0, 1, self.amplitude.shape)

    def __call__(self, t: float) -> np.ndarray:
        waves = self.amplitude * np.sin(2 * np.pi * (self.frequency * t + self.phase))
        return self.middle + waves.sum(axis=1)


class Room:
    """`seed` picks the furniture, the person and their path.

    They stroll up to `reach` degrees either way, there and back in about `period` seconds.
    """

    def __init__(
        self, seed: int = 0, reach: float = 55.0, period: float = 28.0, balloons: int = 3
    ) -> None:
        rng = np.random.default_rng(seed)
        self.wall = scenery.paint_wall(rng)
        looks = rng.choice(scenery.SKINS), rng.choice(scenery.HAIRS), scenery.any_colour(rng)
        self.person = [scenery.paint_person(turn, *looks) for turn in np.linspace(-1, 1, 9)]
        # A path gives direction across, direction down and height, all in degrees.
        self.head = RandomPath(rng, (0, -2, 12.5), (reach, 9, 3.5), period)
        self.turn = RandomPath(rng, [4], [4], period=9)
        drift = (0, -4, 9), (1.5 * reach, 22, 2), 24  # a balloon's middle, reach and period
        self.balloons = [
            (scenery.paint_balloon(rng), RandomPath(rng, *drift)) for _ in range(balloons)
        ]
        self.noise = NOISE * rng.standard_normal(2**16, dtype=np.float32)

    def render(self, t: float, pose: ArrayLike = (0, 0), width: int = 160) -> np.ndarray:
        """The RGB uint8 frame (3/4 width, width, 3) at `t` seconds, from pose (pan, tilt)."""
        (pan, tilt), height = np.asarray(pose), width * 3 // 4
        across = pan + to_degrees(np.arange(width) + 0.5 - width / 2, width)
        down = tilt + to_degrees(np.arange(height) + 0.5 - height / 2, width)
        frame = np.zeros((height, width, 4), np.float32)
        person = self.person[round(self.turn(t)[0])]
        layers = [(balloon, path(t)) for balloon, path in self.balloons]
        layers.insert(-1, (person, self.head(t)))  # the last balloon passes in front
        for picture, (x, y, size) in [(self.wall, np.array([0, 0, 1])), *layers]:
            overlay(frame, picture, (across - x) / size, (down - y) / size)
        shift = round(t * 104729)  # one array of noise, rolled by another amount at each time
        noise = np.resize(np.roll(self.noise, shift), (height, width, 3))
        return np.clip(frame[..., :3] + noise, 0, 255).astype(np.uint8)

    def box(self, t: float, pose: ArrayLike = (0, 0), width: int = 160) -> np.ndarray:
        """The head's true (x, y, w, h) in that frame. It may lie outside the view."""
        *direction, size = self.head(t)
        angle, half = direction - np.asarray(pose), size * np.array([HEAD_WIDTH, 1]) / 2
        near, far = to_pixels(angle - half, width), to_pixels(angle + half, width)
        return np.concatenate([near + (width / 2, width * 3 // 4 / 2), far - near])


def overlay(frame: np.ndarray, picture: scenery.Canvas, x: np.ndarray, y: np.ndarray) -> None:
    """Lay `picture` over `frame`, whose columns look at its points x (W,), and rows at y (H,)."""
    columns = slice(*np.searchsorted(x, picture.x[[0, -1]]))
    rows = slice(*np.searchsorted(y, picture.y[[0, -1]]))
    i = np.rint((y[rows] - picture.y[0]) * picture.detail).astype(int)
    j = np.rint((x[columns] - picture.x[0]) * picture.detail).astype(int)
    seen = picture.pixels.reshape(-1, 4).take(i[:, None] * len(picture.x) + j, axis=0)
    frame[rows, columns] *= 1 - seen[..., 3:]
    frame[rows, columns] += seen


def film(
    count: int, seed: int = 0, fps: float = 5.0, width: int = 160, balloons: int = 2
) -> tuple[np.ndarray, np.ndarray]:
    """A clip from a fixed camera, with the head always in view.

    Returns RGB uint8 frames (count, 3/4 width, width, 3) and true boxes (count, 4): x, y, w, h.
    """
    room, times = Room(seed, reach=25, period=16, balloons=balloons), np.arange(count) / fps
    frames = np.array([room.render(t, width=width) for t in times])
    return frames, np.array([room.box(t, width=width) for t in times])
