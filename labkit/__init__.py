"""What both trackers need: a gradient checker, files, and the course's machinery."""

# Imported on first use: a command has to set its threads before NumPy loads.
__lazy_modules__ = ["labkit.gradient"]

from labkit.gradient import check_gradient, check_layer

__all__ = ["check_gradient", "check_layer"]
