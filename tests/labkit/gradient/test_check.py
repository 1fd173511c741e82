import math
import subprocess
import sys

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from labkit import check_gradient
from tests.labkit.gradient.campaign import spoil

X = np.random.default_rng(0).normal(size=(4, 4))


def check(f, x, gradient, **options):
    return check_gradient(lambda p: f(p["x"]), {"x": x}, {"x": gradient}, **options)


def sines(x):
    return np.sin(x).sum()


def half_square(x):
    return np.vdot(x, x) / 2


@given(st.floats(-250, 250))
def test_the_scale_of_the_loss_does_not_matter(power):
    k = 10**power
    right = check(lambda x: k * sines(x), X, k * np.cos(X))
    assert right.ok and right.error < 1e-9
    assert check(lambda x: k * sines(x), X, -k * np.cos(X)).mistakes == {"x": "sign"}


@pytest.mark.parametrize("dtype", [np.float64, np.float32, np.float16, np.int64, np.int8])
def test_any_type_of_parameter_is_checked_in_float64(dtype):
    def loss(x):
        assert x.dtype == np.float64
        return sines(x)

    x = (3 * X).astype(dtype)
    assert check(loss, x, np.cos(x)).ok
    assert check(loss, x, 2 * np.cos(x)).mistakes == {"x": "factor"}


@pytest.mark.parametrize("x", [12, 12.0, np.array([12.0, -12.0]), np.float32([12, -12])])
def test_saturated_tanh_passes(x):
    assert check(lambda x: np.tanh(x).sum(), x, 1 - np.tanh(x) ** 2).ok


def test_saturation_does_not_excuse_a_mistake():
    assert check(np.tanh, 12.0, np.tanh(12) ** 2 - 1).mistakes == {"x": "sign"}


@pytest.mark.parametrize("gap", [0, 1e-15, 1e-12, 1e-9, 1e-7, 1e-6, 1e-5])
def test_a_tie_or_a_close_runner_up_is_a_kink(gap):
    report = check(np.max, [0, 1, 1 - gap], [0, 1, 0])
    assert report.ok and report["x"].verdict == "kink"
    assert "kink or tie within one step of x[1]" in str(report)


def test_a_kink_hides_no_mistake_in_other_entries():
    x = np.array([1, 1, 0.3, 0.5])
    report = check(lambda x: x.max() + half_square(x), x, [2, 1, 0.3, 0.9])
    assert report.mistakes == {"x": "entries"} and report["x"].index == (3,)


def test_a_kink_confirms_only_a_gradient_between_its_two_slopes():
    assert check(abs, 0.0, 0.5).ok
    assert check(abs, 0.0, 5.0).status == "failed"
    assert check(lambda x: (abs(x) + 2 * x).sum(), [0.0, 1.0], [0, 3]).status == "failed"


def test_a_jump_in_the_loss_confirms_nothing():
    report = check(lambda x: (x > 0).sum() + half_square(x), [0.0, 2.0], [0, 2])
    assert report.status == "inconclusive" and "x[0]" in str(report)


def test_a_gradient_below_the_floor_does_not_fail_the_check():
    params, grads = {"faint": 30.0, "x": 1.0}, {"faint": 1 / np.cosh(30) ** 2, "x": 2.0}
    report = check_gradient(lambda p: np.tanh(p["faint"]) + p["x"] ** 2, params, grads)
    assert report.ok and report["faint"].verdict == "floor"


def test_a_minimum_can_be_checked():
    assert check(lambda x: 1 + half_square(x - X), X, 0 * X).ok
    assert check(lambda x: 1 + half_square(x - X), X, 0 * X + 1e-3).mistakes


def test_it_is_not_ok_when_nothing_could_be_checked():
    for report in check(lambda x: 1e20 + sines(x), X, np.cos(X)), check_gradient(len, {}, {}):
        assert not report and not report.mistakes
        assert report.status == "inconclusive" and "INCONCLUSIVE" in str(report)


@pytest.mark.parametrize(
    "loss",
    [
        lambda x: 1e10 + sines(x),
        lambda x: (1e10 + sines(x)) - 1e10,
        lambda x: float(sines(x.astype(np.float32))),
        lambda x: round(sines(x), 5),
    ],
)
def test_a_coarse_loss_is_judged_as_far_as_it_can_be(loss):
    assert check(loss, X, np.cos(X)).ok
    assert check(loss, X, 1.1 * np.cos(X))["x"].factor == pytest.approx(1.1, rel=1e-3)


def test_steps_stay_inside_the_domain():
    assert check(math.log, 1e-9, 1e9).error < 1e-8


@pytest.mark.parametrize(
    ("gradient", "verdict", "words"),
    [
        (-X, "sign", "wrong sign"),
        (X / 12, "factor", "0.0833333 times"),
        (X.T, "transposed", "axes 0 and 1"),
        (X[::-1, ::-1], "flipped", "axes 0 and 1"),
        (np.pad(X, ((0, 0), (1, 0)))[:, :-1], "shifted", "axis 1"),
        (0 * X, "zero", "all zero"),
        (X * [[1], [0], [1], [0]], "entries", "rows 1, 3"),
        (X * [1, 1, 2, 1], "entries", "column 2"),
        (X + np.diag([0, 0, 1, 0]), "entries", "entry [2, 2]"),
        (X[0], "shape", "(4,), but the parameter's is (4, 4)"),
        (X + np.diag([0, np.nan, 0, 0]), "not finite", "x[1, 1]"),
        (None, "missing", "missing"),
        (X**3, "unknown", "wrong in 16 of 16 entries: its direction is off by"),
    ],
)
def test_each_mistake_is_named(gradient, verdict, words):
    report = check(half_square, X, gradient)
    assert not report.ok and report.mistakes == {"x": verdict}
    assert words in str(report)


def test_a_wrong_shape_is_transposed_only_if_turning_it_helps():
    assert check(half_square, X[:3], X[:3].T).mistakes == {"x": "transposed"}
    assert check(half_square, X[:3], X[1:].T).mistakes == {"x": "shape"}


def test_it_does_not_guess():
    both = check(half_square, X - X.T, X.T - X)["x"]
    assert both.verdict == "unknown" and "sign" in both.message and "transposed" in both.message
    assert check(half_square, 3.0, 3.7).mistakes == {"x": "unknown"}
    assert check(half_square, 3.0, 6.0).mistakes == {"x": "factor"}


@given(st.integers(0, 2**32), st.floats(-5, 0))
def test_an_unusual_mistake_gets_no_name(seed, power):
    rng = np.random.default_rng(seed)
    spoilt = X + 10**power * rng.uniform(1, 2, X.shape)
    assert check(half_square, X, spoilt).mistakes == {"x": "unknown"}


def test_error_and_worst_index():
    a = X + np.diag([0.1, 0, 0.5, 0])
    finding = check(half_square, X, a)["x"]
    norms = np.linalg.norm([a - X, a, X], axis=(1, 2))
    assert finding.error == pytest.approx(norms[0] / norms[1:].max()) and finding.index == (2, 2)


def test_tolerance():
    assert check(half_square, X, X * (1 + 3e-7)).ok
    assert not check(half_square, X, X * (1 + 3e-7), tolerance=1e-7).ok


def test_a_loss_that_ignores_its_argument_is_pointed_out():
    assert "does the loss read it" in str(check(lambda x: half_square(X), X, X))


def test_a_loss_that_is_random_or_not_finite():
    rng = np.random.default_rng(0)
    dropout = check(lambda x: half_square(x * (rng.random(x.shape) < 0.99)), X, X)
    assert dropout.mistakes == {"x": "not deterministic"}
    assert check(lambda x: np.nan, X, X).mistakes == {"x": "not finite"}


def test_inputs_are_safe_from_the_loss_and_the_check_from_changes_to_them():
    x, gradient = X.copy(), X.copy()

    def careless(x):
        value = half_square(x)
        x *= 0
        gradient[...] = 0  # as a layer does that keeps its gradient in a buffer
        return value

    assert check(careless, x, gradient).ok
    assert np.array_equal(x, X)


def test_numbers_lists_empty_arrays_and_spare_gradients():
    params = {"a": 2, "b": [1, 3], "c": []}
    report = check_gradient(
        lambda p: p["a"] * p["b"].sum(), params, {"a": 4, "b": [2, 2], "c": [], "d": 1}
    )
    assert report.ok
    assert [f.verdict for f in report.findings] == ["right", "right", "unused", "unused"]


def test_misuse_is_explained():
    with pytest.raises(TypeError, match="give the gradient too"):
        check_gradient(sines, X)
    with pytest.raises(TypeError, match="one real number"):
        check(np.sin, X, X)
    with pytest.raises(TypeError, match="real numbers"):
        check(sines, 1j * X, X)


def test_a_few_wrong_entries_among_very_many_are_found_in_few_calls():
    x, calls = np.random.default_rng(1).normal(size=(300, 300)), []

    def loss(x):
        calls.append(1)
        return half_square(x)

    assert check(loss, x, x).ok and len(calls) < 400
    gradient = x.copy()
    gradient[[0, 150, 299], [7, 150, 298]] += 0.01
    finding = check(loss, x, gradient)["x"]
    assert finding.message.startswith("wrong only in entries [0, 7], [150, 150], [299, 298]:")
    assert len(calls) < 1500


def test_kinks_do_not_blind_the_search():
    x = np.random.default_rng(2).normal(size=5000).clip(0)
    gradient, wrong = np.sign(x), np.flatnonzero(x)[999]
    assert check(lambda x: abs(x).sum(), x, gradient).ok
    gradient[wrong] = 0
    assert check(lambda x: abs(x).sum(), x, gradient)["x"].index == (wrong,)


@pytest.mark.parametrize("mistake", ["sign", "factor", "transposed", "flipped", "shifted", "zero"])
def test_mistakes_are_named_from_a_sample(mistake):
    rng = np.random.default_rng(3)
    x = rng.normal(size=(60, 60))
    assert check(half_square, x, spoil(rng, x, mistake)).mistakes == {"x": mistake}


@pytest.mark.parametrize(
    ("gradient", "verdict", "words"),
    [
        (np.cos(X) / 8, "decay", "off by -0.001 times the parameter: the weight decay is missing"),
        (np.cos(X) / 8 + 0.002 * X, "decay", "the weight decay is doubled"),
        (np.cos(X) + 0.001 * X, "decay", "weight decay of 0.001, the rest is 8 times the true"),
        ((np.cos(X) / 8 + 0.001 * X).clip(-0.1, 0.1), "clipped", "clipped at ±0.1"),
    ],
)
def test_slips_in_training_code_are_named(gradient, verdict, words):
    report = check(lambda x: sines(x) / 8 + 0.001 * half_square(x), X, gradient)
    assert report.mistakes == {"x": verdict} and words in str(report)


def test_clipping_by_the_norm_is_told_from_a_factor():
    assert "clipped to a norm of 1.5" in str(check(half_square, X, 1.5 * X / np.linalg.norm(X)))
    assert check(half_square, [6, 8], [3, 4]).mistakes == {"x": "factor"}


def test_a_gradient_that_piles_up_fails():
    kept = np.zeros_like(X)
    report = check_gradient(half_square, X, lambda x: np.add(kept, x, out=kept))
    assert report.mistakes == {"x": "not deterministic"} and "not zeroed" in str(report)


def test_a_function_steps_off_zeros_that_hide_a_missing_term():
    assert not check_gradient(lambda x: sines(x) + half_square(x), np.zeros(5), np.cos).ok


def test_tied_maxima_must_share_their_gradient():
    assert check(np.max, [1, 1, 0], [0.5, 0.5, 0]).ok
    assert check(np.max, [1, 1, 0], [1, 1, 0]).mistakes == {"x": "ties"}


def test_a_factor_shows_enough_digits_to_differ_from_one():
    assert "1.00001 times" in str(check(half_square, X, 1.00001 * X))


def test_a_function_steps_off_a_kink():
    def loss(x):
        return np.maximum(x, 0).sum()

    assert check_gradient(loss, np.zeros(9), lambda x: x > 0).ok
    assert check_gradient(loss, np.zeros(9), np.ones(9)).ok  # one of the two slopes
    assert check_gradient(loss, np.zeros(9), lambda x: np.ones(9)).status == "failed"


def test_a_factor_is_constant_only_if_it_holds_at_a_second_point():
    def loss(w):
        return np.tanh(w @ X[0])

    def slip(w):
        return (1 - (w @ X[0]) ** 2) * X[0]

    assert check_gradient(loss, X[1], slip).mistakes == {"x": "size"}
    assert "constant" not in str(check_gradient(loss, X[1], slip(X[1])))
    assert "a constant factor" in str(check_gradient(half_square, X, lambda x: 2 * x))


@pytest.mark.parametrize("factors", [[2, 2, 2], [1, 2]], ids=["second point", "piled up"])
def test_the_last_call_is_at_the_given_point(factors):
    seen, k = [], iter(factors)
    check_gradient(lambda x: seen.append(x) or half_square(x), X, lambda x: next(k) * x)
    assert np.array_equal(seen[-1], X)


def test_nested_parameters_keep_their_layout_and_get_their_names():
    params = {"Ws": [X, X[:2]], "head": ({"b": 2.0}, None)}

    def loss(p):
        assert isinstance(p["Ws"], list) and isinstance(p["head"], tuple)
        return sum(map(half_square, p["Ws"])) + p["head"][0]["b"] ** 2

    assert check_gradient(loss, params, {"Ws": [X, X[:2]], "head": [{"b": 4}]}).ok
    report = check_gradient(loss, params, {"Ws": [X, -X[:2]], "head": [{"b": 2}]})
    assert report.mistakes == {"Ws[1]": "sign", "head[0].b": "factor"}


def test_a_loss_may_return_its_gradient():
    assert check_gradient(lambda x: (sines(x), np.cos(x)), X).ok
    assert check_gradient(lambda x: (sines(x), -np.cos(x)), X).mistakes == {"x": "sign"}


@pytest.mark.slow
@pytest.mark.parametrize("dtype", ["float32", "float64"])
def test_the_loss_gets_tensors_if_it_was_given_them(dtype):
    torch = pytest.importorskip("torch")
    W = torch.tensor(X.astype(dtype), requires_grad=True)
    data = torch.ones(4, dtype=W.dtype)

    def loss(W):
        return (W @ data).sin().sum()

    loss(W).backward()
    assert check_gradient(loss, W, W.grad).ok
    assert check_gradient(loss, W, W.grad.T).mistakes == {"x": "transposed"}


def test_importing_labkit_loads_no_plotting():
    code = "import sys, labkit; labkit.check_gradient; sys.exit('matplotlib' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
