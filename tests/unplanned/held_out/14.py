"""Lesson 14: one unusual right answer and two plausible wrong answers for each function exercise."""

import numpy as np
import sympy as sp
from scipy import special, stats


def z_by_error_function(y, sigma, level):
    return np.mean(y) + np.array([-1, 1]) * sigma * np.sqrt(2 / len(y)) * special.erfinv(level)


def z_lower_quantile(y, sigma, level):
    margin = stats.norm.ppf((1 - level) / 2) * sigma / np.sqrt(len(y))
    return np.mean(y) - margin, np.mean(y) + margin


def z_sigma_as_variance(y, sigma, level):
    margin = stats.norm.ppf((1 + level) / 2) * np.sqrt(sigma / len(y))
    return np.mean(y) - margin, np.mean(y) + margin


def likelihood_by_precision(mu, sigma2, n, y_bar, RSS):
    precision = 1 / sigma2
    sum_of_squares = RSS + n * y_bar**2
    return n * sp.log(sp.sqrt(precision)) + precision * (n * mu * y_bar - (n * mu**2 + sum_of_squares) / 2)


def t_by_pairwise_differences(y, level):
    y, n = np.asarray(y), len(y)
    variance = np.sum(np.subtract.outer(y, y) ** 2) / (2 * n * (n - 1))
    margin = np.sqrt(stats.f.ppf(level, 1, n - 1) * variance / n)
    return [y.mean() - margin, y.mean() + margin]


def t_default_std(y, level):
    margin = stats.t.ppf((1 + level) / 2, len(y) - 1) * np.std(y) / np.sqrt(len(y))
    return np.mean(y) - margin, np.mean(y) + margin


def t_freedom_under_root(y, level):
    freedom = len(y) - 1
    margin = stats.t.ppf((1 + level) / 2, freedom) * np.std(y, ddof=1) / np.sqrt(freedom)
    return np.mean(y) - margin, np.mean(y) + margin


def coverage_by_p_values(mu, sigma, n, level, reps, rng):
    samples = mu + sigma * rng.standard_normal((n, reps))
    statistic = stats.ttest_1samp(samples, mu).statistic
    return np.count_nonzero(2 * stats.norm.sf(np.abs(statistic)) >= 1 - level) / reps


def coverage_std_without_axis(mu, sigma, n, level, reps, rng):
    samples = rng.normal(mu, sigma, (reps, n))
    margin = stats.norm.ppf((1 + level) / 2) * samples.std(ddof=1) / np.sqrt(n)
    return np.mean(np.abs(samples.mean(axis=1) - mu) <= margin)


def coverage_variance_for_deviation(mu, sigma, n, level, reps, rng):
    samples = rng.normal(mu, sigma, (reps, n))
    margin = stats.norm.ppf((1 + level) / 2) * samples.var(axis=1, ddof=1) / np.sqrt(n)
    return np.mean(np.abs(samples.mean(axis=1) - mu) <= margin)


def narrower_by_incomplete_gamma(n, level):
    shape = (n - 1) / 2
    return special.gammainc(shape, shape * stats.chi2.ppf(level, 1) / stats.f.ppf(level, 1, n - 1))


def narrower_ratio_not_squared(n, level):
    q = (1 + level) / 2
    return stats.chi2.cdf((n - 1) * stats.norm.ppf(q) / stats.t.ppf(q, n - 1), n - 1)


def narrower_one_sided_quantiles(n, level):
    return stats.chi2.cdf((n - 1) * (stats.norm.ppf(level) / stats.t.ppf(level, n - 1)) ** 2, n - 1)


def coefficient_by_partialling_out(X, y, j, level):
    n, p = X.shape
    basis, _ = np.linalg.qr(np.column_stack([np.delete(X, j, axis=1), X[:, j]]))
    length = basis[:, -1] @ X[:, j]
    noise = np.linalg.norm(y - basis @ (basis.T @ y)) / np.sqrt(n - p)
    return stats.t.interval(level, n - p, loc=basis[:, -1] @ y / length, scale=noise / abs(length))


def coefficient_freedom_of_a_line(X, y, j, level):
    inverse = np.linalg.inv(X.T @ X)
    theta = inverse @ X.T @ y
    variance = np.sum((y - X @ theta) ** 2) / (len(y) - 2)
    margin = stats.t.ppf((1 + level) / 2, len(y) - 2) * np.sqrt(variance * inverse[j, j])
    return theta[j] - margin, theta[j] + margin


def coefficient_extra_root_n(X, y, j, level):
    n, p = X.shape
    inverse = np.linalg.inv(X.T @ X)
    theta = inverse @ X.T @ y
    variance = np.sum((y - X @ theta) ** 2) / (n - p)
    margin = stats.t.ppf((1 + level) / 2, n - p) * np.sqrt(variance * inverse[j, j] / n)
    return theta[j] - margin, theta[j] + margin


RIGHT = {
    "known_sigma_interval": [z_by_error_function],
    "summary_log_likelihood": [likelihood_by_precision],
    "t_interval": [t_by_pairwise_differences],
    "plug_in_z_coverage": [coverage_by_p_values],
    "chance_t_is_narrower": [narrower_by_incomplete_gamma],
    "coefficient_t_interval": [coefficient_by_partialling_out],
}

WRONG = {
    "known_sigma_interval": [z_lower_quantile, z_sigma_as_variance],
    "summary_log_likelihood": [
        lambda mu, sigma2, n, y_bar, RSS: -n * sp.log(sigma2) / 2 - (RSS + (y_bar - mu) ** 2) / (2 * sigma2),
        lambda mu, sigma2, n, y_bar, RSS: -n * sp.log(sigma2) - (RSS + n * (y_bar - mu) ** 2) / (2 * sigma2),
    ],
    "t_interval": [t_default_std, t_freedom_under_root],
    "plug_in_z_coverage": [coverage_std_without_axis, coverage_variance_for_deviation],
    "chance_t_is_narrower": [narrower_ratio_not_squared, narrower_one_sided_quantiles],
    "coefficient_t_interval": [coefficient_freedom_of_a_line, coefficient_extra_root_n],
}
