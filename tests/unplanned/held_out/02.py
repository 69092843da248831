"""Lesson 02: one unusual right answer and two plausible wrong ones for each function exercise."""

import numpy as np
import sympy as sp
from scipy import stats


def derivatives_by_sympy(theta, Sxx, Sxy, Syy):
    t = sp.Dummy("t")
    squares = Sxx * (t - Sxy / Sxx) ** 2 + Syy - Sxy**2 / Sxx
    return tuple(sp.diff(squares, t, order).subs(t, theta) for order in (1, 2))


def likelihood_by_standardising(theta, sigma2, x, y):
    precision = 1 / sigma2
    return stats.norm.logpdf((y - theta * x) * np.sqrt(precision)).sum() + len(y) * np.log(precision) / 2


RIGHT = {
    "origin_slope": [lambda x, y: np.polyfit(np.r_[x, -x], np.r_[y, -y], 1)[0]],  # mirrors the data
    "squares_derivatives": [derivatives_by_sympy],
    "origin_log_likelihood": [likelihood_by_standardising],
    "origin_variance_mle": [lambda n, Sxx, Sxy, Syy: sp.Matrix([[Sxx, Sxy], [Sxy, Syy]]).det() / (n * Sxx)],
    "uneven_noise_slope": [lambda x, y, sd: np.linalg.lstsq((x / sd)[:, None], y / sd, rcond=None)[0].item()],
}

WRONG = {
    "origin_slope": [
        lambda x, y: np.mean(x * y) / np.mean(x) ** 2,  # E[X²] as E[X]²
        lambda x, y: np.mean(x * y) / np.var(x),  # E[X²] as Var X
    ],
    "squares_derivatives": [
        lambda theta, Sxx, Sxy, Syy: (2 * theta * Sxx - Sxy, 2 * Sxx),  # loses the 2 of the cross term
        lambda theta, Sxx, Sxy, Syy: (2 * (Sxy - theta * Sxx), -2 * Sxx),  # loses the chain rule's minus
    ],
    "origin_log_likelihood": [
        # counts the log variance once
        lambda theta, sigma2, x, y: -0.5 * np.log(2 * np.pi * sigma2) - np.sum((y - theta * x) ** 2) / (2 * sigma2),
        # no brackets round the denominator
        lambda theta, sigma2, x, y: -len(x) / 2 * np.log(sigma2) - np.sum((y - theta * x) ** 2) / 2 * sigma2,
    ],
    "origin_variance_mle": [
        lambda n, Sxx, Sxy, Syy: (Syy - Sxy**2 / Sxx**2) / n,  # subtracts the squared slope
        lambda n, Sxx, Sxy, Syy: (Syy - 2 * Sxy**2 / Sxx + Sxy**2 / Sxx**2) / n,  # drops Sxx from the last term
    ],
    "uneven_noise_slope": [
        lambda x, y, sd: np.sum(x * y / sd) / np.sum(x**2 / sd),  # weights by 1 / sd
        lambda x, y, sd: np.sum(x * y / sd**2) / np.sum((x / sd**2) ** 2),  # squares the weight below
    ],
}
