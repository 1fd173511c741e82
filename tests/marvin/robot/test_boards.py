import socket

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from labkit.errors import InputError
from marvin.robot import port
from marvin.robot.boards import Firmata, Maestro
from marvin.robot.port import Port
from tests.marvin.robot.helpers import ARDUINO, MAESTRO, eventually

BOTH = pytest.mark.parametrize("kind, replies", [(Firmata, ARDUINO), (Maestro, MAESTRO)])


def connect(kind, end):
    board = kind(Port(end.name))
    end.take()
    return board


def test_firmata_sets_wide_limits_once_and_follows_them_with_a_target(far_end):
    end = far_end(ARDUINO)
    board = connect(Firmata, end)
    board.pulse(9, np.float64(1500.2))
    board.pulse(9, 1000)
    assert end.take() == "F0 70 09 20 04 60 12 F7 E9 5C 0B E9 68 07"
    board.pulse(18, 1000)
    assert end.take() == "F0 70 12 20 04 60 12 F7 F0 6F 12 68 07 F7"


def test_firmata_bytes_are_pyfirmata2s(far_end, monkeypatch):
    peer = pytest.importorskip("pyfirmata2")
    monkeypatch.setattr(peer.pyfirmata2, "BOARD_SETUP_WAIT_TIME", 0)
    theirs, ours = far_end({}), far_end(ARDUINO)
    arduino, board = peer.Arduino(theirs.name), connect(Firmata, ours)
    theirs.take()
    for pin in (9, 10):
        arduino.servo_config(pin, 544, 2400, 1500)
        board.pulse(pin, 1500)
        for microseconds in (544, 1037, 1964, 2400):
            arduino.digital[pin].write(microseconds)
            board.pulse(pin, microseconds)
    assert ours.take() == theirs.take() != ""
    arduino.get_pin("d:2:u")
    board.is_high(2)
    setup = theirs.take()
    assert setup and ours.take().startswith(setup)
    arduino.exit()


def test_firmata_finds_reports_among_text_and_split_across_reads(far_end):
    end = far_end(ARDUINO)
    board = connect(Firmata, end)
    assert board.is_high(2) and not board.is_high(3)
    end.say("F0 71 55 00 6E 00 F7 91 7F 01 90 00")
    eventually(lambda: board.listen() or board.is_high(15))
    assert board.is_high(2)
    end.say("00")
    eventually(lambda: board.listen() or not board.is_high(2))


def test_old_firmware_is_not_asked_for_a_pull_up(far_end):
    end = far_end(ARDUINO | {"F9": "F9 02 04"})
    assert connect(Firmata, end).is_high(2) and end.take().startswith("F4 02 00 D0 01")


def test_an_arduino_that_restarts_is_set_up_again(far_end):
    end = far_end(ARDUINO)
    board = connect(Firmata, end)
    board.pulse(9, 1500)
    end.take()
    end.say("F9 02 05 F0 79 02 05 53 00 F7")
    eventually(lambda: board.listen() or not board.servos)
    board.pulse(9, 1500)
    assert end.take().startswith("F0 70 09")


def test_maestro_targets_are_quarter_microseconds(far_end):
    end = far_end(MAESTRO)
    board = connect(Maestro, end)
    for channel, microseconds in [(0, 1500), (1, 1000), (5, 2000)]:
        board.pulse(channel, microseconds)
    assert end.take() == "84 00 70 2E 84 01 20 1F 84 05 40 3E"


def test_maestro_replies_are_whole_bytes_low_first_and_a_stray_one_is_dropped(far_end):
    end = far_end(MAESTRO | {"90 03": "FF 00", "90 04": "70 17", "90 05": "FF"})
    board = connect(Maestro, end)
    end.say("00")
    eventually(lambda: board.port.serial.in_waiting)
    assert board.is_high(2) and not board.is_high(3)
    with pytest.raises(InputError, match="make channel 4 an input"):
        board.is_high(4)
    with pytest.raises(InputError, match="no reply about channel 5"):
        board.is_high(5)


@BOTH
@pytest.mark.slow
def test_a_board_that_ignores_input_for_two_seconds_is_waited_for(far_end, kind, replies):
    assert connect(kind, far_end(replies, deaf_for=2)).is_high(2)


@pytest.mark.parametrize("kind, cause", [(Firmata, "StandardFirmata"), (Maestro, "USB Dual Port")])
def test_a_silent_board_gets_its_likely_cause(far_end, monkeypatch, kind, cause):
    monkeypatch.setattr(port, "START_TIMEOUT", 0.1)
    with pytest.raises(InputError, match=f"no answer.*{cause}"):
        connect(kind, far_end({}))


@BOTH
def test_an_unplugged_board_fails_clearly_and_closes(far_end, kind, replies):
    end = far_end(replies)
    board = connect(kind, end)
    end.close()
    for use in (board.listen, lambda: board.pulse(1, 1500), lambda: board.is_high(2)):
        with pytest.raises(InputError, match="unplugged"):
            use()
    board.port.close()


def test_a_board_that_stops_reading_does_not_block_a_write(far_end):
    end = far_end({})
    line = Port(end.name)
    end.plugged = False
    end.thread.join()
    with pytest.raises(InputError, match="lost the board"):
        line.write(*bytes(200_000))
    end.plugged = True


def test_ports_that_cannot_be_opened(far_end, tmp_path):
    end = far_end({})
    held = Port(end.name)
    (tmp_path / "notes").write_text("kept")
    causes = {end.name: "in use", tmp_path / "none": "no such", tmp_path / "notes": "serial port"}
    for name, cause in causes.items():
        with pytest.raises(InputError, match=cause):
            Port(str(name))
    held.close()
    assert (tmp_path / "notes").read_text() == "kept"


@pytest.mark.parametrize("form", ["socket://{}:{}", "rfc2217://{}:{}", r"\\{}\{}", "//{}/{}"])
def test_a_port_is_never_a_network_connection(form):
    with socket.create_server(("127.0.0.1", 0)) as server:
        with pytest.raises(InputError, match="give a local port"):
            Port(form.format(*server.getsockname()))
        server.setblocking(False)
        with pytest.raises(BlockingIOError):
            server.accept()


class Tape:
    """A port that gives out prepared bytes."""

    name = "tape"

    def __init__(self):
        self.waiting = self.reply = b""

    def read_waiting(self):
        waiting, self.waiting = self.waiting, b""
        return waiting

    def read(self, count):
        return self.reply[:count]

    def write(self, *values):
        pass

    def wait_for(self, answers, advice):
        pass


@given(st.lists(st.binary(max_size=300)), st.integers(0, 255))
def test_firmata_understands_a_report_after_any_bytes(noise, pins):
    board = Firmata(Tape())
    for board.port.waiting in [*noise, bytes([0x90, pins & 0x7F, pins >> 7])]:
        board.listen()
        assert len(board.message) < 3 and len(board.levels) <= 16
    assert sum(board.is_high(pin) << pin for pin in range(8)) == pins


def test_any_maestro_reply_is_a_level_or_a_clear_error():
    board, rng = Maestro(Tape()), np.random.default_rng(0)
    for length in rng.integers(0, 5, 3000):
        board.port.waiting, board.port.reply = rng.bytes(3), rng.bytes(length)
        if length >= 2 and board.port.reply[1] < 4:
            assert board.is_high(2) == (board.port.reply[1] >= 2)
        else:
            with pytest.raises(InputError, match="^tape: "):
                board.is_high(2)
