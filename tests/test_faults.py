"""Files as users bring them, and faults, through the commands of both systems."""

import os
import shlex
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from labkit.archive import save_model
from labkit.errors import InputError
from labkit.files import writing
from labkit.video import write_video
from marvin import Tracker
from marvin.__main__ import main as marvin
from xuhogg.__main__ import main as xuhogg
from xuhogg.inputs import read_silhouettes
from xuhogg.synthetic import Camera, Film, Walker

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")

TRAIN = "xuhogg train --method paper --epochs 20"
XUHOGG_READERS = [
    "xuhogg segment {} --out out/masks.npz",
    "xuhogg segment {} --out out/masks.npz --method paper",
    TRAIN + " {} --out out/model.npz",
    "xuhogg states xuhogg.npz {}",
    "xuhogg predict xuhogg.npz {} --bridge 3",
    "xuhogg evaluate xuhogg.npz {}",
    "xuhogg track {} --out out",
]
MARVIN_READERS = [
    "marvin track {} --box 0,0,1,1 --out out",
    "marvin track {} --box 0,0,1,1 --out out --method paper",
    "marvin live --video {} --model marvin.npz --no-window --fps 1000 --out out",
]
MODEL_READERS = [
    "xuhogg states {} masks.npz",
    "xuhogg predict {} masks.npz",
    "xuhogg evaluate {} masks.npz",
    "xuhogg track walk.mp4 --model {} --out out",
    "xuhogg gradcheck {}",
    "marvin track walk.mp4 --model {} --out out",
    "marvin live --video walk.mp4 --model {} --no-window --out out",
    "marvin gradcheck {}",
]


def run(line):
    program, *argv = shlex.split(line)
    try:
        return {"xuhogg": xuhogg, "marvin": marvin}[program](argv)
    except SystemExit as stop:
        return stop.code


def read_masks(path):
    return [found.mask for found in read_silhouettes(path)]


def save_images(folder, images, suffix="png"):
    Path(folder).mkdir(parents=True)
    for number, image in enumerate(images, 1):
        image = Image.fromarray(image) if isinstance(image, np.ndarray) else image
        image.save(f"{folder}/{number}.{suffix}")


def on_disk(folder="."):
    return {path: path.is_file() and path.read_bytes() for path in Path(folder).rglob("*")}


@pytest.fixture(scope="module")
def frames():
    return list(Film([Walker(frames=14, speed=2.5)], Camera(height=120, width=200)))


@pytest.fixture(scope="module")
def originals(tmp_path_factory, frames):
    folder = tmp_path_factory.mktemp("originals")
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(folder)
        with write_video("walk.mp4", 12.5) as add:
            for frame in frames:
                add(frame)
        assert run("xuhogg segment walk.mp4 --out masks.npz") == 0
        assert run(f"{TRAIN} masks.npz --out xuhogg.npz") == 0
        Tracker(method="paper").save("marvin.npz")
    return folder


@pytest.fixture(autouse=True)
def student_folder(originals, tmp_path, monkeypatch):
    """Each test works on its own copy, under a name with a space and other alphabets."""
    monkeypatch.chdir(shutil.copytree(originals, tmp_path / "Zoë's 步行 [1] %d"))


@pytest.fixture
def refused(capsys):
    """Checks that a command fails in one line with these words, and changes nothing on disk."""

    def check(line, words):
        before = on_disk()
        assert run(line), line
        (message,) = capsys.readouterr().err.splitlines()
        assert words in message and on_disk() == before, line

    return check


@pytest.mark.parametrize(
    "spoil, cause",
    [
        (lambda video: b"", "the file is empty"),
        (lambda video: video[: len(video) // 2], "the video is truncated"),
        (lambda video: Path("marvin.npz").read_bytes(), ""),
    ],
    ids=["empty", "truncated", "wrong kind"],
)
def test_every_command_refuses_a_bad_video(refused, spoil, cause):
    Path("bad.mp4").write_bytes(spoil(Path("walk.mp4").read_bytes()))
    for line in XUHOGG_READERS + MARVIN_READERS:
        refused(line.format("bad.mp4"), f"bad.mp4: {cause}")


@pytest.mark.parametrize("shape", [(1, 40, 60), (3, 1, 1), (3, 2, 300)], ids=str)
def test_one_frame_or_tiny_ones_hold_no_walker_but_marvin_runs(refused, shape):
    save_images("tiny", np.random.default_rng(0).integers(0, 256, (*shape, 3), np.uint8))
    for line in XUHOGG_READERS:
        refused(line.format("tiny"), "tiny: ")
    assert [run(line.format("tiny")) for line in MARVIN_READERS] == [0, 0, 0]


@pytest.mark.parametrize("line", MODEL_READERS)
def test_every_command_refuses_a_bad_model(refused, line):
    own, other = ("xuhogg", "marvin") if line.startswith("xuhogg") else ("marvin", "xuhogg")
    arrays = dict(np.load(f"{own}.npz"))
    Path("cut.npz").write_bytes(Path(f"{own}.npz").read_bytes()[:-100])
    np.savez("newer.npz", **{**arrays, "format_version": 2})
    np.savez("absurd.npz", **{**arrays, "W": np.full(arrays["W"].shape, 1e200)})
    causes = {
        "cut.npz": "not a readable",
        "newer.npz": "model format 2 needs a newer",
        "absurd.npz": "the model's 'W' has diverged",
        "masks.npz": "not a model file",
        f"{other}.npz": f"this is a {other} model",
    }
    for name, cause in causes.items():
        refused(line.format(name), f"{name}: {cause}")


@pytest.mark.parametrize(
    "line, words",
    [
        (f"{TRAIN} masks.npz --out work.ipynb", "work.ipynb: exists"),
        (f"{TRAIN} masks.npz --out marvin.npz", "marvin.npz: exists"),
        (f"{TRAIN} --out masks.npz model.npz", "masks.npz: exists"),  # as --out *.npz expands
        (f"{TRAIN} masks.npz --out masks.npz", "masks.npz: is also an input"),
        (f"{TRAIN} masks.npz --out masks.npz/a/b.npz", "masks.npz: is a file"),
        (f"{TRAIN} masks.npz --out new.npz --rate 1e300", "diverged"),
        (f"{TRAIN} masks.npz --out new.npz --epochs {10**30}", "too large"),
        ("xuhogg train drawn --out new.npz --relevance drawn/1.png", "1.png: is also an input"),
        ("xuhogg segment walk.mp4 --out xuhogg.npz", "xuhogg.npz: exists"),
        ("xuhogg segment walk.mp4 --out model.npz", "model.npz: exists"),
        (f"xuhogg predict xuhogg.npz masks.npz --steps {10**15}", "too short"),
        ("xuhogg track walk.mp4 --out work.ipynb", "work.ipynb: is a file"),
        ("xuhogg demo --out .", "model.npz: exists"),
        ("marvin track walk.mp4 --box 1,1,9,9 --out .", "model.npz: exists"),
        (f"marvin track walk.mp4 --box 1,1,9,9 --out out --stop {10**30}", "too large"),
        ("marvin track walk.mp4 --box 0.4,0.2,0.1,0.2 --out out", "in pixels"),
        ("marvin track walk.mp4 --truth fractions.txt --stop 2 --out out", "in pixels"),
        ("marvin live --video walk.mp4 --no-window --out work.ipynb", "work.ipynb: is a file"),
    ],
)
def test_a_slip_is_one_line_and_harms_nothing(refused, line, words):
    masks = np.load("masks.npz")["masks"]
    Path("work.ipynb").write_text("{}")
    Path("fractions.txt").write_text("0.4 0.2 0.1 0.2\n" * 2)
    np.savez("model.npz", masks=masks)  # a student's own masks
    save_images("drawn", masks[:1])
    refused(line, words)


def test_an_error_never_names_a_draft():
    with pytest.raises(InputError, match=r"^new\.npz: "), writing("new.npz") as (draft,):
        save_model(draft, "marvin", {"W": np.array([np.nan])})


@pytest.mark.parametrize(
    "line",
    [
        "xuhogg segment walk.mp4 --out out/masks.npz",
        "xuhogg train masks.npz --out out/model.npz --seed 3",
        f"{TRAIN} masks.npz --out out/model.npz --seed 3",
        "xuhogg track walk.mp4 --out out",
        "marvin track walk.mp4 --box 60,30,12,12 --out out --seed 3",
        "marvin track walk.mp4 --box 60,30,12,12 --out out --seed 3 --method paper",
    ],
)
@pytest.mark.slow
def test_a_second_run_replaces_the_first_with_the_same_bytes(line):
    assert run(line) == 0
    first = on_disk("out")
    assert run(line) == 0
    assert on_disk("out") == first


def with_palette(mask):
    image = Image.fromarray(mask.astype(np.uint8))
    image.putpalette([0, 0, 0, 0, 128, 0])
    return image


@pytest.mark.parametrize(
    "suffix, convert",
    [
        ("png", lambda mask: mask),
        ("png", np.uint8),
        ("png", np.uint16),
        ("png", with_palette),
        ("png", lambda mask: ~mask),
        ("jpg", lambda mask: np.uint8(mask) * 255),
        ("npz", lambda masks: masks * 255),
        ("npz", np.float16),
        ("npz", np.asfortranarray),
        ("npz", lambda masks: np.where(masks, 1.0, np.nan)),
    ],
    ids=["bits", "0/1", "16-bit", "palette", "black on white", "JPEG", "int", "float", "F", "NaN"],
)
def test_masks_read_alike_however_they_were_saved(suffix, convert):
    masks = np.load("masks.npz")["masks"][[7, 7, 7]]  # standing still, so segmenting would fail
    if suffix == "npz":
        np.savez("mine.npz", masks=convert(masks))
    else:
        save_images(f"mine.{suffix}", map(convert, masks), suffix)
    assert masks.any() and np.array_equal(list(read_masks(f"mine.{suffix}")), masks)


def test_a_cdnet_folder_as_downloaded(frames):
    save_images("cdnet/input", frames)
    save_images("plain", frames)
    masks = np.load("masks.npz")["masks"]
    save_images("cdnet/groundtruth", np.where(masks, 255, 85).astype(np.uint8))
    Image.fromarray(masks[0]).save("cdnet/ROI.bmp")
    Path("cdnet/temporalROI.txt").write_text("1 14")
    assert np.array_equal(list(read_masks("cdnet")), list(read_masks("plain")))
    assert np.array_equal(list(read_masks("cdnet/groundtruth")), masks)


@pytest.mark.parametrize("label", [50, 85, 170])
def test_cdnets_labels_in_a_frame_without_a_person_are_nobody(label):
    masks = np.load("masks.npz")["masks"]
    images = np.uint8([*(label * masks), *(label * ~masks), 255 * masks[7]])
    save_images("truth", images)
    np.savez("truth.npz", masks=images)
    for path in ("truth", "truth.npz"):
        assert np.flatnonzero(np.any(read_masks(path), axis=(1, 2))).tolist() == [len(images) - 1]


def test_a_name_that_the_terminal_cannot_spell():
    video = Path("walk.mp4").rename("步行.MOV").absolute()
    command = [sys.executable, "-m", "xuhogg", "segment", video, "--out", "步行.npz"]
    subprocess.run(command, env={**os.environ, "PYTHONIOENCODING": "cp1252"}, check=True)
    assert Path("步行.npz").read_bytes() == Path("masks.npz").read_bytes()


@pytest.mark.slow
@pytest.mark.skipif(os.name != "posix", reason="sends a signal to a process group")
@pytest.mark.parametrize("line", ["xuhogg track", "marvin track --box 60,30,12,12"])
def test_ctrl_c_in_mid_video_leaves_the_earlier_results(frames, line):
    with write_video("long.mp4", 12.5) as add:
        for frame in frames * 30:
            add(frame)
    Path("overlay.mp4").write_text("earlier")
    before = on_disk()
    usual = signal.signal(signal.SIGINT, signal.default_int_handler)  # "ignore" would be inherited
    process = subprocess.Popen(
        [sys.executable, "-m", *line.split(), "long.mp4", "--out", "."],
        stderr=subprocess.PIPE,
        start_new_session=True,
    )
    signal.signal(signal.SIGINT, usual)
    while process.poll() is None and not any(Path().glob("..overlay.*")):
        time.sleep(0.01)
    os.killpg(process.pid, signal.SIGINT)  # as a terminal does: FFmpeg gets it too
    assert process.communicate()[1].decode() == f"{line.split()[0]}: interrupted\n"
    assert process.returncode == 130 and on_disk() == before
