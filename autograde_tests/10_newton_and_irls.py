"""Marking scheme for lesson 10."""

import numpy as np
from scipy import optimize
from scipy.special import expit

from reglab import data
from reglab.authoring import (
    Defined,
    Derivation,
    Fixed,
    Formula,
    Function,
    Mistake,
    Number,
    Proof,
    Random,
    Step,
    Written,
    Wrong,
)

challenger = data.challenger()


def variance(eta):
    return 0.25 / np.cosh(eta / 2) ** 2


def height(X, y, theta):
    return y @ X @ theta - np.logaddexp(0, X @ theta).sum()


def score(X, y, theta):
    return (y - 0.5 - np.tanh(X @ theta / 2) / 2) @ X


def gram(X, weights):
    return np.einsum("i,ij,ik->jk", weights, X, X)


def information(X, theta):
    return gram(X, variance(X @ theta))


def move(X, y, theta, weights=None):
    """Newton's move, or what it becomes with other weights."""
    return np.linalg.solve(gram(X, variance(X @ theta) if weights is None else weights), score(X, y, theta))


def newton(X, y, theta):
    return theta + move(X, y, theta)


one_flight_derivatives = Formula(
    symbols=dict(eta=(-2.5, 2.5), y=(0.1, 0.9)),
    parts=["first derivative", "second derivative"],
    reference=lambda eta, y: (y - expit(eta), -variance(eta)),
    mistakes=[
        Mistake(
            "chain_rule_omitted",
            "Differentiating the logarithm gives one over its inside, times the derivative of that inside.",
            lambda eta, y: (y - expit(-eta), variance(eta)),
        ),
        Mistake(
            "curvature_sign_lost",
            "A minus sign went missing on the way to the second derivative. Does this term bend up or down?",
            lambda eta, y: (y - expit(eta), variance(eta)),
        ),
        Mistake(
            "denominator_held_constant",
            r"Your second derivative is $-\pi$. The bottom of the fraction depends on $\eta$ as well as the top, so "
            "check each piece of the quotient rule.",
            lambda eta, y: (y - expit(eta), -expit(eta)),
        ),
        Mistake(
            "logarithm_added",
            r"Those are the derivatives of $y\eta + \log(1 + e^\eta)$. Check the sign before the logarithm.",
            lambda eta, y: (y + expit(eta), variance(eta)),
        ),
        Mistake(
            "probability_of_the_opposite",
            "Your first derivative holds the probability of a 0. Check the sign in the exponent, and the chain rule.",
            lambda eta, y: (y - expit(-eta), -variance(eta)),
        ),
        Mistake(
            "chain_rule_omitted_twice",
            r"That is what comes of skipping the chain rule both times. The inside, $1 + e^\eta$, has a derivative "
            "of its own.",
            lambda eta, y: (y - expit(-eta), expit(-eta) ** 2),
        ),
        Mistake(
            "logarithm_ignored",
            r"Those are the derivatives of $y\eta - e^\eta$. What does the logarithm contribute?",
            lambda eta, y: (y - np.exp(eta), -np.exp(eta)),
        ),
        Mistake(
            "quotient_rule_with_a_plus",
            "Your second derivative is what the quotient rule gives if its two terms are added. Check the sign "
            "between them.",
            lambda eta, y: (y - expit(eta), -expit(eta) * (1 + expit(eta))),
        ),
        Mistake(
            "numerator_held_constant",
            "Your second derivative is what you get if only the bottom of the fraction varies. The top depends on "
            r"$\eta$ too.",
            lambda eta, y: (y - expit(eta), expit(eta) ** 2),
        ),
        Mistake(
            "outcome_kept_in_the_curvature",
            "Your second derivative still holds $y$. What is the derivative of a constant?",
            lambda eta, y: (y - expit(eta), y - variance(eta)),
        ),
        Mistake(
            "second_derivative_in_y",
            r"Your second derivative is 1, which is the slope of the first in $y$. Both are with respect to $\eta$.",
            lambda eta, y: (y - expit(eta), 1),
        ),
        Mistake(
            "linear_term_not_differentiated",
            r"Your first derivative still holds $y\eta$. That term has a slope too.",
            lambda eta, y: (y * eta - expit(eta), -variance(eta)),
        ),
    ],
    alternatives=[
        lambda eta, y: (y - np.exp(eta) / (1 + np.exp(eta)), -np.exp(eta) / (1 + np.exp(eta)) ** 2),
        lambda eta, y: [y - 1 + 1 / (1 + np.exp(eta)), -1 / (2 + 2 * np.cosh(eta))],
    ],
    why="The slope is a residual and the curvature is minus a variance. Everything else is the chain rule.",
    hints=[
        r"Treat $y$ as a constant. The derivative of $\log u$ is $u'/u$.",
        "For the second derivative use the quotient rule. Two terms in the numerator cancel.",
    ],
)


def problem(rng, case):
    """Data whose MLE exists, and a θ far enough from zero for the weights to differ."""
    if case == 0:
        X = np.column_stack([np.ones(4, int), [-1, 0, 1, 3]])
        return dict(X=X, y=np.array([0, 1, 0, 1]), theta=rng.uniform([-0.9, 0.6], [-0.2, 1.1]).round(2))
    columns, rows = 2 + case % 3, 8 + 6 * case
    scales = np.append(1, rng.choice([0.5, 1, 5], columns - 1))
    X = np.column_stack([np.ones(rows), rng.normal(0.3, 1, (rows, columns - 1))])
    y = (rng.random(rows) < expit(X @ rng.uniform(0.4, 1, columns) * (-1) ** case)).astype(int)
    # Rows that span the space and carry both outcomes rule out separation.
    anchors = np.column_stack([np.ones(columns), np.eye(columns)[:, 1:]])
    X, y = np.vstack([X, anchors, anchors]), np.concatenate([y, np.repeat([0, 1], columns)])
    theta = rng.choice([-1, 1], columns) * rng.uniform(0.3, 0.8, columns)
    return dict(X=(X * scales).round(2), y=y, theta=(theta / scales).round(3))


def slopes_of(function, theta, nudge=1e-5):
    return np.array([function(theta + d) - function(theta - d) for d in nudge * np.eye(len(theta))]) / (2 * nudge)


logistic_score = Function(
    inputs=problem,
    reference=score,
    mistakes=[
        Mistake(
            "gradient_of_the_negative",
            r"That is the gradient of $-\ell$. The score points uphill.",
            lambda X, y, theta: -score(X, y, theta),
        ),
        Mistake(
            "mean_for_sum",
            r"You averaged over the rows. $\ell$ is a sum, and so is its gradient.",
            lambda X, y, theta: score(X, y, theta) / len(y),
        ),
        Mistake(
            "chain_rule_omitted",
            r"Those are the $n$ derivatives in $\eta_i$. How fast does each $\eta_i$ change with $\theta_j$?",
            lambda X, y, theta: y - expit(X @ theta),
        ),
        Mistake(
            "log_odds_for_probability",
            "You subtracted the log-odds from $y$, as in a linear model. The mean of $Y$ is on another scale.",
            lambda X, y, theta: X.T @ (y - X @ theta),
        ),
        Mistake(
            "chain_rule_applied_twice",
            r"There is an extra factor of $\pi_i (1 - \pi_i)$. Your first derivative was already in $\eta_i$.",
            lambda X, y, theta: X.T @ ((y - expit(X @ theta)) * variance(X @ theta)),
        ),
        Mistake(
            "sign_in_the_logistic",
            "Your probabilities are those of a 0. Check the sign in the exponent.",
            lambda X, y, theta: X.T @ (y - expit(-X @ theta)),
        ),
        Mistake(
            "odds_for_probability",
            "Your residuals compare $y$ with the odds. The mean of $Y$ is a probability.",
            lambda X, y, theta: X.T @ (y - np.exp(X @ theta)),
        ),
        Mistake(
            "classes_for_probabilities",
            "Your residuals compare $y$ with a predicted 0 or 1. The mean of $Y$ lies in between.",
            lambda X, y, theta: X.T @ (y - (X @ theta >= 0)),
        ),
        Mistake(
            "logarithm_not_differentiated",
            r"Your residuals compare $y$ with $\log(1 + e^\eta)$ itself. That term has still to be differentiated.",
            lambda X, y, theta: X.T @ (y - np.logaddexp(0, X @ theta)),
        ),
        Mistake(
            "derivative_in_the_probability",
            r"Each row is divided by $\pi_i (1 - \pi_i)$, as in the derivative with respect to $\pi_i$. How fast does"
            r" $\pi_i$ change with $\eta_i$?",
            lambda X, y, theta: X.T @ ((y - expit(X @ theta)) / variance(X @ theta)),
        ),
        Mistake(
            "left_out_the_zeros",
            "Only the outcomes equal to 1 contribute to your score. The zeros pull on the coefficients too.",
            lambda X, y, theta: X.T @ (y * expit(-X @ theta)),
        ),
        Mistake(
            "residuals_added_up",
            "That is the total of the residuals, which is the derivative for the intercept alone. Each coefficient "
            "has its own.",
            lambda X, y, theta: np.sum(y - expit(X @ theta)),
        ),
    ],
    alternatives=[
        lambda X, y, theta: sum((b - 1 / (1 + np.exp(-row @ theta))) * row for row, b in zip(X, y, strict=True)),
        lambda X, y, theta: slopes_of(lambda t: height(X, y, t), theta),
    ],
    why="Each row pulls the coefficients along its own direction, as hard as it was mispredicted.",
    hints=[
        r"$\eta_i = \sum_j X_{ij}\theta_j$. What is $\partial \eta_i / \partial \theta_j$?",
        "A sum over $i$ of $X_{ij}$ times something is entry $j$ of a matrix product. Mind the transpose.",
    ],
)


def twice(step, start=1.0):
    first = step(start)
    return first, step(first)


def flight_slope(theta):
    return np.sum(challenger.any_distress - expit(theta))


def flight_step(theta):
    return theta + flight_slope(theta) / (23 * variance(theta))


two_newton_steps = Number(
    reference=lambda: twice(lambda t: newton(np.ones((23, 1)), challenger.any_distress, np.array([t]))[0]),
    mistakes=[
        Mistake(
            "stepped_downhill",
            "You moved away from the maximum. The second derivative is negative, and the step subtracts.",
            lambda: twice(lambda t: t - flight_slope(t) / (23 * variance(t))),
        ),
        Mistake(
            "curvature_not_updated",
            "The second step needs a new curvature as well as a new slope.",
            lambda: twice(lambda t: t + flight_slope(t) / (23 * variance(1.0))),
        ),
        Mistake(
            "curvature_of_one_flight",
            "Your first move is 23 times too long, as it is when the slope is for all the flights and the curvature "
            "for one. Both are sums.",
            lambda: twice(lambda t: t + flight_slope(t) / variance(t)),
        ),
        Mistake(
            "moves_for_positions",
            "Those are the two moves. Give the places at which they leave you.",
            lambda: np.diff([1, *twice(flight_step)]),
        ),
        Mistake(
            "started_from_zero",
            r"Those are the steps from $\theta = 0$. Start from 1.",
            lambda: twice(flight_step, start=0.0),
        ),
        Mistake(
            "start_counted_as_a_step",
            "Those are the start and the first step. Give the places after one step and after two.",
            lambda: (1, flight_step(1)),
        ),
        Mistake(
            "first_step_skipped",
            "Those are the places after two steps and after three.",
            lambda: twice(flight_step, start=flight_step(1)),
        ),
        Mistake(
            "probabilities_for_log_odds",
            r"Those are the probabilities after each step. The question asks for $\theta$, the log-odds.",
            lambda: expit(twice(flight_step)),
        ),
        Mistake(
            "slope_of_one_flight",
            "Your first move is 23 times too short, as it is when the slope is an average and the curvature a sum.",
            lambda: twice(lambda t: t + flight_slope(t) / (23**2 * variance(t))),
        ),
        Mistake(
            "curvature_left_out",
            "Each of your moves equals the slope. Newton's method uses the curvature to decide how far to go.",
            lambda: twice(lambda t: t + flight_slope(t)),
        ),
        Mistake(
            "probability_as_curvature",
            r"Those are the steps if each flight's curvature is $-\pi$. Look again at your second derivative.",
            lambda: twice(lambda t: t + flight_slope(t) / (23 * expit(t))),
        ),
        Mistake(
            "curvature_over_slope",
            "Each of your moves is the reciprocal of Newton's. Which derivative goes on top?",
            lambda: twice(lambda t: t + 23 * variance(t) / flight_slope(t)),
        ),
        Mistake(
            "probability_subtracted_once",
            r"Those are the steps if the slope is $7 - \pi$. Every one of the 23 flights contributes its own $\pi$.",
            lambda: twice(lambda t: t + (7 - expit(t)) / (23 * variance(t))),
        ),
        Mistake(
            "outcomes_swapped",
            "Those steps lead to the log-odds of **no** distress. Seven flights had distress.",
            lambda: twice(lambda t: t + (16 - 23 * expit(t)) / (23 * variance(t))),
        ),
        Mistake(
            "from_zero_and_downhill",
            "Those steps start from 0, not 1, and they move away from the maximum. Check the signs.",
            lambda: twice(lambda t: 2 * t - flight_step(t), start=0.0),
        ),
        Mistake(
            "start_counted_and_downhill",
            "Your first number is the start, not a step. And your step moves away from the maximum: check the signs.",
            lambda: (1, 2 - flight_step(1)),
        ),
        Mistake(
            "probabilities_and_wrong_curvature",
            r"Those are probabilities, where the question asks for $\theta$. They also come from a curvature of "
            r"$-\pi$ for each flight: look again at your second derivative.",
            lambda: expit(twice(lambda t: t + flight_slope(t) / (23 * expit(t)))),
        ),
    ],
    why="The error went from 1.8 to 0.3 to 0.03. Two more steps would take it below a millionth.",
    hints=[r"Every flight has $\eta = \theta$, so add up your two derivatives over the 23 flights."],
)


def without_outcomes(rng, case):
    X, _, theta = problem(rng, case).values()
    return dict(X=X, theta=theta)


logistic_hessian = Function(
    inputs=without_outcomes,
    reference=lambda X, theta: -information(X, theta),
    mistakes=[
        Mistake(
            "hessian_sign_lost",
            "That is minus the Hessian. At the top of a hill, are second derivatives positive?",
            information,
        ),
        Mistake(
            "probability_as_weight",
            r"Each row is weighted by $\pi_i$. You need the derivative of $\pi_i$ in $\eta_i$.",
            lambda X, theta: -gram(X, expit(X @ theta)),
        ),
        Mistake(
            "outer_product_of_probabilities",
            r"You paired each $\pi_i$ with every $1 - \pi_k$. A row's term involves its own probability only.",
            lambda X, theta: -X.T @ np.outer(expit(X @ theta), expit(-X @ theta)) @ X,
        ),
        Mistake(
            "one_weight_for_all_rows",
            "Your weights have been added into one number, as `@` between two vectors does. Each row needs its own.",
            lambda X, theta: -variance(X @ theta).sum() * X.T @ X,
        ),
        Mistake(
            "curvature_at_zero",
            r"That is the Hessian at $\theta = 0$. The curvature changes from place to place.",
            lambda X, theta: -X.T @ X / 4,
        ),
        Mistake(
            "weights_applied_twice",
            "Your weights have been squared, as happens when both copies of $X$ carry them.",
            lambda X, theta: -gram(X, variance(X @ theta) ** 2),
        ),
        Mistake(
            "weights_left_out",
            "That is the Hessian of a linear model with unit variance. Here each row has a weight that depends on "
            "`theta`.",
            lambda X, theta: -X.T @ X,
        ),
        Mistake(
            "weights_from_log_odds",
            r"Your weights are $\eta_i (1 - \eta_i)$. The log-odds have still to become probabilities.",
            lambda X, theta: -gram(X, (X @ theta) * (1 - X @ theta)),
        ),
        Mistake(
            "weights_inverted",
            "Each row is divided by its variance. Should a row whose outcome is almost certain add much curvature?",
            lambda X, theta: -gram(X, 1 / variance(X @ theta)),
        ),
        Mistake(
            "root_of_the_weights",
            r"Each row is weighted by its standard deviation. What is the derivative of $\pi_i$ in $\eta_i$?",
            lambda X, theta: -gram(X, np.sqrt(variance(X @ theta))),
        ),
        Mistake(
            "mean_for_sum",
            r"That is the average over the rows. $\ell$ is a sum, and so is its Hessian.",
            lambda X, theta: -information(X, theta) / len(X),
        ),
        Mistake(
            "mixed_derivatives_left_out",
            "Your diagonal is right, and the rest is zero. The slope in one coefficient also changes with the others.",
            lambda X, theta: -np.diag(np.diag(information(X, theta))),
        ),
        Mistake(
            "lower_triangle_only",
            "Your entries above the diagonal are zero. A Hessian is symmetric.",
            lambda X, theta: -np.tril(information(X, theta)),
        ),
        Mistake(
            "upper_triangle_only",
            "Your entries below the diagonal are zero. A Hessian is symmetric.",
            lambda X, theta: -np.triu(information(X, theta)),
        ),
    ],
    alternatives=[
        lambda X, theta: -X.T @ np.diag(expit(X @ theta) * (1 - expit(X @ theta))) @ X,
        lambda X, theta: -sum(variance(row @ theta) * np.outer(row, row) for row in X),
        lambda X, theta: slopes_of(lambda t: score(X, 0, t), theta),
    ],
    why="The outcomes have dropped out, so the curvature that we observe is also the curvature that we expect.",
    hints=[
        r"Only $\pi_i$ depends on $\theta_k$, and it does so through $\eta_i$. Use the chain rule once more.",
        r"A sum $\sum_i X_{ij}\, a_i\, X_{ik}$ is an entry of a product of three matrices, the middle one diagonal.",
    ],
)


def working_response(X, y, theta):
    return X @ theta + (y - expit(X @ theta)) / variance(X @ theta)


def regress(X, z, weights):
    return np.linalg.solve(gram(X, weights), X.T @ (weights * z))


def unweighted_step(X, y, theta):
    return np.linalg.solve(X.T @ X, X.T @ working_response(X, y, theta))


def frozen_step(X, y, theta):
    return theta + 4 * np.linalg.solve(X.T @ X, score(X, y, theta))


def by_diagonal_matrix(X, y, theta):
    W = np.diag(variance(X @ theta))
    return np.linalg.inv(X.T @ W @ X) @ X.T @ W @ (X @ theta + np.linalg.inv(W) @ (y - expit(X @ theta)))


irls_step = Function(
    inputs=problem,
    reference=newton,
    mistakes=[
        Mistake(
            "frozen_weights",
            r"Your weights are all $1/4$, which is right only at $\theta = 0$. Such steps may still creep to the "
            "maximum, but they are not Newton's: the weights must follow `theta`.",
            frozen_step,
        ),
        Mistake(
            "move_for_new_position",
            r"That is the move, not the place where it lands. Does your $z$ account for the term in $X\theta$?",
            move,
        ),
        Mistake(
            "old_position_added_twice",
            r"You added `theta` to the fit. Your $z$ already holds $X\theta$, so is that fit a move or a place?",
            lambda X, y, theta: theta + newton(X, y, theta),
        ),
        Mistake(
            "stepped_downhill",
            r"You moved in the opposite direction, so $\ell$ falls. Check the signs.",
            lambda X, y, theta: theta - move(X, y, theta),
        ),
        Mistake(
            "residual_multiplied_by_weight",
            "Your $z$ multiplies the residual by the weight. Work out $Wz$, and compare it with what you need.",
            lambda X, y, theta: theta + regress(X, variance(X @ theta) * (y - expit(X @ theta)), variance(X @ theta)),
        ),
        Mistake(
            "residual_not_rescaled",
            "Your $z$ adds a residual on the scale of probability to log-odds. Work out $Wz$: what is left over?",
            lambda X, y, theta: theta + regress(X, y - expit(X @ theta), variance(X @ theta)),
        ),
        Mistake(
            "unweighted_regression",
            "You fitted $z$ by ordinary least squares. The rows do not count equally.",
            unweighted_step,
        ),
        Mistake(
            "rows_scaled_by_the_weights",
            "Your weights have become $w_i^2$. That happens if the rows are multiplied by $w_i$, since least squares"
            " squares them.",
            lambda X, y, theta: regress(X, working_response(X, y, theta), variance(X @ theta) ** 2),
        ),
        Mistake(
            "probability_as_weight",
            r"Your weights are the means $\pi_i$. They should be the variances.",
            lambda X, y, theta: theta + move(X, y, theta, expit(X @ theta)),
        ),
        Mistake(
            "working_response_from_probabilities",
            r"That is the fit when $z$ starts from $\pi$. The working response is on the scale of the log-odds.",
            lambda X, y, theta: regress(
                X, working_response(X, y, theta) - X @ theta + expit(X @ theta), variance(X @ theta)
            ),
        ),
        Mistake(
            "outcomes_for_working_response",
            "That is the weighted fit of $y$ itself. The regression is of the working response.",
            lambda X, y, theta: regress(X, y, variance(X @ theta)),
        ),
        Mistake(
            "residual_from_log_odds",
            r"That is the step when the residual is $y - \eta$. The mean of $Y$ is on another scale.",
            lambda X, y, theta: theta + np.linalg.solve(information(X, theta), X.T @ (y - X @ theta)),
        ),
        Mistake(
            "weights_inverted",
            "That is the fit with weights $1/w_i$. A weight is one over a variance, but it is the variance of $z_i$,"
            " not of $y_i$.",
            lambda X, y, theta: regress(X, working_response(X, y, theta), 1 / variance(X @ theta)),
        ),
        Mistake(
            "root_of_the_weights",
            r"That is the fit with weights $\sqrt{w_i}$. Roots belong only on rows that least squares is about to "
            "square.",
            lambda X, y, theta: regress(X, working_response(X, y, theta), np.sqrt(variance(X @ theta))),
        ),
        Mistake(
            "weights_missing_on_the_right",
            r"That solves $X^\top W X \theta = X^\top z$. The weights belong on both sides of the normal equations.",
            lambda X, y, theta: np.linalg.solve(information(X, theta), X.T @ working_response(X, y, theta)),
        ),
        Mistake(
            "weights_missing_on_the_left",
            r"That solves $X^\top X \theta = X^\top W z$. The weights belong on both sides of the normal equations.",
            lambda X, y, theta: np.linalg.solve(X.T @ X, X.T @ (variance(X @ theta) * working_response(X, y, theta))),
        ),
        Mistake(
            "response_not_scaled",
            r"That is the fit when the rows of $X$ are scaled by $\sqrt{w_i}$ and $z$ is not. A row includes its "
            "response.",
            lambda X, y, theta: regress(
                X, working_response(X, y, theta) / np.sqrt(variance(X @ theta)), variance(X @ theta)
            ),
        ),
    ],
    alternatives=[
        newton,
        by_diagonal_matrix,
        lambda X, y, theta: list(regress(X, working_response(X, y, theta), variance(X @ theta))),
    ],
    why="Any program that can do least squares can now do logistic regression.",
    hints=[
        r"From `theta`, work out $\eta$, then $\pi$, then the weights, then $z$. Which equations does the fit solve?",
        "`X * w[:, None]` multiplies row $i$ by `w[i]`, and `np.linalg.solve(A, b)` solves $A x = b$.",
    ],
    points=3,
)


def data_to_fit(rng, case):
    if case == 0:
        return dict(X=np.column_stack([np.ones(6, int), [0, 1, 2, 3, 4, rng.integers(5, 12)]]), y=[0, 0, 1, 0, 1, 1])
    if case == 1:
        # Both coefficients fall at the first step, which fools a test of convergence that has no absolute value.
        x = [-2, -1, -1, 0, 0, 1, 1, round(rng.uniform(1.5, 3), 1)]
        return dict(X=np.column_stack([np.ones(8), x]), y=[1, 1, 0, 0, 0, 1, 0, 0])
    if case == 5:
        return dict(X=np.column_stack([np.ones(23), challenger.temperature]), y=challenger.any_distress)
    X, y, _ = problem(rng, case).values()
    return dict(X=X, y=y)


def iterate(step, X, y, limit=30, size=np.abs):
    theta = np.zeros(X.shape[1])
    for _ in range(limit):
        previous, theta = theta, step(X, y, theta)
        if size(theta - previous).max() < 1e-7:
            break
    return theta


def penalised_step(X, y, theta):
    penalty = np.diag(np.arange(len(theta)) > 0)
    return theta + np.linalg.solve(information(X, theta) + penalty, score(X, y, theta) - penalty @ theta)


def by_bfgs(X, y):
    return optimize.minimize(lambda t: -height(X, y, t), np.zeros(X.shape[1]), jac=lambda t: -score(X, y, t)).x


fit_logistic = Function(
    inputs=data_to_fit,
    reference=lambda X, y: iterate(newton, X, y),
    rtol=1e-3,
    atol=1e-5,
    mistakes=[
        Mistake(
            "stopped_after_one_step",
            "That is where the first step lands, and the score is not zero there.",
            lambda X, y: iterate(newton, X, y, limit=1),
        ),
        Mistake(
            "signed_test_of_convergence",
            "You stop early when every coefficient falls. A large negative change is not a small change.",
            lambda X, y: iterate(newton, X, y, size=np.positive),
        ),
        Mistake(
            "unweighted_regression",
            "Your steps regress $z$ on $X$ without weights, and so settle where the score is not zero.",
            lambda X, y: iterate(unweighted_step, X, y),
        ),
        Mistake(
            "penalised_fit",
            "Your slopes are shrunk towards zero by a penalty, as scikit-learn's are by default. That is not the MLE.",
            lambda X, y: iterate(penalised_step, X, y),
        ),
        Mistake(
            "labels_reversed",
            "Every sign is reversed, so you have modelled the probability of a 0.",
            lambda X, y: iterate(newton, X, 1 - y),
        ),
        Mistake(
            "stopped_after_two_steps",
            "That is where the second step lands. Newton's method is fast, but the estimate is still moving there.",
            lambda X, y: iterate(newton, X, y, limit=2),
        ),
        Mistake(
            "stopped_after_three_steps",
            "That is where the third step lands, which is not always near enough. Go on until the estimate stops "
            "moving.",
            lambda X, y: iterate(newton, X, y, limit=3),
        ),
        Mistake(
            "zeros_returned",
            "Your result is zero, like the starting point and like the last move. Does the loop run, and is the "
            "latest estimate what you return?",
            lambda X, y: np.zeros(X.shape[1]),
        ),
        Mistake(
            "least_squares_fit",
            "That is the least squares fit of $y$ itself, a straight line for the probability. Ours is a line for "
            "the log-odds.",
            lambda X, y: regress(X, y, np.ones(len(y))),
        ),
        Mistake(
            "probabilities_for_coefficients",
            "Those are the fitted probabilities. Return the coefficients that give them.",
            lambda X, y: expit(X @ iterate(newton, X, y)),
        ),
    ],
    alternatives=[
        by_bfgs,
        lambda X, y: iterate(by_diagonal_matrix, X, y, limit=8),
        lambda X, y: iterate(frozen_step, X, y, limit=2000),
    ],
    why="This is, in essence, what R's `glm` does when it is asked for a logistic regression.",
    hints=[
        "Keep the previous estimate, take a step, and compare the two. `X.shape[1]` is the number of coefficients.",
        "Stop when no coefficient has moved, in either direction, by more than something tiny.",
    ],
)


def design_and_estimate(rng, case):
    X, _, theta = problem(rng, case).values()
    return dict(X=X, theta_hat=theta)


def root_diagonal_of_inverse(matrix):
    return np.linalg.norm(np.linalg.inv(np.linalg.cholesky(matrix)), axis=0)


def standard_errors(X, theta_hat):
    return root_diagonal_of_inverse(information(X, theta_hat))


logistic_standard_errors = Function(
    inputs=design_and_estimate,
    reference=standard_errors,
    mistakes=[
        Mistake(
            "frozen_weights",
            r"Your weights are all $1/4$, their value at $\theta = 0$. Evaluate them at the estimate.",
            lambda X, theta_hat: root_diagonal_of_inverse(X.T @ X / 4),
        ),
        Mistake(
            "variances_for_standard_errors",
            "Those are the variances. A standard error is in the same units as its coefficient.",
            lambda X, theta_hat: standard_errors(X, theta_hat) ** 2,
        ),
        Mistake(
            "inverted_only_the_diagonal",
            "You took reciprocals of single entries. That treats the other coefficients as known: invert the matrix.",
            lambda X, theta_hat: np.diag(information(X, theta_hat)) ** -0.5,
        ),
        Mistake(
            "curvature_not_inverted",
            "These grow as data are added. A sharper peak should mean less uncertainty.",
            lambda X, theta_hat: np.diag(information(X, theta_hat)) ** 0.5,
        ),
        Mistake(
            "weights_left_out",
            "That is the formula for a linear model with unit variance. Each outcome here has its own variance.",
            lambda X, theta_hat: root_diagonal_of_inverse(X.T @ X),
        ),
        Mistake(
            "divided_by_root_n_again",
            "The matrix is already a sum over all the rows, so the sample size has been counted twice.",
            lambda X, theta_hat: standard_errors(X, theta_hat) / np.sqrt(len(X)),
        ),
        Mistake(
            "probability_as_weight",
            r"Those come from weights of $\pi_i$, the means. The weights are the variances.",
            lambda X, theta_hat: root_diagonal_of_inverse(gram(X, expit(X @ theta_hat))),
        ),
        Mistake(
            "root_of_the_weights",
            "Those come from weighting each row by its standard deviation. The weights are the variances.",
            lambda X, theta_hat: root_diagonal_of_inverse(gram(X, np.sqrt(variance(X @ theta_hat)))),
        ),
        Mistake(
            "weights_applied_twice",
            "Those come from squared weights, as happens when both copies of $X$ carry them.",
            lambda X, theta_hat: root_diagonal_of_inverse(gram(X, variance(X @ theta_hat) ** 2)),
        ),
        Mistake(
            "weights_inverted",
            "Those come from dividing each row by its variance. Does an outcome that is almost certain tell you much?",
            lambda X, theta_hat: root_diagonal_of_inverse(gram(X, 1 / variance(X @ theta_hat))),
        ),
        Mistake(
            "whole_covariance_matrix",
            "That is the whole covariance matrix. Which entries describe one coefficient each, and in what units?",
            lambda X, theta_hat: np.linalg.inv(information(X, theta_hat)),
        ),
        Mistake(
            "sign_kept_and_no_root",
            "Those are the variances with a minus sign, as in the inverse of the Hessian itself. And a standard "
            "error is not a variance.",
            lambda X, theta_hat: -(standard_errors(X, theta_hat) ** 2),
        ),
    ],
    alternatives=[
        lambda X, theta_hat: np.linalg.inv(information(X, theta_hat)).diagonal() ** 0.5,
        lambda X, theta_hat: np.linalg.norm(np.linalg.pinv(X * np.sqrt(variance(X @ theta_hat))[:, None]), axis=1),
    ],
    why="The matrix that steers the climb also says how sharp the summit is, so standard errors come free.",
    hints=[
        r"The weights are $\pi_i (1 - \pi_i)$, with each probability worked out from `theta_hat`.",
        "Where in a covariance matrix are the variances? And a standard error is not a variance.",
    ],
)

frozen_weights_explained = Written(
    rubric={
        "The step is zero exactly when the score is zero, whatever invertible matrix multiplies it": 1,
        r"$\pi(1 - \pi) \le 1/4$, so frozen weights overstate the curvature and understate the variances": 1,
        r"A test that works: one step from $\theta \neq 0$, the standard errors, or the speed of convergence": 1,
    },
    hints=[r"When is the lazy step zero? And how large can $\pi(1 - \pi)$ be?"],
)


def starting_point(rng, case):
    """Starts that need one halving, several, and none; then some with more columns."""
    if case < 3:
        low, high = [(2.4, 3.1), (-5.5, -4.2), (0.5, 1.8)][case]
        return dict(X=np.ones((2, 1), int), y=[0, 1], theta=[round(rng.uniform(low, high), 2)])
    X, y, theta = problem(rng, case).values()
    reach = [7, 1, 9][case % 3]
    return dict(X=X, y=y, theta=(theta * reach / np.abs(X @ theta).max()).round(3))


def first_that_climbs(X, y, theta, candidates):
    start = height(X, y, theta)
    return next((new for new in candidates if height(X, y, new) >= start), theta)


FRACTIONS = 0.5 ** np.arange(40)[:, None]


def halved(X, y, theta, fractions=FRACTIONS):
    return first_that_climbs(X, y, theta, theta + fractions * move(X, y, theta))


def halved_at_most_once(X, y, theta):
    new = newton(X, y, theta)
    return new if height(X, y, new) >= height(X, y, theta) else (theta + new) / 2


def by_midpoints(X, y, theta):
    new = by_diagonal_matrix(X, y, theta)
    while height(X, y, new) <= height(X, y, theta):
        new = (theta + new) / 2
    return new


def best_halving(X, y, theta):
    return max(theta + FRACTIONS[:16] * move(X, y, theta), key=lambda new: height(X, y, new))


def last_rejected(X, y, theta):
    accepted = halved(X, y, theta)
    return accepted if np.allclose(accepted, newton(X, y, theta)) else 2 * accepted - theta


halving_step = Function(
    inputs=starting_point,
    reference=halved,
    mistakes=[
        Mistake(
            "never_halved",
            "You always take the whole step, even when it lands lower than it started. That is how Newton diverges.",
            newton,
        ),
        Mistake(
            "halved_only_once",
            "One halving is not always enough. Test the shorter step too.",
            halved_at_most_once,
        ),
        Mistake(
            "whole_step_not_tried",
            "You halve before you look. Near the top the whole step is what makes Newton fast.",
            lambda X, y, theta: halved(X, y, theta, FRACTIONS[1:]),
        ),
        Mistake(
            "destination_used_as_move",
            "You add the result of `irls_step` to `theta`. That result is where the step lands, not how far it goes.",
            lambda X, y, theta: first_that_climbs(X, y, theta, theta + FRACTIONS * newton(X, y, theta)),
        ),
        Mistake(
            "halved_the_destination",
            r"You halve the new $\theta$, which pulls it towards zero. Halve the move from the old one.",
            lambda X, y, theta: first_that_climbs(X, y, theta, FRACTIONS * newton(X, y, theta)),
        ),
        Mistake(
            "move_for_new_position",
            "That is the accepted move, not the place where it lands.",
            lambda X, y, theta: halved(X, y, theta) - theta,
        ),
        Mistake(
            "always_half_a_step",
            "That is always half of Newton's step. Sometimes the whole step will do, and sometimes half is too much.",
            lambda X, y, theta: theta + move(X, y, theta) / 2,
        ),
        Mistake(
            "halved_once_too_often",
            "Your move is half as long as the first one that is acceptable. Return the candidate that passed the test.",
            lambda X, y, theta: (theta + halved(X, y, theta)) / 2,
        ),
        Mistake(
            "halved_once_too_seldom",
            r"When halving is needed, your move is twice the first acceptable one, so it still lowers $\ell$. Return "
            "the candidate that passed the test.",
            last_rejected,
        ),
        Mistake(
            "shrunk_by_counting",
            "That is what trying a half, a third, a quarter and so on gives. Each try should be half of the one "
            "before.",
            lambda X, y, theta: halved(X, y, theta, 1 / np.arange(1, 500)[:, None]),
        ),
        Mistake(
            "best_for_first",
            "That is the best of all the tries. Accept the first that does not lower the log-likelihood.",
            best_halving,
        ),
        Mistake(
            "never_moved",
            "Your result is the `theta` that you were given. Does the move point uphill, is the test the right way "
            "round, and is the accepted candidate what you return?",
            lambda X, y, theta: theta,
        ),
    ],
    alternatives=[halved, by_midpoints],
    why="The log-likelihood can now never fall, and near the top the whole step is accepted, so no speed is lost.",
    hints=[
        "`irls_step` gives a destination. What is the move?",
        "Note the log-likelihood at the start. Then write a loop that compares each candidate with it.",
    ],
)

separation_proof = Proof(
    steps={
        "e": Step(),
        "d": Step(),
        "g": Step(after="d", too_soon="It speaks of log-odds that have not been described yet."),
        "a": Step(after="g", too_soon="It needs the limit of each outcome's probability."),
        "c": Step(after="ae", too_soon=r"It needs a value that $\ell$ approaches, and a reason why it is never met."),
        "b": Wrong(
            "concavity_taken_for_existence",
            r"Concavity gives uniqueness, not existence: $-e^{-t}$ is strictly concave, negative, and always rising.",
        ),
        "f": Wrong(
            "likelihood_unbounded",
            "This likelihood is a probability, so it cannot exceed 1. The trouble is not that it grows without bound.",
        ),
    },
    why="The likelihood has a least upper bound and no maximum, so there is nothing for any algorithm to find.",
    hints=[r"Show that $\ell$ comes as near as you like to a certain value, and that it is always below that value."],
)

# Outcomes in increasing order of x, and whether the middle two rows share their x.
PATTERNS = [
    ("000111", False),
    ("001011", False),
    ("111000", False),
    ("110100", False),
    ("000111", True),
    ("111000", True),
    ("001011", True),
    ("000000", False),
    ("001100", False),
    ("111111", False),
    ("010111", True),
    ("000100", False),
]


def outcomes_along_a_line(rng, case):
    # After the patterns come some drawn at random, so that the answers are in no fixed order.
    outcomes, tied = PATTERNS[case if case < len(PATTERNS) else rng.integers(len(PATTERNS))]
    gaps = rng.integers(1, 6, 6)
    gaps[3] *= not tied
    x, y = rng.integers(-15, 10) + np.cumsum(gaps), np.array(list(outcomes), dtype=int)
    # Tied rows are not shuffled, so that both of their orders are sure to be tried.
    order = rng.permutation(6) if case and not tied else np.arange(6)
    return dict(x=x[order], y=y[order])


def below(x, y, outcome, compare=np.less):
    """Whether some row with this outcome lies below some row with the other."""
    return compare.outer(x[y == outcome], x[y != outcome]).any()


def no_threshold_separates(x, y):
    sides = (2 * y - 1) * (x - x[:, None])
    return np.ptp(y) > 0 and not ((sides >= 0).all(axis=1) | (sides <= 0).all(axis=1)).any()


def by_linear_programming(x, y):
    signed = (2 * y - 1)[:, None] * np.column_stack([np.ones(len(x)), x])
    return optimize.linprog(-signed.sum(axis=0), -signed, np.zeros(len(x)), bounds=(-1, 1)).fun > -1e-7


logistic_mle_exists = Function(
    inputs=outcomes_along_a_line,
    cases=len(PATTERNS) + 4,
    reference=no_threshold_separates,
    mistakes=[
        Mistake(
            "fit_reported_under_separation",
            "You report an estimate even when a threshold splits the outcomes. Does the likelihood have a maximum "
            "then?",
            lambda x, y: True,
        ),
        Mistake(
            "only_checked_for_both_outcomes",
            "You answer `True` whenever both outcomes occur. That is not enough: where do they lie along $x$?",
            lambda x, y: np.ptp(y) > 0,
        ),
        Mistake(
            "rising_separation_only",
            "You notice when the ones lie above the zeros. But $v_1$ may be negative.",
            lambda x, y: below(x, y, 1),
        ),
        Mistake(
            "falling_separation_only",
            "You notice when the ones lie below the zeros. But $v_1$ may be positive.",
            lambda x, y: below(x, y, 0),
        ),
        Mistake(
            "touching_counted_as_overlap",
            "When the two outcomes only touch, at one value of $x$, a boundary can pass through that value.",
            lambda x, y: below(x, y, 0, np.less_equal) and below(x, y, 1, np.less_equal),
        ),
        Mistake(
            "counted_changes_after_sorting",
            "Rows that share an $x$ have no order, so once sorted, outcomes may seem to cross when they only touch.",
            lambda x, y: np.count_nonzero(np.diff(y[np.argsort(x, kind="stable")])) > 1,
        ),
        Mistake(
            "one_outcome_only",
            "What if every outcome is the same? Try $v_1 = 0$.",
            lambda x, y: np.ptp(y) == 0 or no_threshold_separates(x, y),
        ),
        Mistake(
            "empty_group",
            "When every outcome is the same, one group is empty and has no least or greatest value. Is there a "
            "maximum then? Try $v_1 = 0$.",
            lambda x, y: max(x[y == 0]) > min(x[y == 1]) and max(x[y == 1]) > min(x[y == 0]),
        ),
        Mistake(
            "answer_reversed",
            "You answer `True` exactly when there is no finite estimate. The question is whether one exists.",
            lambda x, y: not no_threshold_separates(x, y),
        ),
        Mistake(
            "separation_taken_for_existence",
            "You answer `True` when a threshold splits the two outcomes. Is that when the likelihood has a maximum, "
            "or when it has none?",
            lambda x, y: np.ptp(y) > 0 and not no_threshold_separates(x, y),
        ),
        Mistake(
            "never_exists",
            "You answer `False` even when the outcomes overlap along $x$, so that no threshold splits them.",
            lambda x, y: False,
        ),
        Mistake(
            "rising_only_and_empty_group",
            "You notice when the ones lie above the zeros, but $v_1$ may be negative. Your function also fails when "
            "every outcome is the same.",
            lambda x, y: max(x[y == 0]) > min(x[y == 1]),
        ),
        Mistake(
            "touching_and_empty_group",
            "When the two outcomes only touch, a boundary can pass through that value of $x$. Your function also "
            "fails when every outcome is the same.",
            lambda x, y: max(x[y == 0]) >= min(x[y == 1]) and max(x[y == 1]) >= min(x[y == 0]),
        ),
        Mistake(
            "touching_and_one_outcome",
            "You answer `True` when the two outcomes only touch, and when every outcome is the same. In each case, "
            r"look for a $v$ along which $\ell$ keeps rising.",
            lambda x, y: np.ptp(y) == 0 or (below(x, y, 0, np.less_equal) and below(x, y, 1, np.less_equal)),
        ),
    ],
    alternatives=[lambda x, y: int(below(x, y, 0) and below(x, y, 1)), by_linear_programming],
    why="Whether an estimate exists is a fact about the data, which no amount of iterating can change.",
    hints=[
        "Where $v_0 + v_1 x = 0$ there is a threshold. Sketch the outcomes along a line: when can one split them?",
        "Compare the extremes of the two groups. Then think about ties, and about a group with nobody in it.",
    ],
    points=3,
)

WEIGHTED_DESIGN = dict(
    X=Fixed("n x p"),
    pi=Fixed("n", probability=True),
    W=Defined("diag(pi) (I - diag(pi))", called="$W$ is the diagonal matrix of weights"),
)

newton_step_derivation = Derivation(
    symbols=dict(**WEIGHTED_DESIGN, theta=Fixed("p"), y=Fixed("n"), z=Defined("X theta + inv(W) (y - pi)")),
    start="inv(X' W X) X' W z",
    goal="theta + inv(X' W X) X' (y - pi)",
    alternatives=[
        """
        W z = W (X theta + inv(W) (y - pi)) = W X theta + y - pi

        inv(X' W X) X' W z
        = inv(X' W X) (X' W X theta + X' (y - pi))
        = theta + inv(X' W X) X' (y - pi)
        """,
        """
        theta + inv(X' W X) X' (y - pi)
        = inv(X' W X) (X' W X theta + X' (y - pi))
        = inv(X' W X) X' W (X theta + inv(W) (y - pi))
        = inv(X' W X) X' W z
        """,
    ],
    false_chains=[
        """
        inv(X' W X) X' W z
        = inv(X' W X) X' W (X theta + inv(W) (y - pi))
        = theta + inv(X' W X) X' W (y - pi)  # false
        """,
        """
        inv(X' W X) X' W z
        = inv(X' X) X' z  # false
        """,
    ],
    why="Newton's step is a regression, so any program that can do least squares can take it.",
    hints=[
        "Put in the definition of $z$, and multiply out into two terms.",
        "In each term, look for a matrix that stands next to its own inverse. $X$ is not square, and has none.",
    ],
)

logistic_covariance_derivation = Derivation(
    symbols=dict(**WEIGHTED_DESIGN, Y=Random("n", mean="pi", variance="W")),
    start="Cov(inv(X' W X) X' (Y - pi))",
    goal="inv(X' W X)",
    alternatives=[
        """
        Cov(X' (Y - pi)) = X' Cov(Y) X = X' W X

        Cov(inv(X' W X) X' (Y - pi))
        = inv(X' W X) Cov(X' (Y - pi)) inv(X' W X)'
        = inv(X' W X) (X' W X) inv(X' W X)
        = inv(X' W X)
        """,
        """
        Cov(inv(X' W X) X' (Y - pi))
        = inv(X' W X) X' E[(Y - pi) (Y - pi)'] X inv(X' W X)
        = inv(X' W X) X' W X inv(X' W X)
        = inv(X' W X)
        """,
    ],
    false_chains=[
        """
        Cov(inv(X' W X) X' (Y - pi))
        = inv(X' W X) Cov(X' (Y - pi))  # false
        """,
        """
        Cov(inv(X' W X) X' (Y - pi))
        = inv(X' W X) X' Cov(Y) X inv(X' W X)
        = inv(X' W X) X' X inv(X' W X)  # false
        """,
    ],
    why="The sandwich collapses because the same $W$ is both the curvature and the variance of the outcomes.",
    hints=[
        r"For a fixed matrix $A$, the covariance of $AY$ is $A \operatorname{Cov}(Y) A^\top$. What is $A$ here?",
        "Put in the covariance of $Y$. The middle of your product is now the inverse of its ends.",
    ],
)
