"""Whole scenes, from pixels to identities."""

import gc
import tracemalloc
from dataclasses import replace
from itertools import chain, islice, repeat

import numpy as np
import pytest

from tests.xuhogg.tracking.scenes import MODEL, hidden_errors, overlaps, true_boxes
from xuhogg.evaluation import evaluate
from xuhogg.synthetic.camera import Camera
from xuhogg.synthetic.film import Film, Light, Walker
from xuhogg.tracking.default_model import make_model, random_walk
from xuhogg.tracking.kalman import without_nets
from xuhogg.tracking.stream import track

CAMERA = Camera(100, 200, zoom=1.8)
RIGHT = Walker((0, -0.3), 0, frames=56)
LEFT = Walker((0, 0.3), 180, frames=56, shirt=(30, 110, 150), seed=1)


def film_of(*walkers, **settings):
    return Film(walkers, CAMERA, fps=10, **settings)


def assert_followed(film, tracks, share=0.8):
    """Each true walker has one identity of their own, in most frames, and nobody is made up."""
    matched = {index: [] for index in range(len(film.walkers))}
    truth = true_boxes(film)
    for true, people in zip(truth, tracks, strict=True):
        for index, ious in zip(true, overlaps(true, {p.identity: p.box for p in people})):
            matched[index].append({p.identity for p, iou in zip(people, ious) if iou > 0.4})
    identities = {person.identity for people in tracks for person in people}
    assert identities == set(range(1, len(film.walkers) + 1))
    for frames in matched.values():
        assert max(np.mean([i in each for each in frames]) for i in identities) > share


@pytest.mark.parametrize("model", [MODEL, without_nets(MODEL)], ids=["nets", "Kalman"])
def test_two_people_cross(model):
    film = film_of(RIGHT, LEFT)
    assert_followed(film, list(track(film, model)))


@pytest.mark.slow
def test_two_people_in_the_same_clothes_cross():
    film = film_of(RIGHT, replace(LEFT, shirt=RIGHT.shirt))
    assert_followed(film, list(track(film, MODEL)))


def test_a_hidden_walker_keeps_their_outline_and_number():
    film = film_of(replace(RIGHT, frames=64), pillars=[(0.5, -3, 0.55)])
    tracks = list(track(film, MODEL))
    assert_followed(film, tracks)
    assert sum(not person.seen for people in tracks for person in people) >= 6
    errors = hidden_errors(tracks, list(film.masks()), slice(100, 142))
    assert len(errors) >= 6
    assert np.mean([iou for _, iou in errors]) > 0.35


def test_people_present_from_the_first_frame_through_a_change_of_light():
    film = film_of(replace(RIGHT, frames=30), replace(LEFT, middle=(0, 2), frames=30))
    frames = [(frame * (1 if t < 12 else 0.7)).astype(np.uint8) for t, frame in enumerate(film)]
    tracks = list(track(frames, MODEL))
    assert len(tracks[0]) == 2
    assert_followed(film, tracks)


@pytest.mark.slow
def test_a_pair_who_enter_as_one_blob_are_two_people():
    pair = [
        replace(w, middle=(x, y), heading=0, first=45)
        for w, x, y in ((RIGHT, 0, -0.3), (LEFT, 0.35, 0.4))
    ]
    film = film_of(replace(RIGHT, heading=15, shirt=(215, 180, 30)), *pair)
    assert_followed(film, list(track(film, MODEL)), share=0.5)


@pytest.mark.slow
def test_a_child_is_followed_after_an_adult():
    film = film_of(RIGHT, replace(LEFT, height=1.15, first=45))
    assert_followed(film, list(track(film, MODEL)), share=0.7)


def test_the_forecast_points_where_the_walker_goes():
    tracks = list(track(film_of(replace(LEFT, frames=36)), MODEL))
    (now,) = tracks[20]
    (later,) = tracks[20 + len(now.route) - 1]
    move = later.route[0] - now.route[0]
    assert np.linalg.norm(now.route[-1] - later.route[0]) < 0.25 * np.linalg.norm(move)


def test_results_are_in_the_callers_pixels():
    film = Film([replace(RIGHT, frames=9)], Camera(501, 903, zoom=1.8), fps=10)
    assert_followed(film, list(track(film, MODEL)))


def test_somebody_who_never_moves_is_followed():
    film = film_of(replace(RIGHT, heading=270, speed=0, frames=30))
    assert_followed(film, list(track(film, MODEL)))


def test_one_frame_a_second():
    walkers = [replace(w, frames=6, first=first) for w, first in ((RIGHT, 0), (LEFT, 9))]
    film = Film(walkers, CAMERA, fps=1)
    assert_followed(film, list(track(film, MODEL, rate=1, ticks=10)))


def test_a_runner_at_six_frames_a_second():
    film = Film([replace(RIGHT, frames=9, speed=5)], CAMERA, fps=6)
    assert_followed(film, list(track(film, MODEL, rate=6, ticks=10 / 6)))


@pytest.mark.slow
def test_a_long_hard_shadow_is_no_part_of_a_walker():
    film = film_of(RIGHT, light=Light(shadow=0.35, slant=(1.1, -1.6)))
    assert_followed(film, list(track(film, MODEL)))


def test_somebody_near_and_cut_by_the_edge():
    film = Film([replace(RIGHT, frames=30, speed=0.3)], Camera(300, 240, tilt=5, zoom=8), fps=10)
    _, y, _, h = film.boxes(15)[0]
    tracks = list(track([frame[y + h // 20 : y + 4 * h // 5] for frame in film], MODEL))
    assert all([p.identity for p in people] == [1] for people in tracks)
    assert np.median([people[0].box[3] for people in tracks]) > 0.68 * h


def test_a_flickering_patch_is_nobody():
    frames = np.full((30, 60, 80, 3), 150, np.uint8)
    frames[10:20, 10:45, 30:42] = (20, 20, 120)
    assert list(track(frames, MODEL)) == [[]] * 30


@pytest.mark.parametrize("shape", [(0, 9, 9), (1, 40, 40), (3, 1, 1), (12, 2, 90), (12, 60, 60)])
def test_noise_of_any_size_gives_one_answer_per_frame(shape):
    frames = np.random.default_rng(0).integers(256, size=(*shape, 3), dtype=np.uint8)
    assert len(list(track(frames, MODEL))) == len(frames)


def test_the_default_model_forecasts_new_walkers_better_than_the_baselines():
    rng = np.random.default_rng(99)
    errors = evaluate(MODEL, [walk for _ in range(6) for walk in random_walk(rng)], steps=5)
    assert errors["nets"].mean() < 0.8 * min(errors["repeat"].mean(), errors["Kalman"].mean())


@pytest.mark.slow
def test_the_default_model_is_what_its_recipe_makes():
    remade = make_model()
    np.testing.assert_allclose(remade.shapes.mean, MODEL.shapes.mean, atol=1e-4)
    np.testing.assert_allclose(remade.scaling.deviation, MODEL.scaling.deviation, rtol=0.01)


@pytest.mark.slow
def test_memory_is_flat_on_an_endless_video():
    frames = list(film_of(replace(RIGHT, frames=60), replace(LEFT, frames=60)))
    tracks = track(chain.from_iterable(repeat(frames)), MODEL)
    held = []
    tracemalloc.start()
    try:
        for laps in (4, 4):
            identities = {p.identity for people in islice(tracks, laps * 60) for p in people}
            gc.collect()
            held.append(tracemalloc.get_traced_memory()[0])
    finally:
        tracemalloc.stop()
    assert len(identities) >= 4
    assert held[1] - held[0] < 300_000  # far less than the paths of those who have left
