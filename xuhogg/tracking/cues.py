"""What a video adds to a single picture: the camera's motion, a background and an earlier frame."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import groupby, islice

import numpy as np

from xuhogg.detector.outputs import stack_channels
from xuhogg.tracking.light import light_gain, relit
from xuhogg.tracking.median import masked_median
from xuhogg.tracking.registration import STILL, displacement, keyframe, register, warp
from xuhogg.tracking.settings import MOMENT, REFRESH, SAMPLES, SETTLED, STRETCH, TREMOR


@dataclass(frozen=True)
class Registered:
    """A frame and where its camera points. A shot lasts while the camera only trembles."""

    frame: np.ndarray
    shot: int
    from_first: np.ndarray  # the motion from the shot's first frame
    from_last: np.ndarray  # and from the frame before

    def steadied(self) -> np.ndarray:
        """The frame as its shot's first camera would have seen it."""
        return warp(self.frame, np.linalg.inv(self.from_first), self.frame)


def registered(frames: Iterable[np.ndarray], rate: float) -> Iterator[Registered]:
    """Compare each frame with a keyframe: steps from frame to frame would add up their errors."""
    last, age = None, 0
    for frame in frames:
        if last is None:
            key, to_key, last = keyframe(frame), STILL, Registered(frame, 0, STILL, STILL)
        M = register(key, frame)
        if M is None and key.frame is not last.frame:
            key, to_key, age = keyframe(last.frame), last.from_first, 0
            M = register(key, frame)
        from_first = last.from_first if M is None else M @ to_key
        from_last, age = from_first @ np.linalg.inv(last.from_first), age + 1
        moved = displacement(from_first, frame.shape) > TREMOR * max(frame.shape)
        last = Registered(frame, last.shot + moved, STILL if moved else from_first, from_last)
        if moved or age > REFRESH * rate:
            key, to_key, age = keyframe(frame), last.from_first, 0
        yield last


def with_cues(steps: Iterable[Registered], rate: float) -> Iterator[tuple[Registered, np.ndarray]]:
    """Each step, and the detector's five channels for it, uint8 (H, W, 5)."""
    before = None
    for _, shot in groupby(steps, lambda step: step.shot):
        sample: list[np.ndarray] = []
        while stretch := list(islice(shot, STRETCH)):
            if sample or len(stretch) >= SETTLED * rate:
                # Older frames thin out, so somebody must stand for long to become background.
                new = stretch[:: len(stretch) // (SAMPLES + 1) + 1]
                sample = sample[:: len(sample) // 14 + 1] + [step.steadied() for step in new]
            median = masked_median(sample) if sample else None
            for step in stretch:
                frame, background, earlier = step.frame, None, None
                if median is not None:
                    background = warp(
                        relit(median, light_gain(frame, median)), step.from_first, frame
                    )
                if before is not None and rate * MOMENT >= 1:
                    earlier = warp(relit(before, light_gain(frame, before)), step.from_last, frame)
                yield step, stack_channels(frame, background, earlier)
                before = frame
