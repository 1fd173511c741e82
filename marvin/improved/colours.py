"""The colour model: histogram back-projection. A head that turns or blurs keeps its colours."""

from functools import lru_cache

import numpy as np

from marvin.correlation import K
from marvin.improved.features import gaussian_matrix
from marvin.improved.window import HEAD

BINS = 8 * 16 * 16  # coarse in Y, which changes with the light, and fine in U and V
BIN_WIDTH = np.array([32, 3.5, 5], dtype=np.float32)[:, None, None]
BIN_OF_ZERO = np.array([0, 8.5, 8.5], dtype=np.float32)[:, None, None]  # grey is mid-bin


def colour_bins(cells: np.ndarray) -> np.ndarray:
    """Y, U, V (3, h, w) → the number of each cell's bin (h, w)."""
    Y, U, V = (cells / BIN_WIDTH + BIN_OF_ZERO).clip(0, 15).astype(np.int16)
    return (Y * 16 + U) * 16 + V


def histograms(bins: np.ndarray, i: float, j: float) -> np.ndarray:
    """The share of each colour inside and outside the head at unit (i, j): (2, BINS)."""
    down = np.arange(bins.shape[0]) - (i + (K - 1) / 2)
    across = np.arange(bins.shape[1]) - (j + (K - 1) / 2)
    radius = np.hypot(down[:, None], across) / (HEAD / 2)
    regions = bins[radius < 0.9], bins[radius > 1.25]  # the rim between is a bit of both
    return np.array(
        [np.bincount(region, minlength=BINS) / len(region) for region in regions], np.float32
    )


def colour_map(bins: np.ndarray, counts: np.ndarray) -> np.ndarray:
    """P(head | colour), averaged over a head at each unit: (h, w) → (h − 15, w − 15)."""
    inside, outside = counts
    belongs = (inside / (inside + outside + 1e-3)).take(bins)  # a colour never seen gets 0
    down, across = (patch_means(n) for n in bins.shape)
    return down @ belongs @ across.T


@lru_cache(maxsize=32)
def patch_means(n: int) -> np.ndarray:
    """The (n − 15, n) matrix of Gaussian means around the middle of each kernel's patch."""
    means = gaussian_matrix(n, n, 0.3 * HEAD)[K // 2 - 1 : n - K // 2 + 1]
    return (means[:-1] + means[1:]) / 2  # a patch of even size has its middle between two cells
