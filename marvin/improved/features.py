"""HOG-like features: gradients binned by orientation, and Y, U and V, all contrast-normalised."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from marvin.improved.settings import NOISE
from marvin.improved.window import SearchWindow, sampling_matrix

ANGLES = np.arange(0, 360, 45)
DIRECTIONS = np.stack([np.cos(np.radians(ANGLES)), np.sin(np.radians(ANGLES))], axis=1)
CHANNELS = ("Y", "U", "V", *(f"{angle}°" for angle in ANGLES))

# An edge excites the directions within 45° of its own: cos(angle between) − cos 45°, scaled to 1.
TUNING = np.column_stack([DIRECTIONS, np.full(8, -np.sqrt(0.5))]) / (1 - np.sqrt(0.5))


def resample(
    yuv: np.ndarray, window: SearchWindow, zooms: Sequence[float]
) -> tuple[np.ndarray, np.ndarray]:
    """Resample the frame (3, H, W) in a window, enlarged by each of S `zooms`.

    Returns the cells' colours (S, 3, h, w), and Y at two samples to a cell, with a rim of one
    sample for taking differences: (S, 2h + 2, 2w + 2).
    """
    (x, y), (h, w) = window.centre.tolist(), (window.rows, window.columns)
    steps_x, steps_y = np.outer(window.cell / 2, zooms).tolist()
    down, rows = sampling_matrix(y, steps_y, 2 * h + 2, yuv.shape[1])
    across, columns = sampling_matrix(x, steps_x, 2 * w + 2, yuv.shape[2])
    seen = yuv[:, rows, columns]
    fine = down @ seen[0] @ across.mT
    down, across = pooling_matrix(h) @ down[:, 1:-1], pooling_matrix(w) @ across[:, 1:-1]
    return down[:, None] @ seen @ across[:, None].mT, fine


def oriented_edges(Y: np.ndarray) -> np.ndarray:
    """Each cell's histogram of oriented gradients: Y (S, 2h + 2, 2w + 2) → (S, 8, h, w)."""
    dx = Y[:, 1:-1, 2:] - Y[:, 1:-1, :-2]
    dy = Y[:, 2:, 1:-1] - Y[:, :-2, 1:-1]
    S, height, width = dx.shape
    slopes = np.concatenate([dx, dy, np.sqrt(dx * dx + dy * dy)], axis=1).reshape(S, 3, -1)
    edges = np.maximum(TUNING.astype(np.float32) @ slopes, 0).reshape(S, 8, height, width)
    return separable(edges, pooling_matrix(height // 2), pooling_matrix(width // 2))


def features(cells: np.ndarray, fine: np.ndarray, edges: bool = True) -> np.ndarray:
    """The channels A (S, 11, h, w) of what `resample` returned; only Y, U and V without `edges`."""
    colours = cells - blur(cells, 4)
    channels = [
        normalise_contrast(colours[:, :1], 3) / 4,
        normalise_contrast(colours[:, 1:], 3) / 2,
    ]
    if edges:
        strength = normalise_contrast(oriented_edges(fine), 1.5)
        channels.append(strength - blur(strength, 4))
    return np.concatenate(channels, axis=1)


def normalise_contrast(A: np.ndarray, sigma: float) -> np.ndarray:
    """Local contrast normalisation: divide (S, C, h, w) by its rms within about `sigma` cells.

    A head then looks the same in shadow as in sun. NOISE keeps flat and grey regions near zero.
    """
    energy = blur((A * A).sum(axis=1, keepdims=True), sigma)
    return A / (np.sqrt(energy) + NOISE)


def blur(A: np.ndarray, sigma: float) -> np.ndarray:
    """The Gaussian mean around each cell of (..., h, w)."""
    h, w = A.shape[-2:]
    return separable(A, gaussian_matrix(h, h, sigma), gaussian_matrix(w, w, sigma))


def separable(A: np.ndarray, down: np.ndarray, across: np.ndarray) -> np.ndarray:
    """A separable filter, down·A·acrossᵀ, on each image of A (..., h, w)."""
    rows = A.reshape(-1, A.shape[-1]) @ across.T
    return down @ rows.reshape(*A.shape[:-1], -1)


def pooling_matrix(n: int) -> np.ndarray:
    """The (n, 2n) matrix that averages samples into cells, which overlap a little."""
    return gaussian_matrix(n, 2 * n, 0.9)


@lru_cache(maxsize=128)
def gaussian_matrix(rows: int, columns: int, sigma: float) -> np.ndarray:
    """A matrix whose rows are Gaussians that sum to 1, evenly spaced along its columns."""
    centres = (np.arange(rows) + 0.5) * columns / rows
    distance = (np.arange(columns) + 0.5 - centres[:, None]) / sigma
    weights = np.exp(-(distance**2) / 2) * (np.abs(distance) < 4)  # tiny floats are slow
    return np.asfortranarray(weights / weights.sum(axis=1, keepdims=True), dtype=np.float32)
