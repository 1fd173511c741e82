"""Exercises of chapter 12: a better Marvin, one idea at a time."""

import numpy as np

from labkit.course import exercise, question


def _correlate(A: np.ndarray, W: np.ndarray) -> np.ndarray:
    patches = np.lib.stride_tricks.sliding_window_view(A, W.shape)
    return (patches * W).sum(axis=(2, 3))


def _map_inputs(rng: np.random.Generator, n: int) -> tuple:
    A, W = rng.normal(size=(n + 2, n + 4)), rng.normal(size=(2, 3))
    return A, W, rng.random((n + 1, n + 2)), rng.uniform(0.5, 2)


def _map_problem(
    result: np.ndarray, A: np.ndarray, W: np.ndarray, T: np.ndarray, lam: float
) -> tuple:
    def cost(p: dict[str, np.ndarray]) -> float:
        return float(np.sum((_correlate(A, p["W"]) - T) ** 2) + lam * np.sum(p["W"] ** 2)) / 2

    return cost, {"W": W}, {"W": result}


@exercise(
    "hard",
    inputs=_map_inputs,
    hints=[
        "First compute the map $X$ and the error $e = X - T$. Both have the shape of `T`.",
        "$W(p, q)$ multiplies $A(i + p, j + q)$ in every unit $(i, j)$. "
        "As $i$ and $j$ run over the map, those inputs are `A[p : p + h, q : q + w]`.",
        "Entry $(p, q)$ of the gradient is $e$ times that slice, summed, plus $\\lambda W(p, q)$.",
    ],
    gradient=_map_problem,
)
def map_gradient(A: np.ndarray, W: np.ndarray, T: np.ndarray, lam: float) -> np.ndarray:
    """Return ∂E/∂W for E = ½ Σ (X − T)² + ½ lam Σ W², where X(i, j) = Σ W(p, q) A(i + p, j + q).

    A and W are 2-D, and need not be square. X and T cover the places where all of W fits in A.
    """
    h, w = T.shape
    # What each weight multiplies, over the whole map.
    inputs = {(p, q): A[p : p + h, q : q + w] for p, q in np.ndindex(W.shape)}
    error = sum(W[tap] * inputs[tap] for tap in inputs) - T
    gradient = lam * W
    for tap in inputs:
        gradient[tap] += np.sum(error * inputs[tap])
    return gradient


map_gradient.mistake(
    "The penalty has a gradient too: lam * W.", lambda A, W, T, lam: map_gradient(A, W, T, 0.0)
)
map_gradient.mistake(
    "The ½ in the penalty cancels the 2 from its square.",
    lambda A, W, T, lam: map_gradient(A, W, T, 2 * lam),
)
map_gradient.mistake(
    "E sums over the map, and you took the mean.",
    lambda A, W, T, lam: map_gradient(A, W, T, 0.0) / T.size + lam * W,
)


def _bowl(rng: np.random.Generator, n: int) -> tuple:
    root = rng.normal(size=(n + 1, n + 1))
    return root @ root.T + np.eye(n + 1), rng.normal(size=n + 1), rng.normal(size=n + 1)


@exercise(
    "core",
    inputs=_bowl,
    hints=[
        "Put $w + \\alpha d$ into the cost, and collect the powers of $\\alpha$.",
        "The cost changes by $\\alpha\\, g^T d + \\tfrac12 \\alpha^2 d^T H d$. Where is that flat?",
    ],
)
def best_step(H: np.ndarray, g: np.ndarray, d: np.ndarray) -> float:
    """Return the α that makes a quadratic cost least at w + α·d. It may be negative.

    H (n, n) is the cost's Hessian, g (n,) its gradient at w, and d (n,) any direction.
    """
    # The slope along d is g·d + α·dᵀHd, which is zero at the bottom.
    return float(-(g @ d) / (d @ H @ d))


best_step.mistake(
    "That is right only for d = -g. Use the direction you were given.",
    lambda H, g, d: best_step(H, g, -g),
)
best_step.mistake(
    "The curvature along d is d @ H @ d, not d @ d.", lambda H, g, d: float(-(g @ d) / (d @ d))
)


@exercise(
    "core",
    inputs=lambda rng, n: (*rng.normal(0, 10, (2, n, n + 1)),),
    hints=[
        "NumPy wants radians: direction $k$ has the angle $k\\pi/4$.",
        "Give the angles the shape `(8, 1, 1)`, so that they broadcast against the images.",
        "`np.maximum(..., 0)` works entry by entry; `np.max` does not.",
    ],
)
def edge_channels(dx: np.ndarray, dy: np.ndarray) -> np.ndarray:
    """Return the channels (8, h, w) for the slopes dx and dy (h, w), whose joint length is m.

    Channel k, at θ = k·45°, is max(0, dx·cos θ + dy·sin θ − m·cos 45°) / (1 − cos 45°).
    """
    theta = np.arange(8)[:, None, None] * np.pi / 4
    along = dx * np.cos(theta) + dy * np.sin(theta)  # m times the cosine of the angle between
    cut_off = np.cos(np.pi / 4)
    return np.maximum(along - cut_off * np.hypot(dx, dy), 0) / (1 - cut_off)


edge_channels.mistake(
    "dx goes with the cosine, dy with the sine.", lambda dx, dy: edge_channels(dy, dx)
)
edge_channels.mistake(
    "Opposite directions have their own channels: take no absolute value.",
    lambda dx, dy: edge_channels(dx, dy) + edge_channels(-dx, -dy),
)


def _summit(rng: np.random.Generator, n: int) -> tuple:
    top, bend, height = rng.uniform(-0.5, 0.5), rng.uniform(0.1, 0.4), rng.uniform(0.5, 1)
    return tuple(round(height - bend * (x - top) ** 2, 3) for x in (-1, 0, 1))


@exercise(
    "warm-up",
    inputs=_summit,
    hints=[
        "Write the parabola as $a x^2 + b x + c$, and put in $x = -1, 0, 1$.",
        "Subtracting the outer two equations gives $b$; adding them gives $a$. "
        "The top is at $-b / 2a$.",
    ],
)
def peak_offset(before: float, middle: float, after: float) -> float:
    """Return where the parabola through these values at x = −1, 0, 1 is highest. It has a top."""
    a = (before + after) / 2 - middle
    b = (after - before) / 2
    return -b / (2 * a)


peak_offset.mistake(
    "That is the centre of mass, which is pulled towards 0. Fit the parabola.",
    lambda before, middle, after: (after - before) / (before + middle + after),
)
peak_offset.mistake(
    "That is the slope at 0. Divide it by the curvature.",
    lambda before, middle, after: (after - before) / 2,
)


@question(
    "core",
    choices={"share": [0.04, 0.05, 0.06, 0.08, 0.1, 0.12], "lessons": [10, 15, 20, 25, 30]},
    hints=[
        "What does one update do to the share of everything that was there before?",
        "Each update multiplies the old part by `1 - share`. The rest belongs to the book.",
    ],
)
def occluder_share(share: float, lessons: int) -> float:
    """The part of a running mean that belongs to an occluder after this many updates on it."""
    return 1 - (1 - share) ** lessons


occluder_share.mistake("That is the head's part.", lambda share, lessons: (1 - share) ** lessons)
occluder_share.mistake(
    "The shares do not add: each update also fades the earlier ones.",
    lambda share, lessons: share * lessons,
)
