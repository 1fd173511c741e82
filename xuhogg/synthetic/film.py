"""Walkers, light and a camera make a film, whose true silhouettes and boxes are known."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from xuhogg.synthetic import gait
from xuhogg.synthetic.camera import Camera
from xuhogg.synthetic.paint import Window, cones, coverage, paving

Colour = tuple[float, float, float]
SKIN, DARK, STONE = (150, 96, 70), (40, 32, 30), (205, 200, 190)


@dataclass(frozen=True)
class Walker:
    """One walk in a nearly straight line, seen in `frames` frames from frame `first` on."""

    middle: tuple[float, float] = (0.0, 0.0)  # X, Y half way, in metres
    heading: float = 0.0  # degrees: 0 is to the right, 90 away from the camera
    frames: int = 60
    first: int = 0
    speed: float = 1.3  # metres per second
    height: float = 1.75
    build: float = 1.0  # scales every girth
    shirt: Colour = (170, 45, 45)
    trousers: Colour = (38, 52, 104)
    seed: int = 0

    def limbs(self, fps: float) -> np.ndarray:
        """The ends of every part of the body in each frame: (frames, parts, 2, 3), in metres."""
        t = (np.arange(self.frames) - (self.frames - 1) / 2) / fps
        phase, hurry, drift = np.random.default_rng(self.seed).uniform(0, 2 * np.pi, 3)
        # Nobody keeps an exact pace or an exact line.
        ahead = self.speed * (t + 0.04 * np.sin(1.7 * t + hurry))
        aside = 0.05 * np.sin(1.1 * t + drift)
        body = self.height * gait.pose(phase + ahead / (gait.STRIDE * self.height))
        body += np.stack([ahead, aside, 0 * t], axis=-1)[:, None, None]
        c, s = np.cos(np.radians(self.heading)), np.sin(np.radians(self.heading))
        return body @ np.array([[c, s, 0], [-s, c, 0], [0, 0, 1]]) + (*self.middle, 0)


@dataclass(frozen=True)
class Light:
    colour: Colour = (1.0, 1.0, 1.0)
    shadow: float = 0.65  # the brightness of ground in shadow; 1 casts none
    slant: tuple[float, float] = (0.5, -0.3)  # where the shadow of a point 1 m up falls
    noise: float = 3.0  # standard deviation, in grey levels


@dataclass(frozen=True)
class _Solid:
    """A body or a pillar in one frame."""

    ends: np.ndarray  # (n, 2, 3)
    radii: np.ndarray  # (n, 2)
    colours: np.ndarray  # (n, 3)


@dataclass(frozen=True)
class Film:
    """A sequence of (H, W, 3) uint8 frames, each rendered when it is asked for."""

    walkers: Sequence[Walker]
    camera: Camera = field(default_factory=Camera)
    light: Light = field(default_factory=Light)
    fps: float = 12.5
    pillars: Sequence[tuple[float, float, float]] = ()  # X, Y and radius
    seed: int = 0

    def __len__(self) -> int:
        return max(walker.first + walker.frames for walker in self.walkers)

    def __iter__(self) -> Iterator[np.ndarray]:
        return (self[t] for t in range(len(self)))

    def __getitem__(self, t: int) -> np.ndarray:
        t = range(len(self))[t]
        frame = self.background.copy()
        bodies = list(self._bodies(t).values())
        for body in bodies:
            on_ground = body.ends - body.ends[..., 2:] * (*np.negative(self.light.slant), 1)
            window, depth = self._cones(on_ground, 0.7 * body.radii)
            frame[window] *= 1 - (1 - self.light.shadow) * coverage(depth)
        for solid in sorted(bodies + self._pillars, key=lambda s: -s.ends[..., 1].mean()):
            self._paint(frame, solid)
        start = np.random.default_rng([self.seed, t]).integers(frame.size)
        frame += self._noise[start : start + frame.size].reshape(frame.shape)
        return frame.clip(0, 255, out=frame).astype(np.uint8)

    def silhouettes(self, t: int) -> dict[int, np.ndarray]:
        """The true (H, W) mask of each walker in view, by index, hidden parts included."""
        masks = {}
        for index, body in self._bodies(t).items():
            window, depth = self._cones(body.ends, body.radii)
            masks[index] = np.zeros((self.camera.height, self.camera.width), bool)
            masks[index][window] = depth.max(axis=0) > 0
        return {index: mask for index, mask in masks.items() if mask.any()}

    def masks(self) -> Iterator[np.ndarray]:
        """Each frame's true silhouettes in one mask, without the cost of rendering."""
        nobody = np.zeros((self.camera.height, self.camera.width), bool)
        return (np.any([nobody, *self.silhouettes(t).values()], axis=0) for t in range(len(self)))

    def boxes(self, t: int) -> dict[int, np.ndarray]:
        """The true x, y, w, h of each of `silhouettes(t)`."""
        pixels = {index: np.nonzero(mask) for index, mask in self.silhouettes(t).items()}
        return {
            n: np.array([x.min(), y.min(), np.ptp(x) + 1, np.ptp(y) + 1])
            for n, (y, x) in pixels.items()
        }

    @cached_property
    def background(self) -> np.ndarray:
        """The empty yard without noise: (H, W, 3) float32."""
        return paving(self.camera.ground()) * np.array(self.light.colour, np.float32)

    @cached_property
    def _noise(self) -> np.ndarray:
        """Two frames' worth; a slice from a random start is far cheaper than new numbers."""
        rng = np.random.default_rng(self.seed)
        return self.light.noise * rng.standard_normal(2 * self.background.size, np.float32)

    @cached_property
    def _limbs(self) -> list[np.ndarray]:
        return [walker.limbs(self.fps) for walker in self.walkers]

    @cached_property
    def _pillars(self) -> list[_Solid]:
        return [
            _Solid(np.array([[(X, Y, 0), (X, Y, 9)]]), np.array([[r, r]]), np.array([STONE]))
            for X, Y, r in self.pillars
        ]

    def _bodies(self, t: int) -> dict[int, _Solid]:
        return {
            index: _Solid(
                self._limbs[index][t - w.first],
                gait.RADII * w.height * w.build,
                np.array([w.shirt, w.trousers, SKIN, DARK])[gait.MATERIALS],
            )
            for index, w in enumerate(self.walkers)
            if 0 <= t - w.first < w.frames
        }

    def _cones(self, ends: np.ndarray, radii: np.ndarray) -> tuple[Window, np.ndarray]:
        points, scale = self.camera.project(ends)
        return cones(points, radii * scale, (self.camera.height, self.camera.width))

    def _paint(self, frame: np.ndarray, solid: _Solid) -> None:
        order = np.argsort(solid.ends[..., 1].sum(axis=1))  # the nearest part first
        window, depth = self._cones(solid.ends[order], solid.radii[order])
        front = (depth > -0.5).argmax(axis=0)
        inside = np.take_along_axis(depth, front[None], axis=0)[0, ..., None]
        shading = 0.8 + 0.2 * (inside / 3).clip(0, 1)  # darker towards the edge looks round
        colour = (solid.colours[order] * self.light.colour)[front] * shading
        frame[window] += coverage(depth) * (colour - frame[window])
