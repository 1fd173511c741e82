from dataclasses import replace

import numpy as np
import pytest

from tests.xuhogg.tracking.scenes import body_at
from xuhogg.tracking.hindsight import Sighting, bridge, look_back
from xuhogg.tracking.stream import in_between, stride_for

IMAGE = (120, 160)


def path_of(xs, seen):
    bodies = [body_at(x, 60) for x in xs]
    return {
        t: Sighting(b, s == "#", np.zeros((2, 2)), b.shape)
        for t, (b, s) in enumerate(zip(bodies, seen))
    }


def test_the_final_error_is_shared_among_the_hidden_steps():
    path = path_of([10, 20, 30, 40, 50, 68], "##...#")
    bridge(path, 5, expected=body_at(60, 60), found=path[5].body)
    assert [s.body.centre[0] for s in path.values()] == pytest.approx([10, 20, 32, 44, 56, 68])


def test_a_hidden_walker_is_reported_only_if_seen_again():
    path = path_of(range(40, 100, 10), "#.#...")
    assert [look_back(1, path, t, IMAGE) is not None for t in range(7)] == [True] * 3 + [False] * 4
    assert not look_back(1, path, 1, IMAGE).seen


def test_boxes_are_cut_at_the_edge():
    path = path_of([2, -4, -10], "###")
    assert look_back(1, path, 0, IMAGE).box[0] == 0
    assert look_back(1, path, 2, IMAGE) is None


def test_frames_between_steps_are_interpolated():
    first = look_back(1, path_of([50], "#"), 0, IMAGE)
    second = replace(first, box=first.box + np.array([9, 0, 0, 0]))
    moved = [p.box[0] - first.box[0] for (p,) in in_between([[first], [second]], 3)]
    assert moved == pytest.approx([0, 3, 6, 9, 9, 9])


def test_steps_come_about_ten_times_a_second():
    assert [stride_for(fps) for fps in (2, 10, 15, 25, 29.97, 59.94)] == [1, 1, 1, 2, 3, 6]
