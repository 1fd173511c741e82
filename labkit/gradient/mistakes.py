"""Name the mistake in a wrong gradient: undo each usual one, and see whether that mends it."""

from collections.abc import Iterator
from itertools import combinations, product

import numpy as np

from labkit.gradient.comparison import Comparison
from labkit.gradient.search import norm

Diagnosis = tuple[str, str]  # a verdict and a sentence for the reader


def diagnose(c: Comparison, x: np.ndarray) -> Diagnosis:
    """A mistake is named only if undoing it mends the gradient and undoing no other does."""
    if not c.analytic.any():
        return "zero", "all zero, but the loss does depend on this parameter"
    if not c.numerical[c.judged].any() and not c.kinks.any() and not c.stationary:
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
    if sentence := decay(c, x):
        return "decay", sentence
    if is_local(c):
        return "entries", f"wrong only in {places(c)}{manner(c, c.wrong)}"
    count = f"{c.wrong.sum()} of {c.judged.sum()} entries"
    return "unknown", f"wrong in {count}{manner(c, c.judged)}"


def manner(c: Comparison, where: np.ndarray) -> str:
    """How these entries are wrong: in direction, or only in size."""
    a, n = c.analytic[where], c.numerical[where]
    if not a.any() or norm(n) <= norm(c.allowed[where]):
        return ", where it is zero" if n.any() and not a.any() else ", where it should be zero"
    angle = np.degrees(np.arccos(np.clip(a / norm(a) @ (n / norm(n)), -1, 1)))
    direction = f"off by {angle:.3g}°" if angle > 1e-4 else "right"
    return f": its direction is {direction}, and its size is {norm(a) / norm(n):.4g} of the true"


def decay(c: Comparison, x: np.ndarray) -> str:
    """Whether a = k n + λ x: a slip in the weight decay if k is 1, or else in the data's term."""
    sure = c.judged & np.isfinite(x)
    a, weight = c.analytic, 1 / (c.allowed[sure] / c.allowed[sure].max())
    terms = np.column_stack([c.numerical[sure], x[sure]]) * weight[:, None]
    lengths = np.linalg.norm(terms, axis=0)
    if significant(c).sum() < 4 or not lengths.all() or np.linalg.cond(terms / lengths) > 1e4:
        return ""
    extra = np.linalg.lstsq(terms[:, 1:], (a - c.numerical)[sure] * weight)[0][0]
    if mends(c, a - extra * x):
        slip = "missing, too small or negated" if extra < 0 else "doubled, or is not in the loss"
        return f"off by {extra:.4g} times the parameter: the weight decay is {slip}"
    k, extra = np.linalg.lstsq(terms / lengths, a[sure] * weight)[0] / lengths
    needed = norm(extra * x[sure]) > 10 * abs(k) * norm(c.allowed[sure])
    if needed and abs(k - 1) > 0.01 and extra / (1 - k) > 0 and mends(c, (a - extra * x) / k):
        return (
            f"beside a weight decay of {extra / (1 - k):.4g}, the rest is {k:.4g} times the true "
            "(a sum for a mean, or the reverse?)"
        )
    return ""


def repairs(c: Comparison) -> Iterator[tuple[str, str, np.ndarray]]:
    """Each usual mistake, with the gradient as it would be without it (NaN where unknown)."""
    a = c.analytic
    axes = [axis for axis in range(a.ndim) if a.shape[axis] > 1]
    yield "sign", "wrong sign", -a
    k = factor(c)
    if k and not mends(c, -a) and (significant(c).sum() > 1 or is_round(k, c)):
        digits = max(
            3, round(-np.log10(c.resolution + c.tolerance)), round(2 - np.log10(abs(k - 1) + 1e-9))
        )
        yield "factor", f"it is {k:.{digits}g} times the true gradient", a / k
    if (limit := np.abs(a).max()) and np.sum(np.abs(a) == limit) > 1:
        unclipped = np.where(
            (np.abs(a) == limit) & (c.numerical / limit * np.sign(a) > 1), c.numerical, a
        )
        yield "clipped", f"clipped at ±{limit:.6g}", unclipped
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
            return f"{word}{'s' * (len(lines) > 1)} {listing(spans(lines))}"
    return ("entry " if len(indices) == 1 else "entries ") + listing(indices.tolist())


def spans(lines: np.ndarray) -> list[str]:
    """0, 1, 2, 5 → "0-2", "5": a block of rows is often one gate, or some time steps."""
    runs = np.split(lines, np.flatnonzero(np.diff(lines) > 1) + 1)
    return [f"{run[0]}-{run[-1]}" if len(run) > 1 else str(run[0]) for run in runs]


def listing(items: list) -> str:
    more = f" and {len(items) - 6} more" if len(items) > 6 else ""
    return ", ".join(map(str, items[:6])) + more
