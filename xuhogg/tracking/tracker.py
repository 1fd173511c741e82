"""One step of the tracker: forecast, separate, measure, record, then births and deaths."""

from collections.abc import Iterable

import numpy as np

from xuhogg.following import advance
from xuhogg.model import Model
from xuhogg.regions import Region
from xuhogg.state import POSITION, SIZE
from xuhogg.tracking import births, identity, measure
from xuhogg.tracking.body import with_bulk
from xuhogg.tracking.colours import COLOURS, count_colours, to_symbols
from xuhogg.tracking.hindsight import STRIDE, Person, Sighting, bridge, look_back
from xuhogg.tracking.locate import support, uncovered
from xuhogg.tracking.perspective import Perspective
from xuhogg.tracking.scenery import Scenery
from xuhogg.tracking.separate import SEEN, search, separate
from xuhogg.tracking.walker import FIRST_STRAY, Walker, look_ahead, neighbours, new_walker

RATE = 10  # steps per second, for which the settings are made
MOST_WALKERS = 100  # at once: more would be a shaken camera, and would only cost time
FOUND = 0.4  # the support that it takes to be born, or to be seen again after hiding
COLOUR_MEMORY = 0.97  # per step
BULK = 0.22  # a newcomer's area, in heights squared


class Tracker:
    """Follows everybody in images of `shape` (H, W), which come `rate` times a second.

    One step lasts `ticks` frames of the footage that the model was trained on.
    """

    def __init__(
        self, model: Model, shape: tuple[int, ...], rate: float = RATE, ticks: float = 1.0
    ) -> None:
        self.model, self.shape, self.ticks = model, shape, ticks
        self.pace = max(RATE / rate, 1)  # people stray further between the frames of a slow video
        self.perspective, self.scenery = Perspective(), Scenery(shape)
        self.common = np.zeros(COLOURS)  # the colours of all recent foreground
        self.mean_shape = with_bulk(model.shapes.mean.reshape(-1, 2), BULK)
        self.walkers: list[Walker] = []
        self.gone: list[Walker] = []  # kept until their last step has been reported
        self.steps = self.identities = 0

    def survey(self, masks: Iterable[np.ndarray]) -> None:
        """Get a first idea of the perspective, so that a group in frame 0 can be split."""
        for mask in masks:
            whole = [b for b in measure.find_blobs(mask) if measure.is_whole(b, self.shape)]
            self.perspective.samples.extend((b.top + len(b.mask), len(b.mask)) for b in whole)
        self.perspective.fit()

    def step(self, frame: np.ndarray, mask: np.ndarray) -> None:
        """Take in an RGB frame, (H, W, 3), and its foreground, bool (H, W)."""
        symbols = to_symbols(frame, mask)
        self.scenery.blank_out(symbols)
        self.common = 0.99 * self.common + np.bincount(symbols[mask], minlength=COLOURS)

        advance(self.model, [walker.follower for walker in self.walkers], self.ticks)
        for walker in self.walkers:
            walker.expect(self.model, self.pace)
        expected = {walker: walker.body for walker in self.walkers}

        # Each walker who was found, and their shape parameters b if those could be measured.
        found: dict[Walker, np.ndarray | None] = {}
        for walker in separate(self.walkers, symbols, self.common):
            measure.follow_perspective(walker, walker.path[self.steps - 1].body, self.perspective)
            found[walker] = None
        for blob in measure.find_blobs(mask):
            if walker_alone := self.explain(blob, symbols):
                found[walker_alone] = self.model.shapes.parameters(walker_alone.body.shape.ravel())
        for walker, b in found.items():
            walker.tell_nets(b)
            bridge(walker.path, self.steps, expected[walker], walker.body)

        for walker, poses in zip(self.walkers, look_ahead(self.model, self.walkers, self.ticks)):
            self.record(walker, poses, symbols, mask)
        self.review()
        self.steps += 1
        if self.steps % 10 == 0:
            self.perspective.fit()

    def explain(self, blob: Region, symbols: np.ndarray) -> Walker | None:
        """Return the blob's one walker, now measured; or else add any newcomers that it needs."""
        inside = measure.occupants(blob, self.walkers)
        if len(inside) == 1 and inside[0].path and measure.is_whole(blob, self.shape):
            measure.measure_height(inside[0], blob, self.perspective)
            if measure.measure_shape(inside[0], blob):
                return inside[0]
        if len(self.walkers) >= MOST_WALKERS:
            return None
        bodies = [walker.body for walker in inside]
        for body in births.propose(blob, bodies, self.perspective, self.mean_shape, self.shape):
            trial = new_walker(self.model, body, BULK)
            trial.variance = FIRST_STRAY**2
            search(trial, self.walkers, symbols, self.common)
            others = [other.body for other in neighbours(trial, self.walkers)]
            if support(trial.body, others, symbols) > FOUND:
                stature = self.perspective.stature(body.feet, body.height)
                stature = min(stature, self.perspective.tall)
                self.walkers.append(new_walker(self.model, trial.body, BULK, stature))
        return None

    def record(
        self, walker: Walker, poses: np.ndarray, symbols: np.ndarray, mask: np.ndarray
    ) -> None:
        """Decide whether the walker was seen, learn from them if so, and extend their path."""
        body, others = walker.body, [other.body for other in neighbours(walker, self.walkers)]
        in_front = [other for other in others if other.feet > body.feet]
        needed = SEEN if walker.identity and walker.unseen < 3 else FOUND
        seen = not walker.lost and support(body, in_front, symbols) > needed
        if seen:
            # Only pixels that are surely theirs, or two people would learn each other's clothes.
            counts = count_colours(symbols, body, uncovered(body, others))
            walker.colours = COLOUR_MEMORY * walker.colours + counts
            if walker.identity and walker.moving:
                self.scenery.learn(body, mask)

        ahead = (poses[:, POSITION] - poses[0, POSITION]) / poses[0, SIZE]
        shape_ahead = walker.shape_in(self.model, poses[-1])
        walker.path[self.steps] = Sighting(body, seen, ahead, shape_ahead)
        walker.sightings += seen
        walker.unseen = 0 if seen else walker.unseen + 1

    def review(self) -> None:
        """Give numbers to the candidates who have earned one, and let go of those who left."""
        for walker in list(self.walkers):
            if walker.identity or walker.unseen or walker.sightings < identity.CONFIRM:
                continue
            if old := identity.predecessor(walker, self.walkers):
                identity.inherit(walker, old)
                self.walkers.remove(old)
            elif identity.has_travelled(walker):
                self.identities += 1
                walker.identity = self.identities
        leaving = [walker for walker in self.walkers if identity.is_gone(walker, self.shape)]
        self.gone += [walker for walker in leaving if walker.identity]
        self.walkers = [walker for walker in self.walkers if walker not in leaving]

    def report(self, step: int) -> list[Person]:
        """Everybody in view at a past step. Ask for each in order: earlier ones are forgotten."""
        people = []
        for walker in self.walkers + self.gone:
            person = look_back(walker.identity, walker.path, step, self.shape)
            if person and person.identity:
                people.append(person)
            walker.path.pop(step - STRIDE, None)
        self.gone = [walker for walker in self.gone if max(walker.path) > step]
        return sorted(people, key=lambda person: person.identity)
