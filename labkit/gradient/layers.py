"""`check_layer`: a forward function whose output is an array, against its backward function."""

import inspect
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from labkit.gradient.arrays import like, to_numpy
from labkit.gradient.check import check_gradient
from labkit.gradient.probe import generator
from labkit.gradient.report import Finding, Report


def check_layer(
    forward: Callable | Sequence[Callable],
    backward: Callable | Sequence[Callable],
    *inputs: Any,
    tolerance: float = 1e-6,
    seed: int = 0,
) -> Report:
    """Check that `backward(dout, *inputs)` gives the gradient of Σ dout · `forward(*inputs)`.

    It returns one for each input, or for each input of floats; None leaves an input unchecked.
    For a chain give two lists. Each later layer takes the output of the one before, and then as
    many more of `inputs` as its forward function requires. The report names the wrong layers.
    """
    if callable(forward) and callable(backward):
        return Report(check_pair(forward, backward, inputs, tolerance, seed))
    if callable(forward) or callable(backward) or len(forward) != len(backward):
        raise TypeError("give a forward and a backward function, or two lists of one length")
    left, findings = list(inputs), []
    for number, (f, b) in enumerate(zip(forward, backward), 1):
        count = max(len(required(f)), 1) if number < len(forward) else len(left)
        own, label = left[:count], f"layer {number} ({getattr(f, '__name__', type(f).__name__)})"
        try:
            found = check_pair(f, b, own, tolerance, seed)
        except Exception as error:
            error.add_note(f"in {label}, which was given {len(own)} inputs")
            raise
        findings += [replace(finding, name=f"{label}: {finding.name}") for finding in found]
        left[:count] = [f(*map(copied, own))]
    return Report(findings)


def required(function: Callable) -> list[str]:
    """The names of the positional arguments that have no default."""
    try:
        arguments = inspect.signature(getattr(function, "forward", function)).parameters.values()
    except ValueError:  # a built-in function
        return []
    return [a.name for a in arguments if a.default is a.empty and a.kind < a.VAR_POSITIONAL]


def copied(value: Any) -> Any:
    return like(value, np.array(to_numpy(value))) if hasattr(value, "shape") else value


def check_pair(
    forward: Callable, backward: Callable, inputs: Sequence, tolerance: float, seed: int
) -> list[Finding]:
    if isinstance(out := forward(*map(copied, inputs)), tuple):
        raise TypeError("forward must return one array; backward gets dout and the same inputs")
    dout = to_numpy(like(out, generator(seed).normal(size=to_numpy(out).shape)))
    floats = [k for k, value in enumerate(inputs) if to_numpy(value).dtype.kind == "f"]

    def gradients(values: Sequence) -> dict[int, Any]:
        found = backward(like(out, dout.copy()), *values)
        found = found if isinstance(found, tuple | list) else [found]
        if len(found) not in (len(inputs), len(floats)):
            raise TypeError(
                f"backward must return a tuple of {len(floats)} gradients, not {len(found)}"
            )
        return dict(zip(range(len(inputs)) if len(found) == len(inputs) else floats, found))

    labels = required(forward)
    labels += [f"input {k}" for k in range(len(labels), len(inputs))]
    given = gradients(list(map(copied, inputs)))
    varied = {labels[k]: k for k, gradient in given.items() if gradient is not None}

    if not varied:
        return [Finding("inputs", "unresolved", "backward returned None: it must return gradients")]

    def values(p: dict) -> list:
        return [p[name] if name in p else copied(value) for name, value in zip(labels, inputs)]

    report = check_gradient(
        lambda p: np.vdot(dout, to_numpy(forward(*values(p))).astype(float)),
        {name: inputs[k] for name, k in varied.items()},
        lambda p: {labels[k]: gradient for k, gradient in gradients(values(p)).items()},
        tolerance=tolerance,
        seed=seed,
    )
    skipped = [labels[k] for k in floats if labels[k] not in varied]
    return report.findings + [
        Finding(n, "unused", "not checked: its gradient is None") for n in skipped
    ]
