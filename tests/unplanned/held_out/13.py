"""Lesson 13: one unusual right answer and two plausible wrong answers for each function exercise."""

import numpy as np
import sympy as sp
from scipy import optimize, stats


def _score(theta, x, y):
    return np.sum(x * (y * np.exp(-theta * x) - 1))


def derivatives_by_rate(theta, x, y):
    rate = 1 / sp.exp(theta * x)
    log_density = -(theta * x + rate * y)
    return [sp.diff(log_density, theta, order) for order in range(3)]


def derivatives_mean_as_rate(theta, x, y):
    log_density = theta * x - y * sp.exp(theta * x)
    return log_density, sp.diff(log_density, theta), sp.diff(log_density, theta, 2)


def derivatives_second_chain_rule_missed(theta, x, y):
    ratio = y * sp.exp(-theta * x)
    return -theta * x - ratio, -x + x * ratio, -x * ratio


def information_from_score_slope(theta, x, m, v):
    mean = sp.exp(theta * x)
    weight = sp.diff(mean, theta) / mean**2
    return [weight**2 * v, weight * x * m, weight**2 * mean**2]


def information_variance_equals_mean(theta, x, m, v):
    return x**2 * v * sp.exp(-2 * theta * x), x**2 * m * sp.exp(-theta * x), x**2 * sp.exp(-theta * x)


def information_exponential_not_squared(theta, x, m, v):
    return x**2 * v * sp.exp(-theta * x), x**2 * m * sp.exp(-theta * x), x**2


def interval_by_bisection(x, y, level):
    low, high = -10.0, 10.0
    for _ in range(60):
        middle = (low + high) / 2
        low, high = (middle, high) if _score(middle, x, y) > 0 else (low, middle)
    return stats.norm.interval(level, loc=middle, scale=1 / np.linalg.norm(x))


def interval_extra_n(x, y, level):
    estimate = optimize.brentq(_score, -10, 10, args=(x, y))
    margin = stats.norm.ppf((1 + level) / 2) / np.sqrt(len(x) * np.sum(x**2))
    return estimate - margin, estimate + margin


def interval_one_sided_quantile(x, y, level):
    estimate = optimize.brentq(_score, -10, 10, args=(x, y))
    margin = stats.norm.ppf(level) / np.sqrt(np.sum(x**2))
    return estimate - margin, estimate + margin


def coverage_by_pivot(theta, x, level, reps, rng):
    half = np.sqrt(stats.chi2.ppf(level, 1) / np.dot(x, x))
    weights = x[:, None] * np.exp(np.outer(x, [half, -half]))
    scores = rng.standard_gamma(1, (reps, len(x))) @ weights - np.sum(x)
    return 1 - np.mean(scores.prod(axis=1) > 0)


def coverage_one_end_only(theta, x, level, reps, rng):
    y = rng.exponential(np.exp(theta * x), (reps, len(x)))
    half = stats.norm.ppf((1 + level) / 2) / np.sqrt(np.sum(x**2))
    return np.mean(np.sum(x * (y * np.exp(-(theta - half) * x) - 1), axis=1) > 0)


def coverage_root_forgotten(theta, x, level, reps, rng):
    y = rng.exponential(np.exp(theta * x), (reps, len(x)))
    half = stats.norm.ppf((1 + level) / 2) / np.sum(x**2)
    left, right = (np.sum(x * (y * np.exp(-t * x) - 1), axis=1) for t in (theta - half, theta + half))
    return np.mean((left > 0) & (right < 0))


RIGHT = {
    "draw_lifetimes": [lambda theta, x, reps, rng: np.exp(theta * x - rng.gumbel(size=(reps, len(x))))],
    "lifetime_derivatives": [derivatives_by_rate],
    "expo_log_likelihood": [lambda theta, x, y: stats.gamma(1, scale=np.exp(theta * x)).logpdf(y).sum()],
    "expo_score": [lambda theta, x, y: np.dot(x, np.expm1(np.log(y) - theta * x))],
    "information_two_ways": [information_from_score_slope],
    "expo_interval": [interval_by_bisection],
    "expo_coverage": [coverage_by_pivot],
    "lone_patient_coverage": [lambda z: 2 * sp.exp(-sp.cosh(z)) * sp.sinh(sp.sinh(z))],
}

WRONG = {
    "draw_lifetimes": [
        lambda theta, x, reps, rng: rng.exponential(1 / np.exp(theta * x), (reps, len(x))),
        lambda theta, x, reps, rng: rng.exponential(size=(reps, 1)) * np.exp(theta * x),
    ],
    "lifetime_derivatives": [derivatives_mean_as_rate, derivatives_second_chain_rule_missed],
    "expo_log_likelihood": [
        lambda theta, x, y: np.sum(-theta * np.sum(x) - y * np.exp(-theta * x)),
        lambda theta, x, y: np.log(np.prod(np.exp(-y / np.exp(theta * x)) / np.exp(theta * x))),
    ],
    "expo_score": [
        lambda theta, x, y: np.sum(x * (y - np.exp(theta * x))),
        lambda theta, x, y: np.sum(x * y * np.exp(-theta * x) - 1),
    ],
    "information_two_ways": [information_variance_equals_mean, information_exponential_not_squared],
    "expo_interval": [interval_extra_n, interval_one_sided_quantile],
    "expo_coverage": [coverage_one_end_only, coverage_root_forgotten],
    "lone_patient_coverage": [
        lambda z: sp.exp(-sp.exp(z)) - sp.exp(-sp.exp(-z)),
        lambda z: 1 - 2 * sp.exp(-sp.exp(z)),
    ],
}
