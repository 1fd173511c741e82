"""Video in and out, one frame at a time, through the FFmpeg that imageio installs."""

import logging
import re
import subprocess
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from subprocess import DEVNULL, PIPE
from typing import Any

import numpy as np
from PIL import Image

from labkit.errors import InputError
from labkit.files import existing_file, writing
from labkit.images import check_size, image_files, read_image

DEFAULT_FPS = 30.0  # for a folder of images, which has no rate of its own

# Real containers only: FFmpeg would also "play" a text file, or fetch what a playlist names.
CONTAINERS = "mov,matroska,avi,gif,apng,mpegts,mpeg,flv,asf,ogg,dv,mxf,yuv4mpegpipe,h264,hevc"
LOCAL_ONLY = ["-protocol_whitelist", "file", "-format_whitelist", CONTAINERS]
FIRST_VIDEO = ["-map", "0:V:0"]
CUT_SHORT = re.compile("partial file|ended prematurely|corrupt input packet|moov atom not found")

logging.getLogger("imageio_ffmpeg").setLevel(logging.ERROR)  # it warns of every upright phone clip


class Video:
    """A video file, a GIF or a folder of images. Iterating yields (H, W, 3) uint8 frames."""

    def __init__(self, path: Path | str) -> None:
        self.path = Path(path)
        self.files = image_files(self.path) if self.path.is_dir() else []
        if self.files:
            self.count, self.fps = len(self.files), DEFAULT_FPS
            self.height, self.width = read_image(self.files[0]).shape[:2]
        else:
            self.count = _count_frames(existing_file(self.path))
            about = _describe(self.path)
            self.fps = about["fps"] or DEFAULT_FPS
            self.width, self.height = about["size"]

    @property
    def shape(self) -> tuple[int, int]:
        return self.height, self.width

    def __len__(self) -> int:
        return self.count

    def __iter__(self) -> Iterator[np.ndarray]:
        return self.frames()

    def frames(self, every: int = 1, size: tuple[int, int] | None = None) -> Iterator[np.ndarray]:
        """Frames 0, every, 2·every, ..., shrunk to a `size` (H, W). Both are cheaper done here."""
        read = self._images if self.files else self._decoded
        return read(every, *(size or self.shape))

    def _images(self, every: int, height: int, width: int) -> Iterator[np.ndarray]:
        for file in self.files[::every]:
            frame = read_image(file)
            if frame.shape[:2] != self.shape:
                raise InputError(
                    f"{file}: is {frame.shape[1]}x{frame.shape[0]}, "
                    f"but {self.files[0].name} is {self.width}x{self.height}"
                )
            yield np.array(Image.fromarray(frame).resize((width, height), Image.Resampling.HAMMING))

    def _decoded(self, every: int, height: int, width: int) -> Iterator[np.ndarray]:
        missing = len(range(0, self.count, every))
        shape, filters = (height, width, 3), f"framestep={every}"
        if (height, width) != self.shape:
            filters += f",scale={width}:{height}:flags=area"
        # Without "passthrough", frames are repeated to fill a variable rate.
        chosen = ["-fps_mode", "passthrough", "-vf", filters]
        command = _reading(self.path, *chosen, "-f", "rawvideo", "-pix_fmt", "rgb24")
        with (
            subprocess.Popen(command, stdout=PIPE, stderr=DEVNULL) as decoder,
            ThreadPoolExecutor(1) as helper,  # a pipe holds little, and FFmpeg would wait for us
        ):
            coming = helper.submit(_read_frame, decoder.stdout, shape)
            while (frame := coming.result()) is not None:
                coming = helper.submit(_read_frame, decoder.stdout, shape)
                missing -= 1
                yield frame
        # FFmpeg skips a damaged frame, which would shift the number of every later one.
        # Interlaced video also has fewer frames than packets, so ask before refusing.
        if missing > 0 and (decoder.returncode or _scan(self.path, "-f", "null").stderr):
            raise InputError(f"{self.path}: the video is damaged: {missing} frames cannot be read")


def _read_frame(pipe: Any, shape: tuple[int, ...]) -> np.ndarray | None:
    frame = np.empty(shape, np.uint8)
    return frame if pipe.readinto(frame) == frame.size else None


def _ffmpeg(*arguments: str) -> list[str]:
    from imageio_ffmpeg import get_ffmpeg_exe

    return [get_ffmpeg_exe(), "-v", "error", *arguments]


def _reading(path: Path, *output: str) -> list[str]:
    source = [*LOCAL_ONLY, "-i", f"file:{path.absolute()}", *FIRST_VIDEO]
    return _ffmpeg("-nostdin", *source, *output, "-")


def _scan(path: Path, *output: str) -> subprocess.CompletedProcess[str]:
    """Run FFmpeg through a file as far as the first error."""
    command = _reading(path, "-xerror", *output)
    return subprocess.run(command, capture_output=True, encoding="utf-8", errors="replace")


def _count_frames(path: Path) -> int:
    """List the file's packets without decoding them, which also shows whether it is whole.

    A decoder ends early and silently on a file cut short. Duration times rate would not tell:
    phones vary their rate, and the sound may outlast the picture.
    """
    listing = _scan(path, "-c", "copy", "-f", "framecrc")
    # FFmpeg does not mind an unfinished GIF, so look for its closing ";" ourselves.
    open_gif = "#codec_id 0: gif" in listing.stdout and b";" not in path.read_bytes()[-3:]
    if open_gif or CUT_SHORT.search(listing.stderr):
        raise InputError(f"{path}: the video is truncated or damaged; copy or export it again")
    size = re.search(r"#dimensions 0: (\d+)x(\d+)", listing.stdout)
    # Flag 4 marks a packet that an editor has trimmed away.
    count = len(re.findall(r"^0,(?!.*F=0x[4-7]).*$", listing.stdout, re.MULTILINE))
    if listing.returncode or not size or not count:
        raise InputError(f"{path}: not a video, a GIF or a folder of images")
    check_size(path, int(size[2]), int(size[1]))
    return count


def _describe(path: Path) -> dict[str, Any]:
    """The video's "fps", and its "size" once it is upright."""
    from imageio_ffmpeg import read_frames

    name = f"file:{path.absolute()}"
    try:
        with closing(read_frames(name, input_params=LOCAL_ONLY, output_params=FIRST_VIDEO)) as it:
            return next(it)
    except OSError, RuntimeError:
        raise InputError(f"{path}: the video cannot be decoded; it may be damaged") from None


@contextmanager
def write_video(path: Path | str, fps: float) -> Iterator[Callable[[np.ndarray], None]]:
    """Yield a function that appends an (H, W, 3) uint8 frame to an H.264 file of the same size."""
    encoder: Any = None
    sent: Future | None = None

    def add(frame: np.ndarray) -> None:
        nonlocal encoder, sent
        encoder = encoder or _start_encoder(draft, frame.shape[0], frame.shape[1], fps)
        if sent:
            sent.result()  # one frame waits at most, while the caller works on the next
        sent = helper.submit(encoder.stdin.write, np.array(frame, np.uint8, order="C"))

    with writing(path) as (draft,):
        try:
            # A broken pipe means that FFmpeg has stopped, and it will say why below.
            with suppress(BrokenPipeError), ThreadPoolExecutor(1) as helper:
                yield add
        except BaseException:
            if encoder:
                encoder.kill()
            raise
        finally:
            complaint = encoder.communicate()[1].decode(errors="replace") if encoder else ""
        # imageio's own writer ignores this status, and so would call a full disk a success.
        if encoder and encoder.returncode:
            cause = "the disk is full" if "No space" in complaint else "the video encoder failed"
            raise OSError(encoder.returncode, cause, str(draft))


def _start_encoder(path: Path, height: int, width: int, fps: float) -> subprocess.Popen[bytes]:
    source = ["-f", "rawvideo", "-pix_fmt", "rgb24", "-s", f"{width}x{height}", "-r", str(fps)]
    colours = "yuv444p" if height % 2 or width % 2 else "yuv420p"  # 4:2:0 needs even sides
    codec = [
        "-c:v",
        "libx264",
        "-preset",
        "ultrafast",
        "-pix_fmt",
        colours,
        "-sws_flags",
        "fast_bilinear",
    ]
    command = _ffmpeg(*source, "-i", "-", *codec, "-y", f"file:{path.absolute()}")
    return subprocess.Popen(command, stdin=PIPE, stderr=PIPE)
