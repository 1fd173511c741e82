import tracemalloc

import imageio.v3 as iio
import numpy as np
import pytest

from labkit.archive import save_arrays
from labkit.command import dispatch
from labkit.errors import InputError
from labkit.video import write_video
from tests.xuhogg.scenes import figure, film, worst_iou
from xuhogg.inputs import METHODS, read_walks
from xuhogg.masks import KIND
from xuhogg.walks import find_walks

PATH = range(15, 135, 10)
MASKS = np.array([figure(x) for x in PATH])


def save_folder(folder, images):
    folder.mkdir()
    for t, image in enumerate(images):
        iio.imwrite(folder / f"{t + 1}.png", image)
    return folder


def segment(*arguments):
    return dispatch("xuhogg", {"segment": ""}, ["segment", *map(str, arguments)])


@pytest.mark.parametrize("off, on", [(False, True), (0, 1), (0, 255), (0, 128), (50, 255)])
def test_masks_read_alike_however_they_are_saved(tmp_path, off, on):
    images = np.where(MASKS, on, off).astype(bool if on is True else np.uint8)
    np.savez(tmp_path / "walk.npz", masks=images)
    for path in (tmp_path / "walk.npz", save_folder(tmp_path / "mäsks 1", images)):
        (walk,) = read_walks(path)
        assert np.array_equal(walk.controls, find_walks(MASKS)[0].controls)


def test_masks_are_read_a_frame_at_a_time(tmp_path):
    masks = np.tile(MASKS.repeat(4, axis=1).repeat(4, axis=2), (15, 1, 1))
    np.savez_compressed(tmp_path / "long.npz", masks=masks)
    tracemalloc.start()
    walks = read_walks(tmp_path / "long.npz")
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert len(walks) == 15 and peak < masks.nbytes / 4


@pytest.mark.parametrize("grey", [False, True])
def test_a_folder_of_pictures_is_segmented(tmp_path, grey):
    (walk,) = read_walks(save_folder(tmp_path / "frames", film(PATH, grey=grey)))
    assert np.allclose(walk.controls, find_walks(MASKS)[0].controls, atol=0.5)


@pytest.mark.parametrize(
    "arrays, cause",
    [
        ({"masks": MASKS[:6]}, "too short.* 6 frames.* needs 7"),
        ({"masks": MASKS & False}, "no walker"),
        ({"masks": MASKS[:0]}, "no walker"),
        ({"masks": MASKS[:, :0]}, "no walker"),
        ({"masks": MASKS[:, :70]}, "wholly inside"),
        ({"masks": MASKS[0]}, "shape"),
        ({"frames": MASKS}, "no array named 'masks'"),
    ],
)
def test_unusable_masks_are_named(tmp_path, arrays, cause):
    np.savez(tmp_path / "walk.npz", **arrays)
    with pytest.raises(InputError, match=f"walk.npz: .*{cause}"):
        read_walks(tmp_path / "walk.npz")


@pytest.mark.parametrize("method", METHODS)
def test_segment_writes_masks_that_numpy_reads(tmp_path, method):
    with write_video(tmp_path / "walk.mp4", 25) as add:
        for frame in film(PATH, shadow=0.6):
            add(frame)
    assert segment(tmp_path / "walk.mp4", "--out", tmp_path / "m.npz", "--method", method) == 0
    masks = np.load(tmp_path / "m.npz")["masks"]
    assert masks.dtype == bool and worst_iou(masks, PATH) > 0.8


@pytest.mark.parametrize("name, cause", [("m.npz", "no walker"), ("m.mp4", "must end in .npz")])
def test_a_failed_segment_says_why_and_harms_nothing(tmp_path, capsys, name, cause):
    save_arrays(tmp_path / name, {"masks": np.ones((1, 2, 2), bool)}, KIND)
    earlier = (tmp_path / name).read_bytes()
    folder = save_folder(tmp_path / "still", film([50] * 4, noise=0))
    assert segment(folder, "--out", tmp_path / name) == 1
    (line,) = capsys.readouterr().err.splitlines()
    assert cause in line and (tmp_path / name).read_bytes() == earlier


@pytest.mark.slow
@pytest.mark.parametrize("method", METHODS)
def test_each_pass_of_the_grey_kth_video_is_a_walk(data, method):
    walks = read_walks(data / "walks/kth/person07_walking_d1_uncomp.avi", method)
    assert len(walks) == 4
    for walk in walks:
        heights = np.ptp(walk.controls[..., 1], axis=1)
        assert len(walk.frames) >= 28 and heights.min() > 0.88 * np.median(heights)
