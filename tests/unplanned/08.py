"""Model-written answers to lesson 08 that its records did not plan for."""

import numpy as np
from numpy.linalg import inv, lstsq, pinv, solve
from scipy import stats

from reglab import data


def leverage(X, row):
    return row @ solve(X.T @ X, row)


def interval(X, y, x_new, half_width):
    centre = x_new @ lstsq(X, y)[0]
    return centre - half_width, centre + half_width


def z(level):
    return stats.norm.ppf((1 + level) / 2)


def catches_in_a_loop(X, theta, sigma, x_new, reps, rng):
    mean_caught = outcome_caught = 0
    for _ in range(reps):
        low, high = interval(X, rng.normal(X @ theta, sigma), x_new, 1.96 * sigma * leverage(X, x_new) ** 0.5)
        mean_caught += low <= x_new @ theta <= high
        outcome_caught += low <= rng.normal(x_new @ theta, sigma) <= high
    return mean_caught / reps, outcome_caught / reps


def catches(width=np.sqrt, around_fit=False, one_outcome=False):
    def simulate(X, theta, sigma, x_new, reps, rng):
        fits = (X @ theta + sigma * rng.standard_normal((reps, len(X)))) @ pinv(X).T @ x_new
        new = (fits if around_fit else x_new @ theta) + rng.normal(0, sigma, None if one_outcome else reps)
        half_width = z(0.95) * sigma * width(leverage(X, x_new))
        return np.array([np.mean(abs(fits - x_new @ theta) < half_width), np.mean(abs(fits - new) < half_width)])

    return simulate


penguins = data.penguins()
design = np.column_stack([np.ones(342), penguins.flipper_length])
h = leverage(design, np.array([1, 215]))

RIGHT = {
    "new_penguin_mass": [np.polyval(np.polyfit(penguins.flipper_length, penguins.mass, 1), 215), 4902],
    "leverages": [
        lambda X: [leverage(X, row) for row in X],
        lambda X: (np.linalg.qr(X)[0] ** 2).sum(axis=1),
        lambda X: (X @ inv(X.T @ X) @ X.T).diagonal(),
    ],
    "line_leverage": [
        lambda x, x_bar, v, n: (v + x_bar**2 - 2 * x * x_bar + x**2) / (n * v),
        lambda x, x_bar, v, n: (1 + ((x - x_bar) / v**0.5) ** 2) / n,
    ],
    "leverage_bounds_proof": [list("fcea")],
    "separate_fits_variance": [
        lambda sigma, n, K, S: sigma * sigma * (S * K + S) / n,
        lambda sigma, n, K, S: sigma**2 * (K + 1) / (n / S),
    ],
    "error_variances_sorted": [[{"a", "h"}, {"b", "e", "g"}, {"c", "i"}, {"d", "f"}]],
    "new_outcome_interval": [
        lambda X, y, x_new, sigma, level: stats.norm.interval(
            level, x_new @ pinv(X) @ y, sigma * np.sqrt(1 + leverage(X, x_new))
        ),
        lambda X, y, x_new, sigma, level: np.array(
            interval(X, y, x_new, z(level) * np.hypot(sigma, sigma * leverage(X, x_new) ** 0.5))
        ),
    ],
    "mean_band_catches": [catches_in_a_loop, catches()],
    "ruler_margins": [
        (1.96 * 394 * (1 + h) ** 0.5, 1.96 * 394 * (1 / 25 + h) ** 0.5),
        np.round(z(0.95) * 394 * np.sqrt([1 + h, 0.04 + h]), 1),
    ],
    "extrapolation_lesson": ["c"],
    "new_data_error": [
        lambda RSS, n, p, sigma: (RSS + 2 * p * sigma**2) / n,
        lambda RSS, n, p, sigma: (RSS - (n - p) * sigma**2) / n + sigma**2 * (1 + p / n),
    ],
}

WRONG = {
    "leverages": [
        lambda X: X @ inv(X.T @ X) @ X.T,
        lambda X: np.diag(inv(X.T @ X)),
        lambda X: np.diag(X @ X.T @ X @ X.T),
        lambda X: (X @ inv(X.T @ X) @ X.T).sum(axis=1),
    ],
    "line_leverage": [
        lambda x, x_bar, v, n: 1 / n + (x - x_bar) ** 2 / v,
        lambda x, x_bar, v, n: (v + x_bar**2 + x**2) / (n * v),
        lambda x, x_bar, v, n: (v + (x + x_bar) ** 2) / (n * v),
        lambda x, x_bar, v, n: 1 / n + (x - x_bar) ** 2 / (n * v**2),
    ],
    "separate_fits_variance": [
        lambda sigma, n, K, S: sigma**2 * S * K / n,
        lambda sigma, n, K, S: sigma**2 * (K + 1) / n,
        lambda sigma, n, K, S: sigma * S * (K + 1) / n,
    ],
    "new_outcome_interval": [
        lambda X, y, x_new, sigma, level: interval(
            X, y, x_new, stats.norm.ppf(level) * sigma * (1 + leverage(X, x_new)) ** 0.5
        ),
        lambda X, y, x_new, sigma, level: interval(X, y, x_new, z(level) * sigma * (1 + leverage(X, x_new) ** 0.5)),
        lambda X, y, x_new, sigma, level: interval(
            X, y, x_new, stats.norm.ppf((1 - level) / 2) * sigma * (1 + leverage(X, x_new)) ** 0.5
        ),
        lambda X, y, x_new, sigma, level: interval(
            X, y, x_new, stats.norm.ppf(level / 2) * sigma * (1 + leverage(X, x_new)) ** 0.5
        ),
    ],
    "mean_band_catches": [catches(around_fit=True), catches(one_outcome=True), catches(width=lambda h: h)],
    "ruler_margins": [
        (1.96 * 394 * (1 + h) ** 0.5, 1.96 * 394 * ((1 + h) / 25) ** 0.5),
        (1.96 * 394 * (1 + h) ** 0.5, 1.96 * 394 * h**0.5),
    ],
    "new_data_error": [
        lambda RSS, n, p, sigma: RSS / n + p * sigma**2 / n,
        lambda RSS, n, p, sigma: RSS / (n - p) * (1 + p / n),
        lambda RSS, n, p, sigma: RSS / n + 2 * p * sigma**2,
    ],
}
