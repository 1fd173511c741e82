"""Is the winner really the head? Something always wins, even in an empty room."""

import math
from dataclasses import dataclass

import numpy as np

PATIENCE = 2  # frames that may be missed before the head counts as gone
PROOF = 1.8  # we are wary of a head that has gone or has jumped, and want this much more evidence
FRESH = 0.25  # the evidence expected of a head that has only just been shown
AMPLE = 0.45  # a head that sits still gives more than this, which we cannot ask of it on its return


@dataclass
class Judge:
    """Compares each winner with those of the last few frames.

    The kernels rely on the head's outline, and a book held up to the face leaves much of that in
    view. So the evidence is the peak's height times how much its middle looks like the face.
    """

    face: np.ndarray  # (C, 6, 6): a running mean of the channels in the head's middle
    taught_face: np.ndarray  # the same, as the teacher has shown it
    usual: float = FRESH  # a running mean of the evidence
    missed: int = 0  # frames since the head was last seen

    def resemblance(self, face: np.ndarray, wary: bool) -> float:
        """The cosine of the angle to the nearer of our two faces, or 0 if that is negative.

        A head that was last seen in profile may come back facing us, so either face will do.
        """
        faces = np.array([face, self.face, self.taught_face])
        if wary:  # a balloon may have the head's colour: compare only the pattern within it
            faces -= faces.mean(axis=(2, 3), keepdims=True)
        vectors = faces.reshape(3, -1)
        dots = (vectors @ vectors.T).tolist()
        cosines = (dots[0][k] / (math.sqrt(dots[0][0] * dots[k][k]) + 1e-9) for k in (1, 2))
        return max(0.0, *cosines)

    def confidence(self, evidence: float, wary: bool) -> float:
        """From 0 to 1, which is evidence as good as usual."""
        expected = PROOF * min(self.usual, AMPLE) if wary else self.usual
        return min(max(evidence / expected, 0.0), 1.0)

    def seen(self, face: np.ndarray, evidence: float) -> None:
        """Get used to the head as it now looks."""
        self.face = self.face + 0.1 * (face - self.face)
        self.usual = max(self.usual + 0.05 * (evidence - self.usual), FRESH / 4)
        self.missed = 0

    def shown(self, face: np.ndarray) -> None:
        """Take a teacher's word for it."""
        self.face = self.face + 0.7 * (face - self.face)
        self.taught_face = self.taught_face + 0.3 * (face - self.taught_face)
        if self.missed:  # we were asking too much of it
            self.usual = min(self.usual, FRESH)
        self.missed = 0
