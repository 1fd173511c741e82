import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from xuhogg.background import SAMPLE_BYTES, difference, median_image, sample_frames


@given(st.integers(0, 2**32), st.integers(1, 300), st.integers(1, 5), st.integers(1, 5))
def test_median_and_difference_equal_their_definitions(seed, count, height, width):
    frames = np.random.default_rng(seed).integers(0, 256, (count, height, width, 3), np.uint8)
    assert np.array_equal(median_image(frames), np.sort(frames, axis=0)[count // 2])
    expected = np.abs(frames[0].astype(int) - frames[-1]).max(axis=2)
    assert np.array_equal(difference(frames[0], frames[-1]), expected)


@given(st.integers(1, 3000))
def test_the_sample_is_even_and_spans_the_video(count):
    sample = np.concatenate(sample_frames(np.array([t]) for t in range(count)))
    assert min(count, 24) <= len(sample) <= 48
    stride = sample[1] if count > 1 else 1
    assert sample.tolist() == list(range(0, count, stride))


def test_the_sample_of_large_frames_is_smaller():
    frame = np.zeros((2160, 3840, 3), dtype=np.uint8)
    assert len(sample_frames([frame] * 700)) * frame.nbytes <= SAMPLE_BYTES
