"""A trembling camera is steadied. A moving one is followed by `track`, and refused by the rest."""

import numpy as np
import pytest

from tests.xuhogg.tracking.scenes import MODEL, save, scores
from xuhogg.__main__ import main
from xuhogg.inputs import read_walks
from xuhogg.synthetic import Camera, Film, Walker
from xuhogg.tracking.registration import displacement, keyframe, register, warp
from xuhogg.tracking.stream import track

RNG = np.random.default_rng(0)
WALL = RNG.integers(60, 200, (30, 60, 3), np.uint8).repeat(6, axis=0).repeat(6, axis=1)
FILM = Film([Walker(frames=40, speed=1)], Camera(180, 360, zoom=1.7), fps=10)
FRAMES = [np.uint8(frame * (0.8 + WALL[..., :1] / 1000)) for frame in FILM]
TREMOR = RNG.integers(-2, 3, (40, 2))
LATE_PAN = np.outer(np.maximum(np.arange(40) - 28, 0), (4, 0))
KNOCK = np.outer(np.arange(40) > 35, (12, 12))


def views(moves):
    return [f[15 + y : 165 + y, 50 + x : 300 + x].copy() for f, (x, y) in zip(FRAMES, moves)]


@pytest.mark.parametrize("a, b", [(1, 0), (1, 0.6 - 1.3j), (1, 25 + 9j), (1.01 + 0.01j, -2)])
def test_the_motion_is_found_past_a_walker_and_a_change_of_light(a, b):
    M = np.array([[a.real, -a.imag, b.real], [a.imag, a.real, b.imag], [0, 0, 1]])
    after = np.uint8(0.8 * warp(WALL, M, WALL))
    after[20:160, 100:160] = WALL[:140, :60]
    assert displacement(register(keyframe(WALL), after) @ np.linalg.inv(M), WALL.shape) < 0.5


def test_a_bare_wall_tells_nothing():
    bare = np.full_like(WALL, 128)
    assert register(keyframe(bare), bare) is None


def test_neither_noise_nor_a_large_walker_before_it_is_the_cameras_motion():
    before, after = np.full((2, *WALL.shape), 128, np.uint8)
    before[:, 100:220] = after[:, 112:232] = WALL[:, :120]
    assert register(keyframe(before), after) is None
    before, after = np.random.default_rng(0).integers(90, 170, (2, *WALL.shape), np.uint8)
    assert register(keyframe(before), after) is None


@pytest.mark.parametrize("moves", [TREMOR, LATE_PAN, KNOCK], ids=["tremor", "pan", "knock"])
def test_the_tracker_follows_through_any_of_them(moves):
    truth = [{0: FILM.boxes(t)[0] - (50 + x, 15 + y, 0, 0)} for t, (x, y) in enumerate(moves)]
    assert scores(truth, track(views(moves), MODEL), (150, 250)).IDF1 > 0.9


@pytest.mark.slow
def test_a_tremor_does_not_reach_the_walk(tmp_path):
    (steady,) = read_walks(save(tmp_path / "steady.mp4", views(0 * TREMOR)))
    assert (
        main(["segment", save(tmp_path / "a.mp4", views(TREMOR)), "--out", f"{tmp_path}/a.npz"])
        == 0
    )
    for name in ("a.mp4", "a.npz"):
        (shaken,) = read_walks(tmp_path / name)
        offsets = (shaken.controls - steady.controls).mean(axis=1)
        assert np.median(np.abs(np.diff(offsets, axis=0))) < 0.3


@pytest.mark.parametrize("command", ["segment", "train"])
@pytest.mark.parametrize("moves", [LATE_PAN, KNOCK], ids=["pan", "knock"])
def test_a_late_move_is_refused_and_nothing_written(command, moves, tmp_path, capsys):
    video = save(tmp_path / "moved.mp4", views(moves))
    assert main([command, video, "--out", str(tmp_path / "out.npz")]) == 1
    assert "moved.mp4: the camera moves (" in capsys.readouterr().err
    assert [path.name for path in tmp_path.iterdir()] == ["moved.mp4"]


def test_a_cut_to_another_view_is_refused(tmp_path, capsys):
    video = save(tmp_path / "cut.mp4", views(0 * KNOCK) + [255 - WALL[:150, :250]] * 20)
    assert main(["segment", video, "--out", str(tmp_path / "out.npz")]) == 1
    assert "the camera moves" in capsys.readouterr().err
