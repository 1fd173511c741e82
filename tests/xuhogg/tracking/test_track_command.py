from pathlib import Path

import imageio.v3 as iio
import numpy as np
import pytest

from labkit.video import Video
from tests.xuhogg.tracking.scenes import overlaps, save
from xuhogg.__main__ import main
from xuhogg.detector.outputs import HEAT
from xuhogg.detector.storage import load_detector, save_detector
from xuhogg.model import fit_paper
from xuhogg.storage import save_model
from xuhogg.synthetic.camera import Camera
from xuhogg.synthetic.film import Film, Walker
from xuhogg.training import Settings
from xuhogg.walks import find_walks

FILM = Film([Walker(frames=50)], Camera(101, 161, zoom=2), fps=30)


@pytest.fixture(scope="module")
def clip(tmp_path_factory):
    return save(tmp_path_factory.mktemp("clip") / "a wälk.mp4", FILM, fps=30)


def assert_tracked(out):
    rows = np.loadtxt(out / "tracks.txt", delimiter=",")
    assert rows[:, 0].tolist() == list(range(1, 51))
    assert (rows[:, [1, 6, 7, 8, 9]] == [1, 1, -1, -1, -1]).all()
    ious = [overlaps(FILM.boxes(t), {1: row[2:6] - (1, 1, 0, 0)}) for t, row in enumerate(rows)]
    assert np.mean(ious) > 0.6


def test_text_and_overlay_cover_every_frame(clip, tmp_path):
    assert main(["track", clip, "--out", str(tmp_path)]) == 0
    assert_tracked(tmp_path)
    overlay = Video(tmp_path / "overlay.mp4")
    assert (overlay.count, overlay.height, overlay.width, overlay.fps) == (50, 101, 161, 30)
    drawn = np.abs(list(overlay)[25].astype(int) - FILM[25]).max(axis=2) > 60
    assert 80 < drawn.sum() < 1500


def test_a_folder_of_images_with_the_kalman_filter(tmp_path):
    for t, frame in enumerate(FILM):
        iio.imwrite(tmp_path / f"{t}.png", frame)
    assert main(["track", str(tmp_path), "--kalman", "--out", str(tmp_path / "out")]) == 0
    assert_tracked(tmp_path / "out")


def test_a_model_of_ones_own(clip, tmp_path):
    model, _ = fit_paper(find_walks(FILM.masks()), Settings(epochs=40, starts=1))
    save_model(tmp_path / "own.npz", model)
    assert main(["track", clip, "--model", str(tmp_path / "own.npz"), "--out", str(tmp_path)]) == 0
    assert_tracked(tmp_path)


def test_another_detectors_boxes_are_linked_and_scored(clip, tmp_path, capsys):
    rows = [(t + 1, 1, *(FILM.boxes(t)[0] + (1, 1, 0, 0)), 1) for t in range(50)]
    np.savetxt(truth := str(tmp_path / "gt.txt"), rows, "%g", ",")
    np.savetxt(boxes := str(tmp_path / "det.txt"), rows[:20] + rows[26:], "%g", ",")
    options = "--detections", boxes, "--truth", truth, "--no-overlay"
    assert main(["track", clip, "--out", str(tmp_path / "out"), *options]) == 0
    assert_tracked(tmp_path / "out")
    assert not (tmp_path / "out/overlay.mp4").exists()
    words = capsys.readouterr().out.split("switches")[1].split()
    assert float(words[0]) > 0.9 and float(words[1]) > 0.9


def test_a_truth_that_ends_early_is_also_scored_alone(clip, tmp_path, capsys):
    np.savetxt(truth := str(tmp_path / "gt.txt"), [(t, 1, *FILM.boxes(t)[0]) for t in range(20)])
    assert main(["track", clip, "--out", str(tmp_path), "--truth", truth, "--no-overlay"]) == 0
    assert float(capsys.readouterr().out.split("after 20 frames. On those: MOTA ")[1][:5]) > 0.7


def test_a_detector_of_ones_own_is_used(clip, tmp_path, capsys):
    blind = load_detector()
    blind["head.b"][HEAT] = -100
    save_detector(path := str(tmp_path / "blind.npz"), blind)
    assert main(["track", clip, "--detector", path, "--out", str(tmp_path)]) == 1
    assert "no walker" in capsys.readouterr().err


def test_no_walker_is_said_plainly_and_harms_no_earlier_result(tmp_path, capsys):
    empty = save(tmp_path / "empty.mp4", np.full((9, 40, 60, 3), 128, np.uint8))
    (tmp_path / "tracks.txt").write_text("earlier")
    assert main(["track", empty, "--out", str(tmp_path)]) == 1
    assert "empty.mp4: no walker" in capsys.readouterr().err
    assert sorted(path.name for path in tmp_path.iterdir()) == ["empty.mp4", "tracks.txt"]
    assert (tmp_path / "tracks.txt").read_text() == "earlier"


def test_the_input_is_never_overwritten(clip, tmp_path, capsys):
    (tmp_path / "overlay.mp4").write_bytes(Path(clip).read_bytes())
    assert main(["track", str(tmp_path / "overlay.mp4"), "--out", str(tmp_path)]) == 1
    assert "is also an input" in capsys.readouterr().err
