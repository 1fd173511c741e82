"""`import xuhogg`: each command's job in a few lines."""

import subprocess
import sys

import numpy as np
import pytest

import xuhogg
from tests.xuhogg.tracking.scenes import save
from xuhogg.__main__ import main
from xuhogg.synthetic import Camera, Film, Walker


@pytest.fixture(scope="module")
def video(tmp_path_factory):
    film = Film([Walker(frames=24)], Camera(100, 200, zoom=1.8), fps=10)
    return save(tmp_path_factory.mktemp("api") / "walk.mp4", film)


def test_importing_loads_nothing_yet():
    script = "import sys, labkit, marvin, xuhogg; sys.exit('numpy' in sys.modules)"
    subprocess.run([sys.executable, "-c", script], check=True)


@pytest.mark.slow
def test_the_functions_do_what_the_commands_do(video, tmp_path, capsys):
    walks = xuhogg.read_walks(video)
    xuhogg.save_model(tmp_path / "ours.npz", xuhogg.train(walks))
    model = xuhogg.load_model(tmp_path / "ours.npz")
    assert main(["segment", video, "--out", masks := str(tmp_path / "masks.npz")]) == 0
    assert np.array_equal(list(xuhogg.segment(video)), np.load(masks)["masks"])
    assert main(["train", masks, "--out", theirs := str(tmp_path / "theirs.npz")]) == 0
    capsys.readouterr()
    assert main(["predict", theirs, masks, "--steps", "2"]) == 0
    rows = np.loadtxt(capsys.readouterr().out.splitlines()[1:], delimiter=",")
    np.testing.assert_allclose(xuhogg.predict(model, walks[0], 2).states, rows[:, 1:], atol=1e-5)
    errors = xuhogg.evaluate(model, walks)
    assert errors["nets"].mean() < errors["repeat"].mean()
    assert [[p.identity for p in people] for people in xuhogg.track(video, model)] == [[1]] * 24


@pytest.mark.parametrize("job", ["segment", "read_walks", "train"])
def test_a_wrong_method_is_an_error(video, job):
    with pytest.raises(ValueError, match="'improved' or 'paper', not 'Paper'"):
        getattr(xuhogg, job)([] if job == "train" else video, method="Paper")
