"""The default silhouettes: the tracker says where people are, and the background their edges.

The video is read twice. The first reading gives the tracks and the empty scene.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence, Sized
from dataclasses import dataclass, replace
from itertools import islice

import numpy as np
from PIL import Image

from labkit.boxes import areas, intersections
from labkit.errors import InputError
from xuhogg.detector.search import shrink
from xuhogg.people import find_people
from xuhogg.regions import Region, fill_holes, find_regions
from xuhogg.storage import load_model
from xuhogg.tracking import DEFAULT_MODEL
from xuhogg.tracking.cues import Registered, registered
from xuhogg.tracking.kalman import without_nets
from xuhogg.tracking.light import light_gain, relit
from xuhogg.tracking.registration import STILL, displacement, keyframe, register, warp
from xuhogg.tracking.scene import Scene, empty_scene, is_bare
from xuhogg.tracking.settings import LOST, ROUGH_STEPS, SAMPLE, TREMOR, WHOLE
from xuhogg.tracking.smoothing import Person
from xuhogg.tracking.stream import in_between, link, observe, stride_for
from xuhogg.tracking.subtraction import padded, subtract
from xuhogg.tracking.zones import lengthen, outlines, zones

Reader = Callable[[int], Iterable[np.ndarray]]  # n → every nth frame


class MovingCameraError(InputError):
    """Raised where the frames are known, but not their file."""

    def __init__(self, seconds: float) -> None:
        super().__init__(f"the camera moves ({seconds:.1f} s in); film from a tripod or a shelf")


@dataclass(frozen=True)
class Silhouettes:
    """What is known of one frame."""

    mask: np.ndarray  # bool (H, W)
    hidden: bool = False  # whether the largest person is partly hidden, or joined to another
    shift: tuple[float, float] = (0, 0)  # by which a trembling camera has moved the scene


def segment(frames: Iterable[np.ndarray], fps: float = 25.0) -> Iterator[np.ndarray]:
    """One mask of filled silhouettes, bool (H, W), for each RGB frame.

    `frames` is read twice: give a list, an array or a Video.
    """
    count = len(frames) if isinstance(frames, Sized) else sum(1 for _ in frames)
    for found in find_silhouettes(lambda n: islice(frames, 0, None, n), count, fps):
        yield found.mask


def find_silhouettes(
    read: Reader, count: int, fps: float, size: tuple[int, int] | None = None
) -> Iterator[Silhouettes]:
    """`size`, H and W, is that of the masks, if the frames have been shrunk."""
    stride = stride_for(fps, count, ROUGH_STEPS)
    steps, scene = first_pass(read(stride), fps / stride)
    key, known, shape = keyframe(scene.background.copy()), 0, scene.background.shape
    size = size or (shape[0], shape[1])
    factors = np.divide(size, shape[:2])[::-1]
    for t, (frame, people) in enumerate(zip(read(1), in_between(steps, stride))):
        M = STILL if scene.bare or (found := register(key, frame)) is None else found
        if displacement(M, shape) > TREMOR * max(shape):
            raise MovingCameraError(t / fps)
        bodies, mask = cut_out(frame, people, scene, M), np.zeros(size, bool)
        for body in bodies:
            body = enlarged(padded(body, 1, shape), factors)
            mask[body.window] |= body.mask
        dx, dy = factors * ((M - STILL)[:2] @ (shape[1] / 2, shape[0] / 2, 1))
        yield Silhouettes(mask, bool(bodies) and is_hidden(bodies[0], people, scene), (dx, dy))
        if t % (2 * stride) == 0:
            frame = warp(frame, np.linalg.inv(M), scene.background)
            known = known if scene.is_unlike(frame, people) else t
            if t - known > LOST * fps:  # a cut, or a swing too quick to follow
                raise MovingCameraError(known / fps)
            if known == t:
                scene.update(frame, people)


def first_pass(frames: Iterable[np.ndarray], rate: float) -> tuple[list[list[Person]], Scene]:
    """The first reading: the people at each step, and the scene without them."""
    sample: dict[int, np.ndarray] = {}
    moves: dict[int, float] = {}  # when each shot begins

    def sampled() -> Iterator[np.ndarray]:
        gap = 1
        for t, frame in enumerate(frames):
            if t % gap == 0:
                sample[t] = frame
            if len(sample) > SAMPLE:
                gap *= 2
                for odd in [t for t in sample if t % gap]:
                    del sample[odd]
            yield shrink(frame)

    def noted() -> Iterator[Registered]:
        for t, step in enumerate(registered(sampled(), rate)):
            moves.setdefault(step.shot, t / rate)
            yield step

    model = without_nets(load_model(DEFAULT_MODEL))
    tracks = list(link(observe(noted(), rate), model, rate, ticks=1, horizon=0))
    first = sample[0]
    factors = np.divide(first.shape, shrink(first).shape)[1::-1]
    steps = [[person.scaled(factors) for person in people] for people in tracks]
    steps.append([])  # for the frames after the last step
    lengthen(steps, rate)
    kept, people = list(sample.values()), [steps[t] for t in sample]
    if is_bare(kept, people):  # then the camera's motion does no harm
        return steps, replace(empty_scene(kept, people), bare=True)
    if 1 in moves:
        raise MovingCameraError(moves[1])
    return steps, empty_scene(steadied(kept), people)


def steadied(sample: list[np.ndarray]) -> list[np.ndarray]:
    """The frames as the camera of the middle one would have seen them."""
    key = keyframe(sample[len(sample) // 2])
    motions = (register(key, frame) for frame in sample)
    return [f if M is None else warp(f, np.linalg.inv(M), f) for f, M in zip(sample, motions)]


def cut_out(
    frame: np.ndarray, people: Sequence[Person], scene: Scene, M: np.ndarray
) -> list[Region]:
    """The people's silhouettes, largest first. M is the camera's motion from the scene's view."""
    if not people:
        return []
    background, mask = warp(scene.background, M, frame), np.zeros(frame.shape[:2], bool)
    gain = light_gain(frame, background)
    near = zones(people, frame.shape)
    for zone in find_regions(
        zones(people, frame.shape, room=2.2)
    ):  # a shadow is known by its shape
        at, unknown = zone.window, zone.mask & scene.unknown[zone.window]
        found = subtract(frame[at], relit(background[at], gain), zone.mask & ~unknown, scene.noise)
        if unknown.any():  # there the detector's outline is all that we have
            found |= unknown & outlines(people, frame.shape)[at]
        mask[at] |= found & near[at]
    return [
        Region(body.top, body.left, fill_holes(body.mask))
        for body in find_people(mask)
        if owners(body, people, 0.25)
    ]


def enlarged(region: Region, factors: np.ndarray) -> Region:
    """In an image `factors` (2,) times as wide and as high, with smooth edges."""
    x, y, w, h = region.box
    (left, top), (right, bottom) = np.round(factors * [(x, y), (x + w, y + h)]).astype(int).tolist()
    grey = Image.fromarray(np.uint8(255) * region.mask)
    grey = grey.resize((right - left, bottom - top), Image.Resampling.BILINEAR)
    return Region(top, left, np.asarray(grey) > 127)


def owners(body: Region, people: Sequence[Person], least: float) -> list[Person]:
    """Those whose box shares at least this much of itself, or of the body's, with the other."""
    box, boxes = np.array([body.box]), np.array([person.box for person in people])
    shares = intersections(box, boxes)[0] / np.maximum(np.minimum(areas(box), areas(boxes)), 1)
    large = body.area > 0.02 * areas(boxes)
    return [person for person, mine in zip(people, large & (shares >= least)) if mine]


def is_hidden(body: Region, people: Sequence[Person], scene: Scene) -> bool:
    """Whether this silhouette is not that of one whole person, cleanly seen."""
    seen = [person for person in owners(body, people, 0.4) if person.seen]
    guessed = int(np.count_nonzero(body.mask & scene.unknown[body.window])) > 0.15 * body.area
    return guessed or len(seen) > 1 or any(len(body.mask) < WHOLE * p.box[3] for p in seen)
