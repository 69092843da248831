"""Marking scheme for lesson 08."""

import numpy as np
from scipy.special import ndtr, ndtri, stdtrit

from reglab import data
from reglab.authoring import (
    Choice,
    Defined,
    Derivation,
    Fixed,
    Formula,
    Function,
    Groups,
    Mistake,
    Number,
    Proof,
    Random,
    Right,
    Simulation,
    Step,
    Written,
    Wrong,
    share_of,
)

penguins = data.penguins()
FLIPPER = penguins.flipper_length
SLOPE, INTERCEPT = np.polyfit(FLIPPER, penguins.mass, 1)
Z = ndtri(0.975)


def from_the_means(slope):
    return penguins.mass.mean() + slope * (215 - FLIPPER.mean())


REVERSE_SLOPE = np.polyfit(penguins.mass, FLIPPER, 1)[0]


new_penguin_mass = Number(
    reference=lambda: INTERCEPT + 215 * SLOPE,
    rtol=3e-4,
    mistakes=[
        Mistake(
            "new_row_lacks_the_one",
            "That is the slope's part alone. The new row needs an entry for every column of the design.",
            lambda: 215 * SLOPE,
        ),
        Mistake(
            "coefficients_swapped",
            "The coefficients have changed places. They come in the order of the design's columns.",
            lambda: SLOPE + 215 * INTERCEPT,
        ),
        Mistake(
            "line_through_the_origin",
            "That comes from a line through the origin. Fit to `flipper_design`, which has two columns.",
            lambda: 215 * (FLIPPER @ penguins.mass) / (FLIPPER @ FLIPPER),
        ),
        Mistake(
            "did_not_recentre",
            "That is the mean mass plus 215 times the slope. The line passes through the mean mass at the mean "
            "flipper length, not at zero.",
            lambda: penguins.mass.mean() + 215 * SLOPE,
        ),
        Mistake(
            "centred_only_the_new_flipper",
            "That measures the new flipper from the mean, but starts from the line's height at zero. Use one origin "
            "for both.",
            lambda: INTERCEPT + SLOPE * (215 - FLIPPER.mean()),
        ),
        Mistake(
            "intercept_subtracted",
            "The intercept has entered with the wrong sign. It is negative already.",
            lambda: 215 * SLOPE - INTERCEPT,
        ),
        Mistake(
            "intercept_sign",
            "That line has the right slope, but does not pass through the point of means. Check a sign in the "
            "intercept.",
            lambda: penguins.mass.mean() + SLOPE * (215 + FLIPPER.mean()),
        ),
        Mistake(
            "divided_by_the_variance_of_mass",
            "That comes from the slope for guessing flipper from mass. This slope should be in grams per millimetre.",
            lambda: from_the_means(REVERSE_SLOPE),
        ),
        Mistake(
            "inverted_the_reverse_line",
            "That comes from the line for guessing flipper from mass, solved backwards. Guessing mass has a line of "
            "its own.",
            lambda: from_the_means(1 / REVERSE_SLOPE),
        ),
        Mistake(
            "slope_slightly_steep",
            "Very near, but a little high. Were the coefficients rounded, or do a covariance and a variance have "
            "different divisors?",
            lambda: from_the_means(np.cov(FLIPPER, penguins.mass)[0, 1] / FLIPPER.var()),
        ),
    ],
    why="That is the centre of every interval in this lesson. The rest is about their widths.",
    hints=["Look at `flipper_design[0]`. What would the new bird's row be?"],
)


def design(rng, case):
    """Off-centre, correlated columns, with an intercept and without."""
    if case == 0:
        return dict(X=np.column_stack([np.ones(5, int), [0, 1, 2, 3, rng.integers(5, 30)]]))
    n, p, intercept, scale = [(6, 1, 0, 1), (8, 3, 1, 20), (11, 4, 0, 0.1), (14, 5, 1, 1), (9, 2, 1, -5)][case % 5]
    X = rng.normal(0.8, 1, (n, p)) + rng.normal(0, 0.7, (n, 1))
    X[:, -1] *= scale
    if intercept:
        X[:, 0] = 1
    return dict(X=X)


def hat(X):
    return X @ np.linalg.pinv(X)


leverages = Function(
    inputs=design,
    reference=lambda X: np.diag(hat(X)),
    mistakes=[
        Mistake(
            "whole_covariance_matrix",
            "That matrix holds the covariances of the fitted values too. Where in it are the variances?",
            hat,
        ),
        Mistake(
            "variance_of_the_residuals",
            "Those are the variances of the residuals. We want those of the fitted values.",
            lambda X: 1 - np.diag(hat(X)),
        ),
        Mistake(
            "variance_of_the_coefficients",
            "Those are the variances of the $p$ coefficients. Each fitted value is a combination of them.",
            lambda X: np.diag(np.linalg.inv(X.T @ X)),
        ),
        Mistake(
            "left_out_the_inverse",
            r"Your values grow as data is added. Look again at the covariance matrix of $\hat\theta$.",
            lambda X: np.diag(X @ X.T @ X @ X.T),
        ),
        Mistake(
            "reciprocals_for_the_inverse",
            "That comes from the reciprocal of each entry, as `1 / A` gives, which is not the inverse of a matrix.",
            lambda X: np.diag(X @ (1 / (X.T @ X)) @ X.T),
        ),
        Mistake(
            "ignored_the_covariances",
            "You added up the coefficients' variances as if they were uncorrelated. Their covariances count too.",
            lambda X: X**2 @ np.diag(np.linalg.inv(X.T @ X)),
        ),
        Mistake(
            "standard_deviation_for_variance",
            "Those are standard deviations. Leverage is on the scale of a variance.",
            lambda X: np.sqrt(np.diag(hat(X))),
        ),
        Mistake(
            "power_for_the_inverse",
            "`A ** -1` works entry by entry, and fails on integers. It is not the inverse of a matrix.",
            lambda X: np.diag(X @ (X.T @ X) ** -1 @ X.T),
        ),
        Mistake(
            "summed_the_weights",
            "Those are the sums of the weights that make each fitted value. How does a weight enter a variance?",
            lambda X: hat(X).sum(axis=1),
        ),
        Mistake(
            "squared_lengths_of_the_rows",
            "Those are the rows' squared lengths, as if the coefficients were uncorrelated with variance "
            r"$\sigma^2$. What is their covariance matrix?",
            lambda X: np.sum(X**2, axis=1),
        ),
        Mistake(
            "only_the_own_weight",
            "Those are the squares of the diagonal of $H$. Every outcome adds to the variance of a fitted value, "
            "not just its own.",
            lambda X: np.diag(hat(X)) ** 2,
        ),
        Mistake(
            "one_column_at_a_time",
            "That adds up the leverage that each column would give alone. Columns overlap, so the whole matrix must "
            "be inverted.",
            lambda X: np.sum(X**2 / np.sum(X**2, axis=0), axis=1),
        ),
        Mistake(
            "sum_of_the_leverages",
            "That is the sum of the leverages. Return one for each observation.",
            lambda X: np.trace(hat(X)),
        ),
        Mistake(
            "covariance_of_the_coefficients",
            r"That is $(X^\top X)^{-1}$, which belongs to the coefficients. Each fitted value is a combination of "
            "them.",
            lambda X: np.linalg.inv(X.T @ X),
        ),
    ],
    alternatives=[
        lambda X: np.einsum("ij,jk,ik->i", X, np.linalg.inv(X.T @ X), X),
        lambda X: [row @ np.linalg.solve(X.T @ X, row) for row in X],
        lambda X: np.sum(hat(X) ** 2, axis=1),
    ],
    why="You never needed $y$: how precise a fit will be is known before anything is weighed.",
    hints=[
        r"$\hat Y_i$ is the fixed row $x_i$ times $\hat\theta$. What is the covariance of $AZ$, for a fixed $A$?",
        "A loop over the rows will do. Or find the covariance matrix of all the fitted values at once.",
    ],
)


def leverage_by_matrices(x, x_bar, v, n):
    return np.array([1, x]) @ np.linalg.solve(n * np.array([[1, x_bar], [x_bar, v + x_bar**2]]), [1, x])


line_leverage = Formula(
    symbols=dict(x=(-4.0, 0.5), x_bar=(1.5, 4.0), v=(1.5, 5.0), n=(4, 15)),
    reference=leverage_by_matrices,
    mistakes=[
        Mistake(
            "only_the_slope_wobbles",
            r"Your formula is zero at $\bar x$. The line's height is uncertain there too.",
            lambda x, x_bar, v, n: (x - x_bar) ** 2 / (n * v),
        ),
        Mistake(
            "pivot_at_zero",
            "Your see-saw pivots at zero. Where did the picture put its lowest point?",
            lambda x, x_bar, v, n: (1 + x**2 / v) / n,
        ),
        Mistake(
            "variance_taken_for_a_sum",
            "Your second term is $n$ times too large, as if $v$ were a sum of squares. It is their average.",
            lambda x, x_bar, v, n: 1 / n + (x - x_bar) ** 2 / v,
        ),
        Mistake(
            "ignored_the_covariance",
            "You treated the intercept and the slope as uncorrelated. Keep the entries off the diagonal.",
            lambda x, x_bar, v, n: (v + x_bar**2 + x**2) / (n * v),
        ),
        Mistake(
            "added_a_new_outcome",
            "That includes the noise of a new outcome. We want the variance of the line alone.",
            lambda x, x_bar, v, n: 1 + leverage_by_matrices(x, x_bar, v, n),
        ),
        Mistake(
            "covariance_with_the_wrong_sign",
            r"Your see-saw pivots at $-\bar x$. Inverting a 2 by 2 matrix changes the signs off its diagonal.",
            lambda x, x_bar, v, n: leverage_by_matrices(x, -x_bar, v, n),
        ),
        Mistake(
            "variance_left_out_of_the_denominator",
            "Your formula grows with $v$, so a wider spread would make the line less steady. Is $v$ on the right "
            "side of the fraction? Python reads `a / b * c` as `(a / b) * c`.",
            lambda x, x_bar, v, n: leverage_by_matrices(x, x_bar, 1 / v, n),
        ),
        Mistake(
            "variance_squared",
            "You squared $v$, which is a variance already. Leverage should not depend on the predictor's units.",
            lambda x, x_bar, v, n: leverage_by_matrices(x, x_bar, v**2, n),
        ),
        Mistake(
            "variance_with_n_minus_one",
            "That would be right if $v$ divided by $n - 1$. It divides by $n$.",
            lambda x, x_bar, v, n: leverage_by_matrices(x, x_bar, v * (n - 1) / n, n),
        ),
        Mistake(
            "distance_not_squared",
            "Your formula is a straight line in $x$, and can be negative. How does a lever's length enter a variance?",
            lambda x, x_bar, v, n: (1 + (x - x_bar) / v) / n,
        ),
        Mistake(
            "divided_by_the_standard_deviation",
            r"Your formula divides a squared distance by $\sqrt v$. Leverage should not depend on the predictor's "
            "units.",
            lambda x, x_bar, v, n: leverage_by_matrices(x, x_bar, np.sqrt(v), n),
        ),
        Mistake(
            "covariance_counted_once",
            r"Your term in $x\bar x$ is half what it should be. How many times does a covariance appear in the "
            "variance of a sum?",
            lambda x, x_bar, v, n: leverage_by_matrices(x, x_bar, v, n) + x * x_bar / (n * v),
        ),
        Mistake(
            "variance_for_second_moment",
            r"Multiplied out, your formula lacks a term in $\bar x^2$. The average of the squared predictors is more "
            "than their variance.",
            lambda x, x_bar, v, n: leverage_by_matrices(x, x_bar, v, n) - x_bar**2 / (n * v),
        ),
        Mistake(
            "height_not_averaged",
            r"Your formula is 1 at $\bar x$, however many points there are. What is the variance of the line's "
            "height there?",
            lambda x, x_bar, v, n: 1 + (x - x_bar) ** 2 / (n * v),
        ),
    ],
    alternatives=[
        lambda x, x_bar, v, n: 1 / n + (x - x_bar) ** 2 / (n * v),
        lambda x, x_bar, v, n: (v + x_bar**2 - 2 * x * x_bar + x**2) / (n * v),
    ],
    why="One part is the wobble of the line's height, and the other is the wobble of its slope, times the lever.",
    hints=[
        r"Measuring the predictor from $\bar x$ changes the coefficients but not the fitted line.",
        r"With that change $X^\top X$ is diagonal, and easy to invert. What has the new row become?",
    ],
    points=2,
)

leverage_bounds_proof = Proof(
    steps={
        "f": Step(),
        "c": Step(after="f", too_soon="It rewrites a sum of products that has not appeared yet."),
        "e": Step(after="c", too_soon="Terms can be dropped only once we know that none is negative."),
        "a": Step(after="e", too_soon="We have not yet compared $h_i$ with its square."),
        "b": Wrong(
            "weights_assumed_positive",
            "Entries off the diagonal can be negative: push one end of a see-saw up, and the other goes down.",
        ),
        "d": Wrong("matrix_square_taken_entrywise", "$H^2$ is a matrix product. It does not square each entry."),
    },
    why="At leverage 1 the rest of the row is zero, and the fit passes through that point whatever its value.",
    hints=["Start from a property of the whole matrix, and read off one entry. Aim for a sum of squares."],
)

separate_fits_variance = Formula(
    symbols=dict(sigma=(1.5, 4.0), n=(60, 200), K=(2, 6), S=(3, 5)),
    reference=lambda sigma, n, K, S: sum(sigma**2 for _ in range(S) for _ in range(K + 1)) / n,
    mistakes=[
        Mistake(
            "sum_for_average",
            "That is the total over all the birds. We want the average.",
            lambda sigma, n, K, S: sigma**2 * S * (K + 1),
        ),
        Mistake(
            "intercepts_not_counted",
            "That is the price of the measurements only. An intercept is estimated too, and costs as much as any "
            "column.",
            lambda sigma, n, K, S: sigma**2 * S * K / n,
        ),
        Mistake(
            "one_shared_intercept",
            "That is the price with a single intercept. The species are fitted separately, so they share nothing.",
            lambda sigma, n, K, S: sigma**2 * (S * K + 1) / n,
        ),
        Mistake(
            "shared_slopes",
            "That is the price of parallel fits. Here each species has slopes of its own as well.",
            lambda sigma, n, K, S: sigma**2 * (S + K) / n,
        ),
        Mistake(
            "one_fit_for_all",
            "That is one regression on all $n$ birds. Each species' fit has only its own birds to go on.",
            lambda sigma, n, K, S: sigma**2 * (K + 1) / n,
        ),
        Mistake(
            "standard_deviation_as_variance",
            "`sigma` is a standard deviation, and the answer should be in squared units.",
            lambda sigma, n, K, S: sigma * S * (K + 1) / n,
        ),
        Mistake(
            "added_the_species_averages",
            "That is $S$ times too large, as when the species' averages are added up. We want one average over all "
            "the birds.",
            lambda sigma, n, K, S: sigma**2 * S**2 * (K + 1) / n,
        ),
        Mistake(
            "divided_by_the_species_too",
            "That falls as species are added. Should estimating more numbers from the same birds make the fits "
            "steadier?",
            lambda sigma, n, K, S: sigma**2 * (K + 1) / (n * S),
        ),
        Mistake(
            "divided_by_degrees_of_freedom",
            "Your divisor is the residuals' degrees of freedom. This is a plain average over the birds.",
            lambda sigma, n, K, S: sigma**2 * S * (K + 1) / (n - S * (K + 1)),
        ),
        Mistake(
            "variance_of_a_new_error",
            "That includes the noise of a new outcome. We want the variance of the fitted value alone.",
            lambda sigma, n, K, S: sigma**2 * (1 + S * (K + 1) / n),
        ),
        Mistake(
            "variance_of_a_residual",
            "That is the average variance of a residual. We want that of a fitted value.",
            lambda sigma, n, K, S: sigma**2 * (1 - S * (K + 1) / n),
        ),
        Mistake(
            "one_fit_and_no_intercept",
            "That is the price of $K$ columns in one regression. Each species has a fit of its own, with an "
            "intercept too.",
            lambda sigma, n, K, S: sigma**2 * K / n,
        ),
    ],
    alternatives=[
        lambda sigma, n, K, S: sigma**2 * (K + 1) / (n / S),
        lambda sigma, n, K, S: (S * K + S) * sigma * sigma / n,
    ],
    why="The sizes of the groups drop out. All that counts is how many numbers you estimated.",
    hints=["Within one species, what do the variances of the fitted values add up to? Does its size matter?"],
    points=2,
)

error_variances_sorted = Groups(
    groups=["ah", "beg", "ci", "df"],
    explanations={
        "a": "This outcome helped to make its own fitted value, so the two move together.",
        "b": "This is the wobble of the fitted value alone.",
        "c": "No estimate appears here: it is the noise of one bird.",
        "d": "This is more than the noise of one bird.",
        "e": r"Of the outcomes that make up $\hat Y_i$, only one is correlated with $Y_i$. What is its weight?",
        "f": "The new outcome is independent of the fitted value, and both vary.",
        "g": "Subtracting a constant does not change a variance.",
        "h": "This is less than the noise of one bird.",
        "i": "Given the design, an outcome varies only through its own error.",
    },
    why="A residual and a prediction error look alike, but leverage shrinks one and swells the other.",
    hints=[
        r"$\operatorname{Var}(A - B) = \operatorname{Var} A + \operatorname{Var} B - 2\operatorname{Cov}(A, B)$.",
        r"Write $\hat Y_i = \sum_j H_{ij} Y_j$ to find its covariance with $Y_i$, and with $Y_i^*$.",
    ],
    points=2,
)


def leverage_at(X, row):
    return row @ np.linalg.solve(X.T @ X, row)


def sample_and_new_row(rng, case):
    X = design(rng, case)["X"]
    if case == 0:
        return dict(X=X, y=3 * X[:, 1] + rng.integers(-2, 3, 5), x_new=np.array([1, -2]), sigma=2, level=0.9)
    # Half-way to an extreme row has a leverage below 1, and twice as far has one that is often above.
    extreme = X[np.argmax(np.diag(hat(X)))]
    x_new = X.mean(axis=0) + [2, 0.6][case % 2] * (extreme - X.mean(axis=0))
    sigma = [0.3, 2.5, 12][case % 3]
    y = sigma * rng.normal(1.5 * (-1) ** case, 1, len(X))
    return dict(X=X, y=y, x_new=x_new, sigma=sigma, level=[0.8, 0.95, 0.99][case % 3])


def interval(spread=lambda sigma, h: sigma * np.sqrt(1 + h), multiplier=lambda level: -ndtri((1 - level) / 2)):
    """A prediction interval, with any of its ingredients replaced."""

    def ends(X, y, x_new, sigma, level):
        margin = multiplier(level) * spread(sigma, leverage_at(X, x_new))
        return x_new @ np.linalg.lstsq(X, y)[0] + np.array([-margin, margin])

    return ends


def with_average_leverage(X, y, x_new, sigma, level):
    return interval(spread=lambda sigma, h: sigma * np.sqrt(1 + X.shape[1] / len(X)))(X, y, x_new, sigma, level)


def with_estimated_noise(X, y, x_new, sigma, level):
    return interval()(X, y, x_new, np.linalg.norm(y - hat(X) @ y) / np.sqrt(len(X) - X.shape[1]), level)


def with_t_quantile(X, y, x_new, sigma, level):
    degrees = len(X) - X.shape[1]
    return interval(multiplier=lambda level: stdtrit(degrees, (1 + level) / 2))(X, y, x_new, sigma, level)


new_outcome_interval = Function(
    inputs=sample_and_new_row,
    reference=interval(),
    rtol=1e-3,
    mistakes=[
        Mistake(
            "interval_for_the_mean",
            "That interval is for the mean. A new outcome would miss the line even if we knew the line exactly.",
            interval(spread=lambda sigma, h: sigma * np.sqrt(h)),
        ),
        Mistake(
            "variance_of_a_residual",
            "You used a residual's variance. The new outcome had no chance to pull the line towards itself.",
            interval(spread=lambda sigma, h: sigma * np.sqrt(1 - h)),
        ),
        Mistake(
            "line_taken_as_known",
            "You allowed for the new outcome's noise, but the fitted line is uncertain too.",
            interval(spread=lambda sigma, h: sigma),
        ),
        Mistake(
            "added_standard_deviations",
            "You added two standard deviations. For independent errors it is the variances that add.",
            interval(spread=lambda sigma, h: sigma * (1 + np.sqrt(h))),
        ),
        Mistake(
            "variance_as_the_margin",
            "You multiplied $z$ by a variance. A margin must have the units of the outcome.",
            interval(spread=lambda sigma, h: sigma**2 * (1 + h)),
        ),
        Mistake(
            "leverage_of_the_sample",
            "You used the sample's average leverage. The width should depend on where the new row is.",
            with_average_leverage,
        ),
        Mistake(
            "estimated_the_noise",
            r"You estimated $\sigma$ from the residuals. Here it is known, and given to you.",
            with_estimated_noise,
        ),
        Mistake(
            "one_tail_only",
            "Your $z$ leaves all of `1 - level` in one tail. The interval can miss on either side.",
            interval(multiplier=ndtri),
        ),
        Mistake(
            "ends_reversed",
            "Your ends are in the wrong order. Is your $z$ negative?",
            interval(multiplier=lambda level: ndtri((1 - level) / 2)),
        ),
        Mistake(
            "level_fixed_at_95",
            "Your interval is always a 95% one. Work out $z$ from `level`.",
            interval(multiplier=lambda level: Z),
        ),
        Mistake(
            "level_taken_for_the_miss_rate",
            "Your interval narrows as `level` rises. `level` is the chance of catching the outcome, not of missing it.",
            interval(multiplier=lambda level: ndtri(1 - level / 2)),
        ),
        Mistake(
            "probability_for_quantile",
            "Your $z$ is a probability, as `cdf` gives. You need to go the other way, from a probability to a point.",
            interval(multiplier=lambda level: ndtr((1 + level) / 2)),
        ),
        Mistake(
            "t_quantile",
            r"Your multiplier comes from a $t$ distribution, which allows for estimating $\sigma$. Here it is known.",
            with_t_quantile,
        ),
        Mistake(
            "sigma_under_the_root",
            r"Your margin grows like $\sqrt\sigma$. `sigma` is a standard deviation, and a margin must have the "
            "units of the outcome.",
            interval(spread=lambda sigma, h: np.sqrt(sigma * (1 + h))),
        ),
        Mistake(
            "variance_outside_the_root",
            r"Your margin grows like $\sigma^2$. It must have the units of the outcome.",
            interval(spread=lambda sigma, h: sigma**2 * np.sqrt(1 + h)),
        ),
        Mistake(
            "leverage_without_its_root",
            "Your margin is proportional to $1 + h_0$, which is on the scale of a variance. It needs that of a "
            "standard deviation.",
            interval(spread=lambda sigma, h: sigma * (1 + h)),
        ),
        Mistake(
            "leverage_without_sigma",
            r"Your variance is $\sigma^2 + h_0$, whose terms have different units. What is the variance of the "
            "fitted value?",
            interval(spread=lambda sigma, h: np.sqrt(sigma**2 + h)),
        ),
        Mistake(
            "leverage_not_inverted",
            r"Your leverage comes from $X^\top X$ as it stands, so more data would widen your interval. Look again "
            r"at the covariance of $\hat\theta$.",
            lambda X, y, x_new, sigma, level: interval(
                spread=lambda sigma, h: sigma * np.hypot(1, np.linalg.norm(X @ x_new))
            )(X, y, x_new, sigma, level),
        ),
        Mistake(
            "divided_by_root_n",
            r"Your margin is too small by a factor of $\sqrt n$. One new outcome's noise does not average away.",
            lambda X, y, x_new, sigma, level: interval()(X, y, x_new, sigma / np.sqrt(len(X)), level),
        ),
    ],
    alternatives=[
        interval(multiplier=lambda level: round(ndtri((1 + level) / 2), 4)),
        lambda X, y, x_new, sigma, level: [
            x_new @ np.linalg.inv(X.T @ X) @ X.T @ y + ndtri(q) * np.hypot(sigma, sigma * leverage_at(X, x_new) ** 0.5)
            for q in (0.5 - level / 2, 0.5 + level / 2)
        ],
    ],
    why="However much data you have, this interval keeps the width of one bird's own noise.",
    hints=[
        "The error is the new outcome minus the fitted value. What are its mean, its variance and its shape?",
        "If the middle of the Normal curve holds `level`, how much lies to the left of its upper end?",
    ],
)


def study(rng, case):
    x = rng.permutation([8, 14][case]) + 2
    X = np.column_stack([x**0, x, x % 3][: 2 + case])
    x_new = np.array([[1, 9], [1, 8, 1]][case])
    theta = np.round(rng.uniform(2, 5, X.shape[1]) * (-1) ** np.arange(X.shape[1]), 1)
    return dict(X=X, theta=theta, sigma=[3, 0.4][case], x_new=x_new, reps=4000)


def exact_catches(X, theta, sigma, x_new, reps):
    h = leverage_at(X, x_new)
    # The slack lets 1.96 stand for the exact quantile, which moves either chance by less than 1e-5.
    return share_of(reps, 2 * ndtr(Z * np.sqrt([1, h / (1 + h)])) - 1, slack=1e-5)


def catches(margin=lambda sigma, h: Z * sigma * h**0.5, targets=lambda mean, fit, noise: (mean, mean + noise)):
    """The two shares, with the interval's margin or its targets replaced."""

    def shares(X, theta, sigma, x_new, reps, rng):
        h, mean = leverage_at(X, x_new), x_new @ theta
        fit = rng.normal(mean, sigma * np.sqrt(h), reps)
        return [np.mean(abs(fit - t) <= margin(sigma, h)) for t in targets(mean, fit, rng.normal(0, sigma, reps))]

    return shares


def new_outcome_tested_only_after_a_miss(X, theta, sigma, x_new, reps, rng):
    spread = np.sqrt(leverage_at(X, x_new))
    error, noise = rng.normal(0, spread, reps), rng.standard_normal(reps)
    holds_mean = abs(error) <= Z * spread
    return holds_mean.mean(), np.mean(~holds_mean & (abs(error - noise) <= Z * spread))


def one_study_at_a_time(X, theta, sigma, x_new, reps, rng):
    solver, margin = np.linalg.inv(X.T @ X) @ X.T, Z * sigma * np.sqrt(leverage_at(X, x_new))
    mean, hits = x_new @ theta, np.zeros(2)
    for _ in range(reps):
        fit = x_new @ solver @ (X @ theta + sigma * rng.standard_normal(len(X)))
        hits += [abs(fit - mean) < margin, abs(fit - rng.normal(mean, sigma)) < margin]
    return hits / reps


mean_band_catches = Simulation(
    inputs=study,
    cases=2,
    reference=exact_catches,
    mistakes=[
        Mistake(
            "used_the_prediction_interval",
            "Your shares are about what the wide interval, for a new outcome, would get. Do you try the interval for"
            " the mean on both targets?",
            catches(margin=lambda sigma, h: Z * sigma * np.sqrt(1 + h)),
        ),
        Mistake(
            "checked_against_the_estimate",
            "Your intervals catch the mean too often. Print a few of them beside the true value, with what your test "
            "says of each.",
            catches(targets=lambda mean, fit, noise: (fit, fit + noise)),
        ),
        Mistake(
            "both_shares_near_the_level",
            "Both shares are near 95%. Does the new outcome have noise of its own, and face the same narrow interval?",
            catches(targets=lambda mean, fit, noise: (mean, mean)),
        ),
        Mistake(
            "one_tail_only",
            "Your shares are about what a 90% interval would get. Does yours leave only 2.5% in each tail?",
            catches(margin=lambda sigma, h: ndtri(0.95) * sigma * np.sqrt(h)),
        ),
        Mistake(
            "leverage_without_its_root",
            r"Your interval catches too little, about as a margin of $z\sigma h_0$ would. Is each of its factors "
            "there, and on the scale of a standard deviation?",
            catches(margin=lambda sigma, h: Z * sigma * h),
        ),
        Mistake(
            "new_outcome_drawn_from_the_fit",
            "Your shares are about what a new outcome scattered round the fitted value would give. Is yours built "
            "from `theta`?",
            catches(targets=lambda mean, fit, noise: (mean, fit + noise)),
        ),
        Mistake(
            "second_share_too_small",
            "Your second share is tiny. Print a few intervals beside their new outcomes, with what your code counts "
            "for each.",
            new_outcome_tested_only_after_a_miss,
        ),
        Mistake(
            "variance_as_the_scale",
            "Your shares are about what errors of standard deviation `sigma**2` would give, or a margin with no "
            "`sigma` in it. Do the errors and the margin both go by `sigma` itself?",
            catches(margin=lambda sigma, h: Z * h**0.5),
        ),
        Mistake(
            "variance_in_the_margin",
            "Your shares are about what a margin with `sigma**2` in it would get, or errors of standard deviation "
            "1. Do the errors and the margin both go by `sigma` itself?",
            catches(margin=lambda sigma, h: Z * sigma**2 * h**0.5),
        ),
        Mistake(
            "shares_swapped",
            "Your shares look right, but in the other order. The one for the mean comes first.",
            catches(targets=lambda mean, fit, noise: (mean + noise, mean)),
        ),
        Mistake(
            "counted_the_misses",
            "Your shares are about how often the interval **misses**. Is your comparison the right way round?",
            lambda X, theta, sigma, x_new, reps, rng: 1 - np.array(catches()(X, theta, sigma, x_new, reps, rng)),
        ),
    ],
    alternatives=[catches(), one_study_at_a_time],
    why="The band keeps its promise about the mean. It never made one about a bird.",
    hints=[
        "The half-width is the same in every study, so work it out once. Only the centre moves.",
        "The true mean comes from `theta`. A new outcome is that mean plus a fresh error, drawn anew in each study.",
    ],
)

RULER = 1 / len(FLIPPER) + (215 - FLIPPER.mean()) ** 2 / (len(FLIPPER) * FLIPPER.var())


def margins(*variances):
    return Z * 394 * np.sqrt(variances)


ONE_TAIL = ndtri(0.95) / Z
RULER_WITHOUT_N = 1 / len(FLIPPER) + (215 - FLIPPER.mean()) ** 2 / FLIPPER.var()
ROW_215 = 1 / len(FLIPPER) + (FLIPPER[215] - FLIPPER.mean()) ** 2 / (len(FLIPPER) * FLIPPER.var())


ruler_margins = Number(
    reference=lambda: margins(1 + RULER, 1 / 25 + RULER),
    parts=["one bird", "average of 25"],
    rtol=4e-4,
    mistakes=[
        Mistake(
            "averaged_away_the_shared_error",
            "Your second margin is a fifth of the first, as if the whole error averaged away. But all 25 "
            "predictions use the same line, and share its error.",
            lambda: margins(1 + RULER, (1 + RULER) / 25),
        ),
        Mistake(
            "average_taken_for_the_mean",
            "Your second margin is for the mean of all such birds. An average of 25 still has some noise of its own.",
            lambda: margins(1 + RULER, RULER),
        ),
        Mistake(
            "line_taken_as_known",
            "You allowed for the new birds' noise, but the fitted line is uncertain too.",
            lambda: margins(1, 1 / 25),
        ),
        Mistake(
            "whole_width",
            "Those are the whole widths. Give the distance from the centre to one end.",
            lambda: 2 * margins(1 + RULER, 1 / 25 + RULER),
        ),
        Mistake(
            "one_tail_only",
            "Those are the margins of 90% intervals. A 95% interval can miss on either side: how much belongs in "
            "each tail?",
            lambda: ONE_TAIL * margins(1 + RULER, 1 / 25 + RULER),
        ),
        Mistake(
            "standard_deviations_for_margins",
            "Those are the standard deviations of the two errors. How many of them does a 95% interval reach on "
            "each side?",
            lambda: margins(1 + RULER, 1 / 25 + RULER) / Z,
        ),
        Mistake(
            "noise_over_25_squared",
            "In your second margin the birds' own variance is divided by $25^2$. What is the variance of an average "
            "of 25?",
            lambda: margins(1 + RULER, 1 / 25**2 + RULER),
        ),
        Mistake(
            "noise_over_root_25",
            "In your second margin the birds' own variance is divided by 5. That is what averaging does to a "
            "standard deviation.",
            lambda: margins(1 + RULER, 1 / 5 + RULER),
        ),
        Mistake(
            "averaged_the_wrong_part",
            "In your second margin it is the line's error that shrinks. Which part do the 25 birds share, and which "
            "is their own?",
            lambda: margins(1 + RULER, 1 + RULER / 25),
        ),
        Mistake(
            "added_standard_deviations",
            "Each margin adds the birds' standard deviation to the line's. For independent errors it is the "
            "variances that add.",
            lambda: margins(1, 1 / 25) + margins(RULER),
        ),
        Mistake(
            "no_square_root",
            "Your margins are proportional to the two variances. They need the scale of a standard deviation.",
            lambda: Z * 394 * np.array([1 + RULER, 1 / 25 + RULER]),
        ),
        Mistake(
            "leverage_of_row_215",
            "Those use the leverage of row number 215 of the sample. The new row is a bird with a flipper of 215 mm.",
            lambda: margins(1 + ROW_215, 1 / 25 + ROW_215),
        ),
        Mistake(
            "variance_taken_for_a_sum",
            "Your leverage is far too large: it divides the squared distance by the flippers' variance. Should it "
            "not shrink as birds are added?",
            lambda: margins(1 + RULER_WITHOUT_N, 1 / 25 + RULER_WITHOUT_N),
        ),
        Mistake(
            "mean_interval_and_shared_error_averaged",
            "Your first margin is for the mean, and leaves out the new bird's noise. Your second shrinks the line's "
            "error, which all 25 birds share.",
            lambda: margins(RULER, RULER / 25),
        ),
        Mistake(
            "one_tail_and_shared_error_averaged",
            "Your first margin is for a 90% interval: check the tails. Your second is a fifth of it, but all 25 "
            "birds share the line's error.",
            lambda: ONE_TAIL * margins(1 + RULER, (1 + RULER) / 25),
        ),
        Mistake(
            "one_tail_and_line_known",
            "Those are 90% margins for the birds' noise alone. Check the tails, and allow for the error of the "
            "fitted line.",
            lambda: ONE_TAIL * margins(1, 1 / 25),
        ),
    ],
    why="Averaging shrinks the birds' own noise, but not the error in the line that they share.",
    hints=[
        "The error has two independent parts, one from the new birds and one from the fitted line.",
        "Which of the two parts changes when 25 birds are averaged?",
    ],
    points=2,
)

extrapolation_lesson = Choice(
    options={
        "a": Wrong("more_data_cures_bias", "More Adélies would narrow the band around the Adélies' line."),
        "b": Wrong("new_leverage_bounded", "That bound is for rows of the sample. For a new row there is none."),
        "c": Right("Every formula assumed that the same linear mean holds at the new row."),
        "d": Wrong(
            "residuals_vouch_for_extrapolation",
            "Residuals test a model only where there is data. Two means can agree there and part company beyond.",
        ),
    },
    why="An interval measures the uncertainty that the model admits to, and no other.",
    hints=[r"Where did we use the fact that the new bird's mean is $x_0\theta$? Could the Adélies tell us if it is?"],
)

narrower_interval_explained = Written(
    rubric={
        r"More birds shrink only $h_0$, which is small already; the half-width stays above $z\sigma$": 1,
        r"Needless powers raise leverage (on average $p/n$) and leave $\sigma$ alone, so they do not help": 1,
        r"A column that explains real scatter lowers $\sigma$ at little cost, so sex is the plan to try": 1,
    },
    hints=[
        r"The half-width depends on $\sigma$ and on $h_0$. Which does each plan change, and how large is $h_0$ now?"
    ],
)

new_data_error = Formula(
    symbols=dict(RSS=(20.0, 90.0), n=(12, 30), p=(2, 5), sigma=(1.5, 3.0)),
    # Swap the residuals' average variance for that of the prediction errors; the squared bias is common to both.
    reference=lambda RSS, n, p, sigma: RSS / n - sigma**2 * (1 - p / n) + sigma**2 * (1 + p / n),
    mistakes=[
        Mistake(
            "half_the_correction",
            "Your correction is too small. Leverage swells the new errors, and it also shrinks the "
            "residuals: have you allowed for both?",
            lambda RSS, n, p, sigma: (RSS + p * sigma**2) / n,
        ),
        Mistake(
            "assumed_the_mean_is_right",
            "That is Err when the model's mean is right. It leaves out the bias, which only RSS can tell you about.",
            lambda RSS, n, p, sigma: sigma**2 * (1 + p / n),
        ),
        Mistake(
            "rescaled_the_bias_too",
            "That is unbiased only when the mean is right. Otherwise it scales up the squared bias with the noise.",
            lambda RSS, n, p, sigma: RSS / (n - p) * (1 + p / n),
        ),
        Mistake(
            "estimated_the_noise",
            r"That estimates $\sigma^2$ when the mean is right. A prediction also carries the error of the fit.",
            lambda RSS, n, p, sigma: RSS / (n - p),
        ),
        Mistake(
            "sum_for_average",
            "That estimates the total squared error. Err is an average.",
            lambda RSS, n, p, sigma: RSS + 2 * p * sigma**2,
        ),
        Mistake(
            "correction_not_averaged",
            "You averaged RSS over the birds, but your correction is still a total.",
            lambda RSS, n, p, sigma: RSS / n + 2 * p * sigma**2,
        ),
        Mistake(
            "mallows_cp",
            "That is Mallows' $C_p$, which has no units. Err is a mean squared error, in the squared units of $Y$.",
            lambda RSS, n, p, sigma: RSS / sigma**2 - n + 2 * p,
        ),
        Mistake(
            "training_error",
            "That is the error on the birds that made the fit, which flatters it. By how much, on average?",
            lambda RSS, n, p, sigma: RSS / n,
        ),
        Mistake(
            "correction_subtracted",
            "Your estimate is below RSS$/n$. Should new birds be easier to predict than those that made the fit?",
            lambda RSS, n, p, sigma: (RSS - 2 * p * sigma**2) / n,
        ),
        Mistake(
            "standard_deviation_as_variance",
            "`sigma` is a standard deviation, and your correction should be in squared units, as RSS is.",
            lambda RSS, n, p, sigma: (RSS + 2 * p * sigma) / n,
        ),
        Mistake(
            "corrected_twice",
            "Your first term divides RSS by $n - p$, which is a correction already, and scales up the squared bias "
            "with the noise.",
            lambda RSS, n, p, sigma: RSS / (n - p) + 2 * p * sigma**2 / n,
        ),
        Mistake(
            "noise_counted_twice",
            "That takes all of RSS$/n$ for squared bias, and adds a new error's variance. RSS holds noise as well.",
            lambda RSS, n, p, sigma: RSS / n + sigma**2 * (1 + p / n),
        ),
        Mistake(
            "new_noise_left_out",
            "That estimates the squared distance from the fit to the true means. The new birds have noise of their "
            "own.",
            lambda RSS, n, p, sigma: (RSS + 2 * p * sigma**2) / n - sigma**2,
        ),
        Mistake(
            "intercept_counted_twice",
            "Your correction is for $p + 1$ columns. Any intercept is already among the $p$.",
            lambda RSS, n, p, sigma: (RSS + 2 * (p + 1) * sigma**2) / n,
        ),
    ],
    alternatives=[
        lambda RSS, n, p, sigma: RSS / n + 2 * sigma**2 * p / n,
        lambda RSS, n, p, sigma: sigma**2 * (1 + p / n) + (RSS - (n - p) * sigma**2) / n,
    ],
    why="The unknown bias is the same in both errors, so the gap between them is known even for a wrong model.",
    hints=[
        "A mean square is a variance plus a squared mean. Apply that to a residual, and to a new bird's error.",
        "Compare the means of those two errors. Then add up their variances over the sample, and subtract.",
    ],
    points=3,
)

ANY_MEAN = dict(
    X=Fixed("n x p"),
    sigma=Fixed(positive=True),
    H=Defined("X inv(X'X) X'"),
    Y=Random("n", variance="sigma^2 I"),
    mu=Defined("E[Y]"),
    Y_hat=Defined("H Y"),
    U_hat=Defined("Y - H Y"),
)
HAT_MATRIX = {
    "$H$ is symmetric and idempotent": ["H' = H", "H H = H", "H H' = H"],
    "the trace of $H$": "tr(H) = p",
}

average_variance_derivation = Derivation(
    symbols=ANY_MEAN,
    start="tr(Cov(H Y)) / n",
    goal="sigma^2 p / n",
    results=HAT_MATRIX,
    alternatives=[
        """
        tr(Cov(H Y)) / n
        = tr(H (sigma^2 I) H') / n
        = sigma^2 tr(X inv(X'X) X') / n
        = sigma^2 tr(inv(X'X) X'X) / n
        = sigma^2 p / n
        """,
        """
        Cov(H Y) = H Cov(Y) H' = sigma^2 H H' = sigma^2 H

        tr(Cov(H Y)) / n = tr(sigma^2 H) / n = sigma^2 p / n
        """,
    ],
    false_chains=[
        """
        tr(Cov(H Y)) / n
        = tr(H Cov(Y) H') / n
        = sigma^2 tr(H) tr(H') / n  # false
        """,
        """
        tr(Cov(H Y)) / n
        = tr(H E[Y Y'] H') / n  # false
        = sigma^2 p / n
        """,
    ],
    why="The mean of $Y$ never came into it, so a column costs the same whether the model is right or wrong.",
    hints=[
        "$H$ is a fixed matrix. What is the covariance matrix of $AY$?",
        "Put in the covariance of $Y$. Then use what you know of $H$: its transpose, its square and its trace.",
    ],
)

residual_variance_derivation = Derivation(
    symbols=ANY_MEAN,
    start="Cov(Y - H Y)",
    goal="sigma^2 (I - H)",
    results=HAT_MATRIX,
    alternatives=[
        """
        Cov(Y - H Y)
        = Cov(Y) - Cov(Y, H Y) - Cov(H Y, Y) + Cov(H Y)
        = sigma^2 (I - H' - H + H H')
        = sigma^2 (I - H)
        """,
        """
        Cov(Y - H Y)
        = Cov((I - H) Y)
        = sigma^2 (I - H) (I - H)'
        = sigma^2 (I - 2 H + H^2)
        = sigma^2 (I - H)
        """,
    ],
    false_chains=[
        """
        Cov(Y - H Y)
        = Cov(Y) + Cov(H Y)  # false
        = sigma^2 (I + H)
        """,
        """
        Cov(Y - H Y)
        = (I - H) Cov(Y) (I - H)'
        = sigma^2 (I + H H')  # false
        """,
    ],
    why="Off the diagonal it says that residuals are correlated, even when the errors are not.",
    hints=[
        "Write the residuals as one fixed matrix times $Y$.",
        "Multiply out the product of that matrix and its transpose. What is $H^2$?",
    ],
)
