"""Compare a student's result with the right one, and put the difference into words."""

import dataclasses
from typing import Any

import numpy as np

LONGEST = 2000  # characters of one value in a message


def same(got: Any, want: Any, tolerance: float = 1e-5) -> bool:
    """Whether two results agree, whatever their dtypes and whether lists, tuples or arrays."""
    return difference(got, want, tolerance) is None


def difference(got: Any, want: Any, tolerance: float, what: str = "Your result") -> str | None:
    """One sentence on how `got` departs from `want`, or None if it does not."""
    got, want = _plain(got), _plain(want)
    if want is None or isinstance(want, str):
        agrees = isinstance(got, type(want)) and got == want
        return None if agrees else f"{what} should be {want!r}."
    if got is None:
        return f"{what} is None. Is a `return` missing?"
    if isinstance(want, dict):
        if not isinstance(got, dict) or got.keys() != want.keys():
            return f"{what} should have the parts {list(want)}."
        keys = list(want)
    elif isinstance(want, tuple | list):
        if not isinstance(got, tuple | list) or len(got) != len(want):
            got = list(got) if isinstance(got, np.ndarray) and got.ndim else None
        if got is None or len(got) != len(want):
            return f"{what} should be a {type(want).__name__} of length {len(want)}."
        keys = list(range(len(want)))
    else:
        return _array_difference(got, np.asarray(want), tolerance, what)
    found = (difference(got[key], want[key], tolerance, f"{what}[{key!r}]") for key in keys)
    return next(filter(None, found), None)


def in_form_of(model: Any, result: Any) -> Any:
    """`result` with the kinds of container and number that `model` has, and the same values.

    A check accepts lists for arrays, or 0 and 1 for a mask. The package's own code does not.
    """
    if isinstance(model, tuple | list) and model:
        parts = [in_form_of(model[min(i, len(model) - 1)], part) for i, part in enumerate(result)]
        return parts if isinstance(model, list) else tuple(parts)
    if not isinstance(model, np.ndarray):
        return result
    array = np.asarray(result) if np.iscomplexobj(model) else np.real(np.asarray(result))
    if array.dtype.kind == model.dtype.kind:
        return array
    with np.errstate(invalid="ignore"):
        converted = array.astype(model.dtype)
    return converted if np.array_equal(converted, array) else array


def _plain(value: Any) -> Any:
    if dataclasses.is_dataclass(value) and not isinstance(value, type):
        return {part.name: getattr(value, part.name) for part in dataclasses.fields(value)}
    return sorted(value) if isinstance(value, set) else value


def _array_difference(got: Any, want: np.ndarray, tolerance: float, what: str) -> str | None:
    try:
        got = np.asarray(got).astype(complex)
    except TypeError, ValueError:
        return f"{what} should be {'an array of numbers' if want.ndim else 'a number'}."
    exact = want.dtype.kind in "biu"  # masks, labels and indices are right or wrong
    want = want.astype(complex)
    scale = np.abs(want[np.isfinite(want)]).max(initial=0)
    margin = 1e-9 if exact else tolerance * scale + 1e-12

    def matches(candidate: np.ndarray) -> bool:
        return candidate.shape == want.shape and np.allclose(candidate, want, 0, margin, True)

    if matches(got) or got.size == want.size == 0:
        return None
    if matches(got.T):
        return f"{what} is the transpose of the right one."
    if want.ndim == 0 and got.ndim:
        return f"{what} should be one number, but has shape {got.shape}."
    if got.shape != want.shape:
        return f"{what} has shape {got.shape}, but should have shape {want.shape}."
    if np.isfinite(want).all() and not np.isfinite(got).all():
        return f"{what} holds NaN or infinity. Look for a division by zero or an overflow."
    if matches(-got):
        return f"{what} has the wrong sign."
    if want.ndim == 0:
        return f"{what} is not the right number."
    if np.count_nonzero(want) > 2 and np.isfinite(want).all():
        factor = (np.vdot(want, got) / np.vdot(want, want)).real
        if factor and matches(got / factor):
            return f"{what} is {factor:.4g} times the right one."
    wrong = np.argwhere(~np.isclose(got, want, 0, margin, True))
    return f"{what} is wrong in {len(wrong)} of {want.size} entries, first at {wrong[0].tolist()}."


def format_value(label: str, value: Any) -> str:
    """`label = value`, indented, with long arrays abridged and their rows lined up."""
    if callable(value) and hasattr(value, "__name__"):
        text = f"<function: {value.__doc__ or value.__name__}>"
    else:
        with np.printoptions(precision=4, suppress=True, threshold=150, legacy="1.25"):
            text = repr(value)
    if len(text) > LONGEST:  # NumPy abridges arrays, but not the list that a runaway loop leaves
        text = f"{text[: LONGEST // 4]} ..."
    prefix = f"    {label} = "
    return prefix + text.replace("\n", "\n" + " " * len(prefix))
