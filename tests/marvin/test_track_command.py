import re
import tracemalloc
from itertools import repeat

import imageio.v3 as iio
import numpy as np
import pytest

from labkit.command import print_table
from labkit.video import Video, write_video
from marvin import Tracker
from marvin.__main__ import main
from marvin.supervised import follow, score
from tests.marvin.helpers import Unmoving, moving_face

FRAMES, BOXES = moving_face(10, 121, 161)
FIRST = ",".join(map(str, BOXES[0]))
CENTRES = BOXES[:, :2] + BOXES[:, 2:] / 2


@pytest.fixture(scope="module")
def clip(tmp_path_factory):
    """A folder laid out as OTB's are."""
    folder = tmp_path_factory.mktemp("clips") / "Zoë at home"
    (folder / "img").mkdir(parents=True)
    for number, frame in enumerate(FRAMES, 1):
        iio.imwrite(folder / "img" / f"{number:04}.png", frame, plugin="pillow")
    np.savetxt(folder / "groundtruth_rect.txt", BOXES + (1, 1, 0, 0), delimiter=",")
    return folder


def track(video, out, *options):
    assert main(["track", str(video), "--out", str(out), *map(str, options)]) == 0
    return np.genfromtxt(out / "track.csv", delimiter=",", names=True)


def errors(table):
    return np.hypot(*(CENTRES[table["frame"].astype(int)] - table[["x", "y"]].tolist()).T)


@pytest.mark.parametrize("method", ["paper", "improved"])
def test_truth_teaches_a_model_that_then_works_alone(clip, tmp_path, method, capsys):
    table = track(clip, tmp_path / "a", "--truth", clip, "--method", method)
    assert table.dtype.names == ("frame", "x", "y", "confidence", "corrected")
    assert list(table["frame"]) == list(range(10))
    assert errors(table)[0] < 0.01 and np.median(errors(table)) < 3
    assert "corrections per 100" in capsys.readouterr().out
    overlay = Video(tmp_path / "a" / "overlay.mp4")
    assert (overlay.count, overlay.height, overlay.width) == (10, 121, 161)

    table = track(clip, tmp_path / "b", "--model", tmp_path / "a" / "model.npz")
    assert np.median(errors(table)) < 3 and not table["corrected"].any()


def test_a_box_alone_is_enough_for_the_default_method(clip, tmp_path):
    assert errors(track(clip, tmp_path, "--box", FIRST)).max() < 4


def test_the_table_holds_the_estimate_from_before_a_correction(clip, tmp_path):
    np.savetxt(tmp_path / "jump.txt", [*BOXES[:9], (120, 90, 20, 20)])
    table = track(clip, tmp_path, "--truth", tmp_path / "jump.txt", "--method", "paper")
    assert table["corrected"][-1] == 1 and errors(table)[-1] < 4


def test_truth_may_cover_a_stated_part_of_the_video(clip, tmp_path):
    np.savetxt(tmp_path / "part.txt", BOXES[2:9])
    for truth in (tmp_path / "part.txt", clip):
        table = track(clip, tmp_path, "--truth", truth, "--start", 2, "--stop", 9)
        assert list(table["frame"]) == list(range(2, 9)) and errors(table)[0] < 0.01


@pytest.mark.parametrize(
    "options, cause",
    [
        ("", "--box, --truth or --model"),
        ("--box 200,10,20,20", "outside the 161x121 frame"),
        ("--box 1,1,9,9 --start 10", "none of its 10 frames"),
        ("--truth seven.txt", "for 7 frames, but .* has 10"),
        ("--truth outside.txt", "frame 9 is outside"),
        ("--truth missing.txt", "missing.txt: no such file"),
        ("--model seven.txt", "seven.txt: not a readable"),
        ("--model out/model.npz", "also an input"),
        ("--model out/model.npz --method improved", "a model of --method paper"),
        ("--truth jumpy.txt --method paper --rate 1000", "diverged at the rate 1000"),
        ("--box 1,1,9,9 --method paper --rate 1e300", "diverges"),
        ("--box 1,1,9,9 --rate 0.2", "only the paper's method"),
    ],
)
def test_a_fault_is_one_line_and_harms_no_earlier_result(
    clip, tmp_path, monkeypatch, capsys, options, cause
):
    monkeypatch.chdir(tmp_path)
    np.savetxt("seven.txt", BOXES[:7])
    np.savetxt("outside.txt", [*BOXES[:9], (300, 10, 20, 20)])
    np.savetxt("jumpy.txt", [(20, 20, 20, 20), (120, 90, 20, 20)] * 5)
    (tmp_path / "out").mkdir()
    (tmp_path / "out" / "track.csv").write_text("earlier")
    Tracker(method="paper").save("out/model.npz")
    before = {path: path.read_bytes() for path in (tmp_path / "out").iterdir()}

    assert main(["track", str(clip), "--out", "out", *options.split()]) == 1
    (line,) = capsys.readouterr().err.splitlines()
    assert re.search(cause, line)
    assert {path: path.read_bytes() for path in (tmp_path / "out").iterdir()} == before


@pytest.mark.parametrize("box", ["1,2,3", "a,b,c,d", "1,2,0,4", "nan,2,3,4"])
def test_a_mistyped_box_is_one_line(box, capsys):
    with pytest.raises(SystemExit, match="2"):
        main(["track", "clip.mp4", "--out", "out", "--box", box])
    (line,) = capsys.readouterr().err.splitlines()
    assert "--box" in line and box in line


@pytest.mark.slow
@pytest.mark.parametrize("method", ["paper", "improved"])
def test_memory_is_flat_at_ten_times_the_length(tmp_path, method):
    peaks = []
    for rounds in (2, 20):
        with write_video(tmp_path / "clip.mp4", 30) as add:
            for frame in [*FRAMES, *FRAMES[::-1]] * rounds:
                add(frame)
        tracemalloc.start()
        track(tmp_path / "clip.mp4", tmp_path, "--box", FIRST, "--method", method)
        peaks.append(tracemalloc.get_traced_memory()[1])
        tracemalloc.stop()
    assert peaks[1] < 1.2 * peaks[0]


@pytest.mark.slow
def test_the_papers_method_is_within_3_3_pixels_on_the_indoor_clips(data, tmp_path, capsys):
    """Also prints the table on the book's fidelity page."""
    rows = {}
    for folder in sorted((data / "heads").iterdir()):
        video, truth = Video(folder / "video.mp4"), folder / "truth.csv"
        table = track(video.path, tmp_path, "--truth", truth, "--method", "paper")[1:]
        boxes = np.loadtxt(truth, delimiter=",", skiprows=1)[:, 1:]
        x, y, w, h = boxes[1:].T
        dx, dy = table["x"] - x - w / 2, table["y"] - y - h / 2
        median = np.median(np.hypot(dx * 160 / video.width, dy * 120 / video.height))
        box = score(follow(Unmoving(), repeat(np.empty((video.height, video.width))), boxes))
        corrections = 100 * table["corrected"].mean()
        rows[folder.name] = median, box.median_error, corrections, box.corrections_per_100
    indoor = np.mean([rows[name] for name in ("david", "dudek", "faceocc2", "girl", "man")], axis=0)
    means = {"five indoor": indoor, "all eight": np.mean(list(rows.values()), axis=0)}
    with capsys.disabled():
        print()
        header = ["clip", "median error", "unmoving", "corrections", "unmoving"]
        print_table(header, [[name, *row] for name, row in (rows | means).items()])
    assert len(rows) == 8 and indoor[0] <= 3.3
