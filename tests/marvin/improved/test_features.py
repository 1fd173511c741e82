import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from labkit.resize import resize
from marvin.improved.features import ANGLES, features, oriented_edges, resample
from marvin.improved.search import vertex
from marvin.improved.window import SearchWindow, covering, sampling_matrix
from marvin.pyramid import to_yuv
from tests.marvin.helpers import moving_face

WINDOW = SearchWindow(np.array([56.0, 66.0]), np.array([18.0, 18.0]))


def channels(image):
    return features(*resample(to_yuv(image.astype(np.float32)), WINDOW, [1]))[0]


@given(st.floats(-50, 150), st.floats(0.3, 9), st.integers(1, 40))
def test_samples_are_means_even_past_the_ends(centre, step, count):
    matrix, _ = sampling_matrix(centre, [step], count, 100)
    assert matrix.min() >= 0
    np.testing.assert_allclose(matrix.sum(axis=2), 1, atol=1e-5)


@given(st.floats(40, 60), st.floats(0.3, 1))
def test_samples_of_a_ramp_are_their_own_positions(centre, step):
    matrix, pixels = sampling_matrix(centre, [step], 11, 100)
    ramp = np.arange(100) + 0.5
    np.testing.assert_allclose(
        matrix[0] @ ramp[pixels], centre + step * np.arange(-5, 6), atol=1e-3
    )


def test_wide_steps_average_by_area():
    line = np.random.default_rng(0).random(100)
    matrix, pixels = sampling_matrix(50, [2.5], 40, 100)
    np.testing.assert_allclose(matrix[0] @ line[pixels], resize(line[None], 1, 40)[0], atol=1e-5)


@given(st.floats(0, 160), st.floats(0, 120), st.floats(10, 130))
def test_a_window_of_endless_reach_has_units_over_the_whole_frame(x, y, side):
    window = covering(np.array([x, y]), np.full(2, side), np.inf, np.array([160, 120]))
    assert np.all(window.point(0, 0) <= 1e-6)
    assert np.all(window.point(window.rows - 16, window.columns - 16) >= (159.999, 119.999))


@pytest.mark.parametrize("k", range(8))
def test_a_slope_excites_its_own_direction_alone(k):
    y, x = np.indices((10, 12))
    angle = np.radians(ANGLES[k])
    edges = oriented_edges((x * np.cos(angle) + y * np.sin(angle))[None])[0]
    np.testing.assert_allclose(edges[:, 2, 2], 2 * np.eye(8)[k], atol=1e-5)


def test_dimming_the_light_hardly_changes_the_channels():
    frame = moving_face(1)[0][0]
    bright, dim = channels(frame), channels(0.6 * frame + 20)
    assert np.linalg.norm(bright - dim) < 0.2 * np.linalg.norm(bright)


def test_grey_frames_give_no_colour_and_flat_frames_nothing():
    grey = moving_face(1)[0][0][:, :, [1, 1, 1]]
    assert np.abs(channels(grey)[1:3]).max() < 1e-4
    assert np.abs(channels(np.full((120, 160, 3), 200))).max() < 1e-3


@given(st.floats(-3, 3))
def test_the_vertex_of_a_parabola(top):
    assert vertex(*(-((x - top) ** 2) for x in (-1, 0, 1))) == pytest.approx(np.clip(top, -1, 1))


def test_three_values_with_no_summit_point_uphill():
    assert (vertex(1, 0, 2), vertex(3, 2, 1), vertex(1, 1, 1)) == (1, -1, 0)
