"""The detector's rows in `xuhogg gradcheck`: each layer, the cost, and the whole net."""

from collections.abc import Callable, Iterator
from functools import partial

import numpy as np

from labkit.gradient.table import Case
from xuhogg.detector import layers, net
from xuhogg.detector.loss import detection_loss
from xuhogg.detector.outputs import CHANNELS, OUTPUTS
from xuhogg.detector.targets import Targets


def layer_case(
    name: str, forward: Callable, backward: Callable, rng: np.random.Generator, **inputs: np.ndarray
) -> Case:
    """With E = Σ dy·y for a random dy, ∂E/∂y is that dy."""
    dy = rng.normal(size=forward(**inputs).shape)
    found = backward(dy, **inputs)
    grads = dict(zip(inputs, found if len(inputs) > 1 else [found]))
    return name, lambda p: float(np.sum(dy * forward(**p))), inputs, grads


def cost_case(rng: np.random.Generator) -> Case:
    z, cells = rng.normal(size=(2, 2, 1, OUTPUTS)), (2, 2, 1)
    targets = Targets(rng.random(z.shape), rng.random(cells), rng.random(cells) * [[[1], [0]]])
    dz = detection_loss(z, targets)[1]
    return "detector's cost", lambda p: detection_loss(p["z"], targets)[0], {"z": z}, {"z": dz}


def net_case(rng: np.random.Generator) -> Case:
    """Each array of weights moves along one random line: there are too many to try them all."""
    w = {name: array.astype(float) for name, array in net.random_weights(rng).items()}
    lines = {name: rng.normal(size=array.shape) / array.size**0.5 for name, array in w.items()}
    x = rng.normal(size=(2, 18, 20, CHANNELS))
    z, activity = net.forward(w, x)
    dz = rng.normal(size=z.shape)
    grads = net.backward(dz, w, activity)

    def loss(p: dict[str, np.ndarray]) -> float:
        moved = {name: w[name] + t * lines[name] for name, t in zip(w, p["t"])}
        return float(np.sum(dz * net.forward(moved, x)[0]))

    slopes = np.array([np.sum(grads[name] * lines[name]) for name in w])
    return "whole detector", loss, {"t": np.zeros(len(w))}, {"t": slopes}


def detector_cases(rng: np.random.Generator) -> Iterator[Case]:
    x, K = rng.normal(size=(2, 5, 4, 2)), rng.normal(size=(3, 3, 2, 3))
    for stride in (1, 2):
        forward, backward = (partial(f, stride=stride) for f in (layers.conv, layers.conv_backward))
        yield layer_case(f"convolution, stride {stride}", forward, backward, rng, x=x, K=K)
    gamma, beta = rng.normal(size=(2, 2))
    pair = layers.batch_norm, layers.batch_norm_backward
    yield layer_case("batch norm", *pair, rng, x=x, gamma=gamma, beta=beta)
    yield layer_case("ReLU", layers.relu, layers.relu_backward, rng, x=x)
    coarse = rng.normal(size=(2, 3, 2, 2))
    yield layer_case(
        "skip connection", layers.merge, layers.merge_backward, rng, fine=x, coarse=coarse
    )
    yield cost_case(rng)
    yield net_case(rng)
