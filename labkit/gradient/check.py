"""`check_gradient`: from the user's loss and gradient to a report."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from labkit.gradient.comparison import Comparison, compare
from labkit.gradient.mistakes import diagnose, factor
from labkit.gradient.noise import EPSILON
from labkit.gradient.probe import Loss, Params, Probe, evaluate
from labkit.gradient.report import Finding, Report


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
    if not np.isfinite(value := evaluate(loss, x)):
        return Report(
            [Finding(name, "not finite", f"the loss is not finite: {value}") for name in x]
        )
    findings = []
    if repeats(loss, x, value, times=2):
        epsilon = precision([*params.values(), *grads.values()])
        for name in x:
            probe = Probe(loss, x, name, seed)
            findings.append(examine(probe, analytic.get(name), tolerance, epsilon))
    # A random loss can repeat itself by luck, so ask again before blaming the gradient.
    if len(findings) < len(x) or not (Report(findings) or repeats(loss, x, value, times=20)):
        message = "the loss is not deterministic: fix its random numbers, and reset its state"
        return Report([Finding(name, "not deterministic", message) for name in x])
    message = "not checked: there is no parameter of this name"
    return Report(findings + [Finding(name, "unused", message) for name in grads if name not in x])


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


def examine(probe: Probe, a: np.ndarray | None, tolerance: float, epsilon: float) -> Finding:
    """The finding for one parameter, whose analytic gradient is `a`."""
    name, shape = probe.name, probe.params[probe.name].shape
    if a is None:
        return Finding(name, "missing", "missing: grads has nothing under this name")
    if a.shape != shape:
        shapes = f"{a.shape}, but the parameter's is {shape}"
        turned = a.T.shape == shape and a.squeeze().ndim > 1
        if turned and examine(probe, a.T, tolerance, epsilon).verdict == "right":
            return Finding(name, "transposed", f"transposed: its shape is {shapes}")
        return Finding(name, "shape", f"wrong shape: {shapes}")
    if a.size == 0:
        return Finding(name, "unused", "not checked: it is empty")
    if not np.isfinite(a).all():
        index = tuple(np.argwhere(~np.isfinite(a))[0].tolist())
        where = f" at {list(index)}" if index else ""
        return Finding(name, "not finite", f"not finite: {a[index]}{where}", index=index)
    floor = 0.0
    if epsilon > EPSILON:
        # In float32, 1 − tanh²(12) is 0. Such errors go with the slope the loss has elsewhere.
        tolerance = max(tolerance, min(200 * epsilon, 0.02))
        change = abs(probe.line(probe.entries, -probe.x)(1.0) - probe.centre)
        floor = 8 * epsilon * change / probe.scale if np.isfinite(change) else 0.0
    return judge(probe, compare(probe, a, tolerance, floor))


def judge(probe: Probe, c: Comparison) -> Finding:
    finding = Finding(probe.name, "right", "right", True, c.error, c.worst, None, c, probe)
    if c.wrong.any():
        finding.verdict, finding.message = diagnose(c)
        finding.factor = factor(c) if finding.verdict == "factor" else None
        return finding
    if c.resolution > 0.1:
        finding.verdict, finding.error = "floor", np.nan
        finding.message = "zero or below the round-off floor, both analytically and numerically"
        finding.checked = c.responds or probe.centre == 0
    elif c.error > c.tolerance / 10:
        finding.message = (
            f"right, as far as round-off shows (to {max(c.resolution, c.tolerance):.0e})"
        )
    if c.kinks.any():
        finding.index = tuple(np.argwhere(c.kinks)[0].tolist())
        finding.verdict = "kink"
        finding.message = f"a kink or tie within one step of {finding.entry}"
    return finding
