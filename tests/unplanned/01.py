"""Model-written answers to lesson 01 that its records did not plan for."""

import numpy as np
import sympy as sp


def means_by_groups(x, y):
    _, column = np.unique(x, return_inverse=True)
    return (np.bincount(column, y) / np.bincount(column))[column]


def means_by_dictionary(x, y):
    columns = {}
    for value, outcome in zip(x, y, strict=True):
        columns.setdefault(value, []).append(outcome)
    return [sum(columns[value]) / len(columns[value]) for value in x]


def means_written_into(blank, x, y):
    for value in np.unique(x):
        blank[x == value] = y[x == value].mean()
    return blank


def share_by_second_moments(chances, means, sds):
    centre = chances @ means
    return 1 - chances @ sds**2 / (chances @ (sds**2 + means**2) - centre**2)


def share(between, within):
    return between / (between + within)


def spread(chances, means):
    return np.average((means - np.average(means, weights=chances)) ** 2, weights=chances)


def luck_at_once(columns, per_column, reps, rng):
    y = rng.standard_normal((reps, columns, per_column))
    return y.mean(axis=2).var(axis=1) / y.var(axis=(1, 2))


def luck_by_loop(columns, per_column, reps, rng):
    x = np.tile(np.arange(columns), per_column)
    shares = []
    for _ in range(reps):
        y = np.array([rng.normal() for _ in x])
        shares.append(np.corrcoef(y, means_by_groups(x, y))[0, 1] ** 2)
    return shares


def luck_along_rows(columns, per_column, reps, rng):
    y = rng.normal(size=(reps, per_column, columns))
    return y.mean(axis=2).var(axis=1) / y.var(axis=(1, 2))


def luck_drawn_once(columns, per_column, reps, rng):
    return np.repeat(luck_at_once(columns, per_column, 1, rng), reps)


def luck_with_sample_variances(columns, per_column, reps, rng):
    y = rng.normal(size=(reps, columns, per_column))
    return y.mean(axis=2).var(axis=1, ddof=1) / y.var(axis=(1, 2), ddof=1)


def luck_with_random_columns(columns, per_column, reps, rng):
    shares = []
    for _ in range(reps):
        x = rng.integers(columns, size=columns * per_column)
        y = rng.normal(size=len(x))
        shares.append(means_by_groups(x, y).var() / y.var())
    return np.array(shares)


RIGHT = {
    "two_kinds_of_question": [[{"b", "c", "e"}, {"a", "d"}], (["D", "A"], ["B", "C", "E"])],
    "conditional_means": [
        means_by_groups,
        means_by_dictionary,
        lambda x, y: (x[:, None] == x) @ y / (x[:, None] == x).sum(1),
    ],
    "three_zeros": [["d", "f", "b", "a", "g", "a", "f"], "d f b a g a f"],
    "what_comes_free": [{"b", "e"}],
    "variance_split_proof": [list("ebgad"), list("bgaed"), list("gabed"), list("egabd")],
    "straight_line_share": [
        lambda theta, sigma: 1 - sigma**2 / (sigma**2 + theta**2),
        lambda theta, sigma: (theta / sp.sqrt(theta**2 + sigma**2)) ** 2,
        lambda theta, sigma: 1 / (1 + (sigma / theta) ** 2),
    ],
    "share_from_table": [share_by_second_moments, lambda p, m, s: share(spread(p, m), sum(p * s * s))],
    "curved_world": [
        lambda a, c, sigma, theta: (share(a**2 + 2 * c**2, sigma**2), (a - theta) ** 2 + 2 * c**2 + sigma**2),
        lambda a, c, s, t: [1 - s * s / (a * a + 2.0 * c * c + s * s), a * a - 2 * a * t + t * t + 2 * c * c + s * s],
    ],
    "r_squared": [
        lambda y, fitted: 1 - np.mean((y - fitted) ** 2) / np.var(y),
        lambda y, fitted: np.corrcoef(y, fitted)[0, 1] ** 2,
        lambda y, fitted: np.var(fitted) / np.var(y),
        lambda y, fitted: 1 - np.var(y - fitted) / np.var(y),
    ],
    "r_squared_by_luck": [luck_at_once, luck_by_loop],
}

WRONG = {
    "conditional_means": [
        lambda x, y: np.array([y[x == value].mean() for value in np.unique(x)]),
        lambda x, y: np.array([y[x == value].mean() for value in sorted(x)]),
        lambda x, y: np.array([y[x == value].sum() / len(y) for value in x]),
        lambda x, y: means_written_into(np.zeros(len(y), dtype=int), x, y),
    ],
    "straight_line_share": [
        lambda theta, sigma: theta**2 / (theta**2 + sigma),
        lambda theta, sigma: theta / (theta + sigma**2),
        lambda theta, sigma: 1 - sigma**2 / theta**2,
        lambda theta, sigma: theta**2 / theta**2 + sigma**2,
    ],
    "share_from_table": [
        lambda p, m, s: share(np.var(m), p @ s**2),
        lambda p, m, s: share(p @ (m - m.mean()) ** 2, p @ s**2),
        lambda p, m, s: share(spread(p, m), (p @ s) ** 2),
        lambda p, m, s: share(spread(p, m), np.sum(s**2)),
    ],
    "curved_world": [
        lambda a, c, s, t: (share(a**2 + 3 * c**2, s**2), (a - t) ** 2 + 3 * c**2 + s**2),
        lambda a, c, s, t: (share(a**2 + 2 * c**2, s**2), a**2 + t**2 + 2 * c**2 + s**2),
        lambda a, c, s, t: (share(a**2 + 2 * c**2, s**2), a**2 - t**2 + 2 * c**2 + s**2),
        lambda a, c, s, t: (t**2 / (a**2 + 2 * c**2 + s**2), (a - t) ** 2 + 2 * c**2 + s**2),
    ],
    "r_squared": [
        lambda y, fitted: 1 - np.sum((y - fitted) ** 2) / np.var(y),
        lambda y, fitted: 1 - np.mean((y - fitted) ** 2) / np.mean(y**2),
        lambda y, fitted: 1 - np.var(y - fitted) / np.var(fitted),
        lambda y, fitted: 1 - np.mean(y - fitted) ** 2 / np.var(y),
    ],
    "r_squared_by_luck": [luck_along_rows, luck_drawn_once, luck_with_sample_variances, luck_with_random_columns],
}
