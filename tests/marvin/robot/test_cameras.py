import subprocess
import sys
from contextlib import closing
from unittest.mock import Mock

import pytest

from labkit.errors import InputError
from marvin.robot import cameras
from tests.marvin.robot.helpers import eventually


def fake_webcam(monkeypatch, source):
    """The real FFmpeg, reading a generated picture in place of a device."""
    monkeypatch.setattr(cameras, "device", lambda number: ["-f", "lavfi", "-i", source])
    return closing(cameras.Webcam(0))


# At 30 frames/s, frame N is grey level 4 N.
COUNTER = "color=s=64x36:r=30:d={},format=gbrp,geq=r=4*N:g=4*N:b=4*N,realtime"


def number(pixels):
    return round(int(pixels[0]) / 4)


def test_a_slow_reader_gets_the_newest_frame_and_a_fast_one_no_repeats(monkeypatch):
    with fake_webcam(
        monkeypatch, COUNTER.format(2) + ",tpad=stop=-1:stop_mode=clone,realtime"
    ) as camera:
        first = camera.read()
        assert first.shape == (240, 320, 3)
        eventually(lambda: camera.newest and number(camera.newest[0]) >= number(first.flat) + 6)
        numbers = [number(camera.read().flat) for _ in range(4)]
    assert numbers[0] >= number(first.flat) + 6 and numbers == sorted(set(numbers))


def test_a_camera_that_ends_or_was_never_there_is_an_error(monkeypatch):
    with fake_webcam(monkeypatch, COUNTER.format(1)) as camera:
        camera.read()
        with pytest.raises(InputError, match="camera 0: has stopped"):
            for _ in range(31):
                camera.read()
    with (
        fake_webcam(monkeypatch, "nothing") as camera,
        pytest.raises(InputError, match="no picture"),
    ):
        camera.read()


def test_a_camera_that_freezes_is_an_error_and_still_closes(monkeypatch):
    monkeypatch.setattr(cameras, "NEXT_FRAME", 0.1)
    with fake_webcam(
        monkeypatch, "color=s=64x36:r=30,setpts='gt(N,5)*100/TB+PTS',realtime=limit=999"
    ) as camera:
        camera.read()
        with pytest.raises(InputError, match="has stopped"):
            for _ in range(7):
                camera.read()
        assert camera.ffmpeg.poll() is None
    assert camera.ffmpeg.poll() is not None


def test_windows_cameras_are_found_by_number(monkeypatch):
    listing = '[dshow @ 1] "Mic" (audio)\n[dshow @ 1] "HD Cam" (video)\n  Alternative name "@pnp"\n'
    monkeypatch.setattr(cameras, "get_ffmpeg_exe", lambda: "ffmpeg")
    monkeypatch.setattr(subprocess, "run", lambda *_, **__: Mock(stderr=listing))
    monkeypatch.setattr(sys, "platform", "win32")
    assert cameras.device(0)[-1] == "video=HD Cam"
    with pytest.raises(InputError, match="there are 1"):
        cameras.device(1)
