"""Seeded trials of the checker: mistakes of the kinds it knows, and slips in ordinary networks."""

import numpy as np

from labkit import check_gradient
from tests.labkit.gradient.networks import SLIPS, pose
from tests.labkit.gradient.problems import AWKWARD, ORDINARY, problem

RESOLVABLE = {np.float64: 1e-4, np.float32: 0.05}  # the least error that counts as a mistake
SEEDED = ["sign", "factor", "transposed", "flipped", "shifted", "zero", "entries", "shape"]
SEEDED += ["not finite", "not deterministic"]


def spoil(rng, g, mistake):
    """The gradient g, of two or more axes if it is to be transposed, with a mistake in it."""
    g = np.array(g)
    axis = rng.integers(g.ndim)
    anywhere = tuple(rng.integers(g.shape))
    match mistake:
        case "sign":
            return -g
        case "factor":
            return g * float(rng.choice([2, 0.5, -2, 1 / 12, 1.01, 10 ** rng.uniform(0.1, 4)]))
        case "transposed":
            return g.swapaxes(-1, -2)
        case "flipped":
            return np.flip(g, axis if rng.random() < 0.5 else tuple(range(g.ndim))[-2:])
        case "shifted":
            by = rng.choice([-1, 1])
            g = np.roll(g, by, axis)
            np.moveaxis(g, axis, 0)[min(by, 0)] *= rng.choice([0, 1])  # lost, or wrapped round
        case "zero":
            g[...] = 0
        case "entries":
            where = anywhere if rng.random() < 0.5 else anywhere[0]  # one entry, or its row
            g[where] += rng.choice([-1, 1]) * rng.uniform(0.1, 1) * np.abs(g).max()
        case "shape":
            return [g[None], g[1:], g.sum(axis)][rng.integers(3)]
        case "not finite":
            g[anywhere] = rng.choice([np.nan, np.inf])
    return g


def awkward_trial(seed, trial):
    """The report on a right gradient, at any scale, offset or precision."""
    _, *arguments = problem(np.random.default_rng([seed, 0, trial]), ORDINARY + AWKWARD)
    return check_gradient(*arguments, seed=trial)


def seeded_trial(seed, trial):
    """The mistake seeded in the first parameter's gradient, and the finding on it."""
    rng = np.random.default_rng([seed, 1, trial])
    _, loss, params, grads = problem(rng, ORDINARY)
    mistake, name = SEEDED[trial % len(SEEDED)], next(iter(params))
    grads[name] = spoil(rng, grads[name], mistake)
    jitter = 10 ** rng.uniform(-9, -1) if mistake == "not deterministic" else 0

    def unsteady(p):
        return loss(p) * (1 + jitter * rng.normal())

    return mistake, check_gradient(unsteady, params, grads, seed=trial)[name]


def network_trial(seed, trial, wrong):
    """The precision, the checker's arguments, the true causes, and each parameter's true error.

    A wrong trial is drawn again until its slip makes an error that the precision can resolve.
    """
    rng = np.random.default_rng([seed, wrong, trial])
    network, dtype = list(SLIPS)[trial // 2 % len(SLIPS)], list(RESOLVABLE)[trial % 2]
    while True:
        slip = str(rng.choice(list(SLIPS[network]))) if wrong else None
        loss, params, grads, truth = pose(network, rng, dtype, slip)
        steepest = max(np.abs(g).max() for g in truth.values()) or 1
        sizes = {k: np.abs(g) + np.sqrt(np.mean(g**2)) + 1e-4 * steepest for k, g in truth.items()}
        errors = {k: np.max(np.abs(grads[k] - g) / sizes[k]) for k, g in truth.items()}
        if not wrong or max(errors.values()) > RESOLVABLE[dtype]:
            return dtype, (loss, params, grads), SLIPS[network].get(slip), errors


def explanation(report, causes, errors, dtype):
    """The most that a failed report says, or "false" if anything that it says is untrue."""
    verdicts, least = set(report.mistakes.values()), RESOLVABLE[dtype]
    blamed_rightly = all(errors[name] > least / 5000 for name in report.mistakes)
    if verdicts - causes - {"entries", "unknown"} or not blamed_rightly:
        return "false"
    if verdicts & causes:
        return "cause"
    if "entries" in verdicts:
        return "entries"
    cleared = [f.name for f in report.findings if f.status == "passed"]
    return "parameters" if cleared and all(errors[name] < least for name in cleared) else "none"
