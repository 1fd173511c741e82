"""How often the gradient checker is right: python -m tests.benchmarks.checker [--seed N]"""

import argparse
from collections import Counter

import numpy as np

from labkit import check_gradient
from labkit.command import add_seed, count, print_table, progress
from tests.labkit.gradient.problems import AWKWARD, ORDINARY, problem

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


def right_trial(seed, trial):
    label, *arguments = problem(np.random.default_rng([seed, 0, trial]), ORDINARY + AWKWARD)
    return label, check_gradient(*arguments, seed=trial)


def wrong_trial(seed, trial):
    """The mistake seeded in the first parameter's gradient, the problem, and the report."""
    rng = np.random.default_rng([seed, 1, trial])
    label, loss, params, grads = problem(rng, ORDINARY)
    mistake, name = SEEDED[trial % len(SEEDED)], next(iter(params))
    grads[name] = spoil(rng, grads[name], mistake)
    jitter = 10 ** rng.uniform(-9, -1) if mistake == "not deterministic" else 0

    def unsteady(p):
        return loss(p) * (1 + jitter * rng.normal())

    return mistake, label, check_gradient(unsteady, params, grads, seed=trial)


def right_campaign(seed, trials):
    """How many right gradients passed, could not be checked, and were called wrong."""
    tally = Counter()
    for trial in progress(range(trials), "right gradients"):
        _, report = right_trial(seed, trial)
        tally["passed" if report.ok else "false alarm" if report.mistakes else "unchecked"] += 1
    return tally


def wrong_campaign(seed, trials):
    """For each kind of mistake, how many were named, left unnamed, misnamed and missed."""
    tallies = {mistake: Counter() for mistake in SEEDED}
    for trial in progress(range(trials), "seeded mistakes"):
        mistake, _, report = wrong_trial(seed, trial)
        verdict = report.findings[0].verdict
        if not report.findings[0].wrong:
            outcome = "missed" if report.ok else "unnamed"
        else:
            outcome = {mistake: "named", "unknown": "unnamed"}.get(verdict, "misnamed")
        tallies[mistake][outcome] += 1
    return tallies | {"all": sum(tallies.values(), Counter())}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    add_seed(parser)
    parser.add_argument("--right", type=count, default=10_000, help="how many right gradients")
    parser.add_argument("--wrong", type=count, default=1_000, help="how many seeded mistakes")
    args = parser.parse_args()
    right, columns = right_campaign(args.seed, args.right), ["passed", "unchecked", "false alarm"]
    print_table(["right gradients", *columns], [[args.right, *(right[c] for c in columns)]])
    print()
    wrong = wrong_campaign(args.seed, args.wrong)
    columns = ["named", "unnamed", "misnamed", "missed"]
    rows = [[mistake, *(tally[c] for c in columns)] for mistake, tally in wrong.items()]
    print_table(["seeded mistake", *columns], rows)


if __name__ == "__main__":
    main()
