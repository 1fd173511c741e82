import signal
from contextlib import closing

import numpy as np
import pytest
from matplotlib.backend_bases import KeyEvent, MouseEvent

from labkit.video import Video, write_video
from marvin.__main__ import main
from marvin.commands import live
from marvin.robot.checkpoint import Checkpointer
from marvin.robot.loop import Robot
from marvin.robot.room import Room, film
from marvin.robot.simulator import Simulator
from marvin.robot.trials import simulated_robot
from marvin.robot.window import Window
from marvin.tracker import METHODS, Tracker
from tests.marvin.robot.helpers import ARDUINO


@pytest.mark.parametrize("method", METHODS)
def test_the_window_shows_the_frame_learns_from_a_click_and_obeys_keys(method):
    world = Simulator(Room(0), fps=30, width=320)
    robot = simulated_robot(world, Tracker(0, method))
    with closing(Window(robot)) as window:
        canvas, video = window.figure.canvas, window.dashboard.video.ax

        def send(event):
            canvas.callbacks.process(event.name, event)
            window.tick()

        send(MouseEvent("button_press_event", canvas, 2, 2, button=1))
        assert robot.corrections == 0 and "lost" in window.status()
        send(MouseEvent("button_press_event", canvas, *video.transData.transform(world.truth()), 1))
        assert (robot.head.x, robot.head.y) == pytest.approx(world.truth(), abs=8)
        window.tick()
        x, y = video.transData.transform((20.5, 10.5)).astype(int)
        on_screen = np.asarray(canvas.buffer_rgba())[-1 - y, x, :3]
        assert on_screen == pytest.approx(robot.frame[10, 20].astype(int), abs=12)

        pan = world.goal[0]
        send(KeyEvent("key_press_event", canvas, "left"))
        assert world.goal[0] == pytest.approx(pan - 3, abs=0.2)
        frames = robot.frames
        send(KeyEvent("key_press_event", canvas, " "))
        assert robot.frames == frames
        send(KeyEvent("key_press_event", canvas, "q"))
        assert not window.open


def run_live(out, *options):
    return main(["live", "--no-window", "--fps", "50", "--out", str(out), *map(str, options)])


@pytest.mark.parametrize("ending, status", [("frames", 0), ("ctrl-c", 130), ("unplugged", 1)])
def test_weights_survive_any_ending(far_end, tmp_path, monkeypatch, capsys, ending, status):
    end, step, learned = far_end(ARDUINO), Robot.step, []

    def teach_and_end(robot):
        step(robot)
        if robot.frames == 1:
            robot.click(*robot.camera.truth())
            learned.append(robot.tracker.view().kernels)
        elif robot.frames == 3 and ending == "ctrl-c":
            signal.raise_signal(signal.SIGINT)
        elif robot.frames == 3 and ending == "unplugged":
            assert "F0 70 09" in end.take()  # the mount did point at the head
            end.close()

    monkeypatch.setattr(Robot, "step", teach_and_end)
    (tmp_path / "model.npz").write_text("an earlier model")
    options = "--simulate", "--method", "paper", "--frames", 6, "--port", end.name
    assert run_live(tmp_path, *options) == status
    assert (tmp_path / "model.npz").read_text() == "an earlier model"
    assert np.array_equal(Tracker.load(tmp_path / "model-2.npz").net.weights.W, learned[0])
    assert len(capsys.readouterr().err.splitlines()) == (status != 0)


def test_a_correction_is_on_disk_before_the_run_ends_and_runs_keep_apart(tmp_path):
    first, second = (Checkpointer(Tracker(0, "paper"), tmp_path) for _ in range(2))
    first.save_if_changed(corrections=0)
    assert not any(tmp_path.iterdir())
    first.save_if_changed(corrections=1)
    assert [second.save().name, first.save().name] == ["model-2.npz", "model.npz"]


def test_a_video_plays_to_its_end(tmp_path, capsys):
    with write_video(tmp_path / "clip.mp4", 30) as add:
        for frame in film(5)[0]:
            add(frame)
    assert run_live(tmp_path, "--video", tmp_path / "clip.mp4") == 0
    assert ["frames", "5"] in map(str.split, capsys.readouterr().out.splitlines())


def test_a_webcam_on_a_mount_is_calibrated_and_the_result_can_be_given_again(
    tmp_path, monkeypatch, capsys
):
    world = Simulator(Room(0, reach=20))
    world.close = lambda: None
    monkeypatch.setattr(live, "Webcam", lambda number: world)
    monkeypatch.setattr(live, "open_mount", lambda args, stack: world.mount)
    command = tmp_path, "--camera", 0, "--port", "COM3", "--frames", 2
    assert run_live(*command) == 0
    advice = capsys.readouterr().out.split("next time: ")[1].splitlines()[0]
    assert run_live(*command, *advice.split()) == 0
    assert "--pan-pin 9" in advice and "calibrating" not in capsys.readouterr().out


def test_no_display_is_said_and_nothing_is_written(tmp_path, capsys):
    assert main(["live", "--simulate", "--out", str(tmp_path / "out")]) == 1
    assert "no window can open" in capsys.readouterr().err and not any(tmp_path.iterdir())


@pytest.mark.slow
def test_the_demo_writes_its_figures_and_a_film_of_both_methods(tmp_path, capsys):
    assert main(["demo", "--out", str(tmp_path)]) == 0
    assert len(list(tmp_path.glob("fig[245]_*.png"))) == 3
    assert Video(tmp_path / "marvin.mp4").count == 325
    rows = [line.split() for line in capsys.readouterr().out.splitlines()[2:4]]
    assert all(float(error) <= 4 and int(centred[:-1]) >= 90 for _, error, centred in rows)
