import subprocess
from contextlib import suppress

import imageio.v3 as iio
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from imageio_ffmpeg import get_ffmpeg_exe

from labkit import images
from labkit.errors import InputError
from labkit.video import Video, write_video

PATTERN = ["-f", "lavfi", "-i", "testsrc=size=64x48:rate=20:duration=2"]


def ffmpeg(*arguments):
    subprocess.run([get_ffmpeg_exe(), "-v", "error", *map(str, arguments)], check=True)
    return arguments[-1]


@pytest.fixture(scope="module")
def clip(tmp_path_factory):
    return ffmpeg(*PATTERN, "-movflags", "faststart", tmp_path_factory.mktemp("v") / "clip.mp4")


@pytest.mark.parametrize("height, width", [(120, 160), (121, 161)])
def test_written_video_reads_back_at_the_same_size(tmp_path, height, width):
    path = tmp_path / "-é %03d: x.MOV"
    with write_video(path, 25) as add:
        for level in (40, 120, 200):
            add(np.full((height, width, 3), level, np.uint8))
    video = Video(path)
    assert (video.count, video.fps, video.height, video.width) == (3, 25, height, width)
    assert [frame.mean() for frame in video] == pytest.approx([40, 120, 200], abs=3)


@pytest.mark.parametrize("name", ["clip.m4v", "clip"])
def test_the_suffix_does_not_matter(clip, tmp_path, name):
    (tmp_path / name).write_bytes(clip.read_bytes())
    assert len(list(Video(tmp_path / name))) == 40


def test_phone_video_is_upright(clip, tmp_path):
    turned = ffmpeg("-display_rotation", 90, "-i", clip, "-c", "copy", tmp_path / "phone.mov")
    frame, original = next(iter(Video(turned))), next(iter(Video(clip)))
    assert np.abs(frame.astype(int) - np.rot90(original)).mean() < 3


@pytest.mark.parametrize("suffix", ["mp4", "mkv"])
def test_a_variable_rate_repeats_no_frame(tmp_path, suffix):
    stretch = ["-vf", "setpts='if(lt(N,20),PTS,3*PTS)'", "-fps_mode", "vfr"]
    video = Video(ffmpeg(*PATTERN, *stretch, tmp_path / f"vfr.{suffix}"))
    assert len(list(video)) == video.count == 40


def test_sound_that_outlasts_the_picture_is_not_truncation(tmp_path):
    path = ffmpeg(*PATTERN, "-f", "lavfi", "-i", "sine=duration=6", tmp_path / "long.mp4")
    assert len(list(Video(path))) == 40


def test_a_trimmed_clip_counts_only_the_frames_shown(clip, tmp_path):
    video = Video(ffmpeg("-ss", 0.5, "-i", clip, "-c", "copy", tmp_path / "trimmed.mp4"))
    assert len(list(video)) == video.count == 30


@pytest.mark.parametrize("name", ["fast.mp4", "plain.mp4", "a.avi", "a.mkv", "a.gif"])
def test_a_file_cut_in_half_is_named_as_truncated(tmp_path, name):
    options = ["-movflags", "faststart"] if name == "fast.mp4" else []
    path = ffmpeg(*PATTERN, "-g", 2, *options, tmp_path / name)
    path.write_bytes(path.read_bytes()[: path.stat().st_size // 2])
    with pytest.raises(InputError, match=f"{name}: the video is truncated"):
        list(Video(path))


def test_gif(tmp_path):
    frames = np.stack([np.full((9, 7, 3), level, np.uint8) for level in (0, 90, 250)])
    iio.imwrite(tmp_path / "a.gif", frames, duration=100, plugin="pillow")
    video = Video(tmp_path / "a.gif")
    assert np.array_equal(list(video), frames) and video.fps == 10


def test_files_that_are_not_video(tmp_path, clip):
    (tmp_path / "empty.mp4").touch()
    (tmp_path / "notes.txt").write_text("some words\n" * 500)
    (tmp_path / "list.mp4").write_text(f"ffconcat version 1.0\nfile {clip.name}\n")
    (tmp_path / clip.name).write_bytes(clip.read_bytes())
    ffmpeg("-f", "lavfi", "-i", "sine=duration=0.1", tmp_path / "sound.mp4")
    causes = {"empty.mp4": "empty", "gone.mp4": "no such file"}
    for name in ["empty.mp4", "gone.mp4", "notes.txt", "list.mp4", "sound.mp4"]:
        with pytest.raises(InputError, match=f"{name}: .*{causes.get(name, 'not a video')}"):
            Video(tmp_path / name)


@pytest.mark.parametrize("name", ["imageio:cockatoo.mp4", "<screen>", "file:///clip.mp4"])
def test_a_name_is_only_ever_a_file(name):
    with pytest.raises(InputError, match="no such file"):
        Video(name)


def test_frames_past_the_limit_are_refused(clip, monkeypatch):
    monkeypatch.setattr(images, "MAX_PIXELS", 3000)
    with pytest.raises(InputError, match="64x48 is over the limit"):
        Video(clip)


def test_a_folder_of_mixed_sizes_names_the_odd_one(tmp_path):
    iio.imwrite(tmp_path / "1.png", np.zeros((4, 6), np.uint8))
    iio.imwrite(tmp_path / "2.png", np.zeros((5, 6), np.uint8))
    with pytest.raises(InputError, match="2.png: is 6x5, but 1.png is 6x4"):
        list(Video(tmp_path))


def test_a_failed_encoder_is_an_error_and_leaves_nothing(tmp_path):
    with pytest.raises(OSError, match="encoder failed"), write_video(tmp_path / "a.xyz", 5) as add:
        for _ in range(3):
            add(np.zeros((480, 640, 3), np.uint8))
    assert not list(tmp_path.iterdir())


def test_an_interrupt_keeps_the_earlier_video(tmp_path):
    (tmp_path / "a.mp4").write_text("earlier")
    with pytest.raises(KeyboardInterrupt), write_video(tmp_path / "a.mp4", 5) as add:
        add(np.zeros((16, 16, 3), np.uint8))
        raise KeyboardInterrupt
    assert [path.read_text() for path in tmp_path.iterdir()] == ["earlier"]


@settings(max_examples=10)
@given(junk=st.binary(min_size=1, max_size=300), at=st.integers(0, 3000))
def test_arbitrary_bytes_give_frames_or_a_clear_error(clip, junk, at):
    path, good = clip.with_name("damaged.mp4"), clip.read_bytes()
    path.write_bytes(good[:at] + junk + good[at + len(junk) :])
    with suppress(InputError):
        video = Video(path)
        assert [frame.shape for frame in video] == [(video.height, video.width, 3)] * video.count


def test_skipping_gives_the_same_frames(clip):
    video = Video(clip)
    assert np.array_equal(list(video.frames(every=3)), list(video)[::3])


def test_frames_lost_from_the_middle_are_not_skipped_in_silence(clip, tmp_path):
    data = bytearray(clip.read_bytes())
    data[-900:-600] = bytes(300)
    (tmp_path / "holed.mp4").write_bytes(data)
    with pytest.raises(InputError, match="holed.mp4: the video is damaged"):
        list(Video(tmp_path / "holed.mp4"))
