"""Lesson 11: one unusual right answer and two plausible wrong answers for each function exercise."""

import numpy as np
import sympy as sp
from scipy import special, stats


def interval_from_frozen_law(g, g_prime, estimate, sigma2, n, level):
    law = stats.norm(g(estimate), (g_prime(estimate) ** 2 * sigma2 / n) ** 0.5)
    return law.interval(level)


def interval_slope_not_squared(g, g_prime, estimate, sigma2, n, level):
    margin = stats.norm.ppf((1 + level) / 2) * np.sqrt(abs(g_prime(estimate)) * sigma2 / n)
    return g(estimate) - margin, g(estimate) + margin


def interval_signed_error(g, g_prime, estimate, sigma2, n, level):
    margin = stats.norm.ppf((1 + level) / 2) * g_prime(estimate) * np.sqrt(sigma2 / n)
    return g(estimate) - margin, g(estimate) + margin


def variances_from_expected_counts(pi, n):
    successes, failures = n * pi, n - n * pi
    return [1 / successes - 1 / n, 1 / successes + 1 / failures]


def variances_chain_rule_sign(pi, n):
    variance = pi * (1 - pi) / n
    return variance / pi**2, (1 / pi - 1 / (1 - pi)) ** 2 * variance


def variances_slope_not_squared(pi, n):
    variance = pi * (1 - pi) / n
    return sp.diff(sp.log(pi), pi) * variance, variance / (pi * (1 - pi))


def coverage_by_tally(pi, n, reps, rng):
    hits = 0
    for count, times in zip(*np.unique(rng.binomial(n, pi, reps), return_counts=True), strict=False):
        if count > 0:
            factor = np.exp(1.959964 * np.sqrt(1 / count - 1 / n))
            hits += times * (count / n / factor <= pi <= count / n * factor)
    return hits / reps


def coverage_drops_zero_counts(pi, n, reps, rng):
    counts = rng.binomial(n, pi, reps)
    share = counts[counts > 0] / n
    error = np.sqrt((1 - share) / (n * share))
    return np.mean(np.abs(np.log(share) - np.log(pi)) <= 1.96 * error)


def coverage_error_of_proportion(pi, n, reps, rng):
    counts = rng.binomial(n, pi, reps)
    share = counts[counts > 0] / n
    error = np.sqrt(share * (1 - share) / n)
    return np.sum(np.abs(np.log(share) - np.log(pi)) <= 1.96 * error) / reps


def moments_of_gamma_law(c, sigma2, n):
    shape, scale = sp.Rational(1, 2), c * sigma2 / n
    return shape * scale, shape * scale**2


def probability_by_cholesky(x_new, theta_hat, cov):
    error = np.linalg.norm(np.linalg.cholesky(cov).T @ x_new)
    ends = stats.norm.ppf([0.025, 0.975], loc=np.inner(x_new, theta_hat), scale=error)
    return (1 + np.tanh(ends / 2)) / 2


def probability_errors_added(x_new, theta_hat, cov):
    eta = x_new @ theta_hat
    error = np.sqrt(np.sum(x_new**2 * np.diag(cov)))
    return special.expit(eta - 1.96 * error), special.expit(eta + 1.96 * error)


def probability_gradient_on_logit_scale(x_new, theta_hat, cov):
    eta = x_new @ theta_hat
    gradient = special.expit(eta) * (1 - special.expit(eta)) * x_new
    error = np.sqrt(gradient @ cov @ gradient)
    return special.expit(eta - 1.96 * error), special.expit(eta + 1.96 * error)


def threshold_by_inverse_prediction(risk, theta_hat, cov):
    line = np.polynomial.Polynomial(theta_hat)
    root = (line - np.log(risk) + np.log1p(-risk)).roots()[0]
    row = np.array([1, root])
    return root, np.einsum("i,ij,j", row, cov, row) ** 0.5 / abs(theta_hat[1])


def threshold_gradient_without_logit(risk, theta_hat, cov):
    a, b = theta_hat
    gradient = np.array([-1 / b, a / b**2])
    return (special.logit(risk) - a) / b, np.sqrt(gradient @ cov @ gradient)


def threshold_covariance_counted_once(risk, theta_hat, cov):
    a, b = theta_hat
    x = (special.logit(risk) - a) / b
    da, db = -1 / b, -x / b
    return x, np.sqrt(da**2 * cov[0, 0] + db**2 * cov[1, 1] + da * db * cov[0, 1])


RIGHT = {
    "delta_interval": [interval_from_frozen_law],
    "log_and_logit_variances": [variances_from_expected_counts],
    "log_interval_coverage": [coverage_by_tally],
    "flat_tangent_moments": [moments_of_gamma_law],
    "fitted_probability_interval": [probability_by_cholesky],
    "risk_threshold": [threshold_by_inverse_prediction],
}

WRONG = {
    "delta_interval": [interval_slope_not_squared, interval_signed_error],
    "log_and_logit_variances": [variances_chain_rule_sign, variances_slope_not_squared],
    "log_interval_coverage": [coverage_drops_zero_counts, coverage_error_of_proportion],
    "flat_tangent_moments": [
        lambda c, sigma2, n: (c * sigma2 / (2 * n), c**2 * sigma2**2 / (2 * n)),
        lambda c, sigma2, n: (c * sigma2 / (2 * n), c**2 * sigma2 / (2 * n**2)),
    ],
    "fitted_probability_interval": [probability_errors_added, probability_gradient_on_logit_scale],
    "risk_threshold": [threshold_gradient_without_logit, threshold_covariance_counted_once],
}
