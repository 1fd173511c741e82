"""Set one parameter's analytic gradient beside its numerical one, entry by entry."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from labkit.gradient.probe import Probe
from labkit.gradient.search import SHARP, choose_entries, norm
from labkit.gradient.slopes import Slope, clear_side

# Where frameworks put the gradient between a kink's two slopes: at either, or shared among ties.
SHARES = np.array([0, 1, 0.75, *(1 / np.arange(2, 10)), *(1 - 1 / np.arange(2, 10))])
MANY_KINKS = 8


@dataclass
class Comparison:
    """Every array has the parameter's shape."""

    analytic: np.ndarray
    numerical: np.ndarray  # NaN where not measured; on a kink, see `nearest_slope`
    uncertainty: np.ndarray  # of the numerical gradient
    jumps: np.ndarray  # between the two slopes of a kink that the entry is on, or else 0
    near_kinks: np.ndarray  # a longer step would have crossed one
    unusual: np.ndarray  # between a kink's slopes, at none of the SHARES
    complete: bool  # the entries that were not measured have been tested in groups
    stationary: bool  # the loss clearly bends, and has no slope
    floor: float  # the round-off in the analytic gradient
    tolerance: float

    @cached_property
    def judged(self) -> np.ndarray:
        return np.isfinite(self.uncertainty)

    @cached_property
    def kinks(self) -> np.ndarray:
        return self.near_kinks | (self.jumps > 0)

    @cached_property
    def typical(self) -> float:
        """The root mean square of the numerical gradient, or of the jumps if that is larger."""
        largest = max(norm(self.numerical[self.judged]), norm(self.jumps[self.judged]))
        return largest / np.sqrt(max(self.judged.sum(), 1))

    @cached_property
    def allowed(self) -> np.ndarray:
        """The largest difference that shows no mistake."""
        relative = self.tolerance * (np.abs(self.numerical) + self.typical) / 2
        return self.uncertainty + self.floor + relative

    @cached_property
    def difference(self) -> np.ndarray:
        return np.where(self.judged, np.abs(self.analytic - self.numerical), 0.0)

    @cached_property
    def wrong(self) -> np.ndarray:
        """The entries that disagree, unless several kinks at once could account for it.

        Kinks of opposite sign can cancel, and leave a slope that is neither side's. That happens
        where many lie at one point, as at a dead unit, or closer than round-off lets us see.
        """
        on, out = self.jumps > 0, self.difference > self.allowed
        dead = on & (self.analytic == 0) & self.analytic.any()
        dead &= dead.sum() > 1
        crowded = on & (on.sum() >= MANY_KINKS)
        coarse = self.uncertainty > 1e-5 * self.typical
        unseen = coarse & (np.sum(out & ~on) <= 2 + self.kinks.sum())
        jump = max(self.jumps.max(), self.uncertainty[self.kinks & self.judged].max(initial=0))
        reach = 3 * jump + np.where(unseen, 30, 1) * self.allowed
        return out & ~dead & ~((crowded | unseen) & (self.difference < reach))

    @cached_property
    def doubtful(self) -> np.ndarray:
        """The measured entries that are not confirmed: a mistake in them might not show."""
        blurred = ~(self.uncertainty <= SHARP * (np.abs(self.numerical) + self.typical))
        measured = np.isfinite(self.numerical)
        return measured & (blurred | self.unusual | (self.difference > self.allowed))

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
        return norm(self.uncertainty[self.judged] + self.floor) / self.size if self.size else np.inf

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
    entries, complete = choose_entries(probe, analytic.ravel(), tolerance)
    slopes = [probe.slope(probe.line(entry), enough) for entry in entries]
    for k, (entry, slope, a) in enumerate(zip(entries, slopes, analytic.flat[entries])):
        blurred = slope.uncertainty > SHARP * (abs(a) + typical) / 2
        if blurred and not slope.on_kink and abs(slope.value - a) <= slope.uncertainty < typical:
            slopes[k] = clear_side(probe.line(entry), slope, probe.noise, a)
    values, uncertainties, unusual = zip(*map(nearest_slope, slopes, analytic.flat[entries]))

    if all(abs(value) <= 10 * doubt for value, doubt in zip(values, uncertainties)):
        floor *= 100  # a zero is what is left of terms that cancel, as for a bias before batch norm

    def spread(values: tuple | list, elsewhere: float | bool) -> np.ndarray:
        array = np.full(analytic.shape, elsewhere)
        array.flat[entries] = values
        return array

    return Comparison(
        analytic=analytic,
        numerical=spread(values, np.nan),
        uncertainty=spread(uncertainties, np.inf),
        jumps=spread([slope.gap if slope.on_kink else 0 for slope in slopes], 0.0),
        near_kinks=spread([slope.near_kink for slope in slopes], False),
        unusual=spread(unusual, False),
        complete=complete,
        stationary=any(slope.stationary and not slope.on_kink for slope in slopes),
        floor=floor,
        tolerance=tolerance,
    )


def nearest_slope(slope: Slope, a: float) -> tuple[float, float, bool]:
    """The slope to compare a with, its uncertainty, and whether a is an unusual subgradient.

    On a kink, anything between the two one-sided slopes will do, and nothing outside them.
    """
    if not slope.on_kink:
        return slope.value, slope.uncertainty, False
    if not np.isfinite(slope.gap):
        return 0.0, np.inf, False
    usual = slope.left + SHARES * (slope.right - slope.left)
    nearest = float(np.clip(a, usual.min(), usual.max()))
    return nearest, slope.side_uncertainty, np.abs(usual - nearest).min() > slope.side_uncertainty
