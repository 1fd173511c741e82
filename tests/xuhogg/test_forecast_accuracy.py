"""The figures in book/forecasts.md hold on real walks."""

import numpy as np
import pytest

from tests.benchmarks import forecasts as bench
from xuhogg.__main__ import main
from xuhogg.bayes.fit import fit_bayes
from xuhogg.bayes.synthesis import synthesise
from xuhogg.model import fit_paper
from xuhogg.state import POSITION, to_poses
from xuhogg.storage import load_model
from xuhogg.synthetic import DIRECTIONS, training_film
from xuhogg.walks import find_walks

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def clips(data):
    return bench.weizmann(data)


def test_the_papers_nets_beat_the_classical_baselines(clips):
    training, test = map(bench.walks_of, bench.split(clips))
    errors = bench.errors(fit_paper(training)[0], test, 1)
    assert errors["nets"] <= 0.78 * errors["classical"]


@pytest.mark.parametrize("each_in_turn", [False, True])
def test_the_default_model(clips, each_in_turn):
    groups = [[p] for p in {clip.person for clip in clips}] if each_in_turn else [bench.TEST_PEOPLE]
    rows = [bench.person_row(*bench.split(clips, people)) for people in groups]
    classical_1, ridge_1, classical_10, ridge_10, coverage, iou, sliding = np.mean(rows, axis=0)
    assert classical_1 <= 0.62 and ridge_1 <= 0.90
    assert classical_10 <= 0.75
    assert ridge_10 <= 0.85
    assert 0.85 <= coverage <= 0.95
    assert iou >= sliding + 0.10


def test_training_through_time_pays_ten_steps_ahead(clips):
    training, test = map(bench.walks_of, bench.split(clips))
    after = fit_bayes(training)
    before = bench.without_through_time(after)
    assert bench.errors(after, test, 10)["nets"] < bench.errors(before, test, 10)["nets"]


@pytest.mark.parametrize("person", ["lqf", "zyf"])
def test_the_pace_is_forecast_about_as_well_as_by_any_baseline(data, person):
    training, test = bench.casia(data, person)
    assert bench.over_best_baseline(fit_bayes(training), test, 10)[5] < 1.06


def test_training_from_a_video_finds_each_pass(data, tmp_path):
    (video,) = (data / "walks" / "kth").glob("*.avi")
    assert main(["train", str(video), "--out", str(tmp_path / "m.npz")]) == 0
    moves = [
        np.sign(p[-1, POSITION] - p[0, POSITION])[0]
        for p in load_model(tmp_path / "m.npz").training
    ]
    assert len(moves) == 4 and abs(sum(moves)) == 0


def test_synthesis_goes_each_of_the_eight_ways():
    model = fit_bayes(find_walks(training_film().masks()))
    for heading, real in zip(DIRECTIONS.values(), model.training):
        made = to_poses(model.shapes, synthesise(model, heading, len(real)).controls)
        went, wanted = ((p[-1, POSITION] - p[0, POSITION]) @ [1, 1j] for p in (made, real))
        assert abs(np.angle(went / wanted, deg=True)) < 20
        assert made[-28:, :5].std(axis=0).sum() > 0.4 * real[:, :5].std(axis=0).sum()
