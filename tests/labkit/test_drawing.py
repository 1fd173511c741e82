import numpy as np

from labkit.drawing import draw_box, draw_number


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
