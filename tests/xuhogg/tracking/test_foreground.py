import tracemalloc

import numpy as np

from tests.xuhogg.scenes import figure, film, iou
from xuhogg.tracking.foreground import PATIENCE, Foreground

EMPTY = film([-99] * 3)


def last_mask(foreground, frames):
    return [foreground.step(frame) for frame in frames][-1]


def test_someone_in_the_first_frame_is_found():
    frames = film(range(20, 140, 8))
    assert iou(Foreground(frames).step(frames[0]), figure(20)) > 0.95


def test_a_ghost_goes_once_its_owner_has_left():
    frames = film([30] * 3 + list(range(30, 120, 5)))
    assert iou(last_mask(Foreground(frames[:3]), frames), figure(115)) > 0.95


def test_what_never_moves_is_kept_for_long_but_not_for_ever():
    foreground, (frame,) = Foreground(EMPTY, fps=1), film([50])
    assert iou(last_mask(foreground, [frame] * int(0.8 * PATIENCE)), figure(50)) > 0.95
    assert not last_mask(foreground, [frame] * int(0.4 * PATIENCE)).any()


def test_a_new_view_is_soon_learnt():
    other = np.random.default_rng(1).integers(0, 256, EMPTY[0].shape, np.uint8)
    foreground = Foreground(EMPTY, fps=10)
    assert not last_mask(foreground, [other] * 10).any()
    assert np.abs(foreground.background.astype(int) - other).mean() < 5


def test_light_that_creeps_over_one_side_is_followed():
    ramp = np.linspace(0, 1, EMPTY.shape[2])[:, None] ** 4
    frames = [(EMPTY[0] * (1 + gain * ramp)).astype(np.uint8) for gain in np.linspace(0, 0.4, 100)]
    assert not last_mask(Foreground(EMPTY, fps=10), frames).any()


def test_memory_is_flat():
    frames = film(range(20, 140, 6))
    foreground, used = Foreground(frames), []
    tracemalloc.start()
    for _ in range(4):
        last_mask(foreground, frames)
        used.append(tracemalloc.get_traced_memory()[0])
    tracemalloc.stop()
    assert used[-1] - used[0] < frames[0].nbytes
