"""Model-written answers to lesson 13 that its records did not plan for."""

import math

import numpy as np
import sympy as sp
from scipy import optimize, stats


def derivatives_by_sympy(theta, x, y):
    mean = sp.exp(theta * x)
    log_density = sp.log(sp.exp(-y / mean) / mean)
    return [log_density, log_density.diff(theta), log_density.diff(theta, 2)]


def score(theta, x, y):
    return x @ (y / np.exp(theta * x) - 1)


def fit(x, y):
    return optimize.brentq(score, -10, 10, args=(x, y))


def z(level):
    return stats.norm.ppf(1 - (1 - level) / 2)


def interval(margin):
    return lambda x, y, level: (fit(x, y) - margin(x, level), fit(x, y) + margin(x, level))


def interval_by_minimising(x, y, level):
    best = optimize.minimize_scalar(lambda t: np.sum(t * x + y * np.exp(-t * x)), bounds=(-10, 10), method="bounded")
    return stats.norm.interval(level, best.x, 1 / np.linalg.norm(x))


def coverage_by_fitting(theta, x, level, reps, rng):
    margin = z(level) / math.sqrt(sum(x**2))
    return sum(abs(fit(x, rng.exponential(np.exp(theta * x))) - theta) <= margin for _ in range(reps)) / reps


def coverage(margin=lambda x, level: z(level) / np.sqrt(x @ x), hit=lambda a, b: (a > 0) & (b < 0), sign=1):
    def simulate(theta, x, level, reps, rng):
        y, h = rng.standard_exponential((reps, x.size)) * np.exp(sign * theta * x), margin(x, level)
        return hit(*((y * np.exp(-end * x) - 1) @ x for end in (theta - h, theta + h))).mean()

    return simulate


RIGHT = {
    "draw_lifetimes": [
        lambda theta, x, reps, rng: -np.log(rng.random((reps, len(x)))) * np.exp(theta * x),
        lambda theta, x, reps, rng: np.array([rng.exponential(math.exp(theta * xj), reps) for xj in x]).T,
        lambda theta, x, reps, rng: [rng.exponential(np.exp(theta * x)) for _ in range(reps)],
    ],
    "lifetime_derivatives": [
        derivatives_by_sympy,
        lambda theta, x, y: (
            -theta * x - y / sp.exp(theta * x),
            x * (y * sp.exp(-theta * x) - 1),
            -(x**2) * y * sp.exp(-x * theta),
        ),
    ],
    "expo_log_likelihood": [
        lambda theta, x, y: stats.expon.logpdf(y, scale=np.exp(theta * x)).sum(),
        lambda theta, x, y: sum(-theta * a - b * math.exp(-theta * a) for a, b in zip(x, y, strict=True)),
    ],
    "expo_score": [score, lambda theta, x, y: -sum(x) + sum(x * y * np.e ** (-theta * x))],
    "one_summit_proof": [list("dhafbe"), list("fbdhae"), list("fdhabe")],
    "information_two_ways": [
        lambda theta, x, m, v: (x**2 * sp.exp(-2 * theta * x) * v, x**2 * m * sp.exp(-theta * x), x**2),
        lambda theta, x, m, v: [v * (x / sp.exp(theta * x)) ** 2, x * x * m / sp.E ** (theta * x), x * x],
    ],
    "expo_interval": [interval(lambda x, level: z(level) / np.sqrt(np.sum(x**2))), interval_by_minimising],
    "tenfold_factor_interval": [(0.151, 0.722)],
    "expo_coverage": [coverage_by_fitting, coverage()],
    "lone_patient_coverage": [
        lambda z: sp.exp(-sp.exp(-z)) - sp.exp(-sp.exp(z)),
        lambda z: (1 - sp.exp(-sp.exp(z))) - (1 - sp.exp(-1 / sp.exp(z))),
    ],
}

WRONG = {
    "draw_lifetimes": [
        lambda theta, x, reps, rng: rng.exponential(1 / np.exp(theta * x), (reps, len(x))),
        lambda theta, x, reps, rng: np.tile(rng.exponential(np.exp(theta * x)), (reps, 1)),
        lambda theta, x, reps, rng: np.exp(theta * x) * rng.exponential(size=(reps, 1)),
    ],
    "lifetime_derivatives": [
        lambda theta, x, y: (
            -theta * x - y * sp.exp(-theta * x),
            -x + x * y * sp.exp(-theta * x),
            x**2 * y * sp.exp(-theta * x),
        ),
        lambda theta, x, y: (-theta * x - y * sp.exp(-theta * x), -x + y * sp.exp(-theta * x), -y * sp.exp(-theta * x)),
        lambda theta, x, y: (
            -theta * x - y * sp.exp(-theta * x),
            -x - x * y * sp.exp(-theta * x),
            x**2 * y * sp.exp(-theta * x),
        ),
    ],
    "expo_log_likelihood": [
        lambda theta, x, y: -np.sum(y * np.exp(-theta * x)),
        lambda theta, x, y: np.sum(-theta * x - y * np.exp(theta * x)),
        lambda theta, x, y: stats.expon.logpdf(y, np.exp(theta * x)).sum(),
    ],
    "expo_score": [
        lambda theta, x, y: np.sum(x * (y - np.exp(theta * x))),
        lambda theta, x, y: np.sum(x * y * np.exp(-theta * x) - 1),
        lambda theta, x, y: np.sum(-x - x * y * np.exp(-theta * x)),
    ],
    "information_two_ways": [
        lambda theta, x, m, v: (x * sp.exp(-theta * x) * v, x**2 * m * sp.exp(-theta * x), x**2),
        lambda theta, x, m, v: (x**2 * sp.exp(-theta * x) * v, x**2 * m * sp.exp(-theta * x), x**2),
        lambda theta, x, m, v: (x**2 * sp.exp(-2 * theta * x) * v, -(x**2) * m * sp.exp(-theta * x), x**2),
    ],
    "expo_interval": [
        interval(lambda x, level: z(level) / np.sum(x**2)),
        interval(lambda x, level: z(level) / np.sqrt(len(x) * np.sum(x**2))),
        interval(lambda x, level: 1.96 / np.sqrt(np.sum(x**2))),
    ],
    "tenfold_factor_interval": [(-1.893, -0.326), (0.0128, 0.472), (0.0713, 0.588)],
    "expo_coverage": [
        coverage(sign=-1),
        coverage(hit=lambda a, b: (a < 0) & (b > 0)),
        coverage(margin=lambda x, level: z(level) / (x @ x)),
    ],
    "lone_patient_coverage": [
        lambda z: sp.exp(-sp.exp(z)) - sp.exp(-sp.exp(-z)),
        lambda z: sp.exp(z) - sp.exp(-z),
        lambda z: 1 - sp.exp(-sp.exp(z)),
    ],
}
