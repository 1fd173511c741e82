"""Marvin, improved: the default method of `marvin.Tracker`.

It is still eq. 1's 16x16 kernels, slid over a pyramid to make a saliency map, and learned online
from a random start. Read the modules in this order:

window     where to look, at a scale where the head is always nine cells across
features   oriented edges, Y, U and V, each normalised by its local contrast
learning   a cost over the whole map, its gradient, and conjugate gradient descent
colours    how much each colour belongs to the head
search     the saliency map, a motion prior, a sub-pixel peak, and the head's size
network    what is remembered of the teacher's labels, and of the tracker's own
confidence whether the winner is the head at all
method     when to search further, and when to learn
"""

from marvin.improved.checks import gradient_cases
from marvin.improved.ideas import Ideas
from marvin.improved.method import ImprovedMethod

__all__ = ["Ideas", "ImprovedMethod", "gradient_cases"]
