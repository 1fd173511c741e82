import numpy as np
import pytest

from labkit.video import write_video
from xuhogg.__main__ import main
from xuhogg.tracking.steadiness import MovingCameraError, has_moved, require_fixed

RNG = np.random.default_rng(0)
WALL = RNG.integers(0, 256, (50, 80, 3), np.uint8).repeat(3, axis=0).repeat(3, axis=1)
PAN = [(0, 3 * t) for t in range(20)]


def views(corners):
    return [WALL[top : top + 120, left : left + 160].copy() for top, left in corners]


@pytest.mark.parametrize("corners", [PAN, RNG.integers(0, 6, (20, 2))])
def test_a_pan_or_a_shake_is_refused(corners):
    with pytest.raises(MovingCameraError):
        require_fixed(views(corners))


def test_a_knock_is_noticed_and_forgiven():
    sample = views(10 * [(0, 0)] + 10 * [(9, 9)])
    assert has_moved(sample[9], sample[10])
    require_fixed(sample)


def test_a_tremor_a_change_of_light_and_a_large_walker_are_not_the_cameras_motion():
    assert not has_moved(*views([(0, 0), (1, 1)]))
    assert not has_moved(WALL, WALL // 2)
    before, after = np.full((2, 120, 160, 3), 128, np.uint8)
    before[10:110, 58:88] = after[10:110, 70:100] = WALL[:100, :30]
    assert not has_moved(before, after)


@pytest.mark.parametrize("command", ["track", "segment", "train"])
def test_the_commands_name_the_video_and_write_nothing(command, tmp_path, capsys):
    with write_video(tmp_path / "pan.mp4", 10) as add:
        for frame in views(PAN):
            add(frame)
    assert main([command, str(tmp_path / "pan.mp4"), "--out", str(tmp_path / "out.npz")]) == 1
    assert "pan.mp4: the camera moves" in capsys.readouterr().err
    assert [path.name for path in tmp_path.rglob("*") if path.is_file()] == ["pan.mp4"]
