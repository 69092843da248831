"""Model-written answers to lesson 07 that its records did not plan for."""

import numpy as np
from numpy.linalg import inv, lstsq, pinv, solve
from scipy import linalg

from reglab import data


def hat(X):
    return X @ inv(X.T @ X) @ X.T


def residuals(X, y):
    return y - X @ lstsq(X, y)[0]


def by_qr(X, y):
    Q, R = np.linalg.qr(X)
    return linalg.solve_triangular(R, Q.T @ y)


def refits_in_a_loop(X, theta, sigma, reps, rng):
    return [solve(X.T @ X, X.T @ rng.normal(X @ theta, sigma)) for _ in range(reps)]


def refits_of_one_study(X, theta, sigma, reps, rng):
    y = X @ theta + rng.normal(0, sigma, len(X))
    return np.array([lstsq(X, y)[0] for _ in range(reps)])


def freedom(X):
    return X.shape[0] - X.shape[1]


def residual_maker(X):
    return np.eye(len(X)) - hat(X)


def lack_of_fit(X, mu):
    return np.sum(residuals(X, mu) ** 2)


penguins = data.penguins()
design = np.column_stack(
    [np.ones(342), penguins.bill_depth, penguins.species == "Chinstrap", penguins.species == "Gentoo"]
)
slope = lstsq(design, penguins.mass)[0][1]
variance = lack_of_fit(design, penguins.mass) / 338 * inv(design.T @ design)[1, 1]

RIGHT = {
    "parallel_lines_design": [
        lambda x, group: [[1, value, g == 1, g == 2] for value, g in zip(x, group, strict=True)],
        lambda x, group: np.c_[np.ones_like(x), x, np.eye(3)[group][:, 1:]],
        lambda x, group: np.array([x**0, x, np.where(group == 1, 1, 0), np.where(group == 2, 1, 0)]).T,
    ],
    "ols": [
        by_qr,
        lambda X, y: inv(X.T @ X) @ X.T @ y,
        lambda X, y: inv(X.T @ X) @ (X.T @ y),
        lambda X, y: list(solve(X.T @ X, X.T @ y)),
        lambda X, y: pinv(X) @ y,
        lambda X, y: linalg.cho_solve(linalg.cho_factor(X.T @ X), X.T @ y),
    ],
    "ols_moments_reasons": [list("dceheagc")],
    "refitted_coefficients": [
        refits_in_a_loop,
        lambda X, theta, sigma, reps, rng: (X @ theta + sigma * rng.standard_normal((reps, len(X)))) @ pinv(X).T,
    ],
    "hat_matrix_disguises": [[{"a", "d", "h"}, {"b", "e"}, {"c", "f"}, {"g", "i"}]],
    "expected_rss_proof": [list("cfagd"), list("gcfad"), list("cfgad")],
    "sigma2_hat": [
        lambda X, y: y @ residual_maker(X) @ y / np.trace(residual_maker(X)),
        lambda X, y: lstsq(X, y)[1] / freedom(X),
        lambda X, y: sum(u**2 for u in residuals(X, y)) / freedom(X),
    ],
    "bill_depth_verdict": [(slope, variance**0.5), [round(slope, 1), round(variance**0.5, 2)]],
    "expected_sigma2_hat": [
        lambda X, mu, sd: np.trace(residual_maker(X) @ (np.diag(sd**2) + np.outer(mu, mu))) / freedom(X),
        lambda X, mu, sd: ((1 - np.diag(hat(X))) @ sd**2 + lack_of_fit(X, mu)) / freedom(X),
    ],
    "duplicated_column": [{"b", "d", "f"}],
}

WRONG = {
    "parallel_lines_design": [
        lambda x, group: np.column_stack([np.ones(len(x)), x, group]),
        lambda x, group: np.column_stack([np.ones(len(x)), x, group == 0, group == 1, group == 2]),
        lambda x, group: np.array([np.ones(len(x)), x, group == 1, group == 2]),
        lambda x, group: np.column_stack([np.ones(len(x)), x, group * (group == 1), group * (group == 2)]),
    ],
    "ols": [
        lambda X, y: X.T @ y / (X.T @ X),
        lambda X, y: lstsq(X, y),
        lambda X, y: (X.T @ X) ** -1 @ X.T @ y,
        lambda X, y: solve(X, y),
    ],
    "refitted_coefficients": [
        refits_of_one_study,
        lambda X, theta, sigma, reps, rng: refits_in_a_loop(X, theta, sigma**2, reps, rng),
        lambda X, theta, sigma, reps, rng: [lstsq(X, X @ theta + rng.normal(0, sigma))[0] for _ in range(reps)],
    ],
    "sigma2_hat": [
        lambda X, y: lack_of_fit(X, y) / (freedom(X) - 1),
        lambda X, y: np.var(residuals(X, y), ddof=X.shape[1]),
        lambda X, y: np.linalg.norm(residuals(X, y)) / freedom(X),
    ],
    "bill_depth_verdict": [(slope, variance), (slope, (variance / 342) ** 0.5)],
    "expected_sigma2_hat": [
        lambda X, mu, sd: np.mean(sd**2) + lack_of_fit(X, mu) / freedom(X),
        lambda X, mu, sd: (np.trace(residual_maker(X) @ np.diag(sd)) + lack_of_fit(X, mu)) / freedom(X),
        lambda X, mu, sd: (np.trace(residual_maker(X) @ np.outer(sd, sd)) + lack_of_fit(X, mu)) / freedom(X),
        lambda X, mu, sd: np.trace(residual_maker(X) @ np.diag(sd**2)) + lack_of_fit(X, mu) / freedom(X),
    ],
}
