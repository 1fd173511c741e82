"""One frame of the improved Marvin: search nearby, search further if in doubt, learn if sure."""

from pathlib import Path

import numpy as np

from labkit.archive import require
from labkit.errors import InputError
from marvin.correlation import K
from marvin.improved import settings
from marvin.improved.colours import BINS
from marvin.improved.confidence import ConfidenceModel
from marvin.improved.features import CHANNELS
from marvin.improved.ideas import Ideas
from marvin.improved.learning import Statistics, conjugate_gradients
from marvin.improved.search import TEMPLATE, Peak, extract, find_peak, saliency, scale_change
from marvin.improved.window import MIDDLE, SIDE, SearchWindow, clamp_size, covering
from marvin.method import LOST, Head, Pair, View
from marvin.pyramid import to_yuv


class ImprovedMethod:
    """Has `PaperMethod`'s interface. Positions and sizes are (x, y) arrays, in pixels."""

    # The first correction sets these.
    statistics: Statistics  # of all frames, the recent ones counting most
    taught: Statistics  # of the teacher's frames alone
    confidence_model: ConfidenceModel

    def __init__(self, seed: int = 0, ideas: Ideas | None = None) -> None:
        self.ideas = ideas or Ideas()
        self.names = CHANNELS if self.ideas.edges else CHANNELS[:3]
        rng = np.random.default_rng(seed)
        self.W = rng.uniform(-1e-3, 1e-3, (len(self.names), K, K)).astype(np.float32)
        self.centre, self.size = np.zeros(2), np.array(settings.DEFAULT_SIZE)  # as last seen
        self.trained = self.located = False  # a restored model is trained, but not located
        self.due = 0.0  # self-training is due when this reaches 1

    def step(self, image: np.ndarray, shift: Pair | None = None) -> Head:
        self.yuv, self.frame = to_yuv(image), np.array(image.shape[1::-1])
        if not self.trained:
            return estimate(self.frame / 2, self.size, 0.0)
        if shift is not None:
            self.centre = (self.centre + shift).clip(0, self.frame)
        peak = self.search(SearchWindow(self.centre, self.size))
        evidence, confidence = self.assess(peak)
        if not self.located or (confidence < settings.DOUBT and self.ideas.wide_search):
            peak = self.redetect(peak)
            evidence, confidence = self.assess(peak)
        point, size = peak.point.clip(0, self.frame), peak.feature_map.window.size
        if confidence < LOST:
            self.confidence_model.missed += 1
        else:
            self.centre, self.size, self.located = point, size, True
            self.confidence_model.update(peak.feature_map.middle(peak.i, peak.j), evidence)
            self.due += 1 / settings.INTERVAL + 1 - confidence  # sooner for a changing head
            if self.due >= 1:
                self.self_train(peak)
        return estimate(point, size, confidence)

    def search(self, window: SearchWindow) -> Peak:
        """The winner in a window, under a prior that widens for as long as the head is missed."""
        growth = 1 + settings.PRIOR_GROWTH * self.confidence_model.missed
        spread = settings.PRIOR_SPREAD * self.size.mean() * growth if self.located else np.inf
        seen = extract(self.yuv, window, self.ideas.edges)
        return find_peak(seen, self.W, self.statistics.colours, self.centre, spread, self.ideas)

    def assess(self, peak: Peak) -> tuple[float, float]:
        """The evidence that this peak is the head, and our confidence in it."""
        model, evidence = self.confidence_model, peak.height
        jumped = any(abs(peak.point - self.centre) > self.size)
        strict = jumped or model.missed > settings.MAX_MISSED
        if self.ideas.likeness:
            evidence *= model.similarity(peak.feature_map.middle(peak.i, peak.j), strict)
        return evidence, model.confidence(evidence, strict)

    def redetect(self, near: Peak) -> Peak:
        """Re-detection: the winner in a wider window, if it beats the one `near` the last place."""
        reach = settings.REACH * (1 + self.confidence_model.missed) if self.located else np.inf
        windows = [covering(self.centre, size, reach, self.frame) for size in self.likely_sizes()]
        far, *others = map(self.search, windows)
        for other in others:  # with so many places to try, a weak peak at another size is chance
            if other.score > far.score and self.assess(other)[1] >= LOST:
                far = other
        if far.score <= near.score:
            return near
        return self.search(SearchWindow(far.point, far.feature_map.window.size))  # to learn from

    def likely_sizes(self) -> list[np.ndarray]:
        """The pyramid's levels for a wide search. While the head is gone, others take turns."""
        zooms, missed = [1.0], self.confidence_model.missed
        if self.ideas.scales and missed > settings.MAX_MISSED:
            if missed % 2 == 0:  # a second size on every frame costs too much
                zooms.append(settings.ZOOMS[(missed // 2 - 2) % len(settings.ZOOMS)])
        elif not self.located:
            zooms.extend(settings.ZOOMS)
        return [clamp_size(self.size * zoom) for zoom in zooms]

    def self_train(self, peak: Peak) -> None:
        """Self-training: take a confident answer as a label. Then measure the head's size again."""
        self.due = 0.0
        if self.ideas.self_teaching:
            sample = peak.feature_map.statistics(peak.i, peak.j)
            own, replay = settings.OWN_SHARE, settings.REPLAY
            self.statistics = self.statistics.blend(sample, own * (1 - replay))
            if self.ideas.replay:  # against drift: the small errors of our own labels add up
                self.statistics = self.statistics.blend(self.taught, own * replay)
            self.W = conjugate_gradients(self.W, self.statistics, steps=2)  # W is nearly right
        if self.ideas.scales:
            patch = SearchWindow(self.centre, self.size, K, K)
            zoom = scale_change(self.yuv, patch, self.W, self.ideas.edges)
            self.size = clamp_size(self.size * zoom)

    def correct(self, x: float, y: float, size: Pair | None = None) -> None:
        self.centre, self.located = np.array([x, y], dtype=float), True
        if size is not None:
            self.size = clamp_size(np.array(size, dtype=float))
        seen = extract(self.yuv, SearchWindow(self.centre, self.size), self.ideas.edges)
        sample, middle = seen.statistics(MIDDLE, MIDDLE), seen.middle(MIDDLE, MIDDLE)
        if self.ideas.mirror:  # augmentation: a head that turns left will also turn right
            window = SearchWindow(np.array([self.frame[0] - x, y]), self.size)
            mirrored = extract(self.yuv[:, :, ::-1].copy(), window, self.ideas.edges)
            sample = sample.blend(mirrored.statistics(MIDDLE, MIDDLE), settings.MIRROR_SHARE)
        if self.trained:
            self.confidence_model.correct(middle)
            self.retrain(sample)
        else:
            self.confidence_model = ConfidenceModel(np.array([middle, middle]))
            self.statistics, self.taught, self.trained = sample, sample, True
            self.W = conjugate_gradients(self.W, sample, steps=20)

    def retrain(self, sample: Statistics) -> None:
        """Learn a teacher's label. As in the paper, repeat until the winner is the true head."""
        for _ in range(settings.REPEATS):
            self.taught = self.taught.blend(sample, settings.TAUGHT_SHARE)
            self.statistics = self.statistics.blend(sample, settings.TAUGHT_SHARE)
            self.W = conjugate_gradients(self.W, self.statistics, steps=10)
            peak = self.search(covering(self.centre, self.size, settings.REACH, self.frame))
            on_the_head = all(abs(peak.point - self.centre) < self.size / 3)
            if on_the_head and peak.height > settings.LEARNED:
                break

    def view(self) -> View:
        whole = covering(self.frame / 2, self.size, np.inf, self.frame)
        X = saliency(extract(self.yuv, whole, self.ideas.edges), self.W)
        X = (2 * X).clip(0, 1)  # the penalty holds a good peak to about a half
        return View(X, self.W.copy(), np.linalg.norm(self.W, axis=(1, 2)), self.names)

    def arrays(self) -> dict[str, np.ndarray]:
        """A complex number is stored as two neighbours on the last axis."""
        arrays = {"W": self.W, "size": self.size}
        if self.trained:
            for name in "S", "b", "colours":
                pair = getattr(self.statistics, name), getattr(self.taught, name)
                arrays[name] = np.stack(pair).view(np.float32)
            arrays["faces"] = self.confidence_model.templates.copy()
        return arrays

    def restore(self, path: Path, arrays: dict[str, np.ndarray]) -> None:
        require(path, arrays, {"W": self.W.shape})
        require(path, arrays, {"size": (2,)}, least=1)
        self.W, self.size = arrays["W"].astype(np.float32), clamp_size(arrays["size"].astype(float))
        if arrays.keys() == {"W", "size"}:  # it was saved before any correction
            return
        C, spectrum = len(self.W), (SIDE, SIDE + 2)
        require(path, arrays, {"S": (2, C, C, *spectrum), "b": (2, C, *spectrum)})
        require(path, arrays, {"colours": (2, 2, BINS)}, least=0)
        require(path, arrays, {"faces": (2, C, TEMPLATE, TEMPLATE)})
        S, b, colours, faces = (arrays[k].astype("f4", "C") for k in ("S", "b", "colours", "faces"))
        S, b = S.view(np.complex64), b.view(np.complex64)
        if not is_covariance(np.moveaxis(S, (1, 2), (-2, -1))):
            raise InputError(f"{path}: the model's 'S' is no covariance, so learning would diverge")
        self.statistics, self.taught = map(Statistics, S, b, colours)
        self.confidence_model, self.trained = ConfidenceModel(faces), True


def is_covariance(S: np.ndarray) -> bool:
    """Whether matrices (..., C, C) are Hermitian and positive semidefinite, but for round-off."""
    return np.allclose(S, S.conj().mT, atol=0.01) and np.linalg.eigvalsh(S).min() > -0.01


def estimate(centre: np.ndarray, size: np.ndarray, confidence: float) -> Head:
    return Head(float(centre[0]), float(centre[1]), confidence, float(size[0]), float(size[1]))
