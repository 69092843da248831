"""Lesson 10: one unusual right answer and two plausible wrong ones for each function exercise."""

import numpy as np
import sympy as sp
from scipy.special import expit, log_expit


def _log_likelihood(X, y, theta):
    return np.sum(log_expit((2 * y - 1) * (X @ theta)))


def _weights(X, theta):
    return expit(X @ theta) * expit(-(X @ theta))


def _information(X, theta):
    return (X.T * _weights(X, theta)) @ X


def _direction(X, y, theta):
    return np.linalg.solve(_information(X, theta), X.T @ (y - expit(X @ theta)))


def derivatives_in_odds_against(eta, y):
    against = sp.exp(-eta)
    return y - 1 + against / (1 + against), -1 / (2 + against + 1 / against)


def score_by_class(X, y, theta):
    ones, zeros = X[y == 1], X[y == 0]
    return expit(-(ones @ theta)) @ ones - expit(zeros @ theta) @ zeros


def hessian_by_rows(X, theta):
    return -sum(np.outer(row, row) * expit(row @ theta) * expit(-(row @ theta)) for row in X)


def step_from_pearson_residuals(X, y, theta):
    sign = 2.0 * y - 1
    pearson = sign * np.exp(-sign * (X @ theta) / 2)
    Q, R = np.linalg.qr(X * np.sqrt(_weights(X, theta))[:, None])
    return theta + np.linalg.solve(R, Q.T @ pearson)


def step_with_rows_scaled_by_weights(X, y, theta):
    w = _weights(X, theta)
    z = X @ theta + (y - expit(X @ theta)) / w
    return np.linalg.lstsq(X * w[:, None], z * w, rcond=None)[0]


def step_with_undivided_residual(X, y, theta):
    z = X @ theta + (y - expit(X @ theta))
    return np.linalg.solve(_information(X, theta), X.T @ (_weights(X, theta) * z))


def fit_by_recursion(X, y):
    """Climb in an orthonormal basis of the columns, then change back."""
    Q, R = np.linalg.qr(X)

    def climb(point, steps_left):
        move = _direction(Q, y, point)
        return point + move if steps_left == 0 or move @ move < 1e-20 else climb(point + move, steps_left - 1)

    return np.linalg.solve(R, climb(np.zeros(X.shape[1]), 100))


def fit_stopping_without_absolute_value(X, y):
    theta = np.zeros(X.shape[1])
    for _ in range(100):
        new = theta + _direction(X, y, theta)
        if np.min(new - theta) < 1e-8:
            return new
        theta = new
    return theta


def fit_comparing_theta_with_itself(X, y):
    theta = np.zeros(X.shape[1])
    for _ in range(100):
        old = theta
        theta += _direction(X, y, theta)
        if np.allclose(theta, old):
            break
    return theta


def errors_from_pseudo_inverse(X, theta_hat):
    return np.linalg.norm(np.linalg.pinv(X * np.sqrt(_weights(X, theta_hat))[:, None]), axis=1)


def halving_by_generator(X, y, theta):
    move, height = _direction(X, y, theta), _log_likelihood(X, y, theta)
    candidates = (theta + np.ldexp(move, -k) for k in range(1100))
    return next((point for point in candidates if _log_likelihood(X, y, point) >= height), theta + 0.0)


def halving_only_once(X, y, theta):
    move = _direction(X, y, theta)
    if _log_likelihood(X, y, theta + move) < _log_likelihood(X, y, theta):
        move = move / 2
    return theta + move


def halving_the_point(X, y, theta):
    new = theta + _direction(X, y, theta)
    for _ in range(50):
        if _log_likelihood(X, y, new) >= _log_likelihood(X, y, theta):
            break
        new = new / 2
    return new


def exists_by_pairs(x, y):
    """Some 1 must lie strictly above a 0, and some 1 strictly below a 0."""
    x, y = np.asarray(x, dtype=float), np.asarray(y)
    return {-1, 1} <= set(np.sign(np.subtract.outer(x[y == 1], x[y == 0])).ravel())


def exists_if_ranges_touch(x, y):
    ones, zeros = x[y == 1], x[y == 0]
    if len(ones) == 0 or len(zeros) == 0:
        return False
    return not (ones.min() > zeros.max() or zeros.min() > ones.max())


def exists_if_sorted_outcomes_switch_twice(x, y):
    """Overlooks ties in x."""
    return bool(np.count_nonzero(np.diff(y[np.argsort(x)])) > 1)


RIGHT = {
    "one_flight_derivatives": [derivatives_in_odds_against],
    "logistic_score": [score_by_class],
    "logistic_hessian": [hessian_by_rows],
    "irls_step": [step_from_pearson_residuals],
    "fit_logistic": [fit_by_recursion],
    "logistic_standard_errors": [errors_from_pseudo_inverse],
    "halving_step": [halving_by_generator],
    "logistic_mle_exists": [exists_by_pairs],
}

WRONG = {
    "one_flight_derivatives": [
        # Forgets the chain rule inside the logarithm.
        lambda eta, y: (y - 1 / (1 + sp.exp(eta)), sp.exp(eta) / (1 + sp.exp(eta)) ** 2),
        # Drops the minus sign of the second derivative.
        lambda eta, y: (y - sp.exp(eta) / (1 + sp.exp(eta)), sp.exp(eta) / (1 + sp.exp(eta)) ** 2),
    ],
    "logistic_score": [
        # Applies the chain rule through pi a second time.
        lambda X, y, theta: X.T @ ((y - expit(X @ theta)) * _weights(X, theta)),
        # Misplaces a bracket.
        lambda X, y, theta: X.T @ y - np.sum(expit(X @ theta)),
    ],
    "logistic_hessian": [
        # Weights both copies of X.
        lambda X, theta: -(X.T * _weights(X, theta)) @ (X * _weights(X, theta)[:, None]),
        # An inner product makes the weights one number.
        lambda X, theta: -(expit(X @ theta) @ (1 - expit(X @ theta))) * (X.T @ X),
    ],
    "irls_step": [step_with_rows_scaled_by_weights, step_with_undivided_residual],
    "fit_logistic": [fit_stopping_without_absolute_value, fit_comparing_theta_with_itself],
    "logistic_standard_errors": [
        # Takes the diagonal before inverting.
        lambda X, theta_hat: 1 / np.sqrt(np.diag(_information(X, theta_hat))),
        # Divides by the square root of n, as for a sample mean.
        lambda X, theta_hat: np.sqrt(np.diag(np.linalg.inv(_information(X, theta_hat))) / len(X)),
    ],
    "halving_step": [halving_only_once, halving_the_point],
    "logistic_mle_exists": [exists_if_ranges_touch, exists_if_sorted_outcomes_switch_twice],
}
