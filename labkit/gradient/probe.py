"""Ask the user's loss about one parameter: a few entries, all of them, or many at once."""

from collections.abc import Callable
from typing import Any

import numpy as np

from labkit.gradient.noise import Line, round_off
from labkit.gradient.slopes import Slope, best_slope

Params = dict[str, np.ndarray]
Loss = Callable[[Params], Any]

FULL_SWEEP = 1200  # a parameter with more entries than this is sampled and searched
SAMPLE = 48
MOST_SUSPECTS = 6
MOST_GROUPS = 200


def evaluate(loss: Loss, params: Params) -> float:
    """The loss, given copies so that it can do no harm by writing to them."""
    value = np.asarray(loss({name: array.copy() for name, array in params.items()}))
    if value.size != 1 or value.dtype.kind not in "fiu":
        raise TypeError(f"the loss must return one real number, not {value!r:.60}")
    return float(value.item())


class Probe:
    """The loss as a function of the parameter `name` alone. Entries are counted flat."""

    def __init__(self, loss: Loss, params: Params, name: str, seed: int) -> None:
        self.loss, self.params, self.name = loss, params, name
        self.x = params[name].ravel()
        self.centre = evaluate(loss, params)
        self.rng = np.random.default_rng(seed)
        self.entries = np.arange(self.x.size)
        size = float(np.abs(self.x[np.isfinite(self.x)]).max(initial=0)) or 1.0
        self.scale = max(size, 1.0)
        self.step = np.sqrt(2) * 1e-5 * size  # irrational, so that it is nobody's period
        self.noise = round_off(self.line(self.entries, self.random_direction()), self.scale)

    def random_direction(self) -> np.ndarray:
        """No entry is near zero, to be overlooked, and no two are equal, to cancel."""
        return self.rng.choice([-1, 1], self.x.size) * self.rng.uniform(0.5, 1, self.x.size)

    def line(self, entries: np.ndarray | int, direction: np.ndarray | float = 1.0) -> Line:
        """t -> the loss with `entries` moved by t * direction; NaN outside the loss's domain."""

        def along(t: float) -> float:
            if t == 0:
                return self.centre
            moved = self.x.copy()
            moved[entries] += t * direction
            shaped = moved.reshape(self.params[self.name].shape)
            try:
                with np.errstate(all="ignore"):
                    return evaluate(self.loss, self.params | {self.name: shaped})
            except (ArithmeticError, ValueError, AssertionError):
                return np.nan

        return along

    def slope(self, line: Line, enough: float) -> Slope:
        """Start from the step that suited the last line: it usually suits this one too."""
        slope = best_slope(line, self.step, self.scale / 8, self.noise, enough)
        if not (slope.on_kink or slope.near_kink):
            self.step = max(slope.step, self.step / 16)
        return slope


def choose_entries(probe: Probe, a: np.ndarray, tolerance: float) -> np.ndarray:
    """The entries worth measuring one by one, given the flat analytic gradient `a`."""
    if a.size <= FULL_SWEEP:
        return probe.entries
    largest = np.argpartition(np.abs(a), -8)[-8:]  # a sample would miss a sparse gradient
    sample = probe.rng.choice(a.size, SAMPLE, replace=False)
    suspects = search(probe, a, probe.random_direction(), tolerance)
    if not suspects:
        # Moving each entry in proportion to itself steps over no kink or pole at zero.
        relative = probe.random_direction() * np.nan_to_num(
            probe.x / probe.scale, posinf=0, neginf=0
        )
        suspects = search(probe, a, relative, tolerance)
    return np.unique([*largest, *sample, *suspects])


def search(probe: Probe, a: np.ndarray, direction: np.ndarray, tolerance: float) -> list[int]:
    """Find wrong entries among very many, by bisection.

    Along a direction d the slope must be a · d, which tests a whole group of entries at once.
    A group that fails is halved, so one wrong entry in a million takes some thirty tests.
    """
    groups = [probe.entries]
    suspects: list[int] = []
    for _ in range(MOST_GROUPS):
        if not groups or len(suspects) == MOST_SUSPECTS:
            break
        group = groups.pop()
        terms = a[group] * direction[group]
        allowed = tolerance * norm(terms)
        slope = probe.slope(probe.line(group, direction[group]), allowed)
        if slope.on_kink:  # says nothing, but one half may be clear of the kink: try that last
            groups[:0] = np.array_split(group, 2) if group.size > 1 else []
        elif abs(slope.value - terms.sum()) > slope.uncertainty + allowed:
            if group.size == 1:
                suspects.append(int(group[0]))
            else:
                groups += np.array_split(group, 2)
    return suspects


def norm(array: np.ndarray) -> float:
    """The Euclidean norm, even of numbers whose squares would overflow or vanish."""
    largest = float(np.abs(array).max(initial=0))
    return largest * float(np.linalg.norm(array / largest)) if 0 < largest < np.inf else largest
