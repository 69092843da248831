"""Model-written answers to lesson 06 that its records did not plan for."""

import numpy as np
import sympy as sp
from scipy import linalg, stats

from reglab import data

penguins = data.penguins()
gentoo = penguins.where(penguins.species == "Gentoo")
miss = 30 * gentoo.bill_length + 15 * gentoo.flipper_length - gentoo.mass


def table_by_loops(rows):
    mu = sum(rows) / len(rows)
    return mu, sum(np.outer(row - mu, row - mu) for row in rows) / len(rows)


def table_centred_in_place(rows):
    mu = rows.mean(axis=0)
    rows -= mu
    return [mu, rows.T @ rows / len(rows)]


def table_without_outer(rows):
    mu = rows.mean(axis=0)
    return mu, rows.T @ rows / len(rows) - mu @ mu.T


def draws_by_eigenvectors(mu, Sigma, reps, rng):
    values, Q = np.linalg.eigh(Sigma)
    return np.array([mu + Q @ (np.sqrt(values) * rng.standard_normal(len(mu))) for _ in range(reps)])


def draws_without_root_of_eigenvalues(mu, Sigma, reps, rng):
    values, Q = np.linalg.eigh(Sigma)
    return mu + rng.standard_normal((reps, len(mu))) @ (Q * values).T


def noise(mu, reps, rng):
    return rng.standard_normal((reps, len(mu)))


RIGHT = {
    "mean_and_covariance": [
        table_by_loops,
        lambda rows: (np.mean(rows, 0).tolist(), np.cov(rows.T, bias=True).tolist()),
        lambda rows: (rows.mean(0), rows.T @ rows / len(rows) - np.outer(rows.mean(0), rows.mean(0))),
    ],
    "possible_covariances": [{"b", "d"}, ["d", "b"]],
    "affine_moments": [
        lambda b, A, mu, Sigma: (b + A.dot(mu), A.dot(Sigma).dot(A.T)),
        lambda b, A, mu, Sigma: [b + (A * mu).sum(axis=1), np.einsum("ij,jk,lk->il", A, Sigma, A)],
    ],
    "affine_covariance_proof": [["c", "f", "a", "d"]],
    "correlated_draws": [
        draws_by_eigenvectors,
        lambda mu, Sigma, reps, rng: (np.linalg.cholesky(Sigma) @ rng.normal(size=(len(mu), reps))).T + mu,
        lambda mu, Sigma, reps, rng: mu + noise(mu, reps, rng) @ linalg.sqrtm(Sigma),
        lambda mu, Sigma, reps, rng: stats.multivariate_normal(mu, Sigma).rvs(reps, random_state=rng),
    ],
    "equal_traces": [[{"a", "d", "g"}, {"b", "e", "h"}, {"c", "f"}]],
    "quadratic_form_mean": [
        lambda A, mu, Sigma: np.sum(A * (Sigma + np.outer(mu, mu))),
        lambda A, mu, Sigma: sum(A[i, j] * (Sigma[i, j] + mu[i] * mu[j]) for i, j in np.ndindex(A.shape)),
        lambda A, mu, Sigma: np.trace(Sigma @ A) + mu[None, :] @ A @ mu[:, None],
    ],
    "quadratic_mean_reasons": [["e", "c", "g", "a", "d", "c"]],
    "ruler_rule_error": [np.sqrt(np.mean(miss**2)), round(float(np.sqrt(np.mean(miss**2))), 1)],
    "colony_variance_mean": [
        lambda n, sigma2, rho, d: sigma2 - rho * sigma2 + d / (n - 1),
        lambda n, sigma2, rho, d: (n * sigma2 - (n * sigma2 + n * (n - 1) * rho * sigma2) / n + d) / (n - 1),
        lambda n, sigma2, rho, d: sp.simplify((sigma2 * (1 - rho) * (n - 1) + d) / (n - 1)),
    ],
}

WRONG = {
    "mean_and_covariance": [
        lambda rows: (rows.mean(axis=0), np.cov(rows.T)),
        lambda rows: (rows.mean(axis=0), np.cov(rows, bias=True)),
        table_without_outer,
        table_centred_in_place,
        lambda rows: (rows.mean(0), (rows - rows.mean()).T @ (rows - rows.mean()) / len(rows)),
    ],
    "affine_moments": [
        lambda b, A, mu, Sigma: (A @ mu, A @ Sigma @ A.T),
        lambda b, A, mu, Sigma: (b + A @ mu, A.T @ Sigma @ A),
        lambda b, A, mu, Sigma: (b + A @ mu, b + A @ Sigma @ A.T),
        lambda b, A, mu, Sigma: (b + A @ mu, A**2 @ Sigma),
    ],
    "correlated_draws": [
        lambda mu, Sigma, reps, rng: mu + noise(mu, reps, rng) @ np.linalg.cholesky(Sigma),
        lambda mu, Sigma, reps, rng: mu + noise(mu, reps, rng) @ Sigma,
        lambda mu, Sigma, reps, rng: (mu + noise(mu, reps, rng)) @ np.linalg.cholesky(Sigma).T,
        draws_without_root_of_eigenvalues,
    ],
    "quadratic_form_mean": [
        lambda A, mu, Sigma: np.trace(A * Sigma) + mu @ A @ mu,
        lambda A, mu, Sigma: np.sum(A @ Sigma) + mu @ A @ mu,
        lambda A, mu, Sigma: np.trace(A @ (Sigma + mu @ mu.T)),
    ],
    "ruler_rule_error": [np.std(miss), np.mean(miss**2)],
    "colony_variance_mean": [
        lambda n, sigma2, rho, d: sigma2 * (1 - rho) + d,
        lambda n, sigma2, rho, d: sigma2 - rho + d / (n - 1),
        lambda n, sigma2, rho, d: sigma2 * (1 - rho / 2) + d / (n - 1),
        lambda n, sigma2, rho, d: sigma2 * (1 + rho) + d / (n - 1),
    ],
}
