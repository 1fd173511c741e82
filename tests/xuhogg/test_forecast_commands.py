"""train, states, predict, evaluate and gradcheck, as users run them, on synthetic masks."""

import numpy as np
import pytest

from xuhogg import network
from xuhogg.__main__ import main
from xuhogg.synthetic import one_walk

HEADER = "frame,b1,b2,b3,b4,b5,dx,dy"


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """Masks of two passes, frames 0-29 and 33-62, and a model by each method."""
    folder = tmp_path_factory.mktemp("my wälks")
    right, left = (np.array(list(one_walk(heading, 30).masks())) for heading in (0, 180))
    np.savez(folder / "two.npz", masks=np.concatenate([right, np.zeros_like(right[:3]), left]))
    np.savez(folder / "gap.npz", masks=right * ~np.isin(range(30), [15, 16])[:, None, None])
    for frames in 6, 7, 9:
        np.savez(folder / f"{frames}.npz", masks=right[:frames])
    train = ["train", str(folder / "two.npz"), "--out"]
    assert main([*train, str(folder / "default.npz")]) == 0
    assert main([*train, str(folder / "paper.npz"), "--method", "paper", "--epochs", "40"]) == 0
    return folder


@pytest.fixture
def run(folder, monkeypatch, capsys):
    monkeypatch.chdir(folder)

    def run(line):
        capsys.readouterr()
        status = main(line.split())
        return status, *capsys.readouterr()

    return run


def table(result):
    status, out, err = result
    assert (status, err) == (0, "") and out.startswith(HEADER)
    return np.genfromtxt(out.splitlines()[1:], delimiter=",")


@pytest.mark.parametrize("model", ["default.npz", "paper.npz"])
def test_evaluate_scores_what_states_and_predict_print(run, model):
    states = table(run(f"states {model} two.npz"))
    assert states[:, 0].tolist() == [*range(1, 30), *range(34, 63)]
    forecasts = table(run(f"predict {model} two.npz --steps 3"))
    assert forecasts[:, 0].tolist() == [*range(8, 30), *range(41, 63)]
    misses = (forecasts - states[np.isin(states[:, 0], forecasts[:, 0])])[:, 1:]
    expected = np.sqrt(np.mean(misses**2, axis=0)) / states[:, 1:].std(axis=0)
    name, *printed, _ = run(f"evaluate {model} two.npz --steps 3")[1].splitlines()[4].split()
    assert name == "nets"
    np.testing.assert_allclose(np.array(printed, float), expected, atol=1e-3)


def test_both_methods_share_one_state(run):
    assert run("states paper.npz gap.npz") == run("states default.npz gap.npz")


def test_bridging_and_error_bars(run):
    rows = table(run("predict default.npz gap.npz --bridge 2 --error-bars"))
    assert rows[:, 0].tolist() == list(range(6, 30))
    assert rows[~(rows[:, 8:] > 0).all(axis=1), 0].tolist() == [16, 17]


@pytest.mark.filterwarnings("error")
@pytest.mark.slow
def test_the_shortest_walk_trains_and_the_picture_is_drawn(run, folder):
    assert run("train 7.npz --out tiny.npz --relevance tiny.png")[0] == 0
    assert (folder / "tiny.png").read_bytes().startswith(b"\x89PNG")
    assert np.isfinite(table(run("predict tiny.npz two.npz --steps 12"))).all()
    assert run("evaluate tiny.npz two.npz")[0] == 0
    assert (
        "tiny.npz: its training walks are too short" in run("evaluate tiny.npz 9.npz --steps 2")[2]
    )


@pytest.mark.parametrize(
    "line, cause",
    [
        ("train 6.npz --out paper.npz", "6.npz: the walk is too short"),
        ("train 7.npz --out paper.npz --method paper", "7.npz: too short"),
        ("train 9.npz --out paper.npz --method paper --rate 500", "diverged"),
        ("train 9.npz --out paper.npz --rate 0.1", "--rate needs --method paper"),
        ("train 9.npz --out 9.npz", "also an input"),
        ("train 9.npz --out paper.npz --relevance r.txt", "r.txt: "),
        ("predict paper.npz 9.npz --steps 4", "9.npz: the walk is too short"),
        ("predict paper.npz 9.npz --steps 99999", "too short"),
        ("predict paper.npz 9.npz --error-bars", "paper.npz: has no error bars"),
        ("evaluate paper.npz two.npz 9.npz --steps 4", "9.npz: the walk is too short"),
        ("states 9.npz paper.npz", "9.npz: not a model"),
        ("gradcheck 9.npz", "9.npz: not a model"),
    ],
)
def test_a_fault_is_one_line_and_harms_nothing(run, folder, line, cause):
    before = {path: path.read_bytes() for path in folder.iterdir()}
    status, out, err = run(line)
    assert (status, out, err.count("\n")) == (1, "", 1) and cause in err
    assert {path: path.read_bytes() for path in folder.iterdir()} == before


@pytest.mark.parametrize("model", ["default.npz", "paper.npz"])
def test_gradcheck_passes_on_a_saved_model(run, model):
    status, out, _ = run(f"gradcheck {model}")
    assert status == 0 and out.count("right") >= 23  # the whole detector may be on a ReLU's kink


def test_gradcheck_fails_on_a_wrong_gradient(run, monkeypatch):
    right = network.backward
    monkeypatch.setattr(network, "backward", lambda nets, step, e, later=0: right(nets, step, e))
    status, out, _ = run("gradcheck")
    assert status == 1 and "\neqs. 1-2, through time: " in out
