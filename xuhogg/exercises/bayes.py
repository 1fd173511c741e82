"""Exercises of chapter 13: Bayesian nets, relevance and experts."""

import numpy as np

from labkit.course import exercise, question


def _covariance(rng: np.random.Generator, k: int) -> np.ndarray:
    root = rng.normal(size=(k, k))
    return np.linalg.inv(root @ root.T + 3 * np.eye(k))


@exercise(
    "core",
    inputs=lambda rng, n: (
        rng.normal(size=(n + 2, n + 1)),
        rng.normal(size=n + 2),
        rng.uniform(0.5, 2, n + 1),
        rng.uniform(2, 5),
    ),
    hints=[
        "Build the curvature $A$ first. `np.diag` turns the vector $\\alpha$ into a matrix.",
        "The covariance is $A^{-1}$. The mean is where the gradient of $S$ is zero.",
        "$\\beta X^T(Xw - t) + \\alpha w = 0$ rearranges to $A w = \\beta X^T t$.",
    ],
)
def linear_posterior(
    X: np.ndarray, t: np.ndarray, alpha: np.ndarray, beta: float
) -> tuple[np.ndarray, np.ndarray]:
    """Return the posterior mean (k,) and covariance (k, k) of w in the model t = X w + noise.

    X is (P, k) and t is (P,). The noise has variance 1/beta, and weight i has prior mean 0 and
    prior variance 1/alpha[i].
    """
    # Curvatures add: the data's, and the prior's.
    covariance = np.linalg.inv(beta * X.T @ X + np.diag(alpha))
    return beta * covariance @ X.T @ t, covariance


linear_posterior.mistake(
    "The mean needs beta as well: A w = beta X^T t.",
    lambda X, t, alpha, beta: linear_posterior(X, t / beta, alpha, beta),
)
linear_posterior.mistake(
    "alpha is a precision, not a variance: add it to the curvature as it is.",
    lambda X, t, alpha, beta: linear_posterior(X, t, 1 / alpha, beta),
)


@exercise(
    "hard",
    inputs=lambda rng, n: (
        rng.normal(0, 0.7, (n + 1, n + 2)),
        rng.normal(size=n + 1),
        rng.normal(size=(n, n + 2)),
    ),
    hints=[
        "Take one pattern and one weight $W_{ji}$. Which hidden unit does it feed?",
        "$\\partial y / \\partial W_{ji} = v_j\\,(1 - H_j^2)\\,x_i$. Do not sum over the patterns.",
        "With `s` of shape (P, h), `s[:, :, None] * x[:, None, :]` has shape (P, h, n).",
    ],
)
def hidden_jacobian(W: np.ndarray, v: np.ndarray, x: np.ndarray) -> np.ndarray:
    """Return dy_p/dW_ji as an array (P, h, n), where y = tanh(x W^T) v.

    W is (h, n), v is (h,), and x is (P, n), one pattern in each row.
    """
    H = np.tanh(x @ W.T)
    # W_ji reaches y through unit j alone, so there is a single path and no sum.
    slopes = v * (1 - H**2)
    return slopes[:, :, None] * x[:, None, :]


hidden_jacobian.mistake(
    "Unit j reaches the output through its weight v_j, which is missing.",
    lambda W, v, x: hidden_jacobian(W, np.ones_like(v), x),
)
hidden_jacobian.mistake(
    "The slope of tanh, 1 - H^2, is missing.",
    lambda W, v, x: hidden_jacobian(0 * W, v, x),
)
hidden_jacobian.mistake(
    "A Jacobian keeps a row for each pattern. Summing over them gives a gradient.",
    lambda W, v, x: hidden_jacobian(W, v, x).sum(axis=0),
)


@question(
    "warm-up",
    choices={"alpha": [2, 5, 10, 20], "beta": [0.5, 2, 4], "squares": [3, 6, 12]},
    hints=[
        "With one weight, $A = \\beta \\sum x^2 + \\alpha$ is a number.",
        "$\\gamma = 1 - \\alpha / A$.",
    ],
)
def well_determined(alpha: float, beta: float, squares: float) -> float:
    """Gamma for the one weight of the model y = w x."""
    return 1 - alpha / (beta * squares + alpha)


well_determined.mistake(
    "That is the prior's share. Gamma is the data's.",
    lambda alpha, beta, squares: alpha / (beta * squares + alpha),
)
well_determined.mistake(
    "The data's curvature is beta times the sum of squares.",
    lambda alpha, beta, squares: squares / (squares + alpha),
)


@exercise(
    "core",
    inputs=lambda rng, n: (
        rng.normal(size=n + 1),
        _covariance(rng, n + 1),
        rng.uniform(1, 3, n + 1),
        rng.normal(size=n + 3),
    ),
    hints=[
        "Only the diagonal of the covariance is needed: `np.diag(covariance)`.",
        "Compute $\\gamma$, a vector, from the old $\\alpha$. Both updates use it.",
    ],
)
def evidence_update(
    w: np.ndarray, covariance: np.ndarray, alpha: np.ndarray, e: np.ndarray
) -> tuple[np.ndarray, float]:
    """Return the new alpha (k,), one for each weight, and the new beta.

    w (k,) and covariance (k, k) describe the posterior under the old alpha (k,), and e (P,)
    holds the errors on the training patterns.
    """
    gamma = 1 - alpha * np.diag(covariance)
    # Each well-determined weight has soaked up the noise of one pattern.
    return gamma / w**2, (len(e) - gamma.sum()) / np.sum(e**2)


evidence_update.mistake(
    "Dividing by all P patterns underestimates the noise. Subtract the sum of gamma.",
    lambda w, C, alpha, e: (evidence_update(w, C, alpha, e)[0], len(e) / np.sum(e**2)),
)
evidence_update.mistake(
    "That takes gamma as 1 for every weight, as if the prior had played no part.",
    lambda w, C, alpha, e: evidence_update(w, 0 * C, alpha, e),
)


@exercise(
    "warm-up",
    inputs=lambda rng, n: (rng.normal(size=(n, n + 1)), _covariance(rng, n + 1), rng.uniform(2, 5)),
    hints=[
        "Independent variances add. Standard deviations do not.",
        "`np.sum(g @ covariance * g, axis=1)` gives $g^T A^{-1} g$ for every row at once.",
    ],
)
def forecast_deviation(g: np.ndarray, covariance: np.ndarray, beta: float) -> np.ndarray:
    """Return the standard deviation (P,) of each of P forecasts.

    Row p of g (P, k) is dy/dw for forecast p. The weights have the given covariance (k, k), and
    the noise has variance 1/beta.
    """
    return np.sqrt(1 / beta + np.sum(g @ covariance * g, axis=1))


forecast_deviation.mistake(
    "That is the variance. Take its square root.",
    lambda g, C, beta: forecast_deviation(g, C, beta) ** 2,
)
forecast_deviation.mistake(
    "Even perfect weights cannot forecast the noise: add 1/beta.",
    lambda g, C, beta: forecast_deviation(g, C, np.inf),
)
forecast_deviation.mistake(
    "The weights' errors are correlated, so the whole covariance counts, not its diagonal alone.",
    lambda g, C, beta: forecast_deviation(g, np.diag(np.diag(C)), beta),
)


def _mixture(rng: np.random.Generator, n: int) -> tuple:
    t = rng.normal(size=n + 2)
    if n > 1:
        t[0] = 80  # far from every expert
    gate = rng.dirichlet([3] * (n + 1), n + 2)
    return gate, rng.normal(size=gate.shape), rng.uniform(0.5, 1.5, n + 1), t


@exercise(
    "hard",
    inputs=_mixture,
    hints=[
        "Bayes' rule: prior times likelihood, then divide by the sum over the experts.",
        "Far from every expert all the likelihoods round to 0, and 0/0 is NaN. Work with logs.",
        "Subtract each row's largest log before `np.exp`. It cancels in the division.",
    ],
)
def expert_shares(
    gate: np.ndarray, forecasts: np.ndarray, sigma: np.ndarray, t: np.ndarray
) -> np.ndarray:
    """Return h (P, K), the probability that expert k produced target t[p].

    gate (P, K) is that probability before t is seen. Expert k says that t[p] is Gaussian, with
    mean forecasts[p, k] and standard deviation sigma[k]. A target may be far from every expert.
    """
    logs = np.log(gate) - np.log(sigma) - ((t[:, None] - forecasts) / sigma) ** 2 / 2
    # The likeliest expert now scores exp(0) = 1, so the sum is never 0.
    joint = np.exp(logs - logs.max(axis=1, keepdims=True))
    return joint / joint.sum(axis=1, keepdims=True)


expert_shares.mistake(
    "The gate is the prior. Multiply each likelihood by it.",
    lambda gate, forecasts, sigma, t: expert_shares(np.ones_like(gate), forecasts, sigma, t),
)
expert_shares.mistake(
    "A Gaussian has 1/sigma in front. Without it the vaguest expert always looks best.",
    lambda gate, forecasts, sigma, t: expert_shares(gate * sigma, forecasts, sigma, t),
)
