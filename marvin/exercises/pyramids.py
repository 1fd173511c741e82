"""Exercises of chapter 8: colour, motion, normalisation and pyramids."""

import numpy as np

from labkit.course import exercise, question
from marvin import pyramid
from marvin.pyramid import FLOOR, RGB_TO_YUV, SPREAD


def _image(rng: np.random.Generator, n: int) -> np.ndarray:
    return rng.integers(0, 256, (n, n + 1, 3), dtype=np.uint8)


@exercise(
    "warm-up",
    inputs=lambda rng, n: (_image(rng, n),),
    hints=[
        "`image[:, :, 0]` is the red of every pixel at once.",
        "A weighted sum over the last axis is a matrix product with a vector of three weights.",
    ],
)
def luminance(image: np.ndarray) -> np.ndarray:
    """Return Y = 0.299 R + 0.587 G + 0.114 B, (H, W) floats, for an RGB image (H, W, 3)."""
    # The product runs over the last axis, and turns uint8 into floats on the way.
    return image @ np.array([0.299, 0.587, 0.114])


luminance.mistake(
    "That is the plain mean. The eye is far more sensitive to green than to blue.",
    lambda image: image.mean(axis=2),
)
luminance.mistake(
    "Red and blue are swapped. Our images are RGB, not OpenCV's BGR.",
    lambda image: luminance(image[:, :, ::-1]),
)


@exercise(
    "core",
    inputs=lambda rng, n: (
        _image(rng, n),
        rng.integers(0, 256, (n, n + 1)).astype(float) if rng.random() < 0.8 else None,
    ),
    hints=[
        "Row 0 of `RGB_TO_YUV` holds the weights of Y, row 1 those of U and row 2 those of V.",
        "`image @ RGB_TO_YUV[0]` is Y. `np.stack` puts a list of images along a new first axis.",
        "Test `previous_Y is None`; an array has no single truth value.",
    ],
)
def four_channels(image: np.ndarray, previous_Y: np.ndarray | None) -> np.ndarray:
    """Return Y, U, V and D = |Y − previous_Y| as (4, H, W), for an RGB image (H, W, 3).

    previous_Y is (H, W), or None on the first frame, where D is zero.
    """
    Y, U, V = (image @ weights for weights in RGB_TO_YUV)
    # A pixel that darkens has moved as surely as one that brightens.
    D = np.zeros_like(Y) if previous_Y is None else np.abs(Y - previous_Y)
    return np.stack([Y, U, V, D])


def _with_d(image: np.ndarray, D: np.ndarray) -> np.ndarray:
    return np.stack([*four_channels(image, None)[:3], D])


four_channels.mistake(
    "D keeps its sign. Take the absolute value.",
    lambda image, Y: _with_d(image, luminance(image) - (luminance(image) if Y is None else Y)),
)
four_channels.mistake(
    "You have used the columns of RGB_TO_YUV. Each channel's weights are a row.",
    lambda image, Y: four_channels(image @ RGB_TO_YUV @ np.linalg.inv(RGB_TO_YUV.T), Y),
)
four_channels.replaces(pyramid.yuvd, lambda answer, image, Y=None: answer(image, Y))


def _channels(rng: np.random.Generator, n: int) -> tuple:
    A = rng.integers(0, 100, (2, n, n + 1)) * np.array([1.0, rng.choice([0, 0.2])])[:, None, None]
    return A, rng.choice([0.125, 0.25, 0.5]), rng.choice([8.0, 16.0, 32.0], 2)


@exercise(
    "core",
    inputs=_channels,
    hints=[
        "Each channel has its own mean and variance, taken over its rows and columns.",
        "`A.mean(axis=(1, 2), keepdims=True)` has the shape (C, 1, 1), so it broadcasts.",
        "The floor needs that shape too: `floor[:, None, None]`.",
    ],
)
def normalised(A: np.ndarray, spread: float, floor: np.ndarray) -> np.ndarray:
    """Return spread · (A − mean) / sqrt(variance + floor²), channel by channel.

    A is (C, H, W) and floor is (C,). The variance divides by the number of pixels.
    """
    mean = A.mean(axis=(1, 2), keepdims=True)
    variance = A.var(axis=(1, 2), keepdims=True)
    # The floor keeps a constant channel at 0, where it would have been 0 / 0.
    return spread * (A - mean) / np.sqrt(variance + floor[:, None, None] ** 2)


normalised.mistake(
    "That is one mean and variance for all the channels together. Give each its own.",
    lambda A, spread, floor: spread * (A - A.mean()) / np.sqrt(A.var() + floor[:, None, None] ** 2),
)
normalised.mistake(
    "The floor is in grey levels, like a standard deviation. Square it before adding it.",
    lambda A, spread, floor: normalised(A, spread, np.sqrt(floor)),
)
normalised.replaces(
    pyramid.normalise, lambda answer, A, spread=SPREAD, floor=FLOOR: answer(A, spread, floor)
)


@exercise(
    "core",
    inputs=lambda rng, n: (rng.integers(0, 10, (n, n + 1, 2 * n + rng.integers(2, 4))) * 1.0,),
    hints=[
        "First cut A down to an even height and width.",
        "`A[:, 0::2, 0::2]` is the top left pixel of every block. There are three more like it.",
    ],
)
def halved(A: np.ndarray) -> np.ndarray:
    """Return the mean of each 2x2 block: (C, H, W) → (C, H // 2, W // 2).

    An odd last row or column is dropped.
    """
    channels, h, w = len(A), A.shape[1] // 2, A.shape[2] // 2
    # Row 2i + a becomes the pair of indices (i, a), and the same for the columns.
    blocks = A[:, : 2 * h, : 2 * w].reshape(channels, h, 2, w, 2)
    return blocks.mean(axis=(2, 4))


halved.mistake(
    "That keeps one pixel in four, which aliases. Average all four.",
    lambda A: A[:, :-1:2, :-1:2],
)
halved.mistake(
    "That averages two pixels on a diagonal. A block has four.",
    lambda A: (A[:, :-1:2, :-1:2] + A[:, 1::2, 1::2]) / 2,
)
halved.replaces(pyramid.halve)


@exercise(
    "hard",
    inputs=lambda rng, n: ((n + 1) * int(rng.integers(1, 3)) + 1, n + 1),
    hints=[
        "Draw 3 old pixels above 2 new ones of the same total length. New pixel 0 spans 0 to 1.5.",
        "The intervals $[a, b]$ and $[p, q]$ overlap by $\\max(0, \\min(b, q) - \\max(a, p))$.",
        "Make the new pixels' edges a column and the old pixels' a row, and broadcast.",
    ],
)
def area_weights(old: int, new: int) -> np.ndarray:
    """Return the matrix M (new, old) that shrinks a line of `old` pixels to `new` by area.

    Old pixel j spans j to j + 1, and new pixel i spans i·old/new to (i + 1)·old/new.
    M[i, j] is the share of new pixel i that lies over old pixel j.
    """
    width = old / new
    start, j = width * np.arange(new)[:, None], np.arange(old)
    overlap = np.minimum(start + width, j + 1) - np.maximum(start, j)
    # Intervals that do not meet have a negative "overlap". Each row must then add up to 1.
    return np.maximum(overlap, 0) / width


def _whole_pixels(old: int, new: int) -> np.ndarray:
    touched = area_weights(old, new) > 1e-9
    return touched / touched.sum(axis=1, keepdims=True)


area_weights.mistake(
    "An old pixel that is only partly covered should count only in part.", _whole_pixels
)
area_weights.mistake(
    "Those are the overlaps. Divide by a new pixel's width, so that each row adds up to 1.",
    lambda old, new: area_weights(old, new) * old / new,
)


@question(
    "warm-up",
    choices={"height": [120, 240, 360, 480, 720], "width": [640, 800, 960], "levels": [3, 4]},
    hints=[
        "Halving both sides leaves what share of the pixels?",
        "Add $1 + 1/4 + 1/16 + \\dots$, one term for each level. Do not forget the channels.",
    ],
)
def pyramid_numbers(height: int, width: int, levels: int) -> int:
    """How many numbers a YUVD pyramid holds."""
    return sum(4 * (height // 2**s) * (width // 2**s) for s in range(levels))


pyramid_numbers.mistake(
    "Each level has a quarter of the pixels of the last, not a half.",
    lambda height, width, levels: sum(4 * height * width // 2**s for s in range(levels)),
)
pyramid_numbers.mistake(
    "The frame itself is level 0, and counts as one of the levels.",
    lambda height, width, levels: pyramid_numbers(height, width, levels + 1),
)
