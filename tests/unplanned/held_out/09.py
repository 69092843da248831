"""Lesson 09: one unusual right answer and two plausible wrong ones for each function exercise."""

import numpy as np
import sympy as sp
from scipy import special, stats


def likelihood_as_softmax(X, y, theta):
    """Two classes, with scores 0 and eta."""
    scores = np.column_stack([np.zeros(len(X)), X @ theta])
    return special.log_softmax(scores, axis=1)[np.arange(len(X)), np.asarray(y, dtype=int)].sum()


def likelihood_from_probabilities(X, y, theta):
    """Gives 0 * log(0) when the model is sure and right."""
    pi = special.expit(X @ theta)
    return np.sum(y * np.log(pi) + (1 - y) * np.log(1 - pi))


def likelihood_with_one_for_zero(X, y, theta):
    """Forgets that logaddexp exponentiates both arguments."""
    eta = X @ theta
    return np.sum(y * eta - np.logaddexp(1, eta))


def postponing_by_solving(theta0, theta1, delay, loss):
    odds = sp.Dummy("odds")
    (break_even,) = sp.solve(loss * odds - delay * (1 + odds), odds)
    return -theta0 / theta1 + sp.log(break_even) / theta1


RIGHT = {
    "logistic": [lambda eta: np.exp(np.minimum(eta, 0.0)) / (1 + np.exp(-np.abs(1.0 * eta)))],
    "half_rule_classes": [lambda X, theta: np.heaviside(X @ theta, 1)],
    "logistic_log_likelihood": [likelihood_as_softmax],
    "probit_probabilities": [lambda X, theta, sigma: stats.norm(loc=X @ theta, scale=sigma).sf(0)],
    "postponing_temperature": [postponing_by_solving],
}

WRONG = {
    "logistic": [
        # Right on paper, but inf / inf for large eta.
        lambda eta: np.exp(eta) / (1 + np.exp(eta)),
        # Splits by sign, but leaves the same expression on the negative side.
        lambda eta: np.where(eta >= 0, 1 / (1 + np.exp(-eta)), 1 / (1 + np.exp(eta))),
    ],
    "half_rule_classes": [
        # Compares the log-odds with one half.
        lambda X, theta: (X @ theta >= 0.5).astype(int),
        # Rounding sends a tie to 0.
        lambda X, theta: np.round(special.expit(X @ theta)),
    ],
    "logistic_log_likelihood": [likelihood_from_probabilities, likelihood_with_one_for_zero],
    "probit_probabilities": [
        # The probability that the strain is negative.
        lambda X, theta, sigma: stats.norm.cdf(0, loc=X @ theta, scale=sigma),
        # The second positional argument is the mean, not the scale.
        lambda X, theta, sigma: stats.norm.cdf(X @ theta, sigma),
    ],
    "postponing_temperature": [
        # Takes the break-even probability for the odds.
        lambda theta0, theta1, delay, loss: (sp.log(delay / loss) - theta0) / theta1,
        # Turns the odds upside down.
        lambda theta0, theta1, delay, loss: (sp.log(loss / delay - 1) - theta0) / theta1,
    ],
}
