"""A pinhole camera that looks down on the yard. Metres: X right, Y away, Z up."""

from dataclasses import dataclass

import numpy as np


@dataclass(frozen=True)
class Camera:
    """Aimed at waist height above the origin, from `distance` away and `tilt` degrees above."""

    height: int = 240
    width: int = 400
    tilt: float = 22.0
    pan: float = 0.0
    distance: float = 12.0
    zoom: float = 1.5  # focal length over image width

    def axes(self) -> tuple[np.ndarray, np.ndarray]:
        """The camera's right, down and forward as rows, (3, 3), and its position, (3,)."""
        tilt, pan = np.radians([self.tilt, self.pan])
        right = np.array([np.cos(pan), -np.sin(pan), 0])
        forward = np.array([np.sin(pan) * np.cos(tilt), np.cos(pan) * np.cos(tilt), -np.sin(tilt)])
        R = np.array([right, np.cross(forward, right), forward])
        return R, (0, 0, 0.8) - self.distance * forward

    def project(self, points: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Points (..., 3) → their x, y in the image, (..., 2), and pixels per metre, (...)."""
        R, eye = self.axes()
        seen = (points - eye) @ R.T
        scale = self.zoom * self.width / np.maximum(seen[..., 2], 1.0)
        return seen[..., :2] * scale[..., None] + (self.width / 2, self.height / 2), scale

    def ground(self) -> np.ndarray:
        """The X, Y on the ground that each pixel sees, (H, W, 2); far away, for the sky."""
        R, eye = self.axes()
        y, x = np.indices((self.height, self.width)) + 0.5
        focal = np.full_like(x, self.zoom * self.width)
        rays = np.dstack([x - self.width / 2, y - self.height / 2, focal]) @ R
        return eye[:2] + rays[..., :2] * eye[2] / np.maximum(-rays[..., 2:], 1)
