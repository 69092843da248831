"""Model-written answers to lesson 12 that its records did not plan for."""

import math

import numpy as np
import sympy as sp
from scipy import optimize, stats


def pull_by_sympy(theta, sigma2, x, y):
    mean = x / (theta + x)
    return [sp.diff(-((y - mean) ** 2) / (2 * sigma2), theta), sp.diff(mean, theta) ** 2 / sigma2]


def score_by_loop(theta, sigma2, x, y, mu, dmu):
    score = information = 0
    for xj, yj in zip(x, y, strict=True):
        score += (yj - mu(xj, theta)) * dmu(xj, theta) / sigma2
        information += dmu(xj, theta) ** 2 / sigma2
    return [score, information]


def scoring(steps=50, move=lambda slope, residual: slope @ residual / (slope @ slope)):
    def search(start, x, y, mu, dmu):
        for _ in range(steps):
            start = start + move(dmu(x, start), y - mu(x, start))
        return start

    return search


def scoring_until(small):
    def search(start, x, y, mu, dmu):
        while True:
            step = np.sum(dmu(x, start) * (y - mu(x, start))) / np.sum(dmu(x, start) ** 2)
            start += step
            if small(step):
                return start

    return search


def coverage_by_loop(theta, sigma, x, n, level, reps, rng):
    z, hits = stats.norm.ppf(1 - (1 - level) / 2), []
    for _ in range(reps):
        estimate = x / rng.normal(x / (theta + x), sigma, n).mean() - x
        margin = z * sigma * (estimate + x) ** 2 / x / math.sqrt(n)
        hits.append(estimate - margin <= theta <= estimate + margin)
    return sum(hits) / reps


def coverage(
    solve=lambda x, mean: x * (1 - mean) / mean,
    information=lambda t, sigma, x, n: n * x**2 / (t + x) ** 4 / sigma**2,
    tail=lambda level: (1 + level) / 2,
):
    def simulate(theta, sigma, x, n, level, reps, rng):
        estimate = solve(x, x / (theta + x) + sigma / n**0.5 * rng.standard_normal(reps))
        return np.mean(abs(estimate - theta) * information(estimate, sigma, x, n) ** 0.5 < stats.norm.ppf(tail(level)))

    return simulate


def forecast(of_mean=lambda slope, info: slope**2 / info, of_outcome=lambda v, sigma2: v + sigma2):
    def intervals(x_new, theta_hat, sigma2, x, mu, dmu, level):
        v = of_mean(dmu(x_new, theta_hat), np.sum(dmu(x, theta_hat) ** 2) / sigma2)
        return [stats.norm.interval(level, mu(x_new, theta_hat), np.sqrt(w)) for w in (v, of_outcome(v, sigma2))]

    return intervals


def forecast_as_array(x_new, theta_hat, sigma2, x, mu, dmu, level):
    leverage = (dmu(x_new, theta_hat) / np.linalg.norm(dmu(x, theta_hat))) ** 2
    margins = stats.norm.isf((1 - level) / 2) * np.sqrt(sigma2 * np.array([leverage, 1 + leverage]))
    return mu(x_new, theta_hat) + np.outer(margins, [-1, 1])


RIGHT = {
    "ignorable_concentrations": [{"b", "c", "e"}],
    "enzyme_log_likelihood": [
        lambda theta, sigma2, x, y: -0.5 * (y - x / (theta + x)) ** 2 / sigma2,
        lambda theta, sigma2, x, y: sp.log(
            sp.exp(-((y - x / (x + theta)) ** 2) / 2 / sigma2) / sp.sqrt(2 * sp.pi * sigma2)
        ),
    ],
    "enzyme_run_pull": [
        pull_by_sympy,
        lambda theta, sigma2, x, y: (
            x * (x - y * (theta + x)) / (sigma2 * (theta + x) ** 3),
            x**2 / (sigma2 * (theta + x) ** 4),
        ),
    ],
    "curve_score_information": [
        score_by_loop,
        lambda theta, sigma2, x, y, mu, dmu: np.array([y - mu(x, theta), dmu(x, theta)]) @ dmu(x, theta) / sigma2,
    ],
    "curve_estimate": [
        scoring(),
        scoring_until(lambda step: abs(step) < 1e-6),
        lambda start, x, y, mu, dmu: optimize.curve_fit(mu, x, y, p0=start)[0][0],
        lambda start, x, y, mu, dmu: optimize.newton(lambda t: dmu(x, t) @ (y - mu(x, t)), start),
        lambda start, x, y, mu, dmu: optimize.least_squares(lambda t: y - mu(x, t), start).x,
    ],
    "half_speed_interval": [(0.0542, 0.0741)],
    "enzyme_wald_coverage": [coverage_by_loop, coverage()],
    "forecast_error_reasons": [list("efbc")],
    "curve_forecast": [forecast(), forecast_as_array],
    "best_design_error": [
        lambda theta, sigma, n: 4 * theta * sigma / sp.sqrt(n),
        lambda theta, sigma, n: (n / (16 * theta**2 * sigma**2)) ** -0.5,
    ],
}

WRONG = {
    "enzyme_log_likelihood": [
        lambda theta, sigma2, x, y: -((y - x / (theta + x)) ** 2) / 2 * sigma2,
        lambda theta, sigma2, x, y: -((y - x / theta + x) ** 2) / (2 * sigma2),
        lambda theta, sigma2, x, y: -((y - x / (theta + x)) ** 2) / (2 * sigma2**2),
    ],
    "enzyme_run_pull": [
        lambda theta, sigma2, x, y: (
            (y - x / (theta + x)) * x / (theta + x) ** 2 / sigma2,
            x**2 / (theta + x) ** 4 / sigma2,
        ),
        lambda theta, sigma2, x, y: (
            -(y - x / (theta + x)) * x / (theta + x) ** 2 / sigma2,
            x**2 / (theta + x) ** 4 / sigma2**2,
        ),
        lambda theta, sigma2, x, y: (
            -(y - x / (theta + x)) * x / (theta + x) ** 2 / sigma2,
            x / (theta + x) ** 2 / sigma2,
        ),
    ],
    "curve_score_information": [
        lambda theta, sigma2, x, y, mu, dmu: (
            dmu(x, theta) @ (y - mu(x, theta)) / sigma2,
            np.sum(dmu(x, theta)) ** 2 / sigma2,
        ),
        lambda theta, sigma2, x, y, mu, dmu: (
            dmu(x, theta) @ (y - mu(x, theta)) / sigma2,
            len(x) * np.sum(dmu(x, theta) ** 2) / sigma2,
        ),
        lambda theta, sigma2, x, y, mu, dmu: (np.sum(y - mu(x, theta)) / sigma2, np.sum(dmu(x, theta) ** 2) / sigma2),
    ],
    "curve_estimate": [
        scoring(steps=1),
        scoring_until(lambda step: step < 1e-8),
        scoring(move=lambda slope, residual: -slope @ residual / (slope @ slope)),
    ],
    "half_speed_interval": [(0.0591, 0.0692), (0.0479, 0.0804), (0.0612, 0.0670)],
    "enzyme_wald_coverage": [
        coverage(information=lambda t, sigma, x, n: x**2 / (t + x) ** 4 / sigma**2),
        coverage(information=lambda t, sigma, x, n: n * x**2 / (t + x) ** 4 / sigma),
        coverage(solve=lambda x, mean: x / mean),
        coverage(tail=lambda level: level),
    ],
    "curve_forecast": [
        forecast(of_mean=lambda slope, info: 1 / info),
        forecast(of_outcome=lambda v, sigma2: (v**0.5 + sigma2**0.5) ** 2),
        forecast(of_mean=lambda slope, info: abs(slope) / info),
    ],
    "best_design_error": [
        lambda theta, sigma, n: 16 * theta**2 * sigma**2 / n,
        lambda theta, sigma, n: 2 * theta * sigma / sp.sqrt(n),
        lambda theta, sigma, n: 4 * theta * sigma / n,
    ],
}
