import numpy as np
import pytest

from xuhogg.detector.detection import Detection
from xuhogg.tracking.perspective import fit_line, in_perspective

FEET = np.random.default_rng(0).uniform(100, 250, 300)
HEIGHTS = (0.3 * FEET + 5) * np.random.default_rng(1).normal(1, 0.04, 300)


def test_the_line_is_found_among_outliers():
    line = fit_line(FEET, HEIGHTS * np.where(np.arange(300) < 60, 1.6, 1))
    assert np.polyval(line, [100, 250]) == pytest.approx([35, 80], rel=0.04)


def test_few_people_one_row_or_no_one_line_say_nothing():
    assert fit_line(FEET[:9], HEIGHTS[:9]) is None
    assert fit_line(np.full(50, 100.0), np.full(50, 40.0)) is None
    assert fit_line(FEET, HEIGHTS * np.tile([1, 2], 150)) is None


def test_a_pigeon_is_doubted_and_a_child_is_not():
    def at(feet, height):
        return Detection(np.array([0, feet - height, 20, height]), 0.8, (300, 300))

    *_, (child, pigeon) = in_perspective([list(map(at, FEET, HEIGHTS)), [at(250, 55), at(250, 25)]])
    assert child.score == 0.8 and pigeon.score < 0.5
