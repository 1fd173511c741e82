"""Ordinary networks, as people write them, with the slips that people make in the backward pass.

A network takes a generator and returns (f, params), where f(params, slip) = (loss, grads). Its
data are float32, so f works in the precision of its parameters. SLIPS gives each slip the
verdicts that would be a true cause of it.
"""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from tests.labkit.gradient.problems import data

SLIPS = {}


def slips(**causes):
    def register(network):
        SLIPS[network] = {name: set(verdicts.split()) for name, verdicts in causes.items()}
        return network

    return register


def weights(rng, *shape):
    return rng.choice([0.5, 0.5, 0.1, 0.01]) * rng.normal(size=shape)


def bias(rng, n):
    return rng.choice([0, 0.2]) * rng.normal(size=n)


def softmax(z):
    e = np.exp(z - z.max(-1, keepdims=True))
    return e / e.sum(-1, keepdims=True)


def sigmoid(z):
    return 1 / (1 + np.exp(-z))


@slips(
    no_decay="decay",
    doubled_decay="decay",
    no_mean="factor decay",
    mean_bias="factor",
    no_relu="",
    no_label="",
    descent="sign",
)
def classifier(rng):
    N, decay = 10, float(rng.choice([1e-3, 0.05]))
    X, hot = data(rng, N, 5), np.eye(4, dtype=np.float32)[rng.integers(4, size=N)]

    def f(p, slip=None):
        a = X @ p["W1"] + p["b1"]
        h = np.maximum(a, 0)
        P = softmax(h @ p["W2"] + p["b2"])
        squares = (p["W1"] ** 2).sum() + (p["W2"] ** 2).sum()
        dz = (P - hot * (slip != "no_label")) / (1 if slip == "no_mean" else N)
        da = dz @ p["W2"].T * (1 if slip == "no_relu" else a > 0)
        k = decay * {"no_decay": 0, "doubled_decay": 2}.get(slip, 1)
        grads = {"W1": X.T @ da + k * p["W1"], "b1": da.sum(0), "W2": h.T @ dz + k * p["W2"]}
        grads["b2"] = dz.mean(0) if slip == "mean_bias" else dz.sum(0)
        if slip == "descent":
            grads = {name: -g for name, g in grads.items()}
        return -(hot * np.log(P)).sum() / N + decay / 2 * squares, grads

    W1, W2 = weights(rng, 5, 6), weights(rng, 6, 4)
    return f, {"W1": W1, "b1": bias(rng, 6), "W2": W2, "b2": bias(rng, 4)}


@slips(no_mean_term="", no_variance_term="", no_gamma="", raw_input="", over_variance="")
def normalisation(rng):
    """Batch norm or layer norm. Before batch norm, the bias has no effect at all."""
    X, Y, axis = data(rng, 7, 4), data(rng, 7, 5), int(rng.integers(2))

    def f(p, slip=None):
        a = X @ p["W"] + p["b"]
        sigma = np.sqrt(a.var(axis, keepdims=True) + 1e-5)
        unit = (a - a.mean(axis, keepdims=True)) / sigma
        e = p["gamma"] * unit + p["beta"] - Y
        du = e * (1 if slip == "no_gamma" else p["gamma"])
        da = du - (slip != "no_mean_term") * du.mean(axis, keepdims=True)
        da -= (slip != "no_variance_term") * unit * (du * unit).mean(axis, keepdims=True)
        da /= sigma**2 if slip == "over_variance" else sigma
        dgamma = (e * (a if slip == "raw_input" else unit)).sum(0)
        return (e**2).sum() / 2, {"W": X.T @ da, "b": da.sum(0), "gamma": dgamma, "beta": e.sum(0)}

    gamma = 1 + 0.3 * rng.normal(size=5)
    return f, {"W": weights(rng, 4, 5), "b": bias(rng, 5), "gamma": gamma, "beta": bias(rng, 5)}


@slips(no_mask="", no_rescale="factor", new_mask="")
def dropout(rng):
    X, y = data(rng, 8, 4), data(rng, 8)
    mask, other = np.float32(rng.random((2, 8, 6)) < 0.75) / np.float32(0.75)

    def f(p, slip=None):
        a = X @ p["W"] + p["b"]
        h = np.maximum(a, 0) * mask
        e = h @ p["v"] - y
        kept = {"no_mask": 1, "no_rescale": mask > 0, "new_mask": other}.get(slip, mask)
        da = np.outer(e, p["v"]) * kept * (a > 0)
        return e @ e / 2, {"W": X.T @ da, "b": da.sum(0), "v": e @ h}

    return f, {"W": weights(rng, 4, 6), "b": bias(rng, 6), "v": weights(rng, 6)}


def images(rng, *shape):
    """Half the time, a small figure on a black background."""
    x = data(rng, *shape)
    if rng.random() < 0.5:
        x[..., :3, :] = x[..., :3] = 0
    return x


@slips(overwrite="", no_stride="", cropped="shifted", flip="flipped", mean_bias="factor")
def convolution(rng):
    R = data(rng, 3, 3, 2)

    def f(p, slip=None):
        padded = np.pad(p["x"], 1)
        patches = sliding_window_view(padded, (3, 3))[::2, ::2]
        y = np.tanh(np.einsum("ijuv,fuv->ijf", patches, p["K"]) + p["b"])
        da, dx, s = R * (1 - y**2), np.zeros_like(padded), 1 if slip == "no_stride" else 2
        for i, j in np.ndindex(3, 3):
            window = dx[s * i : s * i + 3, s * j : s * j + 3]
            window[...] = window * (slip != "overwrite") + np.tensordot(da[i, j], p["K"], 1)
        dK = np.einsum("ijf,ijuv->fuv", da, patches)
        return (R * y).sum(), {
            "x": dx[:-2, :-2] if slip == "cropped" else dx[1:-1, 1:-1],
            "K": dK[:, ::-1, ::-1] if slip == "flip" else dK,
            "b": da.mean((0, 1)) if slip == "mean_bias" else da.sum((0, 1)),
        }

    return f, {"x": images(rng, 6, 6), "K": weights(rng, 2, 3, 3), "b": bias(rng, 2)}


@slips(average="", no_relu="", mean_bias="factor", large_bias="factor")
def pooling(rng):
    """Convolution, ReLU and max-pool. On black with zero biases, it sits on kinks and ties."""
    patches = sliding_window_view(images(rng, 2, 8, 8), (3, 3), (1, 2))
    R = data(rng, 2, 3, 1, 3, 1, 3)

    def f(p, slip=None):
        a = np.einsum("nijuv,fuv->nijf", patches, p["K"]) + p["b"]
        h = np.maximum(a, 0).reshape(2, 3, 2, 3, 2, 3)
        top = h.max((2, 4), keepdims=True)
        winners = ((h == top) | (slip == "average")).astype(h.dtype)
        da = (R * winners / winners.sum((2, 4), keepdims=True)).reshape(a.shape)
        da = da * (1 if slip == "no_relu" else a > 0)
        db = da.sum((0, 1, 2)) * {"mean_bias": 1 / 72, "large_bias": 100}.get(slip, 1)
        return (R * top).sum(), {"K": np.einsum("nijf,nijuv->fuv", da, patches), "b": db}

    return f, {"K": weights(rng, 3, 3, 3), "b": bias(rng, 3)}


@slips(no_cell_path="", new_cell="", overwrite="", truncated="", clipped="clipped")
def lstm(rng):
    T, H = 5, 2
    Y, start = data(rng, T, H), np.zeros(H, np.float32)

    def f(p, slip=None):
        h, c, steps = start, start, []
        for x in p["X"]:
            z, old = np.concatenate([x, h]), c
            a = p["W"] @ z + p["b"]
            (i, forget, o), g = sigmoid(a[: 3 * H]).reshape(3, H), np.tanh(a[3 * H :])
            c = forget * old + i * g
            h = o * np.tanh(c)
            steps.append((z, i, forget, o, g, old, c, h))
        loss = ((np.array([step[-1] for step in steps]) - Y) ** 2).sum() / 2
        if slip == "forward only":
            return loss, None
        dW, db, dX, dh, dc = 0, 0, np.zeros_like(p["X"]), 0, 0
        for t, (z, i, forget, o, g, old, c, h) in reversed(list(enumerate(steps))):
            dh = dh + h - Y[t]
            dc = dc * (slip != "no_cell_path") + dh * o * (1 - np.tanh(c) ** 2)
            gates, slopes = np.array([i, forget, o]), [dc * g, dc * old, dh * np.tanh(c)]
            slopes[1] = dc * c if slip == "new_cell" else slopes[1]
            da = np.append(slopes * gates * (1 - gates), dc * i * (1 - g * g))
            dW, db = dW * (slip != "overwrite") + np.outer(da, z), db + da
            dX[t], dh = np.split(da @ p["W"], 2)
            dh, dc = (0, 0) if slip == "truncated" and t == 3 else (dh, dc * forget)
        limit = 0.05 if slip == "clipped" else np.inf
        return loss, {"X": dX, "W": dW.clip(-limit, limit), "b": db}

    return f, {"X": rng.normal(size=(T, H)), "W": weights(rng, 4 * H, 2 * H), "b": bias(rng, 4 * H)}


@slips(no_root="factor", diagonal_softmax="", scores_not_turned="", turned="transposed")
def attention(rng):
    X, Y = data(rng, 5, 3), data(rng, 5, 3)
    future = np.triu(np.full((5, 5), -np.inf, np.float32), 1) if rng.random() < 0.5 else 0

    def f(p, slip=None):
        Q, K, V = (X @ p[name] for name in "QKV")
        A = softmax(Q @ K.T / 3**0.5 + future)
        e = A @ V - Y
        dA = e @ V.T
        dS = A * (dA - (dA * A).sum(1, keepdims=True))
        dS = A * (1 - A) * dA if slip == "diagonal_softmax" else dS
        dS = dS / (1 if slip == "no_root" else 3**0.5)
        dK, dV = X.T @ (dS if slip == "scores_not_turned" else dS.T) @ Q, X.T @ A.T @ e
        return (e**2).sum() / 2, {"Q": X.T @ dS @ K, "K": dK, "V": dV.T if slip == "turned" else dV}

    return f, {name: weights(rng, 3, 3) for name in "QKV"}


@slips(repeats_lost="", off_by_one="shifted", no_mean="factor")
def embedding(rng):
    words, y = rng.integers(1, 7, (4, 3)), np.float32(rng.integers(2, size=4))

    def f(p, slip=None):
        h = p["E"][words].mean(1)
        z = h @ p["v"] + p["c"]
        dz = sigmoid(z) - y
        dh, dE = np.outer(dz, p["v"])[:, None] / (1 if slip == "no_mean" else 3), 0 * p["E"]
        if slip == "repeats_lost":
            dE[words] += dh
        else:
            np.add.at(dE, words - (slip == "off_by_one"), dh)
        return (np.logaddexp(0, z) - y * z).sum(), {
            "E": dE,
            "v": dz @ h,
            "c": dz.sum(keepdims=True),
        }

    return f, {"E": weights(rng, 9, 3), "v": weights(rng, 3), "c": bias(rng, 1)}


def pose(network, rng, dtype, slip=None):
    """The loss, the parameters, the gradient as written, and the true one in float64."""
    f, params = network(rng)
    params = {name: x.astype(dtype) for name, x in params.items()}

    def loss(p):
        return f({name: x.astype(dtype) for name, x in p.items()}, "forward only")[0]

    truth = f({name: x.astype(float) for name, x in params.items()})[1]
    return loss, params, f(params, slip)[1], truth
