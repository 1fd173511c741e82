"""The paper's forward pass and one correction, beside OpenCV, SciPy, PyTorch and JAX.

Every runner starts from the same float32 pyramid. One peer is our own method on PyTorch's FFT,
with the kernels' spectra prepared beforehand.
"""

import math
from functools import partial

import cv2
import jax
import numpy as np
import scipy.signal
import torch

from marvin.correlation import K, Level
from marvin.learning import CLOSE, ETA, G_M, G_N, REPEATS, learn, true_unit
from marvin.pyramid import normalise, pyramid, yuvd
from marvin.robot.room import film
from marvin.saliency import Weights, centre, combine, random_weights, saliency, winner
from tests.benchmarks.timing import Race

cv2.setNumThreads(1)
torch.set_num_threads(1)


def races():
    for width in (160, 640):
        yield forward_race(width)
    yield correction_race()


def scene(width):
    """A pyramid of the synthetic room, and float32 weights that know its head."""
    frames, boxes = film(2, seed=0, width=width)
    A = pyramid(normalise(yuvd(frames[1], yuvd(frames[0])[0])))
    x, y = boxes[1, :2] + boxes[1, 2:] / 2
    weights, _ = learn([Level(A_s) for A_s in A], random_weights(np.random.default_rng(0)), x, y)
    return A, Weights(*(np.array(value, np.float32) for value in vars(weights).values()))


def forward_race(width):
    A, weights = scene(width)
    peers = {
        "OpenCV filter2D": partial(with_opencv, A, weights),
        "SciPy fftconvolve": partial(with_scipy, A, weights),
        "PyTorch conv2d": with_torch(A, weights),
        "JAX conv": with_jax(A, weights),
    }
    return Race(
        work=f"Marvin's eqs. 1-3, {width * 3 // 4}x{width}",
        ours=lambda: eq_3(saliency([Level(A_s) for A_s in A], weights)),
        peers={**peers, "our method on torch.fft": with_torch_fft(A, weights)},
        agree=same_maps,
    )


def eq_3(X):
    return X, winner(X)


def same_maps(ours, theirs):
    return ours[1] == theirs[1] and all(map(partial(np.allclose, atol=1e-4), ours[0], theirs[0]))


def with_opencv(A, weights):
    X = []
    for A_s in A:
        A_bar = np.empty_like(A_s)
        for image, kernel, out in zip(A_s, weights.W, A_bar):
            cv2.filter2D(image, -1, kernel, out, anchor=(0, 0), borderType=cv2.BORDER_CONSTANT)
        X.append(combine(A_bar[:, : 1 - K, : 1 - K], weights.c, weights.c0))
    return eq_3(X)


def with_scipy(A, weights):
    flipped = weights.W[:, ::-1, ::-1]
    filtered = (scipy.signal.fftconvolve(A_s, flipped, "valid", axes=(1, 2)) for A_s in A)
    return eq_3([combine(A_bar, weights.c, weights.c0) for A_bar in filtered])


def tensors(A, weights):
    return [torch.from_numpy(A_s)[None] for A_s in A], [*map(torch.tensor, vars(weights).values())]


def torch_map(A_s, W, c, c0):
    A_bar = torch.nn.functional.conv2d(A_s, W[:, None], groups=4)
    return torch.tensordot(c, A_bar[0].tanh(), 1) + c0


def with_torch(A, weights):
    A, parameters = tensors(A, weights)
    return torch.inference_mode()(lambda: eq_3([torch_map(a, *parameters).numpy() for a in A]))


def with_torch_fft(A, weights):
    A, (W, c, c0) = tensors(A, weights)
    spectra = [torch.fft.rfft2(W, A_s.shape[2:]).conj().resolve_conj() for A_s in A]

    def one(A_s, spectrum):
        A_bar = torch.fft.irfft2(torch.fft.rfft2(A_s[0]).mul_(spectrum), A_s.shape[2:])
        return (torch.tensordot(c, A_bar[:, : 1 - K, : 1 - K].tanh(), 1) + c0).numpy()

    return torch.inference_mode()(lambda: eq_3(list(map(one, A, spectra))))


def with_jax(A, weights):
    def one(A_s, W, c, c0):
        A_bar = jax.lax.conv_general_dilated(
            A_s[None], W[:, None], (1, 1), "VALID", feature_group_count=4
        )
        return jax.numpy.tensordot(c, jax.numpy.tanh(A_bar[0]), 1) + c0

    maps = jax.jit(lambda A, parameters: [one(A_s, *parameters) for A_s in A])
    arguments = jax.device_put((A, tuple(vars(weights).values())))
    return lambda: eq_3([np.asarray(X_s) for X_s in maps(*arguments)])


def correction_race():
    """A net that knows the head is told to look elsewhere, which takes several repeats."""
    A, weights = scene(160)
    levels = [Level(A_s) for A_s in A]  # left over from finding the head
    peers = {
        "PyTorch autograd": partial(torch_correction, A, weights, 40, 80, patches=False),
        "PyTorch autograd on two patches": partial(
            torch_correction, A, weights, 40, 80, patches=True
        ),
    }
    return Race(
        work="One correction, eqs. 4-7 until it holds",
        ours=lambda: learn(levels, weights, 40, 80),
        peers=peers,
        agree=lambda a, b: 1 < a[1] == b[1] and np.allclose(a[0].W, b[0].W, atol=1e-5),
    )


def torch_correction(A, weights, x, y, patches):
    """With `patches`, autograd sees only the two 16x16 patches that the cost depends on."""
    A, parameters = tensors(A, weights)
    for parameter in parameters:
        parameter.requires_grad_()
    steps = 0
    while steps < REPEATS:
        with torch.set_grad_enabled(not patches):
            maps = [torch_map(A_s, *parameters) for A_s in A]
        X = [X_s.detach().numpy() for X_s in maps]
        m, n = winner(X), true_unit(X, x, y)
        if m == n or math.dist(centre(m), (x, y)) <= CLOSE:
            break
        if patches:
            W, c, c0 = parameters
            pair = torch.cat([A[s][..., i : i + K, j : j + K] for s, i, j in (m, n)])
            X_mn = (pair * W).sum((2, 3)).tanh() @ c + c0
        else:
            X_mn = torch.stack([maps[s][i, j] for s, i, j in (m, n)])
        cost = (torch.tensor([G_M, G_N]) - X_mn.tanh()).square().sum() / 2
        gradients = torch.autograd.grad(cost, parameters)
        with torch.no_grad():
            for parameter, gradient in zip(parameters, gradients):
                parameter.sub_(gradient, alpha=ETA)
        steps += 1
    return Weights(*(parameter.detach().numpy() for parameter in parameters)), steps
