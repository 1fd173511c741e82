"""Training the paper's 35 nets, beside PyTorch and JAX.

Every runner gets the same batches in float32, prepared in advance, and the same first weights.
"""

from copy import deepcopy

import jax
import jax.numpy as jnp
import numpy as np
import torch

from tests.benchmarks.timing import Race
from xuhogg import synthetic, training
from xuhogg.batches import BATCH, make_batches
from xuhogg.descent import paper_epochs
from xuhogg.model import describe
from xuhogg.network import random_nets
from xuhogg.state import COMPACT, to_states
from xuhogg.walks import find_walks

PAPER = training.Settings()


def prepare(walks):
    """The nets and the two sets of patterns that `fit_paper` starts from with seed 0."""
    _, scaling, poses = describe(walks)
    states = [scaling.apply(to_states(walk))[:, COMPACT] for walk in poses]
    rng = np.random.default_rng(0)
    sets = training.split(training.all_patterns(states, PAPER.starts), None, rng)
    inputs = np.repeat(training.choose_inputs(PAPER.inputs), PAPER.starts, axis=0)
    return random_nets(inputs, PAPER.hidden, PAPER.a, rng), *sets


def batch_arrays(nets, data):
    """x (B, N, n, 12), target and counted (B, N, 1, 12), and keep (B, 12): 0 as a walk starts."""
    batches = make_batches(data, nets.inputs)
    rows = [(b.x, b.target, b.counted, ~np.isin(range(BATCH), b.starting)) for b in batches]
    return [np.array(part, np.float32) for part in zip(*rows)]


def our_epoch(nets, data):
    nets = deepcopy(nets)
    epochs = paper_epochs(nets, data, PAPER.rate)

    def epoch():
        next(epochs)
        return nets.W.copy()

    return epoch


def torch_epoch(nets, data, which):
    """Autograd on the nets `which`: a slice for a stack of them, or a number for one alone."""
    W, v = (torch.tensor(layer[which], requires_grad=True) for layer in (nets.W, nets.v))
    *arrays, keep = batch_arrays(nets, data)
    starts = [None if k.all() else torch.tensor(k) for k in keep]
    batches = list(zip(*(torch.tensor(array[:, which]) for array in arrays), starts))
    memory = [torch.tensor(nets.empty_memory(BATCH)[which])]
    one = torch.ones_like(memory[0][..., :1, :])
    times = torch.bmm if W.ndim == 3 else torch.mm

    def epoch():
        M = memory[0]
        for x, target, counted, keep in batches:
            if keep is not None:
                M = M * keep
            H = torch.tanh(times(W, torch.cat([x, M, one], -2)))
            y = times(v, torch.cat([H, one], -2))
            dW, dv = torch.autograd.grad(y, (W, v), (y.detach() - target) * counted)
            with torch.no_grad():
                W.sub_(dW, alpha=PAPER.rate / W.shape[-1])
                v.sub_(dv, alpha=PAPER.rate / v.shape[-1])
                M = torch.lerp(H, M, nets.a)
        memory[0] = M.roll(1, -1)
        return W.detach().numpy().copy()

    return epoch


def jax_forward(W, v, x, M):
    one = jnp.ones_like(M[:, :1])
    H = jnp.tanh(W @ jnp.concatenate([x, M, one], 1))
    return v @ jnp.concatenate([H, one], 1), PAPER.a * M + (1 - PAPER.a) * H


def jax_scan(state, batches):
    def loss(W, v, x, M, target, counted):
        y, M = jax_forward(W, v, x, M)
        return jnp.sum(counted * (y - target) ** 2) / 2, M

    def update(state, batch):
        (W, v, M), (x, target, counted, keep) = state, batch
        (dW, dv), M = jax.grad(loss, (0, 1), has_aux=True)(W, v, x, M * keep, target, counted)
        return (W - PAPER.rate / W.shape[2] * dW, v - PAPER.rate / v.shape[2] * dv, M), None

    W, v, M = jax.lax.scan(update, state, batches)[0]
    return W, v, jnp.roll(M, 1, 2)


def jax_epoch(nets, data):
    batches, compiled = jax.device_put(batch_arrays(nets, data)), jax.jit(jax_scan)
    state = [(nets.W, nets.v, nets.empty_memory(BATCH))]

    def epoch():
        state[0] = compiled(state[0], batches)
        return np.array(state[0][0])

    return epoch


def races():
    torch.set_num_threads(1)
    nets, data, _ = prepare(find_walks(synthetic.training_film().masks()))
    alone = [torch_epoch(nets, data, k) for k in range(len(nets.W))]
    yield Race(
        "One epoch of the paper's 35 nets, 420 patterns",
        our_epoch(nets, data),
        {
            "PyTorch, one net at a time": lambda: np.array([epoch() for epoch in alone]),
            "PyTorch, stacked": torch_epoch(nets, data, slice(None)),
            "JAX, compiled": jax_epoch(nets, data),
        },
        lambda mine, theirs: np.allclose(mine, theirs, atol=1e-5),
    )
