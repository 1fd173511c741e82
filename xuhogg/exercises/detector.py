"""Exercises of chapter 16: the detector's cost, its optimiser and the suppression of boxes."""

import numpy as np

from labkit.boxes import iou
from labkit.course import exercise
from xuhogg.detector import loss, optimiser
from xuhogg.detector.outputs import sigmoid


def _focal_inputs(rng: np.random.Generator, n: int) -> tuple:
    z, t = rng.normal(0, 2, (n, n + 2)), rng.uniform(0.1, 0.9, (n, n + 2))
    t[0, :2] = 0, 1
    if n == 3:
        z[0, :2] = 800, -800  # sure, and wrong
    return z, t


def _focal_problem(result: tuple, z: np.ndarray, t: np.ndarray) -> tuple:
    return lambda p: focal_loss(p["z"], t)[0].sum(), {"z": z}, {"z": result[1]}


@exercise(
    "core",
    inputs=_focal_inputs,
    hints=[
        "$E$ is a product, and both of its factors depend on $z$.",
        "$\\partial L/\\partial z = p - t$, and $\\partial p/\\partial z = p\\,(1 - p)$.",
        "`np.logaddexp(0, z)` is $\\log(1 + e^z)$, and does not overflow.",
    ],
    gradient=_focal_problem,
)
def focal_loss(z: np.ndarray, t: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return E = (p − t)² L and ∂E/∂z, entry by entry, each with the shape of z and of t.

    p = sigmoid(z), and L is the cross-entropy of p with the target t. z may be as large as ±800.
    """
    p, L = sigmoid(z), np.logaddexp(0, z) - t * z
    # The product rule, with ∂L/∂z = p − t and ∂p/∂z = p (1 − p).
    return (p - t) ** 2 * L, (p - t) ** 3 + 2 * (p - t) * p * (1 - p) * L


def _with_cross_entropy(L: np.ndarray, z: np.ndarray, t: np.ndarray) -> tuple:
    p = sigmoid(z)
    return (p - t) ** 2 * L, (p - t) ** 3 + 2 * (p - t) * p * (1 - p) * L


focal_loss.mistake(
    "The factor (p - t)^2 depends on z too. Use the product rule.",
    lambda z, t: (focal_loss(z, t)[0], (sigmoid(z) - t) ** 3),
)
focal_loss.mistake(
    "exp(800) overflows. np.logaddexp(0, z) gives log(1 + exp(z)) safely.",
    lambda z, t: _with_cross_entropy(np.log(1 + np.exp(z)) - t * z, z, t),
)
focal_loss.mistake(
    "p rounds to exactly 0 or 1, and log(0) is infinite. Compute L from z, not from p.",
    lambda z, t: _with_cross_entropy(
        -t * np.log(sigmoid(z)) - (1 - t) * np.log(1 - sigmoid(z)), z, t
    ),
)
focal_loss.replaces(loss.focal)


def _adam_inputs(rng: np.random.Generator, n: int) -> tuple:
    g, m, v = rng.normal(size=n + 2), rng.normal(size=n + 2), rng.uniform(0.5, 2, n + 2)
    if n == 1:
        m[:] = v[:] = 0
    if n == 3:
        g[0] = m[0] = v[0] = 0  # a weight that has never had a gradient
        g[1], m[1], v[1] = 1e-6, 0, 0  # and one so faint that it matters where the 1e-8 goes
    return g, m, v, n**3


@exercise(
    "warm-up",
    inputs=_adam_inputs,
    hints=[
        "Update $m$ and $v$ first, and find the direction from the new values.",
        "The corrections $1 - 0.9^t$ and $1 - 0.99^t$ are for the direction alone. Return $m$ and "
        "$v$ without them.",
    ],
)
def adam_step(
    g: np.ndarray, m: np.ndarray, v: np.ndarray, t: int
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Return Adam's direction at step t ≥ 1, and the new running means m of g and v of g².

    The means keep 0.9 and 0.99 of their old values, and 1e-8 is added to the root.
    """
    m, v = 0.9 * m + 0.1 * g, 0.99 * v + 0.01 * g**2
    m_hat, v_hat = m / (1 - 0.9**t), v / (1 - 0.99**t)
    return m_hat / (np.sqrt(v_hat) + 1e-8), m, v


def _corrected_means(g: np.ndarray, m: np.ndarray, v: np.ndarray, t: int) -> tuple:
    direction, m, v = adam_step(g, m, v, t)
    return direction, m / (1 - 0.9**t), v / (1 - 0.99**t)


def _nothing_added(g: np.ndarray, m: np.ndarray, v: np.ndarray, t: int) -> tuple:
    direction, m, v = adam_step(g, m, v, t)
    return np.where(v > 0, direction, np.nan), m, v


adam_step.mistake(
    "The means start at 0, so they are too small at first. Divide by 1 - 0.9^t and 1 - 0.99^t.",
    lambda g, m, v, t: adam_step(g, m, v, np.inf),
)
adam_step.mistake(
    "Return m and v uncorrected, or the next step will correct them a second time.",
    _corrected_means,
)
adam_step.mistake(
    "A weight that has never had a gradient gives 0/0. Add 1e-8 to the root.", _nothing_added
)
adam_step.replaces(optimiser.adam)


def _crowd(rng: np.random.Generator, n: int) -> tuple:
    if n == 1:  # a chain: the middle box overlaps both ends, and they hardly meet
        boxes = np.array([[8.0, 0, 10, 20], [4, 0, 10, 20], [0, 0, 10, 20]])
        return boxes, np.sort(rng.random(3)), 0.3
    if n == 2:  # the first two have an IoU of exactly a half, and the third stands apart
        return np.array([[0.0, 0, 8, 16], [0, 0, 8, 8], [20, 30, 8, 8]]), rng.random(3), 0.5
    count = 0 if n == 3 else 15
    boxes = np.hstack([rng.uniform(0, 20, (count, 2)), rng.uniform(10, 25, (count, 2))])
    return boxes, rng.random(count), rng.uniform(0.2, 0.5)


@exercise(
    "core",
    inputs=_crowd,
    hints=[
        "Visit the boxes in the order `np.argsort(-scores)`, and keep a list of the survivors.",
        "`iou(boxes, boxes)[i, kept]` holds box $i$'s overlap with each survivor so far.",
    ],
)
def surviving_boxes(boxes: np.ndarray, scores: np.ndarray, overlap: float) -> list[int]:
    """Return the indices of the boxes that non-maximum suppression keeps, the best first.

    boxes is (n, 4), in rows of x, y, w, h, and scores is (n,), with no ties; n may be 0. A box
    is dropped if its IoU with a better box that was kept is more than `overlap`.
    """
    overlaps = iou(boxes, boxes)
    kept: list[int] = []
    for i in np.argsort(-scores):
        if not np.any(overlaps[i, kept] > overlap):
            kept.append(int(i))
    return kept


def _dropped_boxes_suppress(boxes: np.ndarray, scores: np.ndarray, overlap: float) -> list[int]:
    beaten = np.any((iou(boxes, boxes) > overlap) & (scores > scores[:, None]), axis=1)
    return [int(i) for i in np.argsort(-scores) if not beaten[i]]


surviving_boxes.mistake(
    "A box that was dropped cannot drop another. Compare with the kept boxes alone.",
    _dropped_boxes_suppress,
)
surviving_boxes.mistake(
    "np.argsort puts the lowest score first. Start from the highest.",
    lambda boxes, scores, overlap: surviving_boxes(boxes, -scores, overlap),
)
surviving_boxes.mistake(
    "A box whose IoU is exactly `overlap` stays.",
    lambda boxes, scores, overlap: surviving_boxes(boxes, scores, overlap - 1e-12),
)
