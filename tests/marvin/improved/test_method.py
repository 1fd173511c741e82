import tracemalloc
from contextlib import suppress

import numpy as np
import pytest

import marvin
from labkit.archive import LARGEST, load_model, save_model
from labkit.errors import InputError
from marvin.method import LOST
from marvin.robot.room import film
from marvin.supervised import follow, score
from tests.benchmarks.head_protocols import Clicked, cover, distance, occlusion


@pytest.fixture(scope="module")
def clip():
    return film(60, fps=15, balloons=0)


def taught(frames, boxes, count=20):
    tracker = marvin.Tracker()
    list(follow(tracker, frames[:count], boxes, teach=False))
    return tracker


@pytest.mark.parametrize("make", [marvin.Tracker, Clicked])
@pytest.mark.parametrize("grey", [False, True])
def test_one_label_is_enough(clip, make, grey):
    frames, boxes = clip
    result = score(follow(make(), frames[..., 1] if grey else frames, boxes, teach=False))
    assert result.within_4 == 1
    assert result.median_error < 1.5


def test_the_same_seed_gives_the_same_result(clip):
    first, second = (taught(*clip).step(clip[0][20]) for _ in range(2))
    assert first == second


def test_it_follows_the_heads_size(clip):
    frames, boxes = clip
    tracker = taught(frames, boxes, 1)
    x, y = boxes[0, :2] + boxes[0, 2:] / 2
    for zoom in np.geomspace(1, 1.5, 80):
        rows = (y + (np.arange(120) + 0.5 - y) / zoom).astype(int)
        columns = (x + (np.arange(160) + 0.5 - x) / zoom).astype(int)
        head = tracker.step(frames[0][rows][:, columns])
    assert head.width / boxes[0, 2] == pytest.approx(1.5, rel=0.08)


def test_a_hidden_head_is_missed_and_found_again_anywhere(clip):
    frames, boxes = clip
    there, elsewhere, confidence = occlusion(taught(frames, boxes), frames[20:], boxes[20:])
    assert there and elsewhere and confidence < LOST


def test_a_balloon_of_the_heads_colour_is_not_taken_for_it():
    frames, boxes = film(55, seed=1, fps=5)
    there, elsewhere, confidence = occlusion(taught(frames, boxes), frames[20:], boxes[20:])
    assert there and elsewhere and confidence < LOST


def test_it_does_not_learn_the_occluder(clip):
    frames, boxes = clip
    tracker = taught(frames, boxes)
    before = tracker.view().kernels
    for frame, box in zip(frames[20:50], boxes[20:]):
        tracker.step(cover(frame, box, frames[0]))
    np.testing.assert_array_equal(tracker.view().kernels, before)


def test_after_a_saccade_it_prefers_the_twin_that_the_shift_points_to(clip):
    frames, boxes = clip
    x = int(boxes[0, 0] + boxes[0, 2] / 2)
    strip = np.roll(frames[0], 40 - x, axis=1)[:, :80]
    for twin in 40, 120:
        head = taught(frames, boxes, 1).step(np.hstack([strip, strip]), shift=(twin - x, 0))
        assert head.x == pytest.approx(twin, abs=2)


def test_rough_clicks_on_every_frame_average_out(clip):
    frames, boxes = clip
    tracker, rng = marvin.Tracker(), np.random.default_rng(0)
    for frame, (x, y, w, h) in zip(frames[:20], boxes):
        tracker.step(frame)
        tracker.correct(x + w / 2 + rng.uniform(-5, 5), y + h / 2 + rng.uniform(-5, 5))
    assert max(distance(tracker.step(f), b) for f, b in zip(frames[20:], boxes[20:])) < 4


def test_one_click_moves_it_to_another_head(clip):
    def crop(frames, boxes):
        return np.roll(frames[0], 40 - int(boxes[0, 0] + boxes[0, 2] / 2), axis=1)[:, :80]

    other = film(1, seed=1, balloons=0)
    pair = np.hstack([crop(*clip), crop(*other)])
    tracker = marvin.Tracker()
    for x, (_, y, _, h) in (40, clip[1][0]), (120, other[1][0]):
        tracker.step(pair)
        tracker.correct(x, y + h / 2)
        for _ in range(15):
            head = tracker.step(pair)
            assert head.x == pytest.approx(x, abs=3) and head.confidence > LOST


@pytest.mark.parametrize("shape", [(1, 1), (7, 900), (900, 7), (120, 160)])
@pytest.mark.parametrize("size", [None, (1e-3, 1e-3), (1e6, 2)])
def test_a_blank_frame_of_any_shape_gives_no_confidence(shape, size):
    tracker, frame = marvin.Tracker(), np.zeros(shape, np.uint8)
    assert tracker.step(frame).confidence == 0
    tracker.correct(shape[1], 0, size)
    head = tracker.step(frame)
    assert 0 <= head.x <= shape[1] + 1e-9 and 0 <= head.y <= shape[0] + 1e-9
    assert head.confidence == 0


def test_the_view_peaks_on_the_head(clip):
    frames, boxes = clip
    view = taught(frames, boxes).view()
    i, j = np.unravel_index(view.saliency.argmax(), view.saliency.shape)
    place = (np.array([j, i]) + 0.5) * (160, 120) / view.saliency.shape[::-1]
    np.testing.assert_allclose(place, boxes[19, :2] + boxes[19, 2:] / 2, atol=4)
    assert len(view.names) == len(view.kernels) == len(view.weights) == 11


@pytest.mark.parametrize("zoom", [1, 1.5])
def test_a_saved_model_finds_the_head_with_no_box(clip, tmp_path, zoom):
    frames, boxes = clip
    taught(frames, boxes).save(tmp_path / "model.npz")
    x, y = boxes[50, :2] + boxes[50, 2:] / 2
    rows = (y + (np.arange(120) + 0.5 - y) / zoom).astype(int)
    columns = (x + (np.arange(160) + 0.5 - x) / zoom).astype(int)
    head = marvin.Tracker.load(tmp_path / "model.npz").step(frames[50][rows][:, columns])
    assert distance(head, boxes[50]) < 3 and head.confidence > LOST


def test_an_untaught_model_loads_as_untaught(clip, tmp_path):
    marvin.Tracker().save(tmp_path / "model.npz")
    assert marvin.Tracker.load(tmp_path / "model.npz").step(clip[0][0]).confidence == 0


@pytest.mark.parametrize(
    "name, damage",
    [
        ("W", lambda W: W[:4]),
        ("size", np.negative),
        ("S", np.negative),
        ("colours", np.negative),
        ("faces", np.ravel),
    ],
)
def test_a_damaged_model_is_refused(clip, tmp_path, name, damage):
    path = tmp_path / "model.npz"
    taught(*clip, count=1).save(path)
    arrays = load_model(path, "marvin")
    save_model(path, "marvin", {**arrays, name: damage(arrays[name])})
    with pytest.raises(InputError, match=f"model.npz: .*'{name}'"):
        marvin.Tracker.load(path)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("name", ["W", "size", "S", "b", "colours", "faces"])
def test_a_model_at_the_limit_on_values_is_refused_or_stays_finite(clip, tmp_path, name):
    path = tmp_path / "model.npz"
    taught(*clip, count=1).save(path)
    arrays = load_model(path, "marvin")
    arrays[name] *= 0.9 * LARGEST / np.abs(arrays[name]).max()
    save_model(path, "marvin", arrays)
    with suppress(InputError):
        tracker = marvin.Tracker.load(path)
        results = list(follow(tracker, clip[0][:8], clip[1]))
        assert np.isfinite([result.head.box for result in results]).all()


@pytest.mark.slow
def test_a_long_run_keeps_tracking_in_flat_memory():
    frames, boxes = film(200, fps=10)
    there_and_back = [*range(200), *range(198, 0, -1)]
    tracker = taught(frames, boxes, 1)

    def lap():
        return np.median([distance(tracker.step(frames[n]), boxes[n]) for n in there_and_back])

    errors = [lap() for _ in range(10)]
    tracemalloc.start()
    used = [(lap(), tracemalloc.get_traced_memory()[0])[1] for _ in range(4)]
    tracemalloc.stop()
    assert max(errors) < 2
    assert used[-1] - used[0] < 1_000_000
    assert np.isfinite(tracker.view().kernels).all()
