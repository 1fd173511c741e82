"""Timing our code beside its peers, turn and turn about, so that drift hits all alike."""

import time
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np


@dataclass
class Race:
    """One piece of work done several ways."""

    work: str
    ours: Callable
    peers: dict[str, Callable]
    agree: Callable


def seconds_per_call(function, calls):
    start = time.perf_counter()
    for _ in range(calls):
        function()
    return (time.perf_counter() - start) / calls


def run(race, rounds, turn=0.1):
    """Seconds per call in each round, by runner. A quick runner repeats to fill its `turn`."""
    expected = race.ours()
    for name, peer in race.peers.items():
        if not race.agree(expected, peer()):
            raise AssertionError(f"{race.work}: {name} gives a different answer")
    runners = {"ours": race.ours, **race.peers}
    calls = {name: max(1, int(turn / seconds_per_call(f, 1))) for name, f in runners.items()}
    times = [
        [seconds_per_call(f, calls[name]) for name, f in runners.items()] for _ in range(rounds)
    ]
    return dict(zip(runners, np.transpose(times)))
