"""The people in a single picture."""

from dataclasses import replace
from itertools import product

import numpy as np
from PIL import Image

from labkit.boxes import around, centres, cut_to_image, iou
from xuhogg.detector.detection import FINE, SMOOTH, Detection
from xuhogg.detector.net import Weights
from xuhogg.detector.outputs import sigmoid, stack_channels
from xuhogg.detector.search import look, read_out, shrink
from xuhogg.detector.storage import shipped_detector
from xuhogg.morphology import box_sum

COLOUR_WEIGHT, COLOUR_BIAS = 2.0, 0.3  # of the colours' log odds, beside the net's
HEIGHTS = 76, 96  # in pixels: where the net draws a person best
WORTH_REFINING = 0.3  # a score


def detect(
    image: np.ndarray, least: float = 0.5, detector: Weights | None = None
) -> list[Detection]:
    """The people in an RGB image, uint8 (H, W, 3), whose score is at least `least`, surest first.

    Each has a `.box` (x, y, w, h), a `.score` and an `.outline` (N, 2), in the image's pixels.
    """
    image = np.asarray(image)
    if image.dtype != np.uint8 or image.ndim != 3 or image.shape[2] != 3 or not image.size:
        raise ValueError(
            f"need an RGB image, uint8 (H, W, 3) pixels, not {image.dtype} {image.shape}"
        )
    if not 0 <= least <= 1:
        raise ValueError(f"`least` is a score from 0 to 1, not {least}")
    weights, picture = detector or shipped_detector(), Image.fromarray(image)
    people = read_out(look(weights, stack_channels(shrink(image)), image.shape), image.shape, least)
    return [refined(weights, picture, p) if p.score > WORTH_REFINING else p for p in people]


def refined(weights: Weights, picture: Image.Image, person: Detection) -> Detection:
    """Test-time augmentation: the mean of looks at the person alone, at two sizes and mirrored."""
    h = person.whole[3]
    x, y, w, high = cut_to_image(
        around(centres(person.whole), (1.3 * h, 1.6 * h)), person.image_shape
    )
    assert person.logits is not None
    boxes, logits = [person.whole], [person.logits]
    for height, mirrored in product(HEIGHTS, (False, True)):
        size = int(w * height / h) + 1, int(high * height / h) + 1
        crop = np.asarray(picture.resize(size, Image.Resampling.HAMMING, (x, y, x + w, y + high)))
        way = -1 if mirrored else 1
        view = look(weights, stack_channels(crop[:, ::way]), (high, w))[0]
        for again in read_out([view], (high, w), WORTH_REFINING):
            left, top, wide, tall = again.whole
            box = np.array([x + (w - left - wide if mirrored else left), y + top, wide, tall])
            if again.logits is not None and iou(box[None], person.whole[None]) > 0.5:
                boxes.append(box)
                logits.append(again.logits[:, ::way])
                break
    box = np.mean(boxes, axis=0)
    mean = np.mean([regridded(z, old, box) for z, old in zip(logits, boxes)], axis=0)
    return replace(person, whole=box, logits=mean + colour_evidence(picture, box, mean))


def regridded(logits: np.ndarray, old: np.ndarray, new: np.ndarray) -> np.ndarray:
    """Logits over the box `old`, on the same grid over the box `new`."""
    corners = (np.array([new[:2], new[:2] + new[2:]]) - old[:2]) / old[2:] * FINE[::-1]
    image = Image.fromarray(logits)
    extent = corners.ravel().tolist()
    return np.asarray(
        image.transform(image.size, Image.Transform.EXTENT, extent, SMOOTH, fillcolor=-3)
    )


def colour_evidence(picture: Image.Image, box: np.ndarray, logits: np.ndarray) -> np.ndarray:
    """As in GrabCut: the log odds that a pixel of each colour in the box is the person's."""
    extent = *box[:2], *(box[:2] + box[2:])
    rgb = np.asarray(picture.transform(FINE[::-1], Image.Transform.EXTENT, extent, SMOOTH))
    colour = (np.sqrt(rgb) / 2).astype(int) @ (64, 8, 1)
    inside = sigmoid(logits).ravel()
    own, other = (np.bincount(colour.ravel(), w) + 1 for w in (inside, 1 - inside))
    return COLOUR_WEIGHT * (box_sum(np.log(own / other)[colour], 1) / 9 + COLOUR_BIAS)
