"""The Bayesian predictor's part of a model file."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np

from labkit.archive import require
from xuhogg.bayes.evidence import Posterior
from xuhogg.bayes.inputs import WIDTH
from xuhogg.bayes.net import Net, flatten, stack
from xuhogg.bayes.periodic import PeriodicGP
from xuhogg.bayes.predictor import BayesianNets
from xuhogg.state import NAMES, VARIABLES

Arrays = Mapping[str, np.ndarray]


def to_arrays(predictor: BayesianNets) -> dict[str, Any]:
    arrays = {**vars(predictor.gp), "inputs": predictor.inputs}
    stacks = {"first": predictor.first, "later": predictor.later}
    if predictor.posteriors:
        stacks["member"] = stack([p.net for p in predictor.posteriors])
        arrays["covariance"] = np.array([p.covariance for p in predictor.posteriors], np.float32)
        arrays["beta"] = [p.beta for p in predictor.posteriors]
    for name, nets in stacks.items():
        arrays |= {f"{name}_{layer}": weights for layer, weights in vars(nets).items()}
    return arrays


def from_arrays(path: Path | str, arrays: Arrays) -> BayesianNets:
    require(path, arrays, {"inputs": (VARIABLES, None)}, 0, WIDTH - 1)
    require(path, arrays, {"period": ()}, 1, 1000)
    require(path, arrays, {"emphasis": (VARIABLES,)})
    gp = PeriodicGP(float(arrays["period"]), arrays["emphasis"])
    first, later = (read_stack(path, arrays, name, VARIABLES) for name in ("first", "later"))
    posteriors = read_posteriors(path, arrays) if "covariance" in arrays else []
    return BayesianNets(gp, arrays["inputs"].astype(int), first, later, posteriors)


def read_stack(path: Path | str, arrays: Arrays, name: str, N: int) -> Net:
    n = arrays["inputs"].shape[1]
    shapes = {f"{name}_W": (N, "h", n), f"{name}_v": (N, "h", 1), f"{name}_u": (N, n, 1)}
    require(path, arrays, shapes)
    return Net(*(arrays[layer] for layer in shapes))


def read_posteriors(path: Path | str, arrays: Arrays) -> list[Posterior]:
    nets = read_stack(path, arrays, "member", len(NAMES))
    members = list(map(Net, nets.W, nets.v, nets.u))
    k = len(flatten(members[0]))
    require(path, arrays, {"covariance": (len(NAMES), k, k)})
    variances = {"covariance": arrays["covariance"].diagonal(0, 1, 2)}
    require(path, variances, {"covariance": (None, k)}, least=0)
    require(path, arrays, {"beta": (len(NAMES),)}, least=1e-15)
    return list(map(Posterior, members, arrays["covariance"], arrays["beta"].tolist()))
