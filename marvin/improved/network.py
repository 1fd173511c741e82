"""The kernels, and the two memories that they are fitted to."""

from copy import deepcopy
from dataclasses import dataclass

import numpy as np

from marvin.improved.colours import histograms
from marvin.improved.learning import Memory, descend, lesson, target
from marvin.improved.search import Sight

OWN_SHARE = 0.1  # of the memory, for a frame that the tracker labelled itself
TAUGHT_SHARE = 0.3  # for a frame that a teacher labelled
REPLAY = 0.25  # the part of the memory that always belongs to the teacher's frames


def lesson_at(sight: Sight, i: float, j: float) -> Memory:
    """The memory of one sight, with the head at unit (i, j)."""
    return lesson(sight.level, target(i, j), histograms(sight.bins, i, j))


@dataclass
class Network:
    W: np.ndarray  # (C, 16, 16)
    memory: Memory  # all frames, the recent ones counting most
    taught: Memory  # the teacher's frames alone

    @classmethod
    def first(cls, W: np.ndarray, new: Memory) -> Network:
        return cls(descend(W, new, steps=20), new, deepcopy(new))

    def teach(self, new: Memory) -> None:
        """Learn a teacher's label thoroughly."""
        self.taught.blend(new, TAUGHT_SHARE)
        self.memory.blend(new, TAUGHT_SHARE)
        self.W = descend(self.W, self.memory, steps=10)

    def practise(self, new: Memory, replay: bool = True) -> None:
        """Learn a label of our own. Its small errors would add up, but for the replay."""
        self.memory.blend(new, OWN_SHARE * (1 - REPLAY))
        if replay:
            self.memory.blend(self.taught, OWN_SHARE * REPLAY)
        self.W = descend(self.W, self.memory, steps=2)  # the last W is nearly right already
