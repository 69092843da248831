"""Model-written answers to lesson 10 that its records did not plan for."""

import numpy as np
import sympy as sp
from numpy.linalg import inv, lstsq, solve
from scipy import optimize
from scipy.special import expit, log_expit


def height(X, y, theta):
    return np.sum(log_expit((2 * y - 1) * (X @ theta)))


def weights(X, theta):
    return expit(X @ theta) * (1 - expit(X @ theta))


def information(X, theta):
    return X.T @ np.diag(weights(X, theta)) @ X


def score(X, y, theta):
    return X.T @ (y - expit(X @ theta))


def newton(X, y, theta):
    return theta + solve(information(X, theta), score(X, y, theta))


def working(X, y, theta):
    return X @ theta + (y - expit(X @ theta)) / weights(X, theta)


def scaled_fit(X, z, scale):
    return lstsq(X * scale[:, None], z * scale)[0]


def differentiated(eta, y):
    term = y * eta - sp.log(1 + sp.exp(eta))
    return [sp.diff(term, eta), sp.diff(term, eta, 2)]


def climb_until(stop, cap=100):
    def fit(X, y):
        theta = np.zeros(X.shape[1])
        for _ in range(cap):
            old, theta = theta, newton(X, y, theta)
            if stop(old, theta):
                break
        return theta

    return fit


def never_updated(X, y):
    theta = np.zeros(X.shape[1])
    for _ in range(50):
        new = newton(X, y, theta)
        if np.allclose(new, theta):
            break
    return new


def by_midpoints(X, y, theta):
    new = newton(X, y, theta)
    while height(X, y, new) < height(X, y, theta):
        new = (new + theta) / 2
    return new


def halving(move):
    def step(X, y, theta):
        new = newton(X, y, theta)
        for k in range(40):
            trial = move(theta, new, 0.5**k)
            if height(X, y, trial) >= height(X, y, theta):
                return trial
        return theta

    return step


def halved_once(X, y, theta):
    new = newton(X, y, theta)
    return new if height(X, y, new) >= height(X, y, theta) else (new + theta) / 2


def overlap(x, y):
    ones, zeros = x[y == 1], x[y == 0]
    return len(ones) > 0 and len(zeros) > 0 and ones.min() < zeros.max() and zeros.min() < ones.max()


def no_cut(x, y):
    sides = [(2 * y - 1) * (x - cut) for cut in x]
    return len(set(y)) == 2 and not any(all(side >= 0) or all(side <= 0) for side in sides)


RIGHT = {
    "one_flight_derivatives": [
        lambda eta, y: (y - 1 / (1 + sp.exp(-eta)), -sp.exp(eta) / (1 + sp.exp(eta)) ** 2),
        differentiated,
    ],
    "logistic_score": [score, lambda X, y, theta: sum((y[i] - expit(X[i] @ theta)) * X[i] for i in range(len(y)))],
    "two_newton_steps": [(-1.17, -0.797), (-1.1703, -0.7965)],
    "logistic_hessian": [
        lambda X, theta: -information(X, theta),
        lambda X, theta: -sum(w * np.outer(row, row) for w, row in zip(weights(X, theta), X, strict=True)),
    ],
    "irls_step": [newton, lambda X, y, theta: scaled_fit(X, working(X, y, theta), np.sqrt(weights(X, theta)))],
    "fit_logistic": [
        climb_until(np.allclose),
        climb_until(lambda old, new: np.linalg.norm(new - old) < 1e-4),
        climb_until(lambda old, new: False, cap=10),
        lambda X, y: optimize.minimize(lambda theta: -height(X, y, theta), np.zeros(X.shape[1])).x,
    ],
    "logistic_standard_errors": [
        lambda X, theta_hat: np.sqrt(np.diag(inv(information(X, theta_hat)))),
        lambda X, theta_hat: [inv(information(X, theta_hat))[j, j] ** 0.5 for j in range(len(theta_hat))],
    ],
    "halving_step": [by_midpoints, halving(lambda old, new, share: old + share * (new - old))],
    "separation_proof": [list("dgaec"), list("edgac")],
    "logistic_mle_exists": [overlap, no_cut],
}

WRONG = {
    "one_flight_derivatives": [
        lambda eta, y: (y - 1 / (1 + sp.exp(eta)), sp.exp(eta) / (1 + sp.exp(eta)) ** 2),
        lambda eta, y: (y - sp.exp(eta) / (1 + sp.exp(eta)), sp.exp(eta) / (1 + sp.exp(eta)) ** 2),
        lambda eta, y: (y - sp.exp(eta) / (1 + sp.exp(eta)), -sp.exp(eta) / (1 + sp.exp(eta))),
    ],
    "logistic_score": [
        lambda X, y, theta: X.T @ (y - X @ theta),
        lambda X, y, theta: np.sum(y - expit(X @ theta)) * theta,
        lambda X, y, theta: X.T @ ((y - expit(X @ theta)) * weights(X, theta)),
    ],
    "logistic_hessian": [
        lambda X, theta: information(X, theta),
        lambda X, theta: -(expit(X @ theta) @ (1 - expit(X @ theta))) * X.T @ X,
        lambda X, theta: -X.T @ np.diag(weights(X, theta)),
    ],
    "irls_step": [
        lambda X, y, theta: scaled_fit(X, working(X, y, theta), weights(X, theta)),
        lambda X, y, theta: theta + newton(X, y, theta),
        lambda X, y, theta: scaled_fit(X, X @ theta + y - expit(X @ theta), np.sqrt(weights(X, theta))),
    ],
    "fit_logistic": [
        never_updated,
        climb_until(lambda old, new: np.linalg.norm(new - old) > 1e-8),
        climb_until(lambda old, new: np.max(new - old) < 1e-8),
        climb_until(lambda old, new: False, cap=3),
    ],
    "logistic_standard_errors": [
        lambda X, theta_hat: 1 / np.sqrt(np.diag(information(X, theta_hat))),
        lambda X, theta_hat: np.sqrt(np.diag(inv(information(X, theta_hat))) / len(X)),
        lambda X, theta_hat: np.sqrt(np.diag(inv(-information(X, theta_hat)))),
    ],
    "halving_step": [
        halving(lambda old, new, share: share * new),
        halving(lambda old, new, share: old + share * new),
        halving(lambda old, new, share: old + share / 2 * (new - old)),
        halved_once,
    ],
    "logistic_mle_exists": [
        lambda x, y: x[y == 1].min() < x[y == 0].max() and x[y == 0].min() < x[y == 1].max(),
        lambda x, y: len(set(y)) == 2 and (x[y == 1].min() < x[y == 0].max() or x[y == 0].min() < x[y == 1].max()),
        lambda x, y: np.count_nonzero(np.diff(y[np.argsort(x)])) > 1,
    ],
}
