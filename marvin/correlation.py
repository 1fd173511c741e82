"""Eq. 1 by the Fourier transform, which turns 256 products for each pixel into one."""

from functools import lru_cache

import numpy as np

K = 16  # a kernel's side


class Level:
    """One scale of the pyramid: A (4, H, W), and its spectrum, which every kernel can reuse."""

    def __init__(self, A: np.ndarray) -> None:
        self.A = A
        self.size = fast_length(A.shape[1]), fast_length(A.shape[2])  # padded with zeros
        # With norm="ortho" NumPy keeps float32 throughout, which halves the work.
        self.spectrum = np.fft.rfft2(A, self.size, norm="ortho")


def correlate(level: Level, W: np.ndarray) -> np.ndarray:
    """Eq. 1: Ā(i, j) = Σ W(i′, j′) · A(i + i′, j + j′), for each channel.

    W is (4, 16, 16) and Ā is (4, H − 15, W − 15): the places where the whole kernel fits.
    """
    return transform_back(level, filtered_spectrum(level, W))


def filtered_spectrum(level: Level, W: np.ndarray) -> np.ndarray:
    """The spectrum of Ā, by the correlation theorem: one product at each frequency."""
    return level.spectrum * kernel_spectrum(W.astype(level.A.dtype), level.size)


def transform_back(level: Level, product: np.ndarray) -> np.ndarray:
    """The inverse transform, less the places where the kernel wraps round the image's edge."""
    _, height, width = level.A.shape
    return np.fft.irfft2(product, level.size, norm="ortho")[..., : height - K + 1, : width - K + 1]


def kernel_spectrum(W: np.ndarray, size: tuple[int, int]) -> np.ndarray:
    """The conjugate of `np.fft.rfft2(W, size)`. For 16x16 numbers, two products are quicker."""
    rows, columns = size
    return dft_matrix(rows, W.dtype) @ W @ dft_matrix(columns, W.dtype)[: columns // 2 + 1].T


@lru_cache
def dft_matrix(n: int, dtype: np.dtype) -> np.ndarray:
    """exp(+2πi·k·t / n) for frequency k and tap t: (n, 16). The + conjugates the spectrum."""
    turns = np.outer(np.arange(n), np.arange(K)) / n
    return np.exp(2j * np.pi * turns).astype(np.result_type(dtype, np.complex64))


def fast_length(n: int) -> int:
    """The least length from n up with no prime factor above 5, where the FFT is quickest."""
    rest = n
    for prime in (2, 3, 5):
        while rest % prime == 0:
            rest //= prime
    return n if rest == 1 else fast_length(n + 1)
