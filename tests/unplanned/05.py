"""Model-written answers to lesson 05 that its records did not plan for."""

import numpy as np
from scipy import stats
from scipy.optimize import minimize


def projection_by_moments(values, probs, means):
    m_x, m_y = probs @ values, probs @ means
    beta = (probs @ (values * means) - m_x * m_y) / (probs @ values**2 - m_x**2)
    return [m_y + beta * (value - m_x) for value in values]


def projection_with_plain_means(values, probs, means):
    dx, dy = values - values.mean(), means - means.mean()
    return means.mean() + dx * np.sum(probs * dx * dy) / np.sum(probs * dx**2)


def projection_with_uncentred_height(values, probs, means):
    dx = values - probs @ values
    return probs @ means + values * np.sum(probs * dx * means) / np.sum(probs * dx**2)


def line_with_slope(slope):
    return lambda x, y: (y.mean() - slope(x, y) * x.mean(), slope(x, y))


def prize_by_loop(n, luck, reps, rng):
    falls = 0
    for _ in range(reps):
        ability = rng.normal(size=n)
        first, second = ability + rng.normal(0, luck, n), ability + rng.normal(0, luck, n)
        winner = np.argmax(first)
        falls += second[winner] < first[winner]
    return falls / reps


def prize_with_one_retest(n, luck, reps, rng):
    ability = rng.standard_normal((reps, n))
    first = rng.normal(ability, luck)
    return np.mean(rng.normal(ability[np.arange(reps), first.argmax(axis=1)], luck) < first.max(axis=1))


def prize_comparing_best_scores(n, luck, reps, rng):
    ability = rng.standard_normal((reps, n))
    return np.mean(rng.normal(ability, luck).max(axis=1) < rng.normal(ability, luck).max(axis=1))


def prize_with_new_abilities(n, luck, reps, rng):
    first, second = rng.normal(0, 1, (2, reps, n)) + rng.normal(0, luck, (2, reps, n))
    return np.mean(second[np.arange(reps), first.argmax(axis=1)] < first.max(axis=1))


def prize_with_one_class(n, luck, reps, rng):
    ability = rng.normal(size=n)
    first, second = ability + rng.normal(0, luck, (2, reps, n))
    return np.mean(second[np.arange(reps), first.argmax(axis=1)] < first.max(axis=1))


RIGHT = {
    "line_expected_error": [
        lambda a, b, m_X, m_Y, v_X, v_Y, c: v_Y - 2 * b * c + b**2 * v_X + (m_Y - a - b * m_X) ** 2,
        lambda a, b, m_X, m_Y, v_X, v_Y, c: (
            v_Y + m_Y**2 + a**2 + b**2 * (v_X + m_X**2) - 2 * a * m_Y - 2 * b * (c + m_X * m_Y) + 2 * a * b * m_X
        ),
    ],
    "same_projection_proof": [["b", "f", "d", "a", "g"], ["d", "b", "f", "a", "g"], ["b", "d", "f", "a", "g"]],
    "projected_means": [
        projection_by_moments,
        lambda values, probs, means: np.polyval(np.polyfit(values, means, 1, w=np.sqrt(probs)), values),
    ],
    "parabola_projection": [
        lambda m, s: (s**2 - m**2, 2 * m),
        lambda m, s: [m**2 + s**2 - 2 * m * m, (m**3 + 3 * m * s**2 - m * (m**2 + s**2)) / s**2],
    ],
    "projection_guarantees": [{"b", "d", "f"}],
    "intercept_and_slope": [
        line_with_slope(lambda x, y: np.cov(x, y)[0, 1] / np.var(x, ddof=1)),
        lambda x, y: np.polyfit(x, y, 1)[::-1],
        lambda x, y: (stats.linregress(x, y).intercept, stats.linregress(x, y).slope),
        lambda x, y: minimize(lambda p: np.mean((y - p[0] - p[1] * x) ** 2), [0, 0]).x,
    ],
    "origin_slope_limit": [
        lambda alpha, beta, m_X, v_X: beta + alpha * m_X / (v_X + m_X**2),
        lambda alpha, beta, m_X, v_X: (beta * v_X + m_X * (alpha + beta * m_X)) / (v_X + m_X * m_X),
    ],
    "galton_round_trip": [(70.47, 69.08), [70.474, 69.085]],
    "prize_winner_falls": [prize_by_loop, prize_with_one_retest],
    "mid_parent_slopes": [
        lambda rho, r: (2 * rho / (1 + r), rho),
        lambda rho, r: [rho / (0.25 * (2 + 2 * r)), 1.0 * rho],
    ],
}

WRONG = {
    "line_expected_error": [
        lambda a, b, m_X, m_Y, v_X, v_Y, c: v_Y - b * c + b**2 * v_X + (m_Y - a - b * m_X) ** 2,
        lambda a, b, m_X, m_Y, v_X, v_Y, c: v_Y - 2 * b * c + b**2 * v_X + m_Y - a - b * m_X,
        lambda a, b, m_X, m_Y, v_X, v_Y, c: v_Y + a**2 + b**2 * v_X - 2 * a * m_Y - 2 * b * c + 2 * a * b * m_X,
    ],
    "projected_means": [
        lambda values, probs, means: np.polyval(np.polyfit(values, means, 1, w=probs), values),
        projection_with_plain_means,
        projection_with_uncentred_height,
    ],
    "parabola_projection": [
        lambda m, s: (-(m**2), 2 * m),
        lambda m, s: (m**2 + s**2, 0),
        lambda m, s: (s**2 + 2 * m**2, -m),
    ],
    "intercept_and_slope": [
        line_with_slope(lambda x, y: np.cov(x, y)[0, 1] / np.var(x)),
        line_with_slope(lambda x, y: np.sum((x - x.mean()) * (y - y.mean())) / np.var(x)),
        line_with_slope(lambda x, y: np.cov(x, y, ddof=0)[0, 1] / np.std(x)),
    ],
    "origin_slope_limit": [
        lambda alpha, beta, m_X, v_X: beta + alpha * m_X / v_X,
        lambda alpha, beta, m_X, v_X: (alpha * m_X + beta * v_X) / (v_X + m_X**2),
        lambda alpha, beta, m_X, v_X: beta + alpha / m_X,
    ],
    "prize_winner_falls": [prize_comparing_best_scores, prize_with_new_abilities, prize_with_one_class],
    "mid_parent_slopes": [
        lambda rho, r: (4 * rho / (2 + r), rho),
        lambda rho, r: (rho / (1 + r), rho),
        lambda rho, r: (4 * rho / (1 + r), 2 * rho),
    ],
}
