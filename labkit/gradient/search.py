"""Choose which entries to measure, when there are too many to measure them all."""

import numpy as np

from labkit.gradient.probe import Probe

FEW = 256  # up to this many entries are always measured one by one
MANY = 1200  # and up to this many when one is wrong, so that the map of them is complete
MOST = 20_000  # and up to this many that no group can vouch for
SAMPLE = 48
MOST_SUSPECTS = 6
MOST_GROUPS = 200
SHARP = 0.05  # of a typical entry: a larger uncertainty confirms nothing


def choose_entries(probe: Probe, a: np.ndarray, tolerance: float) -> tuple[np.ndarray, bool]:
    """The flat indices to measure one by one, and whether that leaves no entry untested."""
    if a.size <= FEW:
        return np.arange(a.size), True
    suspects, untested = search(probe, a, probe.random_direction(), tolerance)
    if not suspects and not untested:  # a second look, in proportion to each entry's size
        relative = np.where(np.isfinite(probe.x), probe.x, 0) / probe.scale
        suspects = search(probe, a, probe.random_direction() * relative, tolerance, np.inf)[0]
    if suspects and a.size <= MANY:
        return np.arange(a.size), True
    largest = np.argpartition(np.abs(a), -8)[-8:]  # a sample would miss a sparse gradient
    chosen = [largest, probe.rng.choice(a.size, SAMPLE, replace=False), np.array(suspects, int)]
    affordable = not suspects and sum(group.stop - group.start for group in untested) <= MOST
    chosen += [np.arange(group.start, group.stop) for group in untested if affordable]
    return np.unique(np.concatenate(chosen)), affordable


def search(
    probe: Probe, a: np.ndarray, d: np.ndarray, tolerance: float, sharp: float = SHARP
) -> tuple[list[int], list[slice]]:
    """Find wrong entries among very many, by bisection. Also returns the groups left untested.

    Along a direction d the slope must be a · d, which tests a whole group of entries at once.
    A group that fails is halved, so one wrong entry in a million takes some thirty tests.
    """
    groups, typical = [slice(0, a.size)], norm(a) / np.sqrt(a.size)
    suspects: list[int] = []
    untested: list[slice] = []
    for _ in range(MOST_GROUPS):
        if not groups or len(suspects) == MOST_SUSPECTS:
            break
        group = groups.pop()
        terms = a[group] * d[group]
        allowed = tolerance * norm(terms) / 4
        slope = probe.slope(probe.line(group, d[group]), allowed)
        if not slope.on_kink and abs(slope.value - terms.sum()) > slope.uncertainty + allowed:
            groups += halves(group)
            if terms.size == 1:
                suspects.append(group.start)
        elif slope.on_kink or slope.uncertainty > sharp * typical / 2:
            groups = halves(group) + groups  # one half may be clear of kinks: try that last
            if terms.size == 1:
                untested.append(group)
    return suspects, untested + groups


def halves(group: slice) -> list[slice]:
    middle = (group.start + group.stop) // 2
    return [slice(group.start, middle), slice(middle, group.stop)] if middle > group.start else []


def norm(array: np.ndarray) -> float:
    """The Euclidean norm, even of numbers whose squares would overflow or vanish."""
    largest = float(np.abs(array).max(initial=0))
    return largest * float(np.linalg.norm(array / largest)) if 0 < largest < np.inf else largest
