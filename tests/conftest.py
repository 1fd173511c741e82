"""Settings and fixtures for every test."""

import os
from pathlib import Path

import pytest
from hypothesis import settings

os.environ["MPLBACKEND"] = "Agg"
settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=25, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def data():
    """The folder of real clips, which cannot be shipped with the project."""
    if not os.environ.get("TRACKING_DATA"):
        pytest.skip("real clips are not shipped: set TRACKING_DATA to their folder")
    return Path(os.environ["TRACKING_DATA"])
