"""What a pixel shows, as one small number, and how likely each walker is to show it.

A pixel's symbol is one of 200 colours of the foreground, or BACKGROUND, or UNKNOWN where nobody
could be seen anyway: beyond the image's edge, and behind scenery.
"""

import numpy as np

from xuhogg.tracking.body import CELLS, Body, look_up

BRIGHTNESS_EDGES = [20, 35, 55, 80, 115, 160, 210]  # finer among the dark, as most coats are
TINT_EDGES = [-22, -7, 7, 22]
COLOURS = (len(BRIGHTNESS_EDGES) + 1) * (len(TINT_EDGES) + 1) ** 2
BACKGROUND, UNKNOWN = COLOURS, COLOURS + 1

BANDS = 4  # a body has its own colours in each quarter of its height
MISS = 0.2  # the chance that a pixel of a body looks like background
CLUTTER = 0.1  # the chance that a pixel with nobody on it looks like foreground
DOUBT = 0.12  # the share of a body's pixels that may have anybody's colours

# Likelihoods of a colour are divided by how common it is among all walkers, which changes no ratio.
EMPTY_SCENE = np.array([CLUTTER] * COLOURS + [1 - CLUTTER, 1], dtype=np.float32)


def to_symbols(frame: np.ndarray, mask: np.ndarray) -> np.ndarray:
    """Each pixel's symbol, (H, W), from an RGB frame, (H, W, 3), and its foreground mask."""
    pixels = np.flatnonzero(mask)
    red, green, blue = frame.reshape(-1, 3)[pixels].T.astype(np.float32)
    brightness = np.digitize((red + green + blue) / 3, BRIGHTNESS_EDGES)
    redness = np.digitize(red - green, TINT_EDGES)
    blueness = np.digitize(blue - (red + green) / 2, TINT_EDGES)
    tints = len(TINT_EDGES) + 1
    symbols = np.full(mask.shape, BACKGROUND, dtype=np.uint8)
    symbols.flat[pixels] = (brightness * tints + redness) * tints + blueness
    return symbols


def count_colours(symbols: np.ndarray, body: Body, weights: np.ndarray) -> np.ndarray:
    """Histograms, (BANDS, COLOURS), of the body's cells, each counted `weights` times."""
    under = look_up(symbols, *body.grid(), outside=UNKNOWN)
    bands = zip(under.reshape(BANDS, -1), weights.reshape(BANDS, -1))
    return np.array([np.bincount(z, w, minlength=UNKNOWN + 1)[:COLOURS] for z, w in bands])


def shares(counts: np.ndarray) -> np.ndarray:
    """Histograms that sum to 1. An empty one becomes flat."""
    counts = counts + 1e-3
    return counts / counts.sum(axis=-1, keepdims=True)


def likelihoods(counts: np.ndarray, common: np.ndarray) -> np.ndarray:
    """p(symbol | this walker's band), (BANDS, COLOURS + 2), on the scale of EMPTY_SCENE.

    `counts` (BANDS, COLOURS) are the walker's colours, and `common` (COLOURS,) everybody's.
    """
    own = shares(counts)
    ratio = own / (0.8 * shares(common) + 0.2 * own)  # at most 5, however rare the colour
    table = np.ones((BANDS, UNKNOWN + 1), dtype=np.float32)
    table[:, :COLOURS] = (1 - MISS) * (DOUBT + (1 - DOUBT) * ratio)
    table[:, BACKGROUND] = MISS
    return table


def band_of(rows: np.ndarray) -> np.ndarray:
    """The band that holds each of a template's rows."""
    return np.clip(rows * BANDS // CELLS, 0, BANDS - 1).astype(int)


def likeness(a: np.ndarray, b: np.ndarray) -> float:
    """Bhattacharyya's coefficient Σ √(p·q), averaged over the bands: 1 for the same clothes."""
    return float(np.sqrt(shares(a) * shares(b)).sum() / BANDS)
