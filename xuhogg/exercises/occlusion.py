"""Exercises of chapter 14: tracking through occlusion."""

import numpy as np

from labkit.course import exercise, question


def _template_and_gains(rng: np.random.Generator, n: int) -> tuple:
    template = rng.random((n + 1, n + 2)) < 0.6
    template[0, 0], template[-1, -1] = True, False
    return template, rng.integers(-3, 4, (2 * n + 1, 2 * n + 3)).astype(float)


@exercise(
    "warm-up",
    inputs=_template_and_gains,
    hints=[
        "With its corner at $(i, j)$, the template lies over `gain[i : i + h, j : j + w]`.",
        "It fits in $H - h + 1$ rows and $W - w + 1$ columns. Two loops will do.",
        "Index that window with the boolean template, and take the mean.",
    ],
)
def shift_scores(template: np.ndarray, gain: np.ndarray) -> np.ndarray:
    """Return the mean of `gain` (H, W) under the True cells of `template` (h, w), at each shift.

    Entry (i, j) of the result, (H − h + 1, W − w + 1), has the template's corner on gain[i, j].
    """
    h, w = template.shape
    scores = np.zeros((gain.shape[0] - h + 1, gain.shape[1] - w + 1))
    for i, j in np.ndindex(scores.shape):
        # Pixels outside the outline keep their old explanation, so they add nothing.
        scores[i, j] = gain[i : i + h, j : j + w][template].mean()
    return scores


shift_scores.mistake(
    "That is the mean over the whole rectangle. Only the template's True cells count.",
    lambda template, gain: shift_scores(np.ones_like(template), gain),
)
shift_scores.mistake(
    "The template is flipped, as in a convolution. Slide it as it is.",
    lambda template, gain: shift_scores(template[::-1, ::-1], gain),
)


def _layers(rng: np.random.Generator, n: int) -> tuple:
    pixels, others = 4 * n, n + 2
    depths = rng.permutation(others + 1) + 10.0
    mine = np.flatnonzero(depths == 12)[0]  # two are behind, and the rest in front
    covers = rng.random((others, pixels)) < 0.5
    feet = np.delete(depths, mine)
    covers[:, 0] = feet < 12
    covers[:, 1] = True
    p = rng.integers(1, 10, (others + 2, pixels)) / 10
    return p[0], 12.0, p[1], covers, p[2:], feet


@exercise(
    "hard",
    inputs=_layers,
    hints=[
        "Work out two things for each pixel: is anybody in front of us there, and what would "
        "the pixel show if we were not there?",
        "Paint like a painter. Start from `p_empty`, and go through the others from the farthest "
        "(`np.argsort(feet)`), each overwriting the pixels that they cover.",
        "Those with `feet[k] > own_feet` do not paint: they mark their pixels as hidden. The "
        "answer is `np.where(hidden, 0, np.log(p_own / behind))`.",
    ],
)
def layered_gains(
    p_own: np.ndarray,
    own_feet: float,
    p_empty: np.ndarray,
    covers: np.ndarray,
    p_others: np.ndarray,
    feet: np.ndarray,
) -> np.ndarray:
    """Return the change in log likelihood, (N,), from covering each of N pixels with our walker.

    p_own (N,), p_empty (N,) and p_others (K, N) are the likelihoods of what each pixel shows, if
    it shows our walker, the empty scene or other walker k. covers (K, N) is True where walker k
    covers the pixel. feet (K,) and own_feet are rows, all different: larger is nearer.
    """
    behind, hidden = p_empty, np.zeros(len(p_own), dtype=bool)
    for k in np.argsort(feet):  # from far to near, so that the nearest is painted last
        if feet[k] > own_feet:
            hidden = hidden | covers[k]
        else:
            behind = np.where(covers[k], p_others[k], behind)
    # Where somebody is in front, the picture is the same with us as without us.
    return np.where(hidden, 0, np.log(p_own / behind))


layered_gains.mistake(
    "The depths are reversed. Rows count downward, so the larger row of the feet is the nearer.",
    lambda p, own, empty, covers, ps, feet: layered_gains(p, -own, empty, covers, ps, -feet),
)
layered_gains.mistake(
    "A pixel that a farther walker covers is already explained: compare with them, not the scene.",
    lambda p, own, empty, covers, ps, feet: layered_gains(
        p, own, empty, covers & (feet > own)[:, None], ps, feet
    ),
)
layered_gains.mistake(
    "Only nearer walkers hide a pixel. Over a farther one, the colours decide.",
    lambda p, own, empty, covers, ps, feet: layered_gains(p, -np.inf, empty, covers, ps, feet),
)


def _evidence(rng: np.random.Generator, n: int) -> tuple:
    shifts = np.arange(-n, n + 1) / 10
    offset = rng.choice([0, 1000])
    return shifts, offset + rng.normal(0, 2, len(shifts)).round(1), rng.choice([0.01, 0.02, 0.04])


@exercise(
    "core",
    inputs=_evidence,
    hints=[
        "Add the log of the prior, $-s^2 / 2P$, to the log likelihood.",
        "`np.exp(1000)` overflows. Subtracting the largest log first changes no ratio.",
        "Divide by the sum to get $p$. Then the mean is `p @ shifts`.",
    ],
)
def shift_posterior(
    shifts: np.ndarray, log_likelihood: np.ndarray, P: float
) -> tuple[float, float]:
    """Return the posterior mean and variance of a shift that takes one of the values `shifts`.

    Both arrays are (n,). The prior is proportional to exp(−s² / 2P). The logs may be large.
    """
    log_p = log_likelihood - shifts**2 / (2 * P)
    p = np.exp(log_p - log_p.max())  # the constant cancels in the next line
    p = p / p.sum()
    mean = p @ shifts
    return float(mean), float(p @ (shifts - mean) ** 2)


shift_posterior.mistake(
    "The prior is missing, so the forecast has no say.",
    lambda shifts, log_likelihood, P: shift_posterior(shifts, log_likelihood, np.inf),
)
shift_posterior.mistake(
    "P is a variance already. Do not square it.",
    lambda shifts, log_likelihood, P: shift_posterior(shifts, log_likelihood, P**2),
)
shift_posterior.mistake(
    "The prior's exponent has 2P below the line, not P.",
    lambda shifts, log_likelihood, P: shift_posterior(shifts, log_likelihood, P / 2),
)


@exercise(
    "core",
    inputs=lambda rng, n: (rng.normal(3, 1, (n + 2, 2)).cumsum(0).round(), rng.normal(20, 5, 2)),
    hints=[
        "The error is `found` minus the last forecast. What share of it belongs to step $k$?",
        "Row 0 is step 1, so the shares are $1/n, 2/n, \\ldots, 1$. Make them a column.",
    ],
)
def bridged_path(forecasts: np.ndarray, found: np.ndarray) -> np.ndarray:
    """Return the best guess, (n, 2), of where a hidden walker was at steps 1, ..., n.

    forecasts (n, 2) were made from step 0, the last sighting. At step n they are `found` (2,).
    """
    n = len(forecasts)
    # By step k the walker had made k of the n equally likely slips that add up to the error.
    shares = np.arange(1, n + 1)[:, None] / n
    return forecasts + shares * (found - forecasts[-1])


bridged_path.mistake(
    "The whole error is added to every step, so the path jumps away from the last sighting.",
    lambda forecasts, found: forecasts + found - forecasts[-1],
)
bridged_path.mistake(
    "The first row is step 1, not step 0: its share is 1/n.",
    lambda f, found: f + np.linspace(0, 1, len(f))[:, None] * (found - f[-1]),
)


def _matches(rng: np.random.Generator, n: int) -> tuple:
    matched = rng.choice(3, (3 * n + 1, n + 1), p=[0.3, 0.5, 0.2])
    matched[:4, 0] = 1, 0, 1, 2
    matched[:3, 1] = 2, 0, 1
    return (np.where(matched > 0, matched + 2 * np.arange(n + 1), 0),)


@exercise(
    "core",
    inputs=_matches,
    hints=[
        "Take one person, that is one column, at a time.",
        "Drop the column's zeros. Then count the neighbours that differ.",
    ],
)
def identity_switches(matched: np.ndarray) -> int:
    """Return the number of identity switches.

    matched (frames, people) holds the number of the track on each true person in each frame, or
    0 for none. A switch is a number that differs from the last one that this person had.
    """
    switches = 0
    for column in matched.T:
        numbers = column[column > 0]  # a gap is paid for in misses, and is no switch
        switches += int(np.sum(numbers[1:] != numbers[:-1]))
    return switches


identity_switches.mistake(
    "Losing a person, or finding them again under the same number, is not a switch.",
    lambda m: int(np.sum(m[1:] != m[:-1])),
)
identity_switches.mistake(
    "A person who comes back from a gap under another number is a switch too.",
    lambda m: int(np.sum((m[1:] != m[:-1]) & (m[1:] > 0) & (m[:-1] > 0))),
)


@question(
    "warm-up",
    choices={"stray": [0.02, 0.03, 0.04], "steps": [6, 8, 12, 15], "height": [60, 80, 120]},
    hints=["Independent errors add their variances.", "Take the root, then turn it into pixels."],
)
def hidden_spread(stray: float, steps: int, height: float) -> float:
    """The standard deviation, in pixels, of a walker's position after some hidden steps."""
    return stray * steps**0.5 * height


hidden_spread.mistake(
    "Variances add, and standard deviations do not.",
    lambda stray, steps, height: stray * steps * height,
)
hidden_spread.mistake(
    "That is in body heights. The question asks for pixels.",
    lambda stray, steps, height: stray * steps**0.5,
)
