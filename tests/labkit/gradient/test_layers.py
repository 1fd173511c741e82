import numpy as np
import pytest

from labkit import check_layer

rng = np.random.default_rng(0)
X, W, V = rng.normal(size=(5, 3)), rng.normal(size=(3, 4)), rng.normal(size=(4, 4))


def dense(x, W):
    return x @ W


def dense_backward(dout, x, W):
    return dout @ W.T, x.T @ dout


def relu(x):
    return np.maximum(x, 0)


def relu_backward(dout, x):
    return dout * (x > 0)


def test_each_input_is_checked_under_its_own_name():
    assert check_layer(dense, dense_backward, X, W).ok
    report = check_layer(dense, lambda dout, x, W: (dout @ W.T, x.T @ dout / 5), X, W)
    assert report.mistakes == {"W": "factor"} and report["x"].verdict == "right"


def test_a_backward_pass_that_ignores_dout_fails():
    assert check_layer(relu, lambda dout, x: 1.0 * (x > 0), X).status == "failed"


def test_whole_numbers_are_passed_on_unchanged():
    def backward(dout, words, E):
        return np.eye(len(E))[words].T @ dout

    assert check_layer(lambda words, E: E[words], backward, np.array([0, 2, 2]), W).ok


def test_a_layer_may_work_in_place():
    x = X.copy()
    assert check_layer(lambda x: np.maximum(x, 0, out=x), relu_backward, x).ok
    assert np.array_equal(x, X)


def test_a_chain_names_its_wrong_layer():
    forward, backward = [dense, relu, dense], [dense_backward, relu_backward, dense_backward]
    assert check_layer(forward, backward, X, W, V).ok
    backward[1] = lambda dout, x: dout
    assert list(check_layer(forward, backward, X, W, V).mistakes) == ["layer 2 (relu): x"]


def test_dout_is_not_the_users_own_first_draw():
    assert check_layer(relu, lambda dout, x: dout * (dout > 0), X).status == "failed"


def test_a_forgotten_return_confirms_nothing():
    report = check_layer([dense, relu], [dense_backward, lambda dout, x: None], X, W)
    assert report.status == "inconclusive" and "layer 2" in report.headline


def test_misuse_is_explained():
    with pytest.raises(TypeError, match="a tuple of 2 gradients, not 1"):
        check_layer(dense, lambda dout, x, W: dout @ W.T, X, W)
    with pytest.raises(TypeError, match="two lists of one length"):
        check_layer([dense, relu], [dense_backward], X, W)
