"""Appearance: histograms of colour, one for each quarter of a person's height."""

import numpy as np

BRIGHTNESS_EDGES = [25, 50, 85, 130, 185]  # finer among the dark, as most coats are
TINT_EDGES = [-0.3, -0.1, 0.1, 0.3]  # as shares of the brightness, which shade leaves alone
TINTS = len(TINT_EDGES) + 1
COLOURS = (len(BRIGHTNESS_EDGES) + 1) * TINTS**2
BANDS = 4
DOWN, ACROSS = np.linspace(0.08, 0.88, 10 * BANDS), np.linspace(0.27, 0.73, 10)  # within a box


def count_colours(frame: np.ndarray, box: np.ndarray) -> np.ndarray:
    """Histograms, (BANDS, COLOURS), of the middle of a box, as far as it is in the RGB frame."""
    y, x = (
        np.floor(box[1] + box[3] * DOWN).astype(int),
        np.floor(box[0] + box[2] * ACROSS).astype(int),
    )
    rows, x = np.flatnonzero((y >= 0) & (y < len(frame))), x[(x >= 0) & (x < frame.shape[1])]
    red, green, blue = frame[np.ix_(y[rows], x)].transpose(2, 0, 1).astype(np.float32)
    brightness = (red + green + blue) / 3
    redness = np.digitize((red - green) / (brightness + 30), TINT_EDGES)
    blueness = np.digitize((blue - (red + green) / 2) / (brightness + 30), TINT_EDGES)
    colour = (np.digitize(brightness, BRIGHTNESS_EDGES) * TINTS + redness) * TINTS + blueness
    band = rows[:, None] * BANDS // len(DOWN)
    counts = np.bincount((band * COLOURS + colour).ravel(), minlength=BANDS * COLOURS)
    return counts.reshape(BANDS, COLOURS).astype(float)


def likeness(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    """Bhattacharyya's coefficient Σ √(p·q), over the bands that both show: 1 for the same clothes.

    a is (n, BANDS, COLOURS) and b is (m, BANDS, COLOURS). Returns (n, m).
    """
    p, q = (np.sqrt(c / np.maximum(c.sum(axis=2, keepdims=True), 1e-9)) for c in (a, b))
    shown = p.any(axis=2).astype(float) @ q.any(axis=2).T
    return np.tensordot(p, q, axes=([1, 2], [1, 2])) / np.maximum(shown, 1)
