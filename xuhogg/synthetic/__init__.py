"""Synthetic footage, because the paper's own is lost: jointed figures on a paved yard."""

from xuhogg.synthetic.camera import Camera
from xuhogg.synthetic.film import Film, Light, Walker
from xuhogg.synthetic.footage import DIRECTIONS, crossing, later_film, one_walk, training_film

__all__ = [
    "DIRECTIONS",
    "Camera",
    "Film",
    "Light",
    "Walker",
    "crossing",
    "later_film",
    "one_walk",
    "training_film",
]
