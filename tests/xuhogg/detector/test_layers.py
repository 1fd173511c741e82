"""The forward passes against their definitions, and everything against PyTorch."""

import numpy as np
import pytest
from hypothesis import given

from tests.xuhogg.detector.test_gradients import kernels, seeds, shapes
from xuhogg.detector import layers, net, optimiser
from xuhogg.detector.outputs import CHANNELS


@given(seeds, shapes, kernels)
def test_convolution_is_its_formula(rng, shape, kernel):
    (k, D, stride), (_, H, W, C) = kernel, shape
    x, K = rng.normal(size=shape), rng.normal(size=(k, k, C, D))
    y = np.zeros((*x[:, ::stride, ::stride].shape[:3], D))
    for i, j, u, v in np.ndindex(*y.shape[1:3], k, k):
        row, column = stride * i + u - k // 2, stride * j + v - k // 2
        if 0 <= row < H and 0 <= column < W:
            y[:, i, j] += x[:, row, column] @ K[u, v]
    np.testing.assert_allclose(layers.conv(x, K, stride), y, atol=1e-12)


def test_an_image_larger_than_the_cache():
    rng = np.random.default_rng(0)
    x, K = rng.normal(size=(2, 91, 70, 16)), rng.normal(size=(3, 3, 16, 4))
    expected = layers.patches(x, 3, 1) @ layers.rows(K)
    np.testing.assert_allclose(layers.conv(x, K), expected, atol=1e-10)


@given(seeds)
def test_batch_norm_sets_each_channels_mean_and_spread(rng):
    gamma, beta = rng.uniform(0.5, 2, 3), rng.normal(size=3)
    y = layers.rows(layers.batch_norm(rng.normal(5, 3, (2, 4, 5, 3)), gamma, beta))
    np.testing.assert_allclose([y.mean(axis=0), y.std(axis=0)], [beta, gamma], atol=1e-4)


def test_folding_the_batch_norms_changes_no_output():
    rng = np.random.default_rng(0)
    w = {k: a + rng.normal(0, 0.02, a.shape) for k, a in net.random_weights(rng).items()}
    x = rng.normal(size=(3, 35, 41, CHANNELS))
    np.testing.assert_allclose(net.infer(net.fold(w, [x]), x), net.forward(w, x)[0], atol=1e-8)


def test_muons_step_has_the_same_length_in_every_direction():
    G = np.random.default_rng(0).normal(size=(30, 5)) * [1, 2, 4, 8, 16]
    U, _, Vt = np.linalg.svd(G, full_matrices=False)
    np.testing.assert_allclose(optimiser.orthogonalised(G), U @ Vt, atol=0.01)


def assert_as_torch(ours, backward, theirs, rng, *inputs):
    torch = pytest.importorskip("torch")
    tensors = [torch.tensor(a, requires_grad=True) for a in inputs]
    y = theirs(*tensors)
    dy = rng.normal(size=y.shape)
    y.backward(torch.tensor(dy))
    np.testing.assert_allclose(ours(*inputs), y.detach(), atol=1e-9)
    for found, tensor in zip(backward(dy, *inputs), tensors, strict=True):
        np.testing.assert_allclose(found, tensor.grad, atol=1e-8)


@pytest.mark.slow
@given(seeds, shapes, kernels)
def test_each_layer_agrees_with_pytorch(rng, shape, kernel):
    F = pytest.importorskip("torch.nn.functional")
    (k, D, stride), (N, H, W, C) = kernel, shape
    x, K = rng.normal(size=(N + 1, H, W, C)), rng.normal(size=(k, k, C, D))

    def channels_last(f):
        return lambda x, *rest: f(x.permute(0, 3, 1, 2), *rest).permute(0, 2, 3, 1)

    assert_as_torch(
        lambda x, K: layers.conv(x, K, stride),
        lambda dy, x, K: layers.conv_backward(dy, x, K, stride),
        channels_last(
            lambda x, K: F.conv2d(x, K.permute(3, 2, 0, 1).contiguous(), None, stride, k // 2)
        ),
        *(rng, x, K),
    )
    norm = channels_last(
        lambda x, g, b: F.batch_norm(x.contiguous(), None, None, g, b, training=True)
    )
    gamma, beta = rng.normal(size=(2, C))
    assert_as_torch(layers.batch_norm, layers.batch_norm_backward, norm, rng, x, gamma, beta)
    assert_as_torch(layers.relu, lambda dy, x: [layers.relu_backward(dy, x)], F.relu, rng, x)
    double = channels_last(lambda x: F.interpolate(x, scale_factor=2)[..., :H, :W])
    pair = layers.merge, layers.merge_backward
    assert_as_torch(*pair, lambda a, b: a + double(b), rng, x, x[:, ::2, ::2] ** 2)


@pytest.mark.slow
def test_adam_agrees_with_pytorch():
    torch = pytest.importorskip("torch")
    w, m, v = np.zeros((3, 4))
    theirs = torch.zeros(4, dtype=torch.float64, requires_grad=True)
    adam = torch.optim.Adam([theirs], lr=1, betas=(optimiser.BETA1, optimiser.BETA2))
    for t, g in enumerate(np.random.default_rng(0).normal(size=(9, 4)), 1):
        direction, m, v = optimiser.adam(g, m, v, t)
        w, theirs.grad = w - direction, torch.tensor(g)
        adam.step()
    np.testing.assert_allclose(w, theirs.detach())
