import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from tests.xuhogg.scenes import masks, picture
from xuhogg.morphology import box_sum, closing, dilate, erode, opening

reaches = st.integers(0, 9)


def literally(reduce, image, ry, rx):
    result = [
        reduce(image[max(i - ry, 0) : i + ry + 1, max(j - rx, 0) : j + rx + 1])
        for i, j in np.ndindex(image.shape)
    ]
    return np.reshape(result, image.shape)


@given(masks(), reaches, reaches)
def test_each_operation_equals_its_definition(mask, ry, rx):
    assert np.array_equal(dilate(mask, ry, rx), literally(np.any, mask, ry, rx))
    assert np.array_equal(erode(mask, ry, rx), literally(np.all, mask, ry, rx))
    assert np.array_equal(box_sum(mask, ry), literally(np.sum, mask, ry, ry))


@given(masks(), reaches, reaches)
def test_opening_only_removes_closing_only_adds_and_once_is_enough(mask, ry, rx):
    opened, closed = opening(mask, ry, rx), closing(mask, ry, rx)
    assert (opened <= mask).all() and (mask <= closed).all()
    assert np.array_equal(opening(opened, ry, rx), opened)
    assert np.array_equal(closing(closed, ry, rx), closed)


def test_closing_fills_a_gap_but_does_not_reach_for_the_edge():
    assert np.array_equal(closing(picture("010010"), 0, 1), picture("011110"))
