"""Eq. 1 by the Fourier transform, which turns 256 products for each pixel into one."""

from functools import lru_cache

import numpy as np

K = 16  # a kernel's side


class Level:
    """One scale of the pyramid: A (4, H, W), and its spectrum, which outlasts many kernels."""

    def __init__(self, A: np.ndarray) -> None:
        self.A = A
        self.size = fast_length(A.shape[1]), fast_length(A.shape[2])
        if self.size != A.shape[1:]:  # the FFT would pad for us, but one row at a time
            A = np.pad(A, [(0, 0), (0, self.size[0] - A.shape[1]), (0, self.size[1] - A.shape[2])])
        # With norm="ortho" NumPy keeps float32 throughout, which halves the work.
        rows = np.fft.rfft(A, axis=2, norm="ortho")
        self.spectrum = np.fft.fft(rows, axis=1, norm="ortho", out=rows)


def correlate(level: Level, W: np.ndarray) -> np.ndarray:
    """Eq. 1: Ā(i, j) = Σ W(i′, j′) · A(i + i′, j + j′), for each channel.

    W is (4, 16, 16) and Ā is (4, H − 15, W − 15): the places where the whole kernel fits.
    """
    return transform_back(level, filtered_spectrum(level, W))


def filtered_spectrum(level: Level, W: np.ndarray) -> np.ndarray:
    """The spectrum of Ā: one product at each frequency."""
    kernel = W.astype(level.A.dtype)
    return level.spectrum * kernel_spectrum(kernel.tobytes(), kernel.dtype, level.size)


def transform_back(level: Level, product: np.ndarray) -> np.ndarray:
    """Invert a spectrum, using it up, and cut off where the kernel wraps round the image's edge."""
    _, height, width = level.A.shape
    rows = np.fft.ifft(product, axis=-2, norm="ortho", out=product)[..., : height - K + 1, :]
    return np.fft.irfft(rows, level.size[1], axis=-1, norm="ortho")[..., : width - K + 1]


@lru_cache(maxsize=8)
def kernel_spectrum(kernel: bytes, dtype: np.dtype, size: tuple[int, int]) -> np.ndarray:
    """The conjugate spectrum of W, padded to `size`: (4, size[0], size[1] // 2 + 1).

    It changes only when the net learns. W comes as bytes so that the cache can compare it.
    """
    rows = np.frombuffer(kernel, dtype).reshape(-1, K)
    down, across = waves(size[0], dtype), waves(size[1], dtype)[: size[1] // 2 + 1]
    # Only 16 rows and columns are not zero, so two matrix products are cheaper than an FFT.
    return down @ (rows @ across.T).reshape(-1, K, len(across))


@lru_cache(maxsize=32)
def waves(n: int, dtype: np.dtype) -> np.ndarray:
    """exp(+2πi·k·t / n) for frequency k and tap t: (n, 16). The + makes it a correlation."""
    turns = np.outer(np.arange(n), np.arange(K)) / n
    return np.exp(2j * np.pi * turns).astype(np.result_type(dtype, np.complex64))


def fast_length(n: int) -> int:
    """The least length from n up with no prime factor above 5, where the FFT is quickest."""
    rest = n
    for prime in (2, 3, 5):
        while rest % prime == 0:
            rest //= prime
    return n if rest == 1 else fast_length(n + 1)
