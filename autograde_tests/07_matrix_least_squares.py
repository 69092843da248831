"""Marking scheme for lesson 07."""

import numpy as np
from scipy import linalg, stats

from reglab import data
from reglab.authoring import (
    Choice,
    Defined,
    Derivation,
    Fixed,
    Function,
    Groups,
    Mistake,
    Number,
    Proof,
    Random,
    Reason,
    Reasons,
    Right,
    Simulation,
    Step,
    Written,
    Wrong,
    draws_follow,
)

penguins = data.penguins()


def grouped_birds(rng, case):
    group = np.array([0, 1, 2, 0, 2]) if case == 0 else rng.permutation(np.arange(5 + 2 * case) % 3)
    return dict(x=np.round(rng.uniform(-4 if case % 2 else 13, 21, len(group)), 1), group=group)


def with_ones(*columns):
    return np.column_stack([np.ones(len(columns[0])), *columns])


def parallel_lines(x, group):
    return with_ones(x, np.eye(3)[group, 1:])


parallel_lines_design = Function(
    inputs=grouped_birds,
    cases=4,
    reference=parallel_lines,
    mistakes=[
        Mistake(
            "no_column_of_ones",
            "Nothing in your matrix multiplies the intercept, so the baseline's line must pass through the origin.",
            lambda x, group: parallel_lines(x, group)[:, 1:],
        ),
        Mistake(
            "indicator_for_the_baseline",
            "Three heights need three coefficients, and you have given them four. Which line is the intercept's?",
            lambda x, group: with_ones(x, np.eye(3)[group]),
        ),
        Mistake(
            "group_code_as_a_number",
            "The codes are only labels. As one column, they force group 2 to be twice as far from 0 as group 1 is.",
            lambda x, group: with_ones(x, group),
        ),
        Mistake(
            "wrong_baseline",
            "Your baseline is group 2. That would fit the same lines, but the coefficients would mean other things.",
            lambda x, group: with_ones(x, np.eye(3)[group, :2]),
        ),
        Mistake(
            "birds_in_columns",
            "Your matrix is on its side. Each bird should have a row, and each coefficient a column.",
            lambda x, group: parallel_lines(x, group).T,
        ),
        Mistake(
            "integer_matrix",
            "The measurements have lost their decimals. Is your matrix an array of integers, which cannot hold them?",
            lambda x, group: parallel_lines(x, group).astype(int),
        ),
        Mistake(
            "indicator_holds_the_code",
            "Your last column holds a 2 for each member. An indicator holds only zeros and ones.",
            lambda x, group: parallel_lines(x, group) * [1, 1, 1, 2],
        ),
        Mistake(
            "slopes_for_heights",
            "Your last two columns hold `x` for each member, which gives the groups different slopes. They should "
            "differ in height.",
            lambda x, group: with_ones(x, np.eye(3)[group, 1:] * x[:, None]),
        ),
        Mistake(
            "slopes_as_well_as_heights",
            "Your matrix gives each group a slope of its own as well as a height. Parallel lines share one.",
            lambda x, group: np.c_[parallel_lines(x, group), np.eye(3)[group, 1:] * x[:, None]],
        ),
        Mistake(
            "indicator_holds_two_groups",
            "Your third column is 1 for group 2 as well as group 1. Each indicator should pick out a single group.",
            lambda x, group: with_ones(x, group >= 1, group == 2),
        ),
        Mistake(
            "indicators_without_a_baseline",
            "You have an indicator for every group and no intercept. That would fit the same lines, but here group "
            "0 is the baseline.",
            lambda x, group: np.c_[x, np.eye(3)[group]],
        ),
        Mistake(
            "slope_column_last",
            "Those are the right columns, but `x` comes last. Check the order that is asked for.",
            lambda x, group: parallel_lines(x, group)[:, [0, 2, 3, 1]],
        ),
        Mistake(
            "slope_column_first",
            "Those are the right columns, but `x` comes first. Check the order that is asked for.",
            lambda x, group: parallel_lines(x, group)[:, [1, 0, 2, 3]],
        ),
    ],
    alternatives=[
        lambda x, group: [[1, value, int(g == 1), int(g == 2)] for value, g in zip(x, group, strict=True)],
        lambda x, group: np.array([x**0, x, group == 1, group == 2]).T,
    ],
    why="Choosing the model is choosing the columns. All that follows is the same for any design.",
    hints=[
        "Write down the mean of one bird from each group. What number multiplies each coefficient?",
        "`np.column_stack` sets arrays side by side, and a comparison such as `group == 1` acts as zeros and ones.",
    ],
    points=1,
)


def design(rng, n, p, intercept=True):
    """Off-centre, correlated columns, so that neither centring nor one column at a time can pass."""
    X = rng.normal(0.8, 1, (n, p)) + rng.normal(0, 0.7, (n, 1))
    if intercept:
        X[:, 0] = 1
    return X


def regression(rng, case):
    if case == 0:
        return dict(X=with_ones([0, 1, 2, 4, 5]).astype(int), y=np.array([1, 6, 4, 13, 11]) + rng.integers(0, 3, 5))
    n, p, intercept, scale = [(6, 1, 0, 1), (8, 3, 1, 20), (11, 4, 0, 0.1), (14, 5, 1, 1), (9, 2, 1, 5)][case % 5]
    X = design(rng, n, p, intercept)
    X[:, -1] *= scale
    theta = rng.uniform(1.5, 4, p) * rng.choice([-1, 1], p)
    theta[-1] /= scale
    return dict(X=X, y=X @ theta + 2 + rng.normal(0, 3, n))


def fit(X, y):
    return np.linalg.lstsq(X, y)[0]


def regression_in_any_units(rng, case):
    """The last case is well conditioned once its columns are scaled, so only a method with a cut-off fails it."""
    if case < 6:
        return regression(rng, case)
    billions = np.round(np.linspace(0.5, 5.5, 6) + rng.uniform(-0.4, 0.4, 6), 1)
    return dict(X=with_ones(1e9 * billions), y=np.round(30 + 4 * billions + rng.uniform(-3, 3, 6)))


ols = Function(
    inputs=regression_in_any_units,
    cases=7,
    reference=fit,
    mistakes=[
        Mistake(
            "one_column_at_a_time",
            "Those are the fits of each column as if it were alone. Columns overlap, so the equations must be "
            "solved together.",
            lambda X, y: X.T @ y / np.sum(X**2, axis=0),
        ),
        Mistake(
            "reciprocals_for_the_inverse",
            "That comes from the reciprocal of each entry, as `1 / A` gives, which is not the inverse of a matrix.",
            lambda X, y: 1 / (X.T @ X) @ X.T @ y,
        ),
        Mistake(
            "entrywise_product",
            "Your result is a matrix. `*` multiplies entry by entry, where you need the matrix product.",
            lambda X, y: np.linalg.inv(X.T @ X) * (X.T @ y),
        ),
        Mistake(
            "forgot_to_invert",
            r"You multiplied by $X^\top X$. It stands beside the unknown, so it has to be undone.",
            lambda X, y: X.T @ X @ X.T @ y,
        ),
        Mistake(
            "added_a_column_of_ones",
            "You added a column of ones. If the model has an intercept, `X` holds that column already.",
            lambda X, y: fit(with_ones(X), y),
        ),
        Mistake(
            "centred_the_columns",
            "You centred the data, which wipes out a column of ones. Use the columns as they come.",
            lambda X, y: fit(X - X.mean(axis=0), y - y.mean()),
        ),
        Mistake(
            "rows_times_rows",
            r"$XX^\top$ is $n \times n$, and singular. You need one equation for each column.",
            lambda X, y: np.linalg.pinv(X @ X.T) @ y,
        ),
        Mistake(
            "fitted_values_for_coefficients",
            "That is the closest point itself. Return the coefficients that reach it.",
            lambda X, y: X @ fit(X, y),
        ),
        Mistake(
            "power_for_the_inverse",
            "`A ** -1` works entry by entry, and fails on integers. It is not the inverse of a matrix.",
            lambda X, y: (X.T @ X) ** -1 @ X.T @ y,
        ),
        Mistake(
            "cut_off_a_real_direction",
            "Right on paper, but one column here is in far larger units than the other. Given `X.T @ X`, `pinv` and "
            "`lstsq` take the smaller for rounding error and drop it. This matrix is invertible: nothing need go.",
            lambda X, y: np.linalg.pinv(X.T @ X) @ X.T @ y,
        ),
        Mistake(
            "divided_by_a_matrix",
            "`/` divides entry by entry. There is no dividing by a matrix: solve the equations instead.",
            lambda X, y: X.T @ y / (X.T @ X),
        ),
        Mistake(
            "right_side_only",
            r"That is $X^\top y$, one side of the equations. They have still to be solved.",
            lambda X, y: X.T @ y,
        ),
        Mistake(
            "outcomes_left_out",
            "That is the matrix that turns outcomes into coefficients. It has yet to meet `y`.",
            lambda X, y: np.linalg.pinv(X),
        ),
        Mistake(
            "residuals_for_coefficients",
            "Those are the residuals. Return the coefficients that leave them.",
            lambda X, y: y - X @ fit(X, y),
        ),
    ],
    alternatives=[
        lambda X, y: np.linalg.inv(X.T @ X) @ X.T @ y,
        lambda X, y: np.linalg.solve(X.T @ X, X.T @ y),
        lambda X, y: np.linalg.pinv(X) @ y,
        lambda X, y: linalg.inv(X.T @ X) @ (X.T @ y),
        lambda X, y: linalg.cho_solve(linalg.cho_factor(X.T @ X), X.T @ y),
    ],
    why="One function now fits lines, planes, curves and groups.",
    hints=[
        r"Entry $j$ of $X^\top v$ is the dot product of column $j$ with $v$. Which $v$ should make them all zero?",
        r"Multiply out, and gather the terms in $\hat\theta$ on one side. `np.linalg.solve(B, c)` solves $Bz = c$.",
    ],
)

LINEAR_MODEL = {
    "X": Fixed("n x p"),
    "theta": Fixed("p"),
    "sigma": Fixed(positive=True),
    "eps": Random("n", mean="0", variance="sigma^2 I"),
    "Y": Defined("X theta + eps", called="the model"),
}
HAT_MATRIX = Defined("X (X' X)^-1 X'")

ols_covariance_derivation = Derivation(
    symbols={**LINEAR_MODEL, "A": Defined("(X' X)^-1 X'"), "theta_hat": Defined("A Y")},
    results={
        r"$\hat\theta = \theta + A\varepsilon$": "theta_hat = theta + A eps",
        "unbiasedness": "E[theta_hat] = theta",
    },
    start="Cov(theta_hat)",
    goal="sigma^2 (X' X)^-1",
    alternatives=[
        """
        Cov(theta_hat)
        = Cov(theta + A eps)
        = E[A eps eps' A']
        = A (sigma^2 I) A'
        = sigma^2 (X' X)^-1
        """,
        """
        Cov(theta_hat)
        = (X' X)^-1 X' Cov(Y) X (X' X)^-1
        = sigma^2 (X' X)^-1 X' X (X' X)^-1
        = sigma^2 (X' X)^-1
        """,
    ],
    false_chains=[
        """
        Cov(theta_hat)
        = A E[Y Y'] A'  # false
        """,
        """
        Cov(theta_hat)
        = A Cov(Y) A'
        = sigma A A'  # false
        """,
    ],
    why="Normality was never used, and equal variances only to make the middle cancel.",
    hints=[
        r"$\hat\theta$ is a fixed matrix times $Y$. What does a linear map do to a covariance matrix?",
        r"Write out $A$ and $A^\top$, and look for a matrix beside its own inverse.",
    ],
)

ols_moments_reasons = Reasons(
    offered="abcdefgh",
    steps=[
        Reason("d", r"We began with $AY$. What has taken the place of $Y$?"),
        Reason("c", "Write $AX$ out in full."),
        Reason("e", "Nothing has been assumed about the errors yet. Why may $A$ leave the expectation?"),
        Reason("h", "A whole term has gone. What did we assume about it?"),
        Reason("e", "This step would hold whatever the covariance of the errors was."),
        Reason("a", "A whole covariance matrix has become one number. What does that say about its entries?"),
        Reason("g", r"Nothing has cancelled yet. How was $A^\top$ written out?"),
        Reason("c", "This step is algebra alone. Look at neighbouring factors."),
    ],
    why="Normality was never used, and equal variances only after step 5: unequal ones cause no bias.",
    hints=["Compare each line with the one before. What one thing changed, and was it algebra or an assumption?"],
)


def study(rng, case):
    X = with_ones(rng.permutation(7) * 4 + 10)
    if case:
        X = np.column_stack([X, X[:, 1] / 2 + np.array([5, -6, 0, 7, -4, 3, -5])])
    theta = np.round(rng.uniform(2, 5, X.shape[1]) * (-1) ** np.arange(X.shape[1]), 1)
    return dict(X=X, theta=theta, sigma=[4, 0.25][case], reps=2000)


def law_of_the_estimates(X, theta, sigma, reps):
    # The last direction, the fit at the average row, has a small variance only if the covariances are right.
    directions = np.column_stack([np.eye(len(theta)), X.mean(axis=0)])
    # With one error for a whole study the slopes sit exactly on their medians. A tilt breaks the tie.
    directions[0] += 1e-6
    spread = sigma * np.linalg.norm(np.linalg.pinv(X).T @ directions, axis=0)
    return draws_follow(reps, stats.norm(theta @ directions, spread), directions)


def refit(X, theta, errors):
    return (X @ theta + errors) @ np.linalg.pinv(X).T


def refit_new_designs(X, theta, sigma, reps, rng):
    designs = rng.normal(size=(reps, *X.shape))
    designs[:, :, 0] = 1
    errors = rng.normal(0, sigma, (reps, len(X), 1))
    return theta + np.linalg.solve(designs.mT @ designs, designs.mT @ errors)[:, :, 0]


refitted_coefficients = Simulation(
    inputs=study,
    cases=2,
    reference=law_of_the_estimates,
    mistakes=[
        Mistake(
            "variance_as_the_scale",
            "Your estimates vary as if the errors had standard deviation `sigma**2`. The generator's `scale` is not "
            "a variance.",
            lambda X, theta, sigma, reps, rng: refit(X, theta, rng.normal(0, sigma**2, (reps, len(X)))),
        ),
        Mistake(
            "root_of_the_standard_deviation",
            "Your estimates vary as if you had taken the root of `sigma`, which is a standard deviation already.",
            lambda X, theta, sigma, reps, rng: refit(X, theta, rng.normal(0, sigma**0.5, (reps, len(X)))),
        ),
        Mistake(
            "one_error_for_the_whole_study",
            "Only your intercept moves, as if every observation in a study got the same error. Does each have its own?",
            lambda X, theta, sigma, reps, rng: refit(X, theta, rng.normal(0, sigma, (reps, 1))),
        ),
        Mistake(
            "redrew_the_design",
            "Your estimates vary as if the predictors were standard Normal draws. The theorem is conditional on the "
            "design: do you use the `X` that you are given?",
            refit_new_designs,
        ),
        Mistake(
            "errors_without_the_mean",
            "Your estimates have the right spread, but are centred at zero. Do the outcomes hold the model's mean, "
            "and do you return the estimates themselves?",
            lambda X, theta, sigma, reps, rng: refit(X, 0 * theta, rng.normal(0, sigma, (reps, len(X)))),
        ),
        Mistake(
            "standard_error_as_the_scale",
            r"Your estimates vary too little, by a factor of about $\sqrt n$. `sigma` is the spread of each single "
            "error.",
            lambda X, theta, sigma, reps, rng: refit(X, theta, rng.normal(0, sigma / len(X) ** 0.5, (reps, len(X)))),
        ),
        Mistake(
            "noise_added_to_the_coefficients",
            "Each of your estimates has a standard deviation of about `sigma`. Are the errors added to the "
            "outcomes, and not to the coefficients?",
            lambda X, theta, sigma, reps, rng: rng.normal(theta, sigma, (reps, len(theta))),
        ),
        Mistake(
            "uniform_errors",
            "Your intercept is too high and your estimates vary too little, as if the errors were uniform and "
            "positive. Are they Normal, with mean zero?",
            lambda X, theta, sigma, reps, rng: refit(X, theta, rng.uniform(0, sigma, (reps, len(X)))),
        ),
    ],
    alternatives=[
        lambda X, theta, sigma, reps, rng: [fit(X, rng.normal(X @ theta, sigma)) for _ in range(reps)],
        lambda X, theta, sigma, reps, rng: fit(X, (X @ theta)[:, None] + rng.normal(0, sigma, (len(X), reps))).T,
    ],
    why="The estimates scatter about the truth, and not independently of one another.",
    hints=[
        "One study is a vector of $n$ means plus $n$ fresh errors, fitted by least squares.",
        "`rng.normal(0, sigma, len(X))` draws one study's errors. Collect the fits in a list.",
    ],
)

idempotent_derivation = Derivation(
    symbols={"X": Fixed("n x p"), "H": HAT_MATRIX},
    start="(I - H) (I - H)",
    goal="I - H",
    alternatives=[
        """
        H H
        = X (X' X)^-1 X' X (X' X)^-1 X'
        = X (X' X)^-1 X'
        = H

        (I - H) (I - H)
        = I - H - H + H H
        = I - H
        """,
    ],
    false_chains=[
        """
        (I - H) (I - H)
        = I - 2 H  # false
        """,
        """
        (I - H) (I - H)
        = I - 2 H + H H
        = I - 2 H + I  # false
        """,
    ],
    why="Fit the residuals, and you find nothing more to take out.",
    hints=[
        "Multiply out the brackets. One term is $HH$.",
        "Write both factors of $HH$ in full. Which matrix stands beside its own inverse?",
    ],
    points=1,
)

hat_matrix_disguises = Groups(
    groups=["adh", "be", "cf", "gi"],
    explanations={
        "a": "Transposing $H$ changes nothing, and nor does projecting a second time.",
        "b": r"The signal $X\theta$ is wiped out by $I - H$, so adding it to $\varepsilon$ would change nothing.",
        "c": "The fitted vector lies in the column space already.",
        "d": "This is the signal, plus the part of the noise that lies in the column space.",
        "e": "This is measured from the estimated mean, so we can observe it.",
        "f": "The residual vector is perpendicular to the column space.",
        "g": "This is measured from the true mean, so we cannot observe it.",
        "h": "This is the point of the column space that is closest to $Y$.",
        "i": "This adds the part of the noise that we see to the part that the fit absorbs.",
    },
    why="The fit absorbs one part of the noise, and the residuals show only the rest.",
    hints=[r"Write each one in terms of $X\theta$, $\varepsilon$ and $H$ alone, then use $HX = X$ and $H^2 = H$."],
    points=2,
)

rss_derivation = Derivation(
    symbols={
        **LINEAR_MODEL,
        "H": HAT_MATRIX,
        "theta_hat": Defined("(X' X)^-1 X' Y"),
        "Y_hat": Defined("H Y"),
        "U_hat": Defined("Y - Y_hat"),
        "RSS": Defined("U_hat' U_hat"),
    },
    results={
        "$I - H$ is symmetric and idempotent": "(I - H)' (I - H) = I - H",
        "$HX = X$": ["H X = X", "(I - H) X = 0 X"],
        "the mean of a quadratic form": [
            "E[Y' (I - H) Y] = sigma^2 tr(I - H) + theta' X' (I - H) X theta",
            "E[eps' (I - H) eps] = sigma^2 tr(I - H)",
        ],
    },
    start="E[(Y - H Y)' (Y - H Y)]",
    ending_in=["sigma", "n", "p"],
    alternatives=[
        """
        E[(Y - H Y)' (Y - H Y)]
        = E[eps' (I - H) eps]
        = tr((I - H) E[eps eps'])
        = sigma^2 tr(I - H)
        = sigma^2 (n - p)
        """,
    ],
    false_chains=[
        """
        E[(Y - H Y)' (Y - H Y)]
        = E[eps' eps]  # false
        """,
        """
        E[(Y - H Y)' (Y - H Y)]
        = E[Y' (I - H) Y]
        = sigma^2 tr(I - H)
        = sigma^2 (n - 1)  # false
        """,
    ],
    why="The unknown coefficients have dropped out, and each column has cost one share of the noise.",
    hints=[
        "Write the residuals as one matrix times $Y$, so that RSS is a quadratic form.",
        "Its mean has two terms. What does $I - H$ do to $X$?",
        r"For $\operatorname{tr}(H)$, write $H$ out, and move its first factor to the back.",
    ],
    points=3,
)

expected_rss_proof = Proof(
    steps={
        "c": Step(),
        "f": Step(after="c", too_soon="It simplifies a product that has not been written down yet."),
        "a": Step(after="f", too_soon="RSS must first be a quadratic form with a single $M$ in the middle."),
        "g": Step(),
        "d": Step(after="ag", too_soon="It needs both a second term and a reason why that term is zero."),
        "b": Wrong(
            "residuals_vary_like_errors",
            r"The residuals are $MY$, so their covariance is $M(\sigma^2 I)M^\top = \sigma^2 M$.",
        ),
        "e": Wrong(
            "dropped_the_trace_term",
            "A quadratic form is not linear in $Y$. The mean of a square exceeds the square of the mean.",
        ),
    },
    why="The unknown coefficients have dropped out, and only the noise is left.",
    hints=["First make RSS look like the left side of the quadratic form's formula. Then take each term on its right."],
)


def rss(X, y):
    return np.sum((y - X @ fit(X, y)) ** 2)


def rss_over(divisor):
    return lambda X, y: rss(X, y) / divisor(*X.shape)


unbiased_variance = rss_over(lambda n, p: n - p)


def one_minus_hat(X):
    return 1 - X @ np.linalg.pinv(X)


ONE_FOR_IDENTITY = "`1 - H` takes every entry of $H$ from 1. The identity matrix has ones only on its diagonal."

sigma2_hat = Function(
    inputs=regression,
    reference=unbiased_variance,
    mistakes=[
        Mistake(
            "divided_by_n",
            "That is the plain average, which is too small: the fit has absorbed some of the noise.",
            rss_over(lambda n, p: n),
        ),
        Mistake(
            "always_n_minus_one",
            "The divisor $n - 1$ is right for a single column. What does the trace give when there are more?",
            rss_over(lambda n, p: n - 1),
        ),
        Mistake(
            "always_n_minus_two",
            "The divisor $n - 2$ is right for a line with an intercept, but not for every design.",
            rss_over(lambda n, p: n - 2),
        ),
        Mistake(
            "intercept_counted_twice",
            "Your divisor is one too small. Any intercept is already among the columns of `X`.",
            rss_over(lambda n, p: n - p - 1),
        ),
        Mistake(
            "intercept_not_counted",
            "Your divisor is one too large. A column of ones counts like any other.",
            rss_over(lambda n, p: n - p + 1),
        ),
        Mistake(
            "trace_of_the_hat_matrix",
            "You divided by the trace of $H$. The residuals are made by $I - H$.",
            rss_over(lambda n, p: p),
        ),
        Mistake(
            "standard_deviation_for_variance",
            r"That is $\hat\sigma$. The question asks for the variance.",
            lambda X, y: np.sqrt(unbiased_variance(X, y)),
        ),
        Mistake(
            "centred_the_residuals",
            "That is the spread of the residuals about their own mean, as `np.var` takes it. Without an intercept "
            "their mean is not zero, and it counts.",
            lambda X, y: np.var(y - X @ fit(X, y), ddof=X.shape[1]),
        ),
        Mistake(
            "column_minus_vector",
            "A column of shape `(n, 1)` minus a vector of shape `(n,)` is an $n$ by $n$ table, and you summed it all.",
            lambda X, y: np.sum((y[:, None] - X @ fit(X, y)) ** 2) / (len(y) - X.shape[1]),
        ),
        Mistake(
            "length_not_squared",
            "You used the length of the residual vector. RSS is its squared length.",
            lambda X, y: np.sqrt(rss(X, y)) / (len(y) - X.shape[1]),
        ),
        Mistake(
            "divisor_without_brackets",
            "That is RSS over $n$, with $p$ then subtracted. Does your denominator need brackets?",
            lambda X, y: rss(X, y) / len(y) - X.shape[1],
        ),
        Mistake(
            "one_for_the_identity",
            ONE_FOR_IDENTITY,
            lambda X, y: np.sum((one_minus_hat(X) @ y) ** 2) / (len(y) - X.shape[1]),
        ),
        Mistake(
            "one_for_the_identity_in_the_form",
            ONE_FOR_IDENTITY,
            lambda X, y: y @ one_minus_hat(X) @ y / (len(y) - X.shape[1]),
        ),
        Mistake(
            "centred_and_divided_by_n_minus_one",
            "That is the residuals' ordinary sample variance, which allows for one fitted mean. How many "
            "coefficients were fitted here? Also, RSS measures the residuals from zero, not from their mean.",
            lambda X, y: np.var(y - X @ fit(X, y), ddof=1),
        ),
        Mistake(
            "centred_and_divided_by_n",
            "That is the residuals' plain variance, which is too small: the fit has absorbed some of the noise. "
            "Also, RSS measures the residuals from zero, not from their mean.",
            lambda X, y: np.var(y - X @ fit(X, y)),
        ),
        Mistake(
            "rss_itself",
            "That is RSS itself, which grows with the number of observations. What is its expected value?",
            lambda X, y: rss(X, y),
        ),
        Mistake(
            "averaged_twice",
            "Your result is $n$ times too small. Is your RSS a sum, or an average already?",
            rss_over(lambda n, p: n * (n - p)),
        ),
        Mistake(
            "total_sum_of_squares",
            "Your sum of squares is of the outcomes about their mean, so it holds signal as well as noise. RSS is "
            "measured from the fit.",
            lambda X, y: np.var(y, ddof=X.shape[1]),
        ),
        Mistake(
            "explained_sum_of_squares",
            r"Your sum of squares is of the fitted values about $\bar y$, which is what the fit explains. RSS is "
            "what it leaves.",
            lambda X, y: np.sum((X @ fit(X, y) - y.mean()) ** 2) / (len(y) - X.shape[1]),
        ),
        Mistake(
            "squared_the_sum",
            "That comes from the square of the residuals' sum, in which opposite signs cancel. RSS is a sum of "
            "squares.",
            lambda X, y: np.sum(y - X @ fit(X, y)) ** 2 / (len(y) - X.shape[1]),
        ),
    ],
    alternatives=[
        lambda X, y: y @ (np.eye(len(y)) - X @ np.linalg.pinv(X)) @ y / (len(y) - X.shape[1]),
        lambda X, y: (y @ y - fit(X, y) @ X.T @ y) / (len(y) - X.shape[1]),
    ],
    why="The familiar $n - 1$ of a sample variance is the case where $X$ is a single column of ones.",
    hints=[
        r"Use $\operatorname{tr}(BC) = \operatorname{tr}(CB)$ to move the first factor of $H$ to the end.",
        "You should be left with the trace of an identity matrix. How large is it? `X.shape` has what you need.",
    ],
)

root_of_unbiased_explained = Written(
    rubric={
        r"Proves $E\hat\sigma \le \sigma$, from $\operatorname{Var}\hat\sigma \ge 0$ or by Jensen's inequality": 1,
        r"Says that equality holds only if $\hat\sigma$ does not vary from sample to sample": 1,
        "Says that the bias matters with few degrees of freedom, so for the small study and not the penguins": 1,
    },
    hints=[r"Write down the variance of $\hat\sigma$ in terms of its first two moments. You know one of them."],
)

BILLS = with_ones(penguins.bill_depth, penguins.species == "Chinstrap", penguins.species == "Gentoo")
SLOPE = fit(BILLS, penguins.mass)[1]
NOISE = unbiased_variance(BILLS, penguins.mass)
# What the other columns cannot explain of bill depth is all that the slope has to go on.
SPREAD = rss(BILLS[:, [0, 2, 3]], penguins.bill_depth)
ONE_LINE = BILLS[:, :2]


def row_of_the_table(column):
    spread = rss(np.delete(BILLS, column, axis=1), BILLS[:, column])
    return fit(BILLS, penguins.mass)[column], np.sqrt(NOISE / spread)


def slope_and_error(X, power=0.5):
    """The second coefficient of another design, and a power of its estimated variance."""
    return fit(X, penguins.mass)[1], (unbiased_variance(X, penguins.mass) * np.linalg.inv(X.T @ X)[1, 1]) ** power


CODES_AS_NUMBERS = with_ones(penguins.bill_depth, BILLS[:, 2:] @ [1, 2])


bill_depth_verdict = Number(
    reference=lambda: (SLOPE, np.sqrt(NOISE / SPREAD)),
    parts=["slope", "standard error"],
    needs=["parallel_lines_design", "ols", "sigma2_hat"],
    rtol=1e-3,
    mistakes=[
        Mistake(
            "variance_for_standard_error",
            "Your second number is the slope's variance. A standard error has the units of the slope.",
            lambda: (SLOPE, NOISE / SPREAD),
        ),
        Mistake(
            "left_out_the_noise",
            "Your standard error depends on the design alone. Noisier masses should make it larger.",
            lambda: (SLOPE, np.sqrt(1 / SPREAD)),
        ),
        Mistake(
            "left_out_the_inverse",
            r"You used $X^\top X$ as it stands, so more birds would make your standard error larger.",
            lambda: (SLOPE, np.sqrt(NOISE * np.sum(penguins.bill_depth**2))),
        ),
        Mistake(
            "inverted_only_the_diagonal",
            r"Your standard error comes from the reciprocal of one entry of $X^\top X$, which ignores the overlap "
            "between columns. Invert the whole matrix.",
            lambda: (SLOPE, np.sqrt(NOISE / np.sum(penguins.bill_depth**2))),
        ),
        Mistake(
            "divided_by_n",
            r"Your standard error is a little small: its estimate of $\sigma^2$ is not the unbiased one.",
            lambda: (SLOPE, np.sqrt(rss(BILLS, penguins.mass) / len(BILLS) / SPREAD)),
        ),
        Mistake(
            "ignored_the_species",
            "That is the single line through all the birds. Give each species a line of its own height.",
            lambda: (
                fit(ONE_LINE, penguins.mass)[1],
                np.sqrt(unbiased_variance(ONE_LINE, penguins.mass) / rss(BILLS[:, :1], penguins.bill_depth)),
            ),
        ),
        Mistake(
            "divided_by_root_n_again",
            r"Your standard error is too small by a factor of $\sqrt n$. The number of birds is already inside "
            r"$X^\top X$.",
            lambda: (SLOPE, np.sqrt(NOISE / SPREAD / len(BILLS))),
        ),
        Mistake(
            "counted_from_one",
            "Those belong to the third column, the Chinstraps' indicator. Python counts from zero.",
            lambda: row_of_the_table(2),
        ),
        Mistake(
            "intercept_for_slope",
            "Those belong to the first column, the intercept. Which column holds the bill depths?",
            lambda: row_of_the_table(0),
        ),
        Mistake(
            "noise_for_standard_error",
            r"Your second number is $\hat\sigma$, the spread of one bird's mass. The slope's needs the design too.",
            lambda: (SLOPE, np.sqrt(NOISE)),
        ),
        Mistake(
            "formula_for_a_single_line",
            r"Your standard error comes from the formula for one predictor, $\hat\sigma/\sqrt{S_{xx}}$. It ignores "
            "how bill depth overlaps with the species' columns.",
            lambda: (SLOPE, np.sqrt(NOISE / rss(BILLS[:, :1], penguins.bill_depth))),
        ),
        Mistake(
            "noise_outside_the_root",
            r"Your standard error is too large by a factor of $\hat\sigma$. Is the root taken of the whole variance?",
            lambda: (SLOPE, NOISE / np.sqrt(SPREAD)),
        ),
        Mistake(
            "design_outside_the_root",
            r"Your second number is $\hat\sigma$ times an entry of $(X^\top X)^{-1}$. That entry is on the scale of "
            "a variance.",
            lambda: (SLOPE, np.sqrt(NOISE) / SPREAD),
        ),
        Mistake(
            "root_taken_twice",
            r"Your standard error has $\sqrt{\hat\sigma}$ where $\hat\sigma$ belongs. Is a root taken twice?",
            lambda: (SLOPE, NOISE**0.25 / np.sqrt(SPREAD)),
        ),
        Mistake(
            "standard_error_of_a_mean",
            r"Your second number is $\hat\sigma/\sqrt n$, the standard error of an average. A slope's depends on the "
            "design.",
            lambda: (SLOPE, np.sqrt(NOISE / len(BILLS))),
        ),
        Mistake(
            "divided_by_n_minus_one",
            "Your standard error is a little small, as if RSS were divided by $n - 1$. How many columns has this "
            "design?",
            lambda: (SLOPE, np.sqrt(rss(BILLS, penguins.mass) / (len(BILLS) - 1) / SPREAD)),
        ),
        Mistake(
            "species_code_as_a_number",
            "Those come from a fit with the species' code as one column of numbers. The codes are only labels.",
            lambda: slope_and_error(CODES_AS_NUMBERS),
        ),
        Mistake(
            "species_code_as_a_number_and_variance",
            "Those come from a fit with the species' code as one column of numbers, though the codes are only "
            "labels. And the second is a variance.",
            lambda: slope_and_error(CODES_AS_NUMBERS, power=1),
        ),
        Mistake(
            "ignored_the_species_and_variance",
            "Those are the slope of a single line through all the birds, and its variance. Each species needs its "
            "own height, and a standard error has the units of the slope.",
            lambda: slope_and_error(ONE_LINE, power=1),
        ),
        Mistake(
            "counted_from_one_and_variance",
            "Those belong to the third column, the Chinstraps' indicator, and the second is a variance. Python "
            "counts from zero, and a standard error has the units of the slope.",
            lambda: np.power(row_of_the_table(2), [1, 2]),
        ),
    ],
    why="Design, fit, noise and covariance: this is what a regression program does for each row of its table.",
    hints=[
        "Estimate the whole covariance matrix of the coefficients. Where in it is the variance of the slope?",
        "The slope belongs to the second column, whose index is 1.",
    ],
    points=2,
)


def broken_assumptions(rng, case):
    X = regression(rng, case)["X"]
    if case == 0:
        return dict(X=X, mu=X[:, 1] ** 2 + rng.integers(0, 2, 5), sd=np.array([4, 1, 2, 1, 5]))
    return dict(X=X, mu=rng.normal(3, 2, len(X)), sd=rng.uniform(0.3, 4, len(X)))


def expected_squares(X, mu, sd):
    """The parts of E RSS that come from the noise and from the mean, each over n - p."""
    return np.array([unbiased_variance(X, np.diag(sd)), unbiased_variance(X, mu)])


def with_hat_matrix(X, mu, sd):
    H = X @ np.linalg.pinv(X)
    return (np.diag(H) @ sd**2 + mu @ H @ mu) / (len(X) - X.shape[1])


def expected_rss_over(divisor):
    return lambda X, mu, sd: (rss(X, np.diag(sd)) + rss(X, mu)) / divisor(*X.shape)


expected_sigma2_hat = Function(
    inputs=broken_assumptions,
    reference=lambda X, mu, sd: expected_squares(X, mu, sd).sum(),
    mistakes=[
        Mistake(
            "dropped_the_mean_term",
            "The second term vanished only because the mean lay in the column space. Here it need not.",
            lambda X, mu, sd: expected_squares(X, mu, sd)[0],
        ),
        Mistake(
            "dropped_the_trace_term",
            "That is what you would get with no noise at all. A quadratic form's mean has another term.",
            lambda X, mu, sd: expected_squares(X, mu, sd)[1],
        ),
        Mistake(
            "averaged_the_variances",
            "You gave each variance the same weight. The fit absorbs more of some observations' noise than of others'.",
            lambda X, mu, sd: np.mean(sd**2) + unbiased_variance(X, mu),
        ),
        Mistake(
            "product_of_traces",
            "Your term for the noise is the plain sum of the variances. The trace of a product is not the product "
            "of the traces.",
            lambda X, mu, sd: np.sum(sd**2) + unbiased_variance(X, mu),
        ),
        Mistake(
            "standard_deviations_as_variances",
            "A covariance matrix has variances on its diagonal, and `sd` holds standard deviations.",
            lambda X, mu, sd: expected_squares(X, mu, np.sqrt(sd)).sum(),
        ),
        Mistake("hat_matrix_for_residuals", "You used $H$, which makes fitted values, not residuals.", with_hat_matrix),
        Mistake(
            "expected_rss",
            "That is the expected value of RSS itself. One step remains.",
            lambda X, mu, sd: expected_squares(X, mu, sd).sum() * (len(X) - X.shape[1]),
        ),
        Mistake(
            "outcomes_perfectly_correlated",
            "That would be right if the outcomes were perfectly correlated. They are independent: what lies off the "
            "diagonal of their covariance matrix?",
            lambda X, mu, sd: unbiased_variance(X, sd) + unbiased_variance(X, mu),
        ),
        Mistake(
            "divided_only_the_mean_term",
            "The divisor $n - p$ applies to both terms. Check your brackets.",
            lambda X, mu, sd: expected_squares(X, mu, sd) @ [len(X) - X.shape[1], 1],
        ),
        Mistake(
            "one_for_the_identity",
            ONE_FOR_IDENTITY,
            lambda X, mu, sd: (np.diag(one_minus_hat(X)) @ sd**2 + mu @ one_minus_hat(X) @ mu) / (len(X) - X.shape[1]),
        ),
        Mistake(
            "divisor_without_brackets",
            "That is the expected RSS over $n$, with $p$ then subtracted. Does your denominator need brackets?",
            lambda X, mu, sd: expected_squares(X, mu, sd).sum() * (1 - X.shape[1] / len(X)) - X.shape[1],
        ),
        Mistake(
            "mean_not_projected",
            r"Your term for the mean comes from $\mu^\top\mu$. The part of the mean that the columns can fit never "
            "reaches the residuals.",
            lambda X, mu, sd: expected_squares(X, mu, sd)[0] + mu @ mu / (len(X) - X.shape[1]),
        ),
        Mistake(
            "noise_not_projected",
            "Your term for the noise counts every variance in full. The fit absorbs some of each.",
            lambda X, mu, sd: sd @ sd / (len(X) - X.shape[1]) + unbiased_variance(X, mu),
        ),
        Mistake(
            "divided_only_the_trace_term",
            "Your term for the mean is too large by a factor of $n - p$. The divisor applies to both terms.",
            lambda X, mu, sd: expected_squares(X, mu, sd)[0] + rss(X, mu),
        ),
        Mistake(
            "divided_by_n",
            r"That is the expected RSS over $n$. Look at the divisor of $\hat\sigma^2$.",
            expected_rss_over(lambda n, p: n),
        ),
        Mistake(
            "always_n_minus_one",
            "That is the expected RSS over $n - 1$, which is the divisor for a single column only.",
            expected_rss_over(lambda n, p: n - 1),
        ),
        Mistake(
            "equal_weights_and_mean_left_out",
            "That is the plain average of the variances. The fit absorbs more of some than of others, and a wrong "
            "mean adds to the residuals too.",
            lambda X, mu, sd: np.mean(sd**2),
        ),
    ],
    alternatives=[
        lambda X, mu, sd: (
            np.sum((np.eye(len(X)) - X @ np.linalg.pinv(X)) * (np.diag(sd**2) + np.outer(mu, mu)))
            / (len(X) - X.shape[1])
        ),
        lambda X, mu, sd: np.mean(np.sum((linalg.null_space(X.T).T @ np.c_[np.diag(sd), mu]) ** 2, axis=1)),
    ],
    why="A wrong mean can only inflate the estimate. Unequal variances turn it into a weighted average of them.",
    hints=[
        "Write RSS as a quadratic form in $Y$. Does that need any assumption at all?",
        "The mean of a quadratic form has two terms. What are the mean vector and covariance matrix of $Y$ here?",
    ],
    points=3,
)

duplicated_column = Choice(
    many=True,
    options={
        "a": Wrong("no_minimiser", "The column space is unchanged, and still has a closest point. What may be lost?"),
        "b": Right("The closest point of the column space is unique, however many ways there are to reach it."),
        "c": Wrong("more_data_cures_a_duplicate", "The two columns would be equal for every new bird too."),
        "d": Right("Raising one and lowering the other changes nothing, but their sum is the slope that you found."),
        "e": Wrong("all_indicators_and_an_intercept", "Add the three indicator columns together. What do you get?"),
        "f": Right("A multiple of a column adds no new direction either."),
    },
    why="Without full rank the fit survives, but the coefficients lose their meaning.",
    hints=["Does the new column change the column space? Does it change the number of ways to reach a point in it?"],
)
