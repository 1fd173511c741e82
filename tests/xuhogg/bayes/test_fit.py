"""The default model as a whole: its rhythm, its free runs and its error bars."""

import numpy as np
import pytest

from tests.xuhogg import gaits
from xuhogg.bayes import figures
from xuhogg.bayes.fit import fit_bayes, mirror
from xuhogg.bayes.periodic import PeriodicGP, fit_gp
from xuhogg.bayes.synthesis import synthesise
from xuhogg.bayes.uncertainty import error_bars, relevance
from xuhogg.boundary import signed_area
from xuhogg.forecast import forecast
from xuhogg.model import describe
from xuhogg.state import reported_states, to_poses, to_states
from xuhogg.walks import find_walks


def test_a_mirror_image_is_still_clockwise_from_the_crown():
    controls = gaits.outlines([0])[0]
    assert signed_area(mirror(controls)) == pytest.approx(signed_area(controls))
    assert mirror(controls)[0].tolist() == [-controls[0, 0], controls[0, 1]]


@pytest.mark.parametrize("period", [5.5, 12, 27])
def test_the_usual_period_is_found_at_any_frame_rate(period):
    _, scaling, poses = describe([gaits.walk(70, seed, period=period) for seed in range(3)])
    rhythm = fit_gp([scaling.apply(to_states(walk)) for walk in poses], scaling)
    assert rhythm.period == pytest.approx(period, rel=0.05)


@pytest.mark.parametrize("period", [9, 12, 16])
def test_the_rhythm_follows_a_walker_at_their_own_pace(period):
    rhythm = PeriodicGP(12.0, np.ones(17))
    wave = 1 + np.sin(2 * np.pi * np.arange(rhythm.length + 10)[:, None] / period + np.arange(17))
    newcomer = np.where(np.arange(rhythm.length)[:, None] < rhythm.length - 5, np.nan, wave[:-10])
    future, trust = rhythm.extend(np.array([wave[:-10], newcomer]))
    np.testing.assert_allclose(future[0], wave[-11:], atol=0.25)
    assert trust.tolist() == [1, 0] and np.isfinite(future).all()


@pytest.mark.parametrize("heading, dx", [(10, 2), (-170, -2)])
@pytest.mark.slow
def test_a_free_run_keeps_its_direction_and_its_stride(heading, dx):
    model = gaits.trained("default")
    walk = synthesise(model, heading, 80)
    late = reported_states(to_poses(model.shapes, walk.controls))[-48:]
    assert late[:, 5].mean() == pytest.approx(dx, rel=0.2)
    spectrum = np.abs(np.fft.rfft(late[:, 0] - late[:, 0].mean()))
    assert spectrum.argmax() == 4  # steps of 12 frames
    assert late[:, 0].std() > 0.5 * model.training[0][:, 0].std()
    assert len(figures.draw_strides({"walk": walk}, every=20).axes[0].patches) == 4


def test_a_heading_never_seen_is_refused():
    with pytest.raises(ValueError, match="no walk within"):
        synthesise(gaits.trained("default"), 90, 20)


def test_error_bars_cover_most_of_a_new_walk():
    model, walk = gaits.trained("default"), gaits.walk(70, seed=9)
    truth = reported_states(to_poses(model.shapes, walk.controls))[5:]
    covered = np.abs(forecast(model, walk).states - truth) < error_bars(model, walk)
    assert 0.85 < covered.mean() < 0.99


def test_relevance_covers_the_inputs_offered():
    table = relevance(gaits.trained("default"))
    assert np.isfinite(table).sum(axis=(1, 2)).tolist() == [39] * 7
    assert np.isfinite(table[0, :, 0]).all() and np.isfinite(table[6, :, 16]).all()


@pytest.mark.slow
def test_the_same_seed_gives_the_same_model():
    first, again, other = (fit_bayes([gaits.walk(9)], seed) for seed in (1, 1, 2))
    np.testing.assert_array_equal(first.predictor.first.W, again.predictor.first.W)
    assert not np.array_equal(first.predictor.first.W, other.predictor.first.W)


@pytest.mark.slow
@pytest.mark.filterwarnings("error")
def test_a_rigid_shape_at_a_steady_speed_is_forecast_exactly():
    masks = np.zeros((30, 80, 140), bool)
    for t, mask in enumerate(masks):
        mask[10:70, 5 + 3 * t : 25 + 3 * t] = True
    (walk,) = find_walks(masks)
    states = forecast(fit_bayes([walk]), walk, 5).states
    np.testing.assert_allclose(states, np.tile([0, 0, 0, 0, 0, 3, 0], (20, 1)), atol=0.1)
