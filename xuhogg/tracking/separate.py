"""Separate people who overlap: place each in turn, with the others held where they are."""

from collections.abc import Sequence

import numpy as np

from xuhogg.tracking.colours import likelihoods
from xuhogg.tracking.locate import gains, posterior, scores, support
from xuhogg.tracking.walker import Walker, neighbours

SEEN = 0.3  # the least support that counts as a sighting


def search(
    walker: Walker, walkers: Sequence[Walker], symbols: np.ndarray, common: np.ndarray
) -> None:
    """Move the walker's body and variance from the prior to the posterior."""
    group = [walker, *neighbours(walker, walkers)]
    own, *others = [(w.body, likelihoods(w.colours, common)) for w in group]
    score = scores(walker.body.template, gains(symbols, own, others))
    shift, walker.variance = posterior(score, walker.variance)
    walker.body = walker.body.moved(shift)


def separate(walkers: Sequence[Walker], symbols: np.ndarray, common: np.ndarray) -> list[Walker]:
    """Place every walker, starting from the forecasts. Returns those that the image supports."""
    # The surest go first, then the nearest. Those in a group get a second turn, as the others
    # have moved since; it starts from the forecast again, or the image would count twice.
    order = sorted((w for w in walkers if not w.lost), key=lambda w: (w.unseen, -w.body.feet))
    forecasts = {walker: (walker.body, walker.variance) for walker in order}
    for walker in order + [w for w in order if neighbours(w, walkers)]:
        walker.body, walker.variance = forecasts[walker]
        search(walker, walkers, symbols, common)

    placed = []
    for walker in order:
        if support(walker.body, [], symbols) > SEEN:
            placed.append(walker)
        else:
            walker.body, walker.variance = forecasts[walker]
    return placed
