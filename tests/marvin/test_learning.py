import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from labkit.errors import InputError
from marvin.learning import CLOSE, ETA, cost, learn, true_unit, update
from marvin.paper import PaperMethod
from marvin.saliency import Unit, Weights, centre, nearest, saliency, winner
from tests.marvin.helpers import moving_face, random_net, seeds

# A scale, then how far down and across its map: 0 and 1 are the borders.
fraction = st.sampled_from([0.0, 1.0]) | st.floats(0, 1)
places = st.tuples(st.integers(0, 2), fraction, fraction)
shapes = st.tuples(st.integers(64, 75), st.integers(64, 75))


def unit_at(X, place):
    s, down, across = place
    return Unit(s, round(down * (X[s].shape[0] - 1)), round(across * (X[s].shape[1] - 1)))


@pytest.mark.parametrize("name", ["W", "c", "c0"])
@given(seeds, shapes, st.sampled_from([0.1, 1.0, 4.0]), places, places, st.floats(0.01, 1))
def test_a_step_is_minus_eta_times_the_numerical_gradient(name, seed, shape, gain, p, q, eta):
    levels, weights = random_net(seed, shape, gain)
    X = saliency(levels, weights)
    m, n = unit_at(X, p), unit_at(X, q)
    old = getattr(weights, name)
    step = getattr(update(levels, weights, m, n, eta), name) - old
    direction = np.random.default_rng(seed + 1).normal(size=old.shape) / math.sqrt(old.size)

    def E(t):
        moved = Weights(**{**vars(weights), name: old + t * direction})
        return cost(saliency(levels, moved), m, n)

    h = 1e-3
    slope = (8 * (E(h) - E(-h)) - (E(2 * h) - E(-2 * h))) / (12 * h)
    assert np.sum(step * direction) == pytest.approx(-eta * slope, rel=1e-7, abs=1e-10)


def test_the_cost_is_zero_at_the_papers_targets_and_one_when_they_are_swapped():
    X = [np.array([[0.0, 50.0]])]
    assert cost(X, m=Unit(0, 0, 0), n=Unit(0, 0, 1)) == 0
    assert cost(X, m=Unit(0, 0, 1), n=Unit(0, 0, 0)) == 1


@given(seeds, st.floats(32, 48), st.floats(32, 48))
def test_eq_5_takes_the_scale_with_the_least_squared_error(seed, x, y):
    X = saliency(*random_net(seed, (80, 80)))
    units = [nearest(x, y, s, X[s].shape) for s in range(3)]
    errors = [(1 - np.tanh(X[s][i, j])) ** 2 for s, i, j in units]
    assert true_unit(X, x, y) == units[np.argmin(errors)]


@pytest.mark.parametrize("x, y, unit", [(9, 40, Unit(0, 32, 1)), (0, 80, Unit(0, 64, 0))])
def test_a_head_at_the_edge_is_not_given_to_a_coarse_unit_far_away(x, y, unit):
    X = [np.full((side - 15, side - 15), float(s)) for s, side in enumerate((80, 40, 20))]
    assert true_unit(X, x, y) == unit


def looking_at_a_face(seed=0):
    net = PaperMethod(seed)
    net.step(moving_face(1)[0][0].astype(np.float32))
    return net.levels, net.weights


@given(seeds)
def test_repeats_stop_once_the_winner_is_close_and_a_right_winner_changes_nothing(seed):
    levels, weights = looking_at_a_face(seed)
    weights, _ = learn(levels, weights, 56, 66)
    assert math.dist(centre(winner(saliency(levels, weights))), (56, 66)) <= CLOSE
    assert learn(levels, weights, 56, 66) == (weights, 0)


def test_each_repeat_finds_the_winner_again_up_to_the_cap():
    levels, weights = looking_at_a_face()
    weights, _ = learn(levels, weights, 56, 66)
    learned, steps = learn(levels, weights, 120, 30, eta=ETA / 100, repeats=3)
    for _ in range(3):
        X = saliency(levels, weights)
        weights = update(levels, weights, winner(X), true_unit(X, 120, 30), ETA / 100)
    assert steps == 3
    np.testing.assert_array_equal(learned.W, weights.W)


@pytest.mark.parametrize("eta", [30, 1e3, 1e9])
def test_a_rate_that_saturates_the_net_is_named(eta):
    levels, weights = looking_at_a_face()
    with pytest.raises(InputError, match="diverged at the rate"):
        for x in (56, 120, 30, 90):
            weights, _ = learn(levels, weights, x, 66, eta)


@pytest.mark.slow
@given(seeds, st.sampled_from([0.1, 1.0, 3.0]), places, places)
def test_the_maps_and_the_step_agree_with_pytorch(seed, gain, p, q):
    torch = pytest.importorskip("torch")
    levels, weights = random_net(seed, gain=gain)
    X = saliency(levels, weights)
    m, n = unit_at(X, p), unit_at(X, q)

    W, c, c0 = (torch.tensor(value, requires_grad=True) for value in vars(weights).values())
    maps = []
    for level in levels:
        A_bar = torch.nn.functional.conv2d(torch.tensor(level.A), W[:, None], groups=4)
        maps.append(torch.tensordot(c, A_bar.tanh(), 1) + c0)
    e_m, e_n = 0 - maps[m.s][m.i, m.j].tanh(), 1 - maps[n.s][n.i, n.j].tanh()
    ((e_m**2 + e_n**2) / 2).backward()

    for ours, theirs in zip(X, maps):
        np.testing.assert_allclose(ours, theirs.detach(), atol=1e-12)
    for ours, theirs in zip(vars(update(levels, weights, m, n)).values(), (W, c, c0)):
        np.testing.assert_allclose(ours, (theirs - 0.1 * theirs.grad).detach(), 1e-10, 1e-13)
