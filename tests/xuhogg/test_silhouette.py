"""What holds for both methods; tracking/test_segmentation.py has what the default adds."""

import numpy as np
import pytest

from labkit.video import Video
from tests.benchmarks.silhouettes import CLIPS, ours, overlaps, read_truth
from tests.xuhogg.scenes import film, worst_iou
from xuhogg import silhouette
from xuhogg.regions import find_regions
from xuhogg.tracking import segmentation

PATH = range(15, 135, 8)
both = pytest.mark.parametrize(
    "segment", [silhouette.segment, segmentation.segment], ids=["paper", "improved"]
)


@both
@pytest.mark.parametrize("grey", [False, True])
@pytest.mark.parametrize("texture", [0, 8, 25])
def test_a_shadow_is_no_part_of_the_outline(segment, texture, grey):
    assert worst_iou(segment(film(PATH, shadow=0.6, texture=texture, grey=grey)), PATH) > 0.95


@both
@pytest.mark.parametrize("grey", [False, True])
@pytest.mark.parametrize("texture", [0, 8])
def test_a_walker_with_the_colour_of_a_shadow_is_kept(segment, texture, grey):
    assert worst_iou(segment(film(PATH, (90, 87, 81), texture=texture, grey=grey)), PATH) > 0.95


@both
@pytest.mark.parametrize("rows", [slice(23, 27), slice(66, 70)], ids=["head", "feet"])
def test_a_part_cut_off_by_a_gap_stays_with_its_person(segment, rows):
    frames = film(PATH)
    frames[:, rows] = film([-99])[:, rows]
    for mask, x in zip(segment(frames), PATH):
        assert [region.box for region in find_regions(mask)] == [(x - 9, 15, 18, 60)]


@both
@pytest.mark.parametrize("shape", [(1, 1, 1, 3), (5, 2, 9, 3), (5, 48, 64, 3)])
@pytest.mark.parametrize("level", [0, 128, 255])
def test_a_constant_clip_holds_nobody(segment, shape, level):
    masks = np.array(list(segment(np.full(shape, level, dtype=np.uint8))))
    assert masks.shape == shape[:3] and not masks.any()


@both
def test_any_pixels_give_a_mask_for_every_frame(segment):
    rng = np.random.default_rng(0)
    for height, width in rng.integers(1, 14, (12, 2)):
        frames = rng.integers(0, 256, (5, height, width, 3), np.uint8).repeat(3, 1).repeat(3, 2)
        assert np.shape(list(segment(frames))) == frames.shape[:3]


@pytest.mark.slow
@pytest.mark.parametrize(
    "clip, method, least",
    [
        ("cdnet", "paper", 0.90),
        ("CAVIAR1", "paper", 0.85),
        ("cdnet", "improved", 0.92),  # the detector misses a blurred cyclist
        ("CAVIAR1", "improved", 0.92),
    ],
)
def test_iou_on_real_clips(data, clip, method, least):
    masks = ours(Video(data / f"{CLIPS[clip]}.mp4"), method)
    assert overlaps(masks, read_truth(data, clip)).mean() >= least
