"""Model-written answers to lesson 00 that its records did not plan for."""

import statistics

import numpy as np


def miss_by_loop(y, guess):
    total = 0
    for measured, height in zip(y, guess, strict=True):
        total += (measured - height) ** 2
    return total


def miss_of_last_point(y, guess):
    for measured, height in zip(y, guess, strict=True):
        total = (measured - height) ** 2
    return total


RIGHT = {
    "total_squared_miss": [
        lambda y, guess: (y - guess) @ (y - guess),
        lambda y, guess: np.linalg.norm(guess - y) ** 2,
        miss_by_loop,
    ],
    "one_number_per_row": ["c", "(C)"],
    "variance_of_each_row": [
        lambda samples: samples.std(axis=-1, ddof=1) ** 2,
        lambda samples: [statistics.variance(map(float, row)) for row in samples],
        lambda samples: np.diag(np.atleast_2d(np.cov(samples))),
    ],
}

WRONG = {
    "total_squared_miss": [
        lambda y, guess: np.sum(y - guess) ** 2,
        lambda y, guess: np.sum(y**2 - guess**2),
        lambda y, guess: np.linalg.norm(y - guess),
        lambda y, guess: (y - guess) ** 2,
        miss_of_last_point,
    ],
    "variance_of_each_row": [
        lambda samples: np.var(samples, axis=1),
        lambda samples: np.var(samples, ddof=1),
        lambda samples: np.var(samples, axis=1) * len(samples) / (len(samples) - 1),
        lambda samples: np.sum((samples - samples.mean()) ** 2, axis=1) / (samples.shape[1] - 1),
        lambda samples: np.var(samples, axis=0),
    ],
}
