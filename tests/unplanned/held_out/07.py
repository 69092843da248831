"""Lesson 07: one unusual right answer and two plausible wrong ones for each function exercise."""

import numpy as np
from scipy import linalg


def _fit(X, y):
    return np.linalg.lstsq(X, y, rcond=None)[0]


def _hat(X):
    return X @ np.linalg.pinv(X)


def design_by_lookup(x, group):
    indicators = {0: [0, 0], 1: [1, 0], 2: [0, 1]}
    return np.array([[1, value, *indicators[int(g)]] for value, g in zip(x, group, strict=False)], dtype=float)


def ols_by_augmented_qr(X, y):
    """The triangular factor of [X y] holds both R and Q'y."""
    p = np.shape(X)[1]
    R = np.linalg.qr(np.column_stack([X, y]).astype(float), mode="r")
    return linalg.solve_triangular(R[:p, :p], R[:p, p])


def refits_from_errors(X, theta, sigma, reps, rng):
    """The estimate is theta plus the least squares fit of the errors."""
    return theta + sigma * np.einsum("pn,nr->rp", np.linalg.pinv(X), rng.standard_normal((len(X), reps)))


def refits_with_one_error_for_each_study(X, theta, sigma, reps, rng):
    return np.array([_fit(X, X @ theta + rng.normal(0, sigma)) for _ in range(reps)])


def refits_with_accumulating_noise(X, theta, sigma, reps, rng):
    y, estimates = X @ theta, []
    for _ in range(reps):
        y = y + rng.normal(0, sigma, len(X))
        estimates.append(_fit(X, y))
    return np.array(estimates)


def sigma2_from_complement(X, y):
    """Average the squared coordinates of y in the n - p directions perpendicular to the columns."""
    complement = np.linalg.qr(X, mode="complete")[0][:, X.shape[1] :]
    return np.mean((y @ complement) ** 2)


def expected_from_complement(X, mu, sd):
    complement = np.linalg.qr(X, mode="complete")[0][:, X.shape[1] :]
    return np.mean((mu @ complement) ** 2 + np.square(sd) @ complement**2)


def expected_with_average_variance(X, mu, sd):
    n, p = X.shape
    return np.mean(sd**2) + np.sum((mu - _hat(X) @ mu) ** 2) / (n - p)


def expected_with_sd_for_variance(X, mu, sd):
    n, p = X.shape
    M = np.eye(n) - _hat(X)
    return (np.trace(M @ np.diag(sd)) + mu @ M @ mu) / (n - p)


RIGHT = {
    "parallel_lines_design": [design_by_lookup],
    "ols": [ols_by_augmented_qr],
    "refitted_coefficients": [refits_from_errors],
    "sigma2_hat": [sigma2_from_complement],
    "expected_sigma2_hat": [expected_from_complement],
}

WRONG = {
    "parallel_lines_design": [
        # An indicator for the baseline too.
        lambda x, group: np.column_stack([np.ones(len(x)), x, group == 0, group == 1, group == 2]),
        # Lets the groups change the slope in place of the height.
        lambda x, group: np.column_stack([np.ones(len(x)), x, x * (group == 1), x * (group == 2)]),
    ],
    "ols": [
        # Applies the one-column formula to each column separately.
        lambda X, y: X.T @ y / np.sum(X**2, axis=0),
        # An entrywise reciprocal for the inverse.
        lambda X, y: (X.T @ X) ** -1.0 @ X.T @ y,
    ],
    "refitted_coefficients": [refits_with_one_error_for_each_study, refits_with_accumulating_noise],
    "sigma2_hat": [
        # Counts the intercept twice.
        lambda X, y: np.sum((y - X @ _fit(X, y)) ** 2) / (X.shape[0] - X.shape[1] - 1),
        # Forgets to square the norm.
        lambda X, y: np.linalg.norm(y - X @ _fit(X, y)) / (X.shape[0] - X.shape[1]),
    ],
    "expected_sigma2_hat": [expected_with_average_variance, expected_with_sd_for_variance],
}
