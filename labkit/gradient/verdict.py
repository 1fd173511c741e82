"""Reach a verdict on one parameter's gradient."""

from itertools import permutations

import numpy as np

from labkit.gradient.comparison import Comparison, compare
from labkit.gradient.mistakes import diagnose, factor
from labkit.gradient.probe import Probe
from labkit.gradient.report import Finding, entry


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
                if finding.checked and not finding.wrong:
                    return Finding(probe.name, "transposed", f"transposed: its shape is {shapes}")
    return Finding(probe.name, "shape", f"wrong shape: {shapes}")


def judge(probe: Probe, c: Comparison) -> Finding:
    finding = Finding(probe.name, "right", "right", checked=True, error=c.error, index=c.worst)
    finding.comparison, finding.probe = c, probe
    if c.wrong.any():
        finding.verdict, finding.message = diagnose(c)
        finding.factor = factor(c) if finding.verdict == "factor" else None
        return finding
    if not (np.abs(c.numerical) > 10 * c.uncertainty)[c.judged].any():
        finding.verdict, finding.error = "floor", np.nan
        finding.message = "zero or below the round-off floor, both analytically and numerically"
        finding.checked = c.responds or probe.centre == 0
    elif c.error > c.tolerance / 10:
        limit = max(c.resolution, c.tolerance)
        finding.message = f"right, as far as round-off shows (to {limit:.0e})"
    if (measured := np.isfinite(c.numerical).sum()) < c.numerical.size and finding.checked:
        finding.message += f" ({measured} entries measured singly, the rest in random groups)"
    if c.kinks.any():
        describe_kinks(finding, c)
    return finding


def describe_kinks(finding: Finding, c: Comparison) -> None:
    """A kink has no derivative, so it cannot show a gradient wrong: at most it is suspicious."""
    finding.verdict = "kink"
    finding.index = first(c.strays if c.strays.any() else c.kinks)
    finding.message = f"a kink or tie within one step of {entry(finding.name, finding.index)}"
    if (others := c.kinks.sum() - 1) > 0:
        finding.message += f" and {others} more"
    if c.strays.any():
        finding.message += ", where the gradient cannot be confirmed: check at another point"
        finding.checked = not np.isnan(finding.error)
    else:
        finding.message += "; no mistake found"
        finding.checked = True


def first(mask: np.ndarray) -> tuple[int, ...]:
    return tuple(np.argwhere(mask)[0].tolist())
