import numpy as np
import pytest

from labkit.video import Video
from tests.xuhogg.scenes import figure, film, iou, worst_iou
from xuhogg.tracking.segmentation import segment

WALK = list(range(20, 140, 4))


@pytest.mark.parametrize("before", [0, 15, 29], ids=["first", "midway", "last"])
@pytest.mark.slow
def test_a_walker_who_stands_for_200_frames_is_kept(before):
    path = WALK[:before] + [WALK[before]] * 200 + WALK[before:]
    assert worst_iou(segment(film(path, shadow=0.6)), path) > 0.9


@pytest.mark.parametrize(
    "light", [np.linspace(1.3, 0.6, 30), [1] * 12 + [0.6] * 18], ids=["fade", "jump"]
)
def test_the_light_may_fade_or_jump(light):
    assert worst_iou(segment(film(WALK, light=light)), WALK) > 0.95


def test_heavy_noise_neither_shows_nor_hides_a_shadow():
    masks = segment(film(WALK, noise=12, shadow=0.6))
    assert np.mean([iou(mask, figure(x)) for mask, x in zip(masks, WALK)]) > 0.93


def test_large_frames():
    def enlarge(image):
        return image.repeat(8, axis=0).repeat(8, axis=1)

    path = WALK[::5]
    for mask, x in zip(segment([enlarge(frame) for frame in film(path, shadow=0.6)], 5), path):
        assert iou(mask, enlarge(figure(x))) > 0.95


def test_a_real_runner(data):
    masks = np.array(list(segment(Video(data / "walks/weizmann/daria_run.mp4"))))
    assert iou(masks, np.load(data / "walks/weizmann/daria_run.npz")["masks"]) > 0.88
