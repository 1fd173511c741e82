"""Find people of every size: run the net over a pyramid, and merge what its cells say."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from PIL import Image

from labkit.boxes import cut_to_image
from labkit.resize import resize
from xuhogg.detector import outputs as out
from xuhogg.detector.detection import FINE, SMOOTH, Detection, silhouette_logits
from xuhogg.detector.net import Weights, infer
from xuhogg.detector.suppression import suppress

PIXELS = 250_000  # in the pyramid's base, at most
FAINTEST = 0.2  # cells with less heat are not read
OVERLAP = 0.45  # the IoU at which two boxes are one person
SMALLEST = 40  # pixels on the shorter side of the pyramid's top
MOST = 3000  # cells that are read in one picture


@dataclass(frozen=True)
class View:
    """What the net says about one copy of the picture."""

    z: np.ndarray  # (h, w, OUTPUTS)
    scale: np.ndarray  # (2,): the picture's pixels to one of this copy's, in x and y
    top: int  # the row of this copy at which z begins

    @cached_property
    def matte(self) -> Image.Image:
        h, w, _ = self.z.shape
        parts = self.z[..., out.MATTE].reshape(h, w, out.PARTS, out.PARTS)
        return Image.fromarray(parts.swapaxes(1, 2).reshape(h * out.PARTS, -1))

    def matte_under(self, box: np.ndarray) -> np.ndarray:
        """Its logits on the FINE grid over a box in the picture; 0 beyond the edge."""
        corners = np.array([box[:2], box[:2] + box[2:]]) / self.scale - (0, self.top)
        extent = (corners.ravel() * out.PARTS / out.CELL).tolist()
        return np.asarray(self.matte.transform(FINE[::-1], Image.Transform.EXTENT, extent, SMOOTH))


def working_size(height: int, width: int) -> tuple[int, int]:
    """The height and width at which a picture is searched."""
    scale = min((PIXELS / (height * width)) ** 0.5, 1)
    return max(int(scale * height), 1), max(int(scale * width), 1)


def shrink(frame: np.ndarray) -> np.ndarray:
    size = working_size(*frame.shape[:2])
    if size == frame.shape[:2]:
        return frame
    return np.asarray(Image.fromarray(frame).resize(size[::-1], Image.Resampling.HAMMING))


def pyramid(channels: np.ndarray) -> Iterator[np.ndarray]:
    """The picture at 1, 1/2, 1/4, ... of its size. An odd last row or column is dropped."""
    yield channels
    while min(channels.shape[:2]) >= 2 * SMALLEST:
        h, w = len(channels) // 2, channels.shape[1] // 2
        channels = resize(channels[: 2 * h, : 2 * w], h, w)
        yield channels


def look(
    weights: Weights,
    channels: np.ndarray,
    shape: tuple[int, ...],
    band: tuple[float, float] = (0, np.inf),
) -> list[View]:
    """A view for each level. `channels`, (h, w, 5), show a picture whose own shape is `shape`.

    The base, which is most of the work, is searched only between the two rows of `band`.
    """
    scale, levels = np.divide(shape[:2], channels.shape[:2])[::-1], list(pyramid(channels))
    top, bottom = np.clip(band, 0, len(channels)).astype(int) if levels[1:] else (0, len(channels))
    levels[0] = channels[top:bottom]
    return [
        View(infer(weights, out.to_input(level)[None])[0], scale * 2**k, top * (k == 0))
        for k, level in enumerate(levels)
        if len(level)
    ]


def read_out(
    views: Sequence[View], shape: tuple[int, ...], least: float, outlined: float = 0.0
) -> list[Detection]:
    """The people who score at least `least`, surest first. From `outlined` up they get outlines."""
    said, found, source = [], [], []
    for view in views:
        cells = np.nonzero(out.sigmoid(view.z[..., out.HEAT]) > min(FAINTEST, least))
        said.append(view.z[cells])
        boxes = out.decode_boxes(said[-1][:, out.BOX], out.cell_centres(*cells) + (0, view.top))
        found.append(boxes * np.tile(view.scale, 2))
        source += [view] * len(boxes)
    z, boxes = np.concatenate(said), np.concatenate(found)
    heat = out.sigmoid(z[:, out.HEAT])
    hottest = np.argsort(-heat)[:MOST]

    people = []
    for group in suppress(cut_to_image(boxes[hottest], shape), heat[hottest], OVERLAP):
        group = hottest[group]
        if (score := float(heat[group[0]])) < least:
            break
        votes = heat[group] ** 3 / np.sum(heat[group] ** 3)
        box, mean, view = votes @ boxes[group], votes @ z[group], source[group[0]]
        logits = None
        if score >= outlined:
            logits = silhouette_logits(mean[out.SHAPE].reshape(out.GRID), view.matte_under(box))
        people.append(Detection(box, score, shape, float(out.sigmoid(mean[out.VISIBLE])), logits))
    return people
