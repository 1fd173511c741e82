"""Eqs. 2-3, improved: the saliency map of a window, and the best place and scale in it."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from marvin.correlation import K, Level, filtered_spectrum, transform_back
from marvin.improved.colours import colour_bins, colour_map
from marvin.improved.features import cut, features
from marvin.improved.ideas import Ideas
from marvin.improved.window import Window

COLOUR = 0.3  # the colour map's weight, beside the kernels' 1
FACE = 6  # cells across the middle of the head
ZOOM = 1.06  # the ratio between the scales that are tried for the head's size


@dataclass(frozen=True)
class Sight:
    """What was seen through a window."""

    window: Window
    level: Level  # the channels (C, h, w) and their spectrum
    bins: np.ndarray  # (h, w): each cell's colour


@dataclass(frozen=True)
class Peak:
    """The winner of a sight's map."""

    sight: Sight
    i: float
    j: float
    height: float  # of the kernels' map alone, which was taught to be 1 on the head
    score: float  # with colour and the prior, to compare it with other peaks

    @cached_property
    def point(self) -> np.ndarray:
        return self.sight.window.point(self.i, self.j)

    @property
    def face(self) -> np.ndarray:
        return middle(self.sight, self.i, self.j)


def look(yuv: np.ndarray, window: Window, edges: bool = True) -> Sight:
    cells, fine = cut(yuv, window, [1])
    return Sight(window, Level(features(cells, fine, edges)[0]), colour_bins(cells[0]))


def middle(sight: Sight, i: float, j: float) -> np.ndarray:
    """The channels (C, 6, 6) in the middle of unit (i, j)'s patch."""
    top, left = round(i) + (K - FACE) // 2, round(j) + (K - FACE) // 2
    return sight.level.A[:, top : top + FACE, left : left + FACE]


def saliency(sight: Sight, W: np.ndarray) -> np.ndarray:
    """X = Σ_c W_c ⋆ A_c, (h − 15, w − 15). Without eq. 2's tanh the c's are part of the W's."""
    # Adding the spectra first leaves one inverse transform to do, and not one for each channel.
    return transform_back(sight.level, filtered_spectrum(sight.level, W).sum(axis=0))


def nearness(window: Window, centre: np.ndarray, spread: float) -> np.ndarray:
    """A Gaussian over the map's units: 1 at `centre`, with a deviation of `spread` pixels."""
    (x, y), (step_x, step_y) = (window.point(0, 0) - centre).tolist(), window.cell.tolist()
    down = y + step_y * np.arange(window.rows - K + 1, dtype=np.float32)
    across = x + step_x * np.arange(window.columns - K + 1, dtype=np.float32)
    return np.exp(np.add.outer(down * down, across * across) * float(-0.5 / spread**2))


def find(
    sight: Sight, W: np.ndarray, colours: np.ndarray, last: np.ndarray, spread: float, ideas: Ideas
) -> Peak:
    """Eq. 3, with the head's colours, and a prior `spread` pixels wide around its `last` place."""
    score = X = saliency(sight, W)
    if ideas.colour:
        score = score + COLOUR * colour_map(sight.bins, colours)
    if ideas.prior:  # a far-off peak keeps half its score, so it can win if it is twice as good
        score = score * (0.5 + 0.5 * nearness(sight.window, last, spread))
    i, j = divmod(int(score.argmax()), X.shape[1])
    height, di, dj = float(X[i, j]), 0.0, 0.0
    if ideas.sub_pixel and 0 < i < X.shape[0] - 1 and 0 < j < X.shape[1] - 1:
        # Colour and the prior are too broad to say just where the peak is: ask X alone.
        (_, up, _), (left, _, right), (_, down, _) = X[i - 1 : i + 2, j - 1 : j + 2].tolist()
        di, dj = vertex(up, height, down), vertex(left, height, right)
        height += (di * (down - up) + dj * (right - left)) / 4  # the parabolas' rise
    return Peak(sight, i + di, j + dj, height, float(score[i, j]))


def vertex(before: float, middle: float, after: float) -> float:
    """Where, from −1 to 1, the parabola through three values at −1, 0 and 1 is highest."""
    bend = before - 2 * middle + after
    if bend >= 0:
        return float(np.sign(after - before))
    return min(max((before - after) / (2 * bend), -1.0), 1.0)


def growth(yuv: np.ndarray, head: Window, W: np.ndarray, edges: bool = True) -> float:
    """How much larger the head is than we thought, from a pyramid of three 16x16 patches."""
    patches = features(*cut(yuv, head, [1 / ZOOM, 1, ZOOM]), edges)
    X = patches.reshape(3, -1) @ W.ravel()  # eq. 1, for one unit at each scale
    return ZOOM ** (0.8 * vertex(*X.tolist()))  # most of the way, as the measurement is noisy
