from unittest.mock import Mock

import pytest
from hypothesis import given
from hypothesis import strategies as st

from labkit.errors import InputError
from marvin.__main__ import main
from marvin.robot.mount import Axis, Detector, Mount
from tests.marvin.robot.helpers import ARDUINO, MAESTRO


@given(st.floats(allow_nan=False), st.floats(allow_nan=False))
def test_no_request_passes_the_limits(pan, tilt):
    board = Mock()
    Mount(board, Axis(9, 1400, -10, -20, 30), Axis(10)).move((pan, tilt))
    (_, first), (_, second) = (call.args for call in board.pulse.call_args_list)
    assert 1100 <= first <= 1600 and 992 <= second <= 2000


def test_an_angle_that_is_not_a_number_moves_nothing():
    board = Mock()
    with pytest.raises(InputError, match="not a number"):
        Mount(board, Axis(9), Axis(10)).move((5, float("nan")))
    board.pulse.assert_not_called()


@pytest.mark.parametrize(
    "settings",
    [{"centre": 960}, {"high": 90}, {"scale": 0}, {"low": 5}, {"centre": float("nan")}],
)
def test_settings_that_could_harm_a_servo_are_refused(settings):
    with pytest.raises(InputError, match="pin 9"):
        Axis(9, **settings)


@pytest.mark.parametrize("active_high", [False, True])
def test_the_detectors_polarity_is_a_setting(active_high):
    mount = Mount(Mock(is_high=lambda pin: True), Axis(9), Axis(10), Detector(2, active_high))
    assert mount.sees_beacon() == active_high


@pytest.mark.parametrize(
    "board, replies, pan, tilt",
    [("firmata", ARDUINO, "E9 43 0C", "EA 27 09"), ("maestro", MAESTRO, "00 0C 32", "01 1C 25")],
)
def test_marvin_servo_moves_clamps_and_reads(far_end, capsys, board, replies, pan, tilt):
    end = far_end(replies)
    command = f"servo --port {end.name} --board {board} --pan 10 --tilt -80 --infrared"
    assert main(command.split()) == 0
    heard, said = end.take(), capsys.readouterr().out
    assert pan in heard and tilt in heard  # 1603 and 1191 µs
    assert "tilt -30° (the limit" in said and "infrared: nothing" in said


def test_marvin_servo_lists_ports_but_does_not_ignore_an_angle(monkeypatch, capsys):
    uno = Mock(device="COM3", description="Arduino Uno", hwid="USB")
    monkeypatch.setattr("serial.tools.list_ports.comports", lambda: [uno])
    assert main(["servo"]) == 0 and "Arduino Uno" in capsys.readouterr().out
    assert main(["servo", "--pan", "5"]) == 1 and "--port" in capsys.readouterr().err
