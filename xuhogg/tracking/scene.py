"""The empty scene, from the parts of each frame where the tracker has found nobody."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from PIL import Image

from labkit.resize import resize
from xuhogg.background import difference
from xuhogg.morphology import dilate, opening
from xuhogg.shadows import NOISE
from xuhogg.tracking.light import light_gain, relit
from xuhogg.tracking.median import masked_median
from xuhogg.tracking.registration import TILES
from xuhogg.tracking.settings import (
    AROUND,
    BARE_CONTRAST,
    BARE_SHARE,
    LEARNT,
    LEAST_CONTRAST,
    ON,
    RESTLESS,
    TREMOR,
)
from xuhogg.tracking.smoothing import Person
from xuhogg.tracking.subtraction import threshold_for
from xuhogg.tracking.zones import zones


@dataclass
class Scene:
    background: np.ndarray  # RGB, uint8 (H, W, 3)
    unknown: np.ndarray  # bool (H, W): never seen without a person, or never the same twice
    noise: float  # the usual difference from the background, in grey levels
    earlier: np.ndarray  # the frame of the last update
    bare: bool = False

    def is_unlike(self, frame: np.ndarray, people: Sequence[Person]) -> bool:
        """Whether, people apart, the frame shows something, and that is not the background."""
        free = ~zones(people, frame.shape, room=2)[::8, ::8]
        seen, known = (block_means(image)[free] for image in (frame, self.background))
        if free.mean() < 0.3 or max(seen.std(), known.std()) < LEAST_CONTRAST:
            return False
        # A passing bus spoils the correlation too, but leaves most of the view as it was.
        changed = (
            np.abs(seen * (np.median(known) / max(np.median(seen), 1)) - known) > LEAST_CONTRAST
        )
        lit = min(seen.std(), known.std()) > LEAST_CONTRAST / 4
        return bool(lit and changed.mean() > 0.5 and np.corrcoef(seen, known)[0, 1] < 0.4)

    def update(self, frame: np.ndarray, people: Sequence[Person]) -> None:
        """What has changed, keeps still and is nobody, is scenery: a door, a parked car."""
        covered = zones(people, frame.shape, AROUND)
        frame = relit(frame, light_gain(self.background, frame))
        still = difference(frame, self.earlier) < threshold_for(self.noise) / 2
        changed = difference(frame, self.background) > 2 * self.noise
        at = np.unravel_index(np.flatnonzero(changed & still & ~covered), covered.shape)
        self.background[at] = (1 - LEARNT) * self.background[at] + LEARNT * frame[at] + 0.5
        self.earlier = frame


def block_means(image: np.ndarray) -> np.ndarray:
    return np.asarray(Image.fromarray(image[..., 1]).reduce(8))


def is_bare(sample: Sequence[np.ndarray], people: Sequence[Sequence[Person]]) -> bool:
    """Whether, people apart, a shift of the camera changes few parts of the picture."""
    busy = []
    for frame, those in list(zip(sample, people))[::4]:
        k = int(TREMOR * min(frame.shape[:2]))
        green, free = frame[..., 1].astype(np.int16), ~zones(those, frame.shape, room=2)
        changed = free & (np.abs(green - np.roll(green, (k, k), (0, 1))) > BARE_CONTRAST)
        changed[: 2 * k] = changed[:, : 2 * k] = False
        busy.append(np.mean(resize(changed, *TILES) > 0.02))
    return bool(np.median(busy) < BARE_SHARE)


def empty_scene(sample: Sequence[np.ndarray], people: Sequence[Sequence[Person]]) -> Scene:
    """From frames spread over a video, and the people in each."""
    rough = masked_median(sample[:: len(sample) // 6 + 1])
    sample = [relit(frame, light_gain(rough, frame)) for frame in sample]
    rooms = ON, AROUND / 2, AROUND
    on, *wider = (np.array([zones(p, rough.shape, room) for p in people]) for room in rooms)
    covered = on
    for zone in wider:  # as wide as leaves each pixel a frame to go by
        covered = covered | (zone & ~zone.all(axis=0))
    background, clear = masked_median(sample, on), masked_median(sample, covered)
    # Beside somebody who stands, the median holds their shadow. Fewer frames are clear of that.
    shaded = opening(clear[..., 1] * np.float32(0.85) > background[..., 1], 1, 1)
    background[shaded] = clear[shaded]
    differences = [difference(frame, background) for frame in sample]
    noise = max(float(np.median([d[::8, ::8] for d in differences])), NOISE)
    changes, views = np.zeros((2, *background.shape[:2]), np.uint8)
    for d, busy in zip(differences, covered):
        changes += (d > threshold_for(noise)) & ~busy
        views += ~busy
    restless = opening(changes > np.maximum(RESTLESS * views, 3), 1, 0)
    return Scene(background, (views == 0) | dilate(restless, 2, 2), noise, sample[0])
