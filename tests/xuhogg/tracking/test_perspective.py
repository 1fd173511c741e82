import numpy as np
import pytest

from xuhogg.tracking.perspective import Perspective


def fitted(feet, heights):
    perspective = Perspective()
    perspective.samples.extend(zip(feet, heights))
    perspective.fit()
    return perspective


def test_the_line_is_found_among_outliers():
    rng = np.random.default_rng(0)
    feet = rng.uniform(100, 250, 300)
    heights = (0.3 * feet + 5) * rng.normal(1, 0.04, 300)
    heights[:60] *= 1.6  # one person's head above another's
    perspective = fitted(feet, heights)
    assert [perspective.height(100), perspective.height(250)] == pytest.approx([35, 80], rel=0.04)
    height = perspective.height_below(head=120)
    assert perspective.height(120 + height) == pytest.approx(height)


def test_one_row_says_nothing_about_the_others():
    perspective = fitted([100] * 50, [40] * 50)
    assert perspective.surprise(100, 70) > 5
    assert perspective.surprise(200, 70) < 1


def test_nothing_is_surprising_before_anybody_has_passed():
    assert not fitted([], []).known
    assert fitted([], []).surprise(100, 500) == 0
