"""One frame of the improved Marvin: search nearby, search further if in doubt, learn if sure."""

from copy import deepcopy
from pathlib import Path

import numpy as np

from labkit.archive import require
from marvin.correlation import K
from marvin.improved.colours import colour_map, histograms
from marvin.improved.features import CHANNELS, to_yuv
from marvin.improved.learning import Memory, descend, lesson, target
from marvin.improved.search import Peak, Sight, growth, look, nearness, saliency, winner
from marvin.improved.settings import Settings
from marvin.improved.window import Window, around
from marvin.method import Head, Pair, View


class ImprovedMethod:
    def __init__(self, seed: int = 0, settings: Settings | None = None) -> None:
        self.settings = settings or Settings()
        shape = len(CHANNELS) if self.settings.edges else 3, K, K
        self.W = np.random.default_rng(seed).uniform(-1e-4, 1e-4, shape).astype(np.float32)
        self.memory = self.taught = None
        self.size = np.array([0.87, 1.15]) * self.settings.click
        self.centre = None
        self.usual = 0.0
        self.missed = self.frames = 0

    def step(self, image: np.ndarray, shift: Pair | None = None) -> Head:
        s = self.settings
        self.yuv, self.frame = to_yuv(image), np.array(image.shape[1::-1])
        self.frames += 1
        if self.memory is None:
            return Head(*(self.frame / 2).tolist(), 0.0, *self.size.tolist())
        if self.centre is None:
            self.centre, self.missed = self.frame / 2, 100
        if shift is not None:
            self.centre = (self.centre + shift).clip(0, self.frame)
        peak = self.find(Window(self.centre, self.size))
        if peak.height < s.doubt * self.usual:
            far = self.find(around(self.centre, self.size, 24 * (1 + self.missed), self.frame))
            if far.score > peak.score:
                peak = self.find(Window(far.point, self.size))
        self.usual = self.usual or max(peak.height, 0.1)
        ratio = peak.height / self.usual
        point = peak.point.clip(0, self.frame)
        if ratio > (0.5 if self.missed > 1 else 0.4):
            self.centre, self.missed = point, 0
            self.usual += s.usual * (peak.height - self.usual)
            if self.frames % s.every == 0:
                self.memory.blend(self.lesson(peak.sight, peak.i, peak.j), s.rate * (1 - s.replay))
                self.memory.blend(self.taught, s.rate * s.replay)
                self.W = descend(self.W, self.memory, s.steps)
                patch = Window(self.centre, self.size, K, K)
                self.size = (self.size * growth(self.yuv, patch, self.W, s.zoom) ** 0.8).clip(
                    7, 120
                )
        else:
            self.missed += 1
        return Head(*point.tolist(), min(max((ratio - 0.25) / 0.75, 0.0), 1.0), *self.size.tolist())

    def find(self, window: Window) -> Peak:
        s = self.settings
        sight = look(self.yuv, window, s.edges)
        near = nearness(
            window, self.centre, 2 * np.sqrt(self.size.prod()) * (1 + 0.3 * self.missed)
        )
        colour = s.colour * colour_map(sight.bins, self.memory.colours)
        return winner(sight, saliency(sight, self.W), colour, 1 - s.prior * (1 - near), s.sub_pixel)

    def lesson(self, sight: Sight, i: float, j: float) -> Memory:
        return lesson(sight.level, target(i, j), histograms(sight.bins, i, j))

    def correct(self, x: float, y: float, size: Pair | None) -> None:
        self.centre, self.missed = np.array([x, y]), 0
        if size is not None:
            self.size = (np.array(size) * max(1, 11 / np.sqrt(size[0] * size[1]))).clip(7, 120)
        new = self.lesson(look(self.yuv, Window(self.centre, self.size), self.settings.edges), 8, 8)
        if self.memory is None:
            self.memory, self.taught = new, deepcopy(new)
        else:
            self.memory.blend(new, 0.35)
            self.taught.blend(new, 0.5)
        self.W = descend(self.W, self.memory, 20)

    def view(self) -> View:
        sight = look(self.yuv, around(self.frame / 2, self.size, np.inf, self.frame))
        X = saliency(sight, self.W) / (self.usual or 1)
        return View(X.clip(0, 1), self.W.copy(), np.linalg.norm(self.W, axis=(1, 2)), CHANNELS)

    def arrays(self) -> dict[str, np.ndarray]:
        arrays = {"W": self.W, "size": self.size, "usual": np.array(self.usual)}
        if self.memory is not None:
            m = self.memory
            arrays |= {"S": m.S.view(np.float32), "b": m.b.view(np.float32), "colours": m.colours}
        return arrays

    def restore(self, path: Path, arrays: dict[str, np.ndarray]) -> None:
        require(path, arrays, {"W": self.W.shape, "size": (2,), "usual": ()})
        self.W, self.size, self.usual = arrays["W"], arrays["size"], float(arrays["usual"])
        if "S" in arrays:
            S, b = arrays["S"].view(np.complex64), arrays["b"].view(np.complex64)
            self.memory = Memory(S, b, arrays["colours"])
            self.taught = deepcopy(self.memory)
