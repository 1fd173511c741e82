"""Training the default model, from walks to committees of Bayesian nets."""

from collections.abc import Sequence

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from xuhogg.bayes.evidence import Posterior, fit_posterior
from xuhogg.bayes.inputs import choose_inputs, pick
from xuhogg.bayes.net import Net, committee, stack
from xuhogg.bayes.periodic import AHEAD, PeriodicGP, fit_gp
from xuhogg.bayes.predictor import BayesianNets
from xuhogg.bayes.settings import HIDDEN, INPUTS, MEMBERS, PATTERNS_PER_NET, UPDATES, WORTH
from xuhogg.bayes.through_time import Sequences, train_through_time
from xuhogg.model import Model, describe, unbroken
from xuhogg.state import COMPACT, LAGS, VARIABLES, fit_scaling, to_poses, to_states
from xuhogg.training import Progress
from xuhogg.walks import Walk


def mirror(controls: np.ndarray) -> np.ndarray:
    """Outlines (..., 40, 2) seen in a mirror: still clockwise, and still from the crown."""
    return np.roll(controls[..., ::-1, :], 1, axis=-2) * [-1, 1]


def cut_sequences(
    walks: Sequence[np.ndarray], gp: PeriodicGP, most: int, rng: np.random.Generator
) -> Sequences:
    """A sequence for each pattern in the scaled states `walks`, or for `most` of them at random."""
    n = gp.length
    padded = [np.pad(w, [(n - LAGS, AHEAD - 1), (0, 0)], constant_values=np.nan) for w in walks]
    every = [cut.T for w in padded for cut in sliding_window_view(w, n + AHEAD, axis=0)]
    cuts = np.array([every[i] for i in rng.permutation(len(every))[:most]])
    parts = cuts[:, n - LAGS : n], *gp.extend(cuts[:, :n]), cuts[:, n:]
    return Sequences(*(part.astype(np.float32) for part in parts))


def fit_member(
    data: Sequences, inputs: np.ndarray, rng: np.random.Generator
) -> tuple[Net, list[Posterior]]:
    """A stack of 17 nets from one random start, and the seven compact variables' posteriors."""
    data = data.take(rng.permutation(len(data.trust))[:PATTERNS_PER_NET])
    x, t = pick(data.first_patterns(), inputs).copy(), data.targets[:, 0].T
    posteriors, nets = [], []
    for j in range(VARIABLES):
        if j in COMPACT:
            posteriors.append(fit_posterior(x[j], t[j], HIDDEN, rng, worth=WORTH))
            nets.append(posteriors[-1].net)
        else:  # b6..b15 are mostly noise: the linear path is enough, and the units stay idle
            u = fit_posterior(x[j], t[j], 0, rng, steps=6, worth=WORTH).net.u
            nets.append(Net(np.zeros_like(nets[0].W), np.zeros_like(nets[0].v), u))
    return stack(nets), posteriors


def fit_bayes(walks: Sequence[Walk], seed: int = 0, progress: Progress = iter) -> Model:
    """Learn from the walks and their mirror images: one step ahead, and then through time."""
    rng = np.random.default_rng(seed)
    shapes, _, poses = describe(walks)
    mirrored = [to_poses(shapes, mirror(walk.controls)) for walk in unbroken(walks)]
    states = [to_states(walk) for walk in poses + mirrored]
    scaling = fit_scaling(states)
    states = [scaling.apply(walk) for walk in states]
    gp = fit_gp(states[: len(poses)], scaling)
    data = cut_sequences(states, gp, MEMBERS * PATTERNS_PER_NET, rng)

    inputs = choose_inputs(INPUTS)
    members, posteriors = zip(*(fit_member(data, inputs, rng) for _ in progress(range(MEMBERS))))
    first = committee(members)
    later = train_through_time(first, inputs, data, UPDATES, rng)
    return Model(shapes, scaling, BayesianNets(gp, inputs, first, later, posteriors[-1]), poses)
