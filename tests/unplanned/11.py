"""Model-written answers to lesson 11 that its records did not plan for."""

import math

import numpy as np
import sympy as sp
from scipy import optimize, stats
from scipy.special import expit, logit


def around(centre, half_width):
    return centre + np.array([-1, 1]) * half_width


def quantile(level):
    return stats.norm.ppf((1 + level) / 2)


def by_differentiating(pi, n):
    return [sp.diff(g, pi) ** 2 * pi * (1 - pi) / n for g in (sp.log(pi), sp.log(pi / (1 - pi)))]


def coverage_by_loop(pi, n, reps, rng):
    hits = 0
    for _ in range(reps):
        count = (rng.random(n) < pi).sum()
        if count:
            hits += abs(math.log(count / n / pi)) <= 1.96 * math.sqrt(1 / count - 1 / n)
    return hits / reps


def coverage_with(error, share=lambda hits, reps: hits.sum() / reps):
    def coverage(pi, n, reps, rng):
        hat = rng.binomial(n, pi, reps) / n
        hat = hat[hat > 0]
        return share(np.abs(np.log(hat / pi)) <= 1.96 * error(hat, pi, n), reps)

    return coverage


def plugged_in(hat, pi, n):
    return np.sqrt((1 - hat) / (n * hat))


def threshold_with(gradient):
    def threshold(risk, theta_hat, cov):
        x = (logit(risk) - theta_hat[0]) / theta_hat[1]
        slopes = np.array(gradient(x, *theta_hat))
        return x, np.sqrt(slopes @ cov @ slopes)

    return threshold


def threshold_numerically(risk, theta_hat, cov):
    def where(theta):
        return (math.log(risk / (1 - risk)) - theta[0]) / theta[1]

    slopes = optimize.approx_fprime(theta_hat, where, 1e-6)
    return [where(theta_hat), math.sqrt(slopes @ cov @ slopes)]


RIGHT = {
    "hubble_age_error": [978 * 42 / 424**2, 0.228],
    "delta_method_proof": [list("fhaceb"), list("chfaeb")],
    "delta_interval": [
        lambda g, dg, t, sigma2, n, level: around(g(t), quantile(level) * abs(dg(t)) * (sigma2 / n) ** 0.5),
        lambda g, dg, t, sigma2, n, level: stats.norm.interval(level, g(t), math.sqrt(dg(t) ** 2 * sigma2 / n)),
    ],
    "log_and_logit_variances": [lambda pi, n: ((1 / pi - 1) / n, 1 / (n * pi) + 1 / (n - n * pi)), by_differentiating],
    "log_interval_coverage": [coverage_by_loop, coverage_with(plugged_in)],
    "log_proportion_variance_meaning": ["d"],
    "normal_limit_cases": [{"b", "e"}],
    "flat_tangent_moments": [
        lambda c, sigma2, n: (c * sigma2 / (2 * n), c**2 * sigma2**2 / (2 * n**2)),
        lambda c, sigma2, n: [0.5 * c * sigma2 / n, 2 * (0.5 * c * sigma2 / n) ** 2],
    ],
    "fitted_probability_interval": [
        lambda x, theta, cov: expit(around(x @ theta, 1.96 * np.sqrt(x @ cov @ x))),
        lambda x, theta, cov: tuple(expit(stats.norm.interval(0.95, x @ theta, np.sum(np.outer(x, x) * cov) ** 0.5))),
    ],
    "risk_threshold": [threshold_with(lambda x, a, b: [-1 / b, -x / b]), threshold_numerically],
}

WRONG = {
    "hubble_age_error": [978 / 42, 978 / 424 - 978 / 466],
    "delta_interval": [
        lambda g, dg, t, sigma2, n, level: around(g(t), quantile(level) * dg(t) * (sigma2 / n) ** 0.5),
        lambda g, dg, t, sigma2, n, level: around(g(t), quantile(1 - level) * abs(dg(t)) * (sigma2 / n) ** 0.5),
        lambda g, dg, t, sigma2, n, level: around(g(t), quantile(level) * dg(t) ** 2 * sigma2 / n),
    ],
    "log_and_logit_variances": [
        lambda pi, n: ((1 - pi) / n, 1 / n),
        lambda pi, n: ((1 - pi) / n * pi, 1 / n * pi * (1 - pi)),
        lambda pi, n: ((1 - pi) / (n * pi), (1 - 2 * pi) ** 2 / (n * pi * (1 - pi))),
    ],
    "log_interval_coverage": [
        coverage_with(lambda hat, pi, n: np.sqrt((1 - pi) / (n * pi))),
        coverage_with(lambda hat, pi, n: (1 - hat) / (n * hat)),
        coverage_with(plugged_in, share=lambda hits, reps: hits.mean()),
    ],
    "flat_tangent_moments": [
        lambda c, sigma2, n: (c * sigma2 / (2 * n), c**2 * sigma2**2 / (2 * n)),
        lambda c, sigma2, n: (c * sigma2 / (2 * n), c * sigma2 / n),
        lambda c, sigma2, n: (c * sigma2 / (2 * n), c**2 * sigma2**2 / (4 * n**2)),
    ],
    "fitted_probability_interval": [
        lambda x, theta, cov: expit(around(x @ theta, 1.96 * (x @ cov @ x))),
        lambda x, theta, cov: around(expit(x @ theta), 1.96 * np.sqrt(x @ cov @ x)),
        lambda x, theta, cov: expit(around(x @ theta, 1.96 * x @ np.sqrt(np.diag(cov)))),
    ],
    "risk_threshold": [
        threshold_with(lambda x, a, b: [-1 / b, x / b]),
        threshold_with(lambda x, a, b: [-1 / b, a / b**2]),
        threshold_with(lambda x, a, b: [1, x]),
    ],
}
