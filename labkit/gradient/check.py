"""`check_gradient`: from the user's loss and gradient to a report."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np

from labkit.gradient.arrays import Params, flatten, name_of, rebuilt, to_numpy
from labkit.gradient.noise import EPSILON
from labkit.gradient.probe import Loss, Probe
from labkit.gradient.report import Finding, Report
from labkit.gradient.verdict import examine

UNSTEADY = "the loss is not deterministic: seed its random numbers, and reset its state"
SPARE = "not checked: there is no parameter of this name"
NUDGE = 0.05  # of a parameter's size: the way to a second point


def check_gradient(
    loss: Callable, params: Any, grads: Any = None, *, tolerance: float = 1e-6, seed: int = 0
) -> Report:
    """Compare a gradient with numerical derivatives of `loss` at `params`, and name any mistake.

    `params` is an array or a tensor, or dicts, lists and tuples of them. `loss` gets a copy, in
    float64 unless it is a tensor, and returns one number. `grads` is laid out like `params`, or
    is a function of them; leave it out if `loss` returns (loss, grads). `tolerance` is the
    relative error let pass on top of round-off; `seed` picks the random directions.
    """

    def call(function: Callable, x: Params) -> Any:  # on copies, which it may overwrite
        return function(rebuilt(params, lambda path: x[name_of(path)].copy()))

    def value(x: Params) -> float:
        result = call(loss, x)
        number = to_numpy(result[0] if isinstance(result, tuple) else result)
        if number.size != 1 or number.dtype.kind not in "fiu":
            raise TypeError(f"the loss must return one real number, not {number!r:.60}")
        return float(number.item())

    def gradient(x: Params) -> Params:
        if grads is not None:
            return flatten(call(grads, x) if callable(grads) else grads, "grads")
        if not isinstance(result := call(loss, x), tuple) or len(result) != 2:
            raise TypeError("give the gradient too, or a loss that returns (loss, grads)")
        return flatten(result[1], "grads")

    given = flatten(params, "params")
    x = {name: array.astype(np.float64) for name, array in given.items()}
    epsilon = precision(given)
    report = check_at(value, x, gradient(x), tolerance, epsilon, seed)
    in_doubt = any(
        f.verdict in ("factor", "kink") or f.status == "inconclusive" for f in report.findings
    )
    if in_doubt and (grads is None or callable(grads)):
        near = nudged(x, np.random.default_rng(seed))
        with np.errstate(all="ignore"):
            second = check_at(value, near, gradient(near), tolerance, epsilon, seed)
        report = Report([with_second(f, second[f.name]) for f in report.findings])
    value(x)  # a model that keeps its argument is left as it came
    return report


def check_at(
    loss: Loss, x: Params, grads: Params, tolerance: float, epsilon: float, seed: int
) -> Report:
    """The check at one point. `epsilon` is the rounding unit of the parameters as given."""
    analytic = {name: array.astype(np.float64) for name, array in grads.items()}
    if not np.isfinite(value := loss(x)):
        return all_alike(x, "not finite", f"the loss is not finite: {value}")
    if not repeats(loss, x, value, times=2):
        return all_alike(x, "not deterministic", UNSTEADY)
    probes = [Probe(loss, x, name, seed) for name in x]
    findings = examine_all(probes, analytic, tolerance, max(epsilon, precision(grads)))
    report = Report(findings + [Finding(name, "unused", SPARE) for name in grads if name not in x])
    # A random loss can repeat itself by luck, so ask again before blaming the gradient.
    if not report.ok and not repeats(loss, x, value, times=20):
        return all_alike(x, "not deterministic", UNSTEADY)
    return report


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


def all_alike(x: Params, verdict: str, message: str) -> Report:
    """The report on a fault of the loss itself, which spoils every parameter's check."""
    return Report([Finding(name, verdict, message) for name in x])


def precision(arrays: Params) -> float:
    """The rounding unit of the coarsest floats among them."""
    types = [array.dtype for array in arrays.values() if array.dtype.kind == "f"]
    return max([EPSILON] + [float(np.finfo(dtype).eps) for dtype in types])


def repeats(loss: Loss, x: Params, value: float, times: int) -> bool:
    """Whether the loss gives `value` again, but for a sum taken in another order."""
    return all(abs(loss(x) - value) <= 4 * EPSILON * abs(value) for _ in range(times))


def examine_all(
    probes: list[Probe], analytic: Params, tolerance: float, epsilon: float
) -> list[Finding]:
    """A finding for each parameter, allowing for round-off in the loss and in the gradient."""
    # A float32 term that stands still under one parameter shows its round-off under another.
    shared = max((p.noise for p in probes if p.noise < 1e-5 * abs(p.centre)), default=0.0)
    steepest = max((np.abs(a[np.isfinite(a)]).max(initial=0) for a in analytic.values()), default=0)
    findings = []
    for probe in probes:
        probe.noise, probe.steepest = max(probe.noise, shared), steepest
        # Where terms cancel, as in 1 − tanh²(12), the error goes with the slopes found elsewhere.
        floor = 8 * epsilon * steepest
        if epsilon > EPSILON:
            floor = max(floor, 8 * epsilon * probe.mean_slope())
            tolerance = max(tolerance, min(200 * epsilon, 0.02))
        findings.append(examine(probe, analytic.get(probe.name), tolerance, floor))
    return findings
