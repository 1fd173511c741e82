import numpy as np

from tests.xuhogg.scenes import figure
from xuhogg.spline import curve
from xuhogg.walks import find_walks


def test_each_pass_is_a_walk_without_the_frames_cut_by_the_edge():
    there = list(range(-20, 190, 10))
    first, second = find_walks(figure(x) for x in there + there[::-1])
    assert [there[t] for t in first.frames] == list(range(10, 160, 10))
    assert second.frames.tolist() == list(range(24, 39))
    assert np.allclose(first.controls, second.controls[::-1])


def test_a_jump_starts_a_new_walk_and_short_ones_are_dropped():
    path = [*range(20, 28), *range(120, 127), *range(20, 26)]
    assert [len(walk.frames) for walk in find_walks(map(figure, path))] == [8, 7]


def test_outlines_are_in_the_callers_pixels_and_start_at_the_crown():
    (walk,) = find_walks([figure(50)], shortest=1)
    assert np.allclose(curve(walk.controls[0])[0], (50, 15), atol=0.5)


def test_a_frame_is_measured_from_its_own_mask_alone():
    masks = [figure(20 + t * t) for t in range(10)]
    (walk,) = find_walks(masks)
    alone = [find_walks([mask], shortest=1)[0].controls[0] for mask in masks]
    assert np.allclose(walk.controls, alone)
