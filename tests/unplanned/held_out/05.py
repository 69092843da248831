"""Lesson 05: one unusual right answer and two plausible wrong ones for each function exercise."""

import numpy as np
import sympy as sp


def error_as_quadratic_form(a, b, m_X, m_Y, v_X, v_Y, c):
    mean, weights = sp.Matrix([1, m_X, m_Y]), sp.Matrix([-a, -b, 1])
    moments = sp.Matrix([[0, 0, 0], [0, v_X, c], [0, c, v_Y]]) + mean * mean.T
    return (weights.T * moments * weights)[0, 0]


def projection_with_unrooted_weights(values, probs, means):
    return np.polyval(np.polyfit(values, means, 1, w=probs), values)  # polyfit squares its weights


def projection_without_centring(values, probs, means):
    m_X, m_Y = probs @ values, probs @ means
    slope = (probs @ (values * means) - m_X * m_Y) / (probs @ (values - m_X) ** 2)
    return m_Y + slope * values


def parabola_by_normal_equations(m, s):
    second, third = m**2 + s**2, m**3 + 3 * m * s**2
    return tuple(sp.Matrix([[1, m], [m, second]]).LUsolve(sp.Matrix([second, third])))


def line_by_pairs(x, y):
    run, rise = np.subtract.outer(x, x), np.subtract.outer(y, y)
    slope = np.sum(run * rise) / np.sum(run * run)
    return np.mean(y - slope * x), slope


def line_with_mixed_divisors(x, y):
    slope = np.cov(x, y)[0, 1] / np.var(x)
    return np.mean(y) - slope * np.mean(x), slope


def line_with_raw_slope(x, y):
    slope = np.mean(x * y) / np.mean(x**2)
    return np.mean(y) - slope * np.mean(x), slope


def limit_as_weighted_average(alpha, beta, m_X, v_X):
    weight = v_X / (v_X + m_X**2)
    return weight * beta + (1 - weight) * (alpha + beta * m_X) / m_X


def falls_by_comparing_luck(n, luck, reps, rng):
    falls = 0
    for _ in range(reps):
        pupils = rng.standard_normal((n, 3)) * [1, luck, luck]
        _, first_luck, second_luck = max(pupils, key=lambda pupil: pupil[0] + pupil[1])
        falls += second_luck < first_luck
    return falls / reps


def falls_with_ablest_pupil(n, luck, reps, rng):
    ability = rng.normal(size=(reps, n))
    first, second = ability + rng.normal(0, luck, (2, reps, n))
    rows, winner = np.arange(reps), ability.argmax(axis=1)  # picks on ability, not on the score
    return np.mean(second[rows, winner] < first[rows, winner])


def falls_with_all_rows_indexed(n, luck, reps, rng):
    ability = rng.normal(size=(reps, n))
    first, second = ability + rng.normal(0, luck, (2, reps, n))
    winner = first.argmax(axis=1)
    return np.mean(second[:, winner] < first[:, winner])  # a reps by reps table


def slopes_from_covariance_matrix(rho, r):
    family = sp.Matrix([[1, r, rho], [r, 1, rho], [rho, rho, 1]])
    mix = sp.Matrix([[sp.S.Half, sp.S.Half, 0], [0, 0, 1]])
    pair = mix * family * mix.T
    return [pair[0, 1] / pair[k, k] for k in (0, 1)]


RIGHT = {
    "line_expected_error": [error_as_quadratic_form],
    "projected_means": [
        lambda values, probs, means: np.polynomial.Polynomial.fit(values, means, 1, w=np.sqrt(probs))(values)
    ],
    "parabola_projection": [parabola_by_normal_equations],
    "intercept_and_slope": [line_by_pairs],
    "origin_slope_limit": [limit_as_weighted_average],
    "prize_winner_falls": [falls_by_comparing_luck],
    "mid_parent_slopes": [slopes_from_covariance_matrix],
}

WRONG = {
    "line_expected_error": [
        # the covariance term has lost its 2
        lambda a, b, m_X, m_Y, v_X, v_Y, c: v_Y + b**2 * v_X - b * c + (m_Y - a - b * m_X) ** 2,
        # takes E[XY] to be c
        lambda a, b, m_X, m_Y, v_X, v_Y, c: (
            v_Y + m_Y**2 + a**2 + b**2 * (v_X + m_X**2) - 2 * a * m_Y - 2 * b * c + 2 * a * b * m_X
        ),
    ],
    "projected_means": [projection_with_unrooted_weights, projection_without_centring],
    "parabola_projection": [
        lambda m, s: (2 * m**2 + s**2, -m),  # symmetry taken to mean E[X³] = m³
        lambda m, s: (-(m**2), 2 * m),  # E[X²] = m²
    ],
    "intercept_and_slope": [line_with_mixed_divisors, line_with_raw_slope],
    "origin_slope_limit": [
        lambda alpha, beta, m_X, v_X: beta + alpha * m_X / v_X,  # E[X²] as the variance
        lambda alpha, beta, m_X, v_X: (alpha * m_X + beta * v_X) / (v_X + m_X**2),  # the same, on top only
    ],
    "prize_winner_falls": [falls_with_ablest_pupil, falls_with_all_rows_indexed],
    "mid_parent_slopes": [
        lambda rho, r: (4 * rho / (2 + r), rho),  # counts the parents' covariance once
        lambda rho, r: (rho / (1 + r), rho),  # halves the variance of the sum, instead of quartering it
    ],
}
