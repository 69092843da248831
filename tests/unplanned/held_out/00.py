"""Lesson 00: one unusual right answer and two plausible wrong ones for each function exercise."""

import numpy as np


def variance_by_pairs(samples):
    samples = np.asarray(samples, dtype=float)
    n = samples.shape[1]
    gaps = samples[:, :, None] - samples[:, None, :]
    return (gaps**2).sum(axis=(1, 2)) / (2 * n * (n - 1))


def variance_with_row_count(samples):
    n = len(samples)  # the number of rows, not the sample size
    return np.sum((samples - samples.mean(axis=1, keepdims=True)) ** 2, axis=1) / (n - 1)


RIGHT = {
    "total_squared_miss": [lambda y, guess: sum((a - b) * (a - b) for a, b in zip(y, guess, strict=False))],
    "variance_of_each_row": [variance_by_pairs],
}

WRONG = {
    "total_squared_miss": [
        lambda y, guess: np.sum(y - guess) ** 2,  # squares the total
        lambda y, guess: np.linalg.norm(y - guess),  # forgets that the norm takes a root
    ],
    "variance_of_each_row": [
        variance_with_row_count,
        # centres on the grand mean
        lambda samples: np.sum((samples - np.mean(samples)) ** 2, axis=1) / (samples.shape[1] - 1),
    ],
}
