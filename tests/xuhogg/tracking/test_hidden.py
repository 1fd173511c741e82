"""What `xuhogg train` learns from: whole people, and nothing else."""

from dataclasses import replace

import numpy as np
import pytest

import xuhogg
from tests.xuhogg.tracking.scenes import save
from xuhogg.__main__ import main
from xuhogg.inputs import read_walks, read_whole_walks
from xuhogg.synthetic import Camera, Film, Walker, training_film
from xuhogg.tracking.hidden import partly_hidden
from xuhogg.walks import find_walks

FILM = Film([Walker(frames=50, speed=1.1)], Camera(120, 300, zoom=1.8), fps=10)
MASKS = np.array(list(FILM.masks()))
SCREENS = {
    "pillar": np.s_[:, :, 140:156],
    "wall": np.s_[:, 62:, 110:190],
    "sign": np.s_[:, :50, 130:180],
}


def assert_left_out(walks, share_hidden):
    kept = np.concatenate([walk.frames for walk in walks])
    assert share_hidden[kept].max() < 0.2
    assert np.isin(np.flatnonzero(share_hidden == 0), kept).mean() > 0.6


def test_nothing_is_hidden_in_the_papers_eight_walks():
    assert not any(partly_hidden(walk).any() for walk in find_walks(training_film().masks()))


@pytest.mark.parametrize("screen", SCREENS)
@pytest.mark.parametrize("source", ["masks.npz", "video.mp4"])
@pytest.mark.slow
def test_frames_behind_anything_are_left_out(screen, source, tmp_path):
    masks, frames = MASKS.copy(), np.array(list(FILM))
    masks[SCREENS[screen]], frames[SCREENS[screen]] = False, (90, 130, 90)
    np.savez(tmp_path / "masks.npz", masks=masks)
    save(tmp_path / "video.mp4", frames)
    walks, hidden = read_whole_walks(tmp_path / source)
    assert hidden > 0
    assert_left_out(walks, 1 - masks.sum(axis=(1, 2)) / MASKS.sum(axis=(1, 2)))


@pytest.mark.slow
def test_two_people_who_cross_are_not_one_shape(tmp_path):
    other = Walker((0, 0.6), 180, 50, speed=1.1, height=1.6, shirt=(30, 110, 150))
    film = replace(FILM, walkers=[*FILM.walkers, other])
    walks, _ = read_whole_walks(save(tmp_path / "two.mp4", film))
    joined = [t for t in range(50) if np.all(list(film.silhouettes(t).values()), axis=0).any()]
    assert joined and not np.isin(joined, np.concatenate([walk.frames for walk in walks])).any()


@pytest.mark.slow
def test_legs_that_are_never_seen_are_refused_even_through_segments_file(tmp_path, capsys):
    frames = np.array(list(FILM))
    frames[:, 64:] = 90, 130, 90
    video, masks = save(tmp_path / "hedge.mp4", frames), str(tmp_path / "hedge.npz")
    assert main(["segment", video, "--out", masks]) == 0
    for path in (video, masks):
        assert main(["train", path, "--out", str(tmp_path / "model.npz")]) == 1
        assert "partly hidden" in capsys.readouterr().err
        with pytest.raises(ValueError, match="full view"):
            xuhogg.train(read_walks(path))


def test_train_says_how_many_it_left_out(tmp_path, capsys):
    masks = MASKS.copy()
    masks[SCREENS["wall"]] = False
    np.savez(path := tmp_path / "wall.npz", masks=masks)
    options = ["--method", "paper", "--epochs", "5", "--out", str(tmp_path / "model.npz")]
    assert main(["train", str(path), *options]) == 0
    assert f"left out {read_whole_walks(path)[1]} frames" in capsys.readouterr().out


@pytest.mark.slow
def test_a_larger_moving_thing_is_no_walker_except_to_the_papers_method(tmp_path):
    frames = np.array(list(FILM))
    for t, frame in enumerate(frames):
        frame[88:116, 230 - 4 * t : 290 - 4 * t] = 20, 20, 160
    video = save(tmp_path / "crate.mp4", frames)
    for method, upright in (("improved", True), ("paper", False)):
        sizes = np.concatenate([np.ptp(w.controls, axis=1) for w in read_walks(video, method)])
        assert (np.median(sizes[:, 1] / sizes[:, 0]) > 1) == upright


@pytest.mark.slow
def test_real_walks_in_full_view_are_kept_whole(data):
    for path in (data / "walks/weizmann").glob("*walk*.npz"):
        assert read_whole_walks(path)[1] == 0
