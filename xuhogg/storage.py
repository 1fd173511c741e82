"""Model files: plain arrays in an .npz, checked when they are read."""

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

import numpy as np

from labkit import archive
from labkit.errors import InputError
from xuhogg.bayes import storage as bayes
from xuhogg.bayes.predictor import BayesianNets
from xuhogg.eigenshapes import MODES, Eigenshapes
from xuhogg.model import Model, Predictor, SevenNets
from xuhogg.network import Nets
from xuhogg.spline import CONTROL_POINTS
from xuhogg.state import LAGS, NAMES, SIZE, VARIABLES, Scaling
from xuhogg.walks import SHORTEST

Arrays = Mapping[str, np.ndarray]

COMMON = {
    "mean_shape": (2 * CONTROL_POINTS,),
    "P": (2 * CONTROL_POINTS, MODES),
    "variances": (MODES,),
    "state_mean": (VARIABLES,),
    "state_deviation": (VARIABLES,),
    "training_poses": (None, SIZE + 1),
    "training_lengths": (None,),
}


def save_model(path: Path | str, model: Model) -> None:
    """Write a model as an .npz of plain arrays."""
    arrays = {
        "mean_shape": model.shapes.mean,
        "P": model.shapes.P,
        "variances": model.shapes.variances,
        "state_mean": model.scaling.mean,
        "state_deviation": model.scaling.deviation,
        "training_poses": np.concatenate(model.training),
        "training_lengths": [len(poses) for poses in model.training],
    }
    archive.save_model(path, "xuhogg", arrays | predictor_arrays(model.predictor))


def predictor_arrays(predictor: Predictor) -> dict[str, Any]:
    if isinstance(predictor, SevenNets):
        return {"method": "paper", **vars(predictor.nets)}
    if isinstance(predictor, BayesianNets):
        return {"method": "bayes", **bayes.to_arrays(predictor)}
    raise TypeError(f"there is no file format for a model of {type(predictor).__name__}")


def load_model(path: Path | str) -> Model:
    """Read a model of either method, as `save_model` or `xuhogg train` wrote it."""
    arrays = archive.load_model(path, "xuhogg")
    archive.require(path, arrays, COMMON)
    poses, lengths = arrays["training_poses"], arrays["training_lengths"].astype(int)
    if len(lengths) == 0 or lengths.min() < SHORTEST or lengths.sum() != len(poses):
        raise InputError(f"{path}: the model is damaged: its training walks do not add up")
    positive = {"state_deviation": arrays["state_deviation"], "training_poses": poses[:, SIZE]}
    archive.require(path, positive, dict.fromkeys(positive, (None,)), least=1e-15)
    readers: dict[str, Callable[..., Predictor]] = {
        "paper": read_seven_nets,
        "bayes": bayes.from_arrays,
    }
    method = str(arrays.get("method"))
    if method not in readers:
        raise InputError(f"{path}: the model's method, {method:.20}, is neither paper nor bayes")
    return Model(
        Eigenshapes(arrays["mean_shape"], arrays["P"], arrays["variances"]),
        Scaling(arrays["state_mean"], arrays["state_deviation"]),
        readers[method](path, arrays),
        np.split(poses, lengths.cumsum()[:-1]),
    )


def read_seven_nets(path: Path | str, arrays: Arrays) -> SevenNets:
    N = len(NAMES)
    archive.require(path, arrays, {"inputs": (N, None)}, 0, LAGS * N - 1)
    archive.require(path, arrays, {"a": ()}, 0, 1)
    archive.require(path, arrays, {"W": (N, None, None)})
    h, inputs = arrays["W"].shape[1], arrays["inputs"].astype(int)
    archive.require(path, arrays, {"W": (N, h, inputs.shape[1] + h + 1), "v": (N, 1, h + 1)})
    W, v = arrays["W"].astype(float), arrays["v"].astype(float)
    return SevenNets(Nets(W, v, inputs, float(arrays["a"])))
