"""The forecasters' hand-derived gradients, each beside the function that it differentiates.

A case is (name, loss, parameters, gradients), ready for `labkit.check_gradient`.
"""

from collections.abc import Callable, Iterator
from dataclasses import replace

import numpy as np

from xuhogg import network
from xuhogg.bayes import evidence, experts, through_time
from xuhogg.bayes import net as bayes
from xuhogg.bayes.inputs import choose_inputs
from xuhogg.bayes.predictor import BayesianNets
from xuhogg.model import Model, SevenNets
from xuhogg.state import LAGS, NAMES, VARIABLES

Arrays = dict[str, np.ndarray]
Case = tuple[str, Callable[[Arrays], float], Arrays, Arrays]


def memory_held_fixed(nets: network.Nets, X: np.ndarray, Y: np.ndarray) -> Case:
    """The paper's gradient. X is (T, 35, L) and Y is (T, N, 1, L)."""
    steps, n = network.run(nets, X), nets.inputs.shape[1]

    def loss(p: Arrays) -> float:
        changed = replace(nets, W=p["W"], v=p["v"])
        again = [network.forward(changed, step.z[:, :n], step.z[:, n:-1]) for step in steps]
        return 0.5 * np.sum((network.outputs(again) - Y) ** 2)

    shares = [network.backward(nets, step, step.y - target) for step, target in zip(steps, Y)]
    dW, dv, _ = (np.sum(parts, axis=0) for parts in zip(*shares))
    return "eq. 2, memory held fixed", loss, {"W": nets.W, "v": nets.v}, {"W": dW, "v": dv}


def memory_through_time(nets: network.Nets, X: np.ndarray, Y: np.ndarray) -> Case:
    def loss(p: Arrays) -> float:
        steps = network.run(replace(nets, W=p["W"], v=p["v"]), X)
        return 0.5 * np.sum((network.outputs(steps) - Y) ** 2)

    steps = network.run(nets, X)
    dW, dv = network.gradient_through_time(nets, steps, network.outputs(steps) - Y)
    return "eqs. 1-2, through time", loss, {"W": nets.W, "v": nets.v}, {"W": dW, "v": dv}


def log_posterior(net: bayes.Net, rng: np.random.Generator) -> Case:
    """β Jᵀe + α w, which tests the Jacobian that Levenberg-Marquardt and error bars share."""
    w = bayes.flatten(net)
    x, t = rng.normal(size=(6, len(net.u))), rng.normal(size=6)
    alpha, beta = rng.uniform(0.1, 2, len(w)), 3.0
    gradient = evidence.gradient(w, evidence.linearise(w, x, t)[1], alpha, beta)

    def loss(p: Arrays) -> float:
        return evidence.cost(bayes.flatten(bayes.Net(**p)), x, t, alpha, beta)

    return "Bayesian cost S", loss, vars(net), vars(bayes.unflatten(gradient, len(net.u)))


def sensitivity(net: bayes.Net, rng: np.random.Generator) -> Case:
    """∂y/∂x, by which relevance is measured."""
    x = rng.normal(size=(2, len(net.u)))
    H, y = bayes.forward(net, x)
    dx = bayes.backward(net, x, H, np.ones_like(y))[1]
    return "relevance", lambda p: bayes.forward(net, p["x"])[1].sum(), {"x": x}, {"x": dx}


def many_steps(
    nets: bayes.Net, inputs: np.ndarray, rng: np.random.Generator, steps: int = 3, one: int = 0
) -> Case:
    """The multi-step cost, by the weights of net `one`, whose output all 17 go on to read."""
    window, periodic, targets = (
        rng.normal(size=(2, T, VARIABLES)) for T in (LAGS, steps + 1, steps)
    )
    targets[0, -1] = np.nan  # one walk ends early
    data = through_time.Sequences(window, periodic, rng.random(2), targets)

    def loss(p: Arrays) -> float:
        layers = {name: layer.copy() for name, layer in vars(nets).items()}
        for name in layers:
            layers[name][one] = p[name]
        return through_time.cost(through_time.unroll(bayes.Net(**layers), inputs, data))

    found = through_time.gradient(nets, inputs, data)
    params, grads = ({name: a[one] for name, a in vars(net).items()} for net in (nets, found))
    return "multi-step cost", loss, params, grads


def gate(rng: np.random.Generator, n: int = 5, count: int = 3) -> Case:
    X, V, h = rng.normal(size=(8, n)), rng.normal(size=(n, count)), rng.dirichlet([1] * count, 8)
    dV = experts.gate_cost(V, X, h)[1]
    return "experts' gate", lambda p: experts.gate_cost(p["V"], X, h)[0], {"V": V}, {"V": dV}


def random_stack(count: int, h: int, n: int, rng: np.random.Generator) -> bayes.Net:
    return bayes.Net(*(rng.normal(0, 0.4, (count, *shape)) for shape in [(h, n), (h, 1), (n, 1)]))


def in_float64(net: bayes.Net) -> bayes.Net:
    return bayes.Net(*(layer.astype(float) for layer in vars(net).values()))


def gradient_cases(rng: np.random.Generator, model: Model | None = None) -> Iterator[Case]:
    """All the cases: at a model's own weights where it has such weights, else at random ones."""
    predictor = model.predictor if model else None
    inputs = np.array([rng.choice(LAGS * len(NAMES), 6, replace=False) for _ in range(2)])
    nets = network.Nets(rng.normal(0, 0.4, (2, 4, 11)), rng.normal(size=(2, 1, 5)), inputs, 0.8)
    if isinstance(predictor, SevenNets):
        nets = predictor.nets
    X, Y = rng.normal(size=(4, LAGS * len(NAMES), 2)), rng.normal(size=(4, len(nets.W), 1, 2))
    yield memory_held_fixed(nets, X, Y)
    yield memory_through_time(nets, X, Y)

    stack, inputs = random_stack(VARIABLES, 2, 20, rng), choose_inputs(20)
    members = [bayes.Net(stack.W[0], stack.v[0], stack.u[0])]
    if isinstance(predictor, BayesianNets):
        stack, inputs = in_float64(predictor.later), predictor.inputs
        members = [in_float64(posterior.net) for posterior in predictor.posteriors] or members
    for member in members:
        yield log_posterior(member, rng)
        yield sensitivity(member, rng)
    yield many_steps(stack, inputs, rng)
    yield gate(rng)
