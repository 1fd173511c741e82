"""Failure detection: is the winner really the head? Something wins even in an empty room."""

from dataclasses import dataclass

import numpy as np

from marvin.improved import settings


@dataclass
class ConfidenceModel:
    """Compares each winner with those of the last few frames.

    The filter relies on the head's outline, and a book held up to the face leaves much of that in
    view. So the evidence is the peak's height times its middle's similarity to a template.
    """

    # (2, C, 6, 6): running means of the head's middle, in all frames and in the teacher's alone.
    # A head that was last seen in profile may come back facing us, so either will do.
    templates: np.ndarray
    usual: float = settings.FIRST_EVIDENCE  # a running mean of the evidence
    missed: int = 0  # frames since the head was last seen

    def similarity(self, middle: np.ndarray, strict: bool) -> float:
        """Cosine similarity to the nearer template, or 0 if that is negative."""
        patches = np.array([middle, *self.templates], dtype=float)
        if strict:  # a balloon may have the head's colour: compare only the pattern within it
            patches -= patches.mean(axis=(2, 3), keepdims=True)
        vectors = patches.reshape(3, -1)
        lengths = np.linalg.norm(vectors, axis=1)
        cosines = vectors[1:] @ vectors[0] / (lengths[1:] * lengths[0] + 1e-9)
        return max(0.0, float(cosines.max()))

    def confidence(self, evidence: float, strict: bool) -> float:
        """From 0 to 1, which is evidence as good as usual."""
        expected = settings.MARGIN * min(self.usual, settings.MAX_USUAL) if strict else self.usual
        return min(max(evidence / expected, 0.0), 1.0)

    def update(self, middle: np.ndarray, evidence: float) -> None:
        """Adapt to a winner that was accepted as the head."""
        self.templates[0] += settings.TEMPLATE_RATE * (middle - self.templates[0])
        self.usual += settings.EVIDENCE_RATE * (evidence - self.usual)
        self.usual, self.missed = max(self.usual, settings.FIRST_EVIDENCE / 4), 0

    def correct(self, middle: np.ndarray) -> None:
        """Adapt to a teacher's label."""
        self.templates[0] += (1 - settings.TAUGHT_SHARE) * (middle - self.templates[0])
        self.templates[1] += settings.TAUGHT_SHARE * (middle - self.templates[1])
        if self.missed:  # the head was there, so the usual evidence was too much to ask
            self.usual = min(self.usual, settings.FIRST_EVIDENCE)
        self.missed = 0
