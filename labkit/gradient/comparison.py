"""Set one parameter's analytic gradient beside its numerical one, entry by entry."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from labkit.gradient.probe import Probe
from labkit.gradient.search import choose_entries, norm
from labkit.gradient.slopes import Slope


@dataclass
class Comparison:
    """Every array has the parameter's shape."""

    analytic: np.ndarray
    numerical: np.ndarray  # NaN where not measured
    uncertainty: np.ndarray  # of the numerical gradient
    judged: np.ndarray  # measured, and not on a kink
    kinks: np.ndarray  # on a kink or within a step of one
    strays: np.ndarray  # on a kink, and not between the slopes on its two sides
    responds: bool  # the loss moved by far more than its round-off
    tolerance: float

    @cached_property
    def typical(self) -> float:
        """The root mean square of the numerical gradient."""
        return norm(self.numerical[self.judged]) / np.sqrt(max(self.judged.sum(), 1))

    @cached_property
    def allowed(self) -> np.ndarray:
        """The largest difference that shows no mistake."""
        return self.uncertainty + self.tolerance * (np.abs(self.numerical) + self.typical) / 2

    @cached_property
    def difference(self) -> np.ndarray:
        return np.where(self.judged, np.abs(self.analytic - self.numerical), 0.0)

    @cached_property
    def wrong(self) -> np.ndarray:
        return self.difference > self.allowed

    @cached_property
    def size(self) -> float:
        return max(norm(self.analytic[self.judged]), norm(self.numerical[self.judged]))

    @cached_property
    def error(self) -> float:
        """‖a − n‖ / max(‖a‖, ‖n‖) over the judged entries."""
        return norm(self.difference) / self.size if self.size else 0.0

    @cached_property
    def resolution(self) -> float:
        """The error that round-off alone could cause."""
        return norm(self.uncertainty[self.judged]) / self.size if self.size else np.inf

    @cached_property
    def worst_flat(self) -> int:
        """Where the difference is largest, among the wrong entries if there are any."""
        among = self.wrong if self.wrong.any() else self.judged
        return int(np.argmax(np.where(among, self.difference, -1)))

    @cached_property
    def worst(self) -> tuple[int, ...]:
        return tuple(int(i) for i in np.unravel_index(self.worst_flat, self.analytic.shape))


def compare(probe: Probe, analytic: np.ndarray, tolerance: float, floor: float) -> Comparison:
    """Measure the numerical gradient. `floor` is the round-off in the analytic one."""
    typical = norm(analytic) / np.sqrt(analytic.size)
    enough = min(tolerance, 1e-7) * typical / 10
    entries = choose_entries(probe, analytic.ravel(), tolerance)
    slopes = [probe.slope(probe.line(entry), enough) for entry in entries]

    def spread(values: list, elsewhere: float | bool) -> np.ndarray:
        array = np.full(analytic.shape, elsewhere)
        array.flat[entries] = values
        return array

    return Comparison(
        analytic=analytic,
        numerical=spread([slope.value for slope in slopes], np.nan),
        uncertainty=spread([slope.uncertainty + floor for slope in slopes], np.inf),
        judged=spread([not slope.on_kink for slope in slopes], False),
        kinks=spread([slope.on_kink or slope.near_kink for slope in slopes], False),
        strays=spread(
            [strays(slope, a) for slope, a in zip(slopes, analytic.flat[entries])], False
        ),
        responds=any(map(responds, slopes)),
        tolerance=tolerance,
    )


def strays(slope: Slope, a: float) -> bool:
    return slope.on_kink and not abs(a - slope.value) <= 0.6 * abs(slope.jump) < np.inf


def responds(slope: Slope) -> bool:
    return max(abs(slope.value), abs(slope.bend)) > 100 * slope.round_off
