"""The improved method's choices. One setting serves every clip; each idea can be switched off."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Settings:
    edges: bool = True  # eight channels of oriented edges beside Y, U and V
    sub_pixel: bool = True  # find the peak between the map's units
    colour: float = 0.3  # the colour map's weight, beside the kernels' 1
    prior: float = 0.5  # the share of its score that a far-off peak loses
    zoom: float = 1.06  # the ratio between the scales tried for the head's size; 1 tries none
    rate: float = 0.08  # the memory's share for a frame that the tracker labelled itself
    replay: float = 0.25  # the share that corrected frames never fall below
    doubt: float = 0.6  # below this fraction of the usual peak, search further afield
    lost: float = 0.4  # below this fraction, do not learn
    every: int = 3
    usual: float = 0.05
    steps: int = 2
    first: int = 20
    taught: float = 0.5
    click: float = 26.0
    spread: float = 2.0
    vel: float = 0.0
    lam: float = 2.0
    bowl: float = 30.0
    sig: float = 0.9
    found: float = 0.4
    grow: float = 0.3
    srate: float = 0.8
    up: float = 0.05
    stay: float = 0.0
