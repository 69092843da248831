"""Lesson 12: one unusual right answer and two plausible wrong answers for each function exercise."""

import numpy as np
import sympy as sp
from scipy import optimize, stats


def log_likelihood_natural_form(theta, sigma2, x, y):
    mean = 1 / (1 + theta / x)
    return (y * mean - mean**2 / 2) / sigma2


def pull_by_differentiation(theta, sigma2, x, y):
    t = sp.Dummy("t")
    score = sp.diff(-((y - x / (t + x)) ** 2) / (2 * sigma2), t)
    information = -sp.diff(score, t).subs(y, x / (t + x))
    return [score.subs(t, theta), information.subs(t, theta)]


def pull_slope_sign_lost(theta, sigma2, x, y):
    slope = x / (theta + x) ** 2
    return slope * (y - x / (theta + x)) / sigma2, slope**2 / sigma2


def pull_variance_of_y_forgotten(theta, sigma2, x, y):
    slope = -x / (theta + x) ** 2
    return slope * (y - x / (theta + x)) / sigma2, (slope / sigma2) ** 2


def sample_by_one_product(theta, sigma2, x, y, mu, dmu):
    slope = dmu(x, theta)
    return np.vstack([y - mu(x, theta), slope]) @ slope / sigma2


def sample_square_outside_sum(theta, sigma2, x, y, mu, dmu):
    slope = dmu(x, theta)
    return np.sum(slope * (y - mu(x, theta))) / sigma2, np.sum(slope) ** 2 / sigma2


def sample_extra_n(theta, sigma2, x, y, mu, dmu):
    slope = dmu(x, theta)
    return np.sum(slope * (y - mu(x, theta))) / sigma2, len(x) * np.sum(slope**2) / sigma2


def estimate_by_levenberg_marquardt(start, x, y, mu, dmu):
    fit = optimize.least_squares(
        lambda t: mu(x, t[0]) - y,
        [start],
        jac=lambda t: np.reshape(dmu(x, t[0]), (-1, 1)),
        method="lm",
        xtol=1e-13,
        ftol=1e-13,
        gtol=1e-13,
    )
    return fit.x.item()


def estimate_returns_inside_loop(start, x, y, mu, dmu):
    theta = start
    for _ in range(50):
        slope = dmu(x, theta)
        theta = theta + np.sum(slope * (y - mu(x, theta))) / np.sum(slope**2)
        return theta


def estimate_stop_without_abs(start, x, y, mu, dmu):
    theta = start
    for _ in range(100):
        slope = dmu(x, theta)
        step = np.sum(slope * (y - mu(x, theta))) / np.sum(slope**2)
        theta = theta + step
        if step < 1e-8:
            break
    return theta


def coverage_by_wald_test(theta, sigma, x, n, level, reps, rng):
    y_bar = x / (theta + x) + sigma / n**0.5 * rng.standard_normal(reps)
    statistic = n * (y_bar**2 / x / sigma) ** 2 * (x / y_bar - x - theta) ** 2
    return np.count_nonzero(statistic <= stats.chi2.ppf(level, 1)) / reps


def coverage_information_at_truth(theta, sigma, x, n, level, reps, rng):
    estimate = x / rng.normal(x / (theta + x), sigma, (reps, n)).mean(axis=1) - x
    information = n * x**2 / (sigma**2 * (theta + x) ** 4)
    return np.mean(np.abs(estimate - theta) <= stats.norm.ppf((1 + level) / 2) / np.sqrt(information))


def coverage_information_of_one_run(theta, sigma, x, n, level, reps, rng):
    estimate = x / rng.normal(x / (theta + x), sigma, (reps, n)).mean(axis=1) - x
    information = x**2 / (sigma**2 * (estimate + x) ** 4)
    return np.mean(np.abs(estimate - theta) <= stats.norm.ppf((1 + level) / 2) / np.sqrt(information))


def forecast_by_leverage(x_new, theta_hat, sigma2, x, mu, dmu, level):
    ratio = dmu(x_new, theta_hat) / np.linalg.norm(dmu(x, theta_hat))
    margins = stats.norm.isf((1 - level) / 2) * sigma2**0.5 * np.hypot([0, 1], ratio)
    return mu(x_new, theta_hat) + np.outer(margins, [-1, 1])


def forecast_deviations_added(x_new, theta_hat, sigma2, x, mu, dmu, level):
    centre, z = mu(x_new, theta_hat), stats.norm.ppf((1 + level) / 2)
    error = np.sqrt(dmu(x_new, theta_hat) ** 2 * sigma2 / np.sum(dmu(x, theta_hat) ** 2))
    total = error + np.sqrt(sigma2)
    return (centre - z * error, centre + z * error), (centre - z * total, centre + z * total)


def forecast_extra_n(x_new, theta_hat, sigma2, x, mu, dmu, level):
    centre, z = mu(x_new, theta_hat), stats.norm.ppf((1 + level) / 2)
    information = np.sum(dmu(x, theta_hat) ** 2) / sigma2
    variance = dmu(x_new, theta_hat) ** 2 / (len(x) * information)
    inner, outer = z * np.sqrt(variance), z * np.sqrt(variance + sigma2)
    return (centre - inner, centre + inner), (centre - outer, centre + outer)


def design_by_calculus(theta, sigma, n):
    ratio = sp.Dummy("ratio", positive=True)
    steepness = ratio / (1 + ratio) ** 2
    (best,) = sp.solve(sp.diff(steepness, ratio), ratio)
    return sigma * theta / steepness.subs(ratio, best) * n ** sp.Rational(-1, 2)


RIGHT = {
    "enzyme_log_likelihood": [log_likelihood_natural_form],
    "enzyme_run_pull": [pull_by_differentiation],
    "curve_score_information": [sample_by_one_product],
    "curve_estimate": [estimate_by_levenberg_marquardt],
    "enzyme_wald_coverage": [coverage_by_wald_test],
    "curve_forecast": [forecast_by_leverage],
    "best_design_error": [design_by_calculus],
}

WRONG = {
    "enzyme_log_likelihood": [
        lambda theta, sigma2, x, y: -((y - x / (theta + x)) ** 2) / 2 * sigma2,
        lambda theta, sigma2, x, y: -((y - x / (theta + x)) ** 2) / (2 * sigma2**2),
    ],
    "enzyme_run_pull": [pull_slope_sign_lost, pull_variance_of_y_forgotten],
    "curve_score_information": [sample_square_outside_sum, sample_extra_n],
    "curve_estimate": [estimate_returns_inside_loop, estimate_stop_without_abs],
    "enzyme_wald_coverage": [coverage_information_at_truth, coverage_information_of_one_run],
    "curve_forecast": [forecast_deviations_added, forecast_extra_n],
    "best_design_error": [
        lambda theta, sigma, n: 2 * theta * sigma / sp.sqrt(n),
        lambda theta, sigma, n: 16 * theta**2 * sigma**2 / n,
    ],
}
