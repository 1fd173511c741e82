"""Silhouettes and walks from the files that users bring."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from labkit.command import progress
from labkit.errors import InputError
from labkit.video import Video
from xuhogg import silhouette
from xuhogg.masks import load_masks
from xuhogg.tracking.hidden import MarkedWalk, in_full_view
from xuhogg.tracking.segmentation import MovingCameraError, Silhouettes, find_silhouettes
from xuhogg.tracking.video import frame_rate
from xuhogg.walks import SHORTEST, Walk, find_walks

METHODS = ("improved", "paper")
PIXELS = 1_000_000  # in a frame that the default method segments, at most
LABELS = 50, 85, 170  # CDnet's greys for a shadow, and for what is not scored or not known


def check_method(method: str) -> None:
    if method not in METHODS:
        raise InputError(f"the method must be 'improved' or 'paper', not {method!r}")


def read_walks(path: Path | str, method: str = "improved") -> list[Walk]:
    """Every pass across the view in a video, an .npz of masks or a folder of mask images."""
    return long_enough(path, read_passes(path, method))


def read_whole_walks(path: Path | str, method: str = "improved") -> tuple[list[Walk], int]:
    """The same without the frames in which the walker is partly hidden, and the number of those."""
    passes = read_passes(path, method)
    walks = [part for walk in passes for part in in_full_view(walk)]
    hidden = sum(len(walk.frames) for walk in passes) - sum(len(walk.frames) for walk in walks)
    if hidden and all(len(walk.frames) < SHORTEST for walk in walks):
        raise InputError(
            f"{path}: the walker is partly hidden in {hidden} frames, "
            f"and never in full view for {SHORTEST} in a row; film one person, from head to foot"
        )
    return long_enough(path, walks), hidden


def read_passes(path: Path | str, method: str) -> list[Walk]:
    """Walks of any length, less the camera's tremor, and marked where they are partly hidden."""
    shifts, flags = [], []

    def masks() -> Iterator[np.ndarray]:
        for found in read_silhouettes(path, method):
            shifts.append(found.shift)
            flags.append(found.hidden)
            yield found.mask

    walks, tremor, hidden = find_walks(masks(), shortest=1), np.array(shifts), np.array(flags)
    return [
        MarkedWalk(w.frames, w.controls - tremor[w.frames, None], hidden[w.frames]) for w in walks
    ]


def long_enough(path: Path | str, walks: list[Walk]) -> list[Walk]:
    longest = max((len(walk.frames) for walk in walks), default=0)
    if longest == 0:
        raise InputError(f"{path}: no walker found who is wholly inside the picture")
    if longest < SHORTEST:
        raise InputError(
            f"{path}: the walk is too short: the walker is wholly in view for {longest} "
            f"frames in a row, and one pattern needs {SHORTEST}"
        )
    return [walk for walk in walks if len(walk.frames) >= SHORTEST]


def read_silhouettes(path: Path | str, method: str = "improved") -> Iterator[Silhouettes]:
    """Frame by frame: masks are read as they are, and pictures are segmented."""
    check_method(method)
    if Path(path).suffix.lower() == ".npz":
        return (replace(found, mask=as_mask(found.mask)) for found in load_masks(Path(path)))
    video = Video(path)
    if video.files and all(map(is_mask, video)):
        return (Silhouettes(as_mask(light_on_dark(unlabelled(f)))) for f in Watched(video))
    return segment_video(video, method)


def segment_video(video: Video, method: str) -> Iterator[Silhouettes]:
    if method == "paper":
        yield from map(Silhouettes, silhouette.segment(Watched(video)))
        return
    k = int(np.ceil((video.height * video.width / PIXELS) ** 0.5))
    size = -(-video.height // k), -(-video.width // k)

    def read(every: int) -> Iterable[np.ndarray]:
        return progress(video.frames(every, size), video.path.name, -(-video.count // every))

    try:
        yield from find_silhouettes(read, video.count, frame_rate(video), video.shape)
    except MovingCameraError as error:
        raise InputError(f"{video.path}: {error}") from None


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


def unlabelled(image: np.ndarray) -> np.ndarray:
    return np.where(np.isin(image, LABELS), 0, image)


def as_mask(image: np.ndarray) -> np.ndarray:
    """The brightest pixels, so that 0/1 and 0/255 read alike."""
    if image.dtype == bool:
        return image
    return unlabelled(image) > 0.7 * np.nanmax(image, initial=0)


@dataclass
class Watched:
    """A video that shows a progress bar each time it is read."""

    video: Video

    def __iter__(self) -> Iterator[np.ndarray]:
        frames: Iterable[np.ndarray] = progress(self.video, self.video.path.name, self.video.count)
        return iter(frames)
