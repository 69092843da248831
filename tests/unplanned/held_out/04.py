"""Lesson 04: one unusual right answer and two plausible wrong ones for each function exercise."""

import numpy as np
import sympy as sp


def bias_by_summation(theta, gamma, n):
    i = sp.Dummy("i", integer=True)
    return gamma * sp.summation((i / n) ** 3, (i, 1, n)) / sp.summation((i / n) ** 2, (i, 1, n))


def slopes_in_one_solve(x, theta, sigma, reps, rng):
    column = np.asarray(x, dtype=float)[:, None]
    outcomes = theta * column + sigma * rng.standard_normal((len(x), reps))
    return np.linalg.lstsq(column, outcomes, rcond=None)[0].ravel()


def slopes_with_shared_error(x, theta, sigma, reps, rng):
    slopes = []
    for _ in range(reps):
        y = theta * x + rng.normal(0, sigma)  # no size, so one error for all the galaxies
        slopes.append(x @ y / (x @ x))
    return np.array(slopes)


def slopes_with_intercept(x, theta, sigma, reps, rng):
    return np.array([np.polyfit(x, rng.normal(theta * x, sigma), 1)[0] for _ in range(reps)])


def share_by_squared_misses(x, theta, sd, reps, rng):
    scores = rng.standard_normal((reps, len(x))) @ (x * sd)  # Sxx times the slope's error
    return 1 - np.count_nonzero(scores**2 > 4 * np.mean(np.square(sd)) * np.dot(x, x)) / reps


def share_with_average_sd(x, theta, sd, reps, rng):
    slopes = rng.normal(theta * x, sd, (reps, len(x))) @ x / (x @ x)
    return np.mean(np.abs(slopes - theta) <= 2 * np.mean(sd) / np.sqrt(x @ x))


def share_without_root_of_sxx(x, theta, sd, reps, rng):
    slopes = rng.normal(theta * x, sd, (reps, len(x))) @ x / (x @ x)
    error = np.sqrt(np.mean(sd**2)) / np.sum(x**2)
    return np.mean((slopes - 2 * error <= theta) & (theta <= slopes + 2 * error))


def score_by_differentiating(theta, sigma2, n, Sxx, Sxy):
    t = sp.Dummy("t")
    log_likelihood = (t * Sxy - t**2 * Sxx / 2) / sigma2
    return log_likelihood.diff(t).subs(t, theta), -log_likelihood.diff(t, 2)


def shrinkage_by_precisions(theta, sigma2, Sxx):
    least = 1 / (Sxx / sigma2 + 1 / theta**2)
    return 1 - least / theta**2, least


def shrinkage_with_unsquared_factor(theta, sigma2, Sxx):
    variance = sigma2 / Sxx
    c = 1 - variance / (2 * theta**2)  # from Var(c T) = c Var T
    return c, c * variance + (c - 1) ** 2 * theta**2


def shrinkage_without_bias(theta, sigma2, Sxx):
    c = theta**2 / (theta**2 + sigma2 / Sxx)
    return c, c**2 * sigma2 / Sxx


RIGHT = {
    "slope_weights": [lambda x: np.linalg.pinv(np.reshape(x, (-1, 1)))[0]],
    "bent_mean_bias": [bias_by_summation],
    "slope_standard_error": [lambda x, sd: np.hypot.reduce(np.abs(x * sd), initial=0.0, dtype=float) / np.dot(x, x)],
    "simulate_origin_slopes": [slopes_in_one_solve],
    "naive_error_bar_share": [share_by_squared_misses],
    "origin_score_information": [score_by_differentiating],
    "best_slope_shrinkage": [shrinkage_by_precisions],
}

WRONG = {
    "slope_weights": [
        lambda x: x**2 / np.sum(x**2),  # lesson 02's weights, on the galaxies' own slopes
        lambda x: x / np.sum(x) ** 2,  # squares the sum
    ],
    "bent_mean_bias": [
        lambda theta, gamma, n: 3 * gamma * n * (n + 1) / (2 * (2 * n + 1)),  # takes x_i = i
        lambda theta, gamma, n: 3 * gamma * (n + 1) / 2 * (2 * n + 1),  # no brackets round the denominator
    ],
    "slope_standard_error": [
        lambda x, sd: np.sqrt(np.sum(x**2 * sd**2) / np.sum(x**2)),  # Sxx not squared
        lambda x, sd: np.sqrt(np.sum((x / np.sum(x**2)) ** 2 * sd)),  # sd as a variance
    ],
    "simulate_origin_slopes": [slopes_with_shared_error, slopes_with_intercept],
    "naive_error_bar_share": [share_with_average_sd, share_without_root_of_sxx],
    "origin_score_information": [
        lambda theta, sigma2, n, Sxx, Sxy: ((Sxy - theta * Sxx) / sigma2, n * Sxx / sigma2),  # n times too much
        lambda theta, sigma2, n, Sxx, Sxy: ((Sxy - theta * Sxx) / sigma2, Sxx / sigma2**2),  # Var Sxy as Sxx
    ],
    "best_slope_shrinkage": [shrinkage_with_unsquared_factor, shrinkage_without_bias],
}
