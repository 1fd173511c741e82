import numpy as np
import pytest

from labkit.shift import image_shift
from marvin.robot.attention import Attention
from marvin.robot.gaze import Gaze
from marvin.robot.loop import Robot
from marvin.robot.optics import to_degrees
from marvin.robot.room import Room
from marvin.robot.simulator import Simulator
from marvin.robot.trials import simulated_robot, trial
from marvin.tracker import METHODS, Tracker
from tests.benchmarks import closed_loop
from tests.marvin.robot.helpers import Oracle, still_room


def oracle_robot(room, noise=0.0, **options):
    """With the lag that is assumed before any calibration, and no detector."""
    world = Simulator(room, **options)
    world.mount.detector = None
    return Robot(world, Oracle(world, noise), Gaze(world.mount)), world


def turns(robot, world, seconds):
    return sum(moment.turned for moment in trial(robot, world, seconds))


@pytest.mark.parametrize("fps", [5, 30])
@pytest.mark.parametrize("frames_late", range(4))
def test_a_still_target_is_reached_in_one_saccade_at_any_lag(fps, frames_late):
    robot, world = oracle_robot(still_room(10, 0), fps=fps, lag=frames_late / fps)
    assert turns(robot, world, 2.5) == 1
    assert world.goal == pytest.approx((10, 0), abs=0.2)


def test_ignoring_the_lag_would_oscillate():
    robot, world = oracle_robot(still_room(10, 0), lag=0.4)
    robot.gaze.lag = 0
    assert turns(robot, world, 4) > 8


@pytest.mark.parametrize("pan, end", [(8, 8), (65, 60)])
def test_noise_and_a_target_past_the_limit_cause_no_chatter(pan, end):
    robot, world = oracle_robot(still_room(pan, 0), noise=1)
    robot.gaze.turn((pan - 20, 0), 0)
    assert turns(robot, world, 12) == 1
    assert world.goal == pytest.approx((end, 0), abs=0.7)


def test_a_target_that_leaves_at_frame_10_and_returns_at_60():
    room = still_room(5, 0)
    robot, world = oracle_robot(room, lag=0)
    room.head = lambda t: np.array([5 if t < 2 else 170 if t < 12 else -15, 0, 12])
    assert [turns(robot, world, seconds) for seconds in (1.8, 10, 2)] == [1, 0, 1]
    assert world.goal == pytest.approx((-15, 0), abs=0.5)


@pytest.mark.parametrize("method", METHODS)
def test_the_real_trackers_hold_still_for_an_absent_head_and_resume(method):
    room = still_room(5, 0)
    world = Simulator(room)
    robot = simulated_robot(world, Tracker(0, method))
    assert turns(robot, world, 1) == 0  # untaught
    list(trial(robot, world, 1, clicks=True))
    list(trial(robot, world, 1))
    room.head = lambda t: np.array([170, 0, 12])
    assert turns(robot, world, 10) == 0
    room.head = lambda t: np.array([-10, 0, 12])
    list(trial(robot, world, 1))
    assert world.goal == pytest.approx((-10, 0), abs=robot.gaze.dead_zone)


@pytest.mark.parametrize("fps, lag", [(5, 0.15), (30, 0.1), (30, 0)])
def test_the_tracker_is_told_of_every_frame_in_which_the_camera_moved(fps, lag):
    robot, world = oracle_robot(Room(1, reach=25), fps=fps, lag=lag)
    robot.gaze.lag, poses = lag, []
    for _ in range(60):
        robot.step()
        poses.append(world.pose(world.now() - lag))
    moved = np.abs(np.diff(poses, axis=0)).max(axis=1) > 1e-6
    told = np.array([shift is not None for shift in robot.tracker.shifts[1:]])
    assert moved.any() and told[moved].all() and not told.all()


@pytest.mark.parametrize("width", [160, 640])
def test_the_image_shift_is_the_turn_though_the_person_moves(width):
    room = Room(2, reach=20)
    shift = image_shift(room.render(0, (0, 0), width), room.render(0.2, (7, -4), width))
    assert to_degrees(shift, width) == pytest.approx((-7, 4), abs=0.7)


def test_simulated_servos_take_their_time():
    world = Simulator(still_room(0, 0))
    assert world.mount.move((60, -6)) == pytest.approx(0.2)
    assert world.pose(0.1) == pytest.approx((30, -6), abs=0.1)


def test_steering_holds_off_saccades_and_then_teaches_the_centre_once():
    robot, world = oracle_robot(still_room(12, 0))
    for _ in range(4):
        robot.steer(3, 0)
        assert turns(robot, world, 0.4) == 0 and robot.corrections == 0
    turns(robot, world, 3)
    assert np.array(robot.tracker.corrections) == pytest.approx(np.zeros((1, 2)), abs=0.3)


def test_steering_against_the_limit_teaches_nothing():
    robot, world = oracle_robot(still_room(75, 0))
    for _ in range(25):
        robot.steer(3, 0)
    turns(robot, world, 3)
    assert robot.corrections == 0 and robot.steering.latest is None


@pytest.mark.parametrize("lag", [0.15, 0.6])
def test_the_sweep_ends_at_the_beacon_and_teaches_only_a_frame_with_the_head_ahead(lag):
    world = Simulator(still_room(25, 5), lag=lag)
    robot = simulated_robot(world, Oracle(world), infrared=True)
    turns(robot, world, 5)
    assert not robot.sweeping and robot.corrections == 1
    assert np.hypot(*robot.tracker.corrections[0]) < 7


def test_attention_ignores_a_rival_that_stands_and_takes_one_that_walks():
    attention, pose = Attention(), np.zeros(2)
    saliency = np.zeros((120, 160))
    saliency[60, 80], saliency[60, 130] = 0.6, 0.7
    for t in range(20):
        assert attention.choose(saliency, np.array([22, 0]), pose, t) == pytest.approx(pose, abs=1)
    choices = [
        attention.choose(saliency, np.array([22 - 2 * k, 0]), pose, 20 + k) for k in range(6)
    ]
    assert choices[-1] == pytest.approx((12, 0))


@pytest.mark.parametrize("method", METHODS)
def test_the_same_seed_gives_the_same_run(method):
    first, second = (list(trial(*closed_loop.start(4, method), 2, True)) for _ in range(2))
    assert first == second


@pytest.mark.slow
def test_the_papers_method_learns_from_5_seconds_of_clicks_and_then_follows_alone():
    errors, centred = zip(*(closed_loop.clicks(seed, "paper") for seed in range(20)))
    assert np.median(errors) <= 4 and np.mean(centred) >= 0.9


@pytest.mark.slow
def test_the_papers_method_learns_from_infrared_alone():
    assert np.median([closed_loop.infrared(seed, "paper") for seed in range(20)]) <= 6


@pytest.mark.slow
def test_a_long_run_keeps_its_memory_flat_and_its_head():
    _, _, errors, centred, megabytes, finite = zip(*closed_loop.endurance("paper", 1000))
    assert all(finite) and errors[-1] < 4 and centred[-1] > 0.9
    assert megabytes[-1] < megabytes[2] + 0.1
