"""Exercises of chapter 9: eqs. 1-3, the saliency network."""

import numpy as np

from labkit.course import exercise, question
from marvin import correlation, saliency


def _image_and_kernel(rng: np.random.Generator, n: int) -> tuple:
    k = 2 + n // 2
    return rng.integers(-5, 6, (n, k + n, k + n + 1)) * 1.0, rng.integers(-3, 4, (n, k, k)) * 1.0


@exercise(
    "core",
    inputs=_image_and_kernel,
    hints=[
        "A loop over every pixel is right but slow. Loop over the kernel's k x k entries instead.",
        "For one $(i', j')$, the values $A(i + i', j + j')$ for all $(i, j)$ are one slice of A.",
        "That slice is `A[:, di : di + h, dj : dj + w]`. Its weight is `W[:, di, dj, None, None]`.",
    ],
)
def filtered(A: np.ndarray, W: np.ndarray) -> np.ndarray:
    """Return eq. 1, Ā(i, j) = Σ W(i′, j′) · A(i + i′, j + j′), for each channel on its own.

    A is (C, height, width), W is (C, k, k), and Ā is (C, height − k + 1, width − k + 1).
    """
    k = W.shape[1]
    h, w = A.shape[1] - k + 1, A.shape[2] - k + 1
    A_bar = np.zeros((len(A), h, w))
    # Each entry of the kernel adds one shifted copy of the whole image.
    for di in range(k):
        for dj in range(k):
            A_bar += W[:, di, dj, None, None] * A[:, di : di + h, dj : dj + w]
    return A_bar


filtered.mistake(
    "That is a convolution, which flips the kernel. Eq. 1 has i + i′, not i − i′.",
    lambda A, W: filtered(A, W[:, ::-1, ::-1]),
)
filtered.mistake(
    "The kernel's rows and columns are swapped.", lambda A, W: filtered(A, W.swapaxes(1, 2))
)
filtered.mistake(
    "The last row and column are missing. A kernel of k fits in height − k + 1 places.",
    lambda A, W: filtered(A, W)[:, :-1, :-1],
)
filtered.replaces(correlation.correlate, lambda answer, level, W: answer(level.A, W))


@exercise(
    "hard",
    inputs=_image_and_kernel,
    hints=[
        "`np.fft.rfft2(W, s=(height, width))` pads the kernel with zeros and transforms it.",
        "Multiply the image's spectrum by the *conjugate* of the kernel's, and transform back.",
        "Give `irfft2` the same `s`, or an odd width comes back wrong. Keep the top left part.",
    ],
)
def filtered_by_fft(A: np.ndarray, W: np.ndarray) -> np.ndarray:
    """Return eq. 1 for each channel, through `np.fft` and with no loop.

    A is (C, height, width), W is (C, k, k), and Ā is (C, height − k + 1, width − k + 1).
    """
    (height, width), k = A.shape[1:], W.shape[1]
    spectrum = np.fft.rfft2(A) * np.fft.rfft2(W, s=(height, width)).conj()
    # In the last k − 1 rows and columns the kernel has wrapped round the edge.
    return np.fft.irfft2(spectrum, s=(height, width))[:, : height - k + 1, : width - k + 1]


def _circular(A: np.ndarray, W: np.ndarray, conjugate: bool) -> np.ndarray:
    kernel = np.fft.rfft2(W, s=A.shape[1:])
    return np.fft.irfft2(np.fft.rfft2(A) * (kernel.conj() if conjugate else kernel), s=A.shape[1:])


filtered_by_fft.mistake(
    "Without the conjugate of the kernel's spectrum, this is a convolution.",
    lambda A, W: _circular(A, W, False)[:, : 1 - W.shape[1], : 1 - W.shape[1]],
)
filtered_by_fft.mistake(
    "Cut off the rows and columns where the kernel has wrapped round the edge.",
    lambda A, W: _circular(A, W, True),
)


@exercise(
    "warm-up",
    inputs=lambda rng, n: (rng.normal(size=(4, n, n + 1)), rng.normal(size=4), rng.normal()),
    hints=[
        "Apply `np.tanh` to all of Ā at once. What is left is a weighted sum over the first axis.",
        "`c[:, None, None]` has the shape (4, 1, 1), and so multiplies each channel's image.",
    ],
)
def saliency_map(A_bar: np.ndarray, c: np.ndarray, c0: float) -> np.ndarray:
    """Return eq. 2, X = Σ c_A · tanh(Ā) + c_0: (h, w), from Ā (4, h, w) and c (4,)."""
    # X is not squashed here: eq. 3 compares it as it is.
    return np.sum(c[:, None, None] * np.tanh(A_bar), axis=0) + c0


saliency_map.mistake(
    "That is g(X). Eq. 2 stops at X.", lambda A_bar, c, c0: np.tanh(saliency_map(A_bar, c, c0))
)
saliency_map.mistake(
    "c belongs outside the tanh.",
    lambda A_bar, c, c0: saliency_map(c[:, None, None] * A_bar, np.ones(4), c0),
)
saliency_map.mistake(
    "The bias is added once, not once for each channel.",
    lambda A_bar, c, c0: saliency_map(A_bar, c, 4 * c0),
)
saliency_map.mistake(
    "Each channel passes through its own tanh before the sum, not after it.",
    lambda A_bar, c, c0: np.tanh(np.tensordot(c, A_bar, axes=1)) + c0,
)
saliency_map.replaces(saliency.combine, lambda answer, A_bar, c, c0: answer(A_bar, c, float(c0)))


def _maps(rng: np.random.Generator, n: int) -> tuple:
    X = [rng.normal(size=(n + 1, n + 2)), rng.normal(size=(n, n + 1)) + 0.5]
    bias = rng.choice([30, 0, -5], p=[0.5, 0.1, 0.4])
    return ([X_s + bias for X_s in X],)


@exercise(
    "core",
    inputs=_maps,
    hints=[
        "Find the map with the largest maximum first, then the place in it.",
        "`argmax` counts along the flattened map; `np.unravel_index` turns that into (i, j).",
    ],
)
def best_unit(X: list[np.ndarray]) -> tuple[int, int, int]:
    """Return eq. 3's winner (s, i, j), where X[s][i, j] is largest. The maps differ in shape."""
    # tanh keeps the order, so we leave it out. It would round every large X to the same 1.
    s = int(np.argmax([X_s.max() for X_s in X]))
    i, j = np.unravel_index(X[s].argmax(), X[s].shape)
    return s, int(i), int(j)


best_unit.mistake(
    "Compare X itself. Above about 19, tanh(X) rounds to exactly 1 and all the units tie.",
    lambda X: best_unit([np.tanh(X_s) for X_s in X]),
)
best_unit.mistake(
    "Return the row i before the column j.", lambda X: best_unit([X_s.T for X_s in X])
)
best_unit.mistake(
    "Every X may be negative, so the best so far must start at -np.inf and not at 0.",
    lambda X: best_unit([np.maximum(X_s, 0) for X_s in X]),
)
best_unit.replaces(saliency.winner, lambda answer, X: saliency.Unit(*map(int, answer(X))))


@question(
    "warm-up",
    choices={"s": [1, 2], "i": [1, 3, 5, 7], "j": [10, 12, 14, 16, 18]},
    hints=[
        "The patch covers columns $j$ to $j + 15$, so its edges are at $j$ and $j + 16$.",
        "Find the middle in the level's own pixels first. Each of them is $2^s$ pixels wide.",
    ],
)
def winner_x(s: int, i: int, j: int) -> int:
    """The x, in the frame's pixels, that unit (i, j) of scale s stands for."""
    return 2**s * (j + 8)


winner_x.mistake("That is the patch's left edge.", lambda s, i, j: 2**s * j)
winner_x.mistake("The half patch of 8 is in the level's pixels too.", lambda s, i, j: 2**s * j + 8)
winner_x.mistake(
    "Pixel j spans j to j + 1, so the patch's middle is at j + 8, not j + 7.5.",
    lambda s, i, j: 2**s * (j + 7.5),
)
winner_x.mistake("That is y. x comes from the column j.", lambda s, i, j: winner_x(s, j, i))
