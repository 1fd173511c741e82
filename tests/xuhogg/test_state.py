"""States and patterns."""

import numpy as np

from tests.xuhogg import gaits
from xuhogg.model import describe, unbroken
from xuhogg.state import next_pose, patterns, reported_states, to_poses, to_states
from xuhogg.walks import Walk


def test_a_pattern_is_five_states_and_its_target_comes_after():
    states = np.arange(9)[:, None] * 10 + np.arange(2)
    X, Y = patterns(states, steps=3)
    assert X.tolist()[1] == [10, 11, 20, 21, 30, 31, 40, 41, 50, 51]
    assert Y.tolist() == [[70, 71], [80, 81]]
    assert [len(part) for part in patterns(states[:4])] == [0, 0]


def test_users_see_pixels_and_the_nets_do_not():
    shapes, controls = describe(gaits.training_walks())[0], gaits.walk(49).controls
    small, large = to_poses(shapes, controls), to_poses(shapes, 5 * controls)
    np.testing.assert_allclose(to_states(small), to_states(large), atol=1e-9)
    np.testing.assert_allclose(reported_states(large)[:, 5:].mean(axis=0), [10, 0], atol=0.02)


def test_a_state_takes_one_pose_to_the_next():
    poses = describe([gaits.walk()])[2][0]
    poses[:, -1] = 60
    np.testing.assert_allclose(next_pose(poses[:-1], to_states(poses)), poses[1:])


def test_no_pattern_spans_a_gap():
    frames = np.r_[0:8, 9:12, 20:27]
    stretches = unbroken([Walk(frames, gaits.outlines(frames))])
    assert [walk.frames.tolist() for walk in stretches] == [[*range(8)], [*range(20, 27)]]
