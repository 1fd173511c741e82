"""What both trackers need: a gradient checker, files, and the course's machinery."""

from labkit.gradient import check_gradient

__all__ = ["check_gradient"]
