"""One numerical derivative, with a bound on its error and a step chosen to make that small."""

import math
from dataclasses import dataclass, replace
from functools import cache

from labkit.gradient.noise import EPSILON, Line

RATIO = 4  # between one step and the next
MARGIN = 12  # how many times its typical size we allow round-off to be
MOST_STEPS = 40


@dataclass(frozen=True)
class Slope:
    """What five values of the loss, at 0, ±h and ±4h, say about its derivative at 0."""

    step: float  # h
    value: float
    bend: float  # the slope to the right less the slope to the left
    jump: float  # the part of the bend that does not shrink with h: zero on a smooth curve
    truncation: float  # bounds the error that comes from h being too long
    round_off: float  # bounds the error that comes from h being too short
    left: float = math.nan  # the one-sided slopes
    right: float = math.nan
    sides: tuple[float, float] = (math.inf, math.inf)  # the uncertainty of each
    near_kink: bool = False  # a longer step crossed a kink, but this one stops short of it
    on_kink: bool = False  # there is no one slope here

    @property
    def uncertainty(self) -> float:
        return self.truncation + self.round_off

    @property
    def side_uncertainty(self) -> float:
        return max(self.sides)

    @property
    def gap(self) -> float:
        """Between the one-sided slopes. Infinite where the loss is not finite on both sides."""
        return abs(self.right - self.left) if math.isfinite(self.side_uncertainty) else math.inf

    @property
    def too_long(self) -> bool:
        return self.truncation > self.round_off

    @property
    def stationary(self) -> bool:
        """The loss clearly bends here, but as clearly has no slope to speak of."""
        return abs(self.bend) > 100 * (abs(self.value) + self.uncertainty)


def central_difference(line: Line, h: float) -> float:
    return (line(h) - line(-h)) / (2 * h)


def slope_at(line: Line, h: float, noise: float) -> Slope:
    """Central differences at h and 4h, combined so that their h² errors cancel (Richardson)."""
    values = [line(t) for t in (-RATIO * h, -h, 0.0, h, RATIO * h)]
    if not all(math.isfinite(value) for value in values):
        return Slope(h, 0.0, 0.0, math.inf, math.inf, 0.0, on_kink=True)
    near, far = central_difference(line, h), central_difference(line, RATIO * h)
    far_left, left, _, right, far_right = (value - values[2] for value in values)
    bend, far_bend = (right + left) / h, (far_right + far_left) / (RATIO * h)
    jump = (RATIO * bend - far_bend) / (RATIO - 1)
    drifts = (left - far_left / RATIO) / h, (right - far_right / RATIO) / h  # from 4h in to h
    rounding = MARGIN * max(noise, EPSILON * max(map(abs, values)) / 2) / h
    return Slope(
        step=h,
        value=near + (near - far) / (RATIO**2 - 1),
        bend=bend,
        jump=jump,
        truncation=abs(near - far) / 2 + abs(jump),
        round_off=rounding,
        left=-left / h - drifts[0] / (RATIO - 1),
        right=right / h + drifts[1] / (RATIO - 1),
        sides=(2 * (abs(drifts[0]) + rounding), 2 * (abs(drifts[1]) + rounding)),
    )


def best_slope(line: Line, start: float, longest: float, noise: float, enough: float) -> Slope:
    """Move the step from `start` until the two errors balance or their sum is below `enough`."""
    line = cache(line)  # neighbouring steps share values, and each is used more than once
    slope = slope_at(line, start, noise)
    slope = shorten(line, slope, noise, enough) if slope.too_long else slope
    while not slope.too_long and not slope.near_kink and not slope.stationary:
        if slope.uncertainty <= enough or slope.step * RATIO > longest:
            break
        longer = slope_at(line, slope.step * RATIO, noise)
        if longer.uncertainty >= slope.uncertainty:
            break
        slope = longer
    if not slope.on_kink and abs(slope.jump) > max(slope.round_off / 4, enough):
        # Round-off, or a faint kink? Longer steps tell them apart.
        long, longer = (slope_at(line, slope.step * RATIO**k, noise) for k in (1, 2))
        if same_jump(long, longer):
            return replace(long, on_kink=True)
    return slope


def shorten(line: Line, slope: Slope, noise: float, enough: float) -> Slope:
    """Shorten a step that is too long. How the error falls on the way gives a kink away.

    On a smooth curve it falls 16 to 256 times at each turn. On a kink it does not fall at all,
    and beside one it collapses once the step no longer reaches the kink. Where the loss
    itself jumps, it keeps rising.
    """
    near_kink, at_first, kink = False, slope.truncation, None
    for _ in range(MOST_STEPS):
        if not slope.too_long or slope.uncertainty <= enough:
            break
        shorter = slope_at(line, slope.step / RATIO, noise)
        if shorter.truncation > 1e6 * at_first:
            return replace(shorter, on_kink=True)
        sharpest = kink.side_uncertainty if kink else math.inf
        if same_jump(shorter, slope) and shorter.side_uncertainty < sharpest:
            kink = replace(shorter, on_kink=True)
        # Go on while that may sharpen the two sides, or show that the kink is only near.
        if kink and kink.side_uncertainty <= max(enough, 2 * RATIO * shorter.round_off):
            return kink
        near_kink |= bool(kink) or 1000 * shorter.uncertainty < slope.truncation < math.inf
        slope = shorter
    return replace(slope, near_kink=near_kink)


def clear_side(line: Line, slope: Slope, noise: float, a: float) -> Slope:
    """A kink that holds the step short is on one side. Longer steps on the other may confirm a."""
    best, line = slope, cache(line)
    for longer in (slope_at(line, slope.step * RATIO**k, noise) for k in (1, 2, 3)):
        for value, doubt in zip((longer.left, longer.right), longer.sides):
            if abs(value - a) <= doubt < best.uncertainty:
                best = replace(slope, value=value, truncation=0, round_off=doubt, near_kink=True)
    return best


def same_jump(short: Slope, long: Slope) -> bool:
    """Whether two steps see one jump in the slope, which is neither curvature nor round-off."""
    clear = abs(long.jump) > max(long.truncation / 2, long.round_off)
    return clear and abs(short.jump - long.jump) < 0.1 * abs(long.jump)
