"""Lesson 03: one unusual right answer and two plausible wrong ones for each function exercise."""

import numpy as np
import sympy as sp
from scipy import linalg


def residuals_by_null_space(x, y):
    basis = linalg.null_space(np.asarray(x, dtype=float)[None, :])
    return basis @ (basis.T @ y)


def residuals_with_centred_slope(x, y):
    slope = np.polyfit(x, y, 1)[0]  # fits an intercept, then ignores it
    return y - slope * x


def residuals_in_integer_array(x, y):
    slope = np.sum(x * y) / np.sum(x**2)
    residuals = np.zeros_like(y)  # truncates when y holds integers
    for i in range(len(y)):
        residuals[i] = y[i] - slope * x[i]
    return residuals


def residuals_with_pretend_slope(x, errors):
    y = 2.0 * x + errors  # any slope will do
    return y - x * np.linalg.lstsq(np.reshape(x, (-1, 1)), y, rcond=None)[0][0]


def sum_from_fitted_slope(a, b, n, x_bar, Sxx):
    slope = (a * n * x_bar + b * Sxx) / Sxx
    return n * ((a + b * x_bar) - slope * x_bar)


def miss_by_solving(u_hat, x, Sxx):
    miss = sp.Dummy("miss")
    return sp.solve(miss - x * (x * miss / Sxx) - u_hat, miss)[0]


RIGHT = {
    "origin_residuals": [residuals_by_null_space],
    "residuals_from_errors": [residuals_with_pretend_slope],
    "origin_residual_sum": [sum_from_fitted_slope],
    "left_out_miss": [miss_by_solving],
}

WRONG = {
    "origin_residuals": [residuals_with_centred_slope, residuals_in_integer_array],
    "residuals_from_errors": [
        lambda x, errors: errors - np.sum(x * errors) / np.sum(x**2),  # forgets to multiply by x
        lambda x, errors: errors - x * (x * errors) / np.sum(x**2),  # forgets the sum on top
    ],
    "origin_residual_sum": [
        lambda a, b, n, x_bar, Sxx: n * a - a * n * x_bar**2 / Sxx,  # one sum of x taken as x_bar
        lambda a, b, n, x_bar, Sxx: n * a + b * n * x_bar - a * n**2 * x_bar**2 / Sxx,  # no b in the slope
    ],
    "left_out_miss": [
        lambda u_hat, x, Sxx: u_hat * (1 + x**2 / Sxx),  # keeps the point in the new denominator
        lambda u_hat, x, Sxx: u_hat - u_hat * x**2 / (Sxx - x**2),  # moves the slope the wrong way
    ],
}
