"""With the gradient as a function, a second point nearby settles what the first leaves open."""

from dataclasses import replace

import numpy as np

from labkit.gradient.arrays import Params
from labkit.gradient.report import Finding, Report

NUDGE = 0.05  # of a parameter's size


def in_doubt(report: Report, x: Params) -> bool:
    """Besides the verdicts, a parameter of all zeros or all ones can hide a missing term."""
    unsettled = any(f.verdict in ("factor", "kink", "unresolved") for f in report.findings)
    return unsettled or any(np.all(a == 0) or np.all(a == 1) for a in x.values())


def nudged(x: Params, rng: np.random.Generator) -> Params:
    """A point near x with no zeros or ties in it, and with every other sign as it was."""
    sizes = {name: np.where(a == 0, np.abs(a).max(initial=0) or 1, a) for name, a in x.items()}
    return {
        name: np.asarray(a + NUDGE * sizes[name] * rng.uniform(-1, 1, a.shape))
        for name, a in x.items()
    }


def with_second(first: Finding, second: Finding) -> Finding:
    """What two points show together. A mistake at the first stands, whatever the second says."""
    if first.factor is not None and second.comparison and second.status != "inconclusive":
        if second.factor is not None and np.isclose(first.factor, second.factor, rtol=1e-3):
            return replace(first, message=f"a constant factor: {first.message}")
        message = f"{first.message} here, but not at a second point"
        return replace(first, verdict="size", message=message, factor=None)
    settled = first.wrong or (first.status == "passed" and not second.wrong)
    if settled or not second.comparison:
        return first
    return replace(second, message=f"{second.message} (at a nearby point)")
