import io

import numpy as np

from marvin import Tracker, figures
from marvin.supervised import follow
from tests.marvin.helpers import moving_face


def drawn(figure):
    figure.savefig(io.BytesIO(), dpi=30)
    return figure.axes


def test_fig_2_shows_motion_only_where_the_head_moved():
    frames, _ = moving_face(2, 180, 320)
    axes = drawn(figures.draw_pyramid(frames[1], frames[0]))
    assert [ax.get_title()[0] for ax in axes] == list("RYUVD")
    D = axes[-1].images[0].get_array()
    assert D[49, 105] > D[5, 5] == D[100, 180]


def test_fig_4_keeps_a_large_error_in_view():
    (ax,) = drawn(figures.draw_learning_curve([90, 5, 2], corrected=[0], saccades=[1]))
    assert list(ax.lines[0].get_ydata()) == [20, 5, 2]


def test_fig_5_boxes_the_head_and_shows_each_kernel():
    tracker = Tracker(method="paper")
    *_, last = follow(tracker, *moving_face(3))
    picture, _, *kernels = drawn(figures.draw_weights(last.frame, last.head, tracker.view()))
    np.testing.assert_allclose(picture.patches[0].get_center(), (last.head.x, last.head.y))
    np.testing.assert_array_equal(
        [ax.images[0].get_array() for ax in kernels], tracker.view().kernels
    )
