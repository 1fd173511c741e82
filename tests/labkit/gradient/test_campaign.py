from collections import Counter

import pytest

from labkit import check_gradient
from tests.labkit.gradient.campaign import awkward_trial, explanation, network_trial, seeded_trial


def trials(few, many):
    return pytest.mark.parametrize("trials", [few, pytest.param(many, marks=pytest.mark.slow)])


@trials(100, 1500)
def test_no_scale_offset_or_precision_causes_a_false_alarm(trials):
    tally = Counter(awkward_trial(0, trial).status for trial in range(trials))
    assert tally["failed"] == 0 and tally["passed"] >= 0.85 * trials


@trials(50, 500)
def test_seeded_mistakes_get_their_own_names(trials):
    found = [seeded_trial(0, trial) for trial in range(trials)]
    assert all(f.verdict in (mistake, "unknown", "unresolved") for mistake, f in found)
    assert sum(f.verdict == mistake for mistake, f in found) >= 0.95 * trials


@trials(32, 320)
def test_no_right_network_fails(trials):
    found = [check_gradient(*network_trial(0, t, wrong=False)[1]).status for t in range(trials)]
    assert "failed" not in found
    assert found[::2].count("inconclusive") <= 0.01 * trials  # the float64 half


@trials(32, 320)
def test_no_slip_in_a_network_passes_or_is_misnamed(trials):
    for trial in range(trials):
        dtype, problem, causes, errors = network_trial(0, trial, wrong=True)
        report = check_gradient(*problem)
        assert not report.ok and explanation(report, causes, errors, dtype) != "false", report
