"""One frame of the improved Marvin: search nearby, search further if in doubt, learn if sure."""

from pathlib import Path

import numpy as np

from marvin.correlation import K
from marvin.improved import saving
from marvin.improved.confidence import PATIENCE, Judge
from marvin.improved.features import CHANNELS, to_yuv
from marvin.improved.ideas import Ideas
from marvin.improved.network import Network, lesson_at
from marvin.improved.search import Peak, find, growth, look, middle, saliency
from marvin.improved.window import MIDDLE, Window, around, workable
from marvin.method import LOST, Head, Pair, View

CLICK = 26.0, 34.0  # the (w, h) assumed for a head until a teacher gives one
DOUBT = 0.45  # below this confidence, search further
REACH = 24  # cells that the search widens by, for each frame missed
ZOOMS = 0.8, 1.25, 0.64, 1.56, 0.5, 2.0  # how a head that has gone may have changed in size
INTERVAL = 5  # frames between lessons while the head looks as usual
MIRROR = 0.3  # the mirror image's share in a correction
REPEATS = 4  # the most times that one correction is taught
LEARNED = 0.2  # the height of peak at which it has been learned


class ImprovedMethod:
    """See `marvin.method.Method`. Positions and sizes are (x, y) arrays, in the image's pixels."""

    def __init__(self, seed: int = 0, ideas: Ideas | None = None) -> None:
        self.ideas = ideas or Ideas()
        self.names = CHANNELS if self.ideas.edges else CHANNELS[:3]
        rng = np.random.default_rng(seed)
        self.start = rng.uniform(-1e-3, 1e-3, (len(self.names), K, K)).astype(np.float32)
        self.net: Network | None = None  # until the first correction
        self.judge = Judge(np.zeros(0), np.zeros(0))
        self.centre, self.size = np.zeros(2), np.array(CLICK)  # where the head was last seen
        self.located = False  # a restored model knows the head, but not where it is
        self.due = 0.0  # a lesson is due when this reaches 1

    def step(self, image: np.ndarray, shift: Pair | None = None) -> Head:
        self.yuv, self.frame = to_yuv(image), np.array(image.shape[1::-1])
        if self.net is None:
            return report(self.frame / 2, self.size, 0.0)
        if shift is not None:
            self.centre = (self.centre + shift).clip(0, self.frame)
        peak = self.find(self.net, Window(self.centre, self.size))
        evidence, confidence = self.assess(peak)
        if not self.located or (confidence < DOUBT and self.ideas.wide_search):
            peak = self.search_further(self.net, peak)
            evidence, confidence = self.assess(peak)
        point, size = peak.point.clip(0, self.frame), peak.sight.window.size
        if confidence < LOST:
            self.judge.missed += 1
        else:
            self.centre, self.size, self.located = point, size, True
            self.judge.seen(peak.face, evidence)
            self.due += 1 / INTERVAL + 1 - confidence  # a changing head is studied more often
            if self.due >= 1:
                self.practise(self.net, peak)
        return report(point, size, confidence)

    def search_further(self, net: Network, near: Peak) -> Peak:
        """The winner in a wider window, if it beats the one `near` the last position."""
        reach = REACH * (1 + self.judge.missed) if self.located else np.inf
        windows = [around(self.centre, size, reach, self.frame) for size in self.likely_sizes()]
        far, *others = (self.find(net, window) for window in windows)
        for other in others:  # with so many places to try, a weak peak at another size is chance
            _, confidence = self.assess(other)
            if other.score > far.score and confidence >= LOST:
                far = other
        if far.score <= near.score:
            return near
        return self.find(net, Window(far.point, far.sight.window.size))  # one we can learn from

    def likely_sizes(self) -> list[np.ndarray]:
        """The pyramid's levels for a wide search. While the head is gone, others take turns."""
        zooms = [1.0]
        turn, resting = divmod(self.judge.missed, 2)  # a second size on every frame costs too much
        if self.ideas.scales and self.judge.missed > PATIENCE:
            zooms += [] if resting else [ZOOMS[(turn - 2) % len(ZOOMS)]]
        elif not self.located:
            zooms.extend(ZOOMS)
        return [workable(self.size * zoom) for zoom in zooms]

    def find(self, net: Network, window: Window) -> Peak:
        """The winner in a window, under a prior that widens for as long as the head is missed."""
        spread = 2 * self.size.mean() * (1 + 0.3 * self.judge.missed) if self.located else np.inf
        sight = look(self.yuv, window, self.ideas.edges)
        return find(sight, net.W, net.memory.colours, self.centre, spread, self.ideas)

    def assess(self, peak: Peak) -> tuple[float, float]:
        """The evidence that this peak is the head, and our confidence in it."""
        jumped = bool((np.abs(peak.point - self.centre) > self.size).any())
        wary = jumped or self.judge.missed > PATIENCE
        evidence = peak.height
        if self.ideas.likeness:
            evidence *= self.judge.resemblance(peak.face, wary)
        return evidence, self.judge.confidence(evidence, wary)

    def practise(self, net: Network, peak: Peak) -> None:
        """Learn from a confident answer, and measure the head's size again."""
        self.due = 0.0
        if self.ideas.self_teaching:
            net.practise(lesson_at(peak.sight, peak.i, peak.j), self.ideas.replay)
        if self.ideas.scales:
            patch = Window(self.centre, self.size, K, K)
            self.size = workable(self.size * growth(self.yuv, patch, net.W, self.ideas.edges))

    def correct(self, x: float, y: float, size: Pair | None = None) -> None:
        self.centre, self.located = np.array([x, y], dtype=float), True
        if size is not None:
            self.size = workable(np.array(size, dtype=float))
        sight = look(self.yuv, Window(self.centre, self.size), self.ideas.edges)
        new, face = lesson_at(sight, MIDDLE, MIDDLE), middle(sight, MIDDLE, MIDDLE)
        if self.ideas.mirror:  # a head that is turned to the left will also turn to the right
            flipped = Window(np.array([self.frame[0] - x, y]), self.size)
            reflection = look(self.yuv[:, :, ::-1].copy(), flipped, self.ideas.edges)
            new.blend(lesson_at(reflection, MIDDLE, MIDDLE), MIRROR)
        if self.net is None:
            self.net, self.judge = Network.first(self.start, new), Judge(face, face)
            return
        self.judge.shown(face)
        for _ in range(REPEATS):  # as in the paper, repeat until the winner is the true head
            self.net.teach(new)
            peak = self.find(self.net, around(self.centre, self.size, REACH, self.frame))
            if np.all(np.abs(peak.point - self.centre) < self.size / 3) and peak.height > LEARNED:
                break

    def view(self) -> View:
        W = self.net.W if self.net else self.start
        whole = around(self.frame / 2, self.size, np.inf, self.frame)
        X = saliency(look(self.yuv, whole, self.ideas.edges), W)
        X = (2 * X).clip(0, 1)  # the penalty holds a good peak to about a half
        return View(X, W.copy(), np.linalg.norm(W, axis=(1, 2)), self.names)

    def arrays(self) -> dict[str, np.ndarray]:
        if self.net is None:
            return {"W": self.start, "size": self.size}
        learned = saving.pack(self.net.memory, self.net.taught, self.judge)
        return {"W": self.net.W, "size": self.size, **learned}

    def restore(self, path: Path, arrays: dict[str, np.ndarray]) -> None:
        self.start = saving.checked(path, arrays, "W", self.start.shape)
        self.size = workable(saving.checked(path, arrays, "size", (2,), least=1).astype(float))
        if arrays.keys() - {"W", "size"}:  # otherwise it was saved before any correction
            memory, taught, self.judge = saving.unpack(path, arrays, len(self.names))
            self.net = Network(self.start, memory, taught)


def report(centre: np.ndarray, size: np.ndarray, confidence: float) -> Head:
    return Head(float(centre[0]), float(centre[1]), confidence, float(size[0]), float(size[1]))
