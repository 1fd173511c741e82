"""Frame by frame, what is not background: through changing light, in constant memory."""

from collections import deque
from collections.abc import Sequence

import numpy as np

from xuhogg.background import difference, median_image
from xuhogg.morphology import dilate, opening
from xuhogg.people import is_flat, reach
from xuhogg.regions import Region, find_regions
from xuhogg.shadows import NOISE, without_shadows
from xuhogg.silhouette import THRESHOLD
from xuhogg.tracking.ghosts import is_ghost, with_fringe

NOISE_MULTIPLE = 3  # of the usual difference from the background, if that is above THRESHOLD
SMALLEST = 20  # pixels in a region, or a ten-thousandth of a large frame
BANDS = 8  # each frame teaches one band of the background's rows
MOMENT = 0.3  # seconds in which a walker visibly moves
MEMORY = 2.0  # seconds for the background to follow a slow change
PATIENCE = 120.0  # seconds before someone who never moves becomes background


class Foreground:
    """A background that keeps learning, started from a `sample` of frames spread over time."""

    def __init__(self, sample: Sequence[np.ndarray], fps: float = 25.0) -> None:
        self.fps, self.steps = fps, 0
        rough = median_image(sample)
        sample = [to_bytes(frame / light_gain(frame, rough)) for frame in sample]
        self.background = median_image(sample)
        self.mean = self.background.astype(np.float32)  # the same, before it is rounded
        self.covered = np.zeros(self.mean.shape[:2], dtype=np.float32)  # for how many seconds

        noise = np.median([difference(frame[::8], self.background[::8]) for frame in sample])
        self.noise = max(float(noise), NOISE)
        self.threshold = int(max(THRESHOLD, NOISE_MULTIPLE * self.noise))
        for earlier, frame in zip(sample, sample[1:]):
            self.find_movers(frame, earlier)  # which erases the ghosts of people who stood still
        self.recent: deque[np.ndarray] = deque(maxlen=min(int(MOMENT * fps) + 2, 20))

    def step(self, frame: np.ndarray) -> np.ndarray:
        """The next frame's foreground, bool (H, W), without specks or shadows."""
        regions = self.movers(frame)
        return opening(without_shadows(regions, frame, self.background, self.noise), 1, 0)

    def movers(self, frame: np.ndarray) -> list[Region]:
        """What `step` starts from: the next frame's regions, still with their shadows."""
        self.recent.append(frame.copy())
        self.follow_light(frame)
        regions = self.find_movers(frame, earlier=self.recent[0])
        self.learn(frame, regions)
        return regions

    def follow_light(self, frame: np.ndarray) -> None:
        """A cloud or the camera's exposure changes the whole view at once."""
        gain = light_gain(frame, self.background)
        if np.abs(gain - 1).max() > 0.02:
            self.mean *= gain
            self.background = to_bytes(self.mean)

    def find_movers(self, frame: np.ndarray, earlier: np.ndarray) -> list[Region]:
        """The regions that differ from the background, and move or look like someone standing."""
        d = difference(frame, self.background)
        changed = opening(d > self.threshold, 1, 0)
        movers: list[Region] = []
        for region in find_regions(changed, max(SMALLEST, changed.size / 10_000)):
            moved = difference(frame[region.window], earlier[region.window]) > self.threshold
            # A scrap of a larger mover is spared the other tests, which it might well fail.
            scrap = any(min(region.shared(mover)) >= -reach(mover) for mover in movers)
            if scrap or is_common(moved, region):
                movers.append(region)
            elif region.area > d.size / 2 or is_ghost(region, frame, self.background):
                self.erase(with_fringe(region, frame.shape), frame)
            elif self.is_someone_standing(region, d):
                movers.append(region)
        return movers

    def is_someone_standing(self, region: Region, d: np.ndarray) -> bool:
        """A still region that is faint or flat is a change of light, left to be learnt."""
        bold = is_common(d[region.window] > 1.7 * self.threshold, region)
        return bold and not is_flat(region)

    def erase(self, ghost: Region, frame: np.ndarray) -> None:
        """Take the background there from the frame: after a ghost, or when the view has changed."""
        for image in (self.mean, self.background):
            image[ghost.window][ghost.mask] = frame[ghost.window][ghost.mask]

    def learn(self, frame: np.ndarray, movers: list[Region]) -> None:
        """Move one band of the background toward the frame, wherever nobody covers it."""
        band, height = self.steps % BANDS, len(frame)
        rows = slice(band * height // BANDS, (band + 1) * height // BANDS)
        seconds = BANDS / self.fps
        self.steps += 1

        covered = np.zeros((height, frame.shape[1]), dtype=bool)
        for region in movers:
            covered[region.window] |= region.mask
        covered = dilate(covered[rows], 2, 2)
        self.covered[rows] = (self.covered[rows] + seconds) * covered

        step = np.float32(1 - np.exp(-seconds / MEMORY)) * (frame[rows] - self.mean[rows])
        step[covered & (self.covered[rows] < PATIENCE)] = 0
        self.mean[rows] += step
        self.background[rows] = to_bytes(self.mean[rows])


def is_common(pixels: np.ndarray, region: Region) -> bool:
    """Whether more than a tenth of the region is among these pixels of its window."""
    return int(np.count_nonzero(pixels & region.mask)) > 0.1 * region.area


def light_gain(frame: np.ndarray, background: np.ndarray) -> np.ndarray:
    """How much brighter the frame is in R, G and B, (3,): the median over a sparse grid."""
    grid = np.s_[:: len(frame) // 24 + 1, :: frame.shape[1] // 24 + 1]
    seen, expected = frame[grid].reshape(-1, 3), background[grid].reshape(-1, 3)
    # Black and burnt-out pixels say nothing about the light.
    usable = ((np.minimum(seen, expected) > 10) & (np.maximum(seen, expected) < 250)).all(axis=1)
    if usable.mean() < 0.1:
        return np.ones(3, dtype=np.float32)
    ratios = np.sort(seen[usable] / expected[usable].astype(np.float32), axis=0)
    return ratios[len(ratios) // 2]


def to_bytes(image: np.ndarray) -> np.ndarray:
    return np.minimum(image + 0.5, 255).astype(np.uint8)
