"""Lesson 08: one unusual right answer and two plausible wrong ones for each function exercise."""

import numpy as np
import sympy as sp
from scipy import stats


def _fit(X, y):
    return np.linalg.lstsq(X, y, rcond=None)[0]


def _leverage(X, row):
    return row @ np.linalg.solve(X.T @ X, row)


def line_leverage_by_matrix(x, x_bar, v, n):
    gram = n * sp.Matrix([[1, x_bar], [x_bar, v + x_bar**2]])
    row = sp.Matrix([[1, x]])
    return (row * gram.adjugate() * row.T)[0, 0] / sp.expand(gram.det())


def interval_from_weights(X, y, x_new, sigma, level):
    """The prediction is a weighted sum of the outcomes."""
    weights = x_new @ np.linalg.pinv(X)
    return stats.norm.interval(level, loc=weights @ y, scale=sigma * np.linalg.norm(np.r_[1, weights]))


def interval_adding_standard_deviations(X, y, x_new, sigma, level):
    centre = x_new @ _fit(X, y)
    half = stats.norm.ppf((1 + level) / 2) * (sigma + sigma * np.sqrt(_leverage(X, x_new)))
    return centre - half, centre + half


def interval_with_one_tail(X, y, x_new, sigma, level):
    centre = x_new @ _fit(X, y)
    half = stats.norm.ppf(level) * sigma * np.sqrt(1 + _leverage(X, x_new))
    return centre - half, centre + half


def catches_by_p_values(X, theta, sigma, x_new, reps, rng):
    """An interval holds the values that a two-sided test does not reject."""
    weights = x_new @ np.linalg.pinv(X)
    outcomes = rng.normal(np.vstack([X, x_new]) @ theta, sigma, (reps, len(X) + 1))
    fitted, spread = outcomes[:, :-1] @ weights, sigma * np.linalg.norm(weights)
    targets = (x_new @ theta, outcomes[:, -1])
    return tuple(np.mean(2 * stats.norm.sf(np.abs(fitted - t) / spread) >= 0.05) for t in targets)


def catches_with_outcome_drawn_around_fit(X, theta, sigma, x_new, reps, rng):
    half = 1.96 * sigma * np.sqrt(_leverage(X, x_new))
    fitted = x_new @ _fit(X, rng.normal(X @ theta, sigma, (reps, len(X))).T)
    new = rng.normal(fitted, sigma)
    return np.mean(np.abs(fitted - x_new @ theta) < half), np.mean(np.abs(fitted - new) < half)


def catches_without_square_root(X, theta, sigma, x_new, reps, rng):
    half = 1.96 * sigma * _leverage(X, x_new)
    fitted = x_new @ _fit(X, rng.normal(X @ theta, sigma, (reps, len(X))).T)
    new = rng.normal(x_new @ theta, sigma, reps)
    return np.mean(np.abs(fitted - x_new @ theta) < half), np.mean(np.abs(fitted - new) < half)


RIGHT = {
    "leverages": [lambda X: np.linalg.norm(np.linalg.svd(X, full_matrices=False)[0], axis=1) ** 2],
    "line_leverage": [line_leverage_by_matrix],
    "separate_fits_variance": [lambda sigma, n, K, S: sigma * sigma * (1 - (n - S - S * K) / n)],
    "new_outcome_interval": [interval_from_weights],
    "mean_band_catches": [catches_by_p_values],
    # Noise, plus the variance of the fit, plus an unbiased estimate of the squared bias.
    "new_data_error": [lambda RSS, n, p, sigma: sigma**2 + p * sigma**2 / n + (RSS - (n - p) * sigma**2) / n],
}

WRONG = {
    "leverages": [
        # Leaves out the inverse.
        lambda X: np.diag(X @ (X.T @ X) @ X.T),
        # Squares the diagonal entry, as if the fitted value depended only on its own outcome.
        lambda X: np.diag(X @ np.linalg.inv(X.T @ X) @ X.T) ** 2,
    ],
    "line_leverage": [
        # Takes v for the sum of squared deviations.
        lambda x, x_bar, v, n: 1 / n + (x - x_bar) ** 2 / v,
        # Forgets the covariance of intercept and slope.
        lambda x, x_bar, v, n: (v + x_bar**2) / (n * v) + x**2 / (n * v),
    ],
    "separate_fits_variance": [
        # Forgets the intercepts.
        lambda sigma, n, K, S: sigma**2 * S * K / n,
        # Counts the columns of the parallel lines model.
        lambda sigma, n, K, S: sigma**2 * (K + S) / n,
    ],
    "new_outcome_interval": [interval_adding_standard_deviations, interval_with_one_tail],
    "mean_band_catches": [catches_with_outcome_drawn_around_fit, catches_without_square_root],
    "new_data_error": [
        # Corrects only one of the two halves of the optimism.
        lambda RSS, n, p, sigma: RSS / n + sigma**2 * p / n,
        # Unbiased only when the mean lies in the column space.
        lambda RSS, n, p, sigma: RSS / (n - p) * (1 + p / n),
    ],
}
