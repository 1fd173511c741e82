"""Reach a verdict on one parameter's gradient."""

from itertools import permutations

import numpy as np

from labkit.gradient.comparison import Comparison, compare
from labkit.gradient.mistakes import diagnose, factor
from labkit.gradient.probe import ALL, Probe
from labkit.gradient.report import Finding, entry
from labkit.gradient.search import SHARP, norm

NEGLIGIBLE = 1e-5  # of the steepest slope of any parameter
ADVICE = "check at random weights and biases of moderate size, with the loss in float64"


def examine(probe: Probe, a: np.ndarray | None, tolerance: float, floor: float) -> Finding:
    """The finding for one parameter, whose analytic gradient is `a`."""
    name, shape = probe.name, probe.params[probe.name].shape
    if a is None:
        return Finding(name, "missing", "missing: grads has nothing under this name")
    if a.shape != shape:
        return misshapen(probe, a, tolerance, floor)
    if a.size == 0:
        return Finding(name, "unused", "not checked: it is empty")
    if not np.isfinite(a).all():
        index = first(~np.isfinite(a))
        message = f"not finite: {a[index]} at {entry(name, index)}"
        return Finding(name, "not finite", message, index=index)
    c = compare(probe, a, tolerance, floor)
    # Before blaming the gradient, make sure of the round-off where it seems worst.
    if c.wrong.any() and (noise := probe.noise_along(c.worst_flat)) > 2 * probe.noise:
        probe.noise = noise
        c = compare(probe, a, tolerance, floor)
    return judge(probe, c)


def misshapen(probe: Probe, a: np.ndarray, tolerance: float, floor: float) -> Finding:
    """A gradient of the wrong shape is called transposed only if turning it makes it right."""
    shape = probe.params[probe.name].shape
    shapes = f"{a.shape}, but the parameter's is {shape}"
    if sorted(a.shape) == sorted(shape) and 1 < a.squeeze().ndim <= a.ndim < 6:
        for turned in map(a.transpose, permutations(range(a.ndim))):
            if turned.shape == shape:
                finding = examine(probe, turned, tolerance, floor)
                if finding.status == "passed":
                    return Finding(probe.name, "transposed", f"transposed: its shape is {shapes}")
    return Finding(probe.name, "shape", f"wrong shape: {shapes}")


def judge(probe: Probe, c: Comparison) -> Finding:
    finding = Finding(probe.name, "right", "right", error=c.error, index=c.worst)
    finding.comparison, finding.probe = c, probe
    if c.wrong.any():
        finding.verdict, finding.message = diagnose(c, probe.params[probe.name])
        finding.factor = factor(c) if finding.verdict == "factor" else None
    elif not (np.abs(c.numerical) > 10 * c.uncertainty)[c.judged].any() and not c.kinks.any():
        describe_floor(finding, c, probe)
    elif c.doubtful.any() or not c.complete:
        describe_doubt(finding, c)
    elif c.kinks.any():
        describe_kinks(finding, c, probe)
    elif c.error > c.tolerance / 10:
        limit = max(c.resolution, c.tolerance)
        finding.message = f"right, as far as round-off shows (to {limit:.0e})"
    measured = np.isfinite(c.numerical).sum()
    if measured < c.numerical.size and finding.verdict == "right":
        finding.message += f" ({measured} entries measured singly, the rest in random groups)"
    return finding


def describe_floor(finding: Finding, c: Comparison, probe: Probe) -> None:
    """No slope shows. That confirms a zero at a minimum, or beside far larger slopes."""
    finding.verdict, finding.error = "floor", np.nan
    finding.message = "zero or below the round-off floor, both analytically and numerically"
    largest = max(np.abs(c.analytic).max(), np.median(c.uncertainty[c.judged]))
    negligible = largest < NEGLIGIBLE * probe.steepest
    if not (c.stationary or probe.centre == 0 or negligible):
        finding.verdict = "unresolved"
        finding.message = f"the loss is flat here, or round-off hides its slope: {ADVICE}"


def describe_doubt(finding: Finding, c: Comparison) -> None:
    finding.verdict, where = "unresolved", "entries that are too many to measure"
    if c.doubtful.any():
        finding.index = first(c.doubtful)
        where = some_entries(finding.name, c.doubtful)
    cause = "a kink or tie" if c.kinks.any() else "round-off"
    finding.message = f"not confirmed, for {cause} at {where}: {ADVICE}"


def describe_kinks(finding: Finding, c: Comparison, probe: Probe) -> None:
    """Each entry is right alone. Moved all together, tied entries stay tied, and must add up."""
    finding.verdict, finding.index = "kink", first(c.kinks)
    where = some_entries(finding.name, c.kinks)
    finding.message = f"a kink or tie within one step of {where}; no mistake found"
    together = probe.slope(probe.line(ALL, 1.0), 0)
    allowed = together.uncertainty + c.allowed[c.judged].sum() + SHARP * c.typical
    if not together.on_kink and abs(together.value - c.analytic.sum()) > allowed:
        finding.verdict, finding.error, finding.index = "ties", np.nan, None
        finding.message = (
            f"tied entries do not add up: the gradient sums to {c.analytic.sum():.6g}, and should "
            f"to {together.value:.6g} (does each tied maximum get the whole gradient?)"
        )


def name_clipping(findings: list[Finding], analytic: dict[str, np.ndarray]) -> None:
    """An odd factor below 1 that leaves a round norm, of one gradient or of all, is clipping."""

    def has_two_digits(number: float) -> bool:
        return abs(float(f"{number:.2g}") - number) < 2e-6 * number

    whole = norm(np.array([norm(a) for a in analytic.values()]))
    for f in findings:
        if f.factor is not None and 0 < f.factor < 1:
            for size in filter(has_two_digits, (whole, norm(analytic[f.name]))):
                if not any(map(has_two_digits, (f.factor, 1 / f.factor, size / f.factor))):
                    f.verdict, f.factor = "clipped", None
                    f.message = f"clipped to a norm of {size:.2g}: {f.message}"
                    break


def some_entries(name: str, mask: np.ndarray) -> str:
    return entry(name, first(mask)) + (f" and {mask.sum() - 1} more" if mask.sum() > 1 else "")


def first(mask: np.ndarray) -> tuple[int, ...]:
    return tuple(np.argwhere(mask)[0].tolist())
