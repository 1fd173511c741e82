"""Who is this? A candidate becomes a walker we had lost, or a new person, or nobody."""

from collections.abc import Sequence

import numpy as np

from labkit.boxes import areas, centres, cut_to_image
from xuhogg.tracking.colours import likeness
from xuhogg.tracking.settings import (
    CONFIRM,
    FLEETING,
    NEARBY,
    NEUTRAL,
    OVERLAP,
    PATIENCE,
    RATES,
    RESIZED,
    SAME,
    SIGHTINGS,
    UNLIKE,
    WANDER,
)
from xuhogg.tracking.smoothing import interpolate_gap
from xuhogg.tracking.walker import Walker


def add_evidence(walker: Walker, score: float, rate: float) -> None:
    """Wald's sequential test: add up the evidence, and start again when it runs out."""
    walker.evidence = max(walker.evidence + (score - NEUTRAL) / np.clip(rate, *RATES), 0)


def is_confirmed(walker: Walker) -> bool:
    return walker.evidence >= CONFIRM and walker.sightings >= SIGHTINGS


def mismatch(candidate: Walker, old: Walker, rate: float) -> float:
    """Half the squared error in place, size and clothes, if the candidate is `old` come back."""
    born, now = min(candidate.path), max(candidate.path)
    vanished = now - old.unseen
    if vanished >= born + OVERLAP * rate or old.unseen < 2 or vanished not in old.path:
        return np.inf  # nobody is in two places at once
    first, last = candidate.path[born].box, old.path[vanished].box
    # They may have gone on as forecast, or have come the way that the candidate is going.
    velocity = (candidate.place[:2] - centres(first)) / (now - born)
    onward = centres(old.path[max(born, vanished)].box) - centres(first)
    backward = centres(last) + velocity * (born - vanished) - centres(first)
    distance = (np.hypot(*onward) + np.hypot(*backward)) / (first[3] + last[3])
    reach = NEARBY + WANDER * max(born - vanished, 0) / rate
    unlike = 1 - likeness(old.colours[None], candidate.colours[None]).item()
    resized = np.log(candidate.place[2] / old.place[2])
    return float((distance / reach) ** 2 + (unlike / UNLIKE) ** 2 + (resized / RESIZED) ** 2) / 2


def predecessor(candidate: Walker, walkers: Sequence[Walker], rate: float) -> Walker | None:
    """Re-identification: the hidden walker whom the candidate most resembles, if any does."""
    costs = {old: mismatch(candidate, old, rate) for old in walkers if old.identity}
    best = min(costs, key=costs.__getitem__, default=None)
    return best if best and costs[best] < SAME else None


def inherit(candidate: Walker, old: Walker) -> None:
    """The candidate takes over the old walker's number and past."""
    born = min(candidate.path)
    if born in old.path:
        interpolate_gap(old.path, born, old.path[born].box, candidate.path[born].box)
    candidate.identity, candidate.path = old.identity, old.path | candidate.path
    candidate.colours = candidate.colours + old.colours


def is_gone(walker: Walker, shift: np.ndarray, shape: tuple[int, ...], rate: float) -> bool:
    """Nobody is waited for outside the picture, which the camera has moved by `shift`."""
    box = walker.box + (*shift, 0, 0)
    inside = areas(cut_to_image(box, shape)) > 0.15 * areas(box)
    return walker.unseen > rate * (PATIENCE if walker.identity and inside else FLEETING)
