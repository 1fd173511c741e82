"""The detector's net: down to 1/16 of the image's size, and back up to 1/8.

Every layer but the last is a convolution, a batch norm and a ReLU. The last is linear, and
gives each 8 x 8 cell of the image the numbers that `outputs` describes.
"""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from xuhogg.detector import layers
from xuhogg.detector.outputs import CHANNELS, HEAT, OUTPUTS

Weights = dict[str, np.ndarray]
Activity = dict[str, tuple[np.ndarray, np.ndarray, np.ndarray]]  # by layer: x, K * x and y


class Layer(NamedTuple):
    name: str
    k: int
    inputs: int
    outputs: int
    stride: int = 1


FINE = [
    Layer("conv1", 3, CHANNELS, 16, stride=2),
    Layer("conv2", 3, 16, 32, stride=2),
    Layer("conv3", 3, 32, 32),
    Layer("conv4", 3, 32, 64, stride=2),
    Layer("conv5", 3, 64, 64),
]
COARSE = [  # these see a whole person
    Layer("conv6", 3, 64, 96, stride=2),
    Layer("conv7", 3, 96, 96),
    Layer("conv8", 3, 96, 96),
    Layer("conv9", 3, 96, 96),
    Layer("conv10", 1, 96, 64),
]
JOINT = [Layer("conv11", 3, 64, 64)]
LAYERS = FINE + COARSE + JOINT


def random_weights(rng: np.random.Generator) -> Weights:
    """He's start. The heat's bias says that people are rare, or the first steps learn only that."""
    weights = {"head.K": rng.normal(0, 0.01, (1, 1, JOINT[-1].outputs, OUTPUTS))}
    weights["head.b"] = np.where(np.arange(OUTPUTS) == HEAT, -4.0, 0.0)
    for name, k, C, D, _ in LAYERS:
        weights[f"{name}.K"] = rng.normal(0, np.sqrt(2 / (k * k * C)), (k, k, C, D))
        weights[f"{name}.gamma"], weights[f"{name}.beta"] = np.ones(D), np.zeros(D)
    return {name: array.astype(np.float32) for name, array in weights.items()}


def wiring(x: np.ndarray, apply: Callable[[Layer, np.ndarray], np.ndarray]) -> np.ndarray:
    """Pass x through the layers, each by `apply`, as far as the head."""

    def chain(stack: Sequence[Layer], x: np.ndarray) -> np.ndarray:
        for layer in stack:
            x = apply(layer, x)
        return x

    fine = chain(FINE, x)
    return chain(JOINT, layers.merge(fine, chain(COARSE, fine)))


def forward(w: Weights, x: np.ndarray) -> tuple[np.ndarray, Activity]:
    """In training: (N, H, W, 5) → (N, ⌈H/8⌉, ⌈W/8⌉, OUTPUTS), and what `backward` needs."""
    activity: Activity = {}

    def apply(layer: Layer, x: np.ndarray) -> np.ndarray:
        z = layers.conv(x, w[f"{layer.name}.K"], layer.stride)
        y = layers.relu(layers.batch_norm(z, w[f"{layer.name}.gamma"], w[f"{layer.name}.beta"]))
        activity[layer.name] = x, z, y
        return y

    return layers.conv(wiring(x, apply), w["head.K"]) + w["head.b"], activity


def backward(dout: np.ndarray, w: Weights, activity: Activity) -> Weights:
    """∂E/∂ every weight, from dout = ∂E/∂ the outputs."""
    grads = {"head.b": layers.total(dout)}

    def chain(stack: Sequence[Layer], d: np.ndarray) -> np.ndarray:
        for name, *_, stride in reversed(stack):
            x, z, y = activity[name]
            d = layers.relu_backward(d, y)  # y is positive where the ReLU's input was
            d, grads[f"{name}.gamma"], grads[f"{name}.beta"] = layers.batch_norm_backward(
                d, z, w[f"{name}.gamma"], w[f"{name}.beta"]
            )
            if name == FINE[0].name:
                grads[f"{name}.K"] = layers.kernel_gradient(d, x, w[f"{name}.K"], stride)
            else:
                d, grads[f"{name}.K"] = layers.conv_backward(d, x, w[f"{name}.K"], stride)
        return d

    fine, coarse, joint = (activity[stack[-1].name][2] for stack in (FINE, COARSE, JOINT))
    d, grads["head.K"] = layers.conv_backward(dout, joint, w["head.K"])
    dfine, dcoarse = layers.merge_backward(chain(JOINT, d), fine, coarse)
    chain(FINE, dfine + chain(COARSE, dcoarse))
    return grads


def fold(w: Weights, batches: Sequence[np.ndarray]) -> Weights:
    """Weights for `infer`: each batch norm, at its mean μ and σ, becomes part of a convolution."""
    found = []
    for x in batches:
        found.append({name: layers.moments(z) for name, (_, z, _) in forward(w, x)[1].items()})
    folded = {"head.K": w["head.K"], "head.b": w["head.b"]}
    for name, *_ in LAYERS:
        mu, sigma = np.mean([moments[name] for moments in found], axis=0)
        scale = w[f"{name}.gamma"] / sigma
        folded[f"{name}.K"] = w[f"{name}.K"] * scale
        folded[f"{name}.b"] = w[f"{name}.beta"] - mu * scale
    return folded


def infer(folded: Weights, x: np.ndarray) -> np.ndarray:
    """In use: the same outputs as `forward`, but each image's depend on that image alone."""

    def apply(layer: Layer, x: np.ndarray) -> np.ndarray:
        z = layers.conv(x, folded[f"{layer.name}.K"], layer.stride)
        z += layers.each_pixel(folded[f"{layer.name}.b"], z)
        return layers.relu(z)

    return layers.conv(wiring(x, apply), folded["head.K"]) + folded["head.b"]
