"""Train the detector: at each step two processes draw a batch each, and we add their gradients.

A batch depends on the seed and the step alone, so a run that is resumed ends as if it had
never stopped.
"""

import multiprocessing
import os
import signal
import threading
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import ExitStack
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from xuhogg.detector import net, optimiser
from xuhogg.detector.batches import make_batch
from xuhogg.detector.loss import detection_loss
from xuhogg.detector.net import Weights
from xuhogg.detector.targets import Targets
from xuhogg.synthetic.scenes import Stock, random_stock

STEPS = 34_000
RATE = 0.004
WORKERS = 2
RESTOCK = 800  # steps


@dataclass
class Run:
    """All that a checkpoint holds: the weights, the optimiser's m and v, and the cost by step."""

    seed: int
    steps: int
    w: Weights
    m: Weights
    v: Weights
    costs: list[float]


def new_run(seed: int, steps: int) -> Run:
    w = net.random_weights(np.random.default_rng(seed))
    zeros = {name: np.zeros_like(array) for name, array in w.items()}
    return Run(seed, steps, w, zeros, dict(zeros), [])


def train(run: Run) -> Iterator[int]:
    """Take the run's remaining steps, and yield each one's number when it is done."""
    with ExitStack() as stack:
        fresh = multiprocessing.get_context("spawn")
        pools = [ProcessPoolExecutor(1, fresh, follow_parent) for _ in range(WORKERS)]
        workers = dict(enumerate(map(stack.enter_context, pools)))
        for t in range(len(run.costs) + 1, run.steps + 1):
            jobs = [pool.submit(gradient, run.w, run.seed, k, t) for k, pool in workers.items()]
            for k, pool in workers.items():
                pool.submit(draw_ahead, run.seed, k, min(t + 1, run.steps))
            costs, shares = zip(*(job.result() for job in jobs))
            grads = {name: np.mean([share[name] for share in shares], axis=0) for name in run.w}
            optimiser.update(run.w, grads, run.m, run.v, t, RATE * optimiser.schedule(t, run.steps))
            run.costs.append(float(np.mean(costs)))
            yield t


def finish(run: Run, batches: int = 40) -> Weights:
    """The weights for use, with each batch norm's μ and σ measured on new scenes."""
    rng = np.random.default_rng([run.seed, WORKERS])
    stock = random_stock(rng, people=300)
    return net.fold(run.w, [make_batch(rng, stock)[0] for _ in range(batches)])


def gradient(w: Weights, seed: int, worker: int, t: int) -> tuple[float, Weights]:
    x, targets = batch_for(seed, worker, t)
    z, activity = net.forward(w, x)
    cost, dz = detection_loss(z, targets)
    return cost, net.backward(dz, w, activity)


def draw_ahead(seed: int, worker: int, t: int) -> None:
    """Have the next batch ready by the time that the new weights come."""
    batch_for(seed, worker, t)


@lru_cache(maxsize=1)
def batch_for(seed: int, worker: int, t: int) -> tuple[np.ndarray, Targets]:
    rng = np.random.default_rng([seed, worker, t, 1])
    return make_batch(rng, stock_for(seed, worker, t // RESTOCK))


@lru_cache(maxsize=1)
def stock_for(seed: int, worker: int, number: int) -> Stock:
    return random_stock(np.random.default_rng([seed, worker, number, 2]))


def follow_parent() -> None:
    """A worker leaves Ctrl-C to its parent, and does not outlive one that is killed."""

    def wait() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=wait, daemon=True).start()
