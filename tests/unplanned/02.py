"""Model-written answers to lesson 02 that its records did not plan for."""

import math

import numpy as np
import sympy as sp
from scipy import optimize, stats


def derivatives_by_sympy(theta, Sxx, Sxy, Syy):
    squares = Syy - 2 * theta * Sxy + theta**2 * Sxx
    return [sp.diff(squares, theta), sp.diff(squares, theta, 2)]


def log_likelihood_by_loop(theta, sigma2, x, y):
    total = 0.0
    for distance, velocity in zip(x, y, strict=True):
        total -= math.log(math.sqrt(sigma2)) + (velocity - theta * distance) ** 2 / 2 / sigma2
    return total


def variance_from_the_slope(n, Sxx, Sxy, Syy):
    slope = Sxy / Sxx
    return 1 / n * (Syy - 2 * slope * Sxy + slope**2 * Sxx)


def squares(theta, x, y):
    return np.sum((y - theta * x) ** 2)


RIGHT = {
    "linear_models": ["A, C, E", {"a", "c", "e"}],
    "moment_equation_proof": [list("edfac"), list("dfaec")],
    "origin_slope": [
        lambda x, y: sum(x * y) / sum(x * x),
        lambda x, y: np.linalg.lstsq(x[:, None], y, rcond=None)[0],
        lambda x, y: optimize.minimize_scalar(squares, args=(x, y)).x,
    ],
    "squares_derivatives": [lambda theta, Sxx, Sxy, Syy: (-2 * (Sxy - theta * Sxx), Sxx + Sxx), derivatives_by_sympy],
    "origin_log_likelihood": [
        lambda theta, sigma2, x, y: stats.norm(theta * x, sigma2**0.5).logpdf(y).sum(),
        log_likelihood_by_loop,
    ],
    "origin_variance_mle": [variance_from_the_slope, lambda n, Sxx, Sxy, Syy: (Sxx * Syy - Sxy * Sxy) / (n * Sxx)],
    "likelihood_meaning": ["c"],
    "hubble_age": [3.086e19 / 423.94 / 3.156e7 / 1e9, 2.31],
    "uneven_noise_slope": [
        lambda x, y, sd: np.dot(x / sd, y / sd) / np.dot(x / sd, x / sd),
        lambda x, y, sd: optimize.curve_fit(lambda x, theta: theta * x, x, y, sigma=sd)[0][0],
        lambda x, y, sd: optimize.minimize(lambda t: -stats.norm.logpdf(y, t * x, sd).sum(), 1.0).x[0],
    ],
    "variance_powers": [(1, 2), [1.0, 2.0]],
}

WRONG = {
    "origin_slope": [
        lambda x, y: sum(x * y) / len(x),
        lambda x, y: np.mean(x * y) / np.mean(x) ** 2,
        lambda x, y: np.mean(x * y) / np.var(x),
        lambda x, y: np.mean(x) * np.mean(y) / np.mean(x**2),
    ],
    "squares_derivatives": [
        lambda theta, Sxx, Sxy, Syy: (2 * Sxy - 2 * theta * Sxx, -2 * Sxx),
        lambda theta, Sxx, Sxy, Syy: (2 * theta * Sxx - Sxy, 2 * Sxx),
        lambda theta, Sxx, Sxy, Syy: (Syy - 2 * Sxy + 2 * theta * Sxx, 2 * Sxx),
        lambda theta, Sxx, Sxy, Syy: (-2 * Sxy + 2 * theta * Sxx**2, 2 * Sxx**2),
    ],
    "origin_log_likelihood": [
        lambda theta, sigma2, x, y: -np.log(2 * np.pi * sigma2) / 2 - squares(theta, x, y) / (2 * sigma2),
        lambda theta, sigma2, x, y: -len(x) / 2 * np.log(sigma2) - squares(theta, x, y) / 2 * sigma2,
        lambda theta, sigma2, x, y: -len(x) * np.log(sigma2) - squares(theta, x, y) / (2 * sigma2),
        lambda theta, sigma2, x, y: np.log(np.prod(stats.norm.pdf(y, theta * x, np.sqrt(sigma2)))),
    ],
    "origin_variance_mle": [
        lambda n, Sxx, Sxy, Syy: (Syy - Sxy / Sxx) / n,
        lambda n, Sxx, Sxy, Syy: Syy - Sxy**2 / Sxx / n,
        lambda n, Sxx, Sxy, Syy: (Syy - Sxy**2 / Sxx**2) / n,
        lambda n, Sxx, Sxy, Syy: (Syy - Sxy**2 / Sxx) / (n - 1),
    ],
    "hubble_age": [3.086e19 / 423.94 / 3.156e7, 3.086e19 / 454.16 / 3.156e16, 1 / 423.94],
    "uneven_noise_slope": [
        lambda x, y, sd: np.sum(x * y / sd) / np.sum(x**2 / sd),
        lambda x, y, sd: np.sum(x * y / sd**2) / np.sum(x**2),
        lambda x, y, sd: np.sum(y / sd**2) / np.sum(x / sd**2),
        lambda x, y, sd: np.sum(x * y) / np.sum(x**2),
    ],
}
