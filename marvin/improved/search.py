"""Eqs. 2-3, improved: the saliency map of a window, and the best place and scale in it."""

from dataclasses import dataclass

import numpy as np

from marvin.correlation import K, Level, filtered_spectrum, transform_back
from marvin.improved.colours import colour_bins, colour_map, histograms
from marvin.improved.features import features, resample
from marvin.improved.ideas import Ideas
from marvin.improved.learning import Statistics, desired_response, sample_statistics
from marvin.improved.settings import COLOUR_WEIGHT, PRIOR_FLOOR, SCALE_STEP
from marvin.improved.window import SearchWindow

TEMPLATE = 6  # cells across the middle of the head


@dataclass(frozen=True)
class FeatureMap:
    """The features of each cell of a search window."""

    window: SearchWindow
    level: Level  # the channels (C, h, w) and their spectrum
    bins: np.ndarray  # (h, w): each cell's colour

    def middle(self, i: float, j: float) -> np.ndarray:
        """The channels (C, 6, 6) in the middle of unit (i, j)'s patch."""
        top, left = round(i) + (K - TEMPLATE) // 2, round(j) + (K - TEMPLATE) // 2
        return self.level.A[:, top : top + TEMPLATE, left : left + TEMPLATE]

    def statistics(self, i: float, j: float) -> Statistics:
        """What there is to learn from this window, if the head is at unit (i, j)."""
        return sample_statistics(self.level, desired_response(i, j), histograms(self.bins, i, j))


@dataclass(frozen=True)
class Peak:
    """The winner of a saliency map."""

    feature_map: FeatureMap
    i: float
    j: float
    point: np.ndarray  # the same place as (x, y)
    height: float  # of the filter's map alone, which was taught to be 1 on the head
    score: float  # with colour and the prior, to compare it with other peaks


def extract(yuv: np.ndarray, window: SearchWindow, edges: bool = True) -> FeatureMap:
    cells, fine = resample(yuv, window, [1])
    return FeatureMap(window, Level(features(cells, fine, edges)[0]), colour_bins(cells[0]))


def saliency(feature_map: FeatureMap, W: np.ndarray) -> np.ndarray:
    """X = Σ_c W_c ⋆ A_c, (h − 15, w − 15). Without eq. 2's tanh the c's are part of the W's."""
    # Adding the spectra first leaves one inverse transform to do, and not one for each channel.
    return transform_back(feature_map.level, filtered_spectrum(feature_map.level, W).sum(axis=0))


def motion_prior(window: SearchWindow, centre: np.ndarray, spread: float) -> np.ndarray:
    """A Gaussian over the map's units: 1 at `centre`, with a deviation of `spread` pixels."""
    (x, y), (step_x, step_y) = (window.point(0, 0) - centre).tolist(), window.cell.tolist()
    down = y + step_y * np.arange(window.rows - K + 1, dtype=np.float32)
    across = x + step_x * np.arange(window.columns - K + 1, dtype=np.float32)
    bump = np.exp(np.add.outer(down * down, across * across) * float(-0.5 / spread**2))
    return PRIOR_FLOOR + (1 - PRIOR_FLOOR) * bump


def find_peak(
    feature_map: FeatureMap,
    W: np.ndarray,
    colours: np.ndarray,
    last: np.ndarray,
    spread: float,
    ideas: Ideas,
) -> Peak:
    """Eq. 3, with the head's colours, and a prior `spread` pixels wide around its `last` place."""
    score = X = saliency(feature_map, W)
    if ideas.colour:
        score = score + COLOUR_WEIGHT * colour_map(feature_map.bins, colours)
    if ideas.prior:
        score = score * motion_prior(feature_map.window, last, spread)
    i, j = divmod(int(score.argmax()), X.shape[1])
    height, di, dj = float(X[i, j]), 0.0, 0.0
    if ideas.sub_pixel and 0 < i < X.shape[0] - 1 and 0 < j < X.shape[1] - 1:
        # Colour and the prior are too broad to say just where the peak is: ask X alone.
        (_, up, _), (left, _, right), (_, down, _) = X[i - 1 : i + 2, j - 1 : j + 2].tolist()
        di, dj = vertex(up, height, down), vertex(left, height, right)
        height += (di * (down - up) + dj * (right - left)) / 4  # the parabolas' rise
    point = feature_map.window.point(i + di, j + dj)
    return Peak(feature_map, i + di, j + dj, point, height, float(score[i, j]))


def vertex(before: float, middle: float, after: float) -> float:
    """Where, from −1 to 1, the parabola through three values at −1, 0 and 1 is highest."""
    bend = before - 2 * middle + after
    if bend >= 0:
        return float(np.sign(after - before))
    return min(max((before - after) / (2 * bend), -1.0), 1.0)


def scale_change(yuv: np.ndarray, head: SearchWindow, W: np.ndarray, edges: bool = True) -> float:
    """How much larger the head is than we thought, from a pyramid of three 16x16 patches."""
    patches = features(*resample(yuv, head, [1 / SCALE_STEP, 1, SCALE_STEP]), edges)
    X = patches.reshape(3, -1) @ W.ravel()  # eq. 1, for one unit at each scale
    return SCALE_STEP ** (0.8 * vertex(*X.tolist()))  # most of the way, as the measurement is noisy
