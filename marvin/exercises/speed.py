"""Exercises of chapter 15: how the speed was won."""

from itertools import product

import numpy as np

from labkit.course import exercise, question
from labkit.course.compare import difference


@question(
    "warm-up",
    choices={"nets": [14, 21, 28, 35, 70], "overhead": [2, 3, 4, 6, 8, 12]},
    hints=[
        "Take one net's arithmetic as the unit of time. What does one net cost alone?",
        "Apart, every net pays the overhead. Stacked, they pay it once between them.",
    ],
)
def stacking_gain(nets: int, overhead: float) -> float:
    """How many times faster one call for all the nets is than one call for each."""
    apart = nets * (overhead + 1)
    stacked = overhead + nets
    return apart / stacked


stacking_gain.mistake("Stacking saves calls, but no arithmetic.", lambda nets, overhead: nets)
stacking_gain.mistake(
    "That is the limit for very many nets. The one call still has its overhead.",
    lambda nets, overhead: overhead + 1,
)


def _stack(rng: np.random.Generator, n: int) -> tuple:
    nets, hidden, inputs, patterns = 2, n + 1, n + 2, n + 1
    W, v = rng.normal(0, 0.5, (nets, hidden, inputs)), rng.normal(size=(nets, 1, hidden))
    return W, v, rng.normal(size=(nets, inputs, patterns)), rng.normal(size=(nets, 1, patterns))


def _stack_problem(
    result: np.ndarray, W: np.ndarray, v: np.ndarray, z: np.ndarray, target: np.ndarray
) -> tuple:
    def cost(params: dict) -> float:
        return float(np.sum((v @ np.tanh(params["W"] @ z) - target) ** 2) / 2)

    return cost, {"W": W}, {"W": result}


@exercise(
    "hard",
    inputs=_stack,
    hints=[
        "Write it for one net first, and note the shape of every array. Then put N in front.",
        "`@` pairs off the leading axis. `.mT` swaps the last two axes; `.T` reverses them all.",
        "`v.mT * (y - target)` broadcasts (N, h, 1) with (N, 1, L). Multiply by `1 - H**2`.",
    ],
    gradient=_stack_problem,
)
def stacked_gradient(W: np.ndarray, v: np.ndarray, z: np.ndarray, target: np.ndarray) -> np.ndarray:
    """Return ∂E/∂W, (N, h, m), for N nets at once, where y = v tanh(W z) and E = ½ Σ (y − target)².

    W is (N, h, m), v is (N, 1, h), z is (N, m, L) and target is (N, 1, L).
    """
    H = np.tanh(W @ z)
    delta = v.mT * (v @ H - target) * (1 - H**2)
    # The product runs over the L patterns, so it is also the sum over them.
    return delta @ z.mT


stacked_gradient.mistake(
    "The slope of tanh, 1 - H**2, is missing.",
    lambda W, v, z, target: (v.mT * (v @ np.tanh(W @ z) - target)) @ z.mT,
)
stacked_gradient.mistake(
    "Each net has its own weights, so do not sum over the nets.",
    lambda *arguments: stacked_gradient(*arguments).sum(axis=0),
)


def _is_a_view(result: np.ndarray, A: np.ndarray, k: int) -> str | None:
    if complaint := difference(result, patch_view(A, k), tolerance=0):
        return complaint
    if not np.shares_memory(result[0, 0], result[0, 1]):
        return "The values are right, but they are a copy: neighbouring patches share no memory."
    return None


def _image_and_side(rng: np.random.Generator, n: int) -> tuple:
    A = rng.integers(0, 10, (n + 2, n + 3)).astype(rng.choice(["uint8", "float32", "float64"]))
    return A, int(rng.integers(2, n + 2))


@exercise(
    "core",
    inputs=_image_and_side,
    hints=[
        "`view[i, j, p, q]` is `A[i + p, j + q]`. How far does each index move you in memory?",
        "$i$ and $p$ both move down a row, and $j$ and $q$ both move along one. `A.strides` "
        "holds those two steps, in bytes.",
    ],
    judge=_is_a_view,
)
def patch_view(A: np.ndarray, k: int) -> np.ndarray:
    """Return every k x k patch of A (height, width), without copying a pixel.

    The result is (height − k + 1, width − k + 1, k, k), and [i, j] is A[i : i + k, j : j + k].
    """
    height, width = A.shape
    down, across = A.strides
    shape = height - k + 1, width - k + 1, k, k
    # Moving the patch and moving within it are the same two steps through memory.
    return np.lib.stride_tricks.as_strided(A, shape, (down, across, down, across), writeable=False)


patch_view.mistake(
    "The last two strides are swapped, which transposes every patch.",
    lambda A, k: patch_view(A, k).mT,
)
patch_view.mistake(
    "A patch also fits against the last row and column: there are height - k + 1 places.",
    lambda A, k: patch_view(A, k)[:-1, :-1],
)
patch_view.mistake(
    "Give as_strided the shape and the strides, and return what it gives you.",
    lambda A, k: patch_view(A, k).copy(),
)


def _even_and_odd(rng: np.random.Generator, n: int) -> tuple:
    row = rng.integers(1, 10, 2 * n + 4)
    return np.fft.fft(row[::2]), np.fft.fft(row[1::2])


@exercise(
    "core",
    inputs=_even_and_odd,
    hints=[
        "$N$ is twice the length of `even`, and $k$ runs over `np.arange(N // 2)`.",
        "Python writes $\\mathrm{i}$ as `1j`. Work out `odd` times the exponential once, add it "
        "for the first half, and subtract it for the second.",
    ],
)
def joined_spectrum(even: np.ndarray, odd: np.ndarray) -> np.ndarray:
    """Return a row's spectrum (N,) from those of its even and its odd pixels, each (N / 2,)."""
    N = 2 * len(even)
    turned = np.exp(-2j * np.pi * np.arange(N // 2) / N) * odd
    # One product serves two frequencies, k and k + N / 2.
    return np.concatenate([even + turned, even - turned])


def _joined_with(even: np.ndarray, odd: np.ndarray, turns: float) -> np.ndarray:
    turned = np.exp(2j * np.pi * turns * np.arange(len(even)) / len(even)) * odd
    return np.concatenate([even + turned, even - turned])


joined_spectrum.mistake("The exponent is negative.", lambda e, o: _joined_with(e, o, 0.5))
joined_spectrum.mistake(
    "N is the length of the whole row, twice that of even.", lambda e, o: _joined_with(e, o, -1)
)


def _some_runs(rng: np.random.Generator, n: int) -> tuple:
    # A row has up to two runs, one in the left half of the mask and one in the right.
    places = np.array(list(product(range(n + 2), (0, 10))))
    rows, left = places[np.sort(rng.choice(len(places), 2 * n + 1, replace=False))].T
    starts = left + rng.integers(0, 3, len(rows))
    return rows, starts, starts + rng.integers(1, 8, len(rows))


@exercise(
    "core",
    inputs=_some_runs,
    hints=[
        "Where is the centre of one run, and how many pixels does it stand for?",
        "A run spans $x$ from `start` to `stop`. Average the runs' centres, weighted by length.",
    ],
)
def centre_of_runs(rows: np.ndarray, starts: np.ndarray, stops: np.ndarray) -> tuple[float, float]:
    """Return x, y: the mean of the centres of all the pixels in R runs, each argument (R,).

    A run is mask[row, start:stop], and the pixel mask[i, j] has its centre at (j + ½, i + ½).
    """
    lengths = stops - starts
    x = np.average((starts + stops) / 2, weights=lengths)
    y = np.average(rows + 0.5, weights=lengths)
    return float(x), float(y)


centre_of_runs.mistake(
    "A long run holds more pixels than a short one: weight each by its length.",
    lambda rows, starts, stops: (np.mean(starts + stops) / 2, np.mean(rows + 0.5)),
)
centre_of_runs.mistake(
    "The pixels of row i have their centres at y = i + 0.5.",
    lambda rows, starts, stops: centre_of_runs(rows - 0.5, starts, stops),
)
centre_of_runs.mistake("Return x first, and then y.", lambda *runs: centre_of_runs(*runs)[::-1])
