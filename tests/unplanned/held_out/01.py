"""Lesson 01: one unusual right answer and two plausible wrong ones for each function exercise."""

import numpy as np
import sympy as sp


def means_by_matching(x, y):
    same = np.equal.outer(x, x).astype(float)
    return same @ y / same.sum(axis=1)


def means_in_sorted_order(x, y):
    values, counts = np.unique(x, return_counts=True)
    return np.repeat([y[x == value].mean() for value in values], counts)


def means_over_whole_population(x, y):
    return np.array([np.mean(y * (x == value)) for value in x])  # divides by n, not the column's size


def share_by_pairs(chances, means, sds):
    between = chances @ np.subtract.outer(means, means) ** 2 @ chances / 2
    return between / (between + np.dot(chances, np.square(sds)))


def share_with_unweighted_centre(chances, means, sds):
    between = np.sum(chances * (means - np.mean(means)) ** 2)
    return between / (between + np.sum(chances * sds**2))


def share_with_squared_average_sd(chances, means, sds):
    between = np.sum(chances * (means - chances @ means) ** 2)
    return between / (between + (chances @ sds) ** 2)


def curved_by_hermite_terms(a, c, sigma, theta):
    def variance(linear):
        return sum(sp.factorial(k) * term**2 for k, term in [(1, linear), (2, c), (1, sigma)])

    return 1 - sigma**2 / variance(a), variance(a - theta)


def luck_by_anova(columns, per_column, reps, rng):
    heights = rng.standard_normal((per_column, columns, reps))
    return 1 - heights.var(axis=0).mean(axis=0) / heights.var(axis=(0, 1))


def luck_with_mixed_divisors(columns, per_column, reps, rng):
    heights = rng.normal(size=(reps, columns, per_column))
    return heights.mean(axis=2).var(axis=1, ddof=1) / heights.var(axis=(1, 2), ddof=1)


def luck_with_tiled_means(columns, per_column, reps, rng):
    results = np.empty(reps)
    for rep in range(reps):
        heights = rng.normal(size=(columns, per_column))
        y, fitted = heights.ravel(), np.tile(heights.mean(axis=1), per_column)  # should be np.repeat
        results[rep] = 1 - np.mean((y - fitted) ** 2) / np.var(y)
    return results


RIGHT = {
    "conditional_means": [means_by_matching],
    "straight_line_share": [lambda theta, sigma: (theta / sp.sqrt(theta**2 + sigma**2)) ** 2],
    "share_from_table": [share_by_pairs],
    "curved_world": [curved_by_hermite_terms],
    "r_squared": [lambda y, fitted: 1 - (np.linalg.norm(y - fitted) / np.linalg.norm(y - np.mean(y))) ** 2],
    "r_squared_by_luck": [luck_by_anova],
}

WRONG = {
    "conditional_means": [means_in_sorted_order, means_over_whole_population],
    "straight_line_share": [
        lambda theta, sigma: theta / (theta + sigma**2),  # Var(theta X) = theta
        lambda theta, sigma: theta**2 / (theta + sigma) ** 2,  # adds standard deviations
    ],
    "share_from_table": [share_with_unweighted_centre, share_with_squared_average_sd],
    "curved_world": [
        # Var(X² - 1) = 3
        lambda a, c, sigma, theta: (
            (a**2 + 3 * c**2) / (a**2 + 3 * c**2 + sigma**2),
            (a - theta) ** 2 + 3 * c**2 + sigma**2,
        ),
        # Var(error) = Var Y - Var(theta X)
        lambda a, c, sigma, theta: (
            (a**2 + 2 * c**2) / (a**2 + 2 * c**2 + sigma**2),
            a**2 - theta**2 + 2 * c**2 + sigma**2,
        ),
    ],
    "r_squared": [
        lambda y, fitted: 1 - np.sum((y - fitted) ** 2) / np.var(y),  # a sum over an average
        lambda y, fitted: 1 - np.mean((y - fitted) ** 2) / np.mean((fitted - np.mean(y)) ** 2),  # wrong total
    ],
    "r_squared_by_luck": [luck_with_mixed_divisors, luck_with_tiled_means],
}
