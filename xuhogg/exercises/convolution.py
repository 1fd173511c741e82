"""Exercises of chapter 16: the detector's strided convolution, and its two gradients."""

from collections.abc import Callable

import numpy as np

from labkit.course import exercise
from xuhogg.detector import layers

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
