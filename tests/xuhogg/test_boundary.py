import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.xuhogg.scenes import figure, masks, picture
from xuhogg.boundary import (
    fill_polygon,
    following,
    outline,
    restart,
    signed_area,
    trace_boundary,
)
from xuhogg.regions import fill_holes, find_regions, find_runs
from xuhogg.spline import fit_spline

PERSON = trace_boundary(figure(40) | np.roll(figure(50), 30, axis=0) & figure(50))


def assert_whole_once_and_clockwise(mask):
    points, solid = trace_boundary(mask), fill_holes(mask)
    cracks = 2 * len(find_runs(solid)[0]) + 2 * len(find_runs(solid.T)[0])
    assert len(np.unique(points, axis=0)) == len(points) == cracks
    assert np.linalg.norm(following(points) - points, axis=1).max() <= 1
    assert signed_area(points) > 0
    assert np.array_equal(fill_polygon(points, mask.shape), solid)


@pytest.mark.parametrize(
    "rows", ["101/101/111", "010/101", "1", "11111", "1/1/1", "10/01", "11/11"]
)
def test_awkward_masks(rows):
    assert_whole_once_and_clockwise(picture(rows))
    assert np.isfinite(fit_spline(outline(find_regions(picture(rows))[0]))).all()


@given(masks())
def test_a_traced_boundary_refills_to_its_region(mask):
    for region in find_regions(mask)[:5]:
        assert_whole_once_and_clockwise(region.mask)


def test_clockwise_means_on_the_screen():
    assert trace_boundary(picture("1")).tolist() == [[0.5, 0], [1, 0.5], [0.5, 1], [0, 0.5]]


def test_an_empty_mask_is_refused():
    with pytest.raises(ValueError, match="empty mask"):
        trace_boundary(picture("00"))


@given(masks())
def test_the_boundary_passes_the_pixels_of_opencvs_contour_in_order(mask):
    cv2 = pytest.importorskip("cv2")
    for region in find_regions(mask, 2)[:5]:
        padded = np.pad(region.mask, 1)
        points = trace_boundary(padded)
        before, after = (
            np.ceil(points - 1).astype(int),
            points.astype(int),
        )  # either side of a crack
        ours = np.where(padded[before[:, 1], before[:, 0], None], before, after)
        ours = ours[(ours != following(ours)).any(axis=1)]
        (theirs,), _ = cv2.findContours(np.uint8(padded), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_NONE)
        theirs = theirs[::-1, 0]  # OpenCV goes anticlockwise
        assert any(np.array_equal(np.roll(ours, k, axis=0), theirs) for k in range(len(ours)))


@given(st.integers(0, 500), st.booleans())
def test_rolling_or_reversing_changes_nothing(shift, reverse):
    other = np.roll(PERSON[::-1] if reverse else PERSON, shift, axis=0)
    assert np.allclose(restart(other), restart(PERSON))


@pytest.mark.parametrize("degrees", [-30, -1, 1, 30])
def test_a_tilted_outline_starts_at_the_same_crown(degrees):
    c, s = np.cos(np.radians(degrees)), np.sin(np.radians(degrees))
    turn = np.array([[c, s], [-s, c]])
    assert np.allclose(restart(PERSON @ turn) @ turn.T, restart(PERSON))
    assert restart(PERSON)[0, 1] == PERSON[:, 1].min()


@given(st.floats(-80, 80), st.floats(-80, 80))
def test_a_polygon_may_lie_partly_or_wholly_outside(x, y):
    square = np.array([(0, 0), (30, 0), (30, 30), (0, 30)]) + (x, y)
    rows, columns = np.indices((40, 50)) + 0.5
    inside = (columns >= x) & (columns < x + 30) & (rows >= y) & (rows < y + 30)
    assert np.array_equal(fill_polygon(square, (40, 50)), inside)
