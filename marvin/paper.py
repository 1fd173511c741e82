"""Lee & Seung's method, assembled: frame → pyramid → saliency → winner, and corrections."""

from pathlib import Path

import numpy as np

from labkit.archive import LARGEST, require
from labkit.errors import InputError
from marvin.correlation import K, Level
from marvin.learning import ETA, learn
from marvin.method import Head, Pair, View
from marvin.pyramid import CHANNELS, normalise, pyramid, yuvd
from marvin.saliency import Weights, at, centre, g, random_weights, saliency, winner


class PaperMethod:
    """Searches each frame afresh, and learns only when it is corrected.

    A `Tracker` checks the input, and resizes it: positions here are in the small image's pixels.
    """

    def __init__(self, seed: int = 0, eta: float = ETA) -> None:
        if not 0 < eta <= LARGEST:
            raise InputError(f"learning diverges or stalls at the rate {eta:g}; try {ETA}")
        self.weights = random_weights(np.random.default_rng(seed))
        self.eta = eta
        self.previous_Y: np.ndarray | None = None
        self.levels: list[Level] = []
        self.X: list[np.ndarray] = []

    def step(self, image: np.ndarray, shift: Pair | None = None) -> Head:
        """Find the head in (H, W, 3) RGB, 0..255. A `shift` says that the camera has turned."""
        # While the camera turns, everything differs from the last frame: D would be all noise.
        A = yuvd(image, self.previous_Y if shift is None else None)
        self.previous_Y = A[0]
        self.levels = [Level(A_s) for A_s in pyramid(normalise(A))]
        self.X = saliency(self.levels, self.weights)
        m = winner(self.X)
        side = float(K * 2**m.s)
        confidence = max(0.0, float(g(at(self.X, m))))
        return Head(*centre(m), confidence, width=side, height=side)

    def correct(self, x: float, y: float, size: Pair | None = None) -> None:
        """Learn that the head in the last image is at (x, y). Eq. 5 chooses its size."""
        self.weights, _ = learn(self.levels, self.weights, x, y, self.eta)

    def view(self) -> View:
        return View(self.best_of_scales(), self.weights.W, self.weights.c, CHANNELS)

    def best_of_scales(self) -> np.ndarray:
        """(H, W): at each pixel, the largest g(X) of the units that stand for it, or 0."""
        best = np.zeros(self.levels[0].A.shape[1:], np.float32)
        for s, X_s in enumerate(self.X):
            f = 2**s
            enlarged = g(X_s).repeat(f, axis=0).repeat(f, axis=1)
            margin = f * K // 2 - f // 2
            covered = best[margin : margin + len(enlarged), margin : margin + enlarged.shape[1]]
            np.maximum(covered, enlarged, out=covered)
        return best

    def arrays(self) -> dict[str, np.ndarray]:
        return {"W": self.weights.W, "c": self.weights.c, "c0": np.asarray(self.weights.c0)}

    def restore(self, path: Path, arrays: dict[str, np.ndarray]) -> None:
        require(path, arrays, {"W": (4, K, K), "c": (4,), "c0": ()})
        self.weights = Weights(*(arrays[key].astype(float) for key in ("W", "c", "c0")))
