import numpy as np
import pytest

from marvin.robot.optics import to_degrees, to_pixels
from marvin.robot.room import Room, film


def test_the_image_is_65_degrees_wide_at_any_size():
    for width in (160, 640):
        assert to_degrees(width / 2, width) == pytest.approx(32.5)
        assert to_pixels(to_degrees([-31, 7], width), width) == pytest.approx([-31, 7])


def test_what_is_behind_the_camera_is_out_of_view():
    assert to_pixels(175, 160) > 80


def test_a_film_is_repeatable_and_keeps_a_moving_head_in_view():
    frames, boxes = film(40, seed=3, fps=1)
    assert frames.shape == (40, 120, 160, 3) and frames.dtype == np.uint8
    assert np.array_equal(frames[:2], film(2, seed=3, fps=1)[0])
    assert (boxes[:, :2] > 0).all() and (boxes[:, :2] + boxes[:, 2:] < (160, 120)).all()
    assert np.ptp(boxes[:, 0]) > 40 and np.ptp(boxes[:, 3]) > 6


@pytest.mark.parametrize("pose", [(0, 0), (15, -8)])
def test_the_true_box_fits_the_rendered_head(pose):
    room = Room(1, reach=10, balloons=0)
    room.wall.pixels[..., :3] = 255
    person = room.render(2.0, pose, width=320)[..., 1] < 150  # at least half covered
    x, y, w, h = room.box(2.0, pose, width=320)
    rows, columns = np.nonzero(person[: round(y + 0.7 * h)])
    assert (columns.min(), columns.max() + 1, rows.min()) == pytest.approx((x, x + w, y), abs=2)
