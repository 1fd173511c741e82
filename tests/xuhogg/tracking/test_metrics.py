import numpy as np
import pytest

from labkit.boxes import iou
from xuhogg.tracking.metrics import DISTRACTOR, score

IMAGE = 200, 200


def frame(places):
    """From {identity: x}."""
    return np.array(list(places), int), np.reshape(
        [(x, 0, 10, 20) for x in places.values()], (-1, 4)
    )


def test_each_kind_of_error_is_counted():
    truth = [frame({1: 0})] * 5
    tracks = map(frame, [{7: 0}, {7: 0, 9: 50}, {}, {8: 0}, {8: 0}])
    assert score(truth, tracks, IMAGE) == pytest.approx((0.4, 0.4, 1, 1, 1))


def test_an_old_pair_stays_although_another_box_fits_better():
    assert score([frame({1: 0})] * 2, [frame({7: 0}), frame({7: 2, 8: 0})], IMAGE).switches == 0


def test_distractors_and_what_is_outside_the_picture_do_not_count():
    truth = frame({1: -6, 2: 300, DISTRACTOR: 50})
    ours = np.array([5, 6]), np.array([(0, 0, 4, 20), (50, 0, 10, 20)])
    assert score([truth], [ours], IMAGE) == (1, 1, 0, 0, 0)


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(10))
def test_a_muddled_crowd_scores_as_in_motmetrics(seed):
    motmetrics = pytest.importorskip("motmetrics")
    rng, truth, tracks = np.random.default_rng(seed), [], []
    events = motmetrics.MOTAccumulator(auto_id=True)
    for places in 80 + rng.normal(0, 2, (60, 8)).cumsum(axis=0):
        for side, error in ((truth, 0), (tracks, 2)):
            seen = np.flatnonzero(rng.random(8) < 0.85)
            side.append(frame({k: places[k] + rng.normal(0, error) for k in seen}))
        overlap = iou(truth[-1][1], tracks[-1][1])
        events.update(truth[-1][0], tracks[-1][0], np.where(overlap >= 0.5, 1 - overlap, np.nan))
    names = ["mota", "idf1", "num_false_positives", "num_misses", "num_switches"]
    theirs = motmetrics.metrics.create().compute(events, metrics=names).iloc[0].tolist()
    assert score(truth, tracks, IMAGE) == pytest.approx(theirs)
