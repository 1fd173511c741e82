"""Silhouettes and walks from the files that users bring."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from labkit.archive import load_arrays, require
from labkit.command import progress
from labkit.errors import InputError
from labkit.video import Video
from xuhogg import silhouette
from xuhogg.tracking import segmentation
from xuhogg.tracking.steadiness import naming
from xuhogg.walks import SHORTEST, Walk, find_walks

METHODS = ("improved", "paper")


def read_walks(path: Path | str, method: str = "improved") -> list[Walk]:
    """Every pass across the view in a video, an .npz of masks or a folder of mask images."""
    walks = find_walks(read_masks(path, method), shortest=1)
    longest = max((len(walk.frames) for walk in walks), default=0)
    if longest == 0:
        raise InputError(f"{path}: no walker found who is wholly inside the picture")
    if longest < SHORTEST:
        raise InputError(
            f"{path}: the walk is too short: the walker is wholly in view for {longest} "
            f"frames in a row, and one pattern needs {SHORTEST}"
        )
    return [walk for walk in walks if len(walk.frames) >= SHORTEST]


def read_masks(path: Path | str, method: str = "improved") -> Iterator[np.ndarray]:
    """One mask per frame, bool (H, W): read as it is, or segmented if the frames are pictures."""
    if Path(path).suffix.lower() == ".npz":
        arrays = load_arrays(path)
        require(path, arrays, {"masks": (None, None, None)})
        return map(as_mask, arrays["masks"])
    video = Video(path)
    if video.files and all(map(is_mask, video)):
        return (as_mask(light_on_dark(frame)) for frame in Watched(video))
    return segment_video(video, method)


def segment_video(video: Video, method: str) -> Iterator[np.ndarray]:
    with naming(video.path):
        if method == "paper":
            yield from silhouette.segment(Watched(video))
        else:
            yield from segmentation.segment(Watched(video), video.fps)


def is_mask(image: np.ndarray) -> bool:
    """Whether an RGB image is a few greys, nearly all black and white, or one colour on black."""
    grey = light_on_dark(image)
    shares = np.bincount(grey.ravel(), minlength=256) / grey.size
    levels = np.count_nonzero(shares)
    if (image == image[..., :1]).all():
        return bool(levels <= 5 or shares[16:240].sum() < 0.1)
    return bool(levels <= 2 and not np.median(image))


def light_on_dark(image: np.ndarray) -> np.ndarray:
    """Each pixel's brightest channel, (H, W), inverted if the picture is mostly light."""
    grey = np.maximum(np.maximum(image[..., 0], image[..., 1]), image[..., 2])
    return 255 - grey if grey.mean() > 127 else grey


def as_mask(image: np.ndarray) -> np.ndarray:
    """The brightest pixels, so 0/1 and 0/255 read alike, and CDnet's grey labels are off."""
    return image > 0.7 * np.nanmax(image, initial=0)


@dataclass
class Watched:
    """A video that shows a progress bar each time it is read."""

    video: Video

    def __iter__(self) -> Iterator[np.ndarray]:
        frames: Iterable[np.ndarray] = progress(self.video, self.video.path.name, self.video.count)
        return iter(frames)
