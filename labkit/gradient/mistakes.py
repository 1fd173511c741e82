"""Name the mistake in a wrong gradient: undo each usual one, and see whether that mends it."""

from collections.abc import Iterator
from itertools import combinations, product

import numpy as np

from labkit.gradient.comparison import Comparison
from labkit.gradient.search import norm

Diagnosis = tuple[str, str]  # a verdict and a sentence for the reader


def diagnose(c: Comparison) -> Diagnosis:
    """A mistake is named only if undoing it mends the gradient and undoing no other does."""
    if not c.analytic.any():
        return "zero", "all zero, but the loss does depend on this parameter"
    if not c.numerical[c.judged].any() and not c.responds:
        return "unknown", (
            "the loss does not change with this parameter, yet the gradient is not zero "
            "(does the loss read it from its argument?)"
        )
    fits: dict[str, str] = {}
    for verdict, sentence, mended in repairs(c):
        if mends(c, mended):
            fits.setdefault(verdict, sentence)
    if len(fits) == 1:
        return fits.popitem()
    if fits:
        return "unknown", "cannot tell which of these it is: " + "; ".join(fits.values())
    if is_local(c):
        return "entries", f"wrong only in {places(c)}"
    return "unknown", "wrong, and cannot tell why: none of the usual mistakes fits"


def repairs(c: Comparison) -> Iterator[tuple[str, str, np.ndarray]]:
    """Each usual mistake, with the gradient as it would be without it (NaN where unknown)."""
    a = c.analytic
    axes = [axis for axis in range(a.ndim) if a.shape[axis] > 1]
    yield "sign", "wrong sign", -a
    k = factor(c)
    if k and not mends(c, -a) and (significant(c).sum() > 1 or is_round(k, c)):
        digits = max(3, round(-np.log10(c.resolution + c.tolerance)))
        yield "factor", f"a constant factor: it is {k:.{digits}g} times the true gradient", a / k
    for i, j in combinations(axes, 2):
        if a.shape[i] == a.shape[j]:
            yield "transposed", f"transposed: axes {i} and {j} are swapped", a.swapaxes(i, j)
    if len(axes) > 1:
        yield "transposed", "transposed, then reshaped", a.reshape(a.shape[::-1]).T
    for count in (1, 2, 3):
        for some in combinations(axes, count):
            along = ("axis " if count == 1 else "axes ") + " and ".join(map(str, some))
            yield (
                "flipped",
                f"flipped along {along} (a convolution mixed up with a correlation?)",
                np.flip(a, some),
            )
            for by in product((1, -1), repeat=count):
                yield "shifted", f"shifted by one along {along}", shift(c, by, some)
    if len(axes) > 1:
        for one in (1, -1):
            yield "shifted", "shifted by one in the flattened array", np.roll(a, one)


def shift(c: Comparison, by: tuple[int, ...], axes: tuple[int, ...]) -> np.ndarray:
    """The gradient moved along `axes`. The entries that fell off its edge may be lost."""
    rolled = np.roll(c.analytic, by, axes)
    cropped = rolled.copy()
    for one, axis in zip(by, axes, strict=True):
        np.moveaxis(cropped, axis, 0)[0 if one == 1 else -1] = np.nan
    left = c.numerical[significant(c) & np.isfinite(cropped)]
    # With too little left to compare, or all of it alike, anything would look like a shift.
    varied = left.size > 1 and np.ptp(left) > 10 * c.allowed[c.judged].max()
    return cropped if varied else rolled


def mends(c: Comparison, mended: np.ndarray) -> bool:
    """Whether `mended` is right, by a test sharp enough for that to be no accident."""
    known = c.judged & np.isfinite(mended)
    misfit = np.abs(mended - c.numerical)[known]
    return bool((misfit <= c.allowed[known]).all()) and 10 * norm(misfit) < norm(
        c.difference[known]
    )


def significant(c: Comparison) -> np.ndarray:
    """Where the true gradient is clearly not zero."""
    return c.judged & (np.abs(c.numerical) > 3 * c.allowed)


def factor(c: Comparison) -> float:
    """The k for which a is nearest to k n, trusting each entry as far as it is certain."""
    where = significant(c)
    if not where.any():
        return 0.0
    n = c.numerical[where]
    weights = (n / (c.uncertainty[where] + 1e-12 * np.abs(n))) ** 2
    return float(np.average(c.analytic[where] / n, weights=weights))


def is_round(k: float, c: Comparison) -> bool:
    """Any one number is a multiple of any other, so then only a factor like 2 or 1/12 counts."""
    whole = max(abs(k), 1 / abs(k))
    slack = whole * (c.resolution + c.tolerance)
    return round(whole) > 1 and abs(whole - round(whole)) < slack < 0.01


def is_local(c: Comparison) -> bool:
    """Whether other entries are clearly right, and not merely too small to show the mistake."""
    doubt = (c.difference + c.uncertainty)[significant(c) & ~c.wrong]
    return doubt.size > 0 and bool(10 * np.median(doubt) < np.median(c.difference[c.wrong]))


def places(c: Comparison) -> str:
    """The wrong entries, as whole rows or columns if that is how they lie."""
    indices = np.argwhere(c.wrong)
    for axis in range(c.wrong.ndim if c.wrong.ndim > 1 else 0):
        lines = np.unique(indices[:, axis])
        right = np.take(significant(c) & ~c.wrong, lines, axis)
        if not right.any() and len(indices) >= 2 * len(lines):
            word = ("row", "column")[axis] if c.wrong.ndim == 2 else f"axis {axis}, slice"
            return f"{word}{'s' * (len(lines) > 1)} {listing(lines.tolist())}"
    return ("entry " if len(indices) == 1 else "entries ") + listing(indices.tolist())


def listing(items: list) -> str:
    more = f" and {len(items) - 6} more" if len(items) > 6 else ""
    return ", ".join(map(str, items[:6])) + more
