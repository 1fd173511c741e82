import numpy as np

from xuhogg.detector.detection import Detection
from xuhogg.tracking.perspective import in_perspective


def at(feet, height):
    return Detection(np.array([0, feet - height, 20, height]), 0.9, (300, 300))


def test_a_pigeon_is_doubted_but_not_a_child_or_somebody_far_off():
    adults = [at(feet, 0.5 * feet) for feet in (160, 200, 240, 250)]
    pigeon, child, far = in_perspective([at(260, 25), at(260, 65), at(50, 25)], adults)
    assert pigeon.score < 0.5 and child.score == far.score == 0.9


def test_with_nobody_to_compare_nothing_is_doubted():
    assert in_perspective([at(260, 25)], [])[0].score == 0.9
