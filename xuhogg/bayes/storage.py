"""The Bayesian predictor's part of a model file."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np

from labkit.archive import require
from labkit.errors import InputError
from xuhogg.bayes.evidence import Posterior
from xuhogg.bayes.inputs import WIDTH
from xuhogg.bayes.net import Net, flatten, stack
from xuhogg.bayes.predictor import BayesianNets
from xuhogg.bayes.rhythm import Rhythm
from xuhogg.state import NAMES, VARIABLES

Arrays = Mapping[str, np.ndarray]


def to_arrays(predictor: BayesianNets) -> dict[str, Any]:
    arrays = {**vars(predictor.rhythm), "inputs": predictor.inputs}
    stacks = {"first": predictor.first, "later": predictor.later}
    if predictor.posteriors:
        stacks["member"] = stack([p.net for p in predictor.posteriors])
        arrays["covariance"] = np.array([p.covariance for p in predictor.posteriors], np.float32)
        arrays["beta"] = [p.beta for p in predictor.posteriors]
    for name, nets in stacks.items():
        arrays |= {f"{name}_{layer}": weights for layer, weights in vars(nets).items()}
    return arrays


def from_arrays(path: Path | str, arrays: Arrays) -> BayesianNets:
    require(path, arrays, {"inputs": (VARIABLES, None), "period": (), "emphasis": (VARIABLES,)})
    inputs, period = arrays["inputs"].astype(int), float(arrays["period"])
    if not np.isin(inputs, range(WIDTH)).all() or not 1 <= period <= 1000:
        raise InputError(f"{path}: the model is damaged: 'inputs' or 'period' is out of range")
    return BayesianNets(
        Rhythm(period, arrays["emphasis"]),
        inputs,
        read_stack(path, arrays, "first", VARIABLES),
        read_stack(path, arrays, "later", VARIABLES),
        read_posteriors(path, arrays) if "covariance" in arrays else [],
    )


def read_stack(path: Path | str, arrays: Arrays, name: str, count: int) -> Net:
    require(path, arrays, {f"{name}_W": (count, None, arrays["inputs"].shape[1])})
    _, h, n = arrays[f"{name}_W"].shape
    require(path, arrays, {f"{name}_v": (count, h, 1), f"{name}_u": (count, n, 1)})
    return Net(arrays[f"{name}_W"], arrays[f"{name}_v"], arrays[f"{name}_u"])


def read_posteriors(path: Path | str, arrays: Arrays) -> list[Posterior]:
    nets = read_stack(path, arrays, "member", len(NAMES))
    members = list(map(Net, nets.W, nets.v, nets.u))
    k = len(flatten(members[0]))
    require(path, arrays, {"covariance": (len(NAMES), k, k), "beta": (len(NAMES),)})
    if arrays["beta"].min() <= 0 or arrays["covariance"].diagonal(0, 1, 2).min() < 0:
        raise InputError(f"{path}: the model is damaged: a 'beta' or a variance is not above 0")
    return list(map(Posterior, members, arrays["covariance"], arrays["beta"].tolist()))
