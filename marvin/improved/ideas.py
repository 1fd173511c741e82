"""Ablation: each part of the improved method can be switched off, to see what it adds."""

from dataclasses import dataclass, fields


@dataclass(frozen=True)
class Ideas:
    edges: bool = True  # eight channels of oriented edges beside Y, U and V
    sub_pixel: bool = True  # find the peak between the map's units
    self_teaching: bool = True  # self-training: learn from its own confident answers
    replay: bool = True  # keep corrected frames in the statistics for good
    scales: bool = True  # follow the head's size
    colour: bool = True  # add a map of how head-like each colour is
    wide_search: bool = True  # re-detection: when in doubt, search up to the whole frame
    prior: bool = True  # prefer peaks near the last position
    mirror: bool = True  # also learn each corrected frame's mirror image
    likeness: bool = True  # be confident only if the peak's middle looks like the head


NAMES = tuple(idea.name for idea in fields(Ideas))


def only(*names: str) -> Ideas:
    """These ideas and no others."""
    return Ideas(**{**dict.fromkeys(NAMES, False), **dict.fromkeys(names, True)})
