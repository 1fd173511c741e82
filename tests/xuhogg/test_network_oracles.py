"""Each gradient against PyTorch's autograd, on forward passes written afresh in PyTorch."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.xuhogg.test_network import exact_gradient, paper_gradient, problems
from xuhogg.bayes import experts, through_time
from xuhogg.bayes.inputs import choose_inputs
from xuhogg.bayes.net import Net, forward, jacobian
from xuhogg.gradients import random_stack

pytestmark = pytest.mark.slow
seeds = st.integers(0, 2**32 - 1).map(np.random.default_rng)


@pytest.fixture(scope="module")
def torch():
    return pytest.importorskip("torch")


def agree(ours, theirs):
    np.testing.assert_allclose(ours, theirs.numpy(), rtol=1e-8, atol=1e-9)


@pytest.mark.parametrize("ours", [paper_gradient, exact_gradient])
@given(problem=problems())
def test_the_recurrent_net(torch, ours, problem):
    nets, X, Y, counted = problem
    W, v = (torch.tensor(layer, requires_grad=True) for layer in (nets.W, nets.v))
    n, M, E = nets.inputs.shape[1], torch.tensor(nets.empty_memory(X.shape[2])), 0
    for pattern, target, c in zip(X, torch.tensor(Y), torch.tensor(counted)):
        x = torch.tensor(pattern[nets.inputs])
        H = torch.tanh(W[..., :n] @ x + W[..., n:-1] @ M + W[..., -1:])
        E = E + (c * (v[..., :-1] @ H + v[..., -1:] - target) ** 2).sum() / 2
        M = torch.lerp(H, M, nets.a)
        if ours is paper_gradient:
            M = M.detach()
    for name, expected in zip("Wv", torch.autograd.grad(E, (W, v))):
        agree(ours(*problem)[name], expected)


@given(rng=seeds)
def test_the_jacobian(torch, rng):
    net = Net(*(rng.normal(size=shape) for shape in [(3, 4), (3, 1), (4, 1)]))
    x = torch.tensor(rng.normal(size=(5, 4)))
    layers = tuple(map(torch.tensor, vars(net).values()))
    blocks = torch.autograd.functional.jacobian(
        lambda W, v, u: torch.tanh(x @ W.T) @ v + x @ u, layers
    )
    J = jacobian(net, x.numpy(), forward(net, x.numpy())[0])
    agree(J, torch.hstack([block.reshape(5, -1) for block in blocks]))


@given(rng=seeds, steps=st.integers(1, 8))
def test_the_multi_step_cost(torch, rng, steps):
    nets, inputs = random_stack(17, 2, 30, rng), choose_inputs(30)
    window, periodic, targets = (rng.normal(size=(3, T, 17)) for T in (5, steps + 1, steps))
    data = through_time.Sequences(window, periodic, rng.random(3), targets)
    W, v, u = layers = [torch.tensor(layer, requires_grad=True) for layer in vars(nets).values()]
    window, periodic, trust, targets = map(torch.tensor, vars(data).values())
    states, E = list(window.unbind(1)), 0
    for k in range(steps):
        changes = [trust[:, None] * (periodic[:, k + i] - states[-1]) for i in (0, 1)]
        x = torch.hstack([*states[-5:], *changes, periodic[:, k + 1], torch.ones(3, 1)])[:, inputs]
        H = torch.tanh(torch.einsum("ljn,jhn->ljh", x, W))
        states.append((H * v[..., 0]).sum(2) + (x * u[..., 0]).sum(2))
        E = E + ((states[-1] - targets[:, k]) ** 2).sum() / 2
    ours = through_time.gradient(nets, inputs, data)
    for found, expected in zip(vars(ours).values(), torch.autograd.grad(E, layers)):
        agree(found, expected)


@given(rng=seeds)
def test_the_gate(torch, rng):
    X, h = rng.normal(size=(6, 4)), rng.dirichlet([1, 1, 1], 6)
    V = torch.tensor(rng.normal(size=(4, 3)), requires_grad=True)
    E = torch.nn.functional.cross_entropy(torch.tensor(X) @ V, torch.tensor(h), reduction="sum")
    (expected,) = torch.autograd.grad(E + experts.PENALTY / 2 * (V**2).sum(), V)
    agree(experts.gate_cost(V.detach().numpy(), X, h)[1], expected)
