"""The accuracy that the book reports, held on the real clips."""

import numpy as np
import pytest

import marvin
from tests.benchmarks.head_protocols import (
    HELD_OUT,
    INDOORS,
    TUNING,
    figures,
    load,
    occlusions,
    varied,
)

pytestmark = pytest.mark.slow


def test_it_seldom_needs_correcting_on_the_varied_protocol(data):
    table = [varied(marvin.Tracker, *load(data / "heads" / name)) for name in TUNING + HELD_OUT]
    corrections, slow_corrections, within_4 = np.mean(table, axis=0)
    assert corrections <= 0.9 and slow_corrections <= 5.5 and within_4 >= 84


def test_it_beats_csrt_on_one_run_of_each_clip(data):
    table = [figures(marvin.Tracker, *load(data / "heads" / name)) for name in TUNING + HELD_OUT]
    corrections, slow_corrections, within_10, within_4 = np.mean(table, axis=0)
    assert corrections <= 0.58
    assert slow_corrections <= 7.8
    assert within_10 >= 93
    assert within_4 >= 85


def test_it_finds_a_head_that_was_hidden(data):
    trials = [occlusions(marvin.Tracker(), *load(data / "heads" / name)) for name in INDOORS]
    there, elsewhere, hidden, before = np.mean(trials, axis=(0, 1))
    assert min(there, elsewhere) >= 0.8
    assert hidden < 0.3 and before > 0.8
