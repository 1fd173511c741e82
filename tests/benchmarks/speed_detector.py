"""The detector's layers, forward and backward, and its whole net, beside PyTorch."""

import numpy as np
import torch
import torch.nn.functional as F

from tests.benchmarks.timing import Race
from xuhogg.detector import layers, net
from xuhogg.detector.storage import load_detector


def tensor(array):
    """An image (N, H, W, C) as PyTorch's (N, C, H, W), still channels last, which is quicker."""
    return torch.from_numpy(array).permute(0, 3, 1, 2)


def kernel(K):
    return torch.from_numpy(K).permute(3, 2, 0, 1).contiguous(memory_format=torch.channels_last)


def agree(ours, theirs):
    return np.allclose(ours, theirs.permute(0, 2, 3, 1), rtol=1e-3, atol=1e-2)


def layer_race(name, forward, backward, theirs, arrays, tensors):
    dy = np.random.default_rng(1).standard_normal(forward(*arrays).shape, np.float32)
    tensors = [t.requires_grad_() for t in tensors]

    def ours():
        forward(*arrays)
        return backward(dy, *arrays)[0]

    peers = {"PyTorch": lambda: torch.autograd.grad(theirs(*tensors), tensors, tensor(dy))[0]}
    return Race(f"{name}, forward and backward", ours, peers, agree)


def races():
    torch.set_num_threads(1)
    rng, w = np.random.default_rng(0), load_detector()
    x, K = rng.standard_normal((8, 16, 16, 64), np.float32), w["conv5.K"]
    yield layer_race(
        "3x3 convolution, 8x16x16x64",
        *(layers.conv, layers.conv_backward, lambda x, K: F.conv2d(x, K, padding=1)),
        *((x, K), (tensor(x), kernel(K))),
    )
    x, scales = rng.standard_normal((8, 32, 32, 32), np.float32), np.ones((2, 32), np.float32)
    yield layer_race(
        "Batch norm, 8x32x32x32",
        *(layers.batch_norm, layers.batch_norm_backward),
        lambda x, gamma, beta: F.batch_norm(x, None, None, gamma, beta, training=True),
        *((x, *scales), (tensor(x), *map(torch.from_numpy, scales))),
    )
    pair = layers.relu, lambda dy, x: [layers.relu_backward(dy, x)]
    yield layer_race("ReLU, 8x32x32x32", *pair, F.relu, [x], [tensor(x)])

    frame = rng.standard_normal((1, 368, 656, 5), np.float32)
    theirs = {name: kernel(a) if a.ndim == 4 else torch.from_numpy(a) for name, a in w.items()}

    def chain(stack, x):
        for name, k, _, _, stride in stack:
            x = F.conv2d(x, theirs[f"{name}.K"], theirs[f"{name}.b"], stride, k // 2).relu_()
        return x

    def infer():
        fine = chain(net.FINE, tensor(frame))
        joint = chain(net.JOINT, fine + F.interpolate(chain(net.COARSE, fine), scale_factor=2))
        return F.conv2d(joint, theirs["head.K"], theirs["head.b"])

    yield Race("The whole net, 656x368", lambda: net.infer(w, frame), {"PyTorch": infer}, agree)
