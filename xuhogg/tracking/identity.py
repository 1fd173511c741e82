"""Who is this? A candidate becomes a walker we had lost, or a new person, or nobody."""

from collections.abc import Sequence

import numpy as np

from xuhogg.tracking.colours import likeness
from xuhogg.tracking.hindsight import bridge
from xuhogg.tracking.walker import Walker

CONFIRM = 5  # sightings before a candidate is judged
TRAVEL = 0.3  # body heights: a flag or a patch of sunlight never gets this far
PATIENCE = 50  # steps for which a hidden walker is remembered
UNLIKE = 0.4  # the scale of 1 − likeness between two views of one person
NEARBY, WANDER = 0.5, 0.04  # the scale of their distance, in heights, and its growth per step


def has_travelled(walker: Walker) -> bool:
    first = walker.path[min(walker.path)].body
    return bool(np.hypot(*(walker.body.centre - first.centre)) > TRAVEL * first.height)


def mismatch(candidate: Walker, old: Walker) -> float:
    """Half the squared error in place and in clothes, if the candidate is `old` come back."""
    born, vanished = min(candidate.path), max(old.path) - old.unseen
    if old.unseen < 3 or vanished >= born + 3 or vanished not in old.path:
        return np.inf  # nobody is in two places at once
    first = candidate.path[born].body
    # They may have gone on as forecast, or have stopped where they vanished.
    places = [old.path[step].body.centre for step in (max(born, vanished), vanished)]
    distance = min(np.hypot(*(place - first.centre)) for place in places) / first.height
    reach = NEARBY + WANDER * max(born - vanished, 0)
    unlike = 1 - likeness(old.colours, candidate.colours)
    return float((distance / reach) ** 2 + (unlike / UNLIKE) ** 2) / 2


def predecessor(candidate: Walker, walkers: Sequence[Walker]) -> Walker | None:
    """The hidden walker whom the candidate most resembles, if any does."""
    costs = {old: mismatch(candidate, old) for old in walkers if old.identity}
    best = min(costs, key=costs.__getitem__, default=None)
    return best if best and costs[best] < 1 else None


def inherit(candidate: Walker, old: Walker) -> None:
    """The candidate takes over the old walker's number and past."""
    born = min(candidate.path)
    if born in old.path:
        bridge(old.path, born, old.path[born].body, candidate.path[born].body)
    candidate.identity, candidate.path = old.identity, old.path | candidate.path
    candidate.colours = candidate.colours + old.colours


def is_gone(walker: Walker, shape: tuple[int, ...]) -> bool:
    """A candidate must be seen all the time, and nobody is waited for outside the image."""
    x, y = walker.body.centre
    inside = 0 < x < shape[1] and 0 < y < shape[0]
    return walker.unseen > (PATIENCE if walker.identity and inside else 1)
