"""One person in one picture, and the way from the net's logits to an outline."""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
from PIL import Image

from labkit.boxes import cut_to_image
from xuhogg.boundary import outline
from xuhogg.regions import find_regions
from xuhogg.spline import curve, fit_spline

FINE = 48, 24  # rows and columns of the mask from which the outline is traced
SMOOTH = Image.Resampling.BILINEAR


@dataclass(frozen=True, eq=False)
class Detection:
    whole: np.ndarray  # (4,): x, y, w, h of the whole body, even outside the picture
    score: float  # from 0 to 1
    image_shape: tuple[int, ...]
    visible: float = 1.0  # the share of the body that can be seen
    logits: np.ndarray | None = field(default=None, repr=False)  # FINE, over `whole`

    @property
    def box(self) -> np.ndarray:
        """x, y, w, h, as far as the picture goes."""
        return cut_to_image(self.whole, self.image_shape)

    @cached_property
    def controls(self) -> np.ndarray:
        """The spline round the whole body, (40, 2), as in the paper: region, boundary, fit."""
        assert self.logits is not None
        region = find_regions(self.logits >= min(0, np.quantile(self.logits, 0.7)))[0]
        return fit_spline(self.whole[:2] + outline(region) * self.whole[2:] / FINE[::-1])

    @property
    def outline(self) -> np.ndarray:
        """Points x, y on that spline, (160, 2), as far as the picture goes."""
        return curve(self.controls).clip(0, self.image_shape[1::-1])


def silhouette_logits(shape: np.ndarray, matte: np.ndarray) -> np.ndarray:
    """Join the coarse shape, which knows whose a pixel is, to the fine matte, which knows edges."""
    return np.asarray(Image.fromarray(shape).resize(FINE[::-1], SMOOTH)) + np.minimum(matte, 1)
