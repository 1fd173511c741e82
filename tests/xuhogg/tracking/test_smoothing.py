from dataclasses import replace

import numpy as np
import pytest

from xuhogg.tracking.smoothing import Sighting, interpolate_gap, smoothed
from xuhogg.tracking.stream import in_between, stride_for

IMAGE = (120, 160)


def box_at(x):
    return np.array([x - 10, 30, 20, 60], float)


def path_of(xs, seen):
    """`seen` has # for a sure sighting, + for a weak one and . for none."""
    scores, points = [{"#": 0.9, "+": 0.4, ".": 0}[mark] for mark in seen], np.zeros((40, 2))
    return {
        t: Sighting(box_at(x), points, score, score > 0.5, 1, points, points)
        for t, (x, score) in enumerate(zip(xs, scores))
    }


def reported(path, step):
    return smoothed(1, path, step, rate=4, shift=np.zeros(2), shape=IMAGE)


def test_the_final_error_is_shared_among_the_hidden_steps():
    path = path_of([10, 20, 30, 40, 50, 68], "##...#")
    interpolate_gap(path, 5, expected=box_at(60), found=path[5].box)
    assert [s.box[0] + 10 for s in path.values()] == pytest.approx([10, 20, 32, 44, 56, 68])


def test_a_hidden_walker_is_reported_only_if_seen_again():
    path = path_of(range(40, 100, 10), "#.#...")
    assert [reported(path, t) is not None for t in range(7)] == [True] * 3 + [False] * 4
    assert not reported(path, 1).seen


def test_weak_sightings_count_between_sure_ones_and_not_for_long_after():
    path = path_of([50] * 12, "#++++++#++++")
    assert [reported(path, t) is not None for t in range(12)] == [True] * 10 + [False] * 2


def test_boxes_are_cut_at_the_edge():
    path = path_of([2, -6, -14], "###")
    assert reported(path, 0).box[0] == 0
    assert reported(path, 2) is None


def test_frames_between_steps_are_interpolated():
    first = reported(path_of([50], "#"), 0)
    second = replace(first, box=first.box + np.array([9, 0, 0, 0]))
    moved = [p.box[0] - first.box[0] for (p,) in in_between([[first], [second]], 3)]
    assert moved == pytest.approx([0, 3, 6, 9, 9, 9])


def test_steps_come_about_five_times_a_second():
    assert [stride_for(fps, 999) for fps in (2, 10, 15, 25, 29.97, 59.94)] == [1, 1, 3, 5, 6, 12]
    assert stride_for(30, count=25) == 2
