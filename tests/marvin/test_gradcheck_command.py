import numpy as np
import pytest

from marvin import Tracker, learning
from marvin.__main__ import main
from marvin.saliency import Weights
from marvin.supervised import follow
from tests.marvin.helpers import moving_face


def trained(method, folder):
    tracker = Tracker(method=method)
    list(follow(tracker, *moving_face(4)))
    tracker.save(folder / "model.npz")
    return str(folder / "model.npz")


def test_every_equation_and_parameter_has_a_row_and_passes(capsys):
    assert main(["gradcheck"]) == 0
    rows = [line.split() for line in capsys.readouterr().out.splitlines() if line]
    errors = {row[2]: float(row[3]) for row in rows if row[:2] in (["eq.", "6"], ["eq.", "7"])}
    assert set(errors) == {f"{kind}_{A}" for kind in "Wc" for A in "YUVD"} | {"c_0"}
    assert max(errors.values()) < 1e-7
    assert len(rows) > len(errors) + 2  # the improved method's rows, the header and the verdict


@pytest.mark.slow
@pytest.mark.parametrize("method", ["paper", "improved"])
def test_a_saved_model_passes(method, tmp_path):
    assert main(["gradcheck", trained(method, tmp_path)]) == 0


@pytest.mark.slow
def test_a_flipped_kernel_gradient_fails_and_is_named(tmp_path, monkeypatch, capsys):
    model, pull = trained("paper", tmp_path), learning.pull

    def flipped(A, weights, target):
        right = pull(A, weights, target)
        return Weights(np.flip(right.W, (1, 2)), right.c, right.c0)

    monkeypatch.setattr(learning, "pull", flipped)
    assert main(["gradcheck", model]) == 1
    assert "flipped" in capsys.readouterr().out
