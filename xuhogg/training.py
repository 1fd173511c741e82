"""The paper's experiment (section 4): validation, early stopping and the best of five starts.

Five starts for each of seven variables make 35 nets, all trained at once in one stack.
"""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from xuhogg.batches import Patterns, in_whole_walks
from xuhogg.descent import exact_epochs, paper_epochs
from xuhogg.network import Nets, outputs, random_nets, run
from xuhogg.state import LAGS, NAMES, patterns

Progress = Callable[[range], Iterable[int]]  # wraps a loop, to show a bar


class TrainingError(ValueError):
    """Training cannot succeed with these walks or settings. The message says why."""


@dataclass(frozen=True)
class Settings:
    rate: float = 0.04  # r, before it is divided by the fan-in
    hidden: int = 8
    starts: int = 5
    a: float = 0.9  # eq. 1; the paper says only "close to 1"
    inputs: int = 20  # how many of a pattern's 35 entries each net sees
    held_out: int | None = None  # validation patterns per walk; None is an eighth of them
    epochs: int = 3000
    check_every: int = 20  # epochs between two measurements of the errors
    patience: int = 500  # stop when no variable's best net has improved for this many epochs
    through_time: bool = False  # the exact gradient in place of the paper's


@dataclass(frozen=True)
class History:
    """K measurements in the course of training. Errors are rms, (K, 7, starts)."""

    epochs: np.ndarray  # (K,), from 0
    training: np.ndarray
    validation: np.ndarray
    test: np.ndarray | None
    weights: np.ndarray  # (K, 7, starts, 241)

    def best(self) -> tuple[np.ndarray, np.ndarray]:
        """For each variable, the measurement and the start with the least validation error."""
        start = self.validation.min(axis=0).argmin(axis=1)
        return self.validation[:, np.arange(len(start)), start].argmin(axis=0), start


def choose_inputs(count: int) -> np.ndarray:
    """Each net's inputs, (7, count) of the 35: its variable's five, then others', newest first."""
    lag, variable = np.divmod(np.arange(LAGS * len(NAMES)), len(NAMES))
    age = LAGS - lag  # 1 for the newest state
    rank = [np.where(variable == own, age - LAGS, age) for own in range(len(NAMES))]
    return np.sort(np.argsort(rank, axis=1, kind="stable")[:, :count], axis=1)


def all_patterns(walks: Sequence[np.ndarray], starts: int) -> Patterns:
    """Compact states, (T, 7) per walk, as patterns for a stack of 7·starts nets."""
    inputs, targets = zip(*(patterns(walk) for walk in walks if len(walk) > LAGS))
    repeated = [np.repeat(Y, starts, axis=1) for Y in targets]
    return Patterns(inputs, repeated, [np.ones((len(X), 1)) for X in inputs])


def split(
    data: Patterns, held_out: int | None, rng: np.random.Generator
) -> tuple[Patterns, Patterns]:
    """Training and validation sets. Both keep every pattern, for the memory to run through."""
    chosen = []
    for X in data.inputs:
        count = max(round(len(X) / 8), 1) if held_out is None else held_out
        chosen.append(rng.permutation(len(X))[:, None] < min(count, len(X) - 1))
    if not any(walk.any() for walk in chosen):
        raise TrainingError("too short to hold out a pattern: one walk needs 8 frames or more")
    return replace(data, counted=[~walk for walk in chosen]), replace(data, counted=chosen)


def error_meter(*sets: Patterns) -> Callable[[Nets], list[np.ndarray]]:
    """A function from nets to their rms errors, (N,), on sets that differ only in `counted`."""
    X, Y, _ = in_whole_walks(sets[0])
    counted = [in_whole_walks(data)[2] for data in sets]

    def measure(nets: Nets) -> list[np.ndarray]:
        squares = (outputs(run(nets, X)) - Y) ** 2
        return [np.sqrt((squares * c).sum(axis=(0, 2, 3)) / c.sum()) for c in counted]

    return measure


@np.errstate(over="ignore", invalid="ignore")  # divergence is reported below, once
def train(
    walks: Sequence[np.ndarray],
    settings: Settings = Settings(),  # noqa: B008 (it is frozen)
    seed: int = 0,
    test: Sequence[np.ndarray] = (),
    progress: Progress = iter,
) -> tuple[Nets, History]:
    """The seven best nets for scaled compact states, (T, 7) per walk. `test` has no say."""
    rng = np.random.default_rng(seed)
    training, validation = split(all_patterns(walks, settings.starts), settings.held_out, rng)
    meters = [error_meter(training, validation)]
    meters += [error_meter(all_patterns(test, settings.starts))] if len(test) else []
    inputs = np.repeat(choose_inputs(settings.inputs), settings.starts, axis=0)
    nets = random_nets(inputs, settings.hidden, settings.a, rng)
    trainer = exact_epochs if settings.through_time else paper_epochs
    epochs = trainer(nets, training, settings.rate)

    measured, errors, weights = [], [], []
    least, last_gain = np.full(len(NAMES), np.inf), 0
    for epoch in progress(range(settings.epochs + 1)):
        if epoch > 0:
            next(epochs)
        if epoch % settings.check_every and epoch < settings.epochs:
            continue
        rms = np.array([error for meter in meters for error in meter(nets)])
        if not rms[0].max() < 10:  # a net that always answers 0 scores about 1
            raise TrainingError(f"training diverged by epoch {epoch}: lower the learning rate")
        measured.append(epoch)
        errors.append(rms.reshape(len(rms), len(NAMES), settings.starts))
        weights.append(nets.weights().reshape(len(NAMES), settings.starts, -1))

        best_now = errors[-1][1].min(axis=1)  # of the validation errors
        if np.any(best_now < 0.999 * least):
            least, last_gain = np.minimum(least, best_now), epoch
        elif epoch - last_gain >= settings.patience:
            break

    curves = np.stack(errors, axis=1)
    tested = curves[2] if len(test) else None
    history = History(np.array(measured), curves[0], curves[1], tested, np.array(weights))
    return best_nets(history, settings), history


def best_nets(history: History, settings: Settings) -> Nets:
    """Early stopping and best of five: go back to each variable's least validation error."""
    when, start = history.best()
    weights = history.weights[when, np.arange(len(NAMES)), start].astype(float)
    W, v = np.split(weights, [-settings.hidden - 1], axis=1)
    W = W.reshape(len(NAMES), settings.hidden, -1)
    return Nets(W, v[:, None], choose_inputs(settings.inputs), settings.a)
