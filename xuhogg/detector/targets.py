"""What the net should say about a scene, cell by cell."""

from typing import NamedTuple

import numpy as np
from PIL import Image

from xuhogg.detector import outputs as out
from xuhogg.synthetic.scenes import Scene

LEAST_SEEN = 0.22  # of a silhouette: with less in view, the net is neither asked nor blamed
NEAR = 0.25  # the heat above which a cell must also describe its person


class Targets(NamedTuple):
    """For one scene; a batch has a first axis more."""

    wanted: np.ndarray  # (h, w, OUTPUTS): probabilities where the net gives logits
    counted: np.ndarray  # (h, w): the weight of the heat's error
    describes: np.ndarray  # (h, w): the weight of the errors in box, visibility and shape


def make_targets(scene: Scene) -> Targets:
    h, w = (-(-side // out.CELL) for side in scene.owner.shape)
    wanted = np.zeros((h, w, out.OUTPUTS), np.float32)
    doubt, describes = np.zeros((2, h, w), np.float32)
    matte = Image.new("L", (w * out.CELL, h * out.CELL))
    for k, (box, silhouette) in enumerate(zip(scene.boxes, scene.silhouettes)):
        matte.paste(255, (int(box[0]), int(box[1])), silhouette)
        y, x = np.nonzero(scene.owner == k)
        if len(y) == 0 or box[3] > 1.25 * out.TALLEST:  # a smaller copy of the image shows those
            continue
        shape = np.asarray(silhouette.resize(out.GRID[::-1], Image.Resampling.BOX)) / 255
        seen = min(len(y) / (shape.mean() * box[2] * box[3]), 1)
        heat = bump(x + 0.5, y + 0.5, box, (h, w))
        if seen < LEAST_SEEN or not out.SHORTEST <= box[3] <= out.TALLEST:
            doubt = np.maximum(doubt, np.sqrt(heat))
            continue
        own = np.nonzero((heat > wanted[..., out.HEAT]) & (heat > NEAR))
        person = np.zeros((len(own[0]), out.OUTPUTS))
        person[:, out.BOX] = out.encode_boxes(
            np.tile(box, (len(person), 1)), out.cell_centres(*own)
        )
        person[:, out.VISIBLE], person[:, out.SHAPE] = seen, shape.ravel()
        wanted[own], describes[own] = person, heat[own] / np.sqrt(heat.sum())
        wanted[..., out.HEAT] = np.maximum(wanted[..., out.HEAT], heat)
    parts = np.asarray(matte.reduce(out.CELL // out.PARTS)).reshape(h, out.PARTS, w, out.PARTS)
    wanted[..., out.MATTE] = parts.swapaxes(1, 2).reshape(h, w, -1) / 255
    return Targets(wanted, np.where(describes > 0, 1, 1 - doubt), describes)


def bump(x: np.ndarray, y: np.ndarray, box: np.ndarray, cells: tuple[int, int]) -> np.ndarray:
    """A flat-topped hill of heat, (h, w), on the middle of a person's visible pixels x, y.

    The middle of the box would not do: it may be hidden, or outside the picture.
    """
    height = box[3]
    weight = np.exp(-0.5 * ((y - box[1] - 0.35 * height) / (0.3 * height)) ** 2)
    rows, columns = (out.CELL * (np.arange(n) + 0.5) for n in cells)
    across = (columns - weight @ x / weight.sum()) / (2.2 + 0.035 * height)
    down = (rows[:, None] - weight @ y / weight.sum()) / (2.5 + 0.07 * height)
    hill = np.exp(-0.5 * (across**2 + down**2))
    return np.minimum(1.3 * hill / hill.max(), 1)
