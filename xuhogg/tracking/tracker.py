"""One step of the tracker: forecast, associate, update, record, then births and deaths."""

from collections.abc import Sequence

import numpy as np

from xuhogg.detector.detection import Detection
from xuhogg.following import advance
from xuhogg.model import Model
from xuhogg.state import POSITION
from xuhogg.tracking import identity
from xuhogg.tracking.association import associate
from xuhogg.tracking.colours import count_colours
from xuhogg.tracking.settings import BIRTH, STRONG, WEAK
from xuhogg.tracking.smoothing import Person, Sighting, interpolate_gap, smoothed
from xuhogg.tracking.walker import HORIZON, Measurement, Walker, look_ahead, new_walker, outline_of

RATE = 10  # frames per second of the default model's training walks
MOST_WALKERS = 300  # at once
KEPT = 2.0  # seconds of a path that are kept behind the step that is being reported


class Tracker:
    """Follows everybody in images of `shape` (H, W), which come `rate` times a second.

    One step lasts `ticks` frames of the footage that the model was trained on. Each person's
    reported forecast looks `horizon` steps ahead.
    """

    def __init__(
        self,
        model: Model,
        shape: tuple[int, ...],
        rate: float = RATE,
        ticks: float = 1.0,
        horizon: int = HORIZON,
    ) -> None:
        self.model, self.shape, self.rate = model, shape, rate
        self.ticks, self.horizon = ticks, horizon
        self.walkers: list[Walker] = []
        self.gone: list[Walker] = []  # kept until their last step has been reported
        self.shift = np.zeros(2)  # how far the camera has moved the world across the image
        self.shifts: dict[int, np.ndarray] = {}  # by step
        self.steps = self.identities = 0

    def step(
        self, frame: np.ndarray, detections: Sequence[Detection], pan: np.ndarray | float = 0.0
    ) -> None:
        """Take an RGB frame, who was detected in it, and the scene's shift since the last, (2,)."""
        self.shifts[self.steps] = self.shift = self.shift + pan
        found = [self.measure(frame, d) for d in detections if d.score >= WEAK]

        advance(self.model, [walker.follower for walker in self.walkers], self.ticks)
        for walker in self.walkers:
            walker.drift(1 / self.rate)
        pairs = associate(self.walkers, found, self.rate)
        for walker, z in pairs.items():
            interpolate_gap(walker.path, self.steps, walker.box, z.box)
            walker.update(self.model, z, 1 / self.rate)

        newcomers = [z for z in found if z.score >= BIRTH and z not in pairs.values()]
        for z in newcomers[: MOST_WALKERS - len(self.walkers)]:
            self.walkers.append(new_walker(self.model, z))
            pairs[self.walkers[-1]] = z
        forecasts = look_ahead(self.model, self.walkers, self.ticks, self.horizon)
        for walker, poses in zip(self.walkers, forecasts):
            self.record(walker, pairs.get(walker), poses)
        self.review()
        self.steps += 1

    def measure(self, frame: np.ndarray, d: Detection) -> Measurement:
        controls = None if d.logits is None else d.controls - self.shift
        box = d.whole - (*self.shift, 0, 0)
        return Measurement(box, d.score, d.visible, count_colours(frame, d.whole), controls)

    def record(self, walker: Walker, z: Measurement | None, poses: np.ndarray) -> None:
        """Extend the walker's path with what was found, or else with what the nets expect."""
        box, score, visible = (z.box, z.score, z.visible) if z else (walker.box, 0, 0)
        controls = z.controls if z and z.controls is not None else outline_of(self.model, poses[0])
        ahead = poses[:, POSITION], outline_of(self.model, poses[-1])
        last = walker.path.get(self.steps - 1)
        sure = score >= (BIRTH if last and last.sure else STRONG)  # hysteresis
        walker.path[self.steps] = Sighting(box, controls, score, sure, visible, *ahead)
        walker.unseen = 0 if z else walker.unseen + 1
        identity.add_evidence(walker, max(score, WEAK), self.rate)

    def review(self) -> None:
        """Give numbers to the candidates who have earned one, and let go of those who left."""
        for walker in [w for w in self.walkers if not w.identity and identity.is_confirmed(w)]:
            if old := identity.predecessor(walker, self.walkers, self.rate):
                identity.inherit(walker, old)
                self.walkers.remove(old)
            else:
                self.identities += 1
                walker.identity = self.identities
        leaving = [
            w for w in self.walkers if identity.is_gone(w, self.shift, self.shape, self.rate)
        ]
        self.gone += [walker for walker in leaving if walker.identity]
        self.walkers = [walker for walker in self.walkers if walker not in leaving]

    def report(self, step: int) -> list[Person]:
        """Everybody in view at a past step. Ask for each in order: earlier ones are forgotten."""
        people, shift = [], self.shifts.pop(step)
        for walker in self.walkers + self.gone:
            if walker.identity:
                people.append(
                    smoothed(walker.identity, walker.path, step, self.rate, shift, self.shape)
                )
            walker.path.pop(step - int(KEPT * self.rate) - 1, None)
        self.gone = [walker for walker in self.gone if max(walker.path) > step]
        return sorted(filter(None, people), key=lambda person: person.identity)
