import math

import numpy as np

from marvin.supervised import Score, follow, score
from tests.marvin.helpers import Unmoving


def run(xs, teach=True):
    """A 320x240 clip with the head's centre at (x, 100)."""
    boxes = [np.array([x - 10, 90, 20, 20]) for x in xs]
    return list(follow(Unmoving(), [np.zeros((240, 320, 3))] * len(xs), boxes, teach))


def test_an_error_above_10_pixels_at_160x120_is_scored_and_then_corrected():
    results = run([100, 108, 120, 122, 124])
    assert [r.head.x for r in results] == [100, 100, 100, 100, 122]
    assert [r.corrected for r in results] == [False, False, False, True, False]
    np.testing.assert_array_equal([r.error for r in results], [math.nan, 4, 10, 11, 1])
    assert score(results) == Score(4, 7.0, 0.5, 0.75, 25.0)


def test_one_pass_gives_no_help_after_the_first_box():
    assert [r.error for r in run([100, 150, 150], teach=False)[1:]] == [25, 25]


def test_an_absent_head_is_neither_taught_nor_scored():
    results = run([math.nan, 100, math.nan, 325, 102])
    assert score(results) == Score(1, 1.0, 1.0, 1.0, 0.0)
    assert score(results[:2]).frames == 0
