"""Model-written answers to lesson 03 that its records did not plan for."""

import numpy as np
import sympy as sp
from scipy.optimize import minimize_scalar


def residuals_by_loop(x, y):
    top = bottom = 0
    for xi, yi in zip(x, y, strict=True):
        top += xi * yi
        bottom += xi**2
    return [yi - top / bottom * xi for xi, yi in zip(x, y, strict=True)]


def residuals_in_a_copy_of_y(x, y):
    left = np.zeros_like(y)
    for i in range(len(x)):
        left[i] = y[i] - x[i] * (x @ y) / (x @ x)
    return left


def residuals_with_any_slope(x, errors):
    y = 3 * x + errors
    return y - x * np.sum(x * y) / np.sum(x**2)


RIGHT = {
    "origin_residuals": [
        lambda x, y: y - (x @ y) / (x @ x) * x,
        residuals_by_loop,
        lambda x, y: y - x * np.linalg.lstsq(x[:, None], y, rcond=None)[0],
        lambda x, y: y - x * minimize_scalar(lambda t: np.sum((y - t * x) ** 2)).x,
    ],
    "observable_quantities": [{"b", "d", "f"}, "b d f"],
    "right_angle_proof": [["f", "c", "e", "a"], ["e", "f", "c", "a"], ["f", "e", "c", "a"]],
    "residuals_from_errors": [
        lambda x, errors: errors - x * (x @ errors) / (x @ x),
        residuals_with_any_slope,
        lambda x, errors: (np.eye(len(x)) - np.outer(x, x) / np.dot(x, x)) @ errors,
    ],
    "origin_residual_sum": [
        lambda a, b, n, x_bar, Sxx: n * a * (1 - n * x_bar**2 / Sxx),
        lambda a, b, n, x_bar, Sxx: n * a + b * n * x_bar - (a * n * x_bar + b * Sxx) / Sxx * n * x_bar,
    ],
    "means_and_misses": [
        [{"a", "g"}, {"b", "f"}, {"c", "h"}, {"d", "i"}, {"e", "k"}, {"j"}],
        [("j",), ("k", "e"), ("i", "d"), ("h", "c"), ("f", "b"), ("g", "a")],
    ],
    "names_for_spreads": [[{"a", "c", "f", "h"}, {"b", "e", "j"}, {"d", "g"}, {"i"}]],
    "anscombe_diagnoses": [["e", "c", "f", "b"]],
    "left_out_miss": [
        lambda u_hat, x, Sxx: u_hat / (1 - x**2 / Sxx),
        lambda u_hat, x, Sxx: u_hat + x * x * u_hat * sp.Pow(Sxx - x * x, -1),
    ],
    "wrong_ruler_residuals": ["d", "(d)"],
}

WRONG = {
    "origin_residuals": [
        lambda x, y: (x @ y) / (x @ x) * x - y,
        lambda x, y: y - np.polyfit(x, y, 1)[0] * x,
        lambda x, y: y - (x @ y) / (x @ x),
        residuals_in_a_copy_of_y,
    ],
    "residuals_from_errors": [
        lambda x, errors: errors - errors.mean(),
        lambda x, errors: errors - (x @ errors) / (x @ x),
        lambda x, errors: errors * (1 - x**2 / np.sum(x**2)),
    ],
    "origin_residual_sum": [
        lambda a, b, n, x_bar, Sxx: n * a - a * n * x_bar**2 / Sxx,
        lambda a, b, n, x_bar, Sxx: n * a - a * n * x_bar / Sxx,
        lambda a, b, n, x_bar, Sxx: a + b * n * x_bar - (a * n * x_bar + b * Sxx) / Sxx * n * x_bar,
    ],
    "left_out_miss": [
        lambda u_hat, x, Sxx: u_hat * (1 + x**2 / Sxx),
        lambda u_hat, x, Sxx: u_hat * x**2 / (Sxx - x**2),
        lambda u_hat, x, Sxx: u_hat / (Sxx - x**2),
    ],
}
