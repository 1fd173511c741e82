"""The figures in the book hold on real clips, and on those clips spoiled as users' are."""

import subprocess

import numpy as np
import pytest
from imageio_ffmpeg import get_ffmpeg_exe
from PIL import Image, ImageDraw

import xuhogg
from labkit.video import Video
from tests.benchmarks import crowd
from tests.xuhogg.tracking.scenes import save
from xuhogg.inputs import read_whole_walks
from xuhogg.tracking import metrics
from xuhogg.tracking.mot import read_truth

pytestmark = pytest.mark.slow
N = np.arange(260)
KTH = "walks/kth/person07_walking_d1_uncomp.avi"


def filtered(source, filters, path, frames=9999):
    options = "-vf", filters, "-frames:v", str(frames), "-preset", "ultrafast", "-crf", "16"
    subprocess.run([get_ffmpeg_exe(), "-v", "error", "-i", source, *options, path], check=True)
    return path


def test_the_five_clips(data):
    found = {name: crowd.clip_scores(data, name)[2] for name in crowd.CLIPS}
    mota, idf1, *_ = np.mean(list(found.values()), axis=0)
    assert mota >= 0.70 and idf1 >= 0.75
    assert min(found[name].MOTA for name in ("stadtmitte", "kitti17", "mot09")) >= 0.60
    assert found["mot11"].MOTA >= 0.45
    assert found["PETS"].MOTA >= 0.85 and found["PETS"].IDF1 >= 0.90


@pytest.mark.parametrize("name, people", [("aisle", 3), ("cars", 0), ("table", 6)])
def test_people_are_counted(data, name, people):
    assert crowd.head_count(data, name) == people


def test_stills(data):
    precision, outlines, *_ = crowd.still_scores(sorted((data / "stills").glob("*.jpg")))
    assert precision >= 0.80 and outlines >= 0.70


@pytest.mark.parametrize(
    "x, lefts",
    [("gt(mod(n*n,7),1)", N * N % 7 > 1), ("4*max(n-220,0)", 4 * np.maximum(N - 220, 0))],
    ids=["tremor", "late pan"],
)
def test_pets_from_an_unsteady_camera(data, tmp_path, x, lefts):
    source, truth = (data / name for name in crowd.CLIPS["PETS"])
    video = filtered(source, f"format=yuv444p,crop=600:576:'{x}':0", tmp_path / "a.mp4", len(N))
    tracks = xuhogg.track(video, horizon=0)
    true = read_truth(truth, Video(source).count, (576, 768))
    moved = [(ids, boxes - (left, 0, 0, 0)) for (ids, boxes), left in zip(true, lefts)]
    assert metrics.score(moved, map(metrics.as_frame, tracks), (576, 600)).MOTA > 0.8


def test_where_people_take_turns_to_stand_the_empty_room_is_empty(data, tmp_path):
    video = filtered(data / "crowds/table.mp4", "scale=384:216", tmp_path / "table.mp4")
    shares = np.array([mask.mean() for mask in xuhogg.segment(video)])
    assert not shares[:51].any() and shares[100:150].min() > 0.05


def test_a_burnt_in_clock_is_not_learned(data, tmp_path):
    clean = filtered(data / KTH, "scale=640:480", tmp_path / "clean.mp4")
    frames = list(map(Image.fromarray, Video(clean)))
    for t, frame in enumerate(frames):
        ImageDraw.Draw(frame).text((12, 4), f"{t / 25:06.2f}", "white", font_size=44)
    clocked = save(tmp_path / "clock.mp4", map(np.asarray, frames), fps=25)
    patterns = [sum(len(w.frames) - 6 for w in read_whole_walks(p)[0]) for p in (clean, clocked)]
    assert patterns[0] > 105 and abs(patterns[1] - patterns[0]) <= 4


def test_a_fade_in_is_nobody(data, tmp_path):
    source = data / "walks/cdnet/pedestrians.mp4"
    video = filtered(
        source, "trim=start_frame=240,setpts=PTS-STARTPTS,fade=in:0:30", tmp_path / "fade.mp4", 200
    )
    shares = np.array([mask.mean() for mask in xuhogg.segment(video)])
    assert not shares[:50].any() and 0.005 < shares.max() < 0.05
