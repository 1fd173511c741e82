"""Choose which entries to measure, when there are too many to measure them all."""

import numpy as np

from labkit.gradient.probe import Probe

FEW = 256  # up to this many entries are always measured one by one
MANY = 1200  # and up to this many when one is wrong, so that the map of them is complete
SAMPLE = 48
MOST_SUSPECTS = 6
MOST_GROUPS = 200


def choose_entries(probe: Probe, a: np.ndarray, tolerance: float) -> np.ndarray:
    """The flat indices worth measuring one by one, given the flat analytic gradient `a`."""
    if a.size <= FEW:
        return np.arange(a.size)
    # Moving each entry in proportion to itself steps over no kink or pole at zero.
    relative = np.where(np.isfinite(probe.x), probe.x, 0) / probe.scale
    suspects = search(probe, a, probe.random_direction(), tolerance)
    suspects = suspects or search(probe, a, probe.random_direction() * relative, tolerance)
    if suspects and a.size <= MANY:
        return np.arange(a.size)
    largest = np.argpartition(np.abs(a), -8)[-8:]  # a sample would miss a sparse gradient
    sample = probe.rng.choice(a.size, SAMPLE, replace=False)
    return np.unique([*largest, *sample, *suspects])


def search(probe: Probe, a: np.ndarray, d: np.ndarray, tolerance: float) -> list[int]:
    """Find wrong entries among very many, by bisection.

    Along a direction d the slope must be a · d, which tests a whole group of entries at once.
    A group that fails is halved, so one wrong entry in a million takes some thirty tests.
    """
    groups = [slice(0, a.size)]
    suspects: list[int] = []
    for _ in range(MOST_GROUPS):
        if not groups or len(suspects) == MOST_SUSPECTS:
            break
        group = groups.pop()
        terms = a[group] * d[group]
        allowed = tolerance * norm(terms) / 4
        slope = probe.slope(probe.line(group, d[group]), allowed)
        if slope.on_kink:  # says nothing, but one half may be clear of the kink: try that last
            groups = halves(group) + groups
        elif abs(slope.value - terms.sum()) > slope.uncertainty + allowed:
            groups += halves(group)
            if terms.size == 1:
                suspects.append(group.start)
    return suspects


def halves(group: slice) -> list[slice]:
    middle = (group.start + group.stop) // 2
    return [slice(group.start, middle), slice(middle, group.stop)] if middle > group.start else []


def norm(array: np.ndarray) -> float:
    """The Euclidean norm, even of numbers whose squares would overflow or vanish."""
    largest = float(np.abs(array).max(initial=0))
    return largest * float(np.linalg.norm(array / largest)) if 0 < largest < np.inf else largest
