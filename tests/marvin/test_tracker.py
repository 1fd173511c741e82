import math

import numpy as np
import pytest

from labkit.archive import save_model
from labkit.errors import InputError
from marvin import Head, Tracker
from marvin.supervised import follow, score
from tests.marvin.helpers import moving_face

both = pytest.mark.parametrize("method", ["paper", "improved"])


def taught(method, seed=0):
    frames, boxes = moving_face(6)
    tracker = Tracker(seed, method)
    return tracker, frames, [result.head for result in follow(tracker, frames, boxes)]


@both
@pytest.mark.parametrize("height, width", [(120, 160), (360, 640), (321, 181), (48, 64)])
def test_a_head_is_followed_in_the_callers_own_pixels(method, height, width):
    frames, boxes = moving_face(12, height, width)
    results = list(follow(Tracker(method=method), frames, boxes))
    assert score(results).median_error < 4
    assert score(results).corrections_per_100 < 20
    assert all(0 <= result.head.confidence <= 1 for result in results)
    assert 0.4 < results[-1].head.width / boxes[-1, 2] < 2.5


@both
@pytest.mark.parametrize("shape", [(1, 1, 3), (2, 900, 3), (900, 2, 4), (15, 17)])
def test_any_shape_of_blank_frame_gives_a_point_inside_it(method, shape):
    tracker, frame = Tracker(method=method), np.zeros(shape, np.uint8)
    tracker.step(frame)
    tracker.correct(shape[1], 0)
    head = tracker.step(frame)
    assert 0 <= head.x <= shape[1] and 0 <= head.y <= shape[0]
    view = tracker.view()
    assert len(view.kernels) == len(view.weights) == len(view.names)
    assert np.isfinite(view.kernels).all() and 0 <= view.saliency.min() <= view.saliency.max() <= 1


@both
def test_the_same_seed_gives_the_same_track(method):
    assert taught(method, seed=3)[2] == taught(method, seed=3)[2]


@both
def test_a_saved_tracker_finds_the_head_without_help(method, tmp_path):
    tracker, frames, heads = taught(method)
    tracker.save(tmp_path / "model.npz")
    loaded = Tracker.load(tmp_path / "model.npz")
    head = loaded.step(frames[-1])
    assert loaded.method == method
    assert math.dist((head.x, head.y), (heads[-1].x, heads[-1].y)) < 4


def test_the_saliency_map_peaks_where_the_head_was_found():
    tracker, _, heads = taught("paper")
    saliency = tracker.view().saliency
    assert saliency.shape == (120, 160)
    assert saliency[int(heads[-1].y), int(heads[-1].x)] == saliency.max()
    assert saliency.max() == pytest.approx(heads[-1].confidence)


def test_a_turning_camera_puts_no_motion_into_d():
    tracker, (frames, _) = Tracker(method="paper"), moving_face(3)
    for frame, shift, moving in zip(frames, (None, (5, 0), None), (False, False, True)):
        tracker.step(frame, shift)
        assert tracker.net.levels[0].A[3].any() == moving


@pytest.mark.parametrize(
    "frame", [np.zeros((9, 9, 3)), np.zeros((3, 9, 9), "u1"), np.zeros((0, 9, 3), "u1"), None]
)
def test_a_wrong_frame_is_refused(frame):
    with pytest.raises(InputError, match="must be uint8"):
        Tracker(method="paper").step(frame)


@pytest.mark.parametrize(
    "x, y, size, cause",
    [
        (161, 5, None, "outside the 160x120"),
        (math.nan, 5, None, "outside"),
        (5, 5, (0, 9), "above 0"),
        (5, 5, (9, math.inf), "above 0"),
    ],
)
def test_a_wrong_correction_is_refused(x, y, size, cause):
    tracker = Tracker(method="paper")
    with pytest.raises(InputError, match="no frame yet"):
        tracker.correct(x, y, size)
    tracker.step(np.zeros((120, 160, 3), np.uint8))
    with pytest.raises(InputError, match=cause):
        tracker.correct(x, y, size)


@pytest.mark.parametrize(
    "system, change, cause",
    [
        ("xuhogg", {}, "xuhogg model"),
        ("marvin", {"method": "newer"}, "methods"),
        ("marvin", {"W": np.zeros((4, 8, 8))}, "shape"),
        ("marvin", {"c": np.full(3, 1.0)}, "shape"),
    ],
)
def test_a_wrong_model_is_refused(system, change, cause, tmp_path):
    arrays = {**Tracker(method="paper").net.arrays(), "method": "paper", **change}
    save_model(tmp_path / "model.npz", system, arrays)
    with pytest.raises(InputError, match=f"model.npz.*{cause}"):
        Tracker.load(tmp_path / "model.npz")


@pytest.mark.parametrize("method", ["Paper", "", None])
def test_a_wrong_method_is_refused(method):
    with pytest.raises(InputError, match="the method must be"):
        Tracker(method=method)


def test_a_heads_box_starts_at_its_top_left_corner():
    assert Head(10, 20, 1.0, 4, 6).box == (8, 17, 4, 6)
