import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from labkit.resize import resize

sides = st.integers(1, 12)


@given(sides, sides, sides, sides, st.sampled_from([(), (3,)]), st.sampled_from(["u1", "f8"]))
def test_resize_is_the_mean_over_each_new_pixel(H, W, h, w, channels, dtype):
    image = np.random.default_rng(0).integers(0, 256, (H, W, *channels)).astype(dtype)
    fine = image.repeat(h, axis=0).repeat(w, axis=1)
    expected = fine.reshape(h, H, w, W, *channels).mean(axis=(1, 3))
    assert resize(image, h, w).dtype == np.float32
    np.testing.assert_allclose(resize(image, h, w), expected, atol=1e-3)
