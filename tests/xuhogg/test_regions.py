import numpy as np
import pytest
from hypothesis import given

from tests.xuhogg.scenes import masks, picture
from xuhogg.regions import fill_holes, find_regions, find_runs, paint_runs, run_lengths
from xuhogg.tracking import subtraction


def pixels(region):
    return sorted(map(tuple, np.argwhere(region.mask) + (region.top, region.left)))


@given(masks())
def test_runs_paint_back_to_their_mask(mask):
    assert np.array_equal(paint_runs(*find_runs(mask), mask.shape), mask)


def test_run_lengths():
    assert run_lengths(picture("1101/0111")).tolist() == [[2, 2, 0, 1], [0, 3, 3, 3]]


@given(masks())
def test_regions_share_out_the_mask_largest_first(mask):
    regions = find_regions(mask)
    assert sorted(p for r in regions for p in pixels(r)) == list(map(tuple, np.argwhere(mask)))
    areas = [region.area for region in regions]
    assert areas == sorted(areas, reverse=True)
    assert [region.area for region in find_regions(mask, 3)] == [a for a in areas if a >= 3]


@given(masks())
def test_regions_and_holes_agree_with_scipy(mask):
    ndimage = pytest.importorskip("scipy.ndimage")
    labels, count = ndimage.label(mask, np.ones((3, 3)))
    expected = [list(map(tuple, np.argwhere(labels == k + 1))) for k in range(count)]
    assert sorted(map(pixels, find_regions(mask))) == sorted(expected)
    assert np.array_equal(fill_holes(mask), ndimage.binary_fill_holes(mask))


def test_padding_keeps_the_pixels_and_stays_in_the_image():
    (region,) = find_regions(picture("00000/01100/00000/00000/00000"))
    padded = subtraction.padded(region, 2, (5, 5))
    assert padded.box == (0, 0, 5, 4) and pixels(padded) == pixels(region)
    assert padded.touches_edge((5, 5)) and not region.touches_edge((5, 5))
