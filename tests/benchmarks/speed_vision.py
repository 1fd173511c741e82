"""From outlines to splines, beside SciPy."""

import numpy as np

from tests.benchmarks.timing import Race
from xuhogg.spline import fit_splines
from xuhogg.synthetic.footage import training_film
from xuhogg.walks import passes


def races():
    yield spline_race()


def scipy_controls(points):
    """SciPy's least-squares periodic spline through evenly spaced points, on our knots."""
    from scipy.interpolate import splprep

    closed = np.concatenate([points, points[:1]])
    u, knots = np.linspace(0, 40, len(closed)), np.arange(-3.0, 44)
    (_, coefficients, _), _ = splprep(closed.T, u=u, t=knots, task=-1, per=True, quiet=2)
    return np.transpose(coefficients)[1:41]


def evenly_spaced(boundary, samples=320):
    x, y = np.concatenate([boundary, boundary[:1]]).T
    distance = np.concatenate([[0], np.hypot(np.diff(x), np.diff(y)).cumsum()])
    at = np.arange(samples) * distance[-1] / samples
    return np.column_stack([np.interp(at, distance, x), np.interp(at, distance, y)])


def spline_race():
    boundaries = [b for walk in passes(training_film().masks()) for b in walk.values()][:460]
    return Race(
        "fitting 460 splines",
        lambda: fit_splines(boundaries),
        {"SciPy splprep": lambda: [scipy_controls(evenly_spaced(b)) for b in boundaries]},
        lambda ours, theirs: np.allclose(ours, theirs, atol=1e-6),
    )
