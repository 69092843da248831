"""Model-written answers to lesson 04 that its records did not plan for."""

import math

import numpy as np
import sympy as sp


def slopes_by_loop(x, theta, sigma, reps, rng):
    slopes = []
    for _ in range(reps):
        y = rng.normal(theta * x, sigma)
        slopes.append(np.sum(x * y) / np.sum(x**2))
    return slopes


def slopes_by_lstsq(x, theta, sigma, reps, rng):
    y = theta * x[:, None] + sigma * rng.standard_normal((len(x), reps))
    return np.linalg.lstsq(x[:, None], y, rcond=None)[0][0]


def slopes_with_one_error_per_survey(x, theta, sigma, reps, rng):
    return np.array([x @ (theta * x + rng.normal(0, sigma)) / (x @ x) for _ in range(reps)])


def slopes_by_polyfit(x, theta, sigma, reps, rng):
    return np.array([np.polyfit(x, theta * x + rng.normal(0, sigma, len(x)), 1)[0] for _ in range(reps)])


def slopes_with_noise_drawn_once(x, theta, sigma, reps, rng):
    y = theta * x + rng.normal(0, sigma, len(x))
    return np.array([x @ y / (x @ x) for _ in range(reps)])


def share_by_loop(x, theta, sd, reps, rng):
    se = math.sqrt(sum(sd**2) / len(x) / sum(x**2))
    hits = 0
    for _ in range(reps):
        slope = np.dot(x, theta * x + rng.normal(0, sd)) / np.dot(x, x)
        if slope - 2 * se <= theta <= slope + 2 * se:
            hits += 1
    return hits / reps


def share(inside):
    def answer(x, theta, sd, reps, rng):
        slopes = rng.normal(theta * x, sd, (reps, len(x))) @ x / (x @ x)
        return np.mean(inside(slopes - theta, x, sd))

    return answer


def shrinkage_by_calculus(theta, sigma2, Sxx):
    c = sp.Symbol("c")
    error = c**2 * sigma2 / Sxx + (c - 1) ** 2 * theta**2
    best = sp.solve(sp.diff(error, c), c)[0]
    return [best, error.subs(c, best)]


RIGHT = {
    "slope_weights": [
        lambda x: x / (x @ x),
        lambda x: [xi / sum(x**2) for xi in x],
        lambda x: np.linalg.pinv(x[:, None]).ravel(),
    ],
    "slope_moment_reasons": [["e", "c", "f", "a", "c", "f"]],
    "bent_mean_bias": [
        lambda theta, gamma, n: 3 * gamma * (n + 1) / (2 * (2 * n + 1)),
        lambda theta, gamma, n: gamma * (n**2 * (n + 1) ** 2 / 4 / n**3) / (n * (n + 1) * (2 * n + 1) / 6 / n**2),
        lambda theta, gamma, n: 1.5 * gamma * (n + 1) / (2 * n + 1),
    ],
    "slope_standard_error": [
        lambda x, sd: np.sqrt(np.sum(x**2 * sd**2)) / np.sum(x**2),
        lambda x, sd: np.linalg.norm(x / (x @ x) * sd),
        lambda x, sd: math.sqrt(sum((xi * si / sum(x * x)) ** 2 for xi, si in zip(x, sd, strict=True))),
    ],
    "simulate_origin_slopes": [slopes_by_loop, slopes_by_lstsq],
    "hubble_standard_errors": [8.58, 8.585],
    "uneven_noise_survivors": [{"b", "e"}],
    "naive_error_bar_share": [
        share_by_loop,
        share(lambda miss, x, sd: abs(miss) < 2 * np.sqrt(np.mean(sd**2) / (x @ x))),
    ],
    "origin_score_information": [
        lambda theta, sigma2, n, Sxx, Sxy: ((Sxy - theta * Sxx) / sigma2, Sxx / sigma2),
        lambda theta, sigma2, n, Sxx, Sxy: [Sxx / sigma2 * (Sxy / Sxx - theta), 1 / (sigma2 / Sxx)],
    ],
    "best_slope_shrinkage": [
        lambda theta, sigma2, Sxx: (
            theta**2 / (theta**2 + sigma2 / Sxx),
            theta**2 * sigma2 / (theta**2 * Sxx + sigma2),
        ),
        shrinkage_by_calculus,
    ],
}

WRONG = {
    "slope_weights": [lambda x: x / np.sum(x) ** 2, lambda x: x**2 / np.sum(x**2), lambda x: x / np.linalg.norm(x)],
    "bent_mean_bias": [
        lambda theta, gamma, n: 3 * gamma * n * (n + 1) / (2 * (2 * n + 1)),
        lambda theta, gamma, n: theta + 3 * gamma * (n + 1) / (2 * (2 * n + 1)),
        lambda theta, gamma, n: 3 * gamma * (n + 1) / 2 * (2 * n + 1),
    ],
    "slope_standard_error": [
        lambda x, sd: np.sqrt(np.sum(x**2 * sd**2) / np.sum(x**2)),
        lambda x, sd: np.sum(x / (x @ x) * sd),
        lambda x, sd: np.sqrt(np.sum(x / (x @ x) * sd**2)),
    ],
    "simulate_origin_slopes": [slopes_with_one_error_per_survey, slopes_by_polyfit, slopes_with_noise_drawn_once],
    "naive_error_bar_share": [
        share(lambda miss, x, sd: abs(miss) < 2 * np.mean(sd) / np.sqrt(x @ x)),
        share(lambda miss, x, sd: miss < 2 * np.sqrt(np.mean(sd**2) / (x @ x))),
        share(lambda miss, x, sd: abs(miss) < 2 * np.mean(sd**2) / (x @ x)),
    ],
    "origin_score_information": [
        lambda theta, sigma2, n, Sxx, Sxy: ((Sxy - theta * Sxx) / sigma2, n * Sxx / sigma2),
        lambda theta, sigma2, n, Sxx, Sxy: ((Sxy - theta * Sxx) / sigma2**2, Sxx / sigma2**2),
        lambda theta, sigma2, n, Sxx, Sxy: ((Sxy - theta * Sxx) / (2 * sigma2), Sxx / (2 * sigma2)),
    ],
    "best_slope_shrinkage": [
        lambda theta, sigma2, Sxx: (
            theta**2 / (theta**2 + sigma2 / Sxx),
            (theta**2 / (theta**2 + sigma2 / Sxx)) ** 2 * sigma2 / Sxx,
        ),
        lambda theta, sigma2, Sxx: (
            1 - sigma2 / (2 * Sxx * theta**2),
            sigma2 / Sxx - sigma2**2 / (4 * Sxx**2 * theta**2),
        ),
        lambda theta, sigma2, Sxx: (1 / (1 + sigma2 / Sxx), sigma2 / (Sxx + sigma2)),
    ],
}
