"""`check_gradient`: from the user's loss and gradient to a report."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from labkit.gradient.noise import EPSILON
from labkit.gradient.probe import Loss, Params, Probe, evaluate
from labkit.gradient.report import Finding, Report
from labkit.gradient.verdict import examine

UNSTEADY = "the loss is not deterministic: seed its random numbers, and reset its state"
SPARE = "not checked: there is no parameter of this name"


def check_gradient(
    loss: Loss,
    params: Mapping[str, Any],
    grads: Mapping[str, Any],
    *,
    tolerance: float = 1e-6,
    seed: int = 0,
) -> Report:
    """Compare `grads` with numerical derivatives of `loss` at `params`, and name any mistake.

    `params` and `grads` are dicts of arrays (or lists, or numbers) with the same keys and shapes.
    `loss` gets a float64 copy of `params` and returns one number. `tolerance` is the relative
    error let pass on top of round-off; `seed` picks the random directions.
    """
    x, analytic = as_float64(params, "params"), as_float64(grads, "grads")
    value = evaluate(loss, x)
    if not np.isfinite(value):
        return all_alike(x, "not finite", f"the loss is not finite: {value}")
    if not repeats(loss, x, value, times=2):
        return all_alike(x, "not deterministic", UNSTEADY)
    probes = [Probe(loss, x, name, seed) for name in x]
    epsilon = precision([*params.values(), *grads.values()])
    spare = [Finding(name, "unused", SPARE) for name in grads if name not in x]
    report = Report(examine_all(probes, analytic, tolerance, epsilon) + spare)
    # A random loss can repeat itself by luck, so ask again before blaming the gradient.
    if not report.ok and not repeats(loss, x, value, times=20):
        return all_alike(x, "not deterministic", UNSTEADY)
    return report


def all_alike(x: Params, verdict: str, message: str) -> Report:
    """The report on a fault of the loss itself, which spoils every parameter's check."""
    return Report([Finding(name, verdict, message) for name in x])


def as_float64(arrays: Mapping[str, Any], what: str) -> Params:
    if not isinstance(arrays, Mapping):
        raise TypeError(f"{what} must be a dict of arrays, such as {{'W': W}}")
    given = {name: np.asarray(value) for name, value in arrays.items() if value is not None}
    for name, array in given.items():
        if array.dtype.kind not in "fiub":
            raise TypeError(f"{what}[{name!r}] must hold real numbers, not {array.dtype}")
    return {name: array.astype(np.float64) for name, array in given.items()}


def precision(arrays: list) -> float:
    """The rounding unit of the coarsest floats that the gradient was computed with."""
    types = [np.asarray(array).dtype for array in arrays]
    return max([EPSILON] + [float(np.finfo(dtype).eps) for dtype in types if dtype.kind == "f"])


def repeats(loss: Loss, x: Params, value: float, times: int) -> bool:
    """Whether the loss gives `value` again, but for a sum taken in another order."""
    return all(abs(evaluate(loss, x) - value) <= 4 * EPSILON * abs(value) for _ in range(times))


def examine_all(
    probes: list[Probe], analytic: Params, tolerance: float, epsilon: float
) -> list[Finding]:
    """A finding for each parameter, allowing for round-off in the loss and in the gradient."""
    # A float32 term that stands still under one parameter shows its round-off under another.
    shared = max((p.noise for p in probes if p.noise < 1e-5 * abs(p.centre)), default=0.0)
    steepest = max((np.abs(a[np.isfinite(a)]).max(initial=0) for a in analytic.values()), default=0)
    findings = []
    for probe in probes:
        probe.noise = max(probe.noise, shared)
        floor = 0.0
        if epsilon > EPSILON:
            # In float32, 1 − tanh²(12) is 0. Such errors go with the slopes found elsewhere.
            floor = 8 * epsilon * max(steepest, probe.mean_slope())
            tolerance = max(tolerance, min(200 * epsilon, 0.02))
        findings.append(examine(probe, analytic.get(probe.name), tolerance, floor))
    return findings
