"""What a Bayesian model knows about itself: its error bars, and which inputs it uses."""

import numpy as np

from xuhogg.bayes.fit import cut_sequences
from xuhogg.bayes.inputs import WIDTH, make_patterns, pick
from xuhogg.bayes.net import backward, forward
from xuhogg.bayes.predictor import BayesianNets
from xuhogg.gaps import origins
from xuhogg.model import Model
from xuhogg.state import COMPACT, LAGS, SIZE, VARIABLES, in_pixels, to_states
from xuhogg.walks import Walk

NINETY = 1.645  # standard deviations either side of a Gaussian's mean that hold 90% of it


def bayesian_nets(model: Model) -> BayesianNets:
    if not isinstance(model.predictor, BayesianNets):
        raise ValueError("this needs the default, Bayesian, model")
    return model.predictor


def has_error_bars(model: Model) -> bool:
    return isinstance(model.predictor, BayesianNets) and bool(model.predictor.posteriors)


def noise_levels(model: Model) -> list[float]:
    """1/√β for each compact variable: the part of it, in deviations, that no net could forecast."""
    return [posterior.beta**-0.5 for posterior in bayesian_nets(model).posteriors]


def error_bars(model: Model, walk: Walk) -> np.ndarray:
    """Half the width of the 90% interval round each of `forecast(model, walk).states`, (F, 7).

    They are for the frame after a sighting. After a frame missing from the walk they are NaN.
    """
    if not has_error_bars(model):
        raise ValueError("this model holds no posteriors to draw error bars from")
    nets, known = bayesian_nets(model), origins(model, walk, steps=1).values()
    past = model.scaling.apply(np.array([follower.past(nets.span) for follower in known]))
    ages = np.array([follower.age() for follower in known])
    periodic = nets.periodic_forecast(nets.sightings(past, ages), ages)
    x = pick(make_patterns(past[:, -LAGS:], *periodic), nets.inputs[COMPACT])
    variances = np.transpose(
        [posterior.variance(own) for posterior, own in zip(nets.posteriors, x)]
    )
    bars = NINETY * np.sqrt(variances) * model.scaling.deviation[COMPACT]
    bars[ages > 0] = np.nan
    return in_pixels(bars, np.array([follower.pose()[SIZE] for follower in known]))


def relevance(model: Model) -> np.ndarray:
    """How much each compact variable's net uses each entry of a pattern, (7, 8, 17).

    The measure is the rms of ∂y/∂x over the training walks. The eight rows are those of
    `make_patterns`; NaN marks an entry that the net was not offered.
    """
    nets = bayesian_nets(model)
    walks = [model.scaling.apply(to_states(poses)) for poses in model.training]
    data = cut_sequences(walks, nets.gp, 2000, np.random.default_rng(0))
    x = pick(data.first_patterns(), nets.inputs)
    H, y = forward(nets.first, x)
    dx = backward(nets.first, x, H, np.ones_like(y))[1]
    table = np.full((VARIABLES, WIDTH), np.nan)
    np.put_along_axis(table, nets.inputs, np.sqrt(np.mean(dx**2, axis=1)), axis=1)
    return table[COMPACT, :-1].reshape(len(COMPACT), -1, VARIABLES)
