"""Find one walker among the others, by sliding their forecast outline over the image.

Each pixel shows the nearest body that covers it, or else the empty scene. So covering a
pixel whose symbol is z with this walker changes the image's log likelihood by

    gain = log p(z | walker) − log p(z | whatever is behind),    or 0 if somebody is in front.

The gain is large on foreground that nobody else explains, negative on background, and on
another walker it is decided by colour. A hidden walker gains nothing anywhere nearby, and
so stays where the forecast put them.
"""

from collections.abc import Sequence

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from xuhogg.tracking.body import CELLS, Body, look_up
from xuhogg.tracking.colours import COLOURS, EMPTY_SCENE, UNKNOWN, band_of

REACH = 10  # cells that the outline slides each way
SHIFTS = np.arange(-REACH, REACH + 1) / CELLS  # in body heights
INDEPENDENT = 20  # neighbouring pixels err together: a body is worth so many independent ones

Layer = tuple[Body, np.ndarray]  # a body, and its table from `likelihoods`


def gains(symbols: np.ndarray, layer: Layer, others: Sequence[Layer]) -> np.ndarray:
    """The gain of covering each cell near the body with each band, (BANDS, side, side)."""
    body, table = layer
    y, x = body.grid(margin=REACH)
    z = look_up(symbols, y, x, outside=UNKNOWN)
    behind, exposed = EMPTY_SCENE[z], np.ones(z.shape, dtype=bool)
    for other, other_table in sorted(others, key=lambda layer: layer[0].feet):
        covered = other.covers(y, x)
        if other.feet > body.feet:
            exposed &= ~covered
        else:
            rows, _ = other.cells(y, x)
            behind = np.where(covered, other_table[band_of(rows)[:, None], z], behind)
    return exposed * (np.log(table)[:, z] - np.log(behind))


def scores(template: np.ndarray, gain: np.ndarray) -> np.ndarray:
    """The mean gain under the template at every shift, (len(SHIFTS), len(SHIFTS)), rows first."""
    bands = band_of(np.arange(CELLS))
    rows = np.arange(CELLS) + np.arange(len(SHIFTS))[:, None]
    strips = gain[bands, rows]  # for each shift down, the row of gains under each template row
    windows = sliding_window_view(strips, CELLS, axis=2)
    return np.einsum("irjc,rc->ij", windows, template.astype(np.float32)) / max(template.sum(), 1)


def posterior(score: np.ndarray, variance: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Bayes' rule on the grid of shifts: the mean and variance, each (2,) as x, y.

    The prior is a Gaussian round the forecast, with `variance` (2,) in body heights squared.
    """
    log_prior = -(SHIFTS**2 / variance[0] + SHIFTS[:, None] ** 2 / variance[1]) / 2
    log_p = INDEPENDENT * score + log_prior
    p = np.exp(log_p - log_p.max())
    marginals = np.array([p.sum(axis=0), p.sum(axis=1)]) / p.sum()
    mean = marginals @ SHIFTS
    return mean, np.maximum(marginals @ SHIFTS**2 - mean**2, 0)


def uncovered(body: Body, others: Sequence[Body]) -> np.ndarray:
    """The body's template, less what the others cover."""
    cells = body.template
    for other in others:
        cells = cells & ~other.covers(*body.grid())
    return cells


def support(body: Body, others: Sequence[Body], symbols: np.ndarray) -> float:
    """The share of the body that is foreground and that none of the others covers.

    Cells that could not show the body are left out of the whole, up to a point.
    """
    z = look_up(symbols, *body.grid(), outside=UNKNOWN)
    shown = int(np.sum(z[uncovered(body, others)] < COLOURS))
    cells = z[body.template]
    return shown / max(int(np.sum(cells != UNKNOWN)), 0.4 * len(cells), 1)
