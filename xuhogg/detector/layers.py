"""The layers of a convolutional net, each a forward function and a backward one.

Images are (N, H, W, C), channels last. A backward function takes dy = ∂E/∂y and the forward
function's inputs, and returns ∂E/∂ each of them.
"""

from itertools import product

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

CACHE = 100_000  # numbers
EPSILON = 1e-5  # keeps batch norm finite on a channel that never varies


def windows(x: np.ndarray, k: int, stride: int) -> np.ndarray:
    """A view of each stride-th pixel's k x k neighbourhood, (N, H', W', k, k, C).

    k is odd. The image is padded with zeros, so H' = ⌈H / stride⌉.
    """
    N, H, W, C = x.shape
    padded = np.zeros((N, H + k - 1, W + k - 1, C), x.dtype)
    padded[:, k // 2 : k // 2 + H, k // 2 : k // 2 + W] = x
    view = sliding_window_view(padded, (k, k), axis=(1, 2))[:, ::stride, ::stride]
    return view.transpose(0, 1, 2, 4, 5, 3)


def patches(x: np.ndarray, k: int, stride: int) -> np.ndarray:
    """im2col: a copy of each neighbourhood as one vector, (N, H', W', k·k·C)."""
    view = windows(x, k, stride)
    return view.reshape(*view.shape[:3], -1)


def rows(x: np.ndarray) -> np.ndarray:
    """One row for each pixel of each image: (..., C) → (pixels, C)."""
    return x.reshape(-1, x.shape[-1])


def conv(x: np.ndarray, K: np.ndarray, stride: int = 1) -> np.ndarray:
    """y(i, j, d) = Σ K(u, v, c, d) · x(stride·i + u − k//2, stride·j + v − k//2, c).

    K is (k, k, C, D). Like Marvin's eq. 1, this is a correlation: the kernel is not flipped.
    """
    view = windows(x, len(K), stride)
    y = np.empty((*view.shape[:3], K.shape[3]), np.result_type(x, K))
    step = max(CACHE // view[0, 0].size, 1)  # y = P K, for as many rows as fit in the cache
    for n, i in product(range(len(y)), range(0, y.shape[1], step)):
        P = view[n, i : i + step].reshape(-1, K[..., 0].size)
        np.matmul(P, rows(K), out=rows(y[n, i : i + step]))
    return y


def conv_backward(
    dy: np.ndarray, x: np.ndarray, K: np.ndarray, stride: int = 1
) -> tuple[np.ndarray, np.ndarray]:
    """dx and dK. Each tap of the kernel sends dy back to the pixel that it read."""
    (_, H, W, _), k, r = x.shape, len(K), len(K) // 2
    dx = np.pad(np.zeros(x.shape, dy.dtype), [(0, 0), (r, r), (r, r), (0, 0)])
    for u, v in np.ndindex(k, k):
        tap = dx[:, u : u + H : stride, v : v + W : stride]
        tap += (rows(dy) @ K[u, v].T).reshape(tap.shape)
    return dx[:, r : r + H, r : r + W], kernel_gradient(dy, x, K, stride)


def kernel_gradient(dy: np.ndarray, x: np.ndarray, K: np.ndarray, stride: int = 1) -> np.ndarray:
    """dK = Pᵀ dy alone, which is all that the first layer needs."""
    return (rows(patches(x, len(K), stride)).T @ rows(dy)).reshape(K.shape)


def relu(x: np.ndarray) -> np.ndarray:
    return np.maximum(x, 0)


def relu_backward(dy: np.ndarray, x: np.ndarray) -> np.ndarray:
    return dy * (x > 0)


def total(x: np.ndarray) -> np.ndarray:
    """Each channel's sum over all pixels, (C,). A product with ones is several times quicker."""
    return np.ones(x.size // x.shape[-1], x.dtype) @ rows(x)


def each_pixel(values: np.ndarray, x: np.ndarray) -> np.ndarray:
    """One value a channel, repeated along a row of x, (W, C): NumPy is slow on short rows."""
    return np.tile(values, (x.shape[2], 1))


def moments(x: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each channel's mean μ and standard deviation σ over the whole batch, (C,) each."""
    n = x.size // x.shape[-1]
    mu = total(x) / n
    return mu, np.sqrt(np.maximum(total(x * x) / n - mu * mu, 0) + EPSILON)


def batch_norm(x: np.ndarray, gamma: np.ndarray, beta: np.ndarray) -> np.ndarray:
    """y = γ x̂ + β, where x̂ = (x − μ) / σ. γ and β are (C,)."""
    mu, sigma = moments(x)
    y = x * each_pixel(gamma / sigma, x)
    y += each_pixel(beta - mu * gamma / sigma, x)
    return y


def batch_norm_backward(
    dy: np.ndarray, x: np.ndarray, gamma: np.ndarray, beta: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """dx, dγ and dβ. Each of the n pixels also moves μ and σ, which gives the last two terms:

    dx = γ/σ · (dy − dβ/n − x̂ dγ/n)
    """
    (mu, sigma), n = moments(x), x.size // x.shape[-1]
    centred = x - each_pixel(mu, x)
    dbeta, dgamma = total(dy), total(dy * centred) / sigma
    dx = dy - each_pixel(dbeta / n, x)
    dx -= centred * each_pixel(dgamma / (n * sigma), x)
    dx *= each_pixel(gamma / sigma, x)
    return dx, dgamma, dbeta


def merge(fine: np.ndarray, coarse: np.ndarray) -> np.ndarray:
    """A skip connection: add each coarse cell to the 2 x 2 fine cells that it covers."""
    _, H, W, _ = fine.shape
    return fine + coarse.repeat(2, axis=1).repeat(2, axis=2)[:, :H, :W]


def merge_backward(
    dy: np.ndarray, fine: np.ndarray, coarse: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """A value that was copied gets the sum of its copies' gradients."""
    dcoarse = np.zeros_like(coarse)
    for u, v in np.ndindex(2, 2):
        copies = dy[:, u::2, v::2]
        dcoarse[:, : copies.shape[1], : copies.shape[2]] += copies
    return dy, dcoarse
