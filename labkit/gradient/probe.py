"""Ask the user's loss about one parameter, along one line at a time."""

from collections.abc import Callable

import numpy as np

from labkit.gradient.arrays import Params
from labkit.gradient.noise import Line, round_off
from labkit.gradient.slopes import RATIO, Slope, best_slope

Loss = Callable[[Params], float]

ALL = slice(None)


def generator(seed: int) -> np.random.Generator:
    """Not `default_rng(seed)`: the user's data may have come from that, and would match ours."""
    return np.random.default_rng([seed, *b"labkit"])


class Probe:
    """The loss as a function of the parameter `name` alone. Entries are counted flat."""

    def __init__(self, loss: Loss, params: Params, name: str, seed: int) -> None:
        self.loss, self.params, self.name = loss, params, name
        self.x = params[name].ravel()
        self.centre = loss(params)
        self.steepest = 0.0  # the largest analytic slope of any parameter
        self.rng = generator(seed)
        self.size = float(np.abs(self.x[np.isfinite(self.x)]).max(initial=0)) or 1.0
        self.scale = max(self.size, 1.0)
        self.step = 2**0.5 * 1e-5 * self.size  # irrational, so that it is nobody's period
        # At x itself the loss may be zero, and carry less round-off than at the steps we take.
        beside = self.x * (1 + 1e-3 * self.random_direction()) + 1e-7 * self.size * (self.x == 0)
        direction = self.random_direction()
        self.noise = round_off(lambda t: self.at(beside + t * direction), self.scale)
        # A step much longer than suits the whole parameter could stride over a faint ripple.
        self.longest = self.scale / 8
        whole = best_slope(self.line(ALL, direction), 64 * self.step, self.longest, self.noise, 0)
        if not (whole.on_kink or whole.near_kink):
            self.longest = min(self.longest, max(4 * whole.step, 1e-4 * self.size))
            self.step = min(whole.step, self.longest)

    def random_direction(self) -> np.ndarray:
        """No entry is near zero, to be overlooked, and no two are equal, to cancel."""
        return self.rng.choice([-1, 1], self.x.size) * self.rng.uniform(0.5, 1, self.x.size)

    def at(self, x: np.ndarray) -> float:
        """The loss with the parameter set to the flat array x; NaN outside its domain."""
        shaped = x.reshape(self.params[self.name].shape)
        try:
            with np.errstate(all="ignore"):
                return self.loss(self.params | {self.name: shaped})
        except ArithmeticError, ValueError, AssertionError:
            return np.nan

    def line(self, entries: slice | int, direction: np.ndarray | float = 1.0) -> Line:
        """t -> the loss with `entries` moved by t * direction."""

        def along(t: float) -> float:
            moved = self.x.copy()
            moved[entries] += t * direction
            return self.at(moved) if t else self.centre

        return along

    def noise_along(self, entry: int) -> float:
        """The round-off as far from x, along one entry, as the steps have lately reached."""
        line = self.line(entry)
        return round_off(lambda t: line(RATIO * self.step + t), self.scale)

    def mean_slope(self) -> float:
        """How steep the loss is, on average, while one of the largest entries goes to zero."""
        slopes = [
            abs(self.line(i)(-self.x[i]) - self.centre) / abs(self.x[i])
            for i in np.argsort(np.abs(self.x))[-3:]
            if 0 < abs(self.x[i]) < np.inf
        ]
        return max(filter(np.isfinite, slopes), default=0.0)

    def slope(self, line: Line, enough: float) -> Slope:
        """Start from the step that suited the last line: it usually suits this one too."""
        slope = best_slope(line, self.step, self.longest, self.noise, enough)
        if not (slope.on_kink or slope.near_kink):
            self.step = max(slope.step, self.step / 16)
        return slope
