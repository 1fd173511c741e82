"""Forecasts along a walk and step by step, by both methods."""

from copy import copy

import numpy as np
import pytest

from tests.xuhogg import gaits
from xuhogg import network
from xuhogg.evaluation import evaluate, rms
from xuhogg.following import KEPT, advance, follow
from xuhogg.forecast import forecast
from xuhogg.gaps import join_walks, predict
from xuhogg.state import COMPACT, POSITION, patterns, reported_states, to_poses, to_states
from xuhogg.walks import Walk

WALK = gaits.walk(40, seed=9)


@pytest.fixture(params=["paper", "default"])
def model(request):
    return gaits.trained(request.param)


def test_the_papers_forecasts_are_the_outputs_of_the_nets_as_trained():
    model = gaits.trained("paper")
    states = model.scaling.apply(to_states(to_poses(model.shapes, WALK.controls)))[:, COMPACT]
    y = network.outputs(network.run(model.predictor.nets, patterns(states)[0][:, :, None]))
    b = y[:, :5, 0, 0] * model.scaling.deviation[:5] + model.scaling.mean[:5]
    np.testing.assert_allclose(forecast(model, WALK).states[:, :5], b, atol=1e-9)


@pytest.mark.parametrize("steps", [1, 4, 13])
def test_a_forecast_reads_every_frame_up_to_its_origin_and_none_after(model, steps):
    spoiled = WALK.controls.copy()
    spoiled[20:] = gaits.outlines(range(20, 40), seed=3)
    clean, other = forecast(model, WALK, steps), forecast(model, Walk(WALK.frames, spoiled), steps)
    assert clean.frames.tolist() == list(range(5 + steps, 40))
    same = np.isclose(clean.states, other.states, atol=1e-9).all(axis=1)
    assert same.tolist() == (clean.frames - steps < 20).tolist()


def test_both_methods_beat_repeat_and_kalman(model):
    errors = {name: error.mean() for name, error in evaluate(model, [WALK]).items()}
    assert errors["nets"] < 0.7 * min(errors["repeat"], errors["Kalman"])


def test_size_and_place_in_the_picture_do_not_matter(model):
    large = forecast(model, Walk(WALK.frames + 500, 7 * WALK.controls - 90), 3)
    expected = forecast(model, WALK, 3).states * [1, 1, 1, 1, 1, 7, 7]
    np.testing.assert_allclose(large.states, expected, atol=1e-6)


def test_walkers_followed_together_do_as_each_would_alone(model):
    poses = to_poses(model.shapes, WALK.controls)
    follower, copies = follow(model, poses[0]), []
    for pose in poses[1:30]:
        advance(model, [follower])
        follower.observe(pose)
        copies.append(copy(follower))
    advance(model, copies, ticks=10)
    together = [follower.pose() for follower in copies[4:]]
    np.testing.assert_allclose(together, forecast(model, WALK, 10).poses, atol=1e-6)


def test_without_gaps_step_by_step_is_the_same(model):
    for one, other in zip(*(vars(f(model, WALK, 4)).values() for f in (forecast, predict))):
        np.testing.assert_allclose(one, other, atol=1e-6)


def test_a_new_walker_coasts_at_constant_velocity(model):
    first = to_poses(model.shapes, WALK.controls[0])
    second = first.copy()
    second[POSITION] += [5, -1]
    follower = follow(model, first)
    advance(model, [follower], 2.5)
    follower.observe(second)
    advance(model, [follower], 5)
    np.testing.assert_allclose(follower.pose(), 3 * second - 2 * first)


def test_dropped_frames_are_filled_in():
    model, kept = gaits.trained("default"), ~np.isin(WALK.frames, [9, 15, 16, 17, 25, 27, 29])
    filled = predict(model, Walk(WALK.frames[kept], WALK.controls[kept]))
    truth = reported_states(to_poses(model.shapes, WALK.controls))[5:]
    assert filled.frames.tolist() == list(range(6, 40))
    assert (rms(filled.states - truth) / truth.std(axis=0))[:2].max() < 0.15


@pytest.mark.parametrize("gaps", [[0.5], [2.5], [0.3, 1.7, 1.0, 2.2]])
def test_any_frame_rate_and_uneven_sampling(gaps):
    model, times = gaits.trained("default"), np.cumsum(np.resize(gaps, 50))
    poses = to_poses(model.shapes, gaits.outlines(times, seed=5))
    follower, guesses = follow(model, poses[0]), []
    for gap, pose in zip(np.diff(times), poses[1:]):
        advance(model, [follower], gap)
        guesses.append(follower.pose())
        follower.observe(pose)
    error, repeat = (rms((g - poses[1:])[20:]) for g in (np.array(guesses), poses[:-1]))
    assert error[0] < 0.5 * repeat[0] and error[POSITION][0] < 0.4


def test_a_long_free_run_stays_finite_and_small(model):
    follower = follow(model, model.training[0][0])
    for pose in model.training[0][1:]:
        advance(model, [follower])
        follower.observe(pose)
    advance(model, [follower], 300)
    assert len(follower.times) <= KEPT + 3
    assert np.abs(model.scaling.apply(follower.past(20))).max() < 10


def test_short_gaps_are_joined_but_not_a_cut_to_somebody_else():
    parts = [np.arange(0, 8), np.arange(10, 12), np.arange(12, 20), np.arange(30, 33)]
    joined = join_walks([Walk(frames, gaits.outlines(frames)) for frames in parts], most=3)
    assert [len(walk.frames) for walk in joined] == [10, 8, 3]
