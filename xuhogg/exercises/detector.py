"""Exercises of chapter 16: the layers, cost and optimiser of a people detector."""

from collections.abc import Callable

import numpy as np

from labkit.boxes import iou
from labkit.course import exercise
from xuhogg.detector import layers, loss, optimiser
from xuhogg.detector.outputs import sigmoid

# By size: the shape of x, the shape of K, and the stride.
_CONVOLUTIONS = {
    1: ((1, 2, 3, 1), (3, 3, 1, 1), 1),
    2: ((1, 5, 4, 2), (3, 3, 2, 2), 2),
    3: ((2, 4, 3, 3), (1, 1, 3, 2), 2),
    4: ((3, 7, 8, 2), (5, 5, 2, 4), 3),
}


def _conv_inputs(rng: np.random.Generator, n: int) -> tuple:
    image, kernel, stride = _CONVOLUTIONS[n]
    return rng.normal(size=image), rng.normal(size=kernel), stride


def _conv_backward_inputs(rng: np.random.Generator, n: int) -> tuple:
    x, K, stride = _conv_inputs(rng, n)
    return rng.normal(size=strided_conv(x, K, stride).shape), x, K, stride


@exercise(
    "core",
    inputs=_conv_inputs,
    hints=[
        "Pad the two middle axes of `x` with `k // 2` zeros on each side. Then loop over the "
        "taps $(u, v)$, not over the pixels.",
        "Tap $(u, v)$ reads `padded[:, u : u + H : stride, v : v + W : stride]`, which has one "
        "pixel for each pixel of $y$.",
        "`K[u, v]` is a (C, D) matrix, so `@ K[u, v]` does the sum over the channels.",
    ],
)
def strided_conv(x: np.ndarray, K: np.ndarray, stride: int) -> np.ndarray:
    """Return y (N, ⌈H / stride⌉, ⌈W / stride⌉, D), from x (N, H, W, C) and K (k, k, C, D).

    k is odd, and x counts as 0 outside the image.
    """
    (_, H, W, _), k = x.shape, len(K)
    padded = np.pad(x, [(0, 0), (k // 2, k // 2), (k // 2, k // 2), (0, 0)])
    y = np.zeros((*x[:, ::stride, ::stride].shape[:3], K.shape[3]), x.dtype)
    for u, v in np.ndindex(k, k):
        y += padded[:, u : u + H : stride, v : v + W : stride] @ K[u, v]
    return y


def _no_margin_before(x: np.ndarray, K: np.ndarray, stride: int) -> np.ndarray:
    (_, H, W, _), r = x.shape, len(K) // 2
    y = strided_conv(np.pad(x, [(0, 0), (0, r), (0, r), (0, 0)]), K, 1)
    return y[:, r : r + H : stride, r : r + W : stride]


strided_conv.mistake(
    "The kernel is flipped. As in chapter 9, tap (0, 0) reads the top left of the patch.",
    lambda x, K, stride: strided_conv(x, K[::-1, ::-1], stride),
)
strided_conv.mistake(
    "The stride is not used. Output (i, j) is centred on pixel (stride * i, stride * j).",
    lambda x, K, stride: strided_conv(x, K, 1),
)
strided_conv.mistake(
    "The patch starts at its pixel, but should be centred on it. Pad k // 2 on every side.",
    _no_margin_before,
)
strided_conv.replaces(layers.conv, lambda answer, x, K, stride=1: answer(x, K, stride))


def _kernel_problem(
    dK: np.ndarray, dy: np.ndarray, x: np.ndarray, K: np.ndarray, stride: int
) -> tuple:
    return lambda p: np.sum(dy * strided_conv(x, p["K"], stride)), {"K": K}, {"K": dK}


@exercise(
    "core",
    inputs=_conv_backward_inputs,
    hints=[
        "Loop over the taps again. `dK[u, v]` needs the same slice of the padded image that "
        "`K[u, v]` multiplied.",
        "Reshape that slice to (pixels, C) and `dy` to (pixels, D). Which product is (C, D)?",
    ],
    gradient=_kernel_problem,
)
def conv_kernel_gradient(dy: np.ndarray, x: np.ndarray, K: np.ndarray, stride: int) -> np.ndarray:
    """Return ∂E/∂K (k, k, C, D), given dy = ∂E/∂y for y = strided_conv(x, K, stride)."""
    (_, H, W, _), (k, _, C, D) = x.shape, K.shape
    padded = np.pad(x, [(0, 0), (k // 2, k // 2), (k // 2, k // 2), (0, 0)])
    dK = np.zeros_like(K)
    for u, v in np.ndindex(k, k):
        read = padded[:, u : u + H : stride, v : v + W : stride]
        # The weight is shared, so every pixel of every image adds to its gradient.
        dK[u, v] = read.reshape(-1, C).T @ dy.reshape(-1, D)
    return dK


conv_kernel_gradient.mistake(
    "Sum over the images, and do not average. If E is a mean, dy already holds the 1/N.",
    lambda dy, x, K, stride: conv_kernel_gradient(dy, x, K, stride) / len(x),
)
conv_kernel_gradient.mistake(
    "The channel axes are swapped. dK[u, v] is (C, D): inputs down, outputs across.",
    lambda dy, x, K, stride: conv_kernel_gradient(dy, x, K, stride).swapaxes(2, 3),
)
conv_kernel_gradient.mistake(
    "Only the first image counts. All N of them use the same kernel.",
    lambda dy, x, K, stride: conv_kernel_gradient(dy[:1], x[:1], K, stride),
)
conv_kernel_gradient.replaces(
    layers.kernel_gradient, lambda answer, dy, x, K, stride=1: answer(dy, x, K, stride)
)


def _input_problem(
    dx: np.ndarray, dy: np.ndarray, x: np.ndarray, K: np.ndarray, stride: int
) -> tuple:
    return lambda p: np.sum(dy * strided_conv(p["x"], K, stride)), {"x": x}, {"x": dx}


@exercise(
    "hard",
    inputs=_conv_backward_inputs,
    hints=[
        "Find the gradient of the *padded* image first, starting from zeros, and then cut off "
        "the padding.",
        "One tap computes `slice @ K[u, v]`, so that slice's gradient is `dy @ K[u, v].T`.",
        "The taps' slices overlap, so add with `+=`. Cut with `r : r + H`, since `r:-r` is empty "
        "when `r` is 0.",
    ],
    gradient=_input_problem,
)
def conv_input_gradient(dy: np.ndarray, x: np.ndarray, K: np.ndarray, stride: int) -> np.ndarray:
    """Return ∂E/∂x (N, H, W, C), given dy = ∂E/∂y for y = strided_conv(x, K, stride)."""
    (N, H, W, C), k = x.shape, len(K)
    dpadded = np.zeros((N, H + k - 1, W + k - 1, C), dy.dtype)
    for u, v in np.ndindex(k, k):
        # Each tap sends dy back to the pixels that it read.
        dpadded[:, u : u + H : stride, v : v + W : stride] += dy @ K[u, v].T
    return dpadded[:, k // 2 : k // 2 + H, k // 2 : k // 2 + W]


def _overwritten(dy: np.ndarray, x: np.ndarray, K: np.ndarray, stride: int) -> np.ndarray:
    (N, H, W, C), k = x.shape, len(K)
    dpadded = np.zeros((N, H + k - 1, W + k - 1, C))
    for u, v in np.ndindex(k, k):
        dpadded[:, u : u + H : stride, v : v + W : stride] = dy @ K[u, v].T
    return dpadded[:, k // 2 : k // 2 + H, k // 2 : k // 2 + W]


def _empty_without_padding(dy: np.ndarray, x: np.ndarray, K: np.ndarray, stride: int) -> np.ndarray:
    dx = conv_input_gradient(dy, x, K, stride)
    return dx if len(K) > 1 else dx[:, :0, :0]


def _both_gradients(
    answer: Callable, dy: np.ndarray, x: np.ndarray, K: np.ndarray, stride: int = 1
) -> tuple[np.ndarray, np.ndarray]:
    return answer(dy, x, K, stride), layers.kernel_gradient(dy, x, K, stride)


conv_input_gradient.mistake(
    "Each tap overwrites the one before. A pixel that was read several times gets the sum.",
    _overwritten,
)
conv_input_gradient.mistake(
    "The kernel is the wrong way round. Tap (u, v) sends dy back to the very pixel that it read.",
    lambda dy, x, K, stride: conv_input_gradient(dy, x, K[::-1, ::-1], stride),
)
conv_input_gradient.mistake(
    "A 1 x 1 kernel has no padding, and the slice 0:-0 is empty. Cut with r : r + H.",
    _empty_without_padding,
)
conv_input_gradient.replaces(layers.conv_backward, _both_gradients)


def _norm_inputs(rng: np.random.Generator, n: int) -> tuple:
    x = rng.normal(2, 3, (n, n, n + 3, n))
    if n == 3:
        x[..., 0] = 2  # a channel that never varies
        x[..., 1] *= 0.001  # and one so faint that it matters where the 1e-5 goes
    return x, rng.uniform(1.5, 3, n), rng.normal(size=n)


@exercise(
    "warm-up",
    inputs=_norm_inputs,
    hints=[
        "There is one $\\mu$ and one $\\sigma$ for each channel: reduce over `axis=(0, 1, 2)`.",
        "`x.var` divides by $n$, as we want. Add $10^{-5}$ to it before you take the root.",
    ],
)
def batch_normalised(x: np.ndarray, gamma: np.ndarray, beta: np.ndarray) -> np.ndarray:
    """Return y = γ (x − μ) / σ + β, for x (N, H, W, C) and gamma and beta (C,).

    μ is a channel's mean over all pixels of all images, and σ = √(its variance + 1e-5).
    """
    mu, sigma = x.mean(axis=(0, 1, 2)), np.sqrt(x.var(axis=(0, 1, 2)) + 1e-5)
    return gamma * (x - mu) / sigma + beta


batch_normalised.mistake(
    "Each image is normalised on its own. Take the mean and variance over the whole batch.",
    lambda x, gamma, beta: np.concatenate([batch_normalised(one[None], gamma, beta) for one in x]),
)
batch_normalised.mistake(
    "A channel that never varies gives 0/0. Add 1e-5 to the variance.",
    lambda x, gamma, beta: gamma * (x - x.mean(axis=(0, 1, 2))) / x.std(axis=(0, 1, 2)) + beta,
)
batch_normalised.mistake(
    "The channels are pooled. Each has its own mean and variance.",
    lambda x, gamma, beta: gamma * (x - x.mean()) / np.sqrt(x.var() + 1e-5) + beta,
)
batch_normalised.mistake(
    "The 1e-5 goes inside the root: it is added to the variance.",
    lambda x, gamma, beta: gamma * (x - x.mean((0, 1, 2))) / (x.std((0, 1, 2)) + 1e-5) + beta,
)
batch_normalised.replaces(layers.batch_norm)


def _norm_backward_inputs(rng: np.random.Generator, n: int) -> tuple:
    x, gamma, beta = _norm_inputs(rng, n)
    return rng.normal(size=x.shape), x, gamma, beta


def _norm_problem(result: tuple, dy: np.ndarray, *inputs: np.ndarray) -> tuple:
    names = "x", "gamma", "beta"
    params, grads = dict(zip(names, inputs)), dict(zip(names, result))
    return lambda p: np.sum(dy * batch_normalised(**p)), params, grads


@exercise(
    "hard",
    inputs=_norm_backward_inputs,
    hints=[
        "$\\gamma$ and $\\beta$ are shared by all $n$ values: $d\\beta = \\sum_i dy_i$ and "
        "$d\\gamma = \\sum_i dy_i\\,\\hat x_i$.",
        "$\\partial\\mu/\\partial x_i = 1/n$. Differentiate $\\sigma^2$ and use "
        "$\\sum_j (x_j - \\mu) = 0$ to get $\\partial\\sigma/\\partial x_i = \\hat x_i/n$.",
        "$\\partial y_j/\\partial\\mu = -\\gamma/\\sigma$ and $\\partial y_j/\\partial\\sigma = "
        "-\\gamma\\hat x_j/\\sigma$. Multiply by $dy_j$ and sum: you have met both sums already.",
        "$dx_i = \\frac{\\gamma}{\\sigma}\\,(dy_i - d\\beta/n - \\hat x_i\\,d\\gamma/n)$.",
    ],
    gradient=_norm_problem,
)
def batch_norm_gradients(
    dy: np.ndarray, x: np.ndarray, gamma: np.ndarray, beta: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Return ∂E/∂x (N, H, W, C), ∂E/∂γ (C,) and ∂E/∂β (C,).

    dy is ∂E/∂y for y = batch_normalised(x, gamma, beta).
    """
    pixels, n = (0, 1, 2), x.size // x.shape[3]
    sigma = np.sqrt(x.var(axis=pixels) + 1e-5)
    x_hat = (x - x.mean(axis=pixels)) / sigma
    dgamma, dbeta = np.sum(dy * x_hat, axis=pixels), dy.sum(axis=pixels)
    # The three paths from x to E: straight to its own y, through μ, and through σ.
    return gamma / sigma * (dy - dbeta / n - x_hat * dgamma / n), dgamma, dbeta


def _with_paths(through_mu: float, through_sigma: float) -> Callable:
    """The backward pass, with each of the indirect paths multiplied by a factor."""

    def backward(dy: np.ndarray, x: np.ndarray, gamma: np.ndarray, beta: np.ndarray) -> tuple:
        _, dgamma, dbeta = batch_norm_gradients(dy, x, gamma, beta)
        indirect = through_mu * dbeta + through_sigma * batch_normalised(x, dgamma, 0)
        sigma = np.sqrt(x.var(axis=(0, 1, 2)) + 1e-5)
        return gamma / sigma * (dy - indirect / x[..., 0].size), dgamma, dbeta

    return backward


batch_norm_gradients.mistake(
    "That treats the mean and the deviation as constants, but every x moves them both.",
    _with_paths(0, 0),
)
batch_norm_gradients.mistake("The path through the deviation is missing.", _with_paths(1, 0))
batch_norm_gradients.mistake("The path through the mean is missing.", _with_paths(0, 1))
batch_norm_gradients.mistake(
    "gamma scales every path from x to y, so it is a factor of dx.",
    lambda dy, x, gamma, beta: batch_norm_gradients(dy, x, np.ones_like(gamma), beta),
)
batch_norm_gradients.replaces(layers.batch_norm_backward)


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
