"""Where the tracker says that people are: the zones within which a change counts as a person."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from PIL import Image, ImageDraw

from labkit.boxes import centres, cut_to_image
from xuhogg.spline import curve
from xuhogg.tracking.settings import ABOVE, ASIDE, BELOW, LEAD
from xuhogg.tracking.smoothing import Person


def zones(people: Sequence[Person], shape: tuple[int, ...], room: float = 1.0) -> np.ndarray:
    """Everybody's box, with `room` times those margins: bool (H, W)."""
    mask, margins = np.zeros(shape[:2], bool), np.array([-ASIDE, -ABOVE, 2 * ASIDE, ABOVE + BELOW])
    for person in people:
        box = cut_to_image(person.box + room * person.box[3] * margins, shape)
        x, y, w, h = np.round(box).astype(int).tolist()
        mask[y : y + h, x : x + w] = True
    return mask


def outlines(people: Sequence[Person], shape: tuple[int, ...]) -> np.ndarray:
    """The detector's own rough silhouettes of those whom it sees, bool (H, W)."""
    image = Image.new("1", (shape[1], shape[0]))
    for person in people:
        if person.seen:
            ImageDraw.Draw(image).polygon(curve(person.controls).ravel().tolist(), fill=1)
    return np.asarray(image)


def lengthen(steps: list[list[Person]], rate: float) -> None:
    """Carry each track on at both ends: a person is in view a little before they are found."""
    tracks: dict[int, dict[int, Person]] = {}
    for t, people in enumerate(steps):
        for person in people:
            tracks.setdefault(person.identity, {})[t] = person
    for track in tracks.values():
        times = sorted(track)
        for end, inner in ((times[0], times[:4][-1]), (times[-1], times[-4:][0])):
            person, onward = track[end], 1 if end == times[-1] else -1
            move = (centres(person.box) - centres(track[inner].box)) / max(abs(end - inner), 1)
            for k in range(1, int(LEAD * rate) + 2):
                if 0 <= end + onward * k < len(steps):
                    box = person.box + (*(k * move), 0, 0)
                    steps[end + onward * k].append(replace(person, box=box, seen=False))
