"""Model-written answers to lesson 09 that its records did not plan for."""

import math

import numpy as np
import sympy as sp
from scipy import special, stats
from scipy.special import expit


def logistic_by_sign(eta):
    result = np.empty(eta.shape)
    up = eta >= 0
    result[up] = 1 / (1 + np.exp(-eta[up]))
    result[~up] = np.exp(eta[~up]) / (1 + np.exp(eta[~up]))
    return result


def likelihood_by_loop(X, y, theta):
    total = 0
    for row, outcome in zip(X, y, strict=True):
        eta = float(np.dot(row, theta))
        total += outcome * eta - max(eta, 0) - math.log1p(math.exp(-abs(eta)))
    return total


def solved_for_temperature(theta0, theta1, delay, loss):
    t = sp.Symbol("t")
    return sp.solve(theta0 + theta1 * t - sp.log(delay / (loss - delay)), t)[0]


RIGHT = {
    "line_for_binary_outcome": [{"b", "d"}, ["d", "b"]],
    "overall_distress_odds": [(7 / 16, math.log(7 / 16)), [0.438, -0.827]],
    "logistic": [
        lambda eta: 1 / (1 + np.exp(-eta)),
        lambda eta: np.exp(-np.logaddexp(0, -eta)),
        lambda eta: (1 + np.tanh(eta / 2)) / 2,
        lambda eta: 1 / (1 + np.exp(-np.clip(eta, -500, 500))),
        lambda eta: 1 - 1 / (1 + np.e**eta),
        logistic_by_sign,
    ],
    "half_rule_classes": [
        lambda X, theta: X @ theta >= 0,
        lambda X, theta: [1 if expit(row @ theta) >= 0.5 else 0 for row in X],
        lambda X, theta: np.heaviside(X @ theta, 1),
    ],
    "bernoulli_likelihood_reasons": [["e", "g", "c", "a", "d"]],
    "logistic_log_likelihood": [
        lambda X, y, theta: y @ X @ theta - np.logaddexp(0, X @ theta).sum(),
        lambda X, y, theta: np.log(np.where(y == 1, expit(X @ theta), expit(-X @ theta))).sum(),
        lambda X, y, theta: stats.bernoulli.logpmf(y, expit(X @ theta)).sum(),
        likelihood_by_loop,
    ],
    "ten_degrees_colder": [(10.2, 3.28), (np.exp(2.322), expit(1.108) / expit(-1.214))],
    "probit_link_proof": [list("cefahd"), list("fchead")],
    "probit_probabilities": [
        lambda X, theta, sigma: stats.norm.cdf(X @ theta / sigma),
        lambda X, theta, sigma: 1 - stats.norm(X @ theta, sigma).cdf(0),
        lambda X, theta, sigma: [(1 + math.erf(row @ theta / sigma / 2**0.5)) / 2 for row in X],
    ],
    "postponing_temperature": [
        lambda theta0, theta1, delay, loss: (sp.log(delay / (loss - delay)) - theta0) / theta1,
        lambda theta0, theta1, delay, loss: -(theta0 + sp.log(loss / delay - 1)) / theta1,
        lambda theta0, theta1, delay, loss: (sp.log(delay) - sp.log(loss - delay) - theta0) / theta1,
        solved_for_temperature,
    ],
}

WRONG = {
    "overall_distress_odds": [(7 / 23, math.log(7 / 23)), (16 / 7, math.log(16 / 7))],
    "logistic": [
        lambda eta: np.exp(eta) / (1 + np.exp(eta)),
        lambda eta: 1 / 1 + np.exp(-eta),
        lambda eta: np.nan_to_num(np.exp(eta) / (1 + np.exp(eta))),
        lambda eta: 1 / (1 - np.exp(-eta)),
    ],
    "half_rule_classes": [
        lambda X, theta: X @ theta >= 0.5,
        lambda X, theta: np.round(expit(X @ theta)),
        lambda X, theta: np.sign(X @ theta),
    ],
    "logistic_log_likelihood": [
        lambda X, y, theta: np.sum(y * np.log(expit(X @ theta)) + (1 - y) * np.log(1 - expit(X @ theta))),
        lambda X, y, theta: np.sum(y * (X @ theta) - np.logaddexp(1, X @ theta)),
        lambda X, y, theta: np.sum(y * (X @ theta) + special.log_expit(X @ theta)),
        lambda X, y, theta: np.sum(y * (X @ theta) - np.log1p(np.exp(np.clip(X @ theta, -700, 700)))),
    ],
    "ten_degrees_colder": [(0.0981, 0.305), (10.2, 0.523)],
    "probit_probabilities": [
        lambda X, theta, sigma: stats.norm.cdf(0, X @ theta, sigma),
        lambda X, theta, sigma: stats.norm.cdf(X @ theta) / sigma,
        lambda X, theta, sigma: stats.norm.cdf(X @ theta, sigma),
    ],
    "postponing_temperature": [
        lambda theta0, theta1, delay, loss: (sp.log(delay / loss) - theta0) / theta1,
        lambda theta0, theta1, delay, loss: sp.log(delay / (loss - delay)) - theta0 / theta1,
        lambda theta0, theta1, delay, loss: (sp.log(loss / delay - 1) - theta0) / theta1,
    ],
}
