"""The gradient checker beside PyTorch's and JAX's: python -m tests.benchmarks.checker [--seed N]"""

import argparse
import warnings
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from functools import partial

import jax
import jax.test_util
import numpy as np
import torch

from labkit import check_gradient, check_layer
from labkit.command import add_seed, count, print_table, progress
from tests.benchmarks.timing import Race, run
from tests.labkit.gradient.campaign import explanation, network_trial

jax.config.update("jax_enable_x64", True)
torch.set_num_threads(1)


def by_torch(loss, params, grads, **settings):
    class Given(torch.autograd.Function):
        @staticmethod
        def forward(_, *values):
            return torch.tensor(
                float(loss(dict(zip(params, (v.numpy() for v in values))))), dtype=float
            )

        @staticmethod
        def backward(_, dout):
            return tuple(dout * torch.tensor(np.array(grads[name], float)) for name in params)

    inputs = [torch.tensor(x, dtype=float, requires_grad=True) for x in params.values()]
    return torch.autograd.gradcheck(Given.apply, inputs, raise_exception=False, **settings)


def by_jax(loss, params, grads, **settings):
    """Its tolerances follow the arrays' type."""
    dtype = next(iter(params.values())).dtype

    def forward(p):
        return np.asarray(loss({name: np.asarray(x) for name, x in p.items()}), dtype), None

    given = jax.custom_vjp(lambda p: forward(p)[0])
    given.defvjp(forward, lambda _, dout: ({k: dout * g.astype(dtype) for k, g in grads.items()},))
    try:
        jax.test_util.check_grads(given, (params,), order=1, modes=["rev"], **settings)
    except AssertionError:
        return False
    return True


# In float32 each peer also runs at the best of nine settings tried on seed 1.
PEERS = {"PyTorch": by_torch, "JAX": by_jax}
TUNED = {
    "PyTorch": {"eps": 1e-3, "atol": 1e-2, "rtol": 1e-2},
    "JAX": {"eps": 1e-3, "atol": 1e-3, "rtol": 1e-2},
}


def outcomes(seed, wrong, trial):
    """What each checker makes of one problem, as (precision, checker, outcome)."""
    dtype, problem, causes, errors = network_trial(seed, trial, wrong)
    report = check_gradient(*problem, seed=trial)
    found = [("labkit", report.status)]
    if wrong and report.mistakes:
        found.append(("said", explanation(report, causes, errors, dtype)))
    with warnings.catch_warnings(action="ignore"):
        for name, peer in PEERS.items():
            found.append((name, "passed" if peer(*problem) else "failed"))
            if dtype is np.float32:
                ok = peer(*problem, **TUNED[name])
                found.append((f"{name}, tuned", "passed" if ok else "failed"))
    return [(dtype.__name__, *pair) for pair in found]


def campaign(seed, wrong, trials):
    with ProcessPoolExecutor(2) as pool:
        results = pool.map(partial(outcomes, seed, wrong), range(trials), chunksize=20)
        what = "wrong gradients" if wrong else "right gradients"
        return Counter(key for keys in progress(results, what, trials) for key in keys)


def print_outcomes(right, wrong):
    rows = sorted({key[:2] for key in right})
    columns = [
        (right, "failed"),
        (right, "inconclusive"),
        (wrong, "passed"),
        (wrong, "inconclusive"),
    ]
    print_table(
        ["precision", "checker", "right: failed", "inconclusive", "wrong: passed", "inconclusive"],
        [[*row, *(tally[*row, outcome] for tally, outcome in columns)] for row in rows],
    )
    said = ["cause", "entries", "parameters", "none", "false"]
    rows = [[t, *(wrong[t, "said", s] for s in said)] for t in ("float64", "float32")]
    print()
    print_table(["precision", *said], rows)


def print_times():
    """y = tanh(x W) for a batch of 8, checked with respect to the 100 × 100 weights."""
    rng = np.random.default_rng(0)
    x, W, dout = (
        rng.normal(size=(8, 100)),
        rng.normal(size=(100, 100)) / 10,
        rng.normal(size=(8, 100)),
    )
    tx, tW, tdout = torch.tensor(x), torch.tensor(W, requires_grad=True), torch.tensor(dout)

    def backward(dout, W):
        return x.T @ (dout * (1 - np.tanh(x @ W) ** 2))

    gradcheck, check_grads = torch.autograd.gradcheck, jax.test_util.check_grads
    peers = {
        "PyTorch, default": lambda: gradcheck(lambda W: (tx @ W).tanh(), tW),
        "PyTorch, output summed": lambda: gradcheck(lambda W: ((tx @ W).tanh() * tdout).sum(), tW),
        "PyTorch, fast_mode": lambda: gradcheck(lambda W: (tx @ W).tanh(), tW, fast_mode=True),
        "JAX": lambda: check_grads(lambda W: jax.numpy.tanh(x @ W), (W,), 1, ["rev"]),
    }
    ours = partial(check_layer, lambda W: np.tanh(x @ W), backward, W)
    race = Race("10,000 weights", ours, peers, agree=lambda report, _: report.ok)  # a peer raises
    rows = [[name, f"{1000 * times.min():.1f}"] for name, times in run(race, rounds=3).items()]
    print_table([race.work, "ms"], rows)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    add_seed(parser)
    parser.add_argument("--right", type=count, default=10_000, help="how many right gradients")
    parser.add_argument("--wrong", type=count, default=2_000, help="how many wrong ones")
    args = parser.parse_args()
    print_outcomes(campaign(args.seed, False, args.right), campaign(args.seed, True, args.wrong))
    print()
    print_times()


if __name__ == "__main__":
    main()
