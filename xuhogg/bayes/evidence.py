"""MacKay's evidence framework for one net: the data choose how strongly it is regularised.

    S(w) = β/2 Σ_p (y_p − t_p)² + ½ Σ_i α_i w_i²        minus the log posterior
    A = β JᵀJ + diag(α)                                 its curvature, after Gauss and Newton

1/β is the variance of the noise, and 1/α_i the prior variance of weight i. The weights that
leave one input share an α, so an input that does not help is switched off: automatic relevance
determination. Levenberg-Marquardt steps on w take turns with new estimates of α and β.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np

from xuhogg.bayes.net import Net, flatten, forward, jacobian, unflatten

FIRST_MU = 10.0
LEAST_NOISE = 1e-3  # a variance; noiseless data would drive β to infinity


@dataclass(frozen=True)
class Posterior:
    """A Gaussian over the weights, centred on those of `net`."""

    net: Net
    covariance: np.ndarray  # A⁻¹, (k, k)
    beta: float

    def variance(self, x: np.ndarray) -> np.ndarray:
        """1/β + gᵀA⁻¹g with g = ∂y/∂w, (P,): the noise, plus our doubt about the weights."""
        g = jacobian(self.net, x, forward(self.net, x)[0])
        return 1 / self.beta + np.sum(g @ self.covariance * g, axis=1)


def cost(w: np.ndarray, x: np.ndarray, t: np.ndarray, alpha: np.ndarray, beta: float) -> float:
    """S(w), for inputs x (P, n) and targets t (P,)."""
    e = forward(unflatten(w, x.shape[1]), x)[1][:, 0] - t
    return float(beta / 2 * (e @ e) + alpha @ w**2 / 2)


def linearise(w: np.ndarray, x: np.ndarray, t: np.ndarray) -> tuple[np.ndarray, ...]:
    """The errors e = y − t, (P,), then Jᵀe, (k,), and JᵀJ, (k, k)."""
    net = unflatten(w, x.shape[1])
    H, y = forward(net, x)
    e, J = y[:, 0] - t, jacobian(net, x, H).astype(float)  # float32 could make A indefinite
    return e, e @ J, J.T @ J


def gradient(w: np.ndarray, Je: np.ndarray, alpha: np.ndarray, beta: float) -> np.ndarray:
    """∂S/∂w = β Jᵀe + α w."""
    return beta * Je + alpha * w


def marquardt_step(
    S: Callable[[np.ndarray], float], w: np.ndarray, g: np.ndarray, A: np.ndarray, mu: float
) -> tuple[np.ndarray, float]:
    """Solve (A + μI) Δw = −g, raising μ until S falls. Returns the new w and μ.

    A small μ jumps to the bottom of the quadratic; a large one creeps down the gradient g.
    """
    before = S(w)
    for _ in range(8):
        trial = w - np.linalg.solve(A + mu * np.eye(len(w)), g).astype(w.dtype)
        if S(trial) < before:
            return trial, mu / 2
        mu *= 5
    return w, FIRST_MU  # w is a minimum as far as round-off can tell


def prior_groups(n: int, hidden: int) -> tuple[np.ndarray, np.ndarray]:
    """Which weights share an α, and what α usually is, (k,) each, in the order of `flatten`.

    Input i has group i for its hidden weights and n + i for its linear one. v has group 2n.
    """
    inputs = np.arange(n)
    groups = np.concatenate([np.tile(inputs, hidden), np.full(hidden, 2 * n), n + inputs])
    return groups, np.repeat([15.0, 6.0, 30.0], [hidden * n, hidden, n])


def new_alpha(
    w: np.ndarray, gamma: np.ndarray, groups: np.ndarray, usual: np.ndarray
) -> np.ndarray:
    """MacKay's α = Σγ / Σw² over each group, returned for each weight, (k,).

    γ_i = 1 − α_i (A⁻¹)_ii is near 1 if the data fix weight i, and near 0 if the prior does.
    A few weights say little about their α, so each group also counts one imaginary weight of
    the `usual` precision.
    """
    determined, squares = np.bincount(groups, gamma)[groups], np.bincount(groups, w**2)[groups]
    return (determined + 1) / (squares + 1 / usual)


def new_beta(e: np.ndarray, gamma: np.ndarray) -> float:
    """β = (P − Σγ) / Σe²: each well-determined weight has used up one pattern."""
    spare = max(len(e) - gamma.sum(), 1)
    return float(spare / max(e @ e, spare * LEAST_NOISE))


def fit_posterior(
    x: np.ndarray,
    t: np.ndarray,
    hidden: int,
    rng: np.random.Generator,
    steps: int = 12,
    worth: float = 1.0,
) -> Posterior:
    """Train a net on inputs x (P, n) and targets t (P,), both of order 1, with no validation.

    `worth` is how much one pattern counts: less than 1 if the patterns are not independent.
    """
    n = x.shape[1]
    start = Net(rng.normal(0, 0.2, (hidden, n)), rng.normal(0, 0.3, (hidden, 1)), np.zeros((n, 1)))
    w = flatten(start).astype(x.dtype)
    groups, usual = prior_groups(n, hidden)
    alpha, beta, mu = usual / 3, 4.0, FIRST_MU  # a weak prior, for the first few steps

    e, Je, JJ = linearise(w, x, t)
    for step in range(1, steps + 1):
        b = worth * beta
        S = partial(cost, x=x, t=t, alpha=alpha, beta=b)
        w, mu = marquardt_step(S, w, gradient(w, Je, alpha, b), b * JJ + np.diag(alpha), mu)
        e, Je, JJ = linearise(w, x, t)
        # The estimates hold near a minimum, so w gets a head start and two steps for each.
        if step == steps or (step >= 4 and step % 2 == 0):
            covariance = np.linalg.inv(b * JJ + np.diag(alpha))
            gamma = 1 - alpha * covariance.diagonal()
            alpha, beta = new_alpha(w, gamma, groups, usual), new_beta(e, gamma)
    return Posterior(unflatten(w, n), covariance, beta)
