"""Lesson 06: one unusual right answer and two plausible wrong ones for each function exercise."""

import numpy as np


def moments_from_pairs(rows):
    """The covariance is half the mean outer product of the difference of two independent picks."""
    rows = np.asarray(rows, dtype=float)
    n = len(rows)
    return rows.sum(axis=0) / n, sum((rows - row).T @ (rows - row) for row in rows) / (2 * n**2)


def moments_centred_on_grand_mean(rows):
    deviations = rows - np.mean(rows)
    return np.mean(rows, axis=0), deviations.T @ deviations / len(rows)


def affine_by_augmenting(b, A, mu, Sigma):
    """Treat the shift as the coefficient of a constant entry."""
    B = np.column_stack([b, A])
    return B @ np.r_[1, mu], np.einsum("ij,lk,jk->il", B, B, np.pad(Sigma, (1, 0)))


def draws_by_symmetric_root(mu, Sigma, reps, rng):
    values, vectors = np.linalg.eigh(Sigma)
    root = (vectors * np.sqrt(values)) @ vectors.T
    return np.array([mu + root @ rng.standard_normal(len(mu)) for _ in range(reps)])


def colony_by_variance_of_mean(n, sigma2, rho, d):
    covariance = rho * sigma2
    variance_of_mean = (sigma2 + (n - 1) * covariance) / n
    return (n * sigma2 - n * variance_of_mean + d) / (n - 1)


RIGHT = {
    "mean_and_covariance": [moments_from_pairs],
    "affine_moments": [affine_by_augmenting],
    "correlated_draws": [draws_by_symmetric_root],
    "quadratic_form_mean": [lambda A, mu, Sigma: np.vdot(A, Sigma + np.outer(mu, mu))],
    "colony_variance_mean": [colony_by_variance_of_mean],
}

WRONG = {
    "mean_and_covariance": [
        # np.cov divides by n - 1.
        lambda rows: (rows.mean(axis=0), np.cov(rows.T)),
        moments_centred_on_grand_mean,
    ],
    "affine_moments": [
        # Lets the shift add to the covariance.
        lambda b, A, mu, Sigma: (b + A @ mu, A @ Sigma @ A.T + np.outer(b, b)),
        # Adds the variances and forgets the covariances of Y.
        lambda b, A, mu, Sigma: (b + A @ mu, A @ np.diag(np.diag(Sigma)) @ A.T),
    ],
    "correlated_draws": [
        # The factor is not transposed for draws in rows.
        lambda mu, Sigma, reps, rng: mu + rng.standard_normal((reps, len(mu))) @ np.linalg.cholesky(Sigma),
        # Shifts before mapping.
        lambda mu, Sigma, reps, rng: (mu + rng.standard_normal((reps, len(mu)))) @ np.linalg.cholesky(Sigma).T,
    ],
    "quadratic_form_mean": [
        # An entrywise product inside the trace.
        lambda A, mu, Sigma: np.trace(A * Sigma) + mu @ A @ mu,
        # mu @ mu.T is a number, not the outer product.
        lambda A, mu, Sigma: np.trace(A @ (Sigma + mu @ mu.T)),
    ],
    "colony_variance_mean": [
        # Takes rho for the covariance.
        lambda n, sigma2, rho, d: sigma2 - rho + d / (n - 1),
        # Counts each pair once in the sum of the off-diagonal entries.
        lambda n, sigma2, rho, d: ((n - 1) * sigma2 - (n - 1) * rho * sigma2 / 2 + d) / (n - 1),
    ],
}
