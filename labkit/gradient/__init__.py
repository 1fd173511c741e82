"""A gradient checker that says what is wrong.

In reading order: slopes (one derivative), noise (the loss's round-off), probe (the user's loss),
search (which entries to measure), comparison, mistakes (their names), verdict, arrays,
second_point, check (the whole) and layers; then report, plots and table.
"""

from labkit.gradient.check import check_gradient
from labkit.gradient.layers import check_layer
from labkit.gradient.report import HARMLESS, MISTAKES, Finding, Report

__all__ = ["HARMLESS", "MISTAKES", "Finding", "Report", "check_gradient", "check_layer"]
