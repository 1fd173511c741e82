"""Random losses with known gradients, and disguises that make them hard to check.

A family takes a generator and returns (f, params), where f(params) = (loss, grads). Its data are
float32, so f works in the precision of the parameters it is given.
"""

import numpy as np


def data(rng, *shape):
    return rng.normal(size=shape).astype(np.float32)


def sizes(rng, count):
    """Often equal, so that a transposed gradient can have the right shape."""
    return rng.integers(3, 6, count).tolist()


def least_squares(rng):
    n, i, o = sizes(rng, 3)
    X, Y = data(rng, 3 * n, i), data(rng, 3 * n, o)

    def f(p):
        e = X @ p["W"] + p["b"] - Y
        return (e**2).sum() / 2, {"W": X.T @ e, "b": e.sum(0)}

    return f, {"W": rng.normal(size=(i, o)), "b": rng.normal(size=o)}


def tanh_net(rng, gain=0.5):
    n, i, h = sizes(rng, 3)
    X, y = data(rng, n, i), data(rng, n)

    def f(p):
        H = np.tanh(X @ p["W"])
        e = H @ p["v"] + p["c"] - y
        return e @ e / 2, {"W": X.T @ (np.outer(e, p["v"]) * (1 - H**2)), "v": e @ H, "c": e.sum()}

    return f, {"W": gain * rng.normal(size=(i, h)), "v": rng.normal(size=h), "c": rng.normal()}


def relu_net(rng):
    n, i, h = sizes(rng, 3)
    X, y, v = data(rng, 8 * n, i), data(rng, 8 * n), data(rng, h)

    def f(p):
        Z = X @ p["W"] + p["b"]
        e = np.maximum(Z, 0) @ v - y
        dZ = np.outer(e, v) * (Z > 0)
        return e @ e / 2, {"W": X.T @ dZ, "b": dZ.sum(0)}

    return f, {"W": rng.normal(size=(i, h)), "b": 0.3 * rng.normal(size=h)}


def softmax(rng, gain=1.0):
    n, i, k = sizes(rng, 3)
    X, hot = data(rng, n, i), np.eye(k, dtype=np.float32)[rng.integers(k, size=n)]

    def f(p):
        Z = X @ p["W"]
        Z = Z - Z.max(1, keepdims=True)
        log_P = Z - np.log(np.exp(Z).sum(1, keepdims=True))
        return -(hot * log_P).sum() / n, {"W": X.T @ (np.exp(log_P) - hot) / n}

    return f, {"W": gain * rng.normal(size=(i, k))}


def correlation(rng):
    h, w = sizes(rng, 2)
    patches = np.lib.stride_tricks.sliding_window_view(data(rng, 2, 7, 7), (h, w), (1, 2))

    def f(p):
        g = np.tanh(np.einsum("cijhw,chw->ij", patches, p["K"]))
        dK = np.einsum("ij,cijhw->chw", (g - 1) * (1 - g**2), patches)
        return ((1 - g) ** 2).sum() / 2, {"K": dK}

    return f, {"K": 0.2 * rng.normal(size=(2, h, w))}


def recurrent(rng):
    T, h = sizes(rng, 2)
    X = data(rng, T, h)

    def f(p):
        H = [X[0]]
        for x in X[1:]:
            H.append(np.tanh(p["U"] @ H[-1] + x))
        dU, dH = 0, H[-1]
        for before, after in zip(H[-2::-1], H[:0:-1]):
            dZ = dH * (1 - after**2)
            dU, dH = dU + np.outer(dZ, before), dZ @ p["U"]
        return H[-1] @ H[-1] / 2, {"U": dU}

    return f, {"U": 0.5 * rng.normal(size=(h, h))}


def determinant(rng):
    (n,) = sizes(rng, 1)

    def f(p):
        return np.linalg.slogdet(p["A"])[1], {"A": np.linalg.inv(p["A"]).T}

    return f, {"A": rng.normal(size=(n, n)) + 4 * np.eye(n)}


def waves(rng):
    """Parameters up to a thousand times larger than the distance over which the loss changes."""
    c = data(rng, *sizes(rng, 2))

    def f(p):
        return (c * np.sin(p["x"])).sum(), {"x": c * np.cos(p["x"])}

    return f, {"x": rng.normal(size=c.shape) * 10 ** rng.uniform(0, 3)}


def entropy(rng):
    """Defined only above zero, with entries of very different sizes."""

    def f(p):
        return (p["p"] * np.log(p["p"])).sum(), {"p": np.log(p["p"]) + 1}

    return f, {"p": 10 ** rng.uniform(-2, 1, sizes(rng, 2))}


def large(rng):
    c = data(rng, 40, 40)

    def f(p):
        g = np.tanh(p["W"] * c)
        return g.sum(), {"W": c * (1 - g**2)}

    return f, {"W": rng.normal(size=c.shape)}


def saturated(rng):
    return tanh_net(rng, gain=10 ** rng.uniform(0.5, 2))


def confident(rng):
    return softmax(rng, gain=10 ** rng.uniform(0.5, 2))


def minimum(rng):
    n, i = sizes(rng, 2)
    X = data(rng, 3 * n, i).astype(float)
    y = X @ rng.normal(size=i) + rng.choice([0, 1]) * rng.normal(size=3 * n)

    def f(p):
        e = X @ p["w"] - y
        return e @ e / 2, {"w": e @ X}

    return f, {"w": np.linalg.lstsq(X, y)[0]}


def tie(rng):
    """The runner-up is level with the maximum, or just behind it."""
    x = rng.normal(size=6)
    x[0] = x.max() + 0.5
    x[1] = x[0] - rng.choice([0, 10 ** rng.uniform(-15, -3)])

    def f(p):
        winner = np.arange(6) == p["x"].argmax()
        return p["x"].max() + p["x"] @ p["x"] / 2, {"x": winner + p["x"]}

    return f, {"x": x}


def lasso(rng):
    squares, params = least_squares(rng)
    params["W"] *= rng.random(params["W"].shape) < 0.5
    penalty = 10 ** rng.uniform(-3, 1)

    def f(p):
        loss, grads = squares(p)
        grads["W"] = grads["W"] + penalty * np.sign(p["W"])
        return loss + penalty * np.abs(p["W"]).sum(), grads

    return f, params


def dead_relu(rng):
    f, params = relu_net(rng)
    params["W"][:, 0] = params["b"][0] = 0
    return f, params


# At these points a mistake shows. At the awkward ones it may hide in a kink or under the floor.
ORDINARY = [least_squares, tanh_net, relu_net, softmax, correlation, recurrent, determinant]
ORDINARY += [waves, entropy, large]
AWKWARD = [saturated, confident, minimum, tie, lasso, dead_relu]


def each(function, arrays):
    return {name: function(np.asarray(array)) for name, array in arrays.items()}


def single(params):
    return each(lambda array: array.astype(np.float32), params)


# A disguise takes (rng, f, params) and returns check_gradient's three arguments.


def plain(rng, f, params):
    return lambda p: f(p)[0], params, f(params)[1]


def scaled(rng, f, params):
    k = 10 ** rng.uniform(-20, 20)
    return lambda p: k * f(p)[0], params, each(lambda g: k * g, f(params)[1])


def other_units(rng, f, params):
    k = 2.0 ** rng.integers(-30, 30)  # a power of two, so that a tie stays a tie
    grads = each(lambda g: g / k, f(params)[1])
    return lambda p: f(each(lambda x: x / k, p))[0], each(lambda x: x * k, params), grads


def offset(rng, f, params):
    """A large constant is added, and half the time taken away again, which hides it."""
    c = 10 ** rng.uniform(2, 9)
    back = rng.choice([0, c])
    return lambda p: (f(p)[0] + c) - back, params, f(params)[1]


def float32_params(rng, f, params):
    return plain(rng, f, single(params))


def float32_inside(rng, f, params):
    return lambda p: float(f(single(p))[0]), params, f(params)[1]


def float32_in_part(rng, f, params):
    """Under a short enough step the float32 term stands still while the float64 one moves."""

    def loss(p):
        return float(f(single(p))[0]) + 1e-3 * sum(np.sin(x).sum() for x in p.values())

    return loss, params, {name: g + 1e-3 * np.cos(params[name]) for name, g in f(params)[1].items()}


def integers(rng, f, params):
    whole = each(lambda x: np.ceil(1000 * x).astype(int).tolist(), params)
    grads = each(lambda g: g / 1000, f(each(lambda x: x / 1000, whole))[1])
    return lambda p: f(each(lambda x: x / 1000, p))[0], whole, grads


def destructive(rng, f, params):
    def loss(p):
        value = f(p)[0]
        p.popitem()[1][...] = 0
        return value

    return loss, params, f(params)[1]


DISGUISES = [plain, scaled, other_units, offset, float32_params, float32_inside, float32_in_part]
DISGUISES += [integers, destructive]


def problem(rng, families):
    """A label, and check_gradient's three arguments with the right gradient."""
    family, disguise = rng.choice(families), rng.choice(DISGUISES)
    return f"{family.__name__}, {disguise.__name__}", *disguise(rng, *family(rng))
