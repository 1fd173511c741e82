import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from marvin.pyramid import SPREAD, halve, normalise, pyramid, yuvd
from tests.marvin.helpers import seeds


def test_white_red_and_blue_have_televisions_values():
    colours = np.array([[(255, 255, 255), (255, 0, 0), (0, 0, 255)]], np.uint8)
    expected = [(255, 76.2, 29.1), (0, -37.5, 111.2), (0, 156.8, -25.5), (0, 0, 0)]
    np.testing.assert_allclose(yuvd(colours)[:, 0], expected, atol=0.1)


def test_d_is_the_size_of_a_change_in_either_direction():
    before = np.array([[[10] * 3, [200] * 3, [7] * 3]], np.uint8)
    after = np.array([[[200] * 3, [10] * 3, [7] * 3]], np.uint8)
    np.testing.assert_allclose(yuvd(after, yuvd(before)[0])[3], [[190, 190, 0]], atol=1e-3)


@given(seeds, st.floats(4, 8), st.floats(-50, 50))
def test_normalising_removes_brightness_and_contrast_well_above_the_floor(
    seed, contrast, brightness
):
    A = np.random.default_rng(seed).uniform(0, 255, (4, 12, 16))
    Y = normalise(contrast * A + brightness)[0]
    np.testing.assert_allclose(Y, SPREAD * (A[0] - A[0].mean()) / A[0].std(), rtol=0.01, atol=1e-9)


def test_grey_video_gets_no_colour_and_its_codec_noise_stays_small():
    rng = np.random.default_rng(0)
    grey = rng.integers(1, 255, (30, 40, 1)).repeat(3, axis=2)
    assert np.abs(normalise(yuvd(grey))[1:]).max() < 1e-5
    noisy = normalise(yuvd(grey + rng.integers(-1, 2, grey.shape)))
    assert noisy[1:3].std() < SPREAD / 5


@given(seeds, st.integers(2, 9), st.integers(2, 9))
def test_halving_averages_blocks_and_drops_an_odd_line(seed, height, width):
    A = np.random.default_rng(seed).normal(size=(4, height, width))
    half = halve(A)
    assert half.shape == (4, height // 2, width // 2)
    for i, j in np.ndindex(half.shape[1:]):
        block = A[:, 2 * i : 2 * i + 2, 2 * j : 2 * j + 2]
        np.testing.assert_allclose(half[:, i, j], block.mean(axis=(1, 2)), atol=1e-12)


def test_the_papers_frame_gives_two_levels_in_float32():
    levels = pyramid(normalise(yuvd(np.zeros((120, 160, 3), np.uint8))))
    assert [A.shape for A in levels] == [(4, 120, 160), (4, 60, 80)]
    assert all(A.dtype == np.float32 and not A.any() for A in levels)
