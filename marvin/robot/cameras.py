"""Frames as they happen: from a webcam, or from a video played at its own rate."""

import re
import subprocess
import sys
import threading
import time
from collections import deque

import numpy as np
from imageio_ffmpeg import get_ffmpeg_exe

from labkit.errors import InputError
from labkit.video import Video

HEIGHT, WIDTH = 240, 320
FIRST_FRAME, NEXT_FRAME = 10.0, 3.0  # seconds to wait; a webcam is slow to wake


class Webcam:
    """A thread takes frames from FFmpeg as they come and keeps the newest, so none grows stale.

    imageio's own webcam reader repeats a stopped camera's last frame, and can wait for ever.
    """

    def __init__(self, number: int) -> None:
        self.name, self.timeout = f"camera {number}", FIRST_FRAME
        self.newest: deque[bytes] = deque(maxlen=1)
        self.arrived = threading.Condition()
        crop = f"scale={WIDTH}:{HEIGHT}:force_original_aspect_ratio=increase,crop={WIDTH}:{HEIGHT}"
        output = ["-vf", crop, "-fps_mode", "passthrough", "-pix_fmt", "rgb24", "-f", "rawvideo"]
        self.ffmpeg = subprocess.Popen(
            [get_ffmpeg_exe(), "-nostdin", *device(number), *output, "-"],
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            start_new_session=True,  # or Ctrl-C would reach it, and look like a broken camera
        )
        self.thread = threading.Thread(target=self.receive, daemon=True)
        self.thread.start()

    def receive(self) -> None:
        assert self.ffmpeg.stdout
        with self.ffmpeg.stdout as pipe:
            while True:
                pixels = pipe.read(HEIGHT * WIDTH * 3)
                with self.arrived:
                    self.newest.append(pixels)
                    self.arrived.notify()
                if not pixels:
                    return

    def read(self) -> np.ndarray:
        with self.arrived:
            fresh = self.arrived.wait_for(lambda: self.newest, self.timeout)
            pixels = self.newest.pop() if fresh else b""
        if len(pixels) < HEIGHT * WIDTH * 3:
            if self.timeout == FIRST_FRAME:
                raise InputError(f"{self.name}: no picture; is it connected, free and permitted?")
            raise InputError(f"{self.name}: has stopped sending frames; is it unplugged?")
        self.timeout = NEXT_FRAME
        return np.frombuffer(pixels, np.uint8).reshape(HEIGHT, WIDTH, 3)

    def now(self) -> float:
        return time.monotonic()

    def close(self) -> None:
        self.ffmpeg.kill()
        self.ffmpeg.wait()


def device(number: int) -> list[str]:
    """FFmpeg's name for a camera, which differs from system to system."""
    if sys.platform == "darwin":
        return ["-f", "avfoundation", "-framerate", "30", "-i", f"{number}:none"]
    if sys.platform != "win32":
        return ["-f", "video4linux2", "-i", f"/dev/video{number}"]
    command = [get_ffmpeg_exe(), "-list_devices", "true", "-f", "dshow", "-i", "none"]
    listing = subprocess.run(command, capture_output=True, encoding="utf-8", errors="replace")
    names = re.findall(r'"(.+)" \(video\)', listing.stderr)
    if number >= len(names):
        raise InputError(f"camera {number}: there are {len(names)}, numbered from 0")
    return ["-f", "dshow", "-i", f"video={names[number]}"]


class Playback:
    """A video as a camera. Its clock is the video's own; `read` raises EOFError at the end."""

    def __init__(self, video: Video) -> None:
        self.frames, self.fps, self.count = iter(video), video.fps, 0

    def read(self) -> np.ndarray:
        frame = next(self.frames, None)
        if frame is None:
            raise EOFError("the video has ended")
        self.count += 1
        return frame

    def now(self) -> float:
        return self.count / self.fps
