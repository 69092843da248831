"""Model-written answers to lesson 14 that its records did not plan for."""

import math
import statistics

import numpy as np
import sympy as sp
from scipy import stats

from reglab import data

sleep = data.sleep()
gain = sleep.drug2 - sleep.drug1


def around(centre, margin):
    return centre - margin, centre + margin


def z(level):
    return stats.norm.ppf((1 + level) / 2)


def t(level, k):
    return stats.t.ppf((1 + level) / 2, k)


def t_by_statistics(y, level):
    values = list(y)
    margin = -stats.t.ppf((1 - level) / 2, len(y) - 1) * statistics.stdev(values) / math.sqrt(len(y))
    return [statistics.mean(values) - margin, statistics.mean(values) + margin]


def coverage_by_loop(mu, sigma, n, level, reps, rng):
    hits, multiplier = 0, z(level)
    for _ in range(reps):
        y = mu + sigma * rng.standard_normal(n)
        low, high = around(y.mean(), multiplier * y.std(ddof=1) / n**0.5)
        hits += low <= mu <= high
    return hits / reps


def coverage(spread=lambda y: y.std(axis=0, ddof=1), multiplier=z, root=np.sqrt, hit=lambda gap, h: abs(gap) < h):
    def simulate(mu, sigma, n, level, reps, rng):
        y = rng.normal(mu, sigma, (n, reps))
        return np.mean(hit(y.mean(axis=0) - mu, multiplier(level) * spread(y) / root(n)))

    return simulate


def coefficient_by_qr(X, y, j, level):
    Q, R = np.linalg.qr(X)
    theta = np.linalg.solve(R, Q.T @ y)
    k = len(y) - len(theta)
    error = np.linalg.norm(y - X @ theta) / k**0.5 * np.linalg.norm(np.linalg.inv(R)[j])
    return stats.t.interval(level, k, theta[j], error)


def coefficient(error=lambda s2, G, j, n: np.sqrt(s2 * np.linalg.inv(G)[j, j]), spent=lambda p: p, multiplier=t):
    def interval(X, y, j, level):
        n, p = X.shape
        theta = np.linalg.pinv(X) @ y
        s2 = np.sum((y - X @ theta) ** 2) / (n - spent(p))
        return np.array(around(theta[j], multiplier(level, n - spent(p)) * error(s2, X.T @ X, j, n)))

    return interval


RIGHT = {
    "known_sigma_interval": [
        lambda y, sigma, level: around(sum(y) / len(y), z(level) * sigma / math.sqrt(len(y))),
        lambda y, sigma, level: stats.norm.interval(level, y.mean(), sigma / y.size**0.5),
    ],
    "summary_log_likelihood": [
        lambda mu, sigma2, n, y_bar, RSS: -n / 2 * sp.log(sigma2) - (RSS + n * (y_bar - mu) ** 2) / (2 * sigma2),
        lambda mu, sigma2, n, y_bar, RSS: (
            -n * sp.log(sp.sqrt(2 * sp.pi * sigma2)) - 0.5 * RSS / sigma2 - 0.5 * n * (mu - y_bar) ** 2 / sigma2
        ),
    ],
    "sufficient_summaries": [{"b", "d"}],
    "mean_variance_independence": [list("dgafc"), list("gadfc"), list("gdafc")],
    "t_interval": [t_by_statistics, lambda y, level: stats.ttest_1samp(y, 0).confidence_interval(level)],
    "extra_sleep_interval": [(0.700, 2.46), stats.ttest_rel(sleep.drug2, sleep.drug1).confidence_interval()],
    "confidence_meaning": ["a"],
    "plug_in_z_coverage": [coverage_by_loop, coverage()],
    "chance_t_is_narrower": [
        lambda n, level: stats.chi2.cdf((n - 1) * (z(level) / t(level, n - 1)) ** 2, n - 1),
        lambda n, level: stats.chi(n - 1).cdf(math.sqrt(n - 1) * z(level) / t(level, n - 1)),
    ],
    "coefficient_t_interval": [coefficient_by_qr, coefficient()],
}

WRONG = {
    "known_sigma_interval": [
        lambda y, sigma, level: around(y.mean(), stats.norm.ppf(level) * sigma / len(y) ** 0.5),
        lambda y, sigma, level: around(y.mean(), z(level) * sigma / len(y)),
        lambda y, sigma, level: around(y.mean(), stats.norm.ppf(1 - level / 2) * sigma / len(y) ** 0.5),
    ],
    "summary_log_likelihood": [
        lambda mu, sigma2, n, y_bar, RSS: -n / 2 * sp.log(sigma2) - (RSS + (y_bar - mu) ** 2) / (2 * sigma2),
        lambda mu, sigma2, n, y_bar, RSS: -n / 2 * sp.log(sigma2) - (RSS - n * (y_bar - mu) ** 2) / (2 * sigma2),
        lambda mu, sigma2, n, y_bar, RSS: -n / 2 * sp.log(sigma2) - n * (y_bar - mu) ** 2 / (2 * sigma2),
    ],
    "t_interval": [
        lambda y, level: around(y.mean(), t(level, len(y) - 1) * y.std() / len(y) ** 0.5),
        lambda y, level: around(y.mean(), t(level, len(y) - 1) * y.std(ddof=1) / (len(y) - 1) ** 0.5),
        lambda y, level: around(y.mean(), t(level, len(y) - 1) * y.var(ddof=1) / len(y) ** 0.5),
    ],
    "extra_sleep_interval": [(-0.203, 3.363), (-2.46, -0.70), (0.818, 2.342)],
    "plug_in_z_coverage": [
        coverage(spread=lambda y: y.std(ddof=1)),
        coverage(multiplier=lambda level: 1.96),
        coverage(hit=lambda gap, h: gap < h),
        coverage(root=lambda n: 1),
    ],
    "chance_t_is_narrower": [
        lambda n, level: stats.chi2.cdf((n - 1) * z(level) / t(level, n - 1), n - 1),
        lambda n, level: stats.chi2.cdf((z(level) / t(level, n - 1)) ** 2, n - 1),
        lambda n, level: stats.chi2.cdf(n * (z(level) / t(level, n - 1)) ** 2, n - 1),
    ],
    "coefficient_t_interval": [
        coefficient(error=lambda s2, G, j, n: np.sqrt(s2 * np.linalg.inv(G)[j, j] / n)),
        coefficient(error=lambda s2, G, j, n: np.sqrt(s2) * np.linalg.inv(G)[j, j]),
        coefficient(spent=lambda p: p + 1),
        coefficient(error=lambda s2, G, j, n: np.sqrt(s2 / G[j, j])),
    ],
}
