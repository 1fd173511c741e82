import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from xuhogg.tracking.median import masked_median


@given(st.integers(0, 2**32), st.integers(1, 8))
def test_covered_pixels_have_no_say_in_the_median(seed, count):
    rng = np.random.default_rng(seed)
    sample, covered = (
        rng.integers(1, 255, (count, 4, 5, 3), np.uint8),
        rng.random((count, 4, 5)) < 0.6,
    )
    median = masked_median(list(sample), covered)
    for i, j in np.ndindex(4, 5):
        values = sample[~covered[:, i, j] | covered[:, i, j].all(), i, j]
        low, high = (np.quantile(values, 0.5, axis=0, method=m) for m in ("lower", "higher"))
        assert (low <= median[i, j]).all() and (median[i, j] <= high).all()
