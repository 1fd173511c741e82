import numpy as np
import pytest

from labkit.drawing import draw_box, draw_number, draw_path


def test_a_box_is_its_border_and_does_not_wrap_round_the_frame():
    frame = np.zeros((10, 10, 3), np.uint8)
    draw_box(frame, -3.5, 2.5, 9, 4, (255, 0, 0))
    expected = np.zeros((10, 10), bool)
    expected[[2, 6], :6] = expected[2:7, 5] = True
    assert np.array_equal(frame[..., 0] > 0, expected)


def test_every_number_looks_different():
    frames = np.zeros((20, 12, 20, 3), np.uint8)
    for number, frame in enumerate(frames):
        draw_number(frame, 1, 1, number, (255, 255, 255))
    assert len(np.unique(frames, axis=0)) == 20


@pytest.mark.parametrize("x, y", [(-90, 2), (2, -90), (40, 2), (2, 40), (1e30, 1e30)])
def test_a_box_outside_the_frame_leaves_it_alone(x, y):
    frame = np.zeros((10, 10, 3), np.uint8)
    draw_box(frame, x, y, 5, 5, (255, 0, 0))
    draw_number(frame, 40, y, 7, (255, 0, 0))
    assert not frame.any()


def test_a_path_is_closed_only_if_asked():
    frames = np.zeros((2, 10, 10, 3), np.uint8)
    for frame, closed in zip(frames, (True, False)):
        draw_path(frame, np.array([(1, 1), (8, 1), (8, 8)]), (255, 0, 0), closed)
    assert frames[:, 4, 4, 0].tolist() == [255, 0]
