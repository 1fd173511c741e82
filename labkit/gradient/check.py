"""`check_gradient`: from the user's loss and gradient to a report."""

from collections.abc import Callable
from typing import Any

import numpy as np

from labkit.gradient.arrays import Params, flatten, name_of, rebuilt, to_numpy
from labkit.gradient.noise import EPSILON
from labkit.gradient.probe import Loss, Probe, generator
from labkit.gradient.report import Finding, Report
from labkit.gradient.second_point import in_doubt, nudged, with_second
from labkit.gradient.verdict import examine, name_clipping

UNSTEADY = "the loss is not deterministic: seed its random numbers, and reset its state"
PILED = "the gradient changes from call to call: is it added to an array that is not zeroed?"
SPARE = "not checked: there is no parameter of this name"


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
        return function(rebuilt(layout, lambda path: x[name_of(path)].copy()))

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
    layout = rebuilt(params, lambda path: x[name_of(path)])  # no list of numbers to scan each call
    epsilon = precision(given)
    analytic = {name: array.copy() for name, array in gradient(x).items()}
    steady = alike(analytic, gradient(x))
    report = check_at(value, x, analytic, tolerance, epsilon, seed)
    if not steady and "not deterministic" not in report.mistakes.values():
        report = spoilt(x, "not deterministic", PILED)
    elif (grads is None or callable(grads)) and in_doubt(report, x):
        near = nudged(x, generator(seed))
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
        return spoilt(x, "not finite", f"the loss is not finite: {value}")
    if not repeats(loss, x, value, times=2):
        return spoilt(x, "not deterministic", UNSTEADY)
    probes = [Probe(loss, x, name, seed) for name in x]
    findings = examine_all(probes, analytic, tolerance, max(epsilon, precision(grads)))
    name_clipping(findings, analytic)
    report = Report(findings + [Finding(name, "unused", SPARE) for name in grads if name not in x])
    # A random loss can repeat itself by luck, so ask again before blaming the gradient.
    if not report.ok and not repeats(loss, x, value, times=20):
        return spoilt(x, "not deterministic", UNSTEADY)
    return report


def alike(first: Params, second: Params) -> bool:
    allowed = 0.01 * steepest_slope(first)
    return all(np.allclose(a, second[k], atol=allowed, equal_nan=True) for k, a in first.items())


def steepest_slope(grads: Params) -> float:
    return max((np.abs(a[np.isfinite(a)]).max(initial=0) for a in grads.values()), default=0)


def spoilt(x: Params, verdict: str, message: str) -> Report:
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
    steepest = steepest_slope(analytic)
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
